"""The present and the pinned figure as two labelled panels of one, on shared scales."""

from collections.abc import Sequence
from typing import NamedTuple

import plotly.graph_objects as go

from densitylab.views import drawing as draw
from densitylab.views.drawing import Trace
from densitylab.views.pairing.sheet import (
    SOLID,
    Sheet,
    all_ticks,
    as_pinned,
    holding,
    is_unseen,
    key_of,
    measure_alike,
    merged,
    title_of,
)

_MARGINS, _LABEL, _BETWEEN_ROWS = 90, 26, 66  # pixels
_GAP, _GAP_WITH_A_SCALE = 0.11, 0.2
_COLOURED = {"heatmap": "z", "surface": "c"}
"""The kinds of trace that have a scale of colour, and the letter of its limits."""


class _Room(NamedTuple):
    """A panel's share of the figure along x and y, and the height of its label."""

    x: tuple[float, float]
    y: tuple[float, float]
    roof: float

    def place(self, letter: str, share: float) -> float:
        low, high = self.x if letter == "x" else self.y
        return low + share * (high - low)

    def domain(self, letter: str, shares: Sequence[float] | None) -> list[float]:
        return [min(max(self.place(letter, share), 0), 1) for share in shares or (0, 1)]


class Pair(go.Figure):  # type: ignore[misc]
    """A figure that remembers the two it was made of, so that print can set them apart."""

    _halves: list[tuple[str, Sheet]]  # Plotly allows no new attribute without the underscore.

    def halves(self) -> list[tuple[str, Sheet]]:
        """The present and the pinned one, each with its label, on their shared scales."""
        return self._halves


def side_by_side(present: Sheet, pinned: Sheet, labels: tuple[str, str]) -> go.Figure:
    """The present panel keeps its axes' names. On a phone, and under a row of three maps, the
    pinned one goes below it."""
    sheets = _on_shared_scales(present, pinned), _on_shared_scales(pinned, present)
    halves = list(zip(labels, sheets, strict=True))
    narrow = sheets[0].narrowed(), sheets[1].narrowed()
    if all("scene" in sheet.layout for sheet in sheets):
        sheets = narrow  # in half the width, a surface must be seen from further away
    traces, layout = _arranged(sheets, labels, stacked=max(map(Sheet.columns, sheets)) > 2)
    phone = _arranged(narrow, labels, stacked=True)
    changes = {
        "layout": _changes(layout, phone.layout),
        "data": {
            str(k): change
            for k, pair in enumerate(zip(traces, phone.traces, strict=True))
            if (change := _changes(*pair))
        },
    }
    layout |= {"meta": layout.get("meta", {}) | {"narrow": changes}}
    pair = Sheet(traces, layout).figure(Pair)
    pair._halves = halves
    return pair


def _changes(old: Trace, new: Trace) -> Trace:
    """What `merged` needs to turn one into the other. Arrays are the same objects in both."""
    changes: Trace = {}
    for key, value in new.items():
        if value is old.get(key):
            continue
        if not isinstance(value, dict):
            changes |= {} if value == old.get(key) else {key: value}
        elif inner := _changes(old.get(key, {}), value):
            changes[key] = inner
    return changes


def _is_listed(trace: Trace) -> bool:
    return bool(trace.get("showlegend", trace["type"] not in _COLOURED))


def _scale_of(trace: Trace) -> tuple[str, str]:
    return trace["type"], title_of(trace.get("colorbar", {}))


def _shown_scales(sheet: Sheet) -> set[tuple[str, str]]:
    return {_scale_of(t) for t in sheet.traces if t["type"] in _COLOURED and t.get("showscale", 1)}


def _is_alike(sheet: Sheet, other: Sheet) -> bool:
    """Whether both are over the same space. A density per year and one on [0, 1] share no scale."""
    ours, theirs = (each.axes().get("x", {}) for each in (sheet, other))
    return (
        not (ours and theirs)
        or measure_alike(ours, theirs)
        or ours.get("range") == theirs.get("range")
    )


def _shared_scales(present: Sheet, pinned: Sheet) -> set[tuple[str, str]]:
    """The pinned panel's scales of colour, if they can serve the present one too."""
    return _shown_scales(pinned) if _is_alike(present, pinned) else set()


def _on_shared_scales(sheet: Sheet, other: Sheet) -> Sheet:
    if not _is_alike(sheet, other):
        return sheet
    layout, theirs = dict(sheet.layout), other.axes()
    for name, axis in sheet.axes().items():
        if name in theirs and measure_alike(axis, theirs[name]):
            layout[key_of(name)] = holding(axis, theirs[name])
    if "scene" in layout and "scene" in other.layout:
        upward = holding(*(s.layout["scene"].get("zaxis", {}) for s in (sheet, other)))
        layout["scene"] = layout["scene"] | {"zaxis": upward}
    return Sheet([_coloured_alike(trace, other) for trace in sheet.traces], layout)


def _coloured_alike(trace: Trace, other: Sheet) -> Trace:
    if trace["type"] not in _COLOURED:
        return trace
    low, high = (f"{_COLOURED[trace['type']]}{end}" for end in ("min", "max"))
    alike = [trace, *(t for t in other.traces if _scale_of(t) == _scale_of(trace))]
    lowest = min(alike, key=lambda t: t[low])
    shared = {low: lowest[low], high: max(t[high] for t in alike)}
    ticks = all_ticks([t.get("colorbar", {}) for t in alike])
    return merged(trace, shared | {"colorscale": lowest["colorscale"], "colorbar": ticks})


def _rooms(sheets: tuple[Sheet, Sheet], stacked: bool) -> tuple[list[_Room], int]:
    """Where the two panels go, and the height of the figure in pixels."""
    plots = [sheet.layout["height"] - _MARGINS for sheet in sheets]
    # Rows of maps have titles of their own, under the label.
    head = 2 * _LABEL if any(len(sheet.axes()) > 3 for sheet in sheets) else _LABEL
    if stacked:
        whole = sum(plots) + 2 * head + _BETWEEN_ROWS
        upper = _Room((0, 1), (1 - (head + plots[0]) / whole, 1 - head / whole), 1)
        return [upper, _Room((0, 1), (0, plots[1] / whole), (plots[1] + head) / whole)], whole
    whole = max(plots) + head
    gap = _GAP_WITH_A_SCALE if _shown_scales(sheets[0]) - _shared_scales(*sheets) else _GAP
    halves = (0, (1 - gap) / 2), ((1 + gap) / 2, 1)
    return [_Room(half, (0, 1 - head / whole), 1) for half in halves], whole


def _arranged(sheets: tuple[Sheet, Sheet], labels: tuple[str, str], stacked: bool) -> Sheet:
    (present, pinned), (rooms, height) = sheets, _rooms(sheets, stacked)
    offset = max((int(name[1:] or 1) for name in present.axes()), default=1)
    left, right = _moved(present, rooms[0], 0), _moved(pinned, rooms[1], offset)
    repeated = set() if stacked else _shared_scales(present, pinned)
    listed = {trace.get("name") for trace in present.traces if _is_listed(trace)}
    traces = [t | {"showscale": False} if _scale_of(t) in repeated else t for t in left.traces]
    traces += [
        as_pinned(trace) | ({"showlegend": False} if trace.get("name") in listed else {})
        for trace in right.traces
        if not is_unseen(trace)
    ]
    corner = {"xref": "paper", "yref": "paper", "xanchor": "left", "yanchor": "top"}
    titles = [
        draw.label(room.x[0], room.roof, f"<b>{text}</b>", xshift=6, **corner)
        for room, text in zip(rooms, labels, strict=True)
    ]
    both = {
        "annotations": [*left.layout["annotations"], *right.layout["annotations"], *titles],
        "shapes": [*left.layout["shapes"], *right.layout["shapes"]],
        "height": height + _MARGINS,
        "legend": present.layout.get("legend", {}) | {"y": 1 + 6 / height},
    }
    return Sheet(traces, present.layout | left.layout | right.layout | both)


def _moved(sheet: Sheet, room: _Room, offset: int) -> Sheet:
    """The traces, axes, labels and shapes in their room, with `offset` added to axes' numbers."""

    def renamed(reference: str) -> str:
        name, space, rest = reference.partition(" ")
        if not offset or name[0] not in "xy":
            return reference
        return f"{name[0]}{int(name[1:] or 1) + offset}{space}{rest}"

    def placed(mark: Trace) -> Trace:
        """An annotation or a shape."""
        mark = mark | {key: renamed(mark[key]) for key in ("axref", "ayref") if key in mark}
        for letter in "xy":
            mark[f"{letter}ref"] = reference = renamed(mark.get(f"{letter}ref", letter))
            if reference == "paper":
                ends = mark.keys() & {letter, f"{letter}0", f"{letter}1"}
                mark |= {end: room.place(letter, mark[end]) for end in ends}
        return mark

    scene = "scene2" if offset else "scene"
    layout: Trace = {
        key: list(map(placed, sheet.layout.get(key, ()))) for key in ("annotations", "shapes")
    }
    for name, axis in sheet.axes().items():
        links = axis.keys() & {"anchor", "scaleanchor", "matches", "overlaying"}
        axis = axis | {key: renamed(axis[key]) for key in links}
        layout[key_of(renamed(name))] = axis | {"domain": room.domain(name[0], axis.get("domain"))}
    if "scene" in sheet.layout:
        layout[scene] = sheet.layout["scene"] | {"domain": {"x": room.x, "y": room.y}}
    traces = []
    for trace in sheet.traces:
        if trace["type"] in SOLID:
            home: Trace = {"scene": scene}
        else:
            home = {f"{letter}axis": renamed(trace.get(f"{letter}axis", letter)) for letter in "xy"}
        if trace["type"] in _COLOURED:
            home["colorbar"] = _colour_bar(trace.get("colorbar", {}), room)
        traces.append(merged(trace, home))
    return Sheet(traces, layout)


def _colour_bar(bar: Trace, room: _Room) -> Trace:
    return {
        "x": room.place("x", bar.get("x", 1.02)),
        "y": room.place("y", bar.get("y", 0.5)),
        "len": bar.get("len", 1) * (room.y[1] - room.y[0]),
    }
