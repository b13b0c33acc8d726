"""The dashboard's entry point: its look, its menu, and the choices that pages share."""

from pathlib import Path

import streamlit as st

from densitylab.ui import link
from densitylab.ui.contents import SECTIONS

ASSETS = Path(__file__).parent / "assets"


def main() -> None:
    st.set_page_config(page_icon=str(ASSETS / "icon.svg"), layout="wide")
    st.logo(str(ASSETS / "logo.svg"), size="large")
    st.html(ASSETS / "style.css")
    menu = {"": [st.Page("pages/home.py", title="Home", default=True)]}
    for section, entries in SECTIONS.items():
        menu[section] = [
            st.Page(entry.script, title=entry.name, icon=f":material/{entry.icon}:")
            for entry in entries
        ]
    page = st.navigation(menu, position="top")
    st.set_page_config(page_title=f"{page.title} · densitylab")
    link.follow(page.url_path)
    page.run()


# As a plain script, a deep link to a cold server would run the file in pages/ without this one.
app = st.App(main)
