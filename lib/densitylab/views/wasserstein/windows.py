"""The `windows` view: over which smoothnesses a confidence set can adapt, loss by loss."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from densitylab.arrays import Floats
from densitylab.views import drawing as draw
from densitylab.views.base import Picture, Standing, View
from densitylab.views.kinds import Choice, Number, Roughest, Whole
from densitylab.views.settings import DIMENSION, SMOOTHNESS, Setting
from densitylab.views.words import number
from densitylab.wasserstein.windows import adaptation_limit, estimation_exponent, testing_exponent

_MAX_R, _MAX_S, _MAX_D = 4, 16, 50
_DIMENSIONS = np.arange(1, _MAX_D + 1)
_TARGETS = np.linspace(0, _MAX_S, 161)
_ROLES = {"wasserstein": draw.ESTIMATE, "sobolev": draw.ORACLE, "lp": draw.BOUND, "sup": draw.PEER}


@dataclass(frozen=True, eq=False)
class Window:
    """One loss's window at the chosen d and r, and how it changes with r, d and s."""

    name: str
    label: str
    limit: float
    limits_at_extreme_r: tuple[float, float]
    width_by_d: Floats
    estimation_by_s: Floats
    estimation: float
    testing: float


@dataclass(frozen=True, kw_only=True)
class Windows(View[dict[str, Window]]):
    address = "windows"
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
    formula = (
        r"\underbrace{\frac{s+1}{2s+d}}_{\text{estimation}} \le "
        r"\underbrace{\frac{r+1}{2r+d/2}}_{\text{testing}} \iff "
        r"s - r \le (r+1)\,\frac{d}{d-4} \quad (d > 4)"
    )

    d: int = DIMENSION.default(8, kind=Whole(1, _MAX_D))
    smoothness: float = SMOOTHNESS.default(
        1.0,
        label="Guaranteed smoothness r",
        kind=Roughest(0, _MAX_R, 0.25),
        help="The set must cover every density that is at least this smooth.",
    )
    s: float = Setting(
        "Hoped-for smoothness s",
        Number(0, _MAX_S, 0.25),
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
        "Loss whose exponents are drawn",
        Choice({"wasserstein": "Wₚ", "sobolev": "H⁻ᵗ", "lp": "Lₚ", "sup": "L∞"}),
        "Chooses the loss for the picture of the two exponents.",
        display_only=True,
    ).default("wasserstein")

    def run(self) -> dict[str, Window]:
        p, t = number(self.p), number(self.t)
        return {
            "wasserstein": self._window("Wasserstein", "W<sub>p</sub>"),
            "sobolev": self._window(f"H⁻ᵗ, t = {t}", f"H<sup>−{t}</sup>", loss="sobolev", t=self.t),
            "lp": self._window(f"Lₚ, p = {p}", f"L<sub>{p}</sub>", loss="lp", p=self.p),
            "sup": self._window("L∞", "L<sub>∞</sub>", loss="lp", p=math.inf),
        }

    def _window(self, name: str, label: str, **loss: Any) -> Window:
        r, d = self.smoothness, self.d
        return Window(
            name,
            label,
            adaptation_limit(r, d, **loss),
            (adaptation_limit(0, d, **loss), adaptation_limit(_MAX_R, d, **loss)),
            np.array([adaptation_limit(r, int(k), **loss) - r for k in _DIMENSIONS]),
            np.array([estimation_exponent(s, d, **loss) for s in _TARGETS.tolist()]),
            estimation_exponent(self.s, d, **loss),
            testing_exponent(r, d, **loss),
        )

    def figures(self, result: dict[str, Window]) -> dict[str, Picture]:
        return {
            "map": self._map(result),
            "width": self._width(result),
            "exponents": self._exponents(result[self.loss]),
            "verdicts": self._verdicts(result),
        }

    def _map(self, result: dict[str, Window]) -> Picture:
        r, traces = np.array([0.0, _MAX_R]), []
        for loss, window in result.items():
            edge = np.minimum(window.limits_at_extreme_r, 1e3)  # linear in r, or off the chart
            name = window.label + (": no limit" if math.isinf(window.limit) else "")
            traces += [
                draw.band(r, r, edge, _ROLES[loss], None),
                draw.line(r, edge, _ROLES[loss], name),
            ]
        traces.append(draw.tag(self.smoothness, self.s, "", draw.ESTIMATE, "your (r, s)"))
        figure = draw.figure(
            traces,
            draw.axis("guaranteed smoothness r", (0, _MAX_R)),
            draw.axis("hoped-for smoothness s", (0, _MAX_S)),
            annotations=[draw.label(3.2, 1.2, "s ≤ r: nothing to gain")],
        )
        return Picture(
            f"Where adaptive sets exist, in d = {self.d}",
            figure,
            "For each loss, adaptive sets exist in the shaded wedge from the diagonal up to that "
            "loss's line. For L∞ the line is the diagonal itself: there is no wedge.",
        )

    def _width(self, result: dict[str, Window]) -> Picture:
        top, finite = 60, _DIMENSIONS > 4
        traces = [draw.band([0.9, 4.5], [0.05, 0.05], [top, top], draw.ESTIMATE, None)]
        for loss in ("wasserstein", "sobolev", "lp"):
            window = result[loss]
            width = np.where(
                np.isinf(window.width_by_d) | (window.width_by_d == 0), np.nan, window.width_by_d
            )
            name = window.label + (": 0" if not window.width_by_d.any() else "")
            traces.append(draw.line(_DIMENSIONS, width, _ROLES[loss], name))
        least = [adaptation_limit(0, int(d)) for d in _DIMENSIONS[finite]]
        traces.append(draw.line(_DIMENSIONS[finite], least, draw.TRUTH, "d/(d−4)", line_width=1.5))
        width_here = min(result["wasserstein"].limit - self.smoothness, 0.85 * top)
        traces.append(draw.tag(self.d, width_here, "", draw.ESTIMATE))
        ticks = {"tickvals": [1, 2, 3, 4, 5, 8, 12, 20, 30, 50]}
        figure = draw.figure(
            traces,
            draw.axis("dimension d", (0.9, _MAX_D), log=True, **ticks),
            draw.axis("width s − r", (0.05, top), log=True, tickvals=[0.1, 0.3, 1, 3, 10, 30]),
            annotations=[draw.label(0.3, 1.35, "d ≤ 4:<br>W<sub>p</sub> has no limit")],
        )
        return Picture(
            f"Width of the window, at r = {number(self.smoothness)}",
            figure,
            "The Wasserstein window is unbounded up to d = 4. Beyond, it narrows but never falls "
            "below d/(d−4), its width at r = 0. The Lₚ width ignores d, and the L∞ width is 0.",
        )

    def _exponents(self, window: Window) -> Picture:
        traces = [
            draw.band(
                [self.smoothness, min(window.limit, _MAX_S)],
                [0, 0],
                [1, 1],
                draw.ESTIMATE,
                "window",
            ),
            draw.line(_TARGETS, window.estimation_by_s, draw.ESTIMATE, "estimation at s"),
            draw.line([0, _MAX_S], [window.testing] * 2, draw.BOUND, "testing at r"),
            draw.tag(self.s, window.estimation, "", draw.ESTIMATE, "your s"),
        ]
        if window.limit <= _MAX_S:
            traces.append(draw.marks([window.limit], [window.testing], draw.BOUND, "edge"))
        figure = draw.figure(
            traces,
            draw.axis("hoped-for smoothness s", (0, _MAX_S)),
            draw.axis("exponent e of the rate n<sup>−e</sup>", (0, 0.55)),
        )
        return Picture(
            f"Why the window ends: {window.name}",
            figure,
            "A smoother truth can be estimated faster, but an honest set cannot shrink faster "
            "than roughness can be detected. The window ends where the two exponents cross. If "
            "testing already has the top exponent, 1/2, they never do.",
        )

    def _verdicts(self, result: dict[str, Window]) -> Picture:
        r, traces, labels = self.smoothness, [], []
        for row, (loss, window) in enumerate(result.items()):
            ends = [r, min(window.limit, _MAX_S)]
            traces += [
                draw.line(ends, [-row] * 2, _ROLES[loss], None, line_width=14, line_dash="solid"),
                draw.marks([r], [-row], _ROLES[loss], None, marker_symbol="line-ns-open"),
            ]
            reach = "any s" if math.isinf(window.limit) else f"s up to {number(window.limit)}"
            text = f"{window.label}, {reach}: <b>{self._verdict(window)}</b>"
            labels.append(draw.label(_MAX_S, 0.3 - row, text, xanchor="right"))
        traces.append(draw.line([self.s] * 2, [-4, 1], draw.TRUTH, "your s", line_dash="dot"))
        figure = draw.figure(
            traces,
            draw.axis("hoped-for smoothness s", (0, _MAX_S)),
            draw.axis("loss", (-3.5, 0.7), showticklabels=False, showgrid=False),
            annotations=labels,
        )
        return Picture(
            f"The verdict for d = {self.d}, r = {number(r)}, s = {number(self.s)}",
            figure,
            "Each bar is one loss's window. A set can adapt where the dotted line crosses the bar.",
        )

    def _verdict(self, window: Window) -> str:
        if self.s <= self.smoothness:
            return "nothing to adapt to"
        return "adapts" if self.s <= window.limit * (1 + 1e-12) else "cannot adapt"

    def table(self, result: dict[str, Window]) -> pd.DataFrame:
        return pd.DataFrame(
            {
                "loss": window.name,
                "verdict": self._verdict(window),
                "largest s": window.limit,
                "width": window.limit - self.smoothness,
                "estimation exponent": window.estimation,
                "testing exponent": window.testing,
            }
            for window in result.values()
        )

    def summary(self, result: dict[str, Window]) -> str:
        r, s, transport, lp = (
            number(self.smoothness),
            number(self.s),
            result["wasserstein"],
            result["lp"],
        )
        reach = (
            "has no limit"
            if math.isinf(transport.limit)
            else f"ends at s = {number(transport.limit)}"
        )
        claim = f"a Wasserstein set that is honest at r = {r}"
        verdict = {
            "nothing to adapt to": f"As s = {s} is not above r = {r}, there is nothing to gain",
            "adapts": f"Yes: {claim} can shrink at the rate of s = {s}",
            "cannot adapt": f"No: {claim} cannot shrink at the rate of s = {s}",
        }[self._verdict(transport)]
        trivial = " (here the exponent is 1/2 for every s anyway)" if self.d <= 2 else ""
        return (
            f"{verdict}. In d = {self.d} its window {reach}{trivial}. In Lₚ with p = "
            f"{number(self.p)} the window ends at s = {number(lp.limit)}, and in L∞ it is empty."
        )

    def standing(self, result: dict[str, Window]) -> list[Standing]:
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
