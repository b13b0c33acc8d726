"""A picture's table: every point that it draws, in a dialog that is made only when asked for."""

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from densitylab.export.numbers import plain_label, plotted
from densitylab.ui.text import plain

_OPEN = "open-table"


def open_table(key: str) -> None:
    st.session_state[_OPEN] = key


def table_if_open(key: str, figure: go.Figure, title: str) -> None:
    if st.session_state.get(_OPEN) == key:
        _dialog(figure, title)


def _close() -> None:
    st.session_state.pop(_OPEN, None)


@st.dialog("The plotted points", width="large", on_dismiss=_close)
def _dialog(figure: go.Figure, title: str) -> None:
    plain(title, "picture-title")
    axes = {"x": figure.select_xaxes(), "y": figure.select_yaxes()}
    meanings = [
        f"{name}: {' or '.join(titles)}."
        for name, each in axes.items()
        if (titles := dict.fromkeys(plain_label(a.title.text) for a in each if a.title.text))
    ]
    plain(" ".join(meanings), "caption")
    table = plotted(figure)
    mixed = {name: str for name in "xy" if name in table and table[name].dtype == object}
    show_table(table.astype(mixed))


def show_table(table: pd.DataFrame) -> None:
    """To significant digits: Streamlit's four decimals would show a small number as 0."""
    digits = {
        str(name): st.column_config.NumberColumn(format="%.6g")
        for name in table.select_dtypes(float)
    }
    st.dataframe(table, hide_index=True, placeholder="", column_config=digits)
