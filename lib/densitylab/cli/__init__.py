"""The `densitylab` command. Each part imports what it needs only once it is chosen."""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NoReturn

from densitylab.errors import InputError, whole_number


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}. See {self.prog} --help.")


def main(arguments: Sequence[str] | None = None) -> None:
    words = list(sys.argv[1:] if arguments is None else arguments)
    try:
        if words[:1] == ["render"]:
            options = _render_parser().parse_intermixed_args(words[1:])
            from densitylab.cli.batch import render

            render(options)
        elif words[:1] == ["fit"]:
            options = _fit_parser().parse_intermixed_args(words[1:])
            from densitylab.cli.batch import fit

            fit(options)
        else:
            _serve(_serve_parser().parse_args(words))
    except InputError as error:
        sys.exit(f"densitylab: {' '.join(str(error).splitlines())}")
    except KeyboardInterrupt:
        sys.exit("densitylab: Interrupted.")


def _serve(options: argparse.Namespace) -> None:
    port = None if options.port is None else whole_number("--port", options.port, 1, 65535)
    if options.rival:
        from densitylab.studies.offered import offer_rivals

        offer_rivals(options.rival)
    if options.lessons is not None:
        from densitylab.lessons import course

        course.offer(options.lessons)
        for warning in course.warnings(course.own()):
            print(f"densitylab: warning: {warning}", file=sys.stderr)
    from densitylab.ui.internals import serve

    serve(options.address, port, open_browser=not options.no_browser)


def _serve_parser() -> _Parser:
    parser = _Parser(
        prog="densitylab",
        description="Serve the dashboard.",
        epilog="Without a browser: `densitylab render` writes any view's figure or numbers, and "
        "`densitylab fit` estimates the density of a file. Each has its own --help.",
    )
    parser.add_argument("--port", type=int, help="by default, the first free one from 8501")
    parser.add_argument("--no-browser", action="store_true", help="do not open a browser")
    parser.add_argument(
        "--address",
        default="127.0.0.1",
        help="where to listen: by default this computer alone; 0.0.0.0 admits your whole network",
    )
    parser.add_argument(
        "--lessons", type=Path, metavar="DIR", help="a folder of your own lessons, as .toml files"
    )
    _add_rival(parser)
    return parser


def _render_parser() -> _Parser:
    parser = _Parser(prog="densitylab render", description="Run a view and write its results.")
    parser.add_argument("view", help="an address such as kappa, or a pasted link in quotes")
    _add_shared(parser)
    parser.add_argument("--data", type=Path, metavar="FILE", help="the file of the data view")
    _add_rival(parser)
    parser.add_argument(
        "--workers", type=int, default=1, help="processes for a study, or -1 for one per core"
    )
    return parser


def _fit_parser() -> _Parser:
    parser = _Parser(
        prog="densitylab fit",
        description="Estimate the density of a file's rows.",
        epilog="To say how the file is written, give sep= (comma, semicolon, tab, bar, space, none "
        "or list), decimal= (. or ,), header= (a line from 1, or none), sheet= or encoding=.",
    )
    parser.add_argument("file", type=Path, help="CSV, TSV, columns of text, xlsx, xls or ods")
    parser.add_argument(
        "--columns", metavar="A,B", help="one to three; by default all columns of numbers"
    )
    _add_shared(parser)
    return parser


def _add_rival(parser: _Parser) -> None:
    parser.add_argument(
        "--rival",
        action="append",
        default=[],
        metavar="[NAME=]FILE.py:FUNCTION",
        help="an estimator of your own for the compare view, whose file is run; may be repeated",
    )


def _add_shared(parser: _Parser) -> None:
    parser.add_argument("settings", nargs="*", default=[], metavar="key=value", help="as in a link")
    parser.add_argument(
        "-o",
        "--output",
        type=Path,
        action="append",
        default=[],
        metavar="FILE",
        help="ending in .svg .pdf .png .html .csv, or .txt .tex for the caption; may be repeated",
    )
    parser.add_argument(
        "--picture",
        metavar="NAME,NAME",
        help="by default the main one; several make the panels (a), (b) of one figure; with it, "
        "a .csv holds the plotted points, not the table",
    )
    parser.add_argument(
        "--style", default="journal", help="journal, which is the default, or grey for no colour"
    )
    parser.add_argument(
        "--width",
        type=_width,
        help="single (85 mm), double (175 mm) or millimetres; by default what the content needs",
    )
    parser.add_argument(
        "--table",
        type=Path,
        action="append",
        default=[],
        metavar="FILE",
        help="the view's table: rounded and for booktabs in a .tex, or in full in a .csv",
    )


def _width(text: str) -> str | float:
    try:
        return float(text.removesuffix("mm"))
    except ValueError:
        return text
