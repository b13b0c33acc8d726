"""The curves of κ, and the pictures of the worst polynomial and of the boxes that witness it."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go

from densitylab.arrays import Floats
from densitylab.supnorm.kappa import KappaCurve, Witness, WorstCase
from densitylab.views import drawing as draw
from densitylab.views.base import Picture
from densitylab.views.words import number

_MOST_BOXES = 12
"""There can be dozens, and those of least weight are near copies of the others."""

_CROSSING = "Only boxes that cross the slice are drawn."
_CHOICES_OF_H = {
    "the paper's h for one model": "diamond",
    "its h for choosing cells": "triangle-up",
}


def curve(
    kappa: KappaCurve,
    bound: Floats | None,
    choices: Sequence[tuple[float, float]],
    worst: WorstCase,
    span: tuple[float, float],
) -> go.Figure:
    """One degree's κ and its bound, if it has one. `choices` are the paper's (u, bound)."""
    traces = [
        draw.line(kappa.u, kappa.kappa, draw.ESTIMATE, "true κ", line_width=4, showlegend=False)
    ]
    labels = [_beside(kappa.u, kappa.kappa, 0.16, "true κ", xanchor="left", xshift=10)]
    if bound is not None:
        traces.append(draw.line(kappa.u, bound, draw.BOUND, "proved floor", showlegend=False))
        labels.append(_beside(kappa.u, bound, 0.07, "proved floor", xanchor="right", xshift=-10))
    for (name, symbol), (u, promised) in zip(_CHOICES_OF_H.items(), choices, strict=False):
        traces.append(draw.marks([u], [promised], draw.BOUND, name, marker_symbol=symbol))
    traces.append(_dot(worst))
    return draw.figure(traces, *_axes(worst, span), annotations=labels)


def all_degrees(
    kappas: Sequence[KappaCurve], chosen: int, worst: WorstCase, span: tuple[float, float]
) -> go.Figure:
    """κ for every degree, with the `chosen` one thick."""
    traces, tags = [], []
    for degree, kappa in enumerate(kappas):
        style = {"line_width": 4 if degree == chosen else 1.5, "showlegend": False}
        traces.append(draw.line(kappa.u, kappa.kappa, draw.ESTIMATE, f"degree {degree}", **style))
        height = 0.9 - 0.13 * degree  # staggered, since the curves run close together
        place = 10 ** _log_u_at(height, kappa.u, kappa.kappa)
        tags.append(draw.tag(place, height, str(degree), draw.ESTIMATE))
    return draw.figure([*traces, *tags, _dot(worst)], *_axes(worst, span))


def _dot(worst: WorstCase) -> draw.Trace:
    look = {"marker_size": 18, "marker_line": {"color": "white", "width": 2}, "showlegend": False}
    return draw.marks([worst.u], [worst.kappa], draw.ESTIMATE, "chosen h", **look)


def _axes(worst: WorstCase, span: tuple[float, float]) -> tuple[Any, Any]:
    step = 2 if len(worst.peak) > 1 else 1
    return (
        draw.axis("resolution h, in cell volumes", span, log=True, dtick=step),
        draw.axis("share of the peak that boxes see", (0, 1.03)),
    )


def _log_u_at(height: float, u: Floats, falling: Floats) -> float:
    return float(np.interp(-height, -falling, np.log10(u)))


def _beside(u: Floats, falling: Floats, height: float, text: str, **style: Any) -> dict[str, Any]:
    return draw.label(_log_u_at(height, u, falling), height, text, **style)


def nearest_first(worst: WorstCase) -> list[Witness]:
    """The box at the peak, and then those that tie with it, by falling weight.

    Which of them weighs most changes from one h to the next, so the first is chosen by its place.
    """
    nearest = min(
        worst.witnesses,
        key=lambda box: (sum(box.low), -box.sign, round(sum(box.high), 9), box.high),
    )
    return [nearest, *(box for box in worst.witnesses if box is not nearest)]


def worst_picture(worst: WorstCase, position: float) -> Picture:
    """In d = 3, the slice of the cell at x₃ = `position`."""
    best, d = nearest_first(worst)[0], len(worst.peak)
    if worst.polynomial.coefficients.size == 1:
        said = ["A constant has nowhere to hide: the whole cell detects it best, and scores κ."]
    else:
        said = [
            "It has height 1 in the corner, yet no box scores more than κ.",
            f"The box at the peak measures {_sides(best)}, and others tie with it.",
        ]
    if d == 3:
        said.append(_CROSSING)
    return Picture(
        f"The polynomial that hides best{_at(d, position)}",
        _profile(worst) if d == 1 else _map(worst, position),
        " ".join(said),
    )


def _at(d: int, position: float) -> str:
    return f", at x₃ = {position:g}" if d == 3 else ""


def _sides(box: Witness) -> str:
    return " × ".join(number(high - low, 2) for low, high in zip(box.low, box.high, strict=True))


def _profile(worst: WorstCase) -> go.Figure:
    x, (best, *others) = np.linspace(0, 1, 101), nearest_first(worst)

    def areas(boxes: list[Witness], role: draw.Role, name: str, opacity: float) -> draw.Trace:
        insides = [np.linspace(box.low[0], box.high[0], 24) for box in boxes]
        xs = draw.joined([inside[0], *inside, inside[-1], inside[0]] for inside in insides)
        ys = draw.joined([0, *worst.polynomial(inside), 0, 0] for inside in insides)
        fill = {"fill": "toself", "fillcolor": role.tint(opacity), "hoverinfo": "skip"}
        return draw.line(xs, ys, role, name, line_width=1, line_dash="solid", **fill)

    traces = [
        areas([best], draw.ORACLE, "best box", 0.45),
        areas(others, draw.TRUTH, "boxes that tie", 0.2),
        draw.line(x, worst.polynomial(x), draw.ESTIMATE, "polynomial", showlegend=False),
        draw.line([0, 1], [worst.kappa] * 2, draw.ORACLE, "score κ", showlegend=False),
    ]
    return draw.figure(
        traces,
        draw.axis("position in the cell", (0, 1)),
        draw.axis("value", (-1.05, 1.15), zeroline=True),
        annotations=[draw.label(0.5, worst.kappa, "its score κ", yanchor="bottom")],
    )


def _map(worst: WorstCase, position: float) -> go.Figure:
    x, slices = np.linspace(0, 1, 65), [position] * (len(worst.peak) - 2)
    best, *others = nearest_first(worst)[:_MOST_BOXES]

    def outlines(boxes: list[Witness], role: draw.Role, name: str, width: float) -> draw.Trace:
        crossing = [b for b in boxes if not slices or b.low[2] <= position <= b.high[2]]
        xs = draw.joined((b.low[0], b.high[0], b.high[0], b.low[0], b.low[0]) for b in crossing)
        ys = draw.joined((b.low[1], b.low[1], b.high[1], b.high[1], b.low[1]) for b in crossing)
        return draw.line(xs, ys, role, name, line_width=width, line_dash="solid")

    named = {"name": "polynomial", "colorbar_title_text": "height"}
    traces = [
        draw.heatmap(x, x, worst.polynomial.on_grid(x, x, *slices), -1, 1, zsmooth="best", **named),
        outlines(others, draw.TRUTH, "boxes that tie", 1),
        outlines([best], draw.ORACLE, "best box", 4),
    ]
    span = (-0.01, 1.01)
    return draw.figure(
        traces, draw.axis("x₁", span, showgrid=False), draw.axis("x₂", span, showgrid=False)
    )
