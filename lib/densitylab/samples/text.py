"""From a file, a workbook or a stream to the text of its table, within the limits on size."""

import csv
import io
import os
import warnings
import zipfile
from pathlib import Path
from typing import IO, Any

from densitylab.errors import InputError

MAX_BYTES = 100 * 2**20
MAX_ROWS = 5_000_000
MAX_COLUMNS = 1000
MAX_UNPACKED = 50 * 2**20
"""Of an xlsx workbook: room for about a million cells."""

Source = str | os.PathLike[str] | IO[bytes] | IO[str]


def read_bytes(source: Source) -> tuple[str, bytes]:
    """The name and the content of a path or an open file. No more than the limit is ever read."""
    try:
        if isinstance(source, str | os.PathLike):
            with open(source, "rb") as file:
                return read_bytes(file)
        if not hasattr(source, "read"):
            raise InputError(f"Give a path or an open file, not a {type(source).__name__}.")
        content = source.read(MAX_BYTES + 1)
    except (OSError, UnicodeError) as error:
        raise InputError(f"Cannot read the file: {error}.") from None
    if len(content) > MAX_BYTES:
        raise InputError(f"The file is over {MAX_BYTES >> 20} MB: keep fewer rows or columns.")
    name = Path(str(getattr(source, "name", "data.csv"))).name
    return name, content.encode(errors="replace") if isinstance(content, str) else content


def table_text(content: bytes) -> tuple[str, list[str]]:
    """The table as text with plain line ends, and notes on where it was found."""
    if content.startswith(b"PK\x03\x04"):
        return _workbook(content)
    if b"\0" in content:
        raise InputError(
            "The file is neither UTF-8 text nor an xlsx workbook without a password: save it as "
            '"CSV UTF-8" or as xlsx.'
        )
    return io.TextIOWrapper(io.BytesIO(content), "utf-8-sig", errors="replace").read(), []


def _workbook(content: bytes) -> tuple[str, list[str]]:
    """The visible sheet with the most numbers, as tab-separated text."""
    import openpyxl

    try:
        unpacked = sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(content)).infolist())
        if unpacked > MAX_UNPACKED:
            raise InputError(f"The workbook unpacks to over {MAX_UNPACKED >> 20} MB: save as CSV.")
        with warnings.catch_warnings(action="ignore", category=UserWarning):  # of lost formatting
            book = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)
            sheets = {s.title: _sheet(s) for s in book.worksheets if s.sheet_state == "visible"}
        title = max(sheets, key=lambda name: sheets[name][0])
    except InputError:
        raise
    except Exception:  # A damaged workbook fails in zipfile, zlib, the XML parser or openpyxl.
        raise InputError("The file is not a readable xlsx workbook: save it as CSV.") from None
    note = f"Of {len(sheets)} sheets, {title!r} has the most numbers, and was read."
    return sheets[title][1], [note] * (len(sheets) > 1)


def _sheet(sheet: Any) -> tuple[int, str]:
    sheet.reset_dimensions()  # Some programs state a wrong size, which would cut the table short.
    text, numbers = io.StringIO(), 0
    writer = csv.writer(text, delimiter="\t", lineterminator="\n")
    for index, row in enumerate(sheet.iter_rows(values_only=True)):
        if len(row) > MAX_COLUMNS or index > MAX_ROWS or text.tell() > MAX_BYTES:
            raise InputError(f"Sheet {sheet.title!r} is too large: save the table alone, as CSV.")
        numbers += sum(isinstance(cell, int | float) for cell in row)
        # The closing tab shows the separator even where there is only one column.
        writer.writerow([*row, None])
    return numbers, text.getvalue()
