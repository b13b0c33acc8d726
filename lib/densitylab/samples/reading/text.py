"""From a file, a workbook or a stream to lines of text, within the limits on size."""

import io
import json
import os
import subprocess
import sys
import zipfile
from dataclasses import replace
from pathlib import Path
from typing import IO, NamedTuple

import pyarrow as pa
import pyarrow.compute as pc
from charset_normalizer import from_bytes

from densitylab.errors import InputError, one_of
from densitylab.samples.reading.options import Reading

MAX_BYTES = 100_000_000
MAX_UNPACKED = 200_000_000
MAX_LINES = 5_001_000
"""The most rows, and room for what stands around them."""

Source = str | os.PathLike[str] | IO[bytes] | IO[str]

# In order of preference. Given all, charset-normalizer takes a table's € for Arabic.
_ENCODINGS = ["utf_8", "utf_16", "cp1252", "latin_1"]
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


class Text(NamedTuple):
    lines: pa.StringArray
    reading: Reading
    """With the encoding of a text file, or the sheet of a workbook."""
    sheets: tuple[str, ...] = ()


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
        raise InputError(f"The file is over {MAX_BYTES // 10**6} MB: keep fewer rows or columns.")
    name = Path(str(getattr(source, "name", "data.csv"))).name
    return name, content.encode(errors="replace") if isinstance(content, str) else content


def read_text(content: bytes, reading: Reading) -> Text:
    if content.startswith(_WORKBOOKS):
        sheets = _sheets(content, reading.decimal or ".")
        fullest = max(sheets, key=lambda name: sheets[name][0])
        places = {str(k): name for k, name in enumerate(sheets, 1) if str(k) not in sheets}
        sheet = one_of("The sheet", places.get(reading.sheet, reading.sheet or fullest), sheets)
        text = sheets[sheet][1]
        sep = reading.sep or ("tab" if "\n" in text.strip() else "list")
        reading = replace(reading, sep=sep, sheet=sheet)
        return Text(_lines(text.encode(), "utf_8"), reading, tuple(sheets))
    if not reading.encoding:
        found = from_bytes(content, cp_isolation=_ENCODINGS, threshold=100)
        names = [name for match in found for name in match.could_be_from_charset]
        reading = replace(reading, encoding=min(names, key=_ENCODINGS.index, default="utf_8"))
    return Text(_lines(content, reading.encoding), reading)


def _lines(content: bytes, encoding: str) -> pa.StringArray:
    parts, count = [pa.array([], pa.string())], 0
    try:
        stream = io.TextIOWrapper(io.BytesIO(content), encoding)
        while part := (stream.read(2**21) + stream.readline()).strip("\ufeff\x1a"):
            if "\0" in part:
                raise InputError("The file is not text or a workbook, or needs another encoding.")
            parts.append(pc.split_pattern([part.removesuffix("\n")], "\n").flatten())
            if (count := count + len(parts[-1])) > MAX_LINES:
                raise InputError(f"The file has over {MAX_LINES:,} lines: keep a random part.")
    except LookupError, UnicodeError:
        raise InputError(
            f"The file is not written in the encoding {encoding!r}: try another."
        ) from None
    return pa.concat_arrays(parts)


def _sheets(content: bytes, mark: str) -> dict[str, tuple[int, str]]:
    try:
        parts = zipfile.ZipFile(io.BytesIO(content)).infolist() if content[:2] == b"PK" else []
        if sum(part.file_size for part in parts) > MAX_UNPACKED:
            raise InputError(f"The workbook unpacks to over {MAX_UNPACKED // 10**6} MB: use CSV.")
        command = [sys.executable, "-P", str(Path(__file__).with_name("workbook.py")), mark]
        done = subprocess.run(command, input=content, capture_output=True, check=True)
        return json.loads(done.stdout) or {"": (0, "")}
    except zipfile.BadZipFile, subprocess.CalledProcessError:
        raise InputError(
            "The file is not a readable workbook. It may be damaged, have a password, or hold a "
            "value far away from its table. Save the table alone, as CSV."
        ) from None
