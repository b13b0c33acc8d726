"""The settings of the `data` view, and its words."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields
from functools import partial
from typing import NamedTuple

import numpy as np
import pandas as pd

from densitylab.arrays import mesh
from densitylab.errors import InputError, listed
from densitylab.margins.bands import TOO_COARSE
from densitylab.margins.enclosure import share_at_most
from densitylab.samples.read import counts_column, default_columns
from densitylab.samples.reading.options import OPTIONS, Reading
from densitylab.samples.table import Table
from densitylab.views.base import Picture, Standing, View
from densitylab.views.data import figures
from densitylab.views.deferred import DeferredPictures
from densitylab.views.margins import BAND_STANDING, level
from densitylab.views.settings import SEED, Choice, Flag, FreeText, Limits, Number, Setting
from densitylab.views.supnorm.sampled import DEGREE
from densitylab.views.table_fits import Fits, Margins, Request, example_table, fits_of, margins_of
from densitylab.views.table_set import AssumedSet, in_units
from densitylab.views.wasserstein.stated import NO_GUARANTEE, advice, stop_from, stops
from densitylab.views.words import cells, number
from densitylab.wasserstein.assumptions import Conflict
from densitylab.wasserstein.confidence import LEAST_POINTS, confidence_set

AXES = ("x", "y", "z")
SUPPORTS = tuple(f"{axis}_support" for axis in AXES)
_PERIODS = {"no": None, "radians": math.tau, "degrees": 360.0, "hours": 24.0, "turns": 1.0}
_GRID_SIDES = {1: (512, 2**18), 2: (128, 512), 3: (32, 64)}
"""By dimension, the fewest and the most points along an axis of the table's grid."""

_SPELLED = ("two", "three", "four", "five", "six", "seven", "eight", "nine")
_NO_ASSUMPTION = "Ours, in neither paper. It holds at every n if the rows are independent."

_COLUMN = Setting("Column", FreeText(), "A column of numbers, by its name in the file.")
_SUPPORT = Setting("Support", Limits(), "The ends between which the column is known to lie.")


class DataResult(NamedTuple):
    fits: Fits
    margins: Margins
    assumed: AssumedSet | None


@dataclass(frozen=True, kw_only=True)
class Data(View[DataResult]):
    address = "data"
    title = "Your own data"
    source = (
        "Maillard (2022), Section 4: each dyadic partition of the box enters its own fit, and the "
        "one whose worst duel is mildest wins. The averaged estimate is our extension, with no "
        "theorem: it averages fits over shifts of a partition, and the same duels choose its "
        "width.\n\n"
        "The band, the peaks and the ball around the sample are ours, and assume only independent "
        "rows. A sample bounds a density's mean over a cell, never its value at a point, so an "
        "estimate may leave the band within a cell. A valley is proven where the counts fall and "
        "then rise by more than chance allows. $W_1$ is the mean distance by which mass must be "
        "moved to turn one law into another.\n\n"
        "The paper's set follows Deo and Randrianarisoa, Theorem 4. Half of the rows give its "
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
        "Wraps every chosen column onto one turn. The averaged estimate and the margins "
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
        "Add the paper's set",
        Flag(),
        "Deo and Randrianarisoa's margin in Wasserstein distance, beside the one that needs no "
        "assumption. It asks you to assume a smoothness, a norm and a height.",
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
        "Chance of a miss α",
        Number(0.001, 0.5, log=True),
        "0.05 gives 95% confidence to each of the band, the peaks and the Wasserstein margins.",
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
        unused = set() if self.confidence else {"r", "B", "M", "radius", "split"}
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
        request = Request(columns, support, period, self.counts, self.degree)
        fits, margins = fits_of(table, request), margins_of(table, request, self.alpha)
        if not self.confidence or len(fits.sample.points) < LEAST_POINTS:
            return DataResult(fits, margins, None)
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
        return DataResult(fits, margins, AssumedSet(ball, fits, chosen_sides))

    def notes(self, result: DataResult) -> list[str]:
        fits, (band, *_), _ = result
        notes = [*fits.notes, *(note for note in band.notes if note == TOO_COARSE)]
        if band.mass_outside:
            notes.append(
                f"The margins stop at the extreme {fits.unit}, which cuts off at most "
                f"{share_at_most(band.mass_outside)} of the population."
            )
        return notes

    def caveats(self, result: DataResult) -> list[str]:
        if result.assumed:
            return list(map(self._caveat, result.assumed.ball.conflicts))
        if self.confidence:
            return [f"The paper's set is missing: it needs {LEAST_POINTS} rows inside the box."]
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
        fits, margins, assumed = result
        pictures: dict[str, Picture | Callable[[], Picture]]
        if len(fits.columns) == 1:
            pictures = {"cells": figures.curves(fits, margins, self.degree)}
        else:
            pictures = dict(figures.maps(fits, self.degree, self.position))
            pictures["band"] = partial(figures.band_picture, fits, margins.band, self.position)
        pictures["criterion"] = partial(figures.criterion_picture, fits)
        if assumed and margins.ball:
            pictures["radii"] = figures.radii(assumed, margins.ball)
        if assumed:
            pictures["confidence"] = figures.centre(assumed)
        return DeferredPictures(pictures)

    def table(self, result: DataResult) -> pd.DataFrame:
        """Both estimates and the band, at the centres of an even grid on the box."""
        fits, box = result.fits, result.fits.box
        fewest, most = _GRID_SIDES[len(fits.columns)]
        wanted = [2 * basis.cells for basis in fits.partition.candidate.model.bases]
        if fits.averaged:
            steps = [1 << basis.cells.bit_length() for basis in fits.averaged.candidate.model.bases]
            wanted = list(map(max, wanted, steps, strict=True))
        grid = [(np.arange(side) + 0.5) / side for side in np.clip(wanted, fewest, most)]
        grid = [box.from_unit(axis, x) for axis, x in enumerate(grid)]
        values = {f"{fit.method} density": figures.on_grid(fit, grid) for fit in fits.estimates}
        values["band lower"], values["band upper"] = result.margins.band.on_grid(grid)
        table = dict(zip(fits.columns, mesh(grid).T, strict=True))
        for name, column in values.items():
            while name in table:
                name += "′"
            table[name] = column.ravel()
        return pd.DataFrame(table)

    def summary(self, result: DataResult) -> str:
        fits, margins, assumed = result
        origin = repr(self.upload.name) if self.upload else "an example"
        chosen = (
            f"From {fits.sample.n:,} {fits.unit} of {listed(fits.columns)} in {origin}, the duels "
            f"pick {cells(fits.levels)}."
        )
        sentences = [
            self._peaks(result),
            "" if assumed else _crowded(fits),
            chosen,
            self._ball(result),
        ]
        if assumed:
            sentences += [assumed.sentence(), assumed.verdict(margins.ball)]
        return " ".join(filter(None, sentences))

    def _peaks(self, result: DataResult) -> str:
        if (peaks := result.margins.peaks) is None:
            return ""
        beside = " beside the point masses" if result.fits.sample.atoms else ""
        if len(peaks) > 1:
            count = _SPELLED[len(peaks) - 2] if len(peaks) - 2 < len(_SPELLED) else len(peaks)
            return (
                f"There are at least {count} peaks{beside}, with {level(self.alpha)} confidence, "
                f"if the {result.fits.unit} are independent."
            )
        unproven = "a second peak" if peaks else "a peak"
        return f"At {level(self.alpha)} confidence, the data do not prove {unproven}{beside}."

    def _ball(self, result: DataResult) -> str:
        if (ball := result.margins.ball) is None:
            return ""
        law = "whole law" if result.fits.sample.atoms else "law"
        if ball.mass_outside and ball.d == 1:
            law += f" from {result.fits.place(ball.box.low)} to {result.fits.place(ball.box.high)}"
        elif ball.mass_outside:
            law += " inside their box"
        vacuous = " That is vacuous: every law there is as close." if ball.vacuous else ""
        return (
            f"With {level(self.alpha)} confidence, their {law} is within W₁ distance "
            f"{number(ball.w1_radius)} of the sample, in {in_units(ball.d)}.{vacuous}"
        )

    def standing(self, result: DataResult) -> list[Standing]:
        fits, margins, assumed = result
        delta = number(fits.partition.delta or 0, 2)
        choice = (
            "The penalty has the shape of Maillard's (14), with our constants and no theorem. "
            f"One fit competes for each of {len(fits.tournament.candidates)} partitions, and "
            "windows take finitely many positions."
        )
        standing = [
            Standing("Penalty and choice", "calibrated", choice),
            Standing("Fit", "numerical", f"An ℓ-estimator, certified to δ = {delta}."),
        ]
        if fits.averaged:
            widths = " × ".join(map(number, fits.averaged.widths or ()))
            detail = f"Our extension, with no theorem. Its cells have width {widths}."
            standing.append(Standing("Averaged estimate", "calibrated", detail))
        standing.append(BAND_STANDING)
        proven = {"Peaks": margins.peaks, "Ball around the sample": margins.ball}
        for quantity, margin in proven.items():
            if margin is not None:
                # The fit's notes are said already, and hold the visitor's words.
                own = (note for note in margin.notes if note not in fits.notes)
                standing.append(Standing(quantity, "exact", " ".join([_NO_ASSUMPTION, *own])))
        return [*standing, *([assumed.standing()] if assumed else [])]


def _crowded(fits: Fits) -> str:
    opening = "Atoms aside, the" if fits.sample.atoms else "The"
    return f"{opening} {fits.unit} crowd most near {fits.place(fits.crowded)}."
