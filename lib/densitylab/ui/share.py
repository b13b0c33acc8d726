"""The panel that takes a view elsewhere. While it is closed, it computes nothing."""

import secrets
from base64 import b64encode
from collections.abc import Mapping
from functools import partial
from typing import Any
from urllib.parse import urljoin

import plotly.graph_objects as go
import streamlit as st

from densitylab.errors import InputError
from densitylab.export.captions import caption, command, file_stem, snippet
from densitylab.export.files import content
from densitylab.export.latex import latex_figure
from densitylab.export.printing import PNG_SCALE, for_print
from densitylab.montecarlo import Stage
from densitylab.ui.mirror import mirror
from densitylab.ui.own_files import own_file
from densitylab.ui.served import component
from densitylab.ui.text import plain
from densitylab.views.base import Picture, View
from densitylab.views.codec import to_link

_ICON = ":material/download:"


def share_panel[Result](
    view: View[Result], stage: Stage[Result], pictures: Mapping[str, Picture]
) -> None:
    panel = st.expander(
        "Share, export and cite", icon=":material/share:", key="share", on_change="rerun"
    )
    if not panel.open:
        return
    with panel:
        plain("A link to these numbers", "picture-title")
        st.code(urljoin(st.context.url or "", to_link(view)), language=None, wrap_lines=True)
        if view.own_file:
            plain("It holds the settings and the columns' names, and asks for the file.", "caption")
            _offer_pasted(view.own_file.digest)
        if stage.done < 1:
            plain("Figures and numbers can be exported once the study is done.", "caption")
            return
        name = _choose_picture(view.address, pictures)
        _downloads(view, stage.result, name, pictures[name])
        texts = {
            "Caption": (caption(view, stage.result, name, pictures[name]), None),
            "LaTeX": (latex_figure(view, stage.result, name, pictures[name]), "latex"),
            "Python": (snippet(view, name), "python"),
            "Command": (command(view, name), "bash"),
        }
        for tab, (text, language) in zip(st.tabs(list(texts)), texts.values(), strict=True):
            tab.code(text, language=language, wrap_lines=True)


def download[Result](
    label: str, view: View[Result], result: Result, kind: str, name: str | None
) -> None:
    """A button whose file is made when it is clicked. Without `name`, it is the view's table."""
    st.download_button(
        label,
        partial(content, view, result, kind, name),
        f"{file_stem(view, name or 'table')}.{kind}",
        on_click="ignore",
        icon=_ICON,
    )


def _offer_pasted(digest: str) -> None:
    if (file := own_file(digest)) and file.is_pasted:
        label = f"Your pasted numbers, as {file.name}"
        st.download_button(label, lambda: file.content, file.name, on_click="ignore", icon=_ICON)
        plain("The Python snippet and the command read that file.", "caption")


def _choose_picture(address: str, pictures: Mapping[str, Picture]) -> str:
    chosen: dict[str, str] = st.session_state.setdefault("exported", {})
    name = chosen[address] if chosen.get(address) in pictures else next(iter(pictures))
    mirror(
        st.selectbox,
        "Figure to export",
        key=f"{address}-exported",
        value=name,
        choose=partial(chosen.__setitem__, address),
        labels={name: f"{name}: {picture.title}" for name, picture in pictures.items()},
    )
    return name


def _downloads[Result](view: View[Result], result: Result, name: str, picture: Picture) -> None:
    from densitylab.export.chrome import NO_CHROME, has_chrome  # Kaleido is slow to import

    with st.container(horizontal=True, gap="xsmall"):
        clicked = [kind for kind in ("svg", "png") if st.button(kind.upper(), icon=_ICON)]
        if not has_chrome():
            st.button("PDF needs Chrome", icon=_ICON, disabled=True, help=NO_CHROME)
        elif st.button("PDF", icon=_ICON):
            clicked.append("pdf")
        download("HTML", view, result, "html", name)
        download("Plotted points (CSV)", view, result, "csv", name)
        download("Table (CSV)", view, result, "csv", None)
    with st.container(gap=None):
        for kind in clicked:
            try:
                _save(kind, file_stem(view, name), for_print(picture.figure))
            except InputError as error:
                plain(str(error), "notice")


def _save(kind: str, stem: str, figure: go.Figure) -> None:
    """Not by a download button, which could not say why a PDF failed."""
    from densitylab.export.chrome import image

    data: dict[str, Any]
    if kind == "pdf":
        with st.spinner("Drawing the PDF…", show_time=True):
            data = {"pdf": b64encode(image(figure, kind)).decode(), "name": f"{stem}.pdf"}
    else:  # The visitor's browser draws these, so the server needs no Chrome.
        options = {"format": kind, "filename": stem, "scale": PNG_SCALE if kind == "png" else 1}
        data = {"figure": figure.to_json(), "options": options}
    component("save")(data=data | {"click": secrets.token_hex(8)}, width="content")
