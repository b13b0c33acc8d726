"""The pictures of a user's sample: its estimates, their margins and their criteria."""

import math
from collections.abc import Sequence
from functools import reduce

import numpy as np

from densitylab.arrays import Floats
from densitylab.margins import Band, EmpiricalSet
from densitylab.samples.prepare import Box
from densitylab.supnorm.fit import SupNormFit
from densitylab.views import drawing as draw
from densitylab.views.atoms import atom_stems, room_for
from densitylab.views.base import Picture
from densitylab.views.margins import band_maps, band_name, band_steps, level, peak_brackets
from densitylab.views.supnorm.criterion import (
    HOW_IT_IS_JUDGED,
    Flagged,
    criterion_figure,
    criterion_points,
)
from densitylab.views.supnorm.fitted import data_axis, density_axis, maps_figures, outline
from densitylab.views.table_fits import Fits, Margins
from densitylab.views.table_set import AssumedSet, in_units
from densitylab.views.wasserstein.stated import marked
from densitylab.views.words import cells
from densitylab.wavelets.series import Series


def on_grid(fit: SupNormFit, grid: Sequence[Floats]) -> Floats:
    """A fit's `pdf` on the product of one array of coordinates per axis."""
    box = fit.box
    unit = [(x - box.low[a]) / (box.high[a] - box.low[a]) for a, x in enumerate(grid)]
    inside = reduce(np.multiply.outer, [(x >= 0) & (x <= 1) for x in unit])
    heights = fit.candidate.function.on_grid([x.clip(0, 1) for x in unit])
    return np.maximum(heights, 0) * inside / box.volume


def curves(fits: Fits, margins: Margins, degree: int) -> Picture:
    """In d = 1, both estimates over the band, under the proven peaks."""
    lines = [outline(fit.box, fit.candidate.function) for fit in fits.estimates]
    # The averaged estimate has room for its tails, most of which it may leave empty.
    (x, y), backdrop, box = lines[-1], fits.backdrop, fits.sample.box
    seen = np.r_[x[y > 0.002 * y.max()], box.low, box.high]
    span = float(seen.min()), float(seen.max())
    shown = room_for(backdrop.atoms, Box(np.array(span[:1]), np.array(span[1:])))
    across, band = data_axis(shown, 0, backdrop.names[0]), band_steps(margins.band, span)
    highest = max(band["y"].max(), *(y.max() for _, y in lines))
    top = draw.round_up(1.12 * highest)
    traces = [band, backdrop.rug(top)]
    if margins.peaks:
        traces += peak_brackets(margins.peaks, span, top, periodic=box.periodic[0])
    traces.append(draw.line(*lines[0], draw.ESTIMATE, "partition", line_width=3))
    caption = f"The partition has {cells(fits.levels)}, each with a polynomial of degree {degree}. "
    if fits.averaged:
        traces.append(draw.line(*lines[1], draw.PEER, "averaged", line_dash="8px,3px"))
        caption += "The averaged estimate, the band and the peaks are ours. "
    else:
        caption += "The band and the peaks are ours. "
    caption += "The band bounds the density's mean over each of its steps, not its every value."
    return Picture(
        f"The estimate, with its {level(margins.band.alpha)} band",
        draw.figure(
            [*traces, *atom_stems(backdrop.atoms, top)], across, density_axis(top), height=340
        ),
        caption,
        "A bump with no green bar of its own may be chance.",
    )


def _slice(fits: Fits, position: float) -> tuple[list[float], str]:
    """The third coordinate at which maps are drawn, if there is one, and the words for it."""
    if len(fits.columns) < 3:
        return [], ""
    height = float(fits.sample.box.from_unit(2, np.array(position)))
    return [height], f", at {fits.columns[2]} = {fits.coordinate(2, height)}"


def maps(fits: Fits, degree: int, position: float) -> dict[str, Picture]:
    estimates = [(fit.box, fit.candidate.function) for fit in fits.estimates]
    drawn, (_, cut) = maps_figures(fits.backdrop, estimates, position), _slice(fits, position)
    pieces = f"Each cell holds its own polynomial of degree {degree}."
    if cut:
        pieces += " The points are those of the layer of cells that the slice cuts."
    title = f"The estimate on {cells(fits.levels)}, as selected{cut}"
    pictures = {"cells": Picture(title, drawn[0], pieces)}
    if fits.averaged:
        smooth = "The averaged estimate, not in Maillard's paper, is a mean of shifted fits."
        pictures["averaged"] = Picture(f"The averaged estimate{cut}", drawn[1], smooth)
    return pictures


def band_picture(fits: Fits, band: Band, position: float) -> Picture:
    heights, cut = _slice(fits, position)
    return Picture(
        f"The {band_name(band)}{cut}",
        band_maps(band, [fits.backdrop.axis(0), fits.backdrop.axis(1)], heights),
        "On every cell at once, the density's mean lies between the two maps. The band is ours, "
        f"and assumes only independent {fits.unit}.",
        wide=True,
    )


def radii(assumed: AssumedSet, free: EmpiricalSet) -> Picture:
    names = [
        marked("no<br>assumption", free.vacuous),
        marked("paper's<br>set", assumed.ball.vacuous),
    ]
    sizes = [free.w1_radius, assumed.w1_radius]
    bars = draw.bars(names, sizes, [draw.ORACLE, draw.BOUND], name="W₁ radius", hoverinfo="skip")
    top = 1.15 * free.w1_radius * draw.power_above(max(sizes) / free.w1_radius, 2)
    upward = draw.axis(f"W₁ radius, in {in_units(free.d)}", (0, top))
    figure = draw.figure([bars], draw.axis("", tickangle=0), upward, showlegend=False)
    void = "" if assumed.ball.guarantee_applies else " The data contradict the paper's assumptions."
    return Picture(
        f"Two {assumed.level} margins in W₁",
        figure,
        "The first is around the sample, and the second around a smooth centre. Each has this "
        f"confidence on its own, and the smaller of the two may have less.{void}",
    )


def centre(assumed: AssumedSet) -> Picture:
    box, ball = assumed.fits.sample.box, assumed.ball
    count = max(512, 2 ** min(ball.centre.levels + 1, 13))
    unit = (np.arange(count) + 0.5) / count

    def curve(series: Series) -> tuple[np.ndarray, np.ndarray]:
        heights = series.marginal([0]).pdf(unit) / (box.high[0] - box.low[0])
        return box.from_unit(0, unit), heights

    traces = [draw.line(*curve(ball.centre), draw.ESTIMATE, "centre")]
    if len(box.low) == 1:
        edge = curve(ball.edge(0).series)
        traces.insert(0, draw.line(*edge, draw.BOUND, "a function on the edge"))
        title, height = f"The paper's {assumed.level} confidence set", "density"
    else:  # the marginal of that function would be the centre's
        title, height = (
            f"The centre of the paper's {assumed.level} confidence set",
            "marginal density",
        )
    # The function on the edge moves with every assumption, so the scale follows the centre.
    top = draw.round_up(1.25 * np.max(traces[-1]["y"]))
    every = np.concatenate([trace["y"] for trace in traces])
    low, high = min(math.floor(4 * every.min() / top), 0), math.ceil(2 * every.max() / top)
    span = top * low / 4, top * max(high, 2) / 2
    upward = draw.axis(height, span, zeroline=True, exponentformat="power")
    if not ball.guarantee_applies:
        title += ", without its guarantee"
    hint = "B and M are for the box scaled to side 1. The set is no band around the curve."
    return Picture(
        title,
        draw.figure(traces, assumed.fits.backdrop.axis(0), upward),
        assumed.caption(),
        hint,
    )


def criterion_picture(fits: Fits) -> Picture:
    shown, whose = fits.criteria, "every partition"
    if len(shown) < len(fits.tournament.candidates):
        whose = f"the {len(shown)} partitions nearest the selected one"
    drawn = list(shown), np.array(list(shown.values())), None
    return Picture(
        f"The criterion of {whose} (calibrated)",
        criterion_figure(*drawn, Flagged(fits.levels)),
        f"{HOW_IT_IS_JUDGED} The lowest wins.",
        points=criterion_points(*drawn),
    )
