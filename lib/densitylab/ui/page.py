"""The frame that every view's page has. A page script lays out its pictures inside it."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, Generic

import streamlit as st

from densitylab.errors import InputError
from densitylab.ui.chart import chart
from densitylab.ui.controls import control
from densitylab.ui.results import next_stage
from densitylab.ui.share import share_panel
from densitylab.ui.text import plain
from densitylab.views.base import Picture, Result, View
from densitylab.views.codec import decode
from densitylab.views.settings import SHARED

_BADGES = {
    "exact": "green",
    "numerical": "blue",
    "Monte Carlo": "violet",
    "calibrated": "orange",
    "rate only": "gray",
}


@dataclass(frozen=True)
class Page(Generic[Result]):
    view: View[Result]
    result: Result
    pictures: dict[str, Picture]

    def picture(self, name: str, *, on_click: Callable[[Any], None] | None = None) -> None:
        show_picture(self.pictures[name], f"{self.view.address}-picture-{name}", on_click)

    def side_by_side(self, *names: str, widths: Sequence[float] | None = None) -> None:
        for name, column in zip(names, st.columns(widths or len(names), gap="medium"), strict=True):
            with column:
                self.picture(name)


def show_picture(picture: Picture, key: str, on_click: Callable[[Any], None] | None = None) -> None:
    plain(picture.title, "picture-title")
    chart(picture.figure, picture.title, key, on_click)
    plain(picture.caption, "caption")


@contextmanager
def view_page(view_type: type[View[Result]], *in_sight: str) -> Iterator[Page[Result]]:
    """Read the link, draw the controls and the summary, and after the pictures, the explanation.

    The shared controls and those named stay in sight. The rest are folded away.
    """
    view, complaints = decode(view_type, st.query_params.to_dict())
    with st.sidebar:
        _controls(view, in_sight)
    with framed(view, complaints) as page:
        yield page


@contextmanager
def framed(view: View[Result], complaints: Sequence[str]) -> Iterator[Page[Result]]:
    """All of `view_page` but the link and the controls, for a page that lays out its own."""
    st.title(view.title, anchor=False)
    # One slot for all that comes and goes, so that the pictures below are updated in place.
    with st.container(gap="xsmall"):
        for complaint in complaints:
            plain(complaint, "notice")
        try:
            with st.container(key="working"), st.spinner("Computing…", show_time=True):
                stage = next_stage(view)
        except InputError as error:
            plain(str(error), "notice")
            st.stop()
        plain(view.summary(stage.result), "summary")
        if stage.done < 1:
            st.progress(stage.done, f"Still computing: {stage.done:.0%} done")
    pictures = view.figures(stage.result)
    yield Page(view, stage.result, pictures)
    share_panel(view, stage, pictures)
    _explanation(view, stage.result)
    if stage.done < 1:
        st.rerun()


def _controls(view: View[Any], in_sight: Sequence[str]) -> None:
    settings, unused = view.settings(), view.unused()
    shared = [name for name in SHARED if name in settings]
    own = [
        name for name, s in settings.items() if not (s.picked or name in unused or name in SHARED)
    ]
    for name in shared + [name for name in in_sight if name in own]:
        control(view, name)
    if folded := [name for name in own if name not in in_sight]:
        with st.expander("More settings"):
            for name in folded:
                control(view, name)
    if idle := [name for name in SHARED if name not in settings or name in unused]:
        plain(f"Not used here: {', '.join(idle)}. Other pages keep your choice.", "caption")


def _explanation(view: View[Result], result: Result) -> None:
    st.header("Behind the picture", anchor=False)
    st.latex(view.formula)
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
        numbers.dataframe(view.table(result), hide_index=True)
