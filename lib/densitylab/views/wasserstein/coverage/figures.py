"""The figures of repeated confidence sets, and of their radius as n grows."""

import math
from collections.abc import Sequence

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from densitylab.studies.coverage import Repeats
from densitylab.studies.growth import LOSSES, SIZES, SMOOTHEST, Growth
from densitylab.views import drawing as draw
from densitylab.views.wasserstein.stated import NAMES, ROLES, marked
from densitylab.views.words import number
from densitylab.wasserstein.windows import estimation_exponent, testing_exponent

_HEIGHT = 340


def smoothness_of(arm: Repeats) -> float | None:
    """None for an own density, of which nothing is claimed."""
    return arm.truth.smoothness[0] or None


def name_of(arm: Repeats) -> str:
    return f"s = {number(s)}" if (s := smoothness_of(arm)) else "the given density"


def sample_points(arms: Sequence[Repeats], method: str, *, shown: int) -> pd.DataFrame:
    """The numbers of `one_by_one`."""
    rows = [
        (smoothness_of(arm), k, one.radii[method].value, one.loss, method in one.vacuous)
        for arm in arms
        for k, one in enumerate(arm.first[:shown], 1)
    ]
    return pd.DataFrame(rows, columns=["smoothness", "sample", "radius", "true loss", "vacuous"])


def one_by_one(arms: Sequence[Repeats], method: str, *, shown: int, slots: int) -> go.Figure:
    """The first `shown` samples of each truth, side by side on one scale."""
    role, sticks, points, notes = ROLES[method], [], [], []
    starts = [round(1.12 * slots) * k for k in range(len(arms))]
    for start, arm in zip(starts, arms, strict=True):
        seen = list(enumerate(arm.first[:shown], start + 1))
        sticks += [(x, one.radii[method].value) for x, one in seen]
        points += [(x, one.loss, one.covers(method)) for x, one in seen]
        hits = sum(one.covers(method) for _, one in seen)
        tally = f"{name_of(arm)}: <b>{hits} of {len(seen)}</b>"
        notes.append(draw.label(start + slots / 2, 1, tally, yref="paper", yanchor="top"))
    x, radius = np.reshape(sticks, (-1, 2)).T
    _, loss, hit = np.reshape(points, (-1, 3)).T
    covered = hit.astype(bool)
    ring = {"marker_line": {"color": draw.INK, "width": 1}, "marker_color": "white"}
    cross = {"marker_symbol": "x", "marker_color": "#d7263d", "marker_size": 13}
    traces = [
        {"type": "bar", "x": x, "y": radius, "name": "radius", "marker_color": role.colour},
        draw.marks(x[covered], loss[covered], role, "loss, covered", marker_size=5, **ring),
        draw.marks(x[~covered], loss[~covered], role, "loss, missed", **cross),
    ]
    traces[0]["width"] = 0.75
    highest = max(max(one.loss, one.radii[method].value) for arm in arms for one in arm.first)
    ticks = [1, slots // 2, slots]
    places = np.add.outer(starts, ticks).ravel()
    return draw.figure(
        traces,
        draw.axis(
            "sample", (0, starts[-1] + slots + 1), tickvals=places, ticktext=ticks * len(arms)
        ),
        draw.axis("distance in H<sup>−1,δ</sup>", (0, draw.round_up(1.15 * highest))),
        annotations=notes,
        height=_HEIGHT - 40,
    )


def coverages(arms: Sequence[Repeats], alpha: float) -> go.Figure:
    across = draw.named_axis([NAMES[method] for method in ROLES])
    traces, least = [], 1 - alpha
    for offset, arm, role in zip(_offsets(arms), arms, (draw.ORACLE, draw.TRUTH), strict=False):
        shares = [arm.summaries[method].coverage for method in ROLES]
        least = min(least, *(share.low for share in shares))
        x, y = np.arange(len(ROLES)) + 0.7 * offset, [100 * share.value for share in shares]
        traces.append(draw.marks(x, y, role, name_of(arm), error_y=draw.error_bars(shares, 100)))
    traces.append(draw.line([-1, 3], [100 - 100 * alpha] * 2, draw.BOUND, None, line_width=1.5))
    floor = next(floor for floor in (80, 50, 0) if floor <= 100 * least)
    upward = draw.axis("coverage", (floor, 100 + (100 - floor) / 20), ticksuffix="%")
    return draw.figure(traces, across, upward, height=_HEIGHT + 16)


def medians(arms: Sequence[Repeats]) -> go.Figure:
    across = draw.named_axis(["true loss", *(_radius_name(arms, m) for m in ROLES)])
    traces, roles = [], [draw.TRUTH, *ROLES.values()]
    for offset, arm, pattern in zip(_offsets(arms), arms, ("", "/"), strict=False):
        sizes = [arm.summaries["sharp"].loss, *(arm.summaries[m].radius for m in ROLES)]
        look = {"name": name_of(arm), "showlegend": True, "marker_pattern_shape": pattern}
        traces.append(draw.bars([], sizes, roles, x=np.arange(4) + offset, width=0.38, **look))
    top = draw.round_up(1.1 * max(max(trace["y"]) for trace in traces))
    return draw.figure(
        traces, across, draw.axis("median distance in H<sup>−1,δ</sup>", (0, top)), height=_HEIGHT
    )


def against_n(growth: Growth) -> go.Figure:
    traces, roles = [], (draw.BOUND, draw.ORACLE, draw.ESTIMATE)[-len(growth.sampled) :]
    for (s, real), role in zip(growth.sampled.items(), roles, strict=True):
        model, name = growth.surrogate[s], f"s = {number(s)}"
        symbols = [f"{role.symbol}-open" if empty else role.symbol for empty in real.vacuous]
        thin = {"line_width": 1, "showlegend": False}
        dots = {"marker_size": 10, "marker_symbol": symbols, "showlegend": False}
        traces += [
            draw.line(model.sizes, model.loss, role, f"surrogate's loss, {name}", **thin),
            draw.line(model.sizes, model.radius, role, name),
            draw.marks(real.sizes, real.radius, role, f"sampled radius, {name}", **dots),
        ]
    reach = max(
        (real.sizes[-1] for real in growth.sampled.values() if len(real.sizes)), default=SIZES[0]
    )
    span, border = (1e-6, 30), math.log10(reach)
    traces.insert(0, draw.shade([30, reach], span, draw.TRUTH))
    low = {"yref": "paper", "yanchor": "bottom"}
    return draw.figure(
        traces,
        draw.axis("sample size n", (30, 2 * SIZES[-1]), log=True, dtick=2),
        draw.axis(f"radius in {growth.name}", span, log=True),
        annotations=[
            draw.label(border, 0, "sampled" if border > 3.5 else "", xanchor="right", **low),
            draw.label(border + 0.2, 0, "surrogate only", xanchor="left", **low),
        ],
        height=360,
    )


def against_s(growth: Growth, *, r: float, d: int) -> go.Figure:
    t, s = LOSSES[growth.name], list(growth.surrogate)
    radius, loss = np.transpose([curve.exponents() for curve in growth.surrogate.values()])
    dense = np.linspace(r, SMOOTHEST, 60).tolist()
    theory = [estimation_exponent(each, d, loss="sobolev", t=t) for each in dense]
    ceiling = [testing_exponent(r, d, loss="sobolev", t=t)] * 2
    traces = [
        draw.shade([r, min(growth.edge, SMOOTHEST + 1)], (0, 1), draw.ESTIMATE),
        draw.line(dense, theory, draw.TRUTH, "estimation", line_width=1.5),
        draw.line([0, SMOOTHEST + 1], ceiling, draw.BOUND, "testing"),
        draw.marks(s, loss, draw.TRUTH, "loss"),
        draw.marks(s, radius, draw.ESTIMATE, "radius", marker_size=9),
    ]
    return draw.figure(
        traces,
        draw.axis("smoothness s of the truth", (0, SMOOTHEST + 0.5)),
        draw.axis("exponent e of the rate n<sup>−e</sup>", (0, 0.56)),
        height=360,
    )


def _offsets(arms: Sequence[Repeats]) -> list[float]:
    """Where each truth's mark stands beside a name's tick."""
    return (0.4 * (np.arange(len(arms)) - (len(arms) - 1) / 2)).tolist()


def _radius_name(arms: Sequence[Repeats], method: str) -> str:
    vacuous = sum(arm.vacuous[method] for arm in arms)
    samples = sum(arm.summaries[method].coverage.trials for arm in arms)
    return marked(f"{NAMES[method]}<br>radius", vacuous > samples / 2)
