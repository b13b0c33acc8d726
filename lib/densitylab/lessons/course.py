"""The lessons that a server offers, and warnings of their dead controls and links."""

import os
import re
from collections.abc import Iterator, Mapping
from functools import cache
from itertools import product
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import numpy as np

from densitylab import index
from densitylab.errors import InputError, one_of
from densitylab.lessons.model import LESSON_KEY, STEP_KEY, Lesson, Step
from densitylab.lessons.reading import read_lesson
from densitylab.locations import ASSETS
from densitylab.views.base import View
from densitylab.views.codec import decode, decode_exactly, split_link
from densitylab.views.registry import NAMED
from densitylab.views.settings import Choice, Flag, Number, spell

FOLDER = ASSETS / "lessons"
VARIABLE = "DENSITYLAB_LESSONS"
"""Of the environment. It carries `--lessons` from the command to the page."""

_THIS_COMPUTER = ("localhost", "127.0.0.1")
_NOT_PROSE = re.compile(r"(`+|\$\$?).+?\1", re.DOTALL)
_LINK = re.compile(r"\]\(\s*<?([^\s<>)]+)|^ *\[[^^\]]+\]: *<?([^\s<>]+)>? *(?:$|\")", re.MULTILINE)
_POSITIONS = 8
"""Of a slider, at which the other controls are tried. That is enough for every dimension."""


@cache
def built_in() -> dict[str, Lesson]:
    lessons = map(read_lesson, sorted(FOLDER.glob("*.toml")))
    return {lesson.key: lesson for lesson in lessons}


def own() -> dict[str, Lesson]:
    """The lecturer's lessons. They are read once, so an edit cannot break a running lecture."""
    folder = os.environ.get(VARIABLE)
    return _read_folder(Path(folder)) if folder else {}


def offer(folder: Path) -> None:
    """Make these the lecturer's lessons, or raise an InputError at their first mistake."""
    _read_folder(folder := folder.absolute())
    os.environ[VARIABLE] = str(folder)


def warnings(lessons: Mapping[str, Lesson]) -> list[str]:
    """The mistakes that do not stop these lessons, each in one line with its file and field."""
    course = {**lessons, **built_in()}
    return [
        f"{lesson.path}: {warning}"
        for lesson in lessons.values()
        for warning in (*lesson.mended, *_dead_ends(lesson, course))
    ]


@cache
def _read_folder(folder: Path) -> dict[str, Lesson]:
    try:
        paths = [p for p in folder.iterdir() if p.suffix.lower() == ".toml" and p.name[0] != "."]
    except OSError as error:
        raise InputError(f"Cannot read lessons from {folder}: {error.strerror}.") from None
    if not paths:
        raise InputError(f"There is no lesson in {folder}: their names must end in .toml.")
    lessons: dict[str, Lesson] = {}
    for path in sorted(paths, key=_place):
        lesson = read_lesson(path, try_scenes=True)
        if lesson.key in lessons or lesson.key in built_in():
            raise InputError(f"{path}: another lesson is called {lesson.key!r}. Rename the file.")
        lessons[lesson.key] = lesson
    return lessons


def _place(path: Path) -> tuple[float, str]:
    """By the leading number, so that 10 comes after 9, and then by name."""
    number = path.stem.partition("-")[0]
    return float(number if number.isdecimal() else "inf"), path.name


def _dead_ends(lesson: Lesson, course: Mapping[str, Lesson]) -> Iterator[str]:
    """One sentence on each, after its field. Links may lead to any lesson of `course`."""
    for key, step in lesson.steps.items():
        for name in step.controls:
            if not any(_can_move(view, name) for view in _within_reach(step, name)):
                yield (
                    f"steps.{key}.controls: {name} has no effect in this scene. Remove it, or "
                    "change the scene."
                )
    for field, text in lesson.markdown.items():
        for inline, defined in _LINK.findall(_NOT_PROSE.sub(" ", text)):
            try:
                _follow(inline or defined, course)
            except InputError as error:
                yield f"{field}: the link {inline or defined!r} is broken. {error}"


def _can_move(view: View[Any], name: str) -> bool:
    kind = view.settings()[name].kind_in(view)
    return name not in view.unused() and not (isinstance(kind, Number) and kind.low == kind.high)


def _within_reach(step: Step, name: str) -> Iterator[View[Any]]:
    """The step's view, and those that its other controls lead to, where this one may wake up."""
    view = decode_exactly(step.scene.view_type, step.scene.texts)
    yield view
    others = [other for other in step.controls if other != name]
    for values in product(*(_values(view, other) for other in others)):
        choices = dict(zip(others, map(spell, values), strict=True))
        yield decode(step.scene.view_type, {**step.scene.texts, **choices})[0]


def _values(view: View[Any], name: str) -> list[Any]:
    kind = view.settings()[name].kind_in(view)
    if isinstance(kind, Choice):
        return list(kind.options)
    if isinstance(kind, Flag):
        return [False, True]
    if isinstance(kind, Number):
        return list(map(kind.nearest, np.linspace(kind.low, kind.high, _POSITIONS)))
    return [getattr(view, name)]


def _follow(link: str, course: Mapping[str, Lesson]) -> None:
    """Raise an InputError if the link is to this dashboard and misses. Nothing is fetched."""
    address, texts = split_link(link)
    parts = urlsplit(link)
    if not address or ((parts.scheme or parts.netloc) and parts.hostname not in _THIS_COMPUTER):
        return
    one_of("Its page", address, [*NAMED, "lessons", "results"])
    if address in NAMED:
        decode_exactly(NAMED[address], texts)
    elif address == "results":
        if "entry" in texts and not index.screen(texts["entry"]):
            raise InputError(f"The index has no entry {texts['entry']!r}.")
    elif LESSON_KEY in texts:
        lesson = course[one_of("Its lesson", texts[LESSON_KEY], course)]
        if STEP_KEY in texts:
            one_of("Its step", texts[STEP_KEY], lesson.stops)
