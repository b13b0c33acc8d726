"""Plain text on a page. It is escaped, so nothing that came from a user can become markup."""

from html import escape

import streamlit as st

from densitylab.views.words import unbroken


def plain(text: str, style: str, tag: str = "p") -> None:
    """`style` is a class of assets/style.css, without its "dl-"."""
    role = ' role="status"' if style == "notice" else ""
    st.html(f'<{tag} class="dl-{style}"{role}>{escape(unbroken(text))}</{tag}>')
