import re
import tempfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from densitylab import index
from densitylab.cli import main
from densitylab.errors import InputError
from densitylab.lessons import course
from densitylab.lessons.reading import read_lesson
from densitylab.views.codec import decode_exactly, split_link
from densitylab.views.registry import VIEWS

# Lecturers have files like this one. Never edit it: every release must read it.
VERSION_1 = r"""
format = 1
title = "Ripples <b>& waves</b>"
about = "One line."
minutes = 5

[steps.first]
title = "A ripple"
text = 'Let $\beta = 1$.'
scene = "http://elsewhere:8501/windows?v=1&d=6&n=50&projector=yes"
picture = "width"
controls = ["d", "s"]

[steps.first.predict]
question = "Which?"
explanation = "Because."
scene = "windows?d=4"
picture = "map"
answers = [
  { text = "This", feedback = "No." },
  { text = "That", feedback = "Yes.", right = true },
]

[steps.second]
title = "The least that a step needs"
text = "Look."
scene = "windows"

[[exercises]]
task = "Do."
solution = "Done."
"""

# People have links to these. Add to them, but never take one away.
STORED_LINKS = {
    "three-ways": "worst average transport spike ripple choose",
    "peaks": "counts score shrink kappa floor price",
    "tournament": "candidates witness count overfit table penalty",
    "cells": "balance criterion more smoothness shape grow",
    "rates": "slope rough saturation axes constants choice",
    "honest-sets": "ball levels norm risk radii cover adapt",
    "four-dimensions": "hide test race four high wedge losses",
    "real-data": "life detail rows income yours",
}


def written(folder, text=VERSION_1, name="01-mine.toml"):
    (path := Path(folder) / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return path


def test_a_version_1_file_opens(tmp_path):
    lesson = read_lesson(written(tmp_path, "\ufeff" + VERSION_1), try_scenes=True)
    assert (lesson.key, lesson.title, lesson.minutes) == ("mine", "Ripples <b>& waves</b>", 5)
    assert lesson.stops == ["first", "second", "exercises"]
    first, second = lesson.steps.values()
    assert (first.text, first.controls) == (r"Let $\beta = 1$.", ("d", "s"))
    assert (first.scene.texts, first.scene.picture) == ({"v": "1", "d": "6"}, "width")
    assert [answer.right for answer in first.prediction.answers] == [False, True]
    assert (first.prediction.scene.texts, second.prediction) == ({"d": "4"}, None)
    assert lesson.exercises[0].solution == "Done."


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("format = 1", "", "format: begin the file"),
        ("format = 1", "format = 2\nvideo = 1", "format: this file needs"),
        ("format = 1", "format = true", "format: must be a whole number"),
        ("minutes = 5", "minutes = 0", "minutes: it must be"),
        ("minutes = 5", "minutes = ", "line 5"),
        ('title = "A ripple"', 'titel = "A"', "steps.first.titel: no such field"),
        ('title = "A ripple"', 'title = " "', "steps.first.title: is empty"),
        ('"Look."', r'"$\kappa$"', "'single' quotes"),
        ('"Look."', r'"$\beta$"', "steps.second.text: .*'single' quotes"),
        ('"Look."', r'"$\theta$"', "steps.second.text: .*'single' quotes"),
        ("steps.second", "steps.exercises", "'exercises' cannot name a step"),
        ('"windows"', '"window"', "steps.second.scene: the view must be one of"),
        ("d=6", "d=0", "steps.first.scene: d must be"),
        ("d=6", "e=6", "steps.first.scene: This view has no setting 'e'"),
        ('"width"', '"wide"', "steps.first.picture: it must be one of map"),
        ('"map"', '"mop"', "steps.first.predict.picture: it must"),
        ('"d", "s"', '"d", "n"', "steps.first.controls: each must be one of d, "),
        ('"d", "s"', '"d", "s", "p", "t"', "controls: give at most 3"),
        ('"d", "s"', '"d", "d"', "each once"),
        (", right = true", "", "steps.first.predict.answers: mark exactly one"),
        (', feedback = "No."', "", r"steps.first.predict.answers\[1\].feedback: is missing"),
        ('"Done."', "7", r"exercises\[1\].solution: must be text"),
        ("One line.", "x" * 200_000, "more than 200,000 bytes"),
    ],
    ids=lambda value: value[:24],
)
def test_a_mistake_stops_the_command_with_the_file_and_the_field(
    tmp_path, monkeypatch, old, new, cause
):
    monkeypatch.setenv(course.VARIABLE, "")
    monkeypatch.setattr("densitylab.ui.server.serve", lambda *_, **__: None)
    path = written(tmp_path, VERSION_1.replace(old, new, 1))
    with pytest.raises(SystemExit, match=cause) as stopped:
        main(["--lessons", str(tmp_path)])
    assert stopped.value.code.startswith(f"densitylab: {path}: ")
    assert "\n" not in stopped.value.code


def test_a_folder_is_checked_and_ordered(tmp_path, monkeypatch):
    monkeypatch.setenv(course.VARIABLE, "")
    for folder, cause in ((tmp_path / "absent", "Cannot read lessons"), (tmp_path, "no lesson in")):
        with pytest.raises(InputError, match=cause):
            course.offer(folder)
    clash = written(tmp_path, name="3-rates.toml")
    with pytest.raises(InputError, match="another lesson is called 'rates'"):
        course.offer(tmp_path)
    clash.unlink()
    for name in ("10-a.toml", "9-b.toml", "c.toml", "notes.txt", "._c.toml"):
        written(tmp_path, name=name)
    course.offer(tmp_path)
    assert list(course.own()) == ["b", "a", "c"]


LINES = VERSION_1.splitlines()
VALUES = st.sampled_from(["1", "-1", "1.5", "nan", "true", '""', "[]", "[1]", "[[]]", "{}", "[{}]"])


@st.composite
def damaged(draw):
    lines = list(LINES)
    for k in draw(st.lists(st.integers(0, len(lines) - 1), max_size=3)):
        name = lines[k].partition("=")[0].strip("[]")
        values = VALUES | st.text(max_size=12).map(lambda text: f"'windows?{text}'")
        lines[k] = draw(st.just("") | st.text(max_size=12) | values.map(f"{name} = ".__add__))
    return "\n".join(lines)


@settings(max_examples=400, derandomize=True, deadline=None)
@given(damaged() | st.binary(max_size=40))
def test_any_file_gives_a_usable_lesson_or_one_line_that_names_it(content):
    with tempfile.TemporaryDirectory() as folder:
        path, refusal = written(folder, content), None
        try:
            lesson = read_lesson(path)
        except InputError as error:
            refusal = str(error)
    if refusal:
        assert refusal.startswith(f"{path}: ")
        assert len(refusal.splitlines()) == 1
    else:
        assert lesson.steps
        for step in lesson.steps.values():
            view = decode_exactly(step.scene.view_type, step.scene.texts)
            assert set(step.controls) <= view.settings().keys()


def test_the_manuals_example_opens(tmp_path):
    manual = (Path(__file__).parents[2] / "docs" / "teaching.md").read_text("utf-8")
    example = re.search("```toml\n(.*?)```", manual, re.DOTALL)[1]
    assert read_lesson(written(tmp_path, example), try_scenes=True).exercises


def test_the_built_in_lessons_make_a_lecture_and_keep_their_links():
    lessons = course.built_in()
    assert sum(lesson.minutes for lesson in lessons.values()) == 90
    for key, stops in STORED_LINKS.items():
        assert {*stops.split(), "exercises"} <= set(lessons[key].stops)
    for lesson in lessons.values():
        assert 4 <= len(lesson.steps) <= 7
        assert any(step.prediction for step in lesson.steps.values())
        for step in lesson.steps.values():
            view = decode_exactly(step.scene.view_type, step.scene.texts)
            assert not view.unused() & set(step.controls)


@pytest.mark.parametrize("path", sorted(course.FOLDER.glob("*.toml")), ids=lambda path: path.stem)
def test_a_built_in_lessons_pictures_and_links_exist(path):
    read_lesson(path, try_scenes=True)
    for link in re.findall(r"\]\((\S+?)\)", path.read_text("utf-8")):
        address, texts = split_link(link)
        if address == "results":
            assert texts["entry"] in index.entries()
        elif address != "data":
            decode_exactly(VIEWS[address], texts)
