"""A figure as plain dictionaries, and the scales that two figures can share.

Pinned sheets are cached, so nothing in this package changes a dictionary that it is given.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple, Self

import plotly.graph_objects as go

from densitylab.views.drawing import Trace
from densitylab.views.words import plain_label

SOLID = ("surface", "scatter3d")


class Sheet(NamedTuple):
    traces: list[Trace]
    layout: Trace

    @classmethod
    def of(cls, figure: go.Figure) -> Self:
        return cls([t.to_plotly_json() for t in figure.data], figure.layout.to_plotly_json())

    def figure(self, kind: type[go.Figure] = go.Figure) -> go.Figure:
        """Its parts were checked when they were drawn, and a second check would double the time."""
        return kind(self.traces, self.layout, _validate=False)

    def axes(self) -> dict[str, Trace]:
        """The flat axes in use, by names such as "x" and "y2". Each says which one it stands on."""
        axes: dict[str, Trace] = {}
        for trace in self.traces:
            if trace["type"] not in SOLID:
                x, y = trace.get("xaxis", "x"), trace.get("yaxis", "y")
                for name, anchor in ((x, y), (y, x)):
                    axes.setdefault(name, {"anchor": anchor} | self.layout.get(key_of(name), {}))
        return axes

    def narrow(self) -> Trace:
        """What `drawing.when_narrow` said of it."""
        return {"layout": {}, "data": {}} | self.layout.get("meta", {}).get("narrow", {})

    def narrowed(self) -> Sheet:
        """As it is arranged on a phone, or in one column of print."""
        changes = self.narrow()
        traces = [merged(t, changes["data"].get(str(k), {})) for k, t in enumerate(self.traces)]
        return Sheet(traces, merged(self.layout, changes["layout"]))

    def columns(self) -> int:
        """How many flat plots stand side by side."""
        return len({a.get("domain", [0])[0] for name, a in self.axes().items() if name[0] == "x"})


def key_of(axis: str) -> str:
    """An axis's key in a layout."""
    return f"{axis[0]}axis{axis[1:]}"


def merged(node: Trace, changes: Trace) -> Trace:
    """A copy with these changes, at any depth."""
    return node | {
        key: merged(node.get(key, {}), value) if isinstance(value, dict) else value
        for key, value in changes.items()
    }


def title_of(scale: Trace) -> str:
    return plain_label(scale.get("title", {}).get("text") or "")


def measure_alike(axis: Trace, other: Trace) -> bool:
    return title_of(axis) == title_of(other) and axis.get("type") == other.get("type")


def holding(axis: Trace, other: Trace) -> Trace:
    """The axis, wide enough for the other too."""
    if "range" not in axis or "range" not in other:
        return {key: value for key, value in axis.items() if key != "range"}
    ends, rises = [*axis["range"], *other["range"]], axis["range"][0] < axis["range"][1]
    span = [min(ends), max(ends)] if rises else [max(ends), min(ends)]
    return axis | {"range": span} | (all_ticks([axis, other]) if axis.get("type") == "log" else {})


def all_ticks(scales: Sequence[Trace]) -> Trace:
    """The written ticks of all these scales together, if each has some."""
    if not all("ticktext" in scale for scale in scales):
        return {}
    ticks = {
        float(value): text
        for scale in scales
        for value, text in zip(scale["tickvals"], scale["ticktext"], strict=True)
    }
    return {"tickvals": sorted(ticks), "ticktext": [ticks[value] for value in sorted(ticks)]}


def as_pinned(trace: Trace) -> Trace:
    """The trace under a name of its own for tables, and with nothing to send when it is clicked."""
    quiet: dict[str, Any] = {key: value for key, value in trace.items() if key != "customdata"}
    return quiet | ({"name": f"{trace['name']} (pinned)"} if trace.get("name") else {})


def is_unseen(trace: Trace) -> bool:
    return trace.get("opacity") == 0
