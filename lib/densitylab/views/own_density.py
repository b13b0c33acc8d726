"""A view's own density: the setting that holds its formula, and the words that go with it."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from densitylab.densities import formula as formulas
from densitylab.densities.formula import typeset
from densitylab.densities.own import density, of_formula
from densitylab.densities.truth import Truth
from densitylab.errors import InputError
from densitylab.views.base import View
from densitylab.views.settings import FormulaText, Setting
from densitylab.views.words import number

OWN = "own"
OWN_OPTION = {OWN: "Your own"}
FORMULA = Setting(
    "Formula",
    FormulaText(),
    "A function on the unit box, with `x`, `y` and `z` as coordinates. It is normalised for you. "
    "Try `1 + x`, `(x < 0.3) + 0.5` or `normal(x, 0.4, 0.1) + 1`, and press Enter. You can use "
    f"{', '.join(formulas.FUNCTIONS)}, pi and e.",
    called="formula",
)
FIRST_FORMULA = "2 + sin(2*pi*x)"
"""Smooth on the torus too, so it suits both papers."""

SKETCH_POINTS, SKETCH_TOP = 33, 100
"""A drawn curve has so many heights, which are whole numbers up to this."""
_FILLED = 0.8
"""Of the pad's height, by the density that a drawing starts from."""
_LONGEST_NAMED = 60


class MayBeOwn[Result](View[Result]):
    """A view with the settings `d`, `density` and `formula`, whose density may be "own"."""

    d: int
    density: str
    formula: str

    @classmethod
    def implied(cls, texts: Mapping[str, str]) -> dict[str, str]:
        return {"density": OWN} if "formula" in texts else {}

    @property
    def is_own(self) -> bool:
        return self.density == OWN

    def unused(self) -> set[str]:
        return super().unused() | (set() if self.is_own else {"formula"})

    def own_truth(self, **stated: Any) -> Truth:
        return density(self.formula, d=self.d, **stated)

    def own_label(self) -> str:
        """Names it in a caption."""
        if _drawn_heights(self.formula):
            return "a drawn curve"
        is_short = len(self.formula) <= _LONGEST_NAMED
        return f"proportional to {self.formula}" if is_short else "given by a formula"

    def typeset(self) -> str:
        if not self.is_own:
            return ""
        truth, term = self.own_truth(), formulas.parse(self.formula)
        point = ", ".join([*formulas.COORDINATES[: self.d], *[r"\dots"] * (self.d > 3)])
        if _drawn_heights(self.formula):
            shape = r"\propto \text{the drawn curve}"
        else:
            mass = of_formula(self.formula, truth.support).mean
            shape = rf"\approx {typeset.scaled(term, 1 / mass)}"
        low, high = (typeset.number(end, 3) for end in (truth.lower_bound, truth.upper_bound))
        ends = rf"{{\min p^* \approx {low}}}, \quad\allowbreak {{\max p^* \approx {high}}}"
        return rf"p^*({point}) {shape}, \qquad\allowbreak {ends}"

    def sketch(self) -> list[int]:
        """In d = 1, the heights that a drawing starts from: level ones if the formula is faulty."""
        x = np.linspace(0, 1, SKETCH_POINTS)
        try:
            drawn, values = _drawn_heights(self.formula), self.own_truth().pdf(x)
        except InputError:
            return [SKETCH_TOP // 2] * SKETCH_POINTS
        if len(drawn) == SKETCH_POINTS and max(drawn) <= SKETCH_TOP:
            return list(map(round, drawn))
        return [round(_FILLED * SKETCH_TOP * value / (values.max() or 1)) for value in values]


def stated_smoothness(smoothness: tuple[float, ...]) -> str:
    """The note of a view whose theory needs the smoothness of an own density."""
    betas = ", ".join(map(number, smoothness))
    return (
        f"Theory takes the smoothness to be β = {betas if len(smoothness) == 1 else f'({betas})'}. "
        "That is a setting for the user to state, and nothing checks it."
    )


def _drawn_heights(text: str) -> list[float]:
    """Those of a formula that is one `curve` and no more."""
    term = formulas.parse(text)
    is_drawn = term.name == "curve" and term.parts[0].name == "x"
    return [part.value for part in term.parts[1:]] if is_drawn else []
