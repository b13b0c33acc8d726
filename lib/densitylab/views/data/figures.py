"""The pictures of a user's sample: its estimates, their criteria and its confidence set."""

import math
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from densitylab.views import drawing as draw
from densitylab.views.base import Picture, Standing
from densitylab.views.supnorm.criterion import (
    HOW_IT_IS_JUDGED,
    Flagged,
    criterion_figure,
    criterion_points,
)
from densitylab.views.supnorm.fitted import curves_figure, maps_figures
from densitylab.views.wasserstein.stated import vacuity
from densitylab.views.words import cells, number, percent
from densitylab.wasserstein.ball import ConfidenceSet, mass_outside
from densitylab.wavelets.series import Series

if TYPE_CHECKING:
    from densitylab.views.data.view import Fits


class Margin(NamedTuple):
    """The set for the rows inside the box, of whose sides the data chose `chosen_sides`."""

    ball: ConfidenceSet
    fits: Fits
    chosen_sides: int

    @property
    def level(self) -> str:
        return f"{number(100 * (1 - self.ball.recipe.alpha), 6)}%"

    @property
    def outside(self) -> int:
        return self.fits.sample.n - self.ball.n

    @property
    def _scale(self) -> float:
        """Columns may have unlike units, so beyond one, distances are those of the unit cube."""
        return self.fits.sample.box.volume if len(self.fits.columns) == 1 else 1

    def _distance(self) -> str:
        units = "the data's units" if len(self.fits.columns) == 1 else "sides of the box"
        radius = number((self.ball.w1_radius or 0) * self._scale)
        return f"within W₁ distance {radius} of the set's centre, in {units}"

    def _rows_outside(self) -> str:
        n = self.fits.sample.n
        if not self.outside:
            return f"none of the {n:,} {self.fits.unit}"
        return f"{self.outside:,} of the {n:,} {self.fits.unit} ({percent(self.outside / n)})"

    def sentence(self) -> str:
        if not self.ball.guarantee_applies:
            return "The data contradict the assumptions, so the confidence set has no guarantee."
        opening = f"Under the assumptions, with {self.level} confidence"
        claim = f"is {self._distance()}{vacuity(self.ball, self._scale)}"
        if self.ball.recipe.periodic:
            return f"{opening} the law of the values wrapped onto one turn {claim}."
        sample = self.fits.sample
        most = mass_outside(
            self.outside, n=sample.n, chosen_sides=self.chosen_sides, alpha=self.ball.recipe.alpha
        )
        return (
            f"{opening} the law inside the box from {self.fits.place(sample.box.low)} to "
            f"{self.fits.place(sample.box.high)}, which leaves out {self._rows_outside()}, "
            f"{claim}. Up to about {percent(most)} of the population may lie outside the box, at "
            "any distance."
        )

    def standing(self) -> Standing:
        recipe = self.ball.recipe
        detail = f" Half of the {self.fits.unit} give the centre, in {recipe.wavelet} wavelets."
        if self.chosen_sides:
            detail += " A box taken from the data is treated as known."
        if self.ball.parts.method == "honest":
            lead = "In place of Theorem 4's bound, ours: valid at every n under the assumptions."
            return Standing("Radius", "numerical", lead + detail)
        lead = "In place of Theorem 4's bound, a normal approximation with no theorem."
        return Standing("Radius", "calibrated", lead + detail)

    def picture(self) -> Picture:
        box, ball = self.fits.sample.box, self.ball
        count = max(512, 2 ** min(ball.centre.levels + 1, 13))
        unit = (np.arange(count) + 0.5) / count

        def curve(series: Series) -> tuple[np.ndarray, np.ndarray]:
            heights = series.marginal([0]).pdf(unit) / (box.high[0] - box.low[0])
            return box.from_unit(0, unit), heights

        traces = [draw.line(*curve(ball.centre), draw.ESTIMATE, "centre")]
        if len(box.low) == 1:
            edge = curve(ball.edge(0).series)
            traces.insert(0, draw.line(*edge, draw.BOUND, "a function on the edge"))
            title, height = f"The {self.level} confidence set", "density"
        else:  # the marginal of that function would be the centre's
            title, height = f"The centre of the {self.level} confidence set", "marginal density"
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
            draw.figure(traces, self.fits.backdrop.axis(0), upward),
            self._caption(),
            hint,
        )

    def _caption(self) -> str:
        recipe, law = self.ball.recipe, f"inside the box, which leaves out {self._rows_outside()},"
        if recipe.periodic:
            law = "of the values wrapped onto one turn"
        verb = "is" if self.ball.guarantee_applies else "would be"
        verdict = ": a vacuous radius" if self.ball.vacuous else ""
        return (
            f"Assuming independent {self.fits.unit}, r = {number(recipe.r)}, "
            f"B = {number(recipe.B)} and M = {number(recipe.M)}, with {self.level} confidence the "
            f"law {law} {verb} {self._distance()}{verdict}."
        )


def estimate_pictures(fits: Fits, degree: int, position: float) -> dict[str, Picture]:
    backdrop, functions = fits.backdrop, [fit.candidate.function for fit in fits.estimates]
    title = f"The estimate on {cells(fits.levels)}, as selected"
    pieces = f"Each cell holds its own polynomial of degree {degree}."
    smooth = "The averaged estimate, not in Maillard's paper, is a mean of shifted fits."
    if len(fits.columns) == 1:
        if fits.averaged:
            title, pieces = f"{title}, and the averaged one", f"{pieces} {smooth}"
        return {"cells": Picture(title, curves_figure(backdrop, *functions), pieces)}
    cut, maps = "", maps_figures(backdrop, functions, position)
    if len(fits.columns) == 3:
        height = float(backdrop.box.from_unit(2, np.array(position)))
        cut = f", at {fits.columns[2]} = {fits.coordinate(2, height)}"
        pieces += " The points are those of the layer of cells that the slice cuts."
    pictures = {"cells": Picture(title + cut, maps[0], pieces)}
    if fits.averaged:
        pictures["averaged"] = Picture(f"The averaged estimate{cut}", maps[1], smooth)
    return pictures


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
