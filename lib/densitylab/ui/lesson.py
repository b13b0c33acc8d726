"""The lessons' page: their list, the order of screens, and each step with its figure."""

from collections.abc import Mapping
from functools import partial
from typing import Any, NamedTuple

import streamlit as st

from densitylab.lessons import course
from densitylab.lessons.model import (
    EXERCISES,
    LESSON_KEY,
    STEP_KEY,
    Answer,
    Exhibit,
    Lesson,
    Prediction,
)
from densitylab.ui import link, projector
from densitylab.ui.chart import show_picture
from densitylab.ui.controls import strip
from densitylab.ui.mirror import mirror
from densitylab.ui.page import Page, live
from densitylab.ui.results import computation
from densitylab.ui.text import plain
from densitylab.ui.thumbnails import thumbnail
from densitylab.views.base import View
from densitylab.views.codec import decode, fitting, to_link
from densitylab.views.scene import named

_ANSWER_KEY, _REVEALED = "answer", "shown"
"""In people's links: an answer's number, counted from 1, or the choice to see without one."""


class LessonPlace(NamedTuple):
    lesson: Lesson
    stop: str


def find_place() -> LessonPlace | None:
    """The screen that the link asks for, or None for the list of lessons."""
    place, key, stop = _place(), st.query_params.get(LESSON_KEY), st.query_params.get(STEP_KEY)
    with st.container():  # one slot, with or without a notice
        if place is None and key is not None:
            plain(f"This server has no lesson {key[:100]!r}. These are its lessons.", "notice")
        elif place is not None and stop is not None and stop != place.stop:
            plain(f"This lesson has no step {stop[:100]!r}, so it starts afresh.", "notice")
    return place


def show_list() -> None:
    projector.heading("Lessons", None, partial(_turn, 1))
    st.markdown(
        "If you know histograms and the central limit theorem, you know enough. Each step has "
        "one idea and a live figure, and many ask for your prediction first. Take the lessons in "
        "order, or any one alone."
    )
    for name, lessons in (("For this course", course.own()), ("The two papers", course.built_in())):
        if lessons and course.own():
            st.header(name, anchor=False)
        with st.container(horizontal=True, key=f"shelf-{name.split()[0]}"):
            for number, lesson in enumerate(lessons.values(), 1):
                _card(number, lesson)


def heading(place: LessonPlace) -> None:
    """The screen's title. Previous and Next run on from lesson to lesson, and end at the list."""
    title = "Exercises" if place.stop == EXERCISES else place.lesson.steps[place.stop].title
    projector.heading(title, partial(_turn, -1), partial(_turn, 1), always_moves=True)


def show_step(place: LessonPlace) -> None:
    step, answer = place.lesson.steps[place.stop], st.query_params.get(_ANSWER_KEY)
    asked = step.prediction
    waiting = asked is not None and answer not in {_REVEALED, *_numbered(asked)}
    words, figure = st.columns((5, 7), gap="medium")
    with words:
        _signpost(place)
        with st.container(key="words"):
            if not asked or waiting:
                st.markdown(step.text)
            else:
                _look_back(place, step.text, asked.scene)
            if asked:
                with st.container(key="prediction"):
                    st.markdown(asked.question)
                    if waiting:
                        _ask(asked)
                    else:
                        _tell(asked, answer, step.controls)
    with figure:
        if not (asked and waiting):
            _show_scene(step.scene, step.controls, f"{place.lesson.key} {place.stop}")
        elif asked.scene:
            _show_setting(asked.scene, f"{place.lesson.key} {place.stop} asked")


def show_exercises(place: LessonPlace) -> None:
    _signpost(place)
    with st.container(key="exercises"):
        for number, exercise in enumerate(place.lesson.exercises, 1):
            with st.container():
                st.markdown(f"**{number}.** {exercise.task}")
                key = f"solution-{place.lesson.key}-{number}"
                st.expander(f"Solution {number}", key=key).markdown(exercise.solution)


def _place() -> LessonPlace | None:
    query = link.query()
    lesson, stop = _lessons().get(query.get(LESSON_KEY, "")), query.get(STEP_KEY, "")
    if lesson is None:
        return None
    return LessonPlace(lesson, stop if stop in lesson.stops else lesson.stops[0])


def _card(number: int, lesson: Lesson) -> None:
    with st.container(border=True, height="stretch"):
        first = next(iter(lesson.steps.values())).scene.view_type.address
        thumbnail(f"lesson-{lesson.key}", first)
        plain(f"{number}. {lesson.title}", "lesson-name", tag="h2")
        plain(lesson.about, "lesson-about")
        length = f" · {lesson.minutes} min" if lesson.minutes else ""
        st.button(
            f"Start lesson {number}{length}",
            key=f"start-{lesson.key}",
            on_click=_go,
            args=(LessonPlace(lesson, lesson.stops[0]),),
        )


def _signpost(place: LessonPlace) -> None:
    """Which lesson this is, with a way to each of its screens and back to the list."""
    lesson = place.lesson
    numbers = {stop: str(k) for k, stop in enumerate(lesson.steps, 1)}
    plain(lesson.title, "lesson-trail")
    with st.container(horizontal=True, gap="xsmall", vertical_alignment="center", key="signpost"):
        mirror(
            st.segmented_control,
            "Step",
            key=f"stops-{lesson.key}",
            value=place.stop,
            choose=lambda stop: _go(LessonPlace(lesson, stop)),
            labels={stop: numbers.get(stop, "Exercises") for stop in lesson.stops},
            required=True,
            label_visibility="collapsed",
        )
        st.button("All lessons", type="tertiary", on_click=_go, args=(None,))


def _lessons() -> dict[str, Lesson]:
    return course.own() | course.built_in()


def _go(place: LessonPlace | None) -> None:
    """Each screen opens as its author set it, so only projector mode is carried along."""
    link.go({LESSON_KEY: place.lesson.key, STEP_KEY: place.stop} if place else {})


def _turn(way: int) -> None:
    """From the latest screen, which after a quick second press is not yet the one in sight."""
    tour = [None, *(LessonPlace(each, stop) for each in _lessons().values() for stop in each.stops)]
    _go(tour[(tour.index(_place()) + way) % len(tour)])


def _look_back(place: LessonPlace, text: str, scene: Exhibit | None) -> None:
    """An answered step's opening text. It may describe the question's figure, so it keeps that."""
    if projector.is_on():  # no room for both the opening and the outcome
        return
    if scene is None:
        st.markdown(text)
        return
    key = f"opening-{place.lesson.key}-{place.stop}"
    with (fold := st.expander("Look back at how this step began", key=key, on_change="rerun")):
        if fold.open:
            st.markdown(text)
            view, _ = _view(scene, {})
            picture = named(view.figures(computation(view).final().result), scene.picture)
            show_picture(view, None, picture._replace(hint=""), "opening-picture", movable=())


def _numbered(asked: Prediction) -> dict[str, Answer]:
    return {str(number): answer for number, answer in enumerate(asked.answers, 1)}


def _ask(asked: Prediction) -> None:
    for number, answer in _numbered(asked).items():
        choice = {_ANSWER_KEY: number}
        look: dict[str, Any] = {"key": f"answer-{number}", "width": "stretch"}
        st.button(answer.text, on_click=link.update, args=(choice,), **look)
    shown = ({_ANSWER_KEY: _REVEALED},)
    st.button("Just show me", type="tertiary", on_click=link.update, args=shown)


def _tell(asked: Prediction, number: str | None, controls: tuple[str, ...]) -> None:
    right = next(answer for answer in asked.answers if answer.right)
    chosen = _numbered(asked).get(number or "", right)
    if not chosen.right:
        with st.container(key="wrong"):
            st.markdown(f"**✗ You said:** {chosen.text}\n\n{chosen.feedback}")
    with st.container(key="right"):
        lead = "Yes" if chosen.right and number != _REVEALED else "The answer"
        st.markdown(f"**✓ {lead}:** {right.text}\n\n{right.feedback}")
    if asked.explanation:
        st.markdown(asked.explanation)
    st.button(
        "Ask again", type="tertiary", on_click=link.drop, args=(_ANSWER_KEY, *_set_by(controls))
    )


def _set_by(controls: tuple[str, ...]) -> tuple[str, ...]:
    """“New sample” also counts the earlier samples."""
    return (*controls, "earlier") if "seed" in controls else controls


def _view(scene: Exhibit, choices: Mapping[str, str]) -> tuple[View[Any], list[str]]:
    """A choice may move the scene's own settings, and only a faulty choice is complained of."""
    own = fitting(scene.view_type, {**scene.texts, **choices})
    return decode(scene.view_type, {**own, **choices})


def _show_setting(scene: Exhibit, screen: str) -> None:
    """What a question is about. Its summary and caption could answer it, so page.css hides them."""
    view, complaints = _view(scene, {})
    with st.container(key="undecided"):
        strip(view, ())  # keeps the slots of `_show_scene`, so the figure is updated in place
        with live(view, complaints) as page:
            _picture(page, scene, (), screen)


def _show_scene(scene: Exhibit, controls: tuple[str, ...], screen: str) -> None:
    """Only the step's own controls can change its scene, whatever else the link holds."""
    choices = {name: text for name, text in st.query_params.items() if name in _set_by(controls)}
    view, complaints = _view(scene, choices)
    with st.container(key="scene"):
        strip(view, controls)
        with live(view, complaints) as page:
            _picture(page, scene, controls, screen)
            st.markdown(
                f"[Open this figure with all its controls and its sources]({to_link(view)})"
            )


def _picture(page: Page[Any], scene: Exhibit, controls: tuple[str, ...], screen: str) -> None:
    picture = named(page.pictures, scene.picture)
    show_picture(
        page.view, scene.picture, picture, "lesson-picture", movable=controls, screen=screen
    )
