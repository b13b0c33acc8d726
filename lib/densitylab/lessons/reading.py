"""Read one lesson file. docs/teaching.md describes the format."""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from densitylab.errors import InputError, one_of, whole_number
from densitylab.lessons.fields import LATEX_HINT, Garbling, TomlTable, all_texts, parse
from densitylab.lessons.model import EXERCISES, Answer, Exercise, Exhibit, Lesson, Prediction, Step
from densitylab.views.codec import VERSION_KEY, decode_exactly, split_link
from densitylab.views.registry import NAMED
from densitylab.views.settings import Flag

_FORMAT = 1
"""Every release opens the files of all earlier ones. A change of meaning needs a new number."""

_MOST_BYTES = 200_000
_MOST_CONTROLS = 3
_MOST_ANSWERS = 6
_KEY = re.compile(r"[\w-]+")
_MARKDOWN = (".text", ".question", ".feedback", ".explanation", ".task", ".solution")

_MOTION = "motion"
"""As a setting, a control or a picture, it stands for a view's `moving` slider and this picture."""
_MOVING_PICTURES = {"kappa": "worst", "partition": "cells", "windows": "map"}


def read_lesson(path: Path, *, try_scenes: bool = False) -> Lesson:
    """Raise an InputError that names the file and the field, if anything is wrong.

    Only a result knows its pictures, so their names are checked with `try_scenes`, which
    computes the first stage of each scene.
    """
    try:
        key = re.sub(r"^\d+-(?=.)", "", path.stem)
        if not _KEY.fullmatch(key):
            raise InputError("the file's name goes into links: use letters, digits and hyphens.")
        return _lesson(key, path, try_scenes)
    except InputError as error:
        raise InputError(" ".join(f"{path}: {error}".splitlines())) from None


def _source(path: Path) -> str:
    try:
        with path.open("rb") as file:
            content = file.read(_MOST_BYTES + 1)
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}.") from None
    if len(content) > _MOST_BYTES:
        raise InputError(f"has more than {_MOST_BYTES:,} bytes. Split the lesson.")
    try:
        return content.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise InputError("must be saved as UTF-8.") from None


def _lesson(key: str, path: Path, try_scenes: bool) -> Lesson:
    document, garblings = parse(_source(path))
    # First of all, since a newer format may have fields that this one does not know.
    version = document.get("format")
    if type(version) is int and version > _FORMAT:
        raise InputError(f"format: this file needs a densitylab that reads more than {_FORMAT}.")
    top = TomlTable(document, "", "format title about minutes steps exercises")
    if top.get("format", int, 0) != _FORMAT:
        top.refuse("format", f"begin the file with format = {_FORMAT}.")
    minutes = top.get("minutes", int) if "minutes" in top else None
    if minutes is not None:
        with top.blaming("minutes"):
            whole_number("it", minutes, 1, 600)
    title, about, steps = top.text("title"), top.text("about", required=False), {}
    for name, table in top.get("steps", dict).items():
        if name == EXERCISES or not _KEY.fullmatch(name):
            top.refuse("steps", f"{name!r} cannot name a step. Use letters, digits and hyphens.")
        fields = TomlTable(table, f"steps.{name}", "title text scene picture controls predict")
        steps[name] = _step(fields, try_scenes)
    if not steps:
        top.refuse("steps", "needs at least one step.")
    rows = top.rows("exercises", "task solution")
    exercises = tuple(Exercise(row.text("task"), row.text("solution")) for row in rows)
    markdown = {field: text for field, text in all_texts(document) if field.endswith(_MARKDOWN)}
    mended = tuple(_mended(document, garblings))
    return Lesson(key, title, about, minutes, steps, exercises, path, markdown, mended)


def _mended(document: dict[str, Any], garblings: Mapping[str, list[Garbling]]) -> Iterator[str]:
    for field, text in all_texts(document):
        if text in garblings:
            found = dict.fromkeys(f"{name} on line {line}" for line, name in garblings[text])
            yield (
                f"{field}: double quotes would garble {', '.join(found)}. It is shown as LaTeX "
                f"all the same. {LATEX_HINT}"
            )


def _step(fields: TomlTable, try_scenes: bool) -> Step:
    scene, controls = _scene(fields, try_scenes), fields.get("controls", list, [])
    settings = scene.view_type.settings()
    offered = [
        name for name, each in settings.items() if not each.picked or name in (_MOTION, "pin")
    ]
    with fields.blaming("controls"):
        for name in controls:
            one_of("each", name, offered)
    if len(controls) > _MOST_CONTROLS or len(set(controls)) < len(controls):
        fields.refuse("controls", f"give at most {_MOST_CONTROLS}, each once.")
    if _MOTION in controls or Flag().parse(scene.texts.get(_MOTION, "")) is True:
        others = (name for name in controls if name not in (_MOTION, scene.view_type.moving))
        controls = [scene.view_type.moving, *others]
    prediction = None
    if "predict" in fields:
        known = "question answers explanation scene picture"
        asked = TomlTable(fields.get("predict", dict), fields.path("predict"), known)
        prediction = _prediction(asked, try_scenes)
    return Step(fields.text("title"), fields.text("text"), scene, tuple(controls), prediction)


def _prediction(fields: TomlTable, try_scenes: bool) -> Prediction:
    answers = tuple(
        Answer(row.text("text"), row.text("feedback"), row.get("right", bool, False))
        for row in fields.rows("answers", "text feedback right")
    )
    if not 2 <= len(answers) <= _MOST_ANSWERS:
        fields.refuse("answers", f"give from 2 to {_MOST_ANSWERS}.")
    if sum(answer.right for answer in answers) != 1:
        fields.refuse("answers", "mark exactly one with right = true.")
    scene = _scene(fields, try_scenes) if "scene" in fields or "picture" in fields else None
    explanation = fields.text("explanation", required=False)
    return Prediction(fields.text("question"), answers, explanation, scene)


def _scene(fields: TomlTable, try_scenes: bool) -> Exhibit:
    link, picture = fields.text("scene"), fields.text("picture", required=False)
    with fields.blaming("scene"):
        address, texts = split_link(link)
        view_type = NAMED[one_of("the view", address, NAMED)]
        view = decode_exactly(view_type, texts)
        first = next(view.stages()) if try_scenes else None
    if picture == _MOTION or (not picture and getattr(view, _MOTION, False)):
        picture = _MOVING_PICTURES.get(address, picture)
    if picture and first:
        with fields.blaming("picture"):
            one_of("it", picture, view.figures(first.result))
    # A pasted link may carry the projector's switch, or shared settings of other pages.
    own = {name: texts[name] for name in texts if name in {*view.settings(), VERSION_KEY}}
    return Exhibit(view_type, own, picture)
