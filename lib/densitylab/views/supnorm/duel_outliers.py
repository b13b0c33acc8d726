"""The pictures and words of the `duel` view, when the candidates are normal curves."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from densitylab.errors import counted
from densitylab.studies.outliers import (
    CLEAN,
    CURVES,
    MEANS,
    OUTLIERS_MEAN,
    SPREADS,
    Bell,
    OutlierTrial,
)
from densitylab.views import drawing as draw
from densitylab.views.base import Picture, Standing
from densitylab.views.words import number

_SHOWN = (-4, 11)
_X = np.linspace(*_SHOWN, 301)
_HEIGHT = 340


def pictures(trial: OutlierTrial) -> tuple[Picture, Picture]:
    return Picture(
        f"Two ways to choose among {len(CURVES)} normal curves",
        _curves(trial),
        "The bars are the sample's histogram. The good points come from the normal curve with "
        f"mean 0 and spread 1. Any outliers lie around {number(OUTLIERS_MEAN)}.",
    ), Picture(
        "Each curve's worst duel",
        _criteria(trial),
        "Each square is one normal curve, shaded by the evidence Tₘ against it in its worst duel. "
        "The ℓ-estimator is the palest.",
        points=table(trial),
    )


def table(trial: OutlierTrial) -> pd.DataFrame:
    scores = {"worst duel": trial.criteria, "log-likelihood per point": trial.log_likelihoods}
    return pd.DataFrame(CURVES).assign(**scores)


def summary(trial: OutlierTrial) -> str:
    ours, theirs = (curve.distance(CLEAN) for curve in (trial.by_duels, trial.by_likelihood))
    if trial.by_duels == trial.by_likelihood:
        said = (
            f"Both estimators choose the same curve. It has {_called(trial.by_duels)}, and its "
            f"worst error from the good points' curve is {number(ours, 2)}."
        )
    else:
        if ours >= theirs - 1e-9:
            point = "Here the ℓ-estimator is no closer"
        else:
            point = f"The ℓ-estimator is {'much' if 2 * ours < theirs else 'only a little'} closer"
        said = (
            f"{point} to the good points' curve than maximum likelihood. It picks "
            f"{_called(trial.by_duels)}, with worst error {number(ours, 2)}. Likelihood picks "
            f"{_called(trial.by_likelihood)}, with {number(theirs, 2)}."
        )
    if not trial.count:
        return f"{said} There are no outliers."
    change = number(CLEAN.distance(trial.law), 2)
    return f"{said} With {counted(trial.count, 'outlier')}, the density changes by up to {change}."


def standing(trial: OutlierTrial) -> list[Standing]:
    return [
        Standing(
            "Both choices",
            "exact",
            f"Among {len(MEANS)} means and {len(SPREADS)} spreads, for this one sample. The sets "
            f"are the intervals of a grid, and h = {number(trial.h)} is the largest with κ ≥ 1/2. "
            "There is no penalty, since the curves form one model.",
        ),
        Standing(
            "Worst errors",
            "numerical",
            "From the good points' curve, on a fine grid. Theorem 1 is about the mixture of all "
            "points, so it protects that curve only while the outliers change the density little.",
        ),
    ]


def _called(curve: Bell) -> str:
    return f"mean {number(curve.mean)} and spread {number(curve.spread)}"


def _choices(trial: OutlierTrial) -> list[tuple[Bell, draw.Role, str]]:
    return [
        (trial.by_duels, draw.ESTIMATE, "ℓ-estimator"),
        (trial.by_likelihood, draw.PEER, "maximum likelihood"),
    ]


def _curves(trial: OutlierTrial) -> go.Figure:
    width = 0.25 if len(trial.points) >= 500 else 0.5
    edges = np.arange(_SHOWN[0], _SHOWN[1] + width, width)
    good, bad = (
        np.histogram(part, edges)[0] / (len(trial.points) * width)
        for part in (trial.points[trial.count :], trial.points[: trial.count])
    )
    x, floor, middle, top = edges.repeat(2)[1:-1], *np.repeat([0 * good, good, good + bad], 2, 1)
    solid = {"fillcolor": draw.BOUND.tint(0.55)}
    traces = [
        draw.band(x, floor, middle, draw.TRUTH, "good points")
        | {"fillcolor": draw.TRUTH.tint(0.3)},
        draw.band(x, middle, top, draw.BOUND, "outliers") | solid,
        *(draw.line(_X, c.pdf(_X), role, name, line_width=3) for c, role, name in _choices(trial)),
    ]
    highest = max(top.max(), *(curve.pdf(_X).max() for curve, *_ in _choices(trial)))
    upward = draw.axis("density", (0, 0.5 if highest < 0.5 else draw.round_up(highest)))
    return draw.figure(traces, draw.axis("observation", _SHOWN), upward, height=_HEIGHT)


def _criteria(trial: OutlierTrial) -> go.Figure:
    rows = np.arange(len(SPREADS), dtype=float)
    values = trial.criteria.reshape(len(MEANS), len(SPREADS))
    key = {"name": "worst duel", "colorbar_title_text": "worst duel Tₘ"}
    squares = draw.heatmap(np.array(MEANS), rows, values, 0, 0.5, **key)
    ringed = {"marker_line": {"color": "white", "width": 1.5}}
    marks = [
        draw.marks([curve.mean], [SPREADS.index(curve.spread)], role, name, **ringed)
        | {"marker_size": size, "hoverinfo": "skip"}
        for (curve, role, name), size in zip(_choices(trial), (17, 10), strict=True)
    ]
    half = (MEANS[1] - MEANS[0]) / 2
    return draw.figure(
        [squares | {"hovertemplate": "Tₘ = %{z:.3g}<extra></extra>"}, *marks],
        draw.axis("mean", (MEANS[0] - half, MEANS[-1] + half)),
        draw.axis(
            "spread",
            (-0.5, len(rows) - 0.5),
            tickvals=rows,
            ticktext=list(map(number, SPREADS)),
            showgrid=False,
        ),
        height=_HEIGHT,
    )
