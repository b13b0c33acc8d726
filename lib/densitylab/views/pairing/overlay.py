"""The pinned figure under the present one: its curves broad and pale, and its bars hatched."""

from typing import Any

import numpy as np
import plotly.graph_objects as go

from densitylab.views import drawing as draw
from densitylab.views.drawing import Trace
from densitylab.views.pairing.sheet import (
    Sheet,
    as_pinned,
    holding,
    is_unseen,
    key_of,
    measure_alike,
    merged,
)

_PALE = 0.48
_BROADER = 3.5  # pixels
_FOOT = 36  # pixels
_HATCHED: Trace = {"pattern": {"shape": "x", "size": 6, "solidity": 0.3}}
_IN_THE_PINS_LEGEND: Trace = {"legendgroup": "pinned", "legend": "legend2"}
_LEFT_OUT = (draw.PLACES_ONLY["meta"], draw.NOT_OVERLAID["meta"])


def can_overlay(present: Sheet, pinned: Sheet) -> bool:
    """Whether both have only curves, marks and bars, on axes that mean the same."""
    ours, theirs = present.axes(), pinned.axes()
    return (
        all(trace["type"] in ("scatter", "bar") for trace in (*present.traces, *pinned.traces))
        and ours.keys() == theirs.keys()
        and all(measure_alike(ours[name], theirs[name]) for name in ours)
        and all(_names(ours[name]) == _names(theirs[name]) for name in ours)
        and _bar_places(present) == _bar_places(pinned)
    )


def overlaid(present: Sheet, pinned: Sheet, label: str) -> go.Figure:
    under = [_faded(trace) for trace in pinned.traces if _adds_to(present, trace)]
    own, layout = present.traces, present.layout | _axes_for_both(present, pinned)
    if not layout.get("showlegend"):
        own = [trace | {"showlegend": False} for trace in own]
    if under:
        under.append(_legend_entry(under, label))
    # It has a legend of its own at the foot, where a long label disturbs nothing.
    foot = {"orientation": "h", "x": 0, "y": 0, "yref": "container", "yanchor": "bottom"}
    layout |= {"showlegend": True, "legend2": foot, "height": layout["height"] + _FOOT}
    if places := _bar_places(present):
        under = [_in_pair(trace, places, "pinned") for trace in under]
        own = [_in_pair(trace, places, "now") for trace in own]
        layout |= {"barmode": "group", "scattermode": "group"}
    if changes := present.narrow()["data"]:
        moved = {str(int(place) + len(under)): change for place, change in changes.items()}
        layout["meta"] = layout["meta"] | {"narrow": present.narrow() | {"data": moved}}
    return Sheet([*under, *own], layout).figure()


def _names(axis: Trace) -> list[str]:
    """Those of the rows or columns 0, 1, 2, …, if the axis has such."""
    texts = list(axis.get("ticktext", ()))
    return texts if list(axis.get("tickvals", ())) == list(range(len(texts))) else []


def _bar_places(sheet: Sheet) -> list[Any]:
    return [place for trace in sheet.traces if trace["type"] == "bar" for place in trace["x"]]


def _axes_for_both(present: Sheet, pinned: Sheet) -> Trace:
    axes, theirs = {}, pinned.axes()
    for name, axis in present.axes().items():
        wider = holding(axis, theirs[name])
        if axis.get("type") != "log" and _length(theirs[name]) > _length(axis):
            ticks = ("tickvals", "ticktext", "dtick")
            wider |= {key: theirs[name][key] for key in ticks if key in theirs[name]}
        axes[key_of(name)] = wider
    return axes


def _length(axis: Trace) -> float:
    return float(np.ptp(axis.get("range", [0])))


def _adds_to(present: Sheet, trace: Trace) -> bool:
    """Whether a pinned trace is worth its ink: it is no rug, shading, tag or copy."""
    if trace["type"] == "bar":
        return True
    if is_unseen(trace) or trace.get("meta") in _LEFT_OUT or "x" not in trace:
        return False
    is_ornament = "text" in trace.get("mode", "") or (trace.get("fill") and not trace.get("name"))
    is_hatching = trace.get("hoverinfo") == "skip" and trace.get("line", {}).get("width") == 1
    if is_ornament or (is_hatching and not trace.get("fill")):
        return False
    return not any(_is_same(trace, other) for other in present.traces)


def _is_same(trace: Trace, other: Trace) -> bool:
    """Whether two traces draw the same, though perhaps not through the same points."""
    if any(trace.get(key) != other.get(key) for key in ("type", "name", "mode", "yaxis")):
        return False
    (x, y), (u, v) = ((np.asarray(t.get("x")), np.asarray(t.get("y"))) for t in (trace, other))
    if any(values.dtype.kind not in "iuf" for values in (x, y, u, v)):
        return False
    if x.shape == u.shape and np.array_equal([x, y], [u, v], equal_nan=True):
        return True
    if trace.get("mode") != "lines" or not (np.all(np.diff(x) > 0) and np.all(np.diff(u) > 0)):
        return False
    _, ours, theirs = np.intersect1d(x, u, assume_unique=True, return_indices=True)
    on_one_grid = len(ours) > max(4, 0.75 * min(len(x), len(u))) and {x[0], x[-1]} == {u[0], u[-1]}
    return bool(on_one_grid and np.allclose(y[ours], v[theirs], rtol=1e-9, atol=0))


def _faded(trace: Trace) -> Trace:
    trace = as_pinned(trace) | {"showlegend": False} | _IN_THE_PINS_LEGEND
    if trace["type"] == "bar":
        outline = {"line": {"color": trace["marker"]["color"], "width": 1}}
        return merged(trace, {"marker": _HATCHED | outline})
    look: Trace = {"opacity": _PALE, "fill": "none"}
    if "lines" in trace["mode"]:
        look["line"] = {"width": trace["line"]["width"] + _BROADER}
    size = trace.get("marker", {}).get("size", 6)
    if "markers" in trace["mode"] and np.ndim(size) == 0:
        look["marker"] = {"size": 1.4 * size}
    return merged(trace, look)


def _legend_entry(under: list[Trace], label: str) -> Trace:
    """One entry, with no points, for all that is pinned."""
    entry: Trace = {"x": [None], "y": [None], "name": label, "showlegend": True}
    entry |= _IN_THE_PINS_LEGEND
    grey = {"color": draw.TRUTH.colour}
    colours = {trace["line"]["color"] for trace in under if "lines" in trace.get("mode", "")}
    stroke = {"color": colours.pop()} if len(colours) == 1 else grey
    if any(trace["type"] == "bar" for trace in under):
        return entry | {"type": "bar", "marker": grey | _HATCHED | {"line": grey | {"width": 1}}}
    entry |= {"type": "scatter", "opacity": _PALE}
    if any("lines" in trace["mode"] for trace in under):
        return entry | {"mode": "lines", "line": stroke | {"width": 2 * _BROADER}}
    return entry | {"mode": "markers", "marker": grey | {"size": 16}}


def _in_pair(trace: Trace, places: list[Any], side: str) -> Trace:
    """A bar, or a mark that stands on bars, moves to its side of each pair."""
    on_bars = trace["type"] == "bar" or all(x in places for x in trace.get("x", [None]))
    return trace | {"offsetgroup": side} if on_bars else trace
