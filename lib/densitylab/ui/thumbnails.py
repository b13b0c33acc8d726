"""Small pictures that lead to a page or a lesson. docs/pictures.py draws them."""

from collections.abc import Iterable

import streamlit as st

from densitylab.ui.contents import MenuItem
from densitylab.ui.served import FILES, FOLDER


def thumbnail(*names: str) -> None:
    """The first of these that there is a picture for. The words beside it say what it shows."""
    file = next(file for name in names if (file := f"{name}.webp") in FILES)
    st.html(f'<img class="dl-thumbnail" src="{FOLDER}/{file}" alt="">')


def page_cards(entries: Iterable[MenuItem], key: str) -> None:
    """The whole of each card is a link."""
    with st.container(key=f"cards-{key}"):
        for entry in entries:
            with st.container(border=True, gap=None):
                thumbnail(entry.address)
                st.page_link(entry.script, label=f"**{entry.name}** {entry.question}")
