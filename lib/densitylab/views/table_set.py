"""The paper's confidence set for a visitor's table, in words."""

from typing import NamedTuple

from densitylab.margins import EmpiricalSet
from densitylab.views.base import Standing
from densitylab.views.margins import level
from densitylab.views.table_fits import Fits
from densitylab.views.wasserstein.stated import vacuity
from densitylab.views.words import number, percent
from densitylab.wasserstein.ball import ConfidenceSet, mass_outside


def in_units(d: int) -> str:
    """Columns may have unlike units, so beyond one, distances are those of the unit cube."""
    return "the data's units" if d == 1 else "sides of the box"


class AssumedSet(NamedTuple):
    """The set for the rows inside the box, of whose sides the data chose `chosen_sides`."""

    ball: ConfidenceSet
    fits: Fits
    chosen_sides: int

    @property
    def level(self) -> str:
        return level(self.ball.recipe.alpha)

    @property
    def outside(self) -> int:
        return self.fits.sample.n - self.ball.n

    @property
    def _scale(self) -> float:
        return self.fits.sample.box.volume if len(self.fits.columns) == 1 else 1

    @property
    def w1_radius(self) -> float:
        return (self.ball.w1_radius or 0) * self._scale

    def _distance(self) -> str:
        units = in_units(len(self.fits.columns))
        return f"within W₁ distance {number(self.w1_radius)} of the set's centre, in {units}"

    def verdict(self, free: EmpiricalSet | None) -> str:
        """Which of the two radii is smaller."""
        if free is None or not self.ball.guarantee_applies:
            return ""
        unlike = ", but they leave out different rows" if self.outside else ""
        if number(ratio := self.w1_radius / free.w1_radius, 2) == "1":
            return f"The two radii are about equal{unlike}."
        smaller = "with no assumption" if ratio > 1 else "of the paper's set"
        factor = number(max(ratio, 1 / ratio), 2)
        return f"The radius {smaller} is smaller, by a factor of {factor}{unlike}."

    def _rows_outside(self) -> str:
        n = self.fits.sample.n
        if not self.outside:
            return f"none of the {n:,} {self.fits.unit}"
        return f"{self.outside:,} of the {n:,} {self.fits.unit} ({percent(self.outside / n)})"

    def sentence(self) -> str:
        if not self.ball.guarantee_applies:
            return "The data contradict the assumptions, so the paper's set has no guarantee."
        opening = f"Under the assumptions, with {self.level} confidence"
        claim = f"is {self._distance()}{vacuity(self.ball, self._scale)}"
        sample = self.fits.sample
        if sample.atoms or self.ball.recipe.periodic:
            return f"{opening} the law {self._subject()} {claim}."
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
            return Standing("Radius of the paper's set", "numerical", lead + detail)
        lead = "In place of Theorem 4's bound, a normal approximation with no theorem."
        return Standing("Radius of the paper's set", "calibrated", lead + detail)

    def _subject(self) -> str:
        """Which law the set is for."""
        if self.fits.sample.atoms:
            return f"of the {self.ball.n:,} {self.fits.unit} in the box that are in no point mass"
        if self.ball.recipe.periodic:
            return "of the values wrapped onto one turn"
        return f"inside the box, which leaves out {self._rows_outside()},"

    def caption(self) -> str:
        recipe, law = self.ball.recipe, self._subject()
        verb = "is" if self.ball.guarantee_applies else "would be"
        verdict = ": a vacuous radius" if self.ball.vacuous else ""
        return (
            f"Assuming independent {self.fits.unit}, r = {number(recipe.r)}, "
            f"B = {number(recipe.B)} and M = {number(recipe.M)}, with {self.level} confidence the "
            f"law {law} {verb} {self._distance()}{verdict}."
        )
