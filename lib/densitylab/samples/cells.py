"""What a cell of a table may hold: a number as people write it, a missing value, or text."""

import re
from collections.abc import Iterable

import numpy as np
import pandas as pd

from densitylab.arrays import Floats

MISSING: tuple[str, ...] = (
    "",
    "na",
    "n/a",
    "n.a.",
    "#n/a",
    "<na>",
    "nan",
    "null",
    "none",
    "missing",
    "\\n",
)
MISSING += ("-", "--", "–", "—", ".", "..", "?")
"""In lower case."""

_GAPS = " \u00a0\u202f'’"


def _pattern(point: str, group: str) -> str:
    whole = rf"(?:[0-9]+|[1-9][0-9]{{0,2}}(?:[{group}{_GAPS}][0-9]{{3}})+)"
    return rf"[-+−]?(?:{whole}(?:[{point}][0-9]*)?|[{point}][0-9]+)(?:[eE][-+−]?[0-9]+)?"


_GROUPING = {".": ",", ",": ".", "": ""}
_NUMBER = {
    ".": _pattern(".", ","),
    ",": _pattern(",", "."),
    "": r"[-+−]?[0-9]+",
}
"""By decimal mark. Where the mark is in doubt, only whole numbers can be read."""
_WITH_POINT, _WITH_COMMA = (re.compile(_NUMBER[mark]).fullmatch for mark in ".,")
_FAILED_NUMBER = re.compile(r"(?i)[-+]?inf(inity)?|#[a-z/0]+[!?]").fullmatch


def is_number(cell: str) -> bool:
    return bool(_WITH_POINT(cell) or _WITH_COMMA(cell))


def is_text(cell: str) -> bool:
    return not is_number(cell) and cell.lower() not in MISSING


def is_word(cell: str) -> bool:
    """Whether the cell could be a name, unlike "3.6 kg" or "<0.5"."""
    lettered = any(map(str.isalpha, cell)) and not cell[0].isdigit()
    return lettered and is_text(cell) and not _FAILED_NUMBER(cell)


def is_dressed(cell: str) -> bool:
    """Whether the cell is a number with a sign or a short unit, such as "$5" or "3.6 kg"."""
    dressed = re.fullmatch(r"\W{0,2}(\d[\d.,]*?)[.,]?[^\d.,]{0,6}\.?", cell.strip())
    return dressed is not None and is_number(dressed[1])


def decimal_mark(cells: Iterable[str], separator: str) -> str:
    """The mark that most cells show, or "" if they all read both ways, as 1,234 does."""
    marked = [cell for cell in cells if ("," in cell or "." in cell) and is_number(cell)]
    lead = sum(bool(_WITH_COMMA(cell)) - bool(_WITH_POINT(cell)) for cell in marked)
    if lead:
        return "," if lead > 0 else "."
    # Semicolons go with decimal commas, and other separators with decimal points.
    usual = "," if separator == ";" else "."
    return "" if any(_GROUPING[usual] in cell for cell in marked) else usual


def to_numbers(cells: "pd.Series[str]", mark: str) -> tuple[Floats, np.ndarray, bool]:
    """The values, with NaN for the rest; which cells hold text; and whether digits were grouped."""
    cells = cells.fillna("").str.strip()
    good = cells.str.fullmatch(_NUMBER[mark]).to_numpy(dtype=bool)
    bare = cells[good].str.replace(f"[{_GROUPING[mark]}{_GAPS}]", "", regex=True)
    values = np.full(len(cells), np.nan)
    values[good] = bare.str.replace(",", ".").str.replace("−", "-").astype(float)
    text = ~good & ~cells.str.lower().isin(MISSING).to_numpy()
    return values, text, bool((bare != cells[good]).any())
