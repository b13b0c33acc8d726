"""A view's result as the content of a file, and writing that file whole or not at all."""

import os
import secrets
from collections.abc import Collection
from html import escape
from pathlib import Path

from densitylab.errors import InputError, one_of
from densitylab.export.captions import caption
from densitylab.export.latex import includable, latex_figure
from densitylab.export.numbers import picture_table, to_csv
from densitylab.export.printing import for_print
from densitylab.views.base import Picture, View
from densitylab.views.drawing import on_white

IMAGES = ("svg", "pdf", "png")
FORMATS = (*IMAGES, "html", "csv", "tex", "txt")
_FOR_LATEX = ("pdf", "png")


def save[Result](
    view: View[Result], result: Result, path: str | os.PathLike[str], *, picture: str | None = None
) -> None:
    """Write a view's picture, table or caption to a file, in the format that its ending names.

    Args:
        view: What `densitylab.view` gives.
        result: What that view's `run()` gives.
        path: The file to write or replace. A .svg, .pdf or .png holds the picture, and needs Chrome
            or Chromium. An .html holds it as a live figure. A .csv holds the view's table or, if
            `picture` is given, the points drawn in that picture. A .txt holds the caption, and a
            .tex a figure block for the PDF or PNG of the same name.
        picture: The name of one of `view.figures(result)`. By default, the main one.

    Examples:
        >>> import tempfile, densitylab as dl
        >>> shown = dl.view("windows")
        >>> with tempfile.TemporaryDirectory() as folder:
        ...     dl.save(shown, shown.run(), f"{folder}/windows.csv")
    """
    if not isinstance(view, View):
        raise InputError(
            "save takes a view from densitylab.view, and its result. A figure from plot has its "
            "own write_html and write_image."
        )
    check_outputs([Path(path)])
    write_outputs(view, result, [Path(path)], picture)


def check_outputs(paths: Collection[Path]) -> None:
    """Refuse files that cannot be written: worth knowing before a long run."""
    for path in paths:
        kind = _format(path)
        if os.path.isdir(path) or not os.access(path.parent, os.W_OK):
            raise InputError(f"Cannot write {str(path)!r}: name a file in a folder open to you.")
        if kind == "tex":
            _image_as_seen_from(path, paths)
        if kind in IMAGES:
            from densitylab.export.chrome import NO_CHROME, has_chrome  # Kaleido is slow to import

            if not has_chrome():
                raise InputError(NO_CHROME)


def write_outputs[Result](
    view: View[Result], result: Result, paths: Collection[Path], name: str | None
) -> list[str]:
    """Write all of the files or none. Give a sentence on each image that a .tex still lacks."""
    files, lacking = {}, []
    for path in paths:
        if _format(path) != "tex":
            files[path] = content(view, result, _format(path), name)
            continue
        image, in_a_folder = _image_as_seen_from(path, paths), path.parent != Path()
        block = latex_figure(
            view, result, *_chosen(view, result, name), image=image, in_a_folder=in_a_folder
        )
        files[path] = block.encode()
        if (wanted := _image_of(path, paths)) not in paths and not os.path.exists(wanted):
            lacking.append(f"{path} includes {wanted}, which is not there yet: write that too.")
    _write_whole(files)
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


def _chosen[Result](view: View[Result], result: Result, name: str | None) -> tuple[str, Picture]:
    pictures = view.figures(result)
    name = one_of("picture", next(iter(pictures)) if name is None else name, pictures)
    return name, pictures[name]


def content[Result](
    view: View[Result], result: Result, kind: str, name: str | None = None
) -> bytes:
    """In any format but LaTeX, whose block depends on where the files go."""
    if kind == "csv" and name is None:
        return to_csv(view.table(result))
    name, picture = _chosen(view, result, name)
    if kind == "csv":
        return to_csv(picture_table(picture))
    if kind == "html":
        return _page(picture, caption(view, result, name, picture)).encode()
    if kind == "txt":
        return f"{caption(view, result, name, picture)}\n".encode()
    from densitylab.export.chrome import image

    return image(for_print(picture.figure), one_of("format", kind, IMAGES))


def _page(picture: Picture, words: str) -> str:
    """A live figure that needs no network."""
    toolbar = {"displaylogo": False, "showSendToCloud": False}
    chart = on_white(picture.figure).to_html(config=toolbar, full_html=False, div_id="figure")
    return (
        f'<!doctype html>\n<html lang="en"><meta charset="utf-8">'
        f"<title>{escape(picture.title)}</title>\n"
        '<body style="background: white; color: black; font: 16px/1.4 sans-serif">\n'
        f'<figure style="max-width: 60rem; margin: 2rem auto">{chart}\n'
        f'<figcaption style="overflow-wrap: anywhere">{escape(words)}</figcaption>\n'
        "</figure></html>\n"
    )


def _write_whole(files: dict[Path, bytes]) -> None:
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
