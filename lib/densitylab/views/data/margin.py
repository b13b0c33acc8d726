"""A confidence set for a user's sample, in the data's units and in words."""

import math
from typing import NamedTuple

import numpy as np

from densitylab.views import drawing as draw
from densitylab.views.base import Picture, Standing
from densitylab.views.supnorm.fitted import Scene, data_axis
from densitylab.views.words import number
from densitylab.wasserstein.ball import ConfidenceSet
from densitylab.wasserstein.series import Series


class Margin(NamedTuple):
    ball: ConfidenceSet
    scene: Scene

    @property
    def level(self) -> str:
        return f"{number(100 * (1 - self.ball.recipe.alpha), 6)}%"

    def sentence(self) -> str:
        if not self.ball.guarantee_applies:
            return "The data contradict the assumptions, so the confidence set has no guarantee."
        box, radius = self.scene.box, self.ball.w1_radius or math.inf
        d = len(box.low)
        # Columns may have unlike units, so beyond one, distances are those of the unit cube.
        scale, units = (box.volume, "in the data's units") if d == 1 else (1, "in sides of the box")
        furthest = math.sqrt(d) / (2 if self.ball.recipe.periodic else 1)
        verdict = "That says nothing, since no" if radius >= furthest else "No"
        return (
            f"Under the assumptions, with {self.level} confidence the truth is within W₁ distance "
            f"{number(radius * scale)} of the set's centre, {units}. {verdict} two densities here "
            f"are over {number(furthest * scale)} apart."
        )

    def standing(self) -> Standing:
        box = " A box taken from the data is treated as known." * (not self.ball.recipe.periodic)
        if self.ball.parts.method == "honest":
            detail = "In place of Theorem 4's bound, ours: valid at every n under the assumptions."
            return Standing("Radius", "numerical", detail + box)
        detail = "In place of Theorem 4's bound, a normal approximation with no theorem."
        return Standing("Radius", "calibrated", detail + box)

    def picture(self) -> Picture:
        box, recipe = self.scene.box, self.ball.recipe
        count = max(512, 2 ** min(self.ball.centre.levels + 1, 13))
        unit = (np.arange(count) + 0.5) / count

        def curve(series: Series) -> tuple[np.ndarray, np.ndarray]:
            heights = series.marginal([0]).pdf(unit) / (box.high[0] - box.low[0])
            return box.from_unit(0, unit), heights

        traces = [
            draw.line(*curve(self.ball.edge(0).series), draw.BOUND, "a function on the edge"),
            draw.line(*curve(self.ball.centre), draw.ESTIMATE, "centre"),
        ]
        d = len(box.low)
        upward = draw.axis(
            "density" if d == 1 else "marginal density", zeroline=True, exponentformat="power"
        )
        domain = "with opposite ends joined" if recipe.periodic else "taking the box as given"
        return Picture(
            f"The {self.level} confidence set"
            + ", without its guarantee" * (not self.ball.guarantee_applies),
            draw.figure(traces, data_axis(self.scene, 0), upward),
            f"Assumed, {domain}: independent rows, and on the box scaled to side 1, a density "
            f"below M = {number(recipe.M)} with norm at most B = {number(recipe.B)} at smoothness "
            f"r = {number(recipe.r)} ({recipe.wavelet} wavelets). The set is a ball of radius "
            f"{number(self.ball.radius)} around a wavelet estimate from half of the rows. It "
            "limits how far mass may move, and is no band around the curve."
            + " A lower M or the sharp radius shrinks it." * (self.ball.parts.method == "honest")
            + " It is for the density of the points inside the box." * (self.ball.n < self.scene.n),
        )
