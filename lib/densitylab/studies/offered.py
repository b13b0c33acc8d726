"""Rivals that are named on a command line, and offered to the `compare` view of this process.

Loading one runs its file. So only whoever starts the process names them, and never a link.
"""

import importlib
import importlib.util
import re
import sys
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, reduce
from pathlib import Path
from types import ModuleType
from typing import cast

from densitylab.arrays import Estimated, Floats
from densitylab.errors import InputError
from densitylab.studies.rivals import Rival, checked_rivals, guarded

_offered: dict[str, Rival] = {}


@dataclass(frozen=True)
class LoadedRival:
    """A function known by where it is written, so that a worker process can load it too."""

    source: str
    """As typed: path/to/file.py:function or module:function."""
    folder: Path
    """The working directory when it was typed."""

    def __call__(self, sample: Floats) -> Estimated:
        return _function(self.source, self.folder)(sample)


def load_rival(source: str) -> LoadedRival:
    """From "path/to/file.py:function" or "module:function", or an InputError that says why not."""
    _function(source, folder := Path.cwd())
    return LoadedRival(source, folder)


def offer_rivals(texts: Iterable[str]) -> None:
    """Load these rivals, and have the `compare` view include them unless it is told otherwise.

    Each text is "path/to/file.py:function" or "module:function", with "Name=" before it if the
    function's own name will not do. A name keeps its function for the life of the process, which
    is what lets the cache of results know a rival by its name.
    """
    rivals = dict(_offered)
    for text in texts:
        name, _, source = text.rpartition("=")
        name, rival = name.strip() or source.rpartition(":")[2].strip(), load_rival(source.strip())
        if rivals.setdefault(name, rival) != rival:
            raise InputError(
                f"Two rivals are called {name!r}. Give one another name, as in Other={source}."
            )
    _offered.update(checked_rivals(rivals))


def offered_rivals() -> dict[str, Rival]:
    return dict(_offered)


@cache
def _function(source: str, folder: Path) -> Rival:
    if not (parts := re.fullmatch(r"(.+):([\w.]+)", source)):
        raise InputError(
            f"Write a rival as path/to/file.py:function or module:function, not as {source!r}."
        )
    place, name = parts.groups()
    is_file = place.endswith(".py") or Path(place).name != place
    try:
        module = guarded(_from_file if is_file else _from_name, place, folder)
    except InputError as error:
        raise InputError(f"Cannot load the rival {source!r}. {error}") from error
    function = reduce(
        lambda owner, part: getattr(owner, part, None), name.split("."), cast(object, module)
    )
    if not callable(function):
        raise InputError(f"Cannot load the rival {source!r}. There is no function {name!r} in it.")
    return function


def _from_name(place: str, folder: Path) -> ModuleType:
    _search_in(folder)
    return importlib.import_module(place)


def _from_file(place: str, folder: Path) -> ModuleType:
    path = (folder / Path(place).expanduser()).resolve()
    name = f"densitylab_rival_{str(path).encode().hex()}"
    if name in sys.modules:
        return sys.modules[name]
    spec = importlib.util.spec_from_file_location(name, path)
    if not (path.is_file() and spec and spec.loader):
        raise InputError(f"There is no Python file {place!r}.")
    _search_in(path.parent)  # for the modules beside it
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    try:
        spec.loader.exec_module(module)
    except BaseException:
        del sys.modules[name]
        raise
    return module


def _search_in(folder: Path) -> None:
    """Last of all, so that a file there can never stand in for a library."""
    if str(folder) not in sys.path:
        sys.path.append(str(folder))
