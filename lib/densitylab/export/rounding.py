"""A table's cells as text, with no more digits than their precision supports."""

import math
from collections.abc import Sequence
from decimal import ROUND_CEILING, ROUND_FLOOR, ROUND_HALF_UP, Context, Decimal
from numbers import Integral, Real
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from pandas.api.types import infer_dtype

MISSING = "–"

_DIGITS, _ERROR_DIGITS, _BRACKET_DIGITS, _MOST_DIGITS = 3, 2, 4, 15
_ENDS = ((" low", " high"), (", from", ", to"))
_ERROR = " s.e."
_NOISE = 1e-13
"""An uncertainty below this share of its value is only the arithmetic's own."""
_WITH_COMMAS = 10_000
"""So that a year has none."""
_MOST_COORDINATES, _NEARLY_ALL = 4, 0.9
_RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
_EXACT = Context(prec=700)  # room for any float at any other's last place


class Printed(NamedTuple):
    """One column, in plain text."""

    name: str
    cells: list[str]
    is_number: bool
    is_key: bool
    """It is one of the first columns, which say what a row is about."""
    has_error: bool = False
    has_interval: bool = False


def flat(table: pd.DataFrame) -> pd.DataFrame:
    """With one line of text as its heading, and its index among the columns if that has names."""
    is_layered = table.columns.nlevels > 1
    names = [" ".join(map(str, n)).strip() if is_layered else str(n) for n in table.columns]
    table = table.set_axis(names, axis="columns")
    if table.index.names == [None] and table.index.dtype.kind in "iu":
        return table
    levels = ["" if name is None else str(name) for name in table.index.names]
    return table.reset_index(names=levels, allow_duplicates=True)


def rounded(table: pd.DataFrame, rows: Sequence[int]) -> list[Printed]:
    """These rows of a `flat` table. A standard error or an interval joins its value's column."""
    names, keys = list(table.columns), _count_keys(table)
    columns = [table.iloc[list(rows), k].tolist() for k in range(len(names))]
    numbers = {
        name: [math.nan if _is_missing(cell) else float(cell) for cell in columns[k]]
        for k, name in enumerate(names)
        if names.count(name) == 1 and _holds_numbers(table.iloc[:, k])
    }
    errors = {name: name + _ERROR for name in numbers if name + _ERROR in numbers}
    ends = {
        stem: (name, stem + high)
        for name in numbers
        for low, high in _ENDS
        if name.endswith(low) and (stem := name.removesuffix(low)) + high in numbers
        if stem in numbers or stem not in names
    }
    without_value = {low: stem for stem, (low, _) in ends.items() if stem not in numbers}
    joined = {*errors.values(), *(end for pair in ends.values() for end in pair)}
    printed, blank = [], [math.nan] * len(rows)
    for k, called in enumerate(names):
        name = without_value.get(called, called)
        if name in errors or name in ends:
            sources = name, errors.get(name), *ends.get(name, (None, None))
            parts = [blank if each is None else numbers.get(each, blank) for each in sources]
            cells = list(map(_uncertain, *parts, strict=True))
            printed.append(Printed(name, cells, True, False, name in errors, name in ends))
        elif name not in joined:
            is_number = _holds_numbers(table.iloc[:, k])
            cells = _numbers(columns[k], k < keys) if is_number else list(map(_text, columns[k]))
            printed.append(Printed(name, cells, is_number, k < keys))
    return printed


def _count_keys(table: pd.DataFrame) -> int:
    """How many of the first columns it takes to tell nearly all rows apart."""
    first = table.iloc[:, :_MOST_COORDINATES].astype(str)
    first.columns = pd.RangeIndex(first.shape[1])
    for count in range(1, first.shape[1] + 1):
        if len(first.iloc[:, :count].drop_duplicates()) >= _NEARLY_ALL * len(table):
            return count
    return 1


def _holds_numbers(column: pd.Series) -> bool:
    return infer_dtype(column) in ("integer", "floating", "mixed-integer-float")


def _is_missing(cell: Any) -> bool:
    return pd.isna(cell) is True


def _text(cell: Any) -> str:
    if _is_missing(cell):
        return MISSING
    if isinstance(cell, bool | np.bool_):
        return "yes" if cell else "no"
    return _numbers([cell], False)[0] if isinstance(cell, Real) else " ".join(str(cell).split())


def _numbers(cells: list[Any], are_coordinates: bool) -> list[str]:
    """A column with no stated uncertainty."""
    values = [math.nan if _is_missing(cell) else cell for cell in cells]
    finite = {x for x in values if math.isfinite(x)}
    if all(isinstance(x, Integral) or (x == round(x) and abs(x) < 1e15) for x in finite):
        commas = any(abs(x) >= _WITH_COMMAS for x in finite)
        return [_fixed(Decimal(int(x)), commas) if x in finite else _plain(x) for x in values]
    digits = _DIGITS
    while are_coordinates and digits < _MOST_DIGITS:
        if len({_plain(x, digits) for x in finite}) >= len({f"{x:.14g}" for x in finite}):
            break
        digits += 1
    # Settings such as 0.5 and 2 are exact, and gain nothing from zeros.
    are_exact = all(math.isclose(float(f"{x:.{digits}g}"), x, rel_tol=_NOISE) for x in finite)
    return [_plain(x, digits, are_exact) for x in values]


def _plain(value: float, digits: int = _DIGITS, is_exact: bool = False) -> str:
    if not math.isfinite(value):
        return MISSING if math.isnan(value) else "∞" if value > 0 else "−∞"
    if value == 0:
        return "0"
    short = _at(value, _last_place(value, digits))
    (text,), power = _on_one_scale([short.normalize() if is_exact else short])
    return text + power


def _uncertain(value: float, error: float, low: float, high: float) -> str:
    """Such as 0.123 (0.012) or 0.90 [0.55, 1.00]. Whatever is not known is NaN."""
    has_ends = not (math.isnan(low) or math.isnan(high))
    if math.isnan(value) and math.isclose(low, high, rel_tol=10**-_BRACKET_DIGITS / 2):
        return _plain((low + high) / 2, _BRACKET_DIGITS)
    known = [value, error, *((low, high) if has_ends else (math.nan, math.nan))]
    size = max((abs(x) for x in known if math.isfinite(x)), default=0)
    spreads = [x for x in (error, (high - low) / 2) if _NOISE * size < x < math.inf]
    if not spreads:
        texts, power = [_plain(x) for x in known], ""
        texts[1] = "0" if 0 <= error < math.inf else texts[1]
    else:
        place = _last_place(spreads[0], _ERROR_DIGITS)
        if math.isnan(value):
            place = max(place, _last_place(size, _BRACKET_DIGITS))
        ways = ROUND_HALF_UP, ROUND_HALF_UP, ROUND_FLOOR, ROUND_CEILING
        finite = [
            _at(x, place, way) for x, way in zip(known, ways, strict=True) if math.isfinite(x)
        ]
        written, power = _on_one_scale(finite)
        texts = [written.pop(0) if math.isfinite(x) else _plain(x) for x in known]
    parts = [] if math.isnan(value) and has_ends else [texts[0]]
    if not (math.isnan(error) or math.isnan(value)):
        parts.append(f"({texts[1]})")
    if has_ends:
        parts.append(f"[{texts[2]}, {texts[3]}]")
    return " ".join(parts) + (power if parts != [MISSING] else "")


def _last_place(value: float, digits: int) -> int:
    """The power of ten of the last of so many significant digits: 0.0996 to two is 0.10."""
    return int(f"{value:.{digits - 1}e}".partition("e")[2]) - digits + 1


def _at(value: float, place: int, way: str = ROUND_HALF_UP) -> Decimal:
    return Decimal(f"{value:.15g}").quantize(Decimal(1).scaleb(place), way, _EXACT)


def _on_one_scale(values: list[Decimal]) -> tuple[list[str], str]:
    """The numbers, and the power of ten that they share if they are very large or very small."""
    power = max(map(abs, values)).adjusted()
    ends_in_zeros = int(values[0].as_tuple().exponent) > 0
    if power < -4 or (power > 6 and ends_in_zeros):
        factor = f"×10{str(power).translate(_RAISED)}"
        return [_fixed(x.scaleb(-power)) for x in values], factor
    return list(map(_fixed, values)), ""


def _fixed(value: Decimal, commas: bool = False) -> str:
    return format(value, "z,f" if commas or abs(value) >= _WITH_COMMAS else "zf").replace("-", "−")
