"""The figures of a confidence set on R^d."""

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
import plotly.graph_objects as go

from densitylab.arrays import Floats, cell_centres
from densitylab.densities.truth import Truth
from densitylab.studies.baselines import BoxedBaseline
from densitylab.views import drawing as draw
from densitylab.views.limits import decades
from densitylab.views.wasserstein.baselines import FIXED, FREE
from densitylab.views.wasserstein.stated import ROLES, between, marked
from densitylab.views.words import number, plain_label
from densitylab.wasserstein.unbounded import UnboundedSet
from densitylab.wasserstein.unbounded_printed import PrintedSet
from densitylab.wavelets.series import cell_averages

if TYPE_CHECKING:
    from densitylab.views.wasserstein.unbounded.view import Terms, UnboundedResult

IN_SIGHT = 7
"""How far from the origin the picture of the box extends."""
_LEFT_OUT = "points left out"
_W1 = "W₁, in the units of x"
_CROSS = {"marker_symbol": "x", "marker_size": 6, "cliponaxis": True}


def _heights(ours: UnboundedSet, shown: int) -> Floats:
    """The estimate on its cells, as a marginal of the first `shown` axes."""
    centre = ours.cube.centre.marginal(range(shown))
    return cell_averages(centre, resolution=max(centre.levels, 1)) / (2 * ours.half_width) ** shown


def steps(ours: UnboundedSet) -> tuple[Floats, Floats]:
    """The outline of the estimate in d = 1."""
    values = _heights(ours, 1)
    edges = np.linspace(-ours.half_width, ours.half_width, len(values) + 1)
    return np.repeat(edges, 2), np.pad(np.repeat(values, 2), 1)


def box(result: UnboundedResult, law: Truth, earlier: Sequence[tuple[Floats, Floats]]) -> go.Figure:
    """The estimate in its box, and the points outside. In d = 3, the marginal of two axes."""
    ours, strays, shown = result.sets["honest"], result.strays, min(law.d, 2)
    kappa, marginal = ours.half_width, law.marginal(range(shown))
    values = _heights(ours, shown)
    top = draw.round_up(1.1 * marginal.upper_bound)
    if shown == 1:
        x = np.linspace(-IN_SIGHT, IN_SIGHT, 281)
        top = max(top, draw.round_up(values.max()))
        walls = draw.joined([end, end] for end in (-kappa, kappa)), draw.joined([[0, top]] * 2)
        traces = [
            *draw.ghosts(earlier),
            draw.line(x, marginal.pdf(x), draw.TRUTH, "truth", line_width=2),
            draw.line(*steps(ours), draw.ESTIMATE, "estimate"),
            draw.line(*walls, draw.ORACLE, "walls of the box"),
            draw.marks(strays[:, 0], np.zeros(len(strays)), draw.BOUND, _LEFT_OUT, **_CROSS),
        ]
        dip = 0.05 * top if values.min() >= -0.05 * top else draw.round_up(-values.min())
        upward = draw.axis("density", (-dip, top))
        return draw.figure(traces, draw.axis("x", (-IN_SIGHT, IN_SIGHT)), upward)
    x = kappa * (2 * cell_centres(len(values), d=1)[:, 0] - 1)
    frame = np.array([[-1, -1, 1, 1, -1], [-1, 1, 1, -1, -1]]) * kappa
    traces = [
        draw.heatmap(x, x, values, 0, top, name="estimate", colorbar_title_text="density"),
        draw.line(frame[0], frame[1], draw.ORACLE, "walls of the box"),
        draw.marks(strays[:, 0], strays[:, 1], draw.BOUND, _LEFT_OUT, **_CROSS),
    ]
    span = (-IN_SIGHT, IN_SIGHT)
    return draw.figure(traces, draw.axis("x₁", span), draw.axis("x₂", span, showgrid=False))


def radii(result: UnboundedResult) -> go.Figure:
    """The true distance is a bar up to its interval's low end, with a whisker to the high end."""
    options: dict[str, tuple[UnboundedSet | BoxedBaseline | PrintedSet | None, draw.Role]] = {
        **{f"our<br>{method}": (ours, ROLES[method]) for method, ours in result.sets.items()},
        "no<br>smooth-<br>ness": (result.free, FREE),
        "Propo-<br>sition 3": (result.fixed, FIXED),
        "as<br>printed": (result.printed, ROLES["paper"]),
    }
    (low, high), reaches = result.distance, []
    columns = {"true<br>distance": (low, draw.TRUTH)}
    for name, (one, role) in options.items():
        if one:
            columns[marked(name, one.vacuous)] = one.w1_radius, role
            reaches.append(one.reach)
    sizes, roles = zip(*columns.values(), strict=True)
    span = decades([1e-3, min(sizes) / 2, 1e3, 5 * max(sizes)])
    limit = draw.joined((k + 0.5, k + 1.5) for k in range(len(reaches)))
    heights = draw.joined((reach, reach) for reach in reaches)
    whisker = {"marker_symbol": "line-ew-open", "mode": "lines+markers", "line_width": 1.5}
    words = between(result.distance, 2).removeprefix("between ").replace(" and ", " to<br>")
    texts = ["", *map(number, sizes[1:])]
    traces = [
        draw.bars(list(columns), sizes, roles, name="W₁", x=np.arange(len(sizes)), text=texts),
        draw.line([0, 0], [low, high], draw.TRUTH, None, **whisker),
        draw.line(limit, heights, draw.ORACLE, "known without data", line_width=1.5),
    ]
    across, upward = draw.named_axis(list(columns)), draw.log_axis(_W1, span)
    ends = draw.label(0, math.log10(high), words, yanchor="bottom")
    upright = {"tickangle": -90, "ticktext": list(map(plain_label, columns))}
    figure = draw.figure(traces, across, upward, annotations=[ends])
    return draw.when_narrow(figure, {"xaxis": upright})


def trade_off(terms: Sequence[Terms], ours: UnboundedSet) -> go.Figure:
    kappa, inside, tail = np.transpose(terms)
    traces = [
        draw.line(kappa, inside + tail, draw.ESTIMATE, "radius", line_width=3),
        draw.line(kappa, inside, draw.ORACLE, "box term", mode="lines+markers"),
        draw.line(kappa, tail, draw.BOUND, "tail term"),
        draw.tag(ours.half_width, ours.w1_radius, "", draw.ESTIMATE, "chosen box"),
    ]
    span = 0.005, max(30, decades(1.5 * (inside + tail), per_decade=2)[1])
    upward = draw.log_axis(_W1, span, [0.01, 0.1, 1, 10, 100])
    across = draw.axis("half-width κ of the box", (kappa[0] - 0.2, kappa[-1] + 0.2))
    return draw.figure(traces, across, upward, height=340)
