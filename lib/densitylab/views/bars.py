"""Bars in the colours of the shared roles."""

from collections.abc import Sequence
from typing import Any

from densitylab.views.drawing import Role, Trace
from densitylab.views.words import number


def bars(
    names: Sequence[str], sizes: Sequence[float], roles: Sequence[Role], **style: Any
) -> Trace:
    """One bar for each name, with its size written above it."""
    return {
        "type": "bar",
        "x": list(names),
        "y": list(sizes),
        "text": list(map(number, sizes)),
        "textposition": "outside",
        "marker_color": [role.colour for role in roles],
        "cliponaxis": False,
        "showlegend": False,
        **style,
    }
