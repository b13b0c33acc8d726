"""The settings of the `kappa` view, and its words."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import pandas as pd

from densitylab.arrays import Floats
from densitylab.supnorm.kappa import MAX_DEGREE, KappaCurve, WorstCase, kappa_curve, worst_case
from densitylab.supnorm.proposition4 import kappa_bound, selection_u, single_model_u
from densitylab.views.base import Handle, Picture, Standing
from densitylab.views.deferred import Deferrable, DeferredPictures
from densitylab.views.settings import DIMENSION, MOTION, Flag, Number, Setting, Whole
from densitylab.views.supnorm.kappa import figures
from densitylab.views.variation import Comparable
from densitylab.views.words import number

_LEAST_U = {1: 1e-4, 2: 1e-6, 3: 1e-9}  # below the h of (17) for every degree
_MOST_U = 100.0


@dataclass(frozen=True, eq=False)
class KappaResult:
    curves: tuple[KappaCurve, ...]
    """By degree."""
    worst: WorstCase


@dataclass(frozen=True, kw_only=True)
class Kappa(Comparable[KappaResult]):
    address = "kappa"
    moving = "u"
    title = "Seeing a peak through boxes: κ"
    source = (
        "Maillard (2022), Definition 1 and Proposition 4. A sample says nothing about one point, "
        "only about the mass of a box $C$. The seminorm $|f|_h$ is the best that boxes can see of "
        "$f$, and $h$ discounts those too small to hold many points. $\\kappa_m(h)$ is the share "
        "of the sup-norm that they see in the worst case, and Theorem 1's error bound is divided "
        "by it. So a small $h$ sees more, and pays for it in noise.\n\n"
        "For piecewise polynomials, $\\kappa$ depends only on the degree and on $u = h/h_0$, where "
        "$h_0$ is a cell's volume. The paper's $h_m$ makes its bound $\\gamma$ equal to $1/2$ in "
        "(12) and $9/16$ in (17). That bound needs a degree of at least 1."
    )
    equation = (
        r"|f|_h = \sup_{C} \frac{\left|\int_C f\right|}{\mu(C) + h}, \qquad "
        r"\kappa_m(h) = \inf_{f \in m} \frac{|f|_h}{\|f\|_\infty} \ge \gamma_{r,d}(h/h_0)"
    )

    d: int = DIMENSION.default(1)
    degree: int = Setting(
        "Polynomial degree",
        lambda view: Whole(0, MAX_DEGREE[view.d]),
        "Along each axis. A higher degree can hide a narrower peak.",
    ).default(2)
    u: float = Setting(
        "Resolution h, in cell volumes",
        lambda view: Number(_LEAST_U[view.d], _MOST_U, log=True),
        "u = h/h₀. Boxes much smaller than h count for little.",
        falls=True,
    ).default(0.05)
    total: bool = Setting(
        "Limit the total degree",
        Flag(),
        "Use the smaller space of Section 3.1, in which the powers of all axes together are at "
        "most the degree.",
    ).default(False)
    position: float = Setting(
        "Slice at x₃",
        Number(0, 1, 0.05),
        "Where the cell is cut. Its peak is at 0.",
        display_only=True,
    ).default(0.0)
    motion: bool = MOTION.default(False)

    def unused(self) -> set[str]:
        return super().unused() | {1: {"total", "position"}, 2: {"position"}, 3: set()}[self.d]

    def run(self) -> KappaResult:
        degree, total = (self.degree,) * self.d, self.total and self.d > 1
        return KappaResult(_curves(self.d, total), worst_case(self.u, degree=degree, total=total))

    def _kind_of_degree(self) -> str:
        return "total degree" if self.total and self.d > 1 else "degree"

    def _bound(self, u: Floats | float, degree: int) -> Floats:
        if degree == 0:
            return np.full(np.shape(u), np.nan)
        return kappa_bound(u, total_degree=self._total_degree(degree), d=self.d)

    def _total_degree(self, degree: int) -> int:
        """The r of Proposition 4."""
        return degree if self.total else degree * self.d

    def own_figures(self, result: KappaResult) -> Mapping[str, Picture]:
        span, worst = (_LEAST_U[self.d], _MOST_U), result.worst
        pictures: Deferrable = {
            "curves": self._curve(result, span),
            "worst": figures.worst_picture(worst, self.position),
            "degrees": lambda: Picture(
                f"κ against h for every {self._kind_of_degree()}, in d = {self.d}",
                figures.all_degrees(result.curves, self.degree, worst, span),
                "Each curve is numbered by its degree, and the chosen one is thick. A higher "
                "degree can hide a narrower peak, so its κ is lower.",
                handle=self._handle(worst),
            ),
        }
        return DeferredPictures(pictures)

    def _handle(self, worst: WorstCase) -> Handle:
        return Handle("the resolution h", (self.u, worst.kappa), across="u")

    def _curve(self, result: KappaResult, span: tuple[float, float]) -> Picture:
        curve, bound, choices = result.curves[self.degree], None, []
        caption = "The solid curve is the true κ, with a dot at the chosen h. "
        if r := self._total_degree(self.degree):
            bound = self._bound(curve.u, self.degree)
            for u in (single_model_u(r, d=self.d), selection_u(r, d=self.d)):
                choices.append((u, float(self._bound(u, self.degree))))
            caption += (
                "The dashed floor is Proposition 4. The paper's two choices of h, (12) and (17), "
                "put that floor at 1/2 and 9/16."
            )
        else:
            caption += "At degree 0 it is 1/(1 + h), and Proposition 4 gives no floor."
        return Picture(
            f"κ against h, at {self._kind_of_degree()} {self.degree} in d = {self.d}",
            figures.curve(curve, bound, choices, result.worst, span),
            caption,
            handle=self._handle(result.worst),
        )

    def table(self, result: KappaResult) -> pd.DataFrame:
        parts = [
            {
                "degree": degree,
                "u": curve.u,
                "κ": curve.kappa,
                "bound γ": self._bound(curve.u, degree),
            }
            for degree, curve in enumerate(result.curves)
        ]
        return pd.concat(map(pd.DataFrame, parts), ignore_index=True)

    def summary(self, result: KappaResult) -> str:
        kappa = number(result.worst.kappa)
        promise = (
            f"Proposition 4 promises at least {number(float(self._bound(self.u, self.degree)))}."
            if self.degree
            else "Proposition 4 does not cover degree 0."
        )
        return (
            "Boxes see only part of a peak, and the smaller h is, the more they see. With h = "
            f"{number(self.u)} on a unit cell, every polynomial of {self._kind_of_degree()} "
            f"{self.degree} in d = {self.d} shows a share κ = {kappa} of its height, or more, in "
            f"some box. {promise}"
        )

    def standing(self, result: KappaResult) -> list[Standing]:
        bracket = f"{number(result.worst.lower, 4)} and {number(result.worst.upper, 4)}"
        return [
            Standing(
                "κ",
                "numerical",
                f"By linear programming, within 1%; at the chosen h, between {bracket}. That the "
                "worst polynomial peaks at a corner is tested, not proved.",
            ),
            Standing(
                "γ and both h",
                "exact",
                "The paper's formulas, with r the highest total degree in the model.",
            ),
        ]


def prepare_curves() -> None:
    """Compute the curves of every d now, so that a change of d need not wait for them."""
    for d in MAX_DEGREE:
        _curves(d, False)


@lru_cache(maxsize=6)
def _curves(d: int, total: bool) -> tuple[KappaCurve, ...]:
    """Kept between runs, since choosing another h or degree leaves the curves as they are."""
    return tuple(
        kappa_curve((degree,) * d, total=total, low=_LEAST_U[d], high=_MOST_U)
        for degree in range(MAX_DEGREE[d] + 1)
    )
