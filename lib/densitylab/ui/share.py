"""The panel that takes a view elsewhere. While it is closed, it computes nothing."""

import secrets
from base64 import b64encode
from collections.abc import Mapping, Sequence
from functools import partial
from urllib.parse import urljoin

import streamlit as st

from densitylab.errors import InputError
from densitylab.export.booktabs import view_table
from densitylab.export.captions import caption, command, file_stem, snippet
from densitylab.export.files import content
from densitylab.export.latex import latex_figure
from densitylab.export.panels import chosen
from densitylab.export.printing import WIDTHS, Look, Plate, plate
from densitylab.export.symbols import own_words
from densitylab.montecarlo import Stage
from densitylab.ui.mirror import mirror
from densitylab.ui.own_files import own_file
from densitylab.ui.served import component
from densitylab.ui.text import plain
from densitylab.views.base import Picture, View
from densitylab.views.codec import to_link

_ICON = ":material/download:"
_LOOKS = {
    "style": (
        {"journal": "Journal", "grey": "Journal, in grey"},
        "For SVG, PNG and PDF: serif type of 8 points, with symbols in italics.",
    ),
    "width": (
        {"needed": "As needed", "single": "One column", "double": "Two columns"},
        f"Of the figure and the LaTeX table: {WIDTHS['single']} mm or {WIDTHS['double']} mm.",
    ),
}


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
        _exports(view, stage.result, pictures)


def _exports[Result](view: View[Result], result: Result, pictures: Mapping[str, Picture]) -> None:
    name, shown = chosen(pictures, _choose_pictures(view.address, pictures) or None)
    look = _choose_look()
    _downloads(view, result, name, shown, look)
    try:
        table = view_table(view, result, look)
    except InputError as error:
        table = f"% {error}"
    texts = {
        "Caption": (caption(view, result, name, *shown), None),
        "LaTeX figure": (latex_figure(view, result, name, *shown, look=look), "latex"),
        "LaTeX table": (table, "latex"),
        "Python": (snippet(view, name, look), "python"),
        "Command": (command(view, name, look), "bash"),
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


def _choose_pictures(address: str, pictures: Mapping[str, Picture]) -> list[str]:
    """In the order in which they were picked."""
    picked: dict[str, list[str]] = st.session_state.setdefault("exported", {})
    names = [name for name in picked.get(address, [next(iter(pictures))]) if name in pictures]
    if len(pictures) > 1:
        mirror(
            st.pills,
            "Pictures to export",
            key=f"{address}-exported",
            value=names,
            choose=partial(picked.__setitem__, address),
            labels={name: name for name in pictures},
            selection_mode="multi",
            help="Several make one figure with panels (a), (b), in the order that you pick them. "
            "With none, you get the first.",
        )
        plain(" · ".join(f"{name}: {each.title}" for name, each in pictures.items()), "caption")
    return names


def _choose_look() -> Look:
    """It follows the visitor from page to page, since one article has one style."""
    picked: dict[str, str] = st.session_state.setdefault(
        "printed", {name: next(iter(options)) for name, (options, _) in _LOOKS.items()}
    )
    with st.container(horizontal=True):
        for name, (options, explanation) in _LOOKS.items():
            mirror(
                st.segmented_control,
                name.capitalize(),
                key=f"printed-{name}",
                value=picked[name],
                choose=partial(picked.__setitem__, name),
                labels=options,
                required=True,
                help=explanation,
            )
    return Look(picked["style"], picked["width"] if picked["width"] in WIDTHS else None)


def _downloads[Result](
    view: View[Result], result: Result, name: str, pictures: Sequence[Picture], look: Look
) -> None:
    from densitylab.export.chrome import NO_CHROME, has_chrome  # slow to import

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
                _save(kind, file_stem(view, name), plate(pictures, look, own_words(view)))
            except InputError as error:
                plain(str(error), "notice")


def _save(kind: str, stem: str, figure: Plate) -> None:
    """Not by a download button, which could not say why a PDF failed."""
    from densitylab.export.chrome import image

    data = {"kind": kind, "stem": stem, "click": secrets.token_hex(8)}
    if kind == "pdf":
        with st.spinner("Drawing the PDF…", show_time=True):
            data["pdf"] = b64encode(image(figure, kind)).decode()
    else:  # The visitor's browser draws these, so the server needs no Chrome.
        data["plate"] = figure.json()
    component("save")(data=data, width="content")
