"""A view's numbers as CSV."""

from collections.abc import Iterator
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
        return pd.concat(_series(figure), ignore_index=True)
    frames = {frame.name: pd.concat(_series(frame)) for frame in figure.frames}
    return pd.concat(frames, names=["frame"]).reset_index("frame").reset_index(drop=True)


def _series(figure: go.Figure | go.Frame) -> Iterator[pd.DataFrame]:
    for k, trace in enumerate(figure.data, 1):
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
        points.insert(0, "series", f"{k}: {unescape(trace.name or trace.type)}")
        yield points.dropna()


def _centres(places: Any, count: int) -> Any:
    """A heatmap may be given the edges of its pixels."""
    return places if len(places) == count else np.convolve(places, [0.5, 0.5], "valid")
