"""Pictures and words that set our radius beside those that ask for no smoothness."""

import math
from dataclasses import replace

import numpy as np
import pandas as pd

from densitylab.densities.truth import Truth
from densitylab.studies.baselines import Baseline, Baselines
from densitylab.studies.payoff import PAYOFF_SIZES, payoff
from densitylab.views import drawing as draw
from densitylab.views.base import Picture, Standing
from densitylab.views.limits import decades
from densitylab.views.wasserstein.stated import DELTA_FOR_W1, NAMES, ROLES, marked
from densitylab.views.words import number, percent
from densitylab.wasserstein.assumptions import Recipe

FREE, FIXED = draw.ORACLE, draw.TRUTH
"""The roles of the assumption-free set and of Proposition 3's."""
_CLEAR_RATIO = 1.05


def compared(free: float, ours: float) -> str:
    """How the first radius stands to the second, such as "7.3 times smaller"."""
    low, high = sorted((free, ours))
    if high < _CLEAR_RATIO * low:
        return "about the same"
    times = f"{number(high / low, 2)} times " if low else ""
    return times + ("smaller" if free < ours else "larger")


def free_sentence(free: Baseline, ours: float | None) -> str:
    """To follow a sentence that ends on our radius in W₁, if there is one."""
    said = f"Assuming nothing gives {number(free.radius)} in W₁"
    if ours is None:
        return f"{said}."
    return f"{said}, {'vacuous and' if free.vacuous else 'which is'} {compared(free.radius, ours)}."


def baseline_bars(
    baselines: Baselines,
    method: str,
    *,
    alpha: float,
    w1: Baseline | None,
    w2: Baseline | None = None,
) -> Picture:
    """Ours are `w1` and `w2`. Only radii in the same distance stand together."""
    own = f"our<br>{NAMES[method]}", ROLES[method]
    options = [
        ("W₁", *own, w1),
        ("W₁", "assuming<br>nothing", FREE, baselines.free),
        ("W₂", *own, w2 if baselines.fixed else None),
        ("W₂", "Proposition 3<br>(rate only)", FIXED, baselines.fixed),
    ]
    bars = [(norm, name, role, one) for norm, name, role, one in options if one]
    norms, names, roles, found = zip(*bars, strict=True)
    sizes, split = [one.radius for one in found], norms.count("W₁")
    names_shown = [marked(name, one.vacuous) for name, one in zip(names, found, strict=True)]
    span = decades([1e-3, 10, *(size * k for size in sizes if size for k in (0.5, 5))])
    top = {"yref": "paper", "yanchor": "bottom"}
    places = {norm: np.flatnonzero(np.array(norms) == norm).mean() for norm in norms}
    traces = [draw.bars(names_shown, sizes, roles, name="radius", x=np.arange(len(bars)))]
    caption = "The ball that assumes nothing is centred on the sample, and ours on the estimate."
    if baselines.fixed:
        traces.append(draw.line([split - 0.5] * 2, span, draw.TRUTH, None, line_width=1))
        caption += (
            " Proposition 3's radius is in W₂, which is never below W₁. Its unnamed constant is "
            "set to 1, so it has no guarantee."
        )
    figure = draw.figure(
        traces,
        draw.named_axis(names_shown),
        draw.log_axis("radius, on a torus of side 1", span),
        annotations=[draw.label(x, 1, f"<b>in {norm}</b>", **top) for norm, x in places.items()],
    )
    table = pd.DataFrame(found).assign(distance=norms)
    table.insert(0, "set", [name.replace("<br>", " ") for name in names])
    title = f"Our {percent(1 - alpha)} radius beside simpler ones"
    return Picture(title, figure, caption, points=table)


def payoff_lines(
    truth: Truth, recipe: Recipe, method: str, *, n: int, ratio: float | None
) -> Picture:
    """`ratio` is that of the present run, or None if δ is too small to give a radius in W₁."""
    caption = (
        f"Each line is our {NAMES[method]} radius over the one that assumes nothing, both in W₁, "
        "by a Gaussian surrogate. Smoothness pays where a line is below 1. At small n both radii "
        "can be vacuous."
    )
    if ratio is None:
        recipe = replace(recipe, delta=DELTA_FOR_W1)
        caption += f" Here δ = {number(DELTA_FOR_W1)}."
    ratios = payoff(tuple(truth.level_energies.tolist()), recipe, method)
    across, span = (40, 1.3 * PAYOFF_SIZES[-1]), (0.01, 100)
    roles = draw.BOUND, draw.PEER, draw.ESTIMATE, draw.ORACLE, draw.TRUTH
    traces = [draw.shade(across, (span[0], 1), draw.ESTIMATE)] + [
        draw.line(PAYOFF_SIZES, values, role, f"d = {d}")
        for (d, values), role in zip(ratios.items(), roles, strict=True)
    ]
    if ratio:
        traces.append(draw.tag(n, ratio, "", draw.TRUTH, "this run"))
    left = math.log10(PAYOFF_SIZES[0])
    corner = {"yref": "paper", "xanchor": "left"}
    figure = draw.figure(
        traces,
        draw.axis("sample size n", across, log=True),
        draw.log_axis("ratio of the radii in W₁", span),
        annotations=[
            draw.label(left, 0, "smoothness pays", yanchor="bottom", **corner),
            draw.label(left, 1, "assuming nothing is better", yanchor="top", **corner),
        ],
    )
    return Picture("Where does smoothness start to pay?", figure, caption)


def baseline_standing(d: int) -> list[Standing]:
    free = Standing(
        "Assuming nothing",
        "exact",
        "Not in the paper: our ball around the sample, proven at every n for independent points.",
    )
    fixed = Standing("Proposition 3", "rate only", "With 1 for its unnamed constant D.")
    return [free, fixed] if d <= 2 else [free]


PAYOFF_STANDING = Standing(
    "Ratios",
    "Monte Carlo",
    "The lines are a model: each coefficient is the true one plus Gaussian noise, and in every "
    "dimension the truth has the same energy at each level. "
    "In d = 1 the other radius is for an even spread.",
)
