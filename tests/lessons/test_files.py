import re
import tempfile
import tomllib
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from densitylab.cli import main
from densitylab.errors import InputError
from densitylab.lessons import course
from densitylab.lessons.reading import read_lesson
from densitylab.views.codec import decode_exactly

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
    "tournament": "candidates witness count overfit table penalty outliers",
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
        ('"Look."', r'"$\underline x$"', "line 26.*'single' quotes"),
        ('"Look."', r'"\beta"', "steps.second.text: .*'single' quotes"),
        ('"Look."', "'It's flat.'", "line 26: .*no apostrophe.*triple single"),
        ('"Look."', "'The authors', I think.'", "line 26: .*no apostrophe.*triple single"),
        ('"Look."', r"'$f'(x) \le 1$'", "line 26: .*no apostrophe.*triple single"),
        ('"No."', "'It isn't.'", "line 20: .*no apostrophe.*triple single"),
        ('"Look."', "'Two\nlines.'", "line 26: .*no line break.*triple single"),
        ('"Look."', "'Never closed.", "line 26: .*no line break.*triple single"),
        ('"Look."', '"Two\nlines."', "line 26: .*no line break.*triple single"),
        ('"Look."', '"A "peak"."', "line 26: .*no double quote.*triple single"),
        ('"Look."', "'''Never closed.", "line 26: .*the same three quotes"),
        ("minutes = 5", "minutes = # It's\nx = 'It's'", "not valid TOML.*line 5"),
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
    monkeypatch.setattr("densitylab.ui.internals.serve", lambda *_, **__: None)
    path = written(tmp_path, VERSION_1.replace(old, new, 1))
    with pytest.raises(SystemExit, match=cause) as stopped:
        main(["--lessons", str(tmp_path)])
    assert stopped.value.code.startswith(f"densitylab: {path}: ")
    assert "\n" not in stopped.value.code


@pytest.fixture
def started(tmp_path, monkeypatch, capsys):
    """Start the command on a changed lesson. Give the lesson that it serves, and its warnings."""
    served = []
    monkeypatch.setenv(course.VARIABLE, "")
    monkeypatch.setattr(
        "densitylab.ui.internals.serve", lambda *_, **__: served.append(course.own())
    )

    def start(old, new):
        path = written(tmp_path, VERSION_1.replace(old, new, 1))
        main(["--lessons", str(tmp_path)])
        lines, lead = capsys.readouterr().err.splitlines(), f"densitylab: warning: {path}: "
        assert all(line.startswith(lead) for line in lines)
        return served[0]["mine"], [line.removeprefix(lead) for line in lines]

    return start


@pytest.mark.parametrize("name", ["neq", "nu", "not", "tau", "times", "beta", "rho", "frac"])
@pytest.mark.parametrize(
    ("quotes", "text", "line"),
    [('"', "Is $f % g$?", 26), ('"""', "It's $x$,\nand\n$$\nf % g\n$$", 29)],
    ids=["double", "triple"],
)
def test_latex_in_double_quotes_is_shown_as_meant_with_a_warning(started, name, quotes, text, line):
    meant = text.replace("%", f"\\{name}")
    lesson, (warning,) = started('"Look."', quotes + meant + quotes)
    assert lesson.steps["second"].text == meant
    assert warning.startswith("steps.second.text: ")
    assert f"\\{name} on line {line}." in warning
    assert warning.endswith("Put LaTeX in 'single' quotes.")


def test_latex_is_mended_beside_true_escapes_and_in_any_field(started):
    lesson, (warning,) = started('"No."', r'"No:\n\"$\nu \\le \tau$\""')
    assert lesson.steps["first"].prediction.answers[0].feedback == 'No:\n"$\\nu \\le \\tau$"'
    assert warning.startswith("steps.first.predict.answers[1].feedback: ")
    assert r"\nu on line 20, \tau on line 20" in warning


@pytest.mark.parametrize(
    "text",
    [
        r'"One line,\nnot two.\ne.g. $x$\nu and $y$"',
        r'"$$\nu = 1\n$$"',
        r'"$$a +\n\tb +\ndx$$"',
        r'"$f \\neq g$"',
        r'"$f \u2260 g$"',
        r"'$f \neq g$' # not " + r'"$f \neq g$"',
        '"""$$f\neq = 1\nu$$"""',
    ],
)
def test_what_toml_reads_rightly_is_left_alone(started, text):
    lesson, warnings = started('"Look."', text)
    assert (lesson.steps["second"].text, warnings) == (tomllib.loads(f"x = {text}")["x"], [])


@pytest.mark.parametrize(
    ("scene", "controls", "dead"),
    [
        ("distances?pair=bump", ["shift", "frequency"], ["frequency"]),
        ("distances?pair=bump", ["pair", "frequency"], []),
        ("distances?d=2", ["p"], ["p"]),
        ("distances?d=2", ["p", "d"], []),
        ("duel?n=100", ["d"], ["d"]),
    ],
)
def test_a_control_that_can_have_no_effect_gets_a_warning(started, scene, controls, dead):
    lesson, warnings = started('scene = "windows"', f"scene = {scene!r}\ncontrols = {controls}")
    assert lesson.steps["second"].controls == tuple(controls)
    assert [warning.partition(" has no effect")[0] for warning in warnings] == [
        f"steps.second.controls: {name}" for name in dead
    ]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[a](results?entry=maillard-theorem-7)", "no entry 'maillard-theorem-7'"),
        ("[a](http://localhost:8501/results?entry=x)", "no entry 'x'"),
        ("[a]\n\n[a]: /results?entry=x", "no entry 'x'"),
        ("[a](lessons?lesson=yours)", "lesson must be one of mine, three-ways"),
        ("[a](lessons?lesson=mine&at=third)", "step must be one of first, second, exercises"),
        ('[a](kapa "A title")', "page must be one of kappa"),
        ("[$x$](kappa?degre=2)", "no setting 'degre'"),
        ("[a](data?degree=9)", "degree must be"),
        ("[a](http://[)", "is not a link"),
    ],
)
def test_a_link_that_leads_nowhere_gets_a_warning(started, text, cause):
    lesson, (warning,) = started('"Done."', f"'''{text}'''")
    assert lesson.exercises[0].solution == text
    assert warning.startswith("exercises[1].solution: the link ")
    assert cause in warning


def test_sound_links_and_what_only_looks_like_one_get_no_warning(started):
    links = "results results?entry=glossary&search=U results?entry=slip-full-adaptation lessons / "
    links += "lessons?lesson=mine&at=exercises lessons?lesson=rates kappa?degree=2&projector=yes "
    links += "data https://example.org/results?entry=x mailto:a@example.org #top"
    text = " ".join(f"[a]({link})" for link in links.split()) + " $f[0, 1](x)$ `[a](b)`"
    assert started('"Done."', f"'''{text}\n\n[0, 1]: the interval'''")[1] == []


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
        assert all(len(line.splitlines()) == 1 for line in course.warnings({"mine": lesson}))


def test_the_manuals_example_opens(tmp_path):
    manual = (Path(__file__).parents[2] / "docs" / "teaching.md").read_text("utf-8")
    example = re.search("```toml\n(.*?)```", manual, re.DOTALL)[1]
    lesson = read_lesson(written(tmp_path, example), try_scenes=True)
    assert lesson.exercises
    assert course.warnings({lesson.key: lesson}) == []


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
def test_a_built_in_lesson_has_its_pictures_and_gets_no_warning(path):
    lesson = read_lesson(path, try_scenes=True)
    assert course.warnings({lesson.key: lesson}) == []


# Lecturers have steps like these too. Never edit one.
@pytest.mark.parametrize(
    ("fields", "picture", "controls"),
    [
        ('scene = "kappa?d=1&degree=1&u=0.01&motion=yes"\npicture = "motion"', "worst", ("u",)),
        ('scene = "partition?n=200&motion=yes"\ncontrols = ["seed"]', "cells", ("n", "seed")),
        ('scene = "windows?motion=yes"\ncontrols = ["s", "p", "t"]', "map", ("d", "s", "p", "t")),
        ('scene = "windows"\npicture = "width"\ncontrols = ["motion", "d"]', "width", ("d",)),
    ],
)
def test_a_step_with_motion_has_that_slider_to_play(tmp_path, fields, picture, controls):
    path = tmp_path / "moving.toml"
    path.write_text(f'format = 1\ntitle = "T"\n[steps.one]\ntitle = "T"\ntext = "T"\n{fields}')
    step = read_lesson(path, try_scenes=True).steps["one"]
    assert (step.scene.picture, step.controls) == (picture, controls)
