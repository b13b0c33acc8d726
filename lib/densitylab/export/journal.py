"""The journal style: serif type of one size, italic symbols, black axes and finer strokes."""

from base64 import b64encode
from collections.abc import Collection
from functools import cache
from typing import Any

import numpy as np

from densitylab.export.inks import clear_of_the_ground, inked, told_apart
from densitylab.export.symbols import typeset
from densitylab.locations import ASSETS
from densitylab.views.drawing import Trace
from densitylab.views.pairing.sheet import Sheet, is_unseen, key_of, merged

PIXELS_PER_POINT = 1.75
TYPE, SMALL_TYPE = 8 * PIXELS_PER_POINT, 7 * PIXELS_PER_POINT
"""In pixels. The small size is for words inside a plot."""

_TEXT, _SIGNS = "densitylab STIX Two Text", "densitylab STIX Two Math"
_FACES = {
    "regular": (_TEXT, "normal", "400"),
    "italic": (_TEXT, "italic", "400"),
    "bold": (_TEXT, "normal", "700"),
    "signs": (_SIGNS, "normal", "400"),
}
_FONT = {"family": f"'{_TEXT}', '{_SIGNS}', 'Times New Roman', serif", "color": "black"}
WHITE: Trace = {"paper_bgcolor": "white", "plot_bgcolor": "white", "font": _FONT | {"size": TYPE}}

_SIZES: Trace = {"tickfont": {"size": TYPE}, "title": {"font": {"size": TYPE}}}
_FRAME: Trace = {"showline": True, "linecolor": "black", "linewidth": 0.9, "gridwidth": 0.6}
_TICKS: Trace = {"ticks": "outside", "ticklen": 4, "tickwidth": 0.9, "tickcolor": "black"}
_LEGEND: Trace = {"font": {"size": TYPE}, "maxheight": 1000, "bgcolor": "rgba(0,0,0,0)"}
_WORDS = ("text", "name", "ticktext")
_FINER = 0.8
_POWERS_GROW = 1.25
"""Plotly sets 10⁻² this much larger than the size that it is given."""


@cache
def fonts() -> list[dict[str, str]]:
    """As assets/scripts/plate.js takes them."""
    return [
        dict(zip(("family", "style", "weight"), face, strict=True))
        | {"woff2": b64encode((ASSETS / "fonts" / f"{name}.woff2").read_bytes()).decode()}
        for name, face in _FACES.items()
    ]


def in_journal_style(sheet: Sheet, own: Collection[str], grey: bool) -> Sheet:
    """A copy, without the marks that serve only a screen. Words that are `own` stay upright."""
    layout = {key: value for key, value in sheet.layout.items() if key != "meta"} | WHITE
    for name, axis in sheet.axes().items():
        aliases = {text: typeset(text, own) for text in _categories(sheet, name)}
        look = _FRAME | _TICKS | ({"labelalias": aliases} if aliases else {})
        has_powers = axis.get("type") == "log" and axis.get("exponentformat") == "power"
        size = TYPE / _POWERS_GROW if has_powers and "tickvals" not in axis else TYPE
        layout[key_of(name)] = merged(look | axis, _SIZES | {"tickfont": {"size": size}})
    if "scene" in layout:
        layout = merged(layout, {"scene": {f"{letter}axis": _SIZES for letter in "xyz"}})
    legends = {"legend", *(key for key in layout if key.startswith("legend"))}
    layout = merged(layout, dict.fromkeys(legends, _LEGEND))
    layout["annotations"] = [
        merged(label, {"font": {"size": SMALL_TYPE}}) for label in layout.get("annotations", ())
    ]
    traces = [_finer(trace) for trace in sheet.traces if not is_unseen(trace)]
    traces, layout = _worded([traces, layout], own)
    traces, layout = inked([clear_of_the_ground(traces), layout], grey)
    return Sheet(told_apart(traces), layout)


def _categories(sheet: Sheet, axis: str) -> set[str]:
    """The names along an axis. They are its coordinates too, so only their labels may change."""
    letter = axis[0]
    on_it = [t.get(letter, ()) for t in sheet.traces if t.get(f"{letter}axis", letter) == axis]
    return {place for places in on_it for place in places if isinstance(place, str)}


def _finer(trace: Trace) -> Trace:
    look: Trace = {}
    if trace["type"] in ("scatter", "bar", "heatmap"):
        look["textfont"] = {"size": SMALL_TYPE}
    if "colorbar" in trace:
        look["colorbar"] = _SIZES | {"outlinewidth": 0.6, "outlinecolor": "black"}
    if trace["type"] == "scatter":
        if "width" in trace.get("line", {}):
            look["line"] = {"width": _FINER * trace["line"]["width"]}
        # A disc with a character on it keeps its size.
        if "size" in trace.get("marker", {}) and "text" not in trace.get("mode", ""):
            look["marker"] = {"size": np.multiply(_FINER, trace["marker"]["size"]).tolist()}
    return merged(trace, look)


def _worded(node: Any, own: Collection[str], key: str = "") -> Any:
    """A copy of any part of a figure, with all its labels typeset."""
    if isinstance(node, dict):
        return {name: _worded(value, own, name) for name, value in node.items()}
    if isinstance(node, np.ndarray) and key in _WORDS:
        node = node.tolist()
    if isinstance(node, list | tuple):
        return [_worded(each, own, key) for each in node]
    return typeset(node, own) if isinstance(node, str) and key in _WORDS else node
