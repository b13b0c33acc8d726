"""The settings, numbers and words of the `windows` view."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
import pandas as pd

from densitylab.arrays import Floats
from densitylab.views.base import Handle, Picture, Standing
from densitylab.views.deferred import Deferrable, DeferredPictures
from densitylab.views.settings import (
    DIMENSION,
    MOTION,
    SMOOTHNESS,
    Choice,
    Number,
    Roughest,
    Setting,
    Whole,
)
from densitylab.views.variation import Comparable
from densitylab.views.wasserstein.windows import figures
from densitylab.views.wasserstein.windows.figures import DIMENSIONS, MAX_D, USUAL_R, USUAL_S, Place
from densitylab.views.words import number
from densitylab.wasserstein.windows import adaptation_limit, estimation_exponent, testing_exponent

_SMOOTHEST = 100


@dataclass(frozen=True, eq=False)
class LossWindow:
    """One loss's window at the chosen d and r, and how it changes with r, d and s."""

    name: str
    label: str
    verdict: str
    limit: float
    limits_at_extreme_r: tuple[float, float]
    width_by_d: Floats
    estimation_by_s: Floats
    estimation: float
    testing: float


@dataclass(frozen=True, kw_only=True)
class Windows(Comparable[dict[str, LossWindow]]):
    address = "windows"
    moving = "d"
    meanings: ClassVar = {"smoothness": "r", "s": "s"}
    title = "When can a confidence set adapt?"
    source = (
        "Deo and Randrianarisoa, Theorems 1 and 2 and Remark 8. A set is *honest* if it covers "
        "every density of smoothness $r$, and it *adapts* if it also shrinks at the faster rate of "
        "$s$ when the truth is that smooth. To shrink, it must in effect test that the truth is "
        "smooth, so it can be no smaller than the testing rate at $r$ (Lemma 2).\n\n"
        "The sets are optimal only up to logarithms. $W_p$ means $1 \\le p \\le 2$ on the torus "
        "and $p = 1$ on $\\mathbb{R}^d$, and $W_2$ needs $f \\ge m > 0$. Non-existence needs error "
        "levels with $2\\alpha + \\alpha' < 1$, and the testing bound of Theorem 5 is for $d > 4$."
    )
    equation = (
        r"\underbrace{\frac{s+1}{2s+d}}_{\text{estimation}} \le "
        r"\underbrace{\frac{r+1}{2r+d/2}}_{\text{testing}} \iff "
        r"s - r \le (r+1)\,\frac{d}{d-4} \quad (d > 4)"
    )

    d: int = DIMENSION.default(8, kind=Whole(1, MAX_D))
    smoothness: float = SMOOTHNESS.default(
        1.0,
        label="Guaranteed smoothness r",
        called="r",
        kind=Roughest(0, _SMOOTHEST, 0.25, reach=USUAL_R),
        help="The set must cover every density that is at least this smooth.",
    )
    s: float = Setting(
        "Hoped-for smoothness s",
        Number(0, _SMOOTHEST, 0.25, reach=USUAL_S),
        "If the truth happens to be this smooth, the set should shrink as if it had known.",
    ).default(4.0)
    p: float = Setting(
        "Exponent p of the Lₚ loss", Number(2, 10, 0.5), "The larger p, the more a peak counts."
    ).default(2.0)
    t: float = Setting(
        "Order t of the H⁻ᵗ loss",
        Number(0, 4, 0.25),
        "The larger t, the less fine ripples count. t = 0 is L₂, and t = 1 acts like Wasserstein.",
    ).default(0.5)
    loss: str = Setting(
        "Loss in focus",
        Choice({"wasserstein": "Wₚ", "sobolev": "H⁻ᵗ", "lp": "Lₚ", "sup": "L∞"}),
        "The distance that measures the set: Wasserstein, one between it and L₂, a mean gap, or "
        "the largest gap. It is drawn beside Lₚ.",
        display_only=True,
    ).default("wasserstein")
    motion: bool = MOTION.default(False)

    @property
    def place(self) -> Place:
        return Place(self.d, self.smoothness, self.s)

    def run(self) -> dict[str, LossWindow]:
        p, t = number(self.p), number(self.t)
        return {
            "wasserstein": self._window("Wasserstein", "Wasserstein"),
            "sobolev": self._window(f"H⁻ᵗ, t = {t}", f"H<sup>−{t}</sup>", loss="sobolev", t=self.t),
            "lp": self._window(f"Lₚ, p = {p}", f"L<sub>{p}</sub>", loss="lp", p=self.p),
            "sup": self._window("L∞", "L<sub>∞</sub>", loss="lp", p=math.inf),
        }

    def _window(self, name: str, label: str, **loss: Any) -> LossWindow:
        r, d = self.smoothness, self.d
        limit = adaptation_limit(r, d, **loss)
        return LossWindow(
            name,
            label,
            self._verdict(limit),
            limit,
            (adaptation_limit(0, d, **loss), adaptation_limit(self.place.top_r, d, **loss)),
            np.array([adaptation_limit(r, int(k), **loss) - r for k in DIMENSIONS]),
            np.array([estimation_exponent(s, d, **loss) for s in self.place.targets.tolist()]),
            estimation_exponent(self.s, d, **loss),
            testing_exponent(r, d, **loss),
        )

    def own_figures(self, result: dict[str, LossWindow]) -> Mapping[str, Picture]:
        at, chosen = self.place, result[self.loss]
        shown = {self.loss: chosen, "lp": result["lp"]}
        r, s = number(at.r, 6), number(at.s, 6)
        handle = Handle("the point (r, s)", (at.r, at.s), across="smoothness", upward="s")
        pictures: Deferrable = {
            "map": Picture(
                f"Where adaptive sets exist, in d = {at.d}",
                figures.wedge(at, shown),
                "The dot asks for a set that covers at smoothness r and shrinks at the rate of s. "
                "One exists if the dot is in the shaded wedge, between the diagonal and the loss's "
                "limit." + (" L∞ has no wedge." if self.loss == "sup" else ""),
                points=figures.edge_points(at, shown),
                handle=handle,
            ),
            "width": Picture(
                f"The window's width, at r = {number(at.r)}",
                figures.widths(at, shown),
                self._width_caption(),
                points=pd.DataFrame(
                    {"dimension d": DIMENSIONS}
                    | {f"width in {each.name}": each.width_by_d for each in shown.values()}
                ),
            ),
            "exponents": lambda: Picture(
                f"Estimation against testing in {chosen.name}, in d = {at.d}",
                figures.exponents(at, chosen),
                "An honest set cannot shrink faster than roughness can be detected. So it can "
                "adapt only in the shaded window: those s above r whose estimation exponent does "
                "not exceed the testing exponent at r. Neither exponent can exceed 1/2.",
                points=pd.DataFrame(
                    {
                        "hoped-for smoothness s": at.targets,
                        "estimation exponent at s": chosen.estimation_by_s,
                        "testing exponent at r": chosen.testing,
                    }
                ),
            ),
            "verdicts": lambda: Picture(
                f"Can a set adapt? The verdict for d = {at.d}, r = {r}, s = {s}",
                figures.verdicts(at, result),
                "Each bar is one loss's window, which starts at r. A set that is honest at r can "
                "adapt to an s above r if the dotted line meets the bar.",
                points=pd.DataFrame(
                    {"loss": each.name, "from s": at.r, "to s": each.limit, "verdict": each.verdict}
                    for each in result.values()
                ),
            ),
            "all-wedges": lambda: Picture(
                f"The wedges of all four losses, in d = {at.d}",
                figures.all_wedges(at, result),
                "For each loss, adaptive sets exist in the shaded wedge from the diagonal up to "
                "that loss's line, if it has one. For L∞ the line is the diagonal itself: there is "
                "no wedge.",
                points=figures.edge_points(at, result),
                handle=handle,
            ),
        }
        return DeferredPictures(pictures)

    def _width_caption(self) -> str:
        focus = {
            "wasserstein": "Past d = 4 the Wasserstein window narrows, but never below d/(d−4). ",
            "sobolev": f"The H⁻ᵗ window has a limit only if d is above 4t = {number(4 * self.t)}. ",
            "lp": "",
            "sup": "The L∞ window has no width. ",
        }
        return f"{focus[self.loss]}The Lₚ width is r/(p−1) in every dimension."

    def _verdict(self, limit: float) -> str:
        if self.s <= self.smoothness:
            return "nothing to adapt to"
        return "adapts" if self.s <= limit * (1 + 1e-12) else "cannot adapt"

    def table(self, result: dict[str, LossWindow]) -> pd.DataFrame:
        return pd.DataFrame(
            {
                "loss": window.name,
                "verdict": window.verdict,
                "largest s": window.limit,
                "width": window.limit - self.smoothness,
                "estimation exponent": window.estimation,
                "testing exponent": window.testing,
            }
            for window in result.values()
        )

    def summary(self, result: dict[str, LossWindow]) -> str:
        r, s, chosen = number(self.smoothness, 6), number(self.s, 6), result[self.loss]
        names = {
            "wasserstein": "Wasserstein distance",
            "sobolev": f"H⁻ᵗ with t = {number(self.t)}",
            "lp": f"Lₚ with p = {number(self.p)}",
            "sup": "L∞",
        }
        subject = "Wasserstein set" if self.loss == "wasserstein" else f"set in {names[self.loss]}"
        verdict = {
            "nothing to adapt to": "As s is not above r, there is nothing to gain",
            "adapts": f"Yes: a {subject} can cover the rough densities and still shrink at the "
            "rate of the smooth ones",
            "cannot adapt": f"No: a {subject} that covers the rough densities cannot shrink at the "
            "rate of the smooth ones",
        }[chosen.verdict]
        whose = "its window" if self.s > self.smoothness else f"the window of a {subject}"
        flat = np.all(chosen.estimation_by_s == 0.5)
        trivial = " (here the exponent is 1/2 for every s anyway)" if flat else ""
        other = "wasserstein" if self.loss == "lp" else "lp"
        return (
            f"{verdict}. Here r = {r} and s = {s}, and in d = {self.d} {whose} "
            f"{self._end(chosen)}{trivial}. In {names[other]} the window "
            f"{self._end(result[other])}."
        )

    def _end(self, window: LossWindow) -> str:
        if math.isinf(window.limit):
            return "has no limit"
        if window.limit > self.smoothness:
            return f"ends at s = {number(window.limit, 4)}"
        return "is empty"

    def standing(self, result: dict[str, LossWindow]) -> list[Standing]:
        return [
            Standing(
                "Limits and widths",
                "exact",
                "Closed forms. For Lₚ and L∞ the paper quotes earlier results.",
            ),
            Standing(
                "Exponents",
                "rate only",
                "They ignore constants and logarithms, and are capped at 1/2.",
            ),
        ]
