from functools import partial

import streamlit as st

from densitylab.ui import projector
from densitylab.ui.controls import control
from densitylab.ui.own_data import (
    column_controls,
    current,
    how_it_is_read,
    refuse,
    source,
    support_controls,
)
from densitylab.ui.own_files import file_controls
from densitylab.ui.page import framed
from densitylab.ui.share import download

own = current()
view = own.view


def controls() -> None:
    column_controls(own)
    if "position" not in view.unused():
        control(view, "position")
    control(view, "confidence")
    if view.confidence:
        for name in ("r", "B", "M", "radius", "split"):
            control(view, name)
    with st.expander("More settings", key="more"):
        control(view, "alpha")
        control(view, "degree")
        control(view, "period")
        support_controls(view)


def popover() -> None:
    with st.popover("Data and settings", key="settings"):
        file_controls(bool(view.file))
        controls()


buttons = popover if projector.is_on() else None
if not buttons:
    with st.sidebar:
        controls()

with framed(view, own.complaints, partial(source, own), buttons, partial(refuse, own)) as page:
    if "averaged" in page.pictures:
        page.side_by_side("cells", "averaged")
    elif "radii" in page.pictures:
        page.side_by_side("cells", "radii", widths=(5, 2))
    else:
        page.picture("cells")
    if {"averaged", "radii"} <= set(page.pictures):
        page.side_by_side("confidence", "radii", widths=(5, 2))
    elif "confidence" in page.pictures:
        page.picture("confidence")
    page.further("band", "criterion")
    download("The estimates on a grid (CSV)", view, page.result, "csv", None)
    how_it_is_read(own)
