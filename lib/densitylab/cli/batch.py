"""`densitylab render` and `densitylab fit`: a view's results without a browser."""

import csv
import sys
from argparse import Namespace
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from densitylab.errors import InputError, listed
from densitylab.export.files import check_outputs, check_table, write_outputs
from densitylab.export.printing import Look
from densitylab.samples.read import counts_column, default_columns
from densitylab.samples.table import read_table
from densitylab.studies.offered import offer_rivals
from densitylab.views.base import View
from densitylab.views.codec import decode_exactly
from densitylab.views.data import Data


def render(options: Namespace) -> None:
    from joblib import parallel_config

    from densitylab.views.registry import open_view

    if not (options.output or options.table):
        raise InputError("A file to write is required: name one after -o or --table.")
    _check(options, options.data)
    offer_rivals(options.rival)
    view = open_view(options.view, _typed(options.settings), options.data)
    if options.rival and "rivals" not in view.settings():
        raise InputError(f"Only the compare view takes --rival, and {view.address} does not.")
    if options.workers == 0 or options.workers < -1:
        raise InputError("--workers must be at least 1, or -1 for one per core.")
    with parallel_config(n_jobs=options.workers):
        result = _with_progress(view)
    _deliver(view, result, options)


def _with_progress(view: View[Any]) -> Any:
    """The view's result. In a terminal, a study shows how far it has come."""
    for stage in view.stages():
        if sys.stderr.isatty():
            progress = f"{stage.done:.0%} done" if stage.done < 1 else ""
            print(f"{progress:12}", end="\r", file=sys.stderr, flush=True)
    return stage.result


def fit(options: Namespace) -> None:
    typed = _typed(options.settings)
    view = decode_exactly(Data, Data.only_its_own(typed))
    _check(options, options.file)
    table = read_table(options.file, **view.reading.stated)
    counts = view.counts
    if options.columns is not None:
        names = next(csv.reader([" ".join(options.columns.splitlines())], skipinitialspace=True))
    elif view.columns:
        names = list(view.columns)
    else:
        counts = counts if "counts" in typed else counts_column(table) or ""
        names = list(default_columns(table, counts))
    if not 1 <= len(names) <= 3:
        raise InputError(f"Choose one to three of {listed(table.measured)} with --columns.")
    x, y, z = (*names, "", "")[:3]
    view = replace(view, upload=table, x=x, y=y, z=z, counts=counts)
    _deliver(view, view.run(), options)


def _typed(words: Sequence[str]) -> dict[str, str]:
    texts = {}
    for word in words:
        name, equals, text = word.partition("=")
        if not equals:
            raise InputError(f"Write each setting as key=value, not as {word!r}.")
        texts[name] = text
    return texts


def _check(options: Namespace, source: Path | None) -> None:
    Look(options.style, options.width)
    check_outputs(options.output)
    for path in options.table:
        check_table(path)
        if path.resolve() in map(Path.resolve, options.output):
            raise InputError(f"-o and --table both name {str(path)!r}: give each its own file.")
    if source is not None and source.resolve() in map(Path.resolve, options.output + options.table):
        raise InputError(f"That would overwrite {str(source)!r}: choose another name to write to.")


def _deliver(view: View[Any], result: Any, options: Namespace) -> None:
    look = Look(options.style, options.width)
    lacking = write_outputs(view, result, options.output, options.picture, look, options.table)
    encoding = sys.stdout.encoding or "utf-8"
    said = [view.summary(result), *view.caveats(result), *view.notes(result), *lacking]
    print("\n".join(said).encode(encoding, "replace").decode(encoding))
