"""What the views of confidence sets share: the class that a set is told, and phrases about it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from decimal import ROUND_CEILING, ROUND_FLOOR, Context
from functools import cached_property
from typing import Any

from densitylab.densities.catalogue import ROUGHEST_CASCADE, known_density
from densitylab.densities.truth import Truth
from densitylab.studies.classes import jumps_at_seam, own_class, seems_rougher
from densitylab.views import drawing as draw
from densitylab.views.base import Standing, View
from densitylab.views.own_density import FIRST_FORMULA, FORMULA, OWN, OWN_OPTION, MayBeOwn
from densitylab.views.settings import (
    DIMENSION,
    SAMPLE_SIZE,
    SEED,
    SMOOTHNESS,
    Choice,
    Number,
    Roughest,
    Setting,
    Whole,
)
from densitylab.views.words import number
from densitylab.wasserstein.assumptions import Recipe
from densitylab.wasserstein.ball import ConfidenceSet
from densitylab.wasserstein.transport import Bracket
from densitylab.wavelets.basis import MAX_DIMENSION, Basis

ROLES = {"sharp": draw.ESTIMATE, "honest": draw.BOUND, "paper": draw.PEER}
NAMES = {"sharp": "sharp", "honest": "honest", "paper": "paper's"}

DENSITY = Setting(
    "True density",
    Choice({"cascade": "Cascade"} | OWN_OPTION),
    "The cascade is built from the basis, with the smoothness you choose. You can also type or "
    "draw your own, whose opposite edges are then joined.",
)
WAVELET = Setting(
    "Wavelet basis",
    Choice({"haar": "Haar", "db2": "db2", "db4": "db4", "db6": "db6"}),
    "Haar's wavelets are steps: quick, but too rough for the paper. It asks for more "
    "derivatives than the density has: db4 has one, and db6 two.",
)
DELTA = Setting(
    "Logarithmic weight δ",
    Number(0, 2, 0.25),
    "Level l counts l^δ times as much as in H⁻¹. The norm bounds W₁ and W₂ only if δ > 1/2.",
)
DELTA_FOR_W1 = 0.75
ALPHA = Setting(
    "Error level α", Number(0.001, 0.5, log=True), "The chance of a miss that is tolerated."
)
RADIUS = Setting(
    "Radius",
    Choice({name: text.capitalize() for name, text in NAMES.items()}),
    "The paper's is Theorem 4 as printed, and is asymptotic. The honest one holds at every n. The "
    "sharp one is tight, but only approximate.",
)

NO_GUARANTEE = "The guarantee does not apply."


@dataclass(frozen=True, kw_only=True)
class Stated[Result](MayBeOwn[Result]):
    """A sample from a known density on the torus, and the class that the set is told.

    For an own density, the bounds of that class are computed.
    """

    d: int = DIMENSION.default(1, kind=Whole(1, MAX_DIMENSION))
    density: str = DENSITY.default("cascade")
    formula: str = FORMULA.default(FIRST_FORMULA)
    smoothness: float = SMOOTHNESS.default(1.0, kind=Roughest(ROUGHEST_CASCADE, 8, 0.25))
    n: int = SAMPLE_SIZE.default(50_000)
    seed: int = SEED.default(0)
    wavelet: str = WAVELET.default("db4")
    radius: str = RADIUS.default("honest")
    r: float = Setting(
        "Guaranteed smoothness r",
        lambda view: Number(0.25, Basis(view.wavelet, 1).vanishing_moments, 0.25),
        "The set must cover every density this smooth. A basis cannot carry an r above its "
        "vanishing moments: 1 for Haar, 2 for db2, 4 for db4 and 6 for db6.",
    ).default(0.5)
    B: float = Setting(
        "Bound B on roughness",
        Number(1.05, 3, 0.05),
        "The Besov norm that the truth is said not to exceed. The uniform density has norm 1.",
    ).default(1.3)
    M: float = Setting(
        "Bound M on height", Number(1, 10, 0.25), "The height that the truth is said not to exceed."
    ).default(3.25)
    alpha: float = ALPHA.default(0.05)
    delta: float = DELTA.default(DELTA_FOR_W1)
    threshold: str = Setting(
        "Rule for keeping a level",
        Choice({"calibrated": "Calibrated", "paper": "Paper's"}),
        "The paper's rule (32) is cautious. Ours keeps a level once its signal exceeds its noise.",
    ).default("calibrated")

    def unused(self) -> set[str]:
        return super().unused() | ({"smoothness", "B", "M"} if self.is_own else set())

    def truth(self, name: str, smoothness: float) -> Truth:
        if name == OWN:
            return self._own
        return known_density(name, d=self.d, smoothness=smoothness, wavelet=self.wavelet)

    @cached_property
    def _own(self) -> Truth:
        return self.own_truth(wavelet=self.wavelet)

    def recipe(self, **changes: Any) -> Recipe:
        names = ("r", "B", "M", "alpha", "delta", "wavelet", "threshold")
        stated = {name: getattr(self, name) for name in names} | changes
        return Recipe(**stated | (own_class(self._own, r=self.r) if self.is_own else {}))

    def class_notes(self) -> list[str]:
        if not self.is_own:
            return []
        recipe = self.recipe()
        return [
            f"The true density is {self.own_label()}. The set is told its computed bounds: "
            f"B = {number(recipe.B)} at r = {number(self.r)}, M = {number(recipe.M)} and "
            f"m = {number(recipe.m or 0)}. With real data they would have to be assumed."
        ]

    def _too_rough(self) -> list[str]:
        if not seems_rougher(self._own, r=self.r):
            return []
        said = (
            f"The guarantee may not apply: the density seems rougher than r = {number(self.r)}, "
            "since B still grows at the finest level computed."
        )
        if jumps_at_seam(self._own):
            said += " It jumps where the torus joins its opposite edges."
        lower = (r for r in stops(self, "r")[::-1] if r < self.r)
        r = next((r for r in lower if not seems_rougher(self._own, r=r)), None)
        return [said if r is None else f"{said} {advice(self, {'r': r})}"]

    def outside_class(self, truths: Sequence[Truth], name: str) -> list[str]:
        """What only a simulation can know: a caveat if one of `truths` breaks the stated B or M."""
        if self.is_own:
            return self._too_rough()

        def needs(r: float) -> dict[str, float]:
            """The least B and M that the truths allow, where these exceed the stated ones."""
            least = {
                "B": round(max(truth.class_bound(r) for truth in truths), 9),
                "M": max(truth.upper_bound for truth in truths),
            }
            return {key: value for key, value in least.items() if value > getattr(self, key)}

        if not (unmet := needs(self.r)):
            return []
        lower = [self.r, *(r for r in stops(self, "r")[::-1] if r < self.r)]
        r = next(r for r in lower if stop_from(self, "B", needs(r).get("B", self.B)))
        changes: dict[str, Any] = {"r": r} if r < self.r else {}
        changes |= {key: stop_from(self, key, value) for key, value in needs(r).items()}
        faults = ", and ".join(
            f"{key} = {rounded_up(value)}, not {number(getattr(self, key))}"
            for key, value in unmet.items()
        )
        return [f"The guarantee does not apply: {name} needs {faults}. {advice(self, changes)}"]

    def set_standing(self) -> list[Standing]:
        rough_basis = {
            "haar": " Haar is rougher than the paper allows, and its cascades are step functions.",
            "db2": " db2 is rougher than the paper allows.",
            "db4": " db4 has one derivative, too few for the paper at any higher smoothness.",
            "db6": " db6 has two derivatives, too few for the paper at any higher smoothness.",
        }
        calibrated = self.threshold == "calibrated"
        return [
            Standing(
                "Centre",
                "calibrated" if calibrated else "numerical",
                "The estimator (32), with "
                + ("our threshold in place of the paper's." if calibrated else "τ² = M(2ᵈ − 1).")
                + rough_basis[self.wavelet],
            ),
            Standing("Sharp radius", "calibrated", "Ours, by a normal approximation. No theorem."),
            Standing(
                "Honest radius",
                "exact",
                "Ours, by Cantelli's inequality. It holds at every n, but needs B, as the sharp "
                "one does.",
            ),
            Standing(
                "Paper's radius",
                "rate only",
                "Theorem 4, with M for the height of g. It is stated for d ≥ 3 and large n.",
            ),
        ]


def between(bracket: Bracket, digits: int = 3) -> str:
    """The ends, rounded outwards, or one number if they agree to these digits."""
    if number(bracket.low, digits) == number(bracket.high, digits):
        return number(bracket.low, digits)
    low, high = _rounded(bracket.low, digits, ROUND_FLOOR), rounded_up(bracket.high, digits)
    return f"between {low} and {high}"


def rounded_up(value: float, digits: int = 3) -> str:
    return _rounded(value, digits, ROUND_CEILING)


def vacuity(ball: ConfidenceSet, scale: float = 1) -> str:
    """A sentence to follow a radius, less its full stop, or nothing if the radius tells something.

    `scale` is the length of the box's side, in the units of the sentence.
    """
    if ball.holds_class:
        return ". That is vacuous: the ball holds every density that the assumptions allow"
    if ball.holds_every_law:
        reach = rounded_up(scale * ball.domain_reach)
        return f". That is vacuous: no law at all is more than {reach} from the centre in W₁"
    return ""


def marked(label: str, vacuous: bool) -> str:
    """The label of a radius's bar."""
    return f"{label}<br><b>vacuous</b>" if vacuous else label


def stops(view: View[Any], name: str) -> list[float]:
    """The round values of this setting."""
    kind = view.settings()[name].kind_in(view)
    assert isinstance(kind, Number)
    return kind.round_values()


def stop_from(view: View[Any], name: str, least: float) -> float | None:
    """The first round value that is at least `least`, if it goes that far."""
    return next((stop for stop in stops(view, name) if stop >= least), None)


def advice(view: View[Any], changes: Mapping[str, Any]) -> str:
    """A sentence that asks for these settings, in the words on their controls."""
    steps = []
    for name, value in changes.items():
        setting = view.settings()[name]
        kind = setting.kind_in(view)
        shown = kind.options[value] if isinstance(kind, Choice) else number(value)
        steps.append(f"“{setting.label}” to {shown}")
    return f"Set {' and '.join(steps)}."


def _rounded(value: float, digits: int, rounding: str) -> str:
    return number(float(Context(digits, rounding).create_decimal(str(value))), digits)
