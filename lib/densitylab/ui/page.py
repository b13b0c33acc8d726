"""The frame that every view's page has, with its progress bar, and a player of samples."""

import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from typing import Any

import streamlit as st

from densitylab.errors import InputError
from densitylab.montecarlo import Stage
from densitylab.progress import Listener, Progress, listening
from densitylab.ui import link, projector
from densitylab.ui.chart import show_picture, show_table
from densitylab.ui.contents import neighbours
from densitylab.ui.controls import heading_buttons, projector_strip, sidebar_controls
from densitylab.ui.results import computation
from densitylab.ui.scenes import following, session_scenes
from densitylab.ui.served import component
from densitylab.ui.share import share_panel
from densitylab.ui.text import plain
from densitylab.ui.traffic import giving_way
from densitylab.views.base import Picture, View
from densitylab.views.codec import decode, result_key
from densitylab.views.scene import scene_words

_BADGES = {
    "exact": "green",
    "numerical": "blue",
    "Monte Carlo": "violet",
    "calibrated": "orange",
    "rate only": "gray",
}

_BEAT = 0.25  # seconds
_FIRST_SECONDS, _LONGEST_PAUSE = 0.5, 5


@dataclass(frozen=True)
class Page[Result]:
    view: View[Result]
    stage: Stage[Result]
    pictures: Mapping[str, Picture]

    @property
    def result(self) -> Result:
        return self.stage.result

    def picture(self, name: str, **listeners: Any) -> None:
        key = f"{self.view.address}-picture-{name}"
        show_picture(self.view, name, self.pictures[name], key, **listeners)

    def row(self, *names: str, widths: Sequence[float] | None = None) -> Sequence[Any]:
        """A place for each picture: side by side, unless one of them needs the whole width."""
        if any(self.pictures[name].wide for name in names):
            return [st.container() for _ in names]
        return st.columns(widths or len(names), gap="medium")

    def side_by_side(self, *names: str, widths: Sequence[float] | None = None) -> None:
        for name, place in zip(names, self.row(*names, widths=widths), strict=True):
            with place:
                self.picture(name)

    def further(self, *names: str) -> None:
        """Those of these pictures that the view has, one click away and two to a row."""
        if not (names := tuple(name for name in names if name in self.pictures)):
            return
        label = f"More pictures ({len(names)})" if len(names) > 1 else "One more picture"
        key = f"{self.view.address}-further"
        with (fold := st.expander(label, icon=":material/stacks:", key=key, on_change="rerun")):
            if fold.open:
                for first in range(0, len(names), 2):
                    self.side_by_side(*names[first : first + 2])


def _notice(refusal: InputError) -> None:
    plain(str(refusal), "notice")


@contextmanager
def view_page[Result](view_type: type[View[Result]], *in_sight: str) -> Iterator[Page[Result]]:
    """Read the link, draw the controls and the summary, and after the pictures, the explanation.

    The shared controls and those named stay in sight. The rest are folded away.
    """
    view, complaints = decode(view_type, st.query_params.to_dict())
    if not projector.is_on():
        sidebar_controls(view, in_sight)
    with framed(
        view,
        complaints,
        partial(projector_strip, view, in_sight) if projector.is_on() else None,
        partial(heading_buttons, view, in_sight),
    ) as page:
        yield page


@contextmanager
def framed[Result](
    view: View[Result],
    complaints: Sequence[str],
    on_screen: Callable[[], None] | None = None,
    buttons: Callable[[], None] | None = None,
    refuse: Callable[[InputError], None] = _notice,
) -> Iterator[Page[Result]]:
    """All of `view_page` but the link and the controls.

    `on_screen` draws some under the title, and `buttons` some beside it.
    `refuse` draws all that follows them if the view cannot run.
    """
    moves = [entry and partial(link.switch, entry.script) for entry in neighbours(view.address)]
    projector.heading(view.title, *moves, buttons=buttons)
    if on_screen:
        on_screen()
    with live(view, complaints, refuse) as page:
        yield page
        share_panel(view, page.stage, page.pictures)
        _explanation(view, page.result)


@contextmanager
def live[Result](
    view: View[Result],
    complaints: Sequence[str] = (),
    refuse: Callable[[InputError], None] = _notice,
) -> Iterator[Page[Result]]:
    """Compute the view and show its summary. If it is a study, come back with each new stage."""
    # One slot for all that comes and goes, so that the pictures below are updated in place.
    with st.container(gap="xsmall"):
        for complaint in complaints:
            plain(complaint, "notice")
        try:
            with _waiting() as listener:
                stage = computation(view).latest(listener)
                with listening(listener):  # a pin or an earlier sample may have to be computed
                    pictures = view.figures(stage.result)
        except InputError as error:
            refuse(error)
            st.stop()
        words = following(view) | {"words": scene_words(view, stage.result)}
        with st.container():  # On its own, a keyed element would linger beside a later refusal.
            component("words")(key="summary", data=words)
            session_scenes(view)
        with st.container(key="typeset"):  # Even if empty, so that what follows keeps its place.
            if typeset := view.typeset():
                st.latex(typeset)
        working = stage.done < 1 and _goes_on(stage.done)
    if stage.done < 1:
        pictures = {name: p._replace(title=f"So far: {p.title}") for name, p in pictures.items()}
    yield Page(view, stage, pictures)
    if working:
        # A rerun discards what is still unsent, so the next stage is computed before it.
        computation(view).advance(stage, giving_way())
        st.rerun()


def player(view: View[Any], picture: Callable[[int], Picture], count: int) -> None:
    """Show `picture(k)` for k up to `count`. A new result opens complete."""
    key = f"{view.address}-player"
    if key not in st.session_state or st.session_state[key].result != result_key(view):
        st.session_state[key] = _Tape(result_key(view))
    tape = st.session_state[key]

    @st.fragment(run_every=_BEAT if tape.playing else None)
    def frame() -> None:
        if tape.playing:
            if tape.shown == count - 1:
                tape.shown, tape.playing = None, False
                st.rerun()
            tape.step(count)
        shown = picture(count if tape.shown is None else tape.shown)
        show_picture(view, None, shown, f"{key}-picture")

    first = ("Pause", "pause") if tape.playing else ("Play", "play_arrow")
    with st.container(horizontal=True):
        for place, (name, icon) in enumerate((first, ("Step", "skip_next"), ("Reset", "replay"))):
            look: dict[str, Any] = {"icon": f":material/{icon}:", "key": f"{key}-{place}"}
            st.button(name, on_click=tape.press, args=(name, count), **look)
    frame()


@dataclass
class _Tape:
    """Where a visitor is in one result. `shown` is None while everything is shown."""

    result: tuple[str, ...]
    shown: int | None = None
    playing: bool = False

    def step(self, count: int) -> None:
        """From the end, a step starts again."""
        self.shown = 1 if self.shown is None or self.shown >= count else self.shown + 1

    def press(self, button: str, count: int) -> None:
        self.playing = button == "Play"
        if button == "Step":
            self.step(count)
        elif button == "Reset":
            self.shown = 0


def _explanation[Result](view: View[Result], result: Result) -> None:
    st.header("Behind the picture", anchor=False)
    st.latex(view.equation.replace(r"\qquad", r"\qquad\allowbreak"))
    left, right = st.columns(2, gap="medium")
    left.markdown(view.source)
    right.markdown(
        "\n\n".join(
            f"**{quantity}** :{_BADGES[kind]}-badge[{kind}] {detail}"
            for quantity, kind, detail in view.standing(result)
        )
    )
    numbers = st.expander("The numbers", key=f"{view.address}-numbers", on_change="rerun")
    if numbers.open:
        with numbers:
            show_table(view.table(result))


@contextmanager
def _waiting() -> Iterator[Listener]:
    """The listener raises once the visitor has changed a control or left.

    A browser mounts a new page's controls and style only in a pause between updates, and starts
    that work afresh after each. So nothing here ticks, and the bar's pauses grow with the wait.
    """
    start = time.monotonic()
    due = start + _FIRST_SECONDS

    def draw(progress: Progress) -> None:
        nonlocal due
        if (now := time.monotonic()) > start + _FIRST_SECONDS:
            st.session_state.get("working")  # Here Streamlit ends a script that is not wanted.
        if now > due:
            due = now + min((now - start) / 3, _LONGEST_PAUSE)
            bar.progress(progress.done, progress.task)

    with st.container(key="working"), st.spinner("Computing…", width="stretch"):
        bar = st.empty()
        try:
            yield draw
        finally:
            bar.empty()


def _goes_on(done: float) -> bool:
    """Say how far a study has come, with a button that stops it. Any other click resumes it."""
    stopped = st.session_state.get("stop", False)
    with st.container(horizontal=True, vertical_alignment="bottom", wrap=False):
        st.progress(done, f"{'Stopped' if stopped else 'Still computing'}: {done:.0%} done")
        st.button("Go on" if stopped else "Stop", key="go-on" if stopped else "stop")
    return not stopped
