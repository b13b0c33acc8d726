"""How a view declares a setting, the kinds of value that it can take, and the shared settings."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar

import numpy as np

from densitylab.densities.formula import LONGEST
from densitylab.errors import InputError, one_of, per_axis, real_number, whole_number

SHARED = ("d", "smoothness", "n", "seed")
"""These keep their values from page to page, unless a view gives one another meaning."""

_LEAST_STOPS = 60
_FINE_DIGITS = (
    *(1, 1.1, 1.2, 1.3, 1.4, 1.5, 1.6, 1.8, 2, 2.2, 2.5, 2.8),
    *(3, 3.3, 3.6, 4, 4.5, 5, 5.5, 6, 6.5, 7, 8, 9),
)


class Kind(ABC):
    longest: ClassVar[int] = 100
    """The most characters of its text that are read from a link."""

    @abstractmethod
    def check(self, name: str, value: Any) -> Any:
        """The value in its standard type, or an InputError."""

    def parse(self, text: str) -> Any:
        """The value that the text spells, unchecked. Text that spells none comes back as it is."""
        return text

    def nearest(self, value: Any) -> Any:
        """The allowed value nearest to a refused one, or None if there is no such thing."""
        return None


def spell(value: object) -> str:
    """The text that `parse` reads back as this value."""
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, tuple | list):
        return ",".join(map(spell, value))
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):
        return repr(value).removesuffix(".0")
    return "" if value is None else str(value)


@dataclass(frozen=True)
class Number(Kind):
    """A number from `low` to `high`. The other fields shape its control, and nothing else."""

    low: float
    high: float
    step: float = 1
    """The distance between its round values."""
    log: bool = False
    reach: float = math.inf
    """Where its slider ends, if higher values can only be typed."""

    def check(self, name: str, value: Any) -> float:
        return real_number(name, value, self.low, self.high)

    def parse(self, text: str) -> Any:
        try:
            number = float(text)
        except ValueError:
            return text
        return int(number) if number.is_integer() and abs(number) <= 2**53 else number

    def nearest(self, value: Any) -> float | None:
        if isinstance(value, tuple | str) or math.isnan(value):
            return None
        return float(min(max(value, self.low), self.high))

    def round_values(self) -> list[float]:
        """A few values from end to end, for buttons and for advice."""
        return self._by_decade((1, 2, 5)) if self.log else self._multiples(self.step)

    def stops(self) -> list[float]:
        """Those of its slider: round numbers, close enough for a drag to feel continuous."""
        if self.log:
            return self._by_decade(_FINE_DIGITS)
        widest = (min(self.high, self.reach) - self.low) / _LEAST_STOPS
        decade = 10.0 ** math.floor(math.log10(widest)) if widest else 1
        return self._multiples(5 * decade if 5 * decade <= widest else decade)

    def _by_decade(self, digits: Sequence[float]) -> list[float]:
        decades = range(math.floor(math.log10(self.low)), math.ceil(math.log10(self.high)))
        return self._with_ends(float(f"{digit}e{power}") for power in decades for digit in digits)

    def _multiples(self, step: float) -> list[float]:
        counts = range(math.floor(self.low / step), math.ceil(min(self.high, self.reach) / step))
        return self._with_ends(round(count * step, 9) for count in counts)

    def _with_ends(self, values: Iterable[float]) -> list[float]:
        top = min(self.high, self.reach)
        return sorted({self.low, *(value for value in values if self.low < value < top), top})


@dataclass(frozen=True)
class Whole(Number):
    """A whole number from `low` to `high`."""

    def check(self, name: str, value: Any) -> int:
        return whole_number(name, value, self.low, self.high)

    def nearest(self, value: Any) -> int | None:
        number = super().nearest(value)
        return None if number is None else round(number)

    def _with_ends(self, values: Iterable[float]) -> list[float]:
        return sorted(set(map(round, super()._with_ends(values))))


@dataclass(frozen=True)
class Roughest(Number):
    """One smoothness, for a view without axes. Offered one per axis, it falls back on the least."""

    def parse(self, text: str) -> Any:
        parts = tuple(map(super().parse, text.split(",")))
        return parts if len(parts) > 1 else parts[0]

    def nearest(self, value: Any) -> float | None:
        parts = list(map(super().nearest, value if isinstance(value, tuple) else [value]))
        return min((part for part in parts if part is not None), default=None)


@dataclass(frozen=True)
class PerAxis(Kind):
    """A tuple of one number for all axes or one for each, written with commas."""

    each: Number
    axes: int
    may_be_empty: bool = False

    def check(self, name: str, value: Any) -> tuple[float, ...]:
        if self.may_be_empty and isinstance(value, tuple) and not value:
            return ()
        parts = tuple(self.each.check(name, part) for part in per_axis(name, value, self.axes))
        return parts if hasattr(value, "__len__") and len(value) > 1 else parts[:1]

    def parse(self, text: str) -> Any:
        return tuple(map(self.each.parse, text.split(","))) if text else ()

    def nearest(self, value: Any) -> tuple[float | None, ...] | None:
        parts = tuple(map(self.each.nearest, value[: self.axes]))
        if not parts or None in parts:
            return None
        return parts if len(parts) == 1 else parts + parts[-1:] * (self.axes - len(parts))


@dataclass(frozen=True)
class Choice(Kind):
    """One of several names. `options` maps each to the label that people see."""

    options: Mapping[str, str]

    def check(self, name: str, value: Any) -> str:
        return one_of(name, value, self.options)

    def parse(self, text: str) -> Any:
        return text.lower()


@dataclass(frozen=True)
class Flag(Kind):
    """Yes or no."""

    def check(self, name: str, value: Any) -> bool:
        if not isinstance(value, bool):
            raise InputError(f"{name} must be yes or no (in Python, a bool), not {value!r}.")
        return value

    def parse(self, text: str) -> Any:
        answers = {"yes": True, "true": True, "1": True, "no": False, "false": False, "0": False}
        return answers.get(text.lower(), text)


@dataclass(frozen=True)
class FreeText(Kind):
    """Any text. It may be a user's, so it is never markup."""

    def check(self, name: str, value: Any) -> str:
        if not isinstance(value, str):
            raise InputError(f"{name} must be text, not {value!r}.")
        return value


@dataclass(frozen=True)
class FormulaText(FreeText):
    """The text of a formula. A faulty one is kept, for its author to mend: only `run` refuses."""

    longest = LONGEST

    def check(self, name: str, value: Any) -> str:
        if len(text := " ".join(super().check(name, value).split())) > self.longest:
            raise InputError(f"{name} may have at most {self.longest} characters.")
        return text


_ANY_NUMBER = Number(-1e300, 1e300)


@dataclass(frozen=True)
class Limits(Kind):
    """A low and a high end, written with a comma, or nothing. An end may be empty or infinite."""

    def check(self, name: str, value: Any) -> tuple[float, ...]:
        if isinstance(value, tuple | list):
            ends = tuple(
                end if end in (-math.inf, math.inf) else _ANY_NUMBER.check(name, end)
                for end in value
            )
            if not ends or (len(ends) == 2 and ends[0] < ends[1]):
                return ends
        raise InputError(f"{name} must be low,high with low < high, or empty, not {value!r}.")

    def parse(self, text: str) -> Any:
        ends = text.split(",") if text else []
        if len(ends) == 2:
            ends = [ends[0].strip() or "-inf", ends[1].strip() or "inf"]
        return tuple(map(_ANY_NUMBER.parse, ends))


@dataclass(frozen=True)
class Unset:
    """Stands for a default until the earlier settings, which it may have to fit, are known."""


@dataclass(frozen=True)
class Setting:
    """A view's field: its label and help for people, and the values it may take."""

    label: str
    kind: Kind | Callable[[Any], Kind]
    """A function here is given the view, and may read only the settings declared earlier."""
    help: str
    display_only: bool = False
    """It changes the figures and not the result, so `run` must not read it."""
    picked: bool = False
    """It is picked from the result, as by a click: it has no control. A new result drops it,
    unless it is `display_only`."""
    falls: bool = False
    """Play runs its slider downwards."""
    called: str = ""
    """Its name in a phrase such as "degree = 2", if its label or its symbol will not do."""
    preset: Any = None

    def kind_in(self, view: Any) -> Kind:
        return self.kind(view) if callable(self.kind) else self.kind

    def default(self, value: Any, **changes: Any) -> Any:
        """The dataclass field for this setting, with any of its attributes changed."""
        return field(default=Unset(), metadata={"setting": replace(self, preset=value, **changes)})

    def default_in(self, view: Any) -> Any:
        """The default, moved into the range that the view's earlier settings allow."""
        nearest = self.kind_in(view).nearest(self.preset)
        return self.preset if nearest is None else nearest


DIMENSION = Setting("Dimension d", Whole(1, 3), "How many coordinates each point has.")
SMOOTHNESS = Setting(
    "Smoothness",
    Roughest(0.25, 4, 0.25),
    "Roughly, how many derivatives the true density has. At 0.5 it is jagged, at 1 it has "
    "corners, and at 2 it looks smooth.",
)
SAMPLE_SIZE = Setting("Sample size n", Whole(50, 10**6, log=True), "The size of the whole sample.")
SEEDS = 2**32
SEED = Setting("Seed", Whole(0, SEEDS - 1), "The same seed always draws the same sample.")
MOTION = Setting(
    "Ready to play",
    Flag(),
    "Marks the Play button of the view's `moving` slider.",
    display_only=True,
    picked=True,
)
SAMPLES = Setting(
    "Number of samples",
    Whole(10, 10_000, log=True),
    "More give narrower intervals, and take longer.",
)
