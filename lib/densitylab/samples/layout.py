"""Work out from a table's first rows how it is written: separator, header and decimal mark."""

import csv
import io
import re
import statistics
from itertools import islice
from typing import NamedTuple

from densitylab.errors import InputError
from densitylab.samples.cells import decimal_mark, is_number, is_text, is_word
from densitylab.samples.text import MAX_COLUMNS

SPACES = " "
ONE_COLUMN = "\x1f"
"""Stands for the separator of a table that has none."""

_HEAD_ROWS = 300
_HEAD_CHARACTERS = 2**19
_NO_NUMBERS = "No column of numbers was found. Give one row per point, without units in the cells."


class Row(NamedTuple):
    line: int
    """How many lines of the text have been read at the end of this row."""
    cells: list[str]

    @property
    def width(self) -> int:
        """Without the empty cells at its end."""
        return max((k + 1 for k, cell in enumerate(self.cells) if cell), default=0)


class Layout(NamedTuple):
    separator: str
    mark: str
    names: list[str]
    """One for each column. It is empty where the header gives none."""
    skipped: int
    """The lines above the data."""
    widest: int
    notes: list[str]


def find_layout(text: str) -> Layout:
    """Cost: bounded, since only the head of the text is looked at."""
    head = text[:_HEAD_CHARACTERS]
    if len(head) < len(text):
        head = head.rpartition("\n")[0]
    separator = _separator(head)
    rows = _rows(head, separator)
    widest = max((len(row.cells) for row in rows), default=0)
    if widest > MAX_COLUMNS + 1:
        raise InputError(f"The table has over {MAX_COLUMNS:,} columns: give one row per point.")
    header, body = _split(rows)
    names, notes = _names(header, body, separator) if header else [], []
    skipped = header.line if header else 0
    if header and (titles := sum(row.line < header.line for row in rows) + (not names)):
        notes.append(f"Skipped {titles} line(s) above the table, from {_start(rows[0])!r} on.")
    if not names:
        notes.append("No header was found, so the first row of numbers counts as data.")
        names = [""] * max(row.width for row in body)
    mark = decimal_mark((cell for row in body for cell in row.cells), separator)
    if mark == "," and any("," in cell for row in body for cell in row.cells):
        notes.append("Commas in numbers were read as decimal marks.")
    return Layout(separator, mark, names, skipped, widest, notes)


def _start(row: Row) -> str:
    return next(filter(None, row.cells))[:40]


def _rows(head: str, separator: str) -> list[Row]:
    """The first rows that are not empty."""
    if separator == SPACES:
        head = head.replace("\t", " ")
    reader = csv.reader(io.StringIO(head), delimiter=separator, skipinitialspace=True)
    rows = (Row(reader.line_num, [cell.strip() for cell in cells]) for cells in reader if cells)
    try:
        return list(islice((row for row in rows if any(row.cells)), _HEAD_ROWS))
    except csv.Error:
        raise InputError(
            f"Row {reader.line_num} has a cell that is far too long: look for an unclosed quote."
        ) from None


def _separator(head: str) -> str:
    def lower_half(separator: str) -> list[list[str]]:
        """Titles are at the top, so they have no vote."""
        rows = [row.cells for row in _rows(head, separator)]
        return rows[len(rows) // 2 :]

    def divides(separator: str) -> bool:
        rows = lower_half(separator) if separator in head else []
        split = [row for row in rows if len(row) > 1]
        return 2 * len(split) > len(rows) and any(is_number(c) for row in split for c in row)

    for separator in "\t;|":
        if divides(separator):
            return separator
    # A comma or a space may also be part of a number.
    lines = [row[0] for row in lower_half(ONE_COLUMN)]
    if any(re.search(r"\d[ \t]+[-+−.\d]", line) for line in lines) and all(
        is_number(part) and not part.endswith(",") for line in lines for part in line.split()
    ):
        return SPACES
    numbers = [line for line in lines if is_number(line)]
    if 2 * len(numbers) > len(lines) and all(is_number(x) for x in lines if "," in x):
        return _one_column_or_two(head)
    return next(filter(divides, [",", SPACES]), ONE_COLUMN)


def _one_column_or_two(head: str) -> str:
    """Each line reads as one number, though 3,6 may be two."""
    lines = _rows(head, ONE_COLUMN)
    numbers = [row for row in lines if is_number(row.cells[0])]
    split = [row for row in _rows(head, ",") if row.line >= numbers[0].line]
    doubtful = [row for row in split if len(row.cells) > 1 and is_number(",".join(row.cells))]
    above = [row for row in _rows(head, ",") if row.line < numbers[0].line]
    if not doubtful:
        return ONE_COLUMN
    if above:
        return "," if len(above[-1].cells) > 1 else ONE_COLUMN
    if any(len(row.cells) == 1 or re.match(r"0\d", row.cells[-1]) for row in split):
        return ONE_COLUMN
    if len(numbers) < len(lines):
        return ","
    raise InputError(
        f"Row {doubtful[0].line}, {','.join(doubtful[0].cells)!r}, may be one number or two. Add a "
        'first line that names the columns, such as "x" or "x,y".'
    )


def _split(rows: list[Row]) -> tuple[Row | None, list[Row]]:
    """The last row above the data, if there is one, and the data."""
    lower = rows[len(rows) // 2 :]
    lead = [0] * max((len(row.cells) for row in lower), default=0)
    for row in lower:
        for k, cell in enumerate(row.cells):
            lead[k] += 2 * is_number(cell) - is_text(cell)
    numeric = [k for k, votes in enumerate(lead) if votes > 0]
    if not numeric:
        raise InputError(_NO_NUMBERS)
    usual = statistics.median_low(row.width for row in lower)

    def cells(row: Row) -> list[str]:
        return [row.cells[k] for k in numeric if k < len(row.cells)]

    def is_data(row: Row) -> bool:
        numbers = any(map(is_number, cells(row))) and not any(map(is_word, cells(row)))
        return numbers and 2 * row.width > usual

    first = next((k for k, row in enumerate(rows) if is_data(row)), None)
    if first is None:
        raise InputError(_NO_NUMBERS)
    if first == 0 and _numbered_by_pandas(rows):
        first = 1
    above = [k for k in range(first) if any(map(is_word, rows[k].cells))] or range(first)
    last = max(
        above,
        key=lambda k: (
            usual - 1 <= rows[k].width <= len(lead) or rows[k].cells[0] == "#",
            len(set(filter(is_word, _bare(rows[k]).cells[: len(lead)]))),
            not any(is_number(part) for cell in cells(rows[k]) for part in cell.split()),
            k,
        ),
        default=None,
    )
    return (None, rows) if last is None else (_bare(rows[last]), rows[last + 1 :])


def _numbered_by_pandas(rows: list[Row]) -> bool:
    """Whether the header is 0, 1, …, over columns that hold more than whole numbers."""
    names = rows[0].cells[not rows[0].cells[0] :]
    counts = len(rows[0].cells) > 1 and names == [str(k) for k in range(len(names))]
    return counts and all("." in row.cells[-1] for row in rows[1:9])


def _bare(row: Row) -> Row:
    """Without the "# " that NumPy writes before a header."""
    first, *rest = row.cells
    return Row(row.line, [first.removeprefix("# "), *rest])


def _names(header: Row, body: list[Row], separator: str) -> list[str]:
    """One name for each column, or none if the row is a title."""
    width = statistics.mode(row.width for row in body)
    names = header.cells[: header.width]
    if separator == SPACES and names[0] == "#":
        names = names[1:]
    if separator == SPACES and len(names) > width:
        raise InputError(
            f"Row {header.line} has {len(names)} names for {width} columns: separate the columns "
            "by commas or tabs, or take the spaces out of the names."
        )
    firsts = [row.cells[0] for row in body]
    counted = firsts == [str(k + 1) for k in range(len(body))]
    if len(names) == width - 1 and len(header.cells) < width and (counted or is_word(firsts[-1])):
        return ["", *names]  # R gives its row names no heading.
    if len(names) == 1 < width and (separator != "," or "." in body[-1].cells[0]):
        return []
    return names + [""] * (min(len(header.cells), width) - len(names))
