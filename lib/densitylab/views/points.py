"""A picture's points as a table."""

from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from densitylab.views.base import Picture
from densitylab.views.drawing import PLACES_ONLY
from densitylab.views.words import plain_label


def picture_table(picture: Picture) -> pd.DataFrame:
    """What a picture shows, in true units."""
    return plotted(picture.figure) if picture.points is None else picture.points


def plotted(figure: go.Figure) -> pd.DataFrame:
    """A row for each point of each named trace, and a column for each axis, under its title."""
    # A trace with no coordinates is only an entry in the legend.
    series = [_series(t, figure.layout) for t in figure.data if t.name and _coordinates(t)]
    drawn = [points for points in series if len(points)]
    return pd.concat(drawn, ignore_index=True) if drawn else pd.DataFrame(columns=["series"])


def _series(trace: Any, layout: go.Layout) -> pd.DataFrame:
    places = pd.DataFrame({axis: pd.Series(each) for axis, each in _coordinates(trace).items()})
    places = places.dropna()  # gaps between the strokes of a line, and empty pixels
    if trace.meta == PLACES_ONLY["meta"]:
        # A line stands twice on each of its places, but two points may really coincide.
        places = places[["x"]].drop_duplicates() if trace.mode == "lines" else places[["x"]]
    columns: dict[str, Any] = {"series": plain_label(trace.name)}
    for letter in places.columns:
        axis = _axis(trace, layout, letter)
        values = _as_labelled(places[letter], axis)
        untitled = "value" if values.dtype.kind in "biuf" else "category"
        title = plain_label(axis.title.text or untitled)
        while title in columns:
            title += "′"
        columns[title] = values
        if ends := _whiskers(trace, letter, places[letter]):
            columns[f"{title}, from"], columns[f"{title}, to"] = ends
    return pd.DataFrame(columns)


def _coordinates(trace: Any) -> dict[str, Any]:
    """The x, y and z that the trace has, with one entry for each point or pixel."""
    given = {axis: trace[axis] for axis in "xyz" if axis in trace and trace[axis] is not None}
    if np.ndim(given.get("z", 0)) < 2:
        return given
    rows, columns = np.shape(given["z"])
    x, y = given.get("x", np.arange(columns)), given.get("y", np.arange(rows))
    if np.ndim(x) == 1:
        x, y = np.meshgrid(_centres(x, columns), _centres(y, rows))
    return {"x": np.ravel(x), "y": np.ravel(y), "z": np.ravel(given["z"])}


def _centres(places: Any, count: int) -> Any:
    """A heatmap may be given the edges of its pixels."""
    return places if len(places) == count else np.convolve(places, [0.5, 0.5], "valid")


def _axis(trace: Any, layout: go.Layout, letter: str) -> Any:
    """The axis or the colour bar against which this coordinate is read."""
    if "scene" in trace:
        return layout[trace.scene or "scene"][f"{letter}axis"]
    if letter == "z":
        return trace.colorbar
    return layout[f"{letter}axis{(trace[f'{letter}axis'] or letter)[1:]}"]


def _as_labelled(places: pd.Series, axis: Any) -> pd.Series:
    """Names in place of the positions 0, 1, 2, …, on an axis of rows or columns."""
    if places.dtype.kind not in "biuf":
        return places.map(lambda name: plain_label(name) if isinstance(name, str) else name)
    if axis.ticktext is None or list(axis.tickvals) != list(range(len(axis.ticktext))):
        return places
    names = {place: plain_label(str(text)) for place, text in enumerate(axis.ticktext)}
    # Bars in a group stand to either side of their name, and a rule runs past the last one.
    return places.round().clip(0, len(names) - 1).map(names)


def _whiskers(trace: Any, letter: str, centres: pd.Series) -> tuple[pd.Series, pd.Series] | None:
    """The two ends of the trace's error bars along this axis."""
    if f"error_{letter}" not in trace or (bars := trace[f"error_{letter}"]).array is None:
        return None
    below = bars.array if bars.arrayminus is None else bars.arrayminus
    return centres - np.take(below, centres.index), centres + np.take(bars.array, centres.index)
