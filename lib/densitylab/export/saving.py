"""`save`: one call for every file that a view or a table can become."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from densitylab.errors import InputError
from densitylab.export.booktabs import booktabs
from densitylab.export.files import check_outputs, check_table, write_outputs, write_whole
from densitylab.export.numbers import to_csv
from densitylab.export.printing import Look
from densitylab.export.rounding import flat
from densitylab.views.base import View


def save(
    view: Any,
    result: Any = None,
    path: str | os.PathLike[str] | None = None,
    *,
    picture: str | Sequence[str] | None = None,
    style: str = "journal",
    width: str | float | None = None,
    table: bool = False,
) -> None:
    """Write a figure, a table or a caption to a file, in the format that its ending names.

    Call it as `save(view, result, path)` or, for a table that has no view, as `save(table, path)`.

    Args:
        view: What `densitylab.view` gives. Or else a DataFrame, or a result with one as `.table`.
        result: What that view's `run()` gives. Leave it out after a table.
        path: The file to write or replace. A .svg, .pdf or .png holds the figure, and needs Chrome
            or Chromium. An .html holds it live. A .csv holds the table or, if `picture` is given,
            the plotted points. A .txt holds the caption. A .tex holds a figure block for the PDF
            or PNG of the same name or, for a table, that table rounded and set for booktabs.
        picture: The name of one of `view.figures(result)`. By default, the main one. Several, in a
            list or joined by commas, make the panels (a), (b), … of one figure.
        style: Of a .svg, .pdf or .png: "journal", or "grey" for the same without colour.
        width: "single" for a column of 85 mm, "double" for 175 mm, or a number of millimetres.
            By default, whichever of the first two the figure or the table needs.
        table: Whether to write the view's table, to a .tex or a .csv, in place of a figure.

    Examples:
        >>> import tempfile, densitylab as dl
        >>> shown = dl.view("windows")
        >>> mine = pd.DataFrame({"error": [0.12345], "error s.e.": [0.004]})
        >>> with tempfile.TemporaryDirectory() as folder:
        ...     dl.save(shown, shown.run(), f"{folder}/figure.html", picture="map,width")
        ...     dl.save(shown, shown.run(), f"{folder}/table.tex", table=True)
        ...     dl.save(mine, f"{folder}/e.tex")
        ...     "0.1235 (0.0040)" in Path(folder, "e.tex").read_text()
        True
    """
    look, is_view = Look(style, width), isinstance(view, View)
    if not is_view and not isinstance(_frame_of(view), pd.DataFrame):
        raise InputError(
            "save takes a view from densitylab.view and its result, or else a DataFrame or a "
            "result with a .table. A figure from plot has its own write_html and write_image."
        )
    if not is_view and path is None:
        result, path = None, result
    if not isinstance(path, str | os.PathLike) or is_view == (result is None):
        form = "save(view, result, path)" if is_view else "save(table, path)"
        raise InputError(f"Call it as {form}, where path names the file to write.")
    target = Path(path)
    if is_view and not table:
        check_outputs([target])
        write_outputs(view, result, [target], picture, look)
        return
    if picture is not None:
        raise InputError("A table has no pictures: leave out picture.")
    check_table(target)
    if is_view:
        write_outputs(view, result, [], None, look, [target])
    elif target.suffix.lower() == ".csv":
        write_whole({target: to_csv(flat(_frame_of(view)))})
    else:
        # A bare DataFrame's headings are its owner's words, and hold no symbols of ours.
        own = list(flat(view).columns) if isinstance(view, pd.DataFrame) else []
        write_whole({target: booktabs(_frame_of(view), target.stem, look, own=own).encode()})


def _frame_of(source: object) -> Any:
    return source if isinstance(source, pd.DataFrame) else getattr(source, "table", None)
