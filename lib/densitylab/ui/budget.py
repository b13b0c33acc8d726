"""A page refuses a study that would take too long, and gives the command that runs it."""

from typing import Any

from densitylab.errors import InputError
from densitylab.export.scripts import command
from densitylab.views.base import View
from densitylab.views.wasserstein.simulation import Simulation
from densitylab.views.words import number

MOST_SECONDS = 60


def require_within_budget(view: View[Any]) -> None:
    if isinstance(view, Simulation) and (seconds := view.seconds()) > MOST_SECONDS:
        raise InputError(
            f"This study could take some {number(seconds / 60, 2)} minutes, which is too long "
            "for a page. Ask for fewer or smaller samples, or run it in a terminal: "
            + command(view)
        )
