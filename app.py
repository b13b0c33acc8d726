"""The dashboard's entry point: its look, its menu, and the choices that pages share."""

import gc

import streamlit as st
from threadpoolctl import threadpool_limits

from densitylab.locations import ASSETS
from densitylab.ui import link
from densitylab.ui.contents import SECTIONS
from densitylab.ui.internals import page_routes, stay_offline
from densitylab.ui.scenes import SCENE_ROUTE
from densitylab.ui.served import FILE_ROUTE
from densitylab.ui.traffic import serving


def main() -> None:
    st.set_page_config(page_icon=str(ASSETS / "icon.svg"), layout="wide")
    st.logo(str(ASSETS / "logo.svg"), size="large")
    st.html(ASSETS / "style.css")
    menu = {
        section: [st.Page(e.script, title=e.name, icon=f":material/{e.icon}:") for e in entries]
        for section, entries in SECTIONS.items()
    }
    menu[""].insert(0, st.Page("pages/home.py", title="Home", default=True))
    page = st.navigation(menu, position="top")
    st.set_page_config(page_title=f"{page.title} · densitylab")
    link.follow(page.url_path)
    with serving():
        page.run()


# The matrices here are small, so BLAS threads would only spin on cores that visitors need.
threadpool_limits(1, user_api="blas")
stay_offline()
# What is imported stays, so a full collection need not halt every visitor to look through it.
gc.freeze()

addresses = ["", *(entry.address for entries in SECTIONS.values() for entry in entries)]
# As a plain script, a deep link to a cold server would run the file in pages/ without this one.
app = st.App(main, routes=[FILE_ROUTE, SCENE_ROUTE, *page_routes(addresses)])
