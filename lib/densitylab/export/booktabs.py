"""A table for LaTeX's booktabs, which fits the width and the height of a page."""

import math
import re
import textwrap
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

import pandas as pd

from densitylab.errors import InputError
from densitylab.export.captions import file_stem, small_print
from densitylab.export.latex import floating, to_latex, with_symbols
from densitylab.export.printing import WIDTHS, Look
from densitylab.export.rounding import MISSING, Printed, flat, rounded
from densitylab.export.symbols import own_words
from densitylab.views.base import View

MOST_ROWS, THINNED_ROWS, MOST_COLUMNS, LONGEST_CELL = 120, 30, 30, 600

_LINES_TO_A_PAGE, _MOST_PARTS = 48, 12
_MM_PER_SIGN, _PADDING = 1.42, 2.8
"""Of type of 8 points, and between two columns."""
_HEADING, _PARAGRAPH = 10, 34
"""The signs at which a heading and a cell of text may break."""
_MAY_SHRINK = 1.08
"""A table that is this much too wide is scaled down, rather than cut in two."""


class _Sized(NamedTuple):
    printed: Printed
    heading: list[str]
    signs: int
    """Its width."""
    wraps: bool


def view_table[Result](view: View[Result], result: Result, look: Look) -> str:
    return booktabs(
        view.table(result),
        file_stem(view, "table"),
        look,
        title=view.title,
        remarks=small_print(view, result, None),
        own=own_words(view),
    )


def booktabs(
    table: pd.DataFrame,
    name: str,
    look: Look,
    *,
    title: str = "",
    remarks: str = "",
    own: Collection[str] = (),
) -> str:
    """One float, or several under one number. Symbols in headings are italic, except in `own`."""
    if table.empty:
        raise InputError("This table has no cells, so there is nothing to print.")
    table = flat(table)
    rows, thinning = _thinned(len(table))
    printed = rounded(table, rows)
    if len(printed) > MOST_COLUMNS:
        raise InputError(
            f"This table has {len(printed):,} columns, and print holds {MOST_COLUMNS}. Save the "
            "columns that you need as a DataFrame, or all of them in a .csv."
        )
    columns = list(map(_measured, printed))
    mm = look.millimetres(_width(columns) > WIDTHS["single"])
    parts = [(block, page) for block in _blocks(columns, mm) for page in _pages(block)]
    if len(parts) > _MOST_PARTS:
        raise InputError(
            f"At {mm:g} mm wide this table would come in {len(parts)} parts. Choose a greater "
            "width or fewer columns, or save it as a .csv."
        )
    title = title or name
    opening = title if title.endswith((".", "?")) else f"{title}."
    words = " ".join(filter(None, [opening, *_key(printed), thinning, remarks]))
    label = re.sub(r"[^A-Za-z0-9]+", "-", name)
    first = [rf"\caption[{{{to_latex(title)}}}]{{{to_latex(words)}}}", rf"\label{{tab:{label}}}"]
    later = [r"\addtocounter{table}{-1}", r"\caption[]{Continued.}"]
    return "% Needs \\usepackage{amssymb,booktabs,graphicx}\n" + "".join(
        floating("table", mm, [*(later if k else first), *_tabular(block, page, own)])
        for k, (block, page) in enumerate(parts)
    )


def _thinned(count: int) -> tuple[range, str]:
    """The rows to print, and a sentence that says which they are."""
    if count <= MOST_ROWS:
        return range(count), ""
    step = math.ceil(count / THINNED_ROWS)
    # On a grid, a step with a factor in common with a side would meet only a few of its places.
    while math.gcd(step, count) > 1:
        step += 1
    rows = range(0, count, step)
    return rows, f"Only {len(rows)} of {count:,} rows are shown: the first, then one in {step:,}."


def _key(columns: Sequence[Printed]) -> Iterator[str]:
    if any(column.has_error for column in columns):
        yield "Standard errors are in parentheses."
    if any(column.has_interval and "[" in "".join(column.cells) for column in columns):
        yield "Intervals are in square brackets, rounded outwards."


def _measured(column: Printed) -> _Sized:
    longest = max(map(len, column.cells))
    if max(longest, len(column.name)) > LONGEST_CELL:
        raise InputError(
            f"The column {column.name[:40]!r} holds text of more than {LONGEST_CELL} characters, "
            "which is too long for a printed table. Leave it out, or save a .csv."
        )
    wraps = longest > _PARAGRAPH and not column.is_number
    signs = _PARAGRAPH if wraps else longest
    heading = textwrap.wrap(
        column.name, max(signs, _HEADING), break_long_words=False, break_on_hyphens=False
    )
    return _Sized(column, heading, max([signs, *map(len, heading)]), wraps)


def _width(columns: Sequence[_Sized]) -> float:
    """Roughly, in millimetres."""
    return sum(column.signs * _MM_PER_SIGN + _PADDING for column in columns) - _PADDING


def _blocks(columns: list[_Sized], mm: float) -> list[list[_Sized]]:
    """Runs of columns that fit the width. Each starts with those that say what a row is about."""
    keys = [column for column in columns if column.printed.is_key]
    while len(keys) > 1 and _width(keys) > 0.6 * mm:
        keys.pop()
    blocks: list[list[_Sized]] = [[]]
    for column in columns:
        if len(blocks[-1]) > len(keys) and _width([*blocks[-1], column]) > _MAY_SHRINK * mm:
            blocks.append(list(keys))
        blocks[-1].append(column)
    return blocks


def _pages(block: Sequence[_Sized]) -> list[list[int]]:
    """The rows of each page."""
    pages: list[list[int]] = [[]]
    used = 0
    for row in range(len(block[0].printed.cells)):
        wrapped = [textwrap.wrap(c.printed.cells[row], c.signs) for c in block if c.wraps]
        lines = max([1, *map(len, wrapped)])
        if used + lines > _LINES_TO_A_PAGE:
            pages.append([])
            used = 0
        pages[-1].append(row)
        used += lines
    return pages


def _tabular(block: Sequence[_Sized], rows: Sequence[int], own: Collection[str]) -> list[str]:
    """LaTeX measures it, and scales it down if it is still too wide."""
    body = [
        " & ".join(_cell(column, column.printed.cells[row]) for column in block) for row in rows
    ]
    return [
        r"\medskip\footnotesize\setlength{\tabcolsep}{4pt}",
        rf"\sbox0{{\begin{{tabular}}{{@{{}}{''.join(map(_alignment, block))}@{{}}}}",
        r"  \toprule",
        "  " + " & ".join(_heading(column, own) for column in block) + r" \\",
        r"  \midrule",
        # After \\ or a rule, LaTeX would read these as options.
        *(f"  {'{}' if line.startswith(('[', '*', '(')) else ''}{line} \\\\" for line in body),
        r"  \bottomrule",
        r"\end{tabular}}",
        r"\ifdim\wd0>\linewidth\resizebox{\linewidth}{!}{\usebox0}\else\usebox0\fi",
    ]


def _alignment(column: _Sized) -> str:
    if column.wraps:
        return f"p{{{column.signs * _MM_PER_SIGN:.0f}mm}}"
    return "r" if column.printed.is_number else "l"


def _heading(column: _Sized, own: Collection[str]) -> str:
    # A line of a user's own name is no longer that name, but is still theirs.
    theirs = [*own, *column.heading] if column.printed.name in own else own
    lines = [f"{{{with_symbols(line, theirs)}}}" for line in column.heading]
    if len(lines) < 2:
        return "".join(lines)
    side = "r" if column.printed.is_number else "l"
    return rf"\begin{{tabular}}[b]{{@{{}}{side}@{{}}}}{r'\\'.join(lines)}\end{{tabular}}"


def _cell(column: _Sized, text: str) -> str:
    if text == MISSING:
        return "--"
    if column.wraps:
        return rf"\rightskip0pt plus 1fil\relax {to_latex(text)}"
    return to_latex(text)
