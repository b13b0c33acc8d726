"""The data page's view, made from the link and the visitor's file, and its columns' controls."""

import math
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

import streamlit as st

from densitylab.errors import InputError
from densitylab.samples.preview import account
from densitylab.samples.read import choose_columns, find_column
from densitylab.samples.reading.options import Ambiguous
from densitylab.samples.table import Table
from densitylab.ui import link, projector
from densitylab.ui.mirror import mirror
from densitylab.ui.own_files import OwnFile, file_controls, own_file
from densitylab.ui.own_reading import ask, reading_panel
from densitylab.ui.text import plain
from densitylab.views.codec import decode
from densitylab.views.data.view import AXES, Data
from densitylab.views.table_fits import example_table

_PICKED = (*AXES, "counts")


class Own(NamedTuple):
    view: Data
    complaints: list[str]
    file: OwnFile | None = None
    table: Table | None = None
    refusal: InputError | None = None
    """Why the file gives no sample. The view then has no upload, and so does not run."""


def current() -> Own:
    view, complaints = decode(Data, st.query_params.to_dict())
    if (file := own_file(view.file)) is None:
        if view.file:
            return Own(view, complaints)
        table = example_table()
        view = view if view.columns else replace(view, x=table.measured[0])
        return Own(view, complaints, None, table)
    try:
        outcome = file.read(view.reading)
    except InputError as error:  # an option that is misspelt
        outcome = error
    if isinstance(outcome, InputError):
        return Own(view, complaints, file, None, outcome)
    try:
        view = replace(view, upload=outcome)
        faults = [find_column(outcome, name).fault for name in view.in_use]
    except InputError as error:
        faults = [error]
    fault = next(filter(None, faults), None)
    return Own(replace(view, upload=None) if fault else view, complaints, file, outcome, fault)


def source(own: Own) -> None:
    """On the page itself, since a phone keeps the sidebar out of sight."""
    if projector.is_on():
        return
    file_controls(bool(own.view.file))
    said = []
    if own.file and own.file.is_unexpected:
        said.append("This is not the file that the link asked for, so it has started afresh.")
    if own.view.upload:
        said.append(f"{account(own.view.upload)} Its first and last rows are shown further down.")
    with st.container(gap=None):
        if said:
            plain(" ".join(said), "caption")


def refuse(own: Own, error: InputError) -> None:
    """In place of the pictures: the cause or the question, and the means to mend it."""
    if own.file is None:
        waiting = "A link holds no data. Give the file again, by uploading or pasting it."
        plain(waiting if own.view.file else str(error), "notice")
    elif isinstance(own.refusal, Ambiguous):
        ask(own.view, own.file, own.refusal)
        reading_panel(own.view, own.file, own.table, asked=own.refusal.option)
    else:
        plain(f"There is no estimate from {own.file.name!r}. {own.refusal or error}", "notice")
        how_it_is_read(own)


def how_it_is_read(own: Own) -> None:
    if own.file:
        reading_panel(own.view, own.file, own.table)


def column_controls(own: Own) -> None:
    if own.table is None:
        return
    view = own.view

    def choose(axis: str, name: str) -> None:
        link.drop(f"{axis}_support")
        link.update({each: getattr(link.latest(view), each) for each in _PICKED} | {axis: name})

    numeric = [column.name for column in own.table.columns if column.values is not None]
    for k, axis in enumerate(_PICKED):
        name = getattr(view, axis)
        free = [each for each in numeric if each not in view.in_use or each == name]
        if axis == "counts":
            if not (name or (view.upload and free)):
                continue
        elif k and not (name or getattr(view, AXES[k - 1])):
            continue
        options = list(dict.fromkeys(["", *free, name] if k else [*free, name]))
        mirror(
            st.selectbox,
            view.settings()[axis].label,
            key=f"data-{axis}-{hash(tuple(numeric))}",
            value=name,
            choose=partial(choose, axis),
            options=options,
            format_func=lambda option: option or "(none)",
            help=view.settings()[axis].help,
        )


def support_controls(view: Data) -> None:
    """For each column, a switch and its two ends, which start at the column's range."""
    if view.period != "no" or (view.file and not view.upload):
        return
    for axis, ordinal in zip(AXES, ("first", "second", "third"), strict=True):
        if not getattr(view, axis):
            continue
        name = f"{axis}_support"
        ends, choose = getattr(view, name), partial(link.choose, view, name)
        mirror(
            st.toggle,
            f"Known support of the {ordinal} column" if len(view.axes) > 1 else "Known support",
            key=f"data-{name}",
            value=bool(ends),
            choose=partial(_switch, view, axis, choose),
            help=view.settings()[name].help,
        )
        if ends:
            for k, (label, place) in enumerate(zip(("From", "To"), st.columns(2), strict=True)):
                mirror(
                    place.number_input,
                    label,
                    key=f"data-{name}-{k}",
                    value=float(ends[k]) if math.isfinite(ends[k]) else None,
                    placeholder="open",
                    choose=partial(_move, view, name, k),
                    format="%.10g",
                )


def _switch(view: Data, axis: str, choose: Callable[[Any], None], known: bool) -> None:
    ends: tuple[float, ...] = ()
    if known:
        with suppress(InputError):  # The page says what is wrong with the column.
            values = choose_columns(view.source_table(), getattr(view, axis)).values
            ends = float(values.min()), float(values.max())
    choose(ends)


def _move(view: Data, name: str, k: int, end: float) -> None:
    """An end that passes the other takes it along."""
    ends = getattr(link.latest(view), name) or getattr(view, name)
    low, high = (end, ends[1]) if k == 0 else (ends[0], end)
    width = ends[1] - ends[0] if math.isfinite(ends[1] - ends[0]) else 1
    if low >= high:
        low, high = (end, end + width) if k == 0 else (end - width, end)
    link.choose(view, name, (low, high))
