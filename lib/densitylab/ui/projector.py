"""Projector mode: large type, no sidebar, previous and next by keyboard, and a QR code."""

from collections.abc import Callable
from urllib.parse import urlencode, urlsplit

import streamlit as st

from densitylab.locations import ASSETS
from densitylab.ui import link
from densitylab.ui.mirror import mirror
from densitylab.ui.served import component
from densitylab.ui.text import plain
from densitylab.views.codec import PROJECTOR_KEY
from densitylab.views.settings import Flag

_THIS_COMPUTER = ("localhost", "127.0.0.1", "::1", "0.0.0.0")

Move = Callable[[], None] | None


def is_on() -> bool:
    return Flag().parse(st.query_params.get(PROJECTOR_KEY, "")) is True


def heading(
    title: str, previous: Move, following: Move, *, always_moves: bool = False, buttons: Move = None
) -> None:
    """A page's title, as plain text, with the switch and the buttons that turn the page.

    Those show in projector mode, or with `always_moves`. A move is a callback.
    `buttons` draws the page's own before them.
    """
    on = is_on()
    with st.container(horizontal=True, vertical_alignment="center", key="heading"):
        plain(title, "title", tag="h1")
        if buttons:
            buttons()
        if on or always_moves:
            for name, move in (("Previous", previous), ("Next", following)):
                st.button(name, key=name.lower(), on_click=move, disabled=move is None)
        if on:
            code = st.popover("QR code", key="qr", on_change="rerun")
            if code.open:
                with code:
                    _qr_code()
        mirror(st.toggle, "Projector", key="projector-switch", value=on, choose=_switch)
    if on:
        st.html(ASSETS / "projector.css")
    if on or always_moves:
        component("keys")(key="keys")


def _switch(on: bool) -> None:
    if on:
        link.update({PROJECTOR_KEY: "yes"})
    else:
        link.drop(PROJECTOR_KEY)


def _qr_code() -> None:
    """For the class's own screens, so it leaves projector mode out."""
    import segno

    choices = {name: text for name, text in st.query_params.items() if name != PROJECTOR_KEY}
    address = f"{st.context.url}?{urlencode(choices, safe=',:')}".removesuffix("?")
    try:
        image = segno.make_qr(address).png_data_uri(scale=8, light="white")
    except segno.DataOverflowError:
        plain("This link is too long for a QR code.", "notice")
        return
    picture, words = st.columns((4, 3), vertical_alignment="center")
    picture.html(f'<img class="dl-qr" src="{image}" alt="QR code of the link beside it">')
    with words:
        plain(address, "address")
        if urlsplit(address).hostname in _THIS_COMPUTER:
            plain(
                "This address works only on this computer. For a class, start densitylab with "
                "--address 0.0.0.0, and open it here by this computer's network name.",
                "notice",
            )
