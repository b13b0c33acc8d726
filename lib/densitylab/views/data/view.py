"""The settings of the `data` view, the fits that they ask for, and its words."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from functools import cache, cached_property, partial
from html import escape
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd

from densitylab.arrays import Floats, mesh
from densitylab.errors import InputError, listed
from densitylab.samples.prepare import Prepared, TooSpreadOut, prepare
from densitylab.samples.read import choose_columns, counts_column, default_columns
from densitylab.samples.reading.columns import Column
from densitylab.samples.reading.options import OPTIONS, Reading
from densitylab.samples.table import Table
from densitylab.supnorm.fit import SupNormFit, fit_prepared
from densitylab.supnorm.tournament import Tournament
from densitylab.views.base import Picture, Standing, View
from densitylab.views.data.figures import Margin, criterion_picture, estimate_pictures
from densitylab.views.deferred import DeferredPictures
from densitylab.views.settings import SEED, Choice, Flag, FreeText, Limits, Number, Setting
from densitylab.views.supnorm.criterion import Levels
from densitylab.views.supnorm.fitted import KEPT_POINTS, Backdrop
from densitylab.views.supnorm.sampled import DATASETS, DEGREE, load
from densitylab.views.wasserstein.stated import NO_GUARANTEE, advice, stop_from, stops
from densitylab.views.words import cells, number, position
from densitylab.wasserstein.assumptions import Conflict
from densitylab.wasserstein.confidence import LEAST_POINTS, confidence_set

EXAMPLE = "gapminder"

_NO_AVERAGE = (
    "There is no averaged estimate: the data lie in groups too far apart for its cells to resolve."
)
_MOST_VISITS = 45_000_000
"""For the picture of the criterion: each partition in it visits the windows of all the others."""

AXES = ("x", "y", "z")
SUPPORTS = tuple(f"{axis}_support" for axis in AXES)
_PERIODS = {"no": None, "radians": math.tau, "degrees": 360.0, "hours": 24.0, "turns": 1.0}
_GRID_SIDES = {1: (512, 2**18), 2: (128, 512), 3: (32, 64)}
"""By dimension, the fewest and the most points along an axis of the table's grid."""

_COLUMN = Setting("Column", FreeText(), "A column of numbers, by its name in the file.")
_SUPPORT = Setting("Support", Limits(), "The ends between which the column is known to lie.")


class Request(NamedTuple):
    columns: tuple[str, ...]
    support: tuple[tuple[float, ...], ...]
    """For each column its two ends, or nothing."""
    period: float | None
    counts: str
    degree: int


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

    @property
    def estimates(self) -> list[SupNormFit]:
        return [self.partition, *filter(None, [self.averaged])]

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


_LATEST: WeakKeyDictionary[Table, tuple[Request, Fits]] = WeakKeyDictionary()
"""Editing an assumption needs no new fit. The key is the visitor's own object, and goes with it."""


def fits_of(table: Table, request: Request) -> Fits:
    latest = _LATEST.get(table)
    if latest is None or latest[0] != request:
        latest = _LATEST[table] = request, _fit(table, request)
    return latest[1]


def _fit(table: Table, request: Request) -> Fits:
    chosen = choose_columns(table, request.columns, request.counts)
    columns = chosen.columns[: len(request.columns)]
    support = None if request.period else [ends or None for ends in request.support]
    sample = prepare(chosen, support, period=request.period)
    partition = fit_prepared(sample, degree=request.degree)
    try:
        averaged = fit_prepared(sample, method="averaged")
        remarks = averaged.notes
    except TooSpreadOut:
        averaged, remarks = None, (_NO_AVERAGE,)
    points = sample.points
    drawn = np.random.default_rng(0).choice(len(points), min(len(points), KEPT_POINTS), False)
    labels = tuple(escape(name, quote=False) for name in columns)  # Plotly reads tags in a label.
    backdrop = Backdrop(points[drawn], sample.n, sample.box, labels, None)
    notes = tuple(dict.fromkeys(partition.notes + remarks))
    unit = "points" if chosen.counts else "rows"
    return Fits(columns, sample, backdrop, notes, partition, averaged, unit)


class DataResult(NamedTuple):
    fits: Fits
    margin: Margin | None


@dataclass(frozen=True, kw_only=True)
class Data(View[DataResult]):
    address = "data"
    title = "Your own data"
    source = (
        "Maillard (2022), Section 4: each dyadic partition of the box enters its own fit, and the "
        "one whose worst duel is mildest wins. The averaged estimate is our extension, with no "
        "theorem: it averages fits over shifts of a partition, and the same duels choose its "
        "width.\n\n"
        "The confidence set follows Deo and Randrianarisoa, Theorem 4. Half of the rows give its "
        "centre, and the other half estimate that centre's error. It holds only under the stated "
        "assumptions, which data can refute but never confirm."
    )
    equation = (
        r"\hat p = \arg\min_p \Big\{ \max_q \big[T(p,q) - \mathrm{pen}(q)\big] + \mathrm{pen}(p) "
        r"\Big\}, \qquad C_n = \big\{ g : \|g - \tilde f_n\|_{H^{-1,\delta}} \le R_n \big\}"
    )

    upload: Table | None = field(default=None, repr=False)
    file: str = Setting(
        "File", FreeText(), "The SHA-256 of the file, by which a link knows it again."
    ).default("")
    sep: str = Setting("Separator", FreeText(), "What stands between the columns.").default("")
    decimal: str = Setting(
        "Decimal mark", FreeText(), "The other of the two marks may then group thousands."
    ).default("")
    header: str = Setting(
        "Header row", FreeText(), "The line that holds the columns' names. You may type its number."
    ).default("")
    sheet: str = Setting(
        "Sheet", FreeText(), "Unless you choose, it is the sheet with the most numbers."
    ).default("")
    encoding: str = Setting(
        "Encoding", FreeText(), "Try another if the letters in the names look wrong."
    ).default("")
    x: str = _COLUMN.default("")
    y: str = _COLUMN.default("", label="Second column")
    z: str = _COLUMN.default("", label="Third column")
    counts: str = Setting(
        "Counts",
        FreeText(),
        "For a frequency table, the column that says how often each row occurs.",
    ).default("")
    period: str = Setting(
        "Angles or times of day",
        Choice({"no": "No"} | {k: f"In {k}" for k in _PERIODS if k != "no"}),
        "Wraps every chosen column onto one turn. The averaged estimate and the confidence set "
        "then join the two ends. For the partition, they meet at an edge between two cells.",
    ).default("no")
    x_support: tuple[float, ...] = _SUPPORT.default(())
    y_support: tuple[float, ...] = _SUPPORT.default(())
    z_support: tuple[float, ...] = _SUPPORT.default(())
    degree: int = DEGREE.default(1, help="Of the partition's fit. " + DEGREE.help)
    position: float = Setting(
        "Slice along the third column",
        Number(0, 1, 0.05),
        "Where the box is cut, from its low end to its high end.",
        display_only=True,
    ).default(0.5)
    confidence: bool = Setting(
        "Confidence set", Flag(), "A margin of error in Wasserstein distance, under assumptions."
    ).default(False)
    r: float = Setting(
        "Assumed smoothness r",
        lambda view: Number(0.25, 1 if view.period == "no" else 4, 0.25),
        "The least smoothness that you assume. Off a circle the basis is Haar's, which carries 1.",
    ).default(0.5)
    B: float = Setting(
        "Assumed norm B",
        Number(1, 1000, log=True),
        "A bound on the density's norm at that smoothness. The flat density has norm 1.",
    ).default(5.0)
    M: float = Setting(
        "Assumed height M",
        Number(1, 10**4, log=True),
        "A bound on the density, as a multiple of the flat density on the box.",
    ).default(10.0)
    alpha: float = Setting(
        "Chance of a miss α", Number(0.001, 0.5, log=True), "0.05 gives 95% confidence."
    ).default(0.05)
    radius: str = Setting(
        "Radius",
        Choice({"honest": "Honest", "sharp": "Sharp"}),
        "The honest radius holds at every n. The sharp one is smaller, and approximate.",
    ).default("honest")
    split: int = SEED.default(0, label="Seed of the split", help="Decides which rows form a half.")

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.upload:
            for name, text in {"file": self.upload.digest, **self.upload.given.stated}.items():
                object.__setattr__(self, name, getattr(self, name) or text)
        if self.upload and not self.columns:
            object.__setattr__(self, "counts", self.counts or counts_column(self.upload) or "")
            object.__setattr__(self, "x", default_columns(self.upload, self.counts)[0])

    @classmethod
    def settings(cls) -> dict[str, Setting]:
        return {each.name: each.metadata["setting"] for each in fields(cls) if each.metadata}

    @property
    def own_file(self) -> Table | None:
        return self.upload

    @property
    def reading(self) -> Reading:
        return Reading.of(**{name: getattr(self, name) for name in OPTIONS})

    @property
    def axes(self) -> list[str]:
        """Those of x, y and z that name a column."""
        return [axis for axis in AXES if getattr(self, axis)]

    @property
    def columns(self) -> tuple[str, ...]:
        return tuple(getattr(self, axis) for axis in self.axes)

    @property
    def in_use(self) -> tuple[str, ...]:
        return (*self.columns, self.counts) if self.counts else self.columns

    def unused(self) -> set[str]:
        unused = set() if self.confidence else {"r", "B", "M", "alpha", "radius", "split"}
        if self.period != "no":
            unused |= set(SUPPORTS)
        return unused | ({"position"} if len(self.columns) < 3 else set())

    def source_table(self) -> Table:
        """The upload, or the example if the view names no file."""
        if self.upload is None and self.file:
            raise InputError(
                "These settings were made from a file, and a link holds no data. Give the file "
                "again: upload or paste it on the page, or add --data FILE to the command."
            )
        if self.upload and self.upload.digest != self.file:
            raise InputError(
                "This is not the file that the settings were made from. To use it anyway, empty "
                "the setting called file (file= in a command)."
            )
        if self.upload and self.upload.given != self.reading:
            raise InputError("Give read_table the same options for the file as the view has.")
        return self.upload or example_table()

    def run(self) -> DataResult:
        table, period = self.source_table(), _PERIODS[self.period]
        support = tuple(getattr(self, f"{axis}_support") for axis in self.axes or AXES[:1])
        columns = self.columns or (table.measured[0],)
        fits = fits_of(table, Request(columns, support, period, self.counts, self.degree))
        if not self.confidence or len(fits.sample.points) < LEAST_POINTS:
            return DataResult(fits, None)
        ball = confidence_set(
            fits.sample.points,
            r=self.r,
            B=self.B,
            M=self.M,
            alpha=self.alpha,
            radius=self.radius,
            periodic=period is not None,
            wavelet="haar" if period is None else "db4",
            rng=self.split,
        )
        chosen_sides = (
            0 if period else sum(not (ends and np.isfinite(ends).all()) for ends in support)
        )
        return DataResult(fits, Margin(ball, fits, chosen_sides))

    def notes(self, result: DataResult) -> list[str]:
        return list(result.fits.notes)

    def caveats(self, result: DataResult) -> list[str]:
        if result.margin:
            return list(map(self._caveat, result.margin.ball.conflicts))
        if self.confidence:
            return [f"There is no confidence set: it needs {LEAST_POINTS} rows inside the box."]
        return []

    def _caveat(self, conflict: Conflict) -> str:
        roughest = stops(self, "r")[0]
        if stop := stop_from(self, conflict.setting, conflict.needed or math.inf):
            remedy = advice(self, {conflict.setting: stop})
        elif conflict.setting == "B" and self.r > roughest:
            remedy = advice(self, {"r": roughest})
        else:
            remedy = f"These data are too concentrated for any {conflict.setting} on offer."
        return f"{conflict.finding} {NO_GUARANTEE} {remedy}"

    def figures(self, result: DataResult) -> Mapping[str, Picture]:
        """The criterion takes seconds for a large file, so it waits until it is asked for."""
        return DeferredPictures(
            {
                **estimate_pictures(result.fits, self.degree, self.position),
                "criterion": partial(criterion_picture, result.fits),
                **({"confidence": result.margin.picture()} if result.margin else {}),
            }
        )

    def table(self, result: DataResult) -> pd.DataFrame:
        """Both estimates at the centres of an even grid on the box."""
        fits, box = result.fits, result.fits.sample.box
        fewest, most = _GRID_SIDES[len(fits.columns)]
        wanted = [2 * basis.cells for basis in fits.partition.candidate.model.bases]
        if fits.averaged:
            steps = [1 << basis.cells.bit_length() for basis in fits.averaged.candidate.model.bases]
            wanted = list(map(max, wanted, steps, strict=True))
        grid = [(np.arange(side) + 0.5) / side for side in np.clip(wanted, fewest, most)]
        places = mesh([box.from_unit(axis, x) for axis, x in enumerate(grid)])
        table = dict(zip(fits.columns, places.T, strict=True))
        for fit in fits.estimates:
            name = f"{fit.method} density"
            while name in table:
                name += "′"
            table[name] = np.maximum(fit.candidate.function.on_grid(grid), 0).ravel() / box.volume
        return pd.DataFrame(table)

    def summary(self, result: DataResult) -> str:
        fits, box = result.fits, result.fits.sample.box
        origin = repr(self.upload.name) if self.upload else "an example"
        said = (
            f"From {fits.sample.n:,} {fits.unit} of {listed(fits.columns)} in {origin}, the duels "
            f"pick {cells(fits.levels)} among {len(fits.tournament.candidates)} partitions"
        )
        point, closing = f"The estimate shows where the {fits.unit} are crowded.", ""
        if fits.averaged:
            widths = " × ".join(map(number, fits.averaged.widths or ()))
            seen = fits.backdrop.points * (box.high - box.low) + box.low
            peak = fits.place(seen[fits.averaged.pdf(seen).argmax()])
            point = f"By the averaged estimate, the {fits.unit} are most crowded near {peak}."
            said += f", and a width of {widths} for the average"
            closing = " Trust most what both show."
        return f"{point} {said}." + (f" {result.margin.sentence()}" if result.margin else closing)

    def standing(self, result: DataResult) -> list[Standing]:
        delta = number(result.fits.partition.delta or 0, 2)
        choice = (
            "The penalty has the shape of Maillard's (14), with our constants and no theorem. One "
            "fit per partition competes, and windows take finitely many positions."
        )
        averaged = Standing("Averaged estimate", "calibrated", "Our extension, with no theorem.")
        return [
            Standing("Penalty and choice", "calibrated", choice),
            Standing("Fit", "numerical", f"An ℓ-estimator, certified to δ = {delta}."),
            *([averaged] if result.fits.averaged else []),
            *([result.margin.standing()] if result.margin else []),
        ]
