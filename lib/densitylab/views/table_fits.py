"""The estimates and margins of a visitor's table, kept for as long as the table is."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from functools import cache, cached_property
from html import escape
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from densitylab.arrays import Floats, thinned
from densitylab.margins import Band, EmpiricalSet, Peaks, band, empirical_set, peaks
from densitylab.samples.prepare import Box, Prepared, TooSpreadOut, prepare
from densitylab.samples.read import choose_columns
from densitylab.samples.reading.columns import Column
from densitylab.samples.rows import Support
from densitylab.samples.table import Table
from densitylab.supnorm.fit import SupNormFit, fit_prepared
from densitylab.supnorm.tournament import Tournament
from densitylab.views.supnorm.criterion import Levels
from densitylab.views.supnorm.fitted import KEPT_POINTS, Backdrop
from densitylab.views.supnorm.sampled import DATASETS, load
from densitylab.views.words import position

EXAMPLE = "gapminder"

_NO_AVERAGE = (
    "There is no averaged estimate: the data lie in groups too far apart for its cells to resolve."
)
_MOST_VISITS = 45_000_000
"""For the picture of the criterion: each partition in it visits the windows of all the others."""


class Request(NamedTuple):
    columns: tuple[str, ...]
    support: tuple[tuple[float, ...], ...]
    """For each column its two ends, or nothing."""
    period: float | None
    counts: str
    degree: int

    @property
    def limits(self) -> Support:
        return None if self.period else [ends or None for ends in self.support]


@dataclass(frozen=True, eq=False)
class Fits:
    columns: tuple[str, ...]
    sample: Prepared
    backdrop: Backdrop
    notes: tuple[str, ...]
    partition: SupNormFit
    averaged: SupNormFit | None
    """None if the data are too spread out for its smaller cell budget."""
    unit: str
    """What the sample is made of: "rows", or "points" that a column of counts stands for."""
    crowded: Floats
    """The recorded row at which the last of the `estimates` is highest."""

    @property
    def estimates(self) -> list[SupNormFit]:
        return [self.partition, *filter(None, [self.averaged])]

    @property
    def box(self) -> Box:
        """The least one that holds both estimates. The averaged one may reach past the data."""
        boxes = [fit.box for fit in self.estimates]
        low, high = np.min([b.low for b in boxes], 0), np.max([b.high for b in boxes], 0)
        return Box(low, high, self.sample.box.periodic)

    @property
    def levels(self) -> Levels:
        return self.partition.candidate.model.levels

    @property
    def tournament(self) -> Tournament:
        assert self.partition.tournament is not None
        return self.partition.tournament

    def coordinate(self, axis: int, value: float) -> str:
        """A value of one column in words, as finely as that column's spread calls for."""
        side = self.sample.box.high[axis] - self.sample.box.low[axis]
        return position(value, float(side * (self.backdrop.points[:, axis].std() or 1)))

    def place(self, point: Floats) -> str:
        """A point in words: one number alone, or several in brackets."""
        inner = ", ".join(self.coordinate(axis, x) for axis, x in enumerate(point.tolist()))
        return inner if len(point) == 1 else f"({inner})"

    @cached_property
    def criteria(self) -> dict[Levels, float]:
        """Of all partitions or, where that would be slow, of those nearest the selected one."""
        models = [candidate.model for candidate in self.tournament.candidates]
        levels = [model.levels for model in models]
        count = _MOST_VISITS // sum(model.window_count for model in models)
        away = np.square(np.subtract(levels, self.levels)).sum(axis=1)
        nearest = sorted(np.argsort(away, kind="stable")[:count].tolist())
        values = self.tournament.criteria(nearest) / self.sample.box.volume
        return dict(zip((levels[p] for p in nearest), values.tolist(), strict=True))


@cache
def example_table() -> Table:
    columns = tuple(Column(str(name), x.to_numpy(float)) for name, x in load(EXAMPLE, 3).items())
    credit = f"Example data from the {DATASETS[EXAMPLE].credit}"
    return Table(EXAMPLE, "", columns, tuple(column.name for column in columns), (credit,))


class Margins(NamedTuple):
    """What the rows prove with no assumption but their independence."""

    band: Band
    peaks: Peaks | None
    ball: EmpiricalSet | None


_LATEST: WeakKeyDictionary[Table, dict[object, tuple[Hashable, Any]]] = WeakKeyDictionary()
"""Editing an assumption needs no new fit. The key is the visitor's own object, and goes with it."""


def _latest[Answer](compute: Callable[..., Answer], table: Table, *question: Hashable) -> Answer:
    answers = _LATEST.setdefault(table, {})
    latest = answers.get(compute)
    if latest is None or latest[0] != question:
        latest = answers[compute] = question, compute(table, *question)
    return latest[1]


def fits_of(table: Table, request: Request) -> Fits:
    return _latest(_fit, table, request)


def margins_of(table: Table, request: Request, alpha: float) -> Margins:
    return _latest(_margins, table, request, alpha)


def _fit(table: Table, request: Request) -> Fits:
    chosen = choose_columns(table, request.columns, request.counts)
    columns = chosen.columns[: len(request.columns)]
    sample = prepare(chosen, request.limits, period=request.period)
    partition = fit_prepared(sample, degree=request.degree)
    try:
        averaged = fit_prepared(sample, method="averaged")
        remarks = averaged.notes
    except TooSpreadOut:
        averaged, remarks = None, (_NO_AVERAGE,)
    points = sample.points
    drawn = np.random.default_rng(0).choice(len(points), min(len(points), KEPT_POINTS), False)
    labels = tuple(escape(name, quote=False) for name in columns)  # Plotly reads tags in a label.
    backdrop = Backdrop(points[drawn], sample.n, sample.box, labels, None, sample.atoms)
    notes = tuple(dict.fromkeys(partition.notes + remarks))
    unit = "points" if chosen.counts else "rows"
    rows = sample.box.wrap(thinned(chosen.values, KEPT_POINTS)[:, : len(columns)])
    crowded = rows[(averaged or partition).pdf(rows).argmax()]
    return Fits(columns, sample, backdrop, notes, partition, averaged, unit, crowded)


def _margins(table: Table, request: Request, alpha: float) -> Margins:
    chosen = choose_columns(table, request.columns, request.counts)
    given: dict[str, Any] = {"alpha": alpha, "support": request.limits, "period": request.period}
    fits = fits_of(table, request)
    # Each end that the data choose costs a row, and the ball needs one more to lie around.
    is_enough = fits.sample.n > 2 * len(fits.columns)
    return Margins(
        band(chosen, without=fits.sample.atoms, **given),
        peaks(chosen, **given) if len(fits.columns) == 1 else None,
        empirical_set(chosen, **given) if is_enough else None,
    )
