"""The one exception for refused input, the checks that raise it, and phrases for messages."""

import math
from collections.abc import Collection, Hashable, Sequence
from contextlib import suppress
from numbers import Integral, Real

import numpy as np


class InputError(ValueError):
    """Input that densitylab refuses. The message names the cause and says what to change."""


def real_number(
    name: str,
    value: object,
    low: float = -math.inf,
    high: float = math.inf,
    *,
    strict: bool = False,
) -> float:
    """Return `value` if it is a finite number from `low` to `high`; `strict` excludes both ends."""
    if isinstance(value, Real) and not isinstance(value, bool):
        with suppress(OverflowError):  # an integer that no float can hold
            number = float(value)
            within = (low < number < high) if strict else (low <= number <= high)
            if within and math.isfinite(number):
                return number
    raise InputError(f"{name} must be a finite number{_span(low, high, strict)}, not {value!r}.")


def whole_number(name: str, value: object, low: float = -math.inf, high: float = math.inf) -> int:
    """Return `value` if it is an integer from `low` to `high`."""
    if isinstance(value, Integral) and not isinstance(value, bool) and low <= int(value) <= high:
        return int(value)
    raise InputError(f"{name} must be a whole number{_span(low, high, False)}, not {value!r}.")


def one_of(name: str, value: object, options: Collection[str]) -> str:
    """Return `value` if it is among `options`."""
    if isinstance(value, str) and value in options:
        return value
    raise InputError(f"{name} must be one of {', '.join(options)}, not {value!r}.")


def per_axis(name: str, value: object, d: int) -> tuple[object, ...]:
    """Return d values, from one for all axes or from one for each."""
    values = tuple(np.atleast_1d(np.array(value, dtype=object)))
    if len(values) not in (1, d):
        raise InputError(f"{name} must be one number, or one for each of {d} axes, not {value!r}.")
    return values * (d // len(values))


def counted(count: int | np.integer, noun: str) -> str:
    """Such as "1 row" or "1,200 rows"."""
    return f"{count:,} {noun if count == 1 else f'{noun}s'}"


def _span(low: float, high: float, strict: bool) -> str:
    first, last = f"{low:,.15g}", f"{high:,.15g}"
    if math.isfinite(low) and math.isfinite(high):
        return f" strictly between {first} and {last}" if strict else f" from {first} to {last}"
    if math.isfinite(low):
        return f" above {first}" if strict else f" of at least {first}"
    if math.isfinite(high):
        return f" below {last}" if strict else f" of at most {last}"
    return ""


def listed(names: Sequence[Hashable], most: int = 12) -> str:
    shown = ", ".join(map(repr, names[:most]))
    return f"{shown} and {len(names) - most} more" if len(names) > most else shown


def in_a_list(phrases: Sequence[str]) -> str:
    """Such as "a, b and c"."""
    return " and ".join([", ".join(phrases[:-1]), phrases[-1]] if len(phrases) > 1 else phrases)


def brief(value: object) -> str:
    """For a repr: a number to four digits, or a tuple of them."""
    if isinstance(value, tuple):
        inner = ", ".join(map(brief, value))
        return f"({inner},)" if len(value) == 1 else f"({inner})"
    return f"{value:.4g}" if isinstance(value, float) else repr(value)
