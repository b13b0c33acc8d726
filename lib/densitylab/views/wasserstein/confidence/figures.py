"""The figures of one confidence set."""

import math
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from densitylab.arrays import Floats, cell_centres
from densitylab.densities.truth import Truth
from densitylab.views import drawing as draw
from densitylab.views.limits import decades, first_to_hold, roomy
from densitylab.views.wasserstein.stated import NAMES, ROLES, marked
from densitylab.views.words import number
from densitylab.wasserstein.ball import ConfidenceSet
from densitylab.wasserstein.radii import Radius
from densitylab.wavelets.series import Series, cell_averages

if TYPE_CHECKING:
    from densitylab.views.wasserstein.confidence.view import ConfidenceResult

_CURVE_BITS, _MAP_BITS = 9, 6
_HEIGHTS = (2, 3, 6)


def marginal_curve(series: Series) -> tuple[Floats, Floats]:
    values = _cells(series, 1)
    return cell_centres(len(values), d=1)[:, 0], values


def fit(
    result: ConfidenceResult, ball: ConfidenceSet, earlier: Sequence[tuple[Floats, Floats]]
) -> tuple[go.Figure, pd.DataFrame | None]:
    """Estimate, truth and any functions on the ball's edge, which in d = 2 replace the truth.

    The maps of d = 2 share their axes' titles, so they come with a table.
    """
    d = 2 if ball.centre.basis.d == 2 else 1
    truth, centre = _cells(result.truth, d), _cells(ball.centre, d)
    rim: dict[str, Floats] = {}
    for point in result.edge:
        name = f"ripple of level {point.level}"
        rim["its opposite" if name in rim else name] = _cells(point.series, d)
    if d == 2:
        panels = {"estimate": centre} | rim if rim else {"truth": truth, "estimate": centre}
        top = first_to_hold(max(values.max() for values in (truth, *panels.values())), _HEIGHTS)
        places = pd.DataFrame(cell_centres(len(truth), d=2), columns=["x₁", "x₂"])
        return _maps(panels, top), places.assign(**{k: v.ravel() for k, v in panels.items()})
    x = cell_centres(len(truth), d=1)[:, 0]
    roles = draw.BOUND, draw.ORACLE, draw.PEER._replace(dash="solid")
    edges = [
        draw.line(x, values, role, name, line_width=1.5)
        for (name, values), role in zip(rim.items(), roles, strict=False)
    ]
    traces = [
        *draw.ghosts(earlier),
        *edges[::-1],
        draw.line(x, truth, draw.TRUTH, "truth", line_width=2),
        draw.line(x, centre, draw.ESTIMATE, "estimate", line_width=3),
    ]
    every = np.concatenate([truth, centre, *rim.values(), *(y for _, y in earlier)])
    span = min(0, np.floor(2 * every.min()) / 2), first_to_hold(every.max(), _HEIGHTS)
    across = draw.axis("x" if ball.centre.basis.d == 1 else "x₁", (0, 1))
    upward = draw.axis("density", span)
    return draw.figure(traces, across, upward, legend_traceorder="reversed"), None


def disc(loss: float, ball: ConfidenceSet) -> go.Figure:
    """The ball as a disc about the estimate, with the truth at its distance from the centre."""
    turn, role = np.linspace(0, math.tau, 73), ROLES[ball.parts.method]
    rim = ball.radius * np.cos(turn), ball.radius * np.sin(turn)
    fill = {"fill": "toself", "fillcolor": role.tint(0.16), "line_dash": "solid"}
    traces = [
        draw.line(*rim, role, "edge of the ball", hoverinfo="skip", **fill),
        draw.marks([0], [0], draw.ESTIMATE, "estimate", marker_size=9),
        draw.marks([loss], [0], draw.TRUTH, "truth", marker_size=9, marker_line={"width": 2.5}),
    ]
    labels = [
        draw.label(0, 0, "estimate", xanchor="right", xshift=-6),
        draw.label(loss, 0, "truth", yanchor="bottom", xshift=10, yshift=6),
    ]
    reach = roomy(1.05 * max(ball.radius, loss))
    span, ticks = (-reach, reach), [reach * k / 2 for k in range(-2, 3)]
    scale: draw.Trace = {"tickvals": ticks, "ticktext": [number(abs(tick)) for tick in ticks]}
    return draw.figure(
        traces,
        draw.axis("wavelet norm H<sup>−1,δ</sup>", span, constrain="domain", tickangle=0, **scale),
        draw.axis("", span, visible=False, scaleanchor="x", constrain="domain"),
        annotations=labels,
        showlegend=False,
        margin={"l": 24, "r": 24, "t": 32, "b": 58},
    )


def radii(result: ConfidenceResult) -> go.Figure:
    sizes = [result.loss, *(result.balls[method].radius for method in ROLES)]
    verdicts = [_verdict(method, result) for method in ROLES]
    roles = [draw.TRUTH, *ROLES.values()]
    columns = draw.bars(["true<br>loss", *verdicts], sizes, roles, name="distance")
    level = {"type": "line", "xref": "paper", "x0": 0, "x1": 1, "y0": sizes[0], "y1": sizes[0]}
    return draw.figure(
        [columns],
        draw.axis("", tickangle=0),
        draw.axis("distance in H<sup>−1,δ</sup>", (0, roomy(1.1 * max(sizes)))),
        shapes=[level | {"line": {"color": draw.TRUTH.colour, "dash": "dot"}, "layer": "below"}],
    )


def level_points(truth: Truth, ball: ConfidenceSet) -> pd.DataFrame:
    estimate = ball.estimate
    return pd.DataFrame(
        {
            "level": range(len(estimate.kept)),
            "true energy": _true_energies(truth, len(estimate.kept)),
            "energy in the sample": estimate.level_energies,
            "threshold": estimate.thresholds,
            "kept": estimate.kept,
        }
    )


def levels(truth: Truth, ball: ConfidenceSet) -> go.Figure:
    estimate = ball.estimate
    energies, kept = estimate.level_energies, np.array(estimate.kept)
    level, true = np.arange(len(kept)), _true_energies(truth, len(kept))
    steps = draw.joined([k - 0.4, k + 0.4] for k in level.tolist())
    heights = draw.joined([limit] * 2 for limit in estimate.thresholds.tolist())
    every = np.concatenate([energies, estimate.thresholds, [1]])
    span = decades([every[every > 0].min() / 2, 2 * every.max()])
    dropped = {"marker_symbol": "x-thin", "marker_line": {"width": 2.5, "color": draw.PEER.colour}}
    traces = [
        draw.line(level, true, draw.TRUTH, "truth", mode="lines+markers", line_width=1.5),
        draw.line(steps, heights, draw.BOUND, "threshold", line_dash="solid"),
        draw.marks(level[kept], energies[kept], draw.ESTIMATE, "kept"),
        draw.marks(level[~kept], energies[~kept], draw.PEER, "dropped", **dropped),
    ]
    across = draw.axis("level l, from coarse to fine", (-0.5, len(kept) - 0.5), dtick=1)
    return draw.figure(traces, across, draw.axis("energy", span, log=True))


def split(parts: Radius) -> go.Figure:
    """A waterfall: each part starts where the last one ended."""
    sizes = [parts.risk, parts.fluctuation, parts.bias, parts.value**2]
    starts = [0, parts.risk, parts.risk + parts.fluctuation, 0]
    names = ["risk<br>estimate U", "+ fluctuation", "+ bias<br>allowance G", "= radius²"]
    roles = [draw.ORACLE, draw.TRUTH, draw.TRUTH, ROLES[parts.method]]
    look = {"base": starts, "marker_pattern_shape": ["", "", "/", ""]}
    columns = draw.bars(names, sizes, roles, name="part of the squared radius", **look)
    top = roomy(1.1 * max(*starts, *map(abs, sizes)))
    bottom = top / 4 * math.floor(4 * min(starts) / top - 0.4) if min(starts) < 0 else 0
    ticks = [top * k / 4 for k in range(-4, 5)]
    texts = list(map(number, ticks))
    upward = draw.axis(
        "squared distance in H<sup>−1,δ</sup>",
        (bottom, top),
        tickvals=ticks,
        ticktext=texts,
        zeroline=True,
    )
    return draw.figure([columns], draw.axis("", tickangle=0), upward)


def _cells(function: Series | Truth, d: int) -> Floats:
    """The marginal of the first `d` axes, averaged on the cells that are drawn."""
    marginal, bits = function.marginal(range(d)), _CURVE_BITS if d == 1 else _MAP_BITS
    if isinstance(marginal, Series):
        return cell_averages(marginal, resolution=bits)
    return marginal.cell_averages(bits)


def _maps(panels: Mapping[str, Floats], top: float) -> go.Figure:
    """Heatmaps on one scale, two to a row."""
    x, rows = cell_centres(1 << _MAP_BITS, d=1)[:, 0], (len(panels) + 1) // 2
    traces, axes, titles = [], {}, []
    for k, (name, values) in enumerate(panels.items()):
        (row, column), suffix = divmod(k, 2), str(k + 1) if k else ""
        left, roof = 0.53 * column, 1 - 0.56 * row
        own = {"xaxis": f"x{suffix}", "yaxis": f"y{suffix}"}
        scale = {"showscale": k == 0, "colorbar_title_text": "density"}
        traces.append(draw.heatmap(x, x, values, 0, top, name=name, **scale, **own))
        for letter, title, shown, domain, anchor in (
            ("x", "x₁", row == rows - 1, [left, left + 0.47], own["yaxis"]),
            (
                "y",
                "x₂",
                column == 0,
                [max(roof - 0.44, 0) if rows > 1 else 0.0, roof],
                own["xaxis"],
            ),
        ):
            place: draw.Trace = {"domain": domain, "anchor": anchor, "showticklabels": shown}
            words, ticks = (title, "outside") if shown else ("", "")
            axes[f"{letter}axis{suffix}"] = draw.axis(
                words, (0, 1), ticks=ticks, dtick=0.5, **place
            )
        corner = {"xref": "paper", "yref": "paper", "xanchor": "left", "yanchor": "bottom"}
        titles.append(draw.label(left, roof, name, **corner))
    return draw.figure(traces, axes.pop("xaxis"), axes.pop("yaxis"), annotations=titles, **axes)


def _verdict(method: str, result: ConfidenceResult) -> str:
    ball = result.balls[method]
    verdict = "covers" if result.loss <= ball.radius else "<b>misses</b>"
    return marked(f"{NAMES[method]}<br>{verdict}", ball.vacuous)


def _true_energies(truth: Truth, count: int) -> Floats:
    return np.pad(truth.level_energies, (0, count))[:count]
