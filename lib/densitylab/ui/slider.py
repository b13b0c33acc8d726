"""The slider of a setting, through assets/scripts/slider.js."""

from typing import Any

from densitylab.ui.scenes import following
from densitylab.ui.served import component
from densitylab.views.base import View
from densitylab.views.settings import Number, Whole, spell


def slider(
    view: View[Any], name: str, kind: Number, label: str, *, axis: int = 0, plays: bool
) -> None:
    """`axis` says which of the setting's numbers it moves. A study's slider never plays."""
    setting, data = view.settings()[name], following(view)
    is_moving = name == view.moving
    data |= {
        "name": name,
        "axis": axis,
        "text": spell(getattr(view, name)),
        "label": label,
        "help": setting.help,
        "disabled": name in view.unused(),
        "stops": kind.stops(),
        "low": kind.low,
        "high": kind.high,
        "isWhole": isinstance(kind, Whole),
        "plays": plays and bool(data["follows"]),
        "falls": setting.falls,
        "isReady": is_moving and getattr(view, "motion", False),
        "enters": is_moving and not view.address and view == type(view)(),
    }
    component("slider")(key=f"slider-{view.address}-{name}-{axis}", data=data)
