"""A view's result as the content of a file, and writing that file whole or not at all."""

import os
import secrets
from html import escape
from pathlib import Path

from densitylab.errors import InputError, one_of
from densitylab.export.captions import caption, latex_figure
from densitylab.export.numbers import plotted, to_csv
from densitylab.export.printing import for_print, on_white, with_player
from densitylab.views.base import Picture, Result, View

IMAGES = ("svg", "pdf", "png")
FORMATS = (*IMAGES, "html", "csv", "tex", "txt")


def save(
    view: View[Result], result: Result, path: str | os.PathLike[str], *, picture: str | None = None
) -> None:
    """Write a picture, by default the main one, in the format that the path's ending names.

    A .csv holds the view's table or, if `picture` is given, the points drawn in that picture.
    A .txt holds the caption, and a .tex the figure block. Images need Chrome or Chromium.
    """
    write_whole({Path(path): content(view, result, checked_format(Path(path)), picture)})


def checked_format(path: Path) -> str:
    """The format that the path names, if it can be written: worth knowing before a long run."""
    kind = one_of("The file's ending", path.suffix.lower().removeprefix("."), FORMATS)
    if os.path.isdir(path) or not os.access(path.parent, os.W_OK):
        raise InputError(f"Cannot write {str(path)!r}: name a file in a folder open to you.")
    if kind in IMAGES:
        from densitylab.export.chrome import NO_CHROME, has_chrome  # Kaleido is slow to import

        if not has_chrome():
            raise InputError(NO_CHROME)
    return kind


def content(view: View[Result], result: Result, kind: str, name: str | None = None) -> bytes:
    if kind == "csv" and name is None:
        return to_csv(view.table(result))
    pictures = view.figures(result)
    name = one_of("picture", next(iter(pictures)) if name is None else name, pictures)
    picture = pictures[name]
    if kind == "csv":
        return to_csv(plotted(picture.figure))
    if kind == "html":
        return _page(picture, caption(view, result, picture)).encode()
    if kind == "tex":
        return latex_figure(view, result, name, picture).encode()
    if kind == "txt":
        return f"{caption(view, result, picture)}\n".encode()
    from densitylab.export.chrome import image

    return image(for_print(picture.figure), kind)


def _page(picture: Picture, words: str) -> str:
    """A live figure that needs no network."""
    toolbar = {"displaylogo": False, "showSendToCloud": False}
    chart = on_white(with_player(picture.figure)).to_html(
        config=toolbar, full_html=False, auto_play=False, div_id="figure"
    )
    return (
        f'<!doctype html>\n<html lang="en"><meta charset="utf-8">'
        f"<title>{escape(picture.title)}</title>\n"
        '<body style="background: white; color: black; font: 16px/1.4 sans-serif">\n'
        f'<figure style="max-width: 60rem; margin: 2rem auto">{chart}\n'
        f'<figcaption style="overflow-wrap: anywhere">{escape(words)}</figcaption>\n'
        "</figure></html>\n"
    )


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
