"""The figures of a duel. p is always blue and solid, and q pink and dash-dotted."""

from collections.abc import Sequence

import numpy as np
import plotly.graph_objects as go

from densitylab.arrays import Floats
from densitylab.densities.truth import Truth
from densitylab.supnorm.duel import Profile, misfits
from densitylab.supnorm.one_model import Candidate
from densitylab.views import drawing as draw
from densitylab.views.supnorm.duel_results import DuelResult, Examined, FormulaDuel, Fought
from densitylab.views.supnorm.fitted import curve_grid
from densitylab.views.words import number

_ROLES = {"p": draw.ESTIMATE, "q": draw.PEER}
_HEIGHT = 340
_MOST_DOTS = 400
_BINS = 256
_FINE = 64
"""With more windows than this, their strokes are drawn thin."""


def candidates(result: DuelResult | FormulaDuel, seen: Examined) -> go.Figure:
    curves, span = _curves(result, result.rivals)
    return _over_x([*curves, *_windows(result, seen, span.tolist())], "density", span.tolist())


def gaps(result: Fought, seen: Examined) -> go.Figure:
    found, span = result.evidence, _symmetric(result.evidence.distance)
    owners = {f"windows of {name}": role for name, role in _ROLES.items()}
    if isinstance(result, FormulaDuel):
        owners = {"windows as wide as the witness": draw.ORACLE}
    traces = [
        _strokes(profile, role, name)
        for profile, (name, role) in zip(found.gaps, owners.items(), strict=True)
    ]
    windows = [trace | {"showlegend": False} for trace in _windows(result, seen, span)]
    return _over_x([*windows, *traces], "how far p is above q", span)


def counted(result: DuelResult | FormulaDuel, seen: Examined) -> go.Figure:
    curves, (low, top) = _curves(result, result.rivals)
    (start, end), span = seen.ends, (low - 0.25 * (top - low), top)
    x = result.points[(start <= result.points) & (result.points < end)][:_MOST_DOTS]
    y = low - (0.03 + 0.2 * (np.arange(len(x)) * 0.618 % 1)) * (top - low)
    dots = {"marker_size": 4, "hoverinfo": "skip"} | draw.PLACES_ONLY
    points = draw.marks(x, y, draw.BOUND, "counted", **dots)
    return _over_x([*curves, *_windows(result, seen, span), points], "density", span)


def counts(result: Fought, seen: Examined) -> go.Figure:
    """The axis holds every window as wide as this one."""
    sizes, every = [seen.predicted[0], seen.count, seen.predicted[1]], np.ravel(result.tallies())
    names, roles = ["p predicts", "counted", "q predicts"], [draw.ESTIMATE, draw.BOUND, draw.PEER]
    texts = [number(round(size, 1), 7) for size in sizes]
    columns = draw.bars(names, sizes, roles, name="points", text=texts)
    top = draw.round_up(1.1 * max(1, every.max()))
    foot = 0 if every.min() > -1e-9 else -draw.round_up(0.1 * top - every.min())
    upward = draw.axis("points in the window", (foot, top))
    return draw.figure([columns], draw.axis(""), upward, height=_HEIGHT)


def table(result: DuelResult) -> go.Figure:
    board, places = result.board, np.arange(len(result.names), dtype=float)
    reach = draw.round_up(max(float(abs(board.table).max()), 1e-9))
    squares = draw.heatmap(places, places, board.table.T, -reach, reach, xgap=1, ygap=1) | {
        "text": [[f"{round(t, 2) + 0:.2f}".replace("-", "−") for t in row] for row in board.table],
        "name": "T(candidate, rival)",
        "texttemplate": "%{text}",
        "hovertemplate": "T = %{z:.3g}<extra></extra>",
        "showscale": False,
    }
    hardest = (board.table - board.penalties).argmax(axis=1).tolist()

    def frame(kind: str, row: int, column: int, half: float, width: float) -> dict[str, object]:
        corners = {"x0": column - half, "x1": column + half, "y0": row - half, "y1": row + half}
        return {"type": kind, "line": {"color": draw.INK, "width": width}, **corners}

    shapes = [frame("circle", row, column, 0.42, 1.3) for row, column in enumerate(hardest)]
    ticks: draw.Trace = {"tickvals": places, "ticktext": result.names, "showgrid": False}
    return draw.figure(
        [squares],
        draw.axis("rival's level", (-0.5, len(places) - 0.5), **ticks),
        draw.axis("candidate's level", (len(places) - 0.5, -0.5), **ticks),
        shapes=[*shapes, frame("rect", *result.pair, 0.47, 3)],
        height=_HEIGHT,
    )


def criteria(result: DuelResult) -> go.Figure:
    board, winner, names = result.board, result.board.first_place(), list(result.names)
    values = board.criteria()
    upward = draw.axis("criterion", (0, draw.power_above(1.08 * max(values.max(), 0.25), 2)))
    if board.penalties.max() > 20 * result.truth.height:
        # The paper's penalties span decades. A criterion of 0 then sits on the axis.
        span = (
            result.truth.height / 100,
            draw.power_above(2 * max(values.max(), board.penalties.max()), 10),
        )
        values, upward = np.maximum(values, span[0]), draw.axis("criterion", span, log=True)
    roles = [draw.ESTIMATE if name == names[winner] else draw.TRUTH for name in names]
    traces = [
        draw.bars(names, values.tolist(), roles, name="criterion", showlegend=True, text=None),
        draw.marks(names, board.penalties, draw.BOUND, "penalty", marker_size=9),
        draw.marks([names[winner]], [values[winner]], draw.ORACLE, "winner", marker_size=18),
    ]
    across = draw.axis("candidate's level", type="category", tickangle=0)
    return draw.figure(traces, across, upward, height=_HEIGHT)


def single(result: DuelResult) -> go.Figure:
    fit, profile = result.single, misfits(result.single)
    curves, (low, top) = _curves(result, [fit])
    seen = profile._replace(values=fit.empirical / fit.model.window_volume)
    span = low, max(top, draw.round_up(seen.values.max() + 1e-9))
    shade = _shade(fit.model.window(profile.peak)[0], span, "worst window")
    return _over_x([*curves, _strokes(seen, draw.ORACLE, "sample"), shade], "density", span)


def misfit(result: DuelResult) -> go.Figure:
    fit, profile = result.single, misfits(result.single)
    span, least = _symmetric(fit.statistic), fit.statistic - fit.delta

    def rails(size: float, role: draw.Role, name: str) -> draw.Trace:
        heights = draw.joined([(size, size), (-size, -size)])
        return draw.line(draw.joined([(0, 1)] * 2), heights, role, name, line_width=1.5)

    traces = [
        _shade(fit.model.window(profile.peak)[0], span, None),
        _strokes(profile, draw.ESTIMATE, "misfit"),
        rails(fit.statistic, draw.BOUND, "largest misfit"),
        rails(least, draw.ORACLE, "no fit does better"),
    ]
    return _over_x(traces, "how far the fit is above the sample", span)


def _windows(result: Fought, seen: Examined, span: Sequence[float]) -> list[draw.Trace]:
    """The window that is looked at, shaded, and the outline of the witness if that is another."""
    shaded = _shade(seen.ends, span, seen.name)
    if seen.is_witness:
        return [shaded]
    outline = {"fill": "none", "line_dash": "dot", "line_width": 2}
    return [_shade(result.evidence.witness, span, "witness") | outline, shaded]


def _shade(window: Sequence[float], span: Sequence[float], name: str | None) -> draw.Trace:
    outlined = {"line_width": 1, "line_dash": "solid"} | draw.PLACES_ONLY
    return draw.shade(window, span, draw.BOUND, name) | outlined


def _strokes(profile: Profile, role: draw.Role, name: str) -> draw.Trace:
    x = draw.joined(zip(profile.starts, profile.ends, strict=True))
    y = draw.joined(zip(profile.values, profile.values, strict=True))
    few = len(profile.values) <= _FINE
    ends = {"mode": "lines+markers", "marker_symbol": role.symbol, "marker_size": 6 if few else 3}
    return draw.line(x, y, role, name, line_dash="solid", line_width=2.5 if few else 1, **ends)


def _curves(result: Fought, fits: Sequence[Candidate | Truth]) -> tuple[list[draw.Trace], Floats]:
    """The truth, p and perhaps q, and a span of densities that holds them."""
    traces: list[draw.Trace] = []
    top = draw.round_up(1.1 * result.truth.height)
    span = np.array([0.0, top])
    for (name, role), fit in zip(_ROLES.items(), fits, strict=False):
        if isinstance(fit, Truth):
            x = np.union1d(fit.landmarks(0, _BINS), result.truth.landmarks(0, _BINS))
            values = fit.on_grid([x])
        else:
            x = curve_grid(fit.function.bases[0], result.truth)
            values = fit.function.on_grid([x])
        if not traces:
            truth = result.truth.on_grid([x])
            traces.append(draw.line(x, truth, draw.TRUTH, "truth", line_width=1.5))
        traces.append(draw.line(x, values, role, name, line_width=3))
        steps = np.array([np.floor(values.min() / top * 4), np.ceil(values.max() / top * 4)])
        span = np.array([min(span[0], steps[0] * top / 4), max(span[1], steps[1] * top / 4)])
    return traces, span


def _over_x(traces: list[draw.Trace], title: str, span: Sequence[float]) -> go.Figure:
    upward = draw.axis(title, span, zeroline=True)
    return draw.figure(traces, draw.axis("x", (0, 1)), upward, height=_HEIGHT)


def _symmetric(largest: float) -> tuple[float, float]:
    reach = draw.power_above(max(1.25 * largest, 1e-3), 2)
    return -reach, reach
