"""A view's result as the content of a file, and writing that file whole or not at all."""

import os
import secrets
from collections.abc import Collection, Sequence
from pathlib import Path

from densitylab.errors import InputError, one_of
from densitylab.export.booktabs import view_table
from densitylab.export.captions import caption
from densitylab.export.latex import includable, latex_figure
from densitylab.export.numbers import points_of, to_csv
from densitylab.export.panels import chosen
from densitylab.export.printing import Look, plate
from densitylab.export.symbols import own_words
from densitylab.export.web import web_page
from densitylab.views.base import View

IMAGES = ("svg", "pdf", "png")
FORMATS = (*IMAGES, "html", "csv", "tex", "txt")
TABLES = ("tex", "csv")
_FOR_LATEX = ("pdf", "png")


def check_outputs(paths: Collection[Path]) -> None:
    """Refuse files that cannot be written: worth knowing before a long run."""
    for path in paths:
        kind = _format(path)
        _check_folder(path)
        if kind == "tex":
            _image_as_seen_from(path, paths)
        if kind in IMAGES:
            from densitylab.export.chrome import NO_CHROME, has_chrome  # slow to import

            if not has_chrome():
                raise InputError(NO_CHROME)


def check_table(path: Path) -> None:
    one_of("The ending of a table's file", path.suffix.lower().removeprefix("."), TABLES)
    _check_folder(path)


def _check_folder(path: Path) -> None:
    if os.path.isdir(path) or not os.access(path.parent, os.W_OK):
        raise InputError(f"Cannot write {str(path)!r}: name a file in a folder open to you.")


def write_outputs[Result](
    view: View[Result],
    result: Result,
    paths: Collection[Path],
    asked: str | Sequence[str] | None,
    look: Look,
    tables: Collection[Path] = (),
) -> list[str]:
    """Write all of the files or none. Give a sentence on each image that a .tex still lacks."""
    files = {path: table_content(view, result, _format(path), look) for path in tables}
    lacking = []
    for path in paths:
        if _format(path) != "tex":
            files[path] = content(view, result, _format(path), asked, look)
            continue
        name, pictures = chosen(view.figures(result), asked)
        image, in_a_folder = _image_as_seen_from(path, paths), path.parent != Path()
        block = latex_figure(
            view, result, name, *pictures, look=look, image=image, in_a_folder=in_a_folder
        )
        files[path] = block.encode()
        if (wanted := _image_of(path, paths)) not in paths and not os.path.exists(wanted):
            lacking.append(f"{path} includes {wanted}, which is not there yet: write that too.")
    write_whole(files)
    return lacking


def _format(path: Path) -> str:
    return one_of("The file's ending", path.suffix.lower().removeprefix("."), FORMATS)


def _image_of(block: Path, written: Collection[Path]) -> Path:
    """What a .tex includes: a PDF or PNG that is written with it, or else one of its own name."""
    images = [path for kind in _FOR_LATEX for path in written if _format(path) == kind]
    if images:
        return next((path for path in images if path.stem == block.stem), images[0])
    namesakes = [block.with_suffix(f".{kind}") for kind in _FOR_LATEX]
    return next(filter(os.path.exists, namesakes), namesakes[0])


def _image_as_seen_from(block: Path, written: Collection[Path]) -> str:
    image = _image_of(block, written)
    folder = os.path.relpath(image.parent.resolve(), block.parent.resolve())
    return includable(Path(folder, image.name))


def table_content[Result](view: View[Result], result: Result, kind: str, look: Look) -> bytes:
    return to_csv(view.table(result)) if kind == "csv" else view_table(view, result, look).encode()


def content[Result](
    view: View[Result],
    result: Result,
    kind: str,
    asked: str | Sequence[str] | None = None,
    look: Look | None = None,
) -> bytes:
    """In any format but LaTeX, whose block depends on where the files go."""
    if kind == "csv" and asked is None:
        return to_csv(view.table(result))
    name, pictures = chosen(view.figures(result), asked)
    if kind == "csv":
        return to_csv(points_of(name, pictures))
    if kind == "html":
        return web_page(pictures, caption(view, result, name, *pictures)).encode()
    if kind == "txt":
        return f"{caption(view, result, name, *pictures)}\n".encode()
    from densitylab.export.chrome import image

    return image(plate(pictures, look or Look(), own_words(view)), one_of("format", kind, IMAGES))


def write_whole(files: dict[Path, bytes]) -> None:
    """No file takes its name before all are written."""
    parts = {path: path.with_name(f".{secrets.token_hex(8)}.part") for path in files}
    try:
        for path, part in parts.items():
            part.write_bytes(files[path])
        for path, part in parts.items():
            part.replace(path)
    except OSError as error:
        raise InputError(f"Cannot write {str(path)!r}: {error.strerror}.") from None
    finally:
        for part in filter(os.path.exists, parts.values()):
            part.unlink()
