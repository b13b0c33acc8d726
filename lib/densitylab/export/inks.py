"""Colours for paper. On a screen the roles are equally light, so in grey they would be one."""

import re
from typing import Any

import numpy as np

from densitylab.views import drawing as draw
from densitylab.views.drawing import Trace
from densitylab.views.pairing.sheet import merged

_INKS = {
    draw.ESTIMATE.colour: "#0b4a8f",
    draw.ORACLE.colour: "#007a58",
    draw.BOUND.colour: "#d95f02",
    draw.PEER.colour: "#cf7fb3",
    draw.TRUTH.colour: "#959ca6",
}
"""The same hues, from dark to light."""

DIVERGING = [[0, "#0a2f5e"], [0.25, "#4a78ad"], [0.5, "#b4b4b4"], [0.75, "#fbc98a"], [1, "#fff6e6"]]
"""Lighter is always higher, so the sign survives in grey."""

_DASHES = ("solid", "dash", "dot", "dashdot", "longdash", "longdashdot")
_TOLD_APART = 45
"""Two greys, from 0 to 255, that differ by this much need no other difference."""
_COLOUR = re.compile(r"#([0-9a-f]{6})|rgba?\((\d+), ?(\d+), ?(\d+)(?:, ?([\d.]+))?\)", re.I)


def inked(node: Any, grey: bool, key: str = "") -> Any:
    """A copy of any part of a figure, with its colours as they are printed."""
    if isinstance(node, dict):
        return {name: inked(value, grey, name) for name, value in node.items()}
    if isinstance(node, np.ndarray) and node.dtype.kind in "OU" and "color" in key:
        node = node.tolist()
    if isinstance(node, list | tuple):
        if key == "colorscale":
            stops = DIVERGING if _diverges(node) else node
            return [[place, _ink(str(colour), grey)] for place, colour in stops]
        return [inked(each, grey, key) for each in node]
    return _ink(node, grey) if isinstance(node, str) and "color" in key else node


def clear_of_the_ground(traces: list[Trace]) -> list[Trace]:
    """Grey lines turn black on a map of signed values, whose zero is printed grey."""
    if not any(_diverges(trace.get("colorscale", ())) for trace in traces):
        return traces
    return [
        merged(trace, {"line": {"color": draw.INK}})
        if trace.get("line", {}).get("color") == draw.TRUTH.colour
        else trace
        for trace in traces
    ]


def told_apart(traces: list[Trace]) -> list[Trace]:
    """Give another dash to a named curve that only its hue tells from an earlier one."""
    dashes: dict[tuple[str, str], str] = {}
    for colour, dash in filter(None, map(_stroke, traces)):
        if (colour, dash) not in dashes:
            taken = {
                its
                for (other, _), its in dashes.items()
                if other != colour and abs(lightness(other) - lightness(colour)) < _TOLD_APART
            }
            dashes[colour, dash] = next((d for d in (dash, *_DASHES) if d not in taken), dash)
    return [
        merged(trace, {"line": {"dash": dashes[stroke]}}) if (stroke := _stroke(trace)) else trace
        for trace in traces
    ]


def lightness(colour: str) -> int:
    """The grey, from 0 to 255, that a printer makes of it."""
    (red, green, blue), _ = _parts(colour)
    return round(0.299 * red + 0.587 * green + 0.114 * blue)


def _diverges(scale: Any) -> bool:
    return list(map(list, scale)) == draw.DIVERGING


def _stroke(trace: Trace) -> tuple[str, str] | None:
    """The colour and dash of a named curve that has no markers or shading, and is not faint."""
    line = trace.get("line", {})
    is_bare = trace.get("mode") == "lines" and trace.get("fill", "none") == "none"
    is_faint = trace.get("opacity", 1) < 1
    if is_bare and not is_faint and trace.get("name") and _COLOUR.fullmatch(line.get("color", "")):
        return line["color"], line.get("dash", "solid")
    return None


def _parts(colour: str) -> tuple[bytes, str | None]:
    """Red, green and blue, and any opacity."""
    found = _COLOUR.fullmatch(colour)
    assert found is not None
    return bytes.fromhex(found[1]) if found[1] else bytes(map(int, found.group(2, 3, 4))), found[5]


def _ink(colour: str, grey: bool) -> str:
    if not _COLOUR.fullmatch(colour):
        return colour
    channels, opacity = _parts(colour)
    ink = _INKS.get(f"#{channels.hex()}", f"#{channels.hex()}")
    if grey:
        ink = "#" + f"{lightness(ink):02x}" * 3
    return ink if opacity is None else draw.Role(ink, "", "").tint(float(opacity))
