"""The figures of the testing barrier."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import plotly.graph_objects as go

from densitylab.arrays import cell_centres
from densitylab.montecarlo import Proportion
from densitylab.studies.pretest import HEIGHTS, SMOOTH_UP_TO, Ripple, shell
from densitylab.studies.testing import Barrier
from densitylab.views import drawing as draw
from densitylab.views.limits import first_to_hold
from densitylab.views.words import number
from densitylab.wasserstein.windows import AdaptationWindow, estimation_exponent, testing_exponent

SMOOTHEST = 16
_HALF_STEP = HEIGHTS[1] / 2
_HEIGHT_SPAN = (-_HALF_STEP, HEIGHTS[-1] + _HALF_STEP)


class Power(NamedTuple):
    """How often the U-test rejected, at one height of the ripple."""

    barrier: Barrier
    rejected: Proportion


def alternative(barrier: Barrier, *, reach: float, seed: int) -> go.Figure:
    """One f_ω, on the scale 1 ± `reach`. Beyond d = 2 it is cut where the other axes are 0."""
    side, shown = 2 << barrier.level, min(barrier.d, 2)
    points = np.pad(cell_centres(side, d=shown), ((0, 0), (0, barrier.d - shown)))
    values = barrier.density(seed).pdf(points).reshape((side,) * shown)
    if shown == 1:
        edges = np.linspace(0, 1, side + 1)
        traces = [
            draw.line([0, 1], [1, 1], draw.TRUTH, "uniform", line_dash="dash"),
            draw.line(edges, [*values, values[-1]], draw.ESTIMATE, "ripple", line_shape="hv"),
        ]
        upward = draw.axis("density", (1 - 1.1 * reach, 1 + 1.1 * reach))
        return draw.figure(traces, draw.axis("x", (0, 1)), upward)
    x = cell_centres(side, d=1)[:, 0]
    names = {"name": "ripple", "colorbar_title_text": "density − 1", "colorbar_nticks": 6}
    ripple = draw.heatmap(x, x, values - 1, -reach, reach, **names)
    if side <= 16:
        ripple |= {"text": np.where(values.T > 1, "+", "−"), "texttemplate": "%{text}"}
    return draw.figure([ripple], draw.axis("x₁", (0, 1)), draw.axis("x₂", (0, 1)))


def power(points: Sequence[Power], dense: Sequence[Barrier], here: Power) -> go.Figure:
    x, shares = [barrier.signal for barrier in dense], [point.rejected for point in points]
    bound = [barrier.power_bound for barrier in dense]
    signals, values = [point.barrier.signal for point in points], [one.value for one in shares]
    traces = [
        draw.band(x, bound, np.ones(len(x)), draw.BOUND, None),
        draw.line(x, bound, draw.BOUND, "ceiling for any test"),
        draw.line(
            x, [barrier.normal_power for barrier in dense], draw.TRUTH, "our test, in theory"
        ),
        draw.marks(
            signals,
            values,
            draw.ESTIMATE,
            "our test, simulated",
            marker_size=8,
            error_y=draw.error_bars(shares),
        ),
        draw.tag(here.barrier.signal, here.rejected.value, "", draw.ESTIMATE),
    ]
    return draw.figure(
        traces,
        draw.axis("signal", (-0.1, x[-1] + 0.1)),
        draw.axis("power: share of samples detected", (0, 1.03), tickformat=".0%"),
        annotations=[draw.label(0.05, 0.98, "no test<br>gets here", xanchor="left", yanchor="top")],
    )


def rates(*, r: float, s: float, d: int) -> go.Figure:
    n = np.logspace(0, 12, 13)
    rough, smooth = (n ** -estimation_exponent(each, d) for each in (r, s))
    testing = n ** -testing_exponent(r, d)
    traces = [
        draw.band(n, smooth, np.maximum(smooth, testing), draw.BOUND, None),
        draw.line(n, rough, draw.TRUTH, "estimating r", line_dash="dot"),
        draw.line(n, smooth, draw.ESTIMATE, "estimating s"),
        draw.line(n, testing, draw.BOUND, "testing r"),
    ]
    return draw.figure(
        traces,
        draw.axis("sample size n", (1, 1e12), log=True, dtick=2),
        draw.axis("rate, without its constant", (1e-6, 1), log=True),
    )


def chain(windows: Sequence[AdaptationWindow], *, s: float, d: int) -> go.Figure:
    """Each window as a step at its testing exponent, which meets the estimation curve."""
    dense = np.linspace(0, SMOOTHEST, 129).tolist()
    steps = [(window.low, min(window.high, SMOOTHEST)) for window in windows]
    heights = [testing_exponent(window.low, d) for window in windows]
    traces = [
        draw.line(dense, [estimation_exponent(x, d) for x in dense], draw.ESTIMATE, "estimation"),
        draw.line(draw.joined(steps), draw.joined([h, h] for h in heights), draw.BOUND, "windows"),
        draw.tag(s, estimation_exponent(s, d), "", draw.ESTIMATE, "chosen s"),
    ]
    cuts = [(w.high, w.removed_exponent) for w in windows if w.removed_exponent is not None]
    if cuts:
        edges, exponents = np.transpose(cuts)
        traces.insert(2, draw.marks(edges, exponents, draw.BOUND, "given up"))
    corner = {"xanchor": "left", "yanchor": "top", "xshift": 4, "yshift": -4}
    return draw.figure(
        traces,
        draw.axis("smoothness", (0, SMOOTHEST)),
        draw.axis("exponent e of the rate n<sup>−e</sup>", (0, 0.55)),
        annotations=[draw.label(x, e, f"n<sup>−{number(e, 2)}</sup>", **corner) for x, e in cuts],
    )


def pretest(ripples: tuple[Ripple, ...]) -> go.Figure:
    """Each sample's radius after the test, against the distance that it has to reach."""
    heights = [ripple.height for ripple in ripples]
    untested = [np.mean([one.untested_radius for one in each.samples]) for each in ripples]
    distances = [np.mean([one.distance for one in each.samples]) for each in ripples]
    samples = [(ripple.height, one) for ripple in ripples for one in ripple.samples]
    top = first_to_hold(1.2 * max(one.untested_radius for _, one in samples), (0.8, 1.2, 2))
    traces = [
        *_shell_shade(ripples, top),
        draw.line(heights, untested, draw.ORACLE, "radius with no test"),
        draw.line(heights, distances, draw.TRUTH, "distance to the truth"),
    ]
    for missed, role, name, symbol in (
        (False, draw.ESTIMATE, "radius after the test", "circle"),
        (True, draw.BOUND, "the same, where it misses", "x"),
    ):
        if chosen := [(height, one.radius) for height, one in samples if one.missed == missed]:
            x, y = np.transpose(chosen)
            traces.append(draw.marks(x, y, role, name, marker_symbol=symbol, marker_size=9))
    low, high = _shell_ends(ripples)
    zones = {
        "smooth": (_HEIGHT_SPAN[0], low),
        "the shell:<br>rough, but may go unnoticed": (low, high),
        "noticed": (high, _HEIGHT_SPAN[1]),
    }
    return draw.figure(
        traces,
        draw.axis("height of the ripple", _HEIGHT_SPAN),
        draw.axis("distance from the centre, in H<sup>−1,δ</sup>", (0, top)),
        annotations=[
            draw.label((start + end) / 2, top, text, yanchor="top")
            for text, (start, end) in zones.items()
            if start < end
        ],
    )


def pretest_shares(ripples: tuple[Ripple, ...]) -> go.Figure:
    heights = [ripple.height for ripple in ripples]
    covered = [ripple.covered.value for ripple in ripples]
    noticed = [ripple.noticed.value for ripple in ripples]
    traces = [
        *_shell_shade(ripples, 1.03),
        draw.line(heights, covered, draw.ESTIMATE, "covered", mode="lines+markers"),
        draw.line(heights, noticed, draw.PEER, "noticed"),
    ]
    return draw.figure(
        traces,
        draw.axis("height of the ripple", _HEIGHT_SPAN),
        draw.axis("share of samples", (-0.03, 1.03), tickformat=".0%"),
    )


def _shell_ends(ripples: tuple[Ripple, ...]) -> tuple[float, float]:
    """It ends halfway to the first height that is reliably noticed."""
    heights = [ripple.height + _HALF_STEP for ripple in shell(ripples)]
    return SMOOTH_UP_TO, max(heights, default=SMOOTH_UP_TO)


def _shell_shade(ripples: tuple[Ripple, ...], top: float) -> list[draw.Trace]:
    return [draw.shade(_shell_ends(ripples), (0, top), draw.BOUND)] if shell(ripples) else []
