"""A page refuses a study that would take too long, and gives the command that runs it."""

from collections.abc import Iterator
from functools import cache
from typing import Any

from densitylab.errors import InputError
from densitylab.export.scripts import command
from densitylab.views.base import Result, Stage
from densitylab.views.wasserstein.simulation import Simulation
from densitylab.views.words import number

MOST_SECONDS = 60


def within_budget(view_type: type[Simulation[Result]]) -> type[Simulation[Result]]:
    """The same view, but for its refusal to start on more than a minute's work."""
    return _guarded(view_type)


@cache
def _guarded(view_type: Any) -> Any:
    def stages(view: Simulation[Any]) -> Iterator[Stage[Any]]:
        if (seconds := view.seconds()) > MOST_SECONDS:
            raise InputError(
                f"This study could take some {number(seconds / 60, 2)} minutes, which is too long "
                "for a page. Ask for fewer or smaller samples, or run it in a terminal: "
                + command(view)
            )
        yield from view_type.stages(view)

    members = {"stages": stages, "__module__": view_type.__module__}
    return type(view_type.__name__, (view_type,), members)
