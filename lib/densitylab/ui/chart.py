"""Pictures on a page, through assets/scripts/chart.js, and tables of numbers.

`st.plotly_chart` builds a chart afresh whenever its figure changes. Updating it in place is about
twice as quick, does not flicker, and keeps the visitor's zoom.
"""

import math
from collections.abc import Callable, Collection
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from densitylab.export.numbers import picture_table, to_csv
from densitylab.ui import projector
from densitylab.ui.scenes import following
from densitylab.ui.served import component
from densitylab.ui.text import plain
from densitylab.views.base import Picture, View
from densitylab.views.scene import scene_picture


def show_picture(
    view: View[Any],
    name: str | None,
    picture: Picture,
    key: str,
    *,
    movable: Collection[str] | None = None,
    screen: str = "",
    **listeners: Callable[[Any], None],
) -> None:
    """Draw `picture`, and while a control is held the one called `name` in the view's scenes.

    Without a name it stays as it is. Its handle may move the `movable` settings, or by default
    any. `screen` names a lesson's step: a zoom lasts while it stays the same, and the chart fills
    a tall window. A listener called `click` is given the first item of the clicked point's
    `customdata`, and one called `turn` the camera's new place after a surface has been turned.
    """

    def tell(event: str) -> None:
        if event in listeners and (value := st.session_state.get(key, {}).get(event)) is not None:
            listeners[event](value)

    data = following(view) | {
        "picture": name,
        "shown": scene_picture(view, picture),
        "movable": list(view.settings() if movable is None else movable),
        "screen": screen,
        "listeners": list(listeners),
        "large": projector.is_on(),
    }
    callbacks: dict[str, Any] = {f"on_{e}_change": partial(tell, e) for e in ("table", *listeners)}
    events = component("chart")(key=key, data=data, **callbacks)
    _table_if_open(key, picture, asked=bool(events.get("table")))


def show_table(table: pd.DataFrame) -> None:
    """To significant digits: Streamlit's four decimals would show a small number as 0."""
    digits = {
        str(name): st.column_config.NumberColumn(format=f"%.{_digits(table[name])}g")
        for name in table.select_dtypes(float)
    }
    st.dataframe(table, hide_index=True, placeholder="", column_config=digits)


def _table_if_open(key: str, picture: Picture, asked: bool) -> None:
    """Once asked for, the table stays while a study fills in, but never outlives its screen.

    The only record that it is open is the state of its own button. That is keyed by the address,
    and Streamlit forgets it as soon as a page is drawn without it.
    """
    button = f"{key}-table?{st.query_params.to_dict()}"
    if asked or button in st.session_state:
        closed = partial(st.session_state.pop, button, None)
        st.dialog("The plotted points", width="large", on_dismiss=closed)(_table)(picture, button)


def _table(picture: Picture, button: str) -> None:
    plain(picture.title, "picture-title")
    table = picture_table(picture)
    mixed = [name for name in table if table[name].dtype == object]  # names among numbers
    show_table(table.astype(dict.fromkeys(mixed, str)))
    st.download_button(
        "This table (CSV)",
        partial(to_csv, table),
        "plotted-points.csv",
        key=button,
        on_click="ignore",
        icon=":material/download:",
    )


def _digits(column: pd.Series) -> int:
    """Six, and more for values that lie close together and far from zero."""
    finite = column[np.isfinite(column)]
    spread = finite.max() - finite.min()
    if not spread > 0:
        return 6
    return min(6 + max(int(math.log10(finite.abs().max() / spread)), 0), 15)
