"""The curves of κ, and the pictures of the worst polynomial and of the boxes that witness it."""

import math
from collections.abc import Sequence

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
_CHOICES_OF_H = {"h of (12)": "diamond", "h of (17)": "triangle-up"}


def curves(
    kappas: Sequence[KappaCurve],
    bounds: Sequence[Floats],
    choices: Sequence[tuple[float, float]],
    chosen: int,
    worst: WorstCase,
    span: tuple[float, float],
) -> go.Figure:
    """κ and its bound by degree. `choices` are the paper's (u, bound) at the `chosen` degree."""
    traces, tags = [], []
    for degree, (curve, bound) in enumerate(zip(kappas, bounds, strict=True)):
        style = {"line_width": 4 if degree == chosen else 1, "showlegend": degree == chosen}
        name = f"degree {degree}"
        traces.append(draw.line(curve.u, curve.kappa, draw.ESTIMATE, f"κ, {name}", **style))
        if degree:
            traces.append(draw.line(curve.u, bound, draw.BOUND, f"bound, {name}", **style))
        height = 0.8 - 0.17 * degree  # staggered, since the curves run close together
        place = 10 ** np.interp(-height, -curve.kappa, np.log10(curve.u))
        tags.append(draw.tag(float(place), height, str(degree), draw.ESTIMATE))
    for (name, symbol), (u, promised) in zip(_CHOICES_OF_H.items(), choices, strict=False):
        ends = [promised, np.interp(math.log(u), np.log(kappas[chosen].u), kappas[chosen].kappa)]
        mark = draw.marks([u, u], ends, draw.BOUND, name, marker_symbol=symbol, marker_size=10)
        traces.append(mark)
    traces.append(draw.marks([worst.u], [worst.kappa], draw.ESTIMATE, "chosen h", marker_size=15))
    across = draw.axis("u = h / cell volume", span, log=True, dtick=2 if len(worst.peak) > 1 else 1)
    upward = draw.axis("share of the peak that boxes see", (0, 1.03))
    return draw.figure(traces + tags, across, upward)


def worst_picture(worst: WorstCase, position: float) -> Picture:
    """In d = 3, the slice of the cell at x₃ = `position`."""
    best, d = worst.witnesses[0], len(worst.peak)
    if worst.polynomial.coefficients.size == 1:
        said = ["A constant has nowhere to hide: the whole cell detects it best, and scores κ."]
    else:
        said = [
            "It has height 1 in the corner, yet no box scores more than κ.",
            f"A box that scores that much measures {_sides(best)}, and others tie with it.",
        ]
    if d == 3:
        said.append(_CROSSING)
    return Picture(
        f"The worst polynomial on one cell{_at(d, position)}",
        _curve(worst) if d == 1 else _map(worst, position),
        " ".join(said),
    )


def _at(d: int, position: float) -> str:
    return f", at x₃ = {position:g}" if d == 3 else ""


def _sides(box: Witness) -> str:
    return " × ".join(number(high - low, 2) for low, high in zip(box.low, box.high, strict=True))


def _curve(worst: WorstCase) -> go.Figure:
    x, traces = np.linspace(0, 1, 201), []
    for rank, box in enumerate(worst.witnesses):
        inside = np.linspace(box.low[0], box.high[0], 60)
        role = draw.ORACLE if rank == 0 else draw.TRUTH
        name = {0: "best box", 1: "a tie"}.get(rank, f"tie number {rank}")
        shade = {
            "fillcolor": role.tint(0.45 if rank == 0 else 0.2),
            "line_width": 1,
            "line_dash": "solid",
            "showlegend": rank < 2,
        }
        traces.append(draw.band(inside, 0 * inside, worst.polynomial(inside), role, name) | shade)
    traces += [
        draw.line(x, worst.polynomial(x), draw.ESTIMATE, "polynomial"),
        draw.line([0, 1], [worst.kappa] * 2, draw.ORACLE, "κ"),
    ]
    return draw.figure(
        traces,
        draw.axis("position in the cell", (0, 1)),
        draw.axis("value", (-1.05, 1.05), zeroline=True),
    )


def _map(worst: WorstCase, position: float) -> go.Figure:
    x, slices = np.linspace(0, 1, 97), [position] * (len(worst.peak) - 2)
    best, *others = worst.witnesses[:_MOST_BOXES]

    def outlines(boxes: list[Witness], role: draw.Role, name: str, width: float) -> draw.Trace:
        crossing = [b for b in boxes if not slices or b.low[2] <= position <= b.high[2]]
        xs = draw.joined((b.low[0], b.high[0], b.high[0], b.low[0], b.low[0]) for b in crossing)
        ys = draw.joined((b.low[1], b.low[1], b.high[1], b.high[1], b.low[1]) for b in crossing)
        return draw.line(xs, ys, role, name, line_width=width, line_dash="solid")

    named = {"name": "polynomial", "colorbar_title_text": "height"}
    traces = [
        draw.heatmap(x, x, worst.polynomial.on_grid(x, x, *slices), -1, 1, zsmooth="best", **named),
        outlines(others, draw.TRUTH, "ties", 1),
        outlines([best], draw.ORACLE, "best box", 4),
    ]
    span = (-0.01, 1.01)
    return draw.figure(
        traces, draw.axis("x₁", span, showgrid=False), draw.axis("x₂", span, showgrid=False)
    )
