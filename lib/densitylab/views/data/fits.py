"""From chosen columns of a table to both estimates."""

from dataclasses import dataclass
from functools import cache
from html import escape
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from densitylab.arrays import Floats
from densitylab.samples.prepare import Box, Prepared, prepare
from densitylab.samples.read import Sample, choose_columns
from densitylab.samples.table import Column, Table
from densitylab.supnorm.averaged import selection as averaged
from densitylab.supnorm.candidates import depth_limit
from densitylab.supnorm.contest import full_contest
from densitylab.supnorm.one_model import Candidate
from densitylab.views.supnorm.criterion import Levels
from densitylab.views.supnorm.datasets import DATASETS, load
from densitylab.views.supnorm.fitted import MOST_POINTS, Scene

EXAMPLE = "gapminder"


class Request(NamedTuple):
    columns: tuple[str, ...]
    support: tuple[tuple[float, ...], ...]
    """For each column its two ends, or nothing."""
    period: float | None
    degree: int


@dataclass(frozen=True, eq=False)
class Fits:
    columns: tuple[str, ...]
    sample: Prepared
    scene: Scene
    notes: tuple[str, ...]
    levels: list[Levels]
    criteria: Floats
    partition: Candidate
    averaged: Candidate


@cache
def example_table() -> Table:
    columns = tuple(Column(str(name), x.to_numpy(float)) for name, x in load(EXAMPLE, 3).items())
    return Table(EXAMPLE, "", columns, (f"Example data from the {DATASETS[EXAMPLE].credit}",))


_LATEST: WeakKeyDictionary[Table, tuple[Request, Fits]] = WeakKeyDictionary()
"""Editing an assumption needs no new fit. The key is the visitor's own object, and goes with it."""


def fits_of(table: Table, request: Request) -> Fits:
    latest = _LATEST.get(table)
    if latest is None or latest[0] != request:
        latest = _LATEST[table] = request, _fit(choose_columns(table, request.columns), request)
    return latest[1]


def _fit(chosen: Sample, request: Request) -> Fits:
    if request.period is None:
        sample = prepare(chosen.frame, [ends or None for ends in request.support])
    else:
        sample = _wrapped(chosen, request.period)
    points, n, d = sample.points, sample.n, len(chosen.columns)
    degrees = (request.degree,) * d
    contest = full_contest(points, n, degrees, "calibrated")
    partition = contest.candidates[contest.winner()]
    smooth = averaged.select_averaged(points, n, (averaged.DEGREE,) * d, 1.0)
    notes = chosen.notes + sample.notes
    if sum(partition.model.levels) == depth_limit(degrees) or averaged.is_finest(smooth):
        notes += ("An estimate is as fine as the cell budget allows: finer detail may be lost.",)
    drawn = np.random.default_rng(0).choice(len(points), min(len(points), MOST_POINTS), False)
    # Plotly reads tags in a label.
    labels = tuple(escape(name, quote=False) for name in chosen.columns)
    return Fits(
        chosen.columns,
        sample,
        Scene(points[drawn], n, sample.box, labels, None),
        notes,
        [candidate.model.levels for candidate in contest.candidates],
        contest.criteria() / sample.box.volume,
        partition,
        smooth,
    )


def _wrapped(chosen: Sample, period: float) -> Prepared:
    """Angles on [0, period). A rounded value at the seam is spread over both of its sides."""
    d = len(chosen.columns)
    roomy = prepare(chosen.frame % period, [(-period, 2 * period)] * d)
    box = Box(np.zeros(d), np.full(d, period))
    return Prepared(3 * roomy.points % 1, roomy.n, box, roomy.notes)
