"""What the views of the sup-norm estimator share: settings, phrases and real samples."""

from dataclasses import dataclass
from typing import ClassVar, NamedTuple

import numpy as np
import pandas as pd
import plotly.data

from densitylab.arrays import Floats
from densitylab.densities.catalogue import FAMILIES, SMOOTHNESS_RANGE, known_density, titles
from densitylab.densities.truth import Truth
from densitylab.supnorm.model import MAX_DEGREE
from densitylab.supnorm.partitions import dyadic_tournament
from densitylab.supnorm.tournament import Tournament
from densitylab.views.base import Standing
from densitylab.views.own_density import (
    FIRST_FORMULA,
    FORMULA,
    OWN_OPTION,
    MayBeOwn,
    stated_smoothness,
)
from densitylab.views.settings import (
    DIMENSION,
    SAMPLE_SIZE,
    SEED,
    SMOOTHNESS,
    Choice,
    Number,
    PerAxis,
    Setting,
    Whole,
)
from densitylab.views.variation import Comparable
from densitylab.views.words import number

DENSITY = Setting(
    "True density",
    lambda view: Choice(OWN_OPTION | titles("cube", view.d)),
    "The density that the sample is drawn from. You can type or draw your own. The next three "
    "take the smoothness you choose.",
)
AXIS_SMOOTHNESS = Setting(
    "Smoothness β", lambda view: PerAxis(Number(*SMOOTHNESS_RANGE, 0.25), view.d), SMOOTHNESS.help
)
DEGREE = Setting(
    "Polynomial degree",
    Whole(0, MAX_DEGREE),
    "Along each axis of a cell. Degree 0 is a histogram. A degree can use smoothness up to itself "
    "plus 1.",
    called="degree",
)
ZERO_FUNCTION = "The zero function is 0 everywhere: it has no cells, and pays no penalty."
ERROR_STANDING = Standing(
    "Sup-norm errors",
    "numerical",
    "Searched for on a grid, on both sides of every cell edge and at the truth's singular points: "
    "typically within 1%, and never above the true value. They belong to this one sample.",
)


@dataclass(frozen=True, kw_only=True)
class KnownTruth[Result](MayBeOwn[Result]):
    """A sample from a known density on the cube."""

    needs_smoothness: ClassVar[bool] = False
    """It shows theory that needs the smoothness, which the author of an own density then states."""

    d: int = DIMENSION.default(1)
    density: str = DENSITY.default("cusp")
    formula: str = FORMULA.default(FIRST_FORMULA)
    smoothness: tuple[float, ...] = AXIS_SMOOTHNESS.default((1.0,))
    n: int = SAMPLE_SIZE.default(10_000)
    seed: int = SEED.default(0)

    def unused(self) -> set[str]:
        family = FAMILIES.get(self.density)
        is_used = family.follows_smoothness if family else self.is_own and self.needs_smoothness
        return super().unused() | (set() if is_used else {"smoothness"})

    def truth(self) -> Truth:
        if self.is_own:
            return self.own_truth(smoothness=self.smoothness if self.needs_smoothness else 0)
        return known_density(self.density, d=self.d, smoothness=self.smoothness)

    def truth_label(self) -> str:
        """Names the true density for a caption."""
        return f"True density: {self.own_label() if self.is_own else FAMILIES[self.density].title}."

    def description(self) -> str:
        """A sentence on the true density."""
        if self.is_own:
            return "Your own density is scaled to a total probability of 1."
        return FAMILIES[self.density].description

    def smoothness_notes(self) -> list[str]:
        """For a view that `needs_smoothness`."""
        return [stated_smoothness(self.smoothness)] if self.is_own else []


@dataclass(frozen=True, kw_only=True)
class Sampled[Result](Comparable[Result], KnownTruth[Result]):
    """Such a sample, and the choices that the estimator leaves open."""

    degree: int = DEGREE.default(1)
    constants: str = Setting(
        "Constants",
        Choice({"calibrated": "Calibrated", "paper": "Paper's"}),
        "The paper's constants carry its theorems, but are so cautious that, from degree 1 on, the "
        "zero function wins until n is many millions. Calibrated ones come from simulations, with "
        "no theorem.",
    ).default("calibrated")
    penalty: float = Setting(
        "Penalty multiplier",
        Number(1e-8, 100, log=True),
        "Scales the price of small cells. Too low, and noise wins. Too high, and detail goes.",
        called="penalty",
    ).default(1.0)

    def degrees(self) -> tuple[int, ...]:
        return (self.degree,) * self.d

    def tournament(self, points: Floats) -> Tournament:
        return dyadic_tournament(points, len(points), self.degrees(), self.constants, self.penalty)

    def constants_label(self) -> str:
        """Names the constants for a picture's title, since the default ones are not the paper's."""
        whose = "paper's" if self.constants == "paper" else "calibrated"
        return f"{whose} constants{self.penalty_label()}"

    def penalty_label(self) -> str:
        return f", penalty × {number(self.penalty)}" if self.penalty != 1 else ""

    def jump_warning(self) -> str:
        """Where it is not empty, it is the point of the picture."""
        if self.density != "jump":
            return ""
        return "No cell edge ever falls on the jump, so the error cannot vanish as n grows."

    def estimator_standing(self, delta: float | None) -> list[Standing]:
        """Without `delta`, as for the zero function, nothing is said of a fit."""
        departures = (
            "Unlike in the paper, one fit per partition competes, up to a budget of cells, and "
            "windows take finitely many positions."
        )
        if self.constants == "paper":
            detail = f"With the {self.constants_label()} of (11), (14) and (17), and a = 3. "
            detail += departures
            if self.degree == 0:
                detail += " At degree 0, where (17) is undefined, h is the cell's volume."
            choice = Standing("Penalty and choice", "numerical", detail)
        else:
            choice = Standing(
                "Penalty and choice",
                "calibrated",
                "The penalty has the shape of (14), but its constants, its logarithm, h and the "
                "windows' size are ours, and no theorem covers them. In one dimension, at degrees "
                f"1 and 2, it is higher if the sample peaks at an edge. {departures}",
            )
        if delta is None:
            return [choice]
        certified = f"An ℓ-estimator on its partition, certified to δ = {number(delta, 2)}."
        return [choice, Standing("Fit", "numerical", certified + " Its positive part is shown.")]


class _Dataset(NamedTuple):
    title: str
    credit: str
    columns: dict[str, str]
    """Three columns with their labels. Dimension d takes the first d."""
    logarithmic: tuple[str, ...] = ()


DATASETS = {
    "gapminder": _Dataset(
        "Real data: life expectancy",
        "Gapminder Foundation: 142 countries, every fifth year from 1952 to 2007. Rows of one "
        "country are not independent.",
        {
            "lifeExp": "life expectancy (years)",
            "gdpPercap": "log₁₀ GDP per head",
            "pop": "log₁₀ population",
        },
        ("gdpPercap", "pop"),
    ),
    "tips": _Dataset(
        "Real data: tips",
        "Bryant and Smith (1995): one waiter's tables in a restaurant.",
        {"total_bill": "bill ($)", "tip": "tip ($)", "size": "party size"},
    ),
    "iris": _Dataset(
        "Real data: iris",
        "Anderson (1935) and Fisher (1936): flowers of three species.",
        {
            "petal_length": "petal length (cm)",
            "petal_width": "petal width (cm)",
            "sepal_length": "sepal length (cm)",
        },
    ),
    "carshare": _Dataset(
        "Real data: car share",
        "Plotly's sample data: the availability of shared cars in zones of Montreal over a month.",
        {"centroid_lon": "longitude", "centroid_lat": "latitude", "car_hours": "car hours"},
    ),
}


def load(name: str, d: int) -> pd.DataFrame:
    dataset, frame = DATASETS[name], getattr(plotly.data, name)()
    for column in dataset.logarithmic:
        frame[column] = np.log10(frame[column])
    return frame[list(dataset.columns)[:d]].rename(columns=dataset.columns)
