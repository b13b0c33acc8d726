"""Time every view in Python and from the command line. Part of speed.py."""

import subprocess
import sys
import tempfile
from typing import Any

from densitylab import InputError
from densitylab.views.base import View
from densitylab.views.codec import decode
from densitylab.views.registry import VIEWS
from timing import dimensions, every_view, header, is_study, milliseconds, row

SIZES = {"least n": {"n": "0"}, "default n": {}, "largest n": {"n": "inf"}}
COMMAND = (sys.executable, "-c", "from densitylab.cli import main; main()", "render")


def first_pictures(view: View[Any]) -> None:
    for picture in view.figures(next(view.stages()).result).values():
        picture.figure.to_json()


def timed(view_type: type[View[Any]], d: int, size: dict[str, str], seed: int) -> str:
    view, _ = decode(view_type, {"d": str(d), "seed": str(seed)} | size)
    try:
        return f"{milliseconds(lambda: first_pictures(view)):,.0f}"
    except InputError:
        return "refused"


def main() -> None:
    for view_type, d in every_view():  # imports and tables that a running server already has
        timed(view_type, d, SIZES["least n"], 1788)
    header("view", "d", *(f"{size}, ms" for size in SIZES), "`render` to HTML, ms")
    for view_type in VIEWS.values():
        sizes = SIZES if "n" in view_type.settings() else {"default n": {}}
        columns = [
            " / ".join(timed(view_type, d, size, 1789) for d in dimensions(view_type))
            if name in sizes
            else ""
            for name, size in SIZES.items()
        ]
        with tempfile.TemporaryDirectory() as folder:
            words = [*COMMAND, view_type.address, "-o", f"{folder}/view.html"]
            whole = milliseconds(lambda w=words: subprocess.run(w, check=True, capture_output=True))
        name = f"`{view_type.address}`" + " (study)" * is_study(view_type)
        row(name, " / ".join(map(str, dimensions(view_type))), *columns, whole)
