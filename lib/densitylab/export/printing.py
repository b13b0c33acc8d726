"""Dress a figure for print: a white ground, and type that reads at the width of a column."""

from typing import Any

import plotly.graph_objects as go

from densitylab.views.drawing import TYPE_PIXELS, on_white

COLUMN_PIXELS = 480
"""Set 85 mm wide, a figure of this width has type of 7 points."""
PNG_SCALE = 5
"""Gives about 700 dots per inch at that size."""
_LONG_LABEL = 40


def is_wide(figure: go.Figure) -> bool:
    """Whether it needs two columns: it has panels side by side, a 3-D scene or long labels."""
    panels = {(axis.domain or (0,))[0] for axis in figure.select_xaxes()}
    ticks = [axis.ticktext for axis in figure.select_yaxes() if axis.ticktext is not None]
    wordy = any(len(str(text)) > _LONG_LABEL for row in ticks for text in row)
    return len(panels) > 1 or wordy or any("scene" in trace for trace in figure.data)


def for_print(figure: go.Figure) -> go.Figure:
    """A copy, without the marks that serve only a screen."""
    printed = go.Figure([trace for trace in figure.data if not _is_unseen(trace)], figure.layout)
    for annotation in printed.layout.annotations:
        annotation.font.size = max(annotation.font.size or TYPE_PIXELS, TYPE_PIXELS - 2)
    return on_white(printed).update_layout(
        width=2 * COLUMN_PIXELS if is_wide(figure) else COLUMN_PIXELS
    )


def _is_unseen(trace: Any) -> bool:
    """Whether the trace is there only to catch clicks."""
    return trace.opacity == 0
