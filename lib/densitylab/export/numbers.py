"""A view's numbers as CSV."""

import re
from collections.abc import Iterable, Iterator
from html import unescape
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from densitylab.export.printing import is_unseen

_STARTS_A_FORMULA = ("=", "+", "-", "@")


def to_csv(table: pd.DataFrame) -> bytes:
    """At full precision. Text that a spreadsheet would run as a formula gets an apostrophe."""
    safe = table.rename(columns=_as_text)
    for k, dtype in enumerate(safe.dtypes):
        if dtype.kind not in "biuf":
            safe.isetitem(k, safe.iloc[:, k].map(_as_text).to_numpy())
    return safe.to_csv(index=False, lineterminator="\n").encode()


def _as_text(cell: Any) -> Any:
    risky = isinstance(cell, str) and cell.lstrip().startswith(_STARTS_A_FORMULA)
    return f"'{cell}" if risky else cell


def plotted(figure: go.Figure) -> pd.DataFrame:
    """Every point that is drawn: its series, x and y, and z in a heatmap or a surface.

    A moving picture gives the points of all its frames, each under the frame's name.
    """
    if not figure.frames:
        return pd.concat(_series(figure.data, figure.layout), ignore_index=True)
    frames = {each.name: pd.concat(_series(each.data, figure.layout)) for each in figure.frames}
    return pd.concat(frames, names=["frame"]).reset_index("frame").reset_index(drop=True)


def plain_label(label: str) -> str:
    """One of Plotly's labels without its markup."""
    marked = label.replace("-<br>", "").replace("<br>", " ").replace("<sup>", "^")
    return unescape(re.sub("</?(b|i|sub|sup)>", "", marked))


def _series(traces: Iterable[Any], layout: go.Layout) -> Iterator[pd.DataFrame]:
    for k, trace in enumerate(traces, 1):
        given = {axis: trace[axis] for axis in "xyz" if axis in trace and trace[axis] is not None}
        if is_unseen(trace) or not given:
            continue
        if np.ndim(given.get("z", 0)) == 2:
            rows, columns = np.shape(given["z"])
            x, y = given.get("x", np.arange(columns)), given.get("y", np.arange(rows))
            if np.ndim(x) == 1:
                x, y = np.meshgrid(_centres(x, columns), _centres(y, rows))
            given = {"x": np.ravel(x), "y": np.ravel(y), "z": np.ravel(given["z"])}
        points = pd.DataFrame({axis: pd.Series(values) for axis, values in given.items()})
        points.insert(0, "series", f"{k}: {plain_label(trace.name or trace.type)}")
        points = points.dropna()
        for axis in "xy":
            if axis in points and (names := _tick_names(trace, layout, axis)):
                points[f"{axis} label"] = [_named(place, names) for place in points[axis]]
        yield points


def _tick_names(trace: Any, layout: go.Layout, axis: str) -> dict[int, str]:
    """The names along an axis whose places 0, 1, 2, … stand for rows or columns."""
    if f"{axis}axis" not in trace:
        return {}
    ticks = layout[f"{axis}axis{(trace[f'{axis}axis'] or axis)[1:]}"]
    if ticks.ticktext is None or list(ticks.tickvals) != list(range(len(ticks.ticktext))):
        return {}
    return {place: plain_label(str(text)) for place, text in enumerate(ticks.ticktext)}


def _named(place: float, names: dict[int, str]) -> str:
    """Bars in a group stand a little to either side of their name."""
    nearest = round(place)
    return names.get(nearest, "") if abs(place - nearest) < 0.5 else ""


def _centres(places: Any, count: int) -> Any:
    """A heatmap may be given the edges of its pixels."""
    return places if len(places) == count else np.convolve(places, [0.5, 0.5], "valid")
