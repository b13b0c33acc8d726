"""Plain text on a page. It is escaped, so nothing that came from a user can become markup."""

import re
from html import escape

import streamlit as st


def plain(text: str, style: str, tag: str = "p") -> None:
    """`style` is a class of assets/style.css, without its "dl-"."""
    role = ' role="status"' if style == "notice" else ""
    unbroken = re.sub(" ([=×]) ", r"&nbsp;\1&nbsp;", escape(text))
    st.html(f'<{tag} class="dl-{style}"{role}>{unbroken}</{tag}>')
