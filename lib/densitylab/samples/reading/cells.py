"""From lines to cells, and what a cell may hold: a number as people write it, a gap, or text.

The patterns serve both Python's `re`, on a few cells, and Arrow's RE2, on whole columns.
"""

import csv
import re
from array import array
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from densitylab.arrays import Floats
from densitylab.errors import InputError
from densitylab.samples.reading.options import SEPARATORS

MISSING = (
    r"(?i)^(|n/?a|n\.a\.|<na>|nan|null|none|missing|\\n|--?|[–—?]|\.\.?"
    r"|#n/?[avd]|#[a-z/0]+.?[!?]|(err|fehler).?:5\d\d)$"
)
OTHER_MARK = {".": ",", ",": "."}

CURRENCIES = "$€£¥₹"
GAPS = " \u00a0\u202f'’"
_GAP, _SIGN = "[ \u00a0\u202f]*", "[-+−]?"
_CLOCK = (
    r"(?P<h>[0-9]{1,2}):(?P<m>[0-5][0-9])(?::(?P<s>[0-5][0-9](?:\.[0-9]+)?))?"
    f"{_GAP}(?P<half>[AaPp][Mm])?"
)

MAX_COLUMNS = 1000

LIST_OPENING = r"^\s*(?:\[\d+\]\s|(?:\w+ *(?:=|<-) *)?(?:c\(|[a-z.]*\(\[|\[))\s*([-+.]?\d|NA|nan)"
"""How R and Python begin a list of numbers, or a line of it."""
LIST_LABEL = r"^[A-Za-zÀ-ÿ][^\d(\[,;\t:=]*[:=,;\t]"
"""What may stand before a single line of numbers."""


def _digits(mark: str) -> str:
    grouped = f"[1-9][0-9]{{0,2}}(?:[{OTHER_MARK[mark]}{GAPS}][0-9]{{3}})+(?:[{mark}][0-9]*)?"
    plain = f"(?:[0-9]+(?:[{mark}][0-9]*)?|[{mark}][0-9]+)(?:(?:[eE]{_SIGN}|[dD][-+])[0-9]+)?"
    return f"(?:{plain}|{grouped})"


_NUMBER = {
    mark: re.compile(
        rf"{_SIGN}(?:([A-Z]{{0,2}}[{CURRENCIES}]|CHF|EUR|USD|GBP){_GAP}{_SIGN})?{_digits(mark)}(?<!,)"
        rf"{_GAP}((?:[^\W\d_]|[%‰°{CURRENCIES}])[^\d\s,;|\\]{{0,7}})?"
    ).fullmatch
    for mark in ".,"
}


class Form(NamedTuple):
    """What stands around a number."""

    before: str = ""
    after: str = ""


BARE, TIME = Form(), Form(":")


def matches(cells: pa.Array, pattern: str) -> np.ndarray:
    return pc.match_substring_regex(cells, pattern).to_numpy(zero_copy_only=False)


def may_hold(cells: pa.Array, characters: str) -> bool:
    """False only if no cell has any of them. It is much quicker than a pattern."""
    content = cells.buffers()[2].to_pybytes()
    return any(character.encode()[0] in content for character in characters)


def some(cells: pa.Array, pattern: str) -> list[str]:
    """Up to 200 of the cells that match, from all along the array."""
    for part in (cells[:: len(cells) // 1000 + 1], cells):
        if len(places := np.flatnonzero(matches(part, pattern))) > 100:
            break
    return [cell.strip() for cell in part.take(places[:: len(places) // 200 + 1]).to_pylist()]


def form(cell: str) -> Form | None:
    """None unless the cell is a number, with either decimal mark."""
    if len(cell) < 400 and (found := _NUMBER["."](cell) or _NUMBER[","](cell)):
        return Form(*found.groups(""))
    return TIME if re.fullmatch(_CLOCK, cell) else None


def is_text(cell: str) -> bool:
    return not form(cell) and not re.match(MISSING, cell)


def is_word(cell: str) -> bool:
    """Whether it is text that is no attempt at a number, as "<0.5" and "over 200" are."""
    return is_text(cell) and not re.fullmatch(r"\W*\d[\W\d]*|[a-z]+ [\d.,]+|-?[Ii]nf", cell)


def shown_mark(cells: pa.Array) -> str:
    """The decimal mark that most cells show, or "" if they read both ways, as 1,234 does."""
    marked = some(cells, r"^\W*\d[^/:a-z]*[.,]\d") if may_hold(cells, ".,") else []
    lead = sum(bool(_NUMBER[","](cell)) - bool(_NUMBER["."](cell)) for cell in marked)
    return "," if lead > 0 else "." if lead < 0 else ""


def to_numbers(cells: pa.Array, shape: Form, mark: str) -> Floats:
    """The values of the cells that have this form and decimal mark, and NaN for the rest."""
    if shape == TIME:
        fields = pc.extract_regex(pc.utf8_lower(cells), f"^{_CLOCK}$").flatten()
        h, m, s = (to_numbers(pc.ascii_lpad(field, 1, "0"), BARE, ".") for field in fields[:3])
        half, is_long = fields[3].fill_null(""), matches(cells, ":.*:")
        # Beside 1:02:15, the 58 of 58:30 may be minutes.
        h = np.where(is_long == (2 * is_long.sum() > np.isfinite(h).sum()), h, np.nan)
        return np.where(matches(half, "m"), h % 12 + 12 * matches(half, "p"), h) + m / 60 + s / 3600
    if shape == BARE and not may_hold(cells, OTHER_MARK[mark]):
        plain = pc.if_else(pc.is_in(cells, pa.array(["", "NA"])), None, cells)
        with suppress(pa.ArrowInvalid):  # Most columns hold nothing else.
            return _floats(plain if mark == "." else pc.replace_substring(plain, ",", "."))
    before, after = (rf"\Q{text}\E" for text in shape)
    opening = f"(?:{_SIGN}{before}{_GAP}|{before}{_GAP}{_SIGN})" if shape.before else _SIGN
    number = f"^{opening}{_digits(mark)}{_GAP}{after}$"
    cells = pc.if_else(pc.match_substring_regex(cells, number), cells, None)
    cells = pc.utf8_slice_codeunits(cells, 0, -len(shape.after)) if shape.after else cells
    changes = [(old, "") for old in shape.before + OTHER_MARK[mark] + GAPS]
    for old, new in [*changes, (",", "."), ("−", "-"), ("D", "e"), ("d", "e")]:
        cells = pc.replace_substring(cells, old, new) if may_hold(cells, old) else cells
    return _floats(cells)


def _floats(cells: pa.Array) -> Floats:
    return pc.cast(cells, pa.float64()).to_numpy(zero_copy_only=False)


def split(lines: pa.Array, numbers: np.ndarray, sep: str) -> tuple[pa.ListArray, np.ndarray]:
    """Each row's cells, but for empty ones at its end, and the number of its first line."""
    if sep == "list":
        if len(lines) == 1:
            lines = pc.replace_substring_regex(lines, LIST_LABEL, "")
        lines = pc.utf8_trim(pc.replace_substring_regex(lines, LIST_OPENING, r"\1"), " \t,;")
        gap = r"\s*[,;]?\s[\s;]*|;" if matches(lines, r"^[-+.]?\d.*[;\s]").any() else ","
        values = pc.replace_substring_regex(pc.utf8_rtrim(lines, " ])"), gap, "\n")
        lines = pc.if_else(matches(lines, r"^([-+−.$€£]*\d|NA|nan)"), values, lines)
        lists = pc.split_pattern(lines, "\n")
        return split(lists.flatten(), numbers[lists.value_parent_indices()], "none")
    mark = SEPARATORS.get(sep, "\x1f")
    lines = pc.ascii_rtrim(lines, f" \t{mark}")
    if sep == "space":
        lines = pc.ascii_ltrim(lines, " \t")
        lines = pc.replace_substring(lines, "\t", " ") if may_hold(lines, "\t") else lines
    cell = f'("[^"{mark}]{"+" if sep == "space" else "*"}"|[^"{mark}]*)'
    if may_hold(lines, '"') and matches(lines, f"^{cell}([{mark}]{cell})*$").all():
        lines = pc.replace_substring(lines, '"', "")  # They hide no separator.
    if may_hold(lines, '"'):
        starts = array("i")
        records, parts = _quoted(lines, numbers, mark, starts), []
        while part := list(islice(records, 500)):
            parts.append(pa.array(part, pa.list_(pa.string())))
        del lines
        pa.default_memory_pool().release_unused()
        rows, numbers = pa.concat_arrays(parts), numbers[starts]
    else:
        rows = pc.ascii_split_whitespace(lines) if mark == " " else pc.split_pattern(lines, mark)
    if rows.value_lengths().to_numpy().max() > MAX_COLUMNS:
        raise InputError(f"The table has over {MAX_COLUMNS:,} columns: give one row per point.")
    return rows, numbers


def _quoted(
    lines: pa.Array, numbers: np.ndarray, mark: str, starts: array[int]
) -> Iterator[list[str]]:
    """A quoted cell may run over several lines, unless those lines look like rows themselves."""
    parts = (lines[k : k + 500].to_pylist() for k in range(0, len(lines), 500))
    reader = csv.reader((f"{x}\n" for p in parts for x in p), delimiter=mark, skipinitialspace=True)
    start = 0
    try:
        for cells in reader:
            if reader.line_num > start + 1:
                held = [line.split(mark) for line in lines[start : reader.line_num].to_pylist()]
                places = Counter(
                    k for r in held if r[1:] for k, x in enumerate(r) if form(x.strip('" '))
                )
                if max(places.values(), default=0) > 1:
                    raise csv.Error
            starts.append(start)
            start = reader.line_num
            yield cells
    except csv.Error:
        raise InputError(
            f"Line {numbers[start]:,} opens a quotation mark that it does not close, and so takes "
            "in the rows below: remove or close it."
        ) from None
