"""The settings of the `partition` view, the tournaments that it keeps, and its words."""

from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import pandas as pd

from densitylab.arrays import Floats
from densitylab.densities.catalogue import titles
from densitylab.progress import tracked
from densitylab.samples.prepare import Box, prepare
from densitylab.supnorm.loss import Ruler
from densitylab.supnorm.one_model import Candidate
from densitylab.supnorm.partitions import dyadic_tournament
from densitylab.supnorm.piecewise import Piecewise
from densitylab.supnorm.theorem5 import regularity
from densitylab.supnorm.tournament import Scoreboard
from densitylab.views.base import Picture, Standing
from densitylab.views.own_density import OWN_OPTION
from densitylab.views.settings import DIMENSION, MOTION, Choice, Number, PerAxis, Setting, Whole
from densitylab.views.supnorm.criterion import (
    Flagged,
    Levels,
)
from densitylab.views.supnorm.fitted import KEPT_POINTS, Backdrop
from densitylab.views.supnorm.partition import figures
from densitylab.views.supnorm.sampled import (
    AXIS_SMOOTHNESS,
    DATASETS,
    DENSITY,
    ERROR_STANDING,
    Sampled,
    load,
)
from densitylab.views.variation import Resampled
from densitylab.views.words import COORDINATES, cells, number, vector

_NEARLY_AS_GOOD = 1.3
"""Cells are called that if their error is at most this many times the least."""


@dataclass(frozen=True, eq=False)
class PartitionResult:
    backdrop: Backdrop
    notes: tuple[str, ...]
    levels: list[Levels]
    """The partitions that competed. The next three arrays follow this order."""
    penalties: Floats
    criteria: Floats
    errors: Floats | None
    zero_criterion: float | None
    flagged: Flagged
    shown: Candidate

    def error(self, levels: Levels) -> float:
        return np.nan if self.errors is None else float(self.errors[self.levels.index(levels)])


@dataclass(frozen=True, kw_only=True)
class Partition(Resampled[PartitionResult], Sampled[PartitionResult]):
    address = "partition"
    needs_smoothness = True
    moving = "n"
    title = "Letting the data choose the cells"
    source = (
        "Maillard (2022), Section 4 and Theorem 5. Each partition $\\mathbf{j}$ halves axis $i$ "
        "$j_i$ times, and enters its own fit $p$. In a duel with a rival $q$, we find the window "
        "$C$ where the two differ most, and $T$ measures how far the sample's share of $C$ "
        "contradicts $p$. Small windows are noisy, so they pay a penalty. The fit whose worst "
        "duel is mildest wins.\n\n"
        "Theorem 5 says that this reaches the best possible rate without being told the "
        "smoothness of any axis. Its proof compares the winner with a partition chosen from the "
        "true smoothness, which ignores constants and so may lie a few levels off."
    )
    equation = (
        r"\hat p = \arg\min_p \Big\{ \max_q \big[T(p,q) - \mathrm{pen}(q)\big] + \mathrm{pen}(p) "
        r"\Big\}, \qquad T(p,q) = \pm\frac{P(C) - P_n(C)}{\mu(C) + h_p \wedge h_q}"
    )

    d: int = DIMENSION.default(2)
    density: str = DENSITY.default(
        "lacunary",
        label="Source of the sample",
        kind=lambda view: Choice(
            OWN_OPTION | titles("cube", view.d) | {k: v.title for k, v in DATASETS.items()}
        ),
        help=DENSITY.help + " Real data, with no known truth, are at the end of the list.",
    )
    smoothness: tuple[float, ...] = AXIS_SMOOTHNESS.default((0.5, 2.0))
    position: float = Setting(
        "Slice along the third axis",
        Number(0, 1, 0.05),
        "Where the box is cut, from its low end to its high end.",
        display_only=True,
    ).default(0.45)
    levels: tuple[int, ...] = Setting(
        "Partition shown",
        lambda view: PerAxis(Whole(0, 30), view.d, may_be_empty=True),
        "The levels j of a partition to show in place of the selected one.",
        picked=True,
        called="level j",
    ).default(())
    motion: bool = MOTION.default(False)

    def unused(self) -> set[str]:
        fixed = {"n", "seed", "earlier"} if self.density in DATASETS else set()
        if self.d > 1:
            fixed.add("earlier")
        return super().unused() | fixed | ({"position"} if self.d < 3 else set())

    def run(self) -> PartitionResult:
        plain = replace(self.for_running(), levels=(), penalty=1.0)
        backdrop, notes, board, every_error, proof = _fought(plain)
        candidates = board.candidates
        criteria = board.criteria(self.penalty) / backdrop.box.volume
        first = 1 if candidates[0].model.is_zero else 0
        levels = [candidate.model.levels for candidate in candidates[first:]]
        errors = None if every_error is None else every_error[first:]
        winner, wanted = board.first_place(self.penalty), self._wanted()
        flagged = Flagged(
            selected=levels[winner - first] if winner >= first else None,
            best=None if errors is None else levels[errors.argmin()],
            proof=proof,
            picked=wanted if wanted in levels else None,
        )
        return PartitionResult(
            backdrop,
            notes,
            levels,
            self.penalty * board.penalties[first:] / backdrop.box.volume,
            criteria[first:],
            errors,
            float(criteria[0]) if first else None,
            flagged,
            candidates[first + levels.index(wanted) if flagged.picked else winner],
        )

    def _wanted(self) -> Levels:
        return self.levels * self.d if len(self.levels) == 1 else self.levels

    def _estimate(self) -> Piecewise:
        """The fit that would be shown, with no search for any error."""
        tournament = self.tournament(self.truth().sample(self.n, rng=self.seed))
        fits = (each for each in tournament.candidates if not each.model.is_zero)
        picked = next((each for each in fits if each.model.levels == self._wanted()), None)
        return (picked or tournament.winner()).function

    def own_figures(self, result: PartitionResult) -> dict[str, Picture]:
        return {
            "cells": figures.cells_picture(self, result, self.earlier_fits(Partition._estimate)),
            "criterion": figures.criterion_picture(self, result),
        }

    def own_notes(self, result: PartitionResult) -> list[str]:
        if self.density not in DATASETS:
            return self.smoothness_notes()
        return [f"Data: {DATASETS[self.density].credit}", *result.notes]

    def table(self, result: PartitionResult) -> pd.DataFrame:
        table = pd.DataFrame(result.levels, columns=[f"j{axis + 1}" for axis in range(self.d)])
        table["penalty"], table["criterion"] = result.penalties, result.criteria
        if result.errors is not None:
            table["sup-norm error"] = result.errors
        for name in ("selected", "best", "proof"):
            table[name] = [j == getattr(result.flagged, name) for j in result.levels]
        return table

    def summary(self, result: PartitionResult) -> str:
        selected, best, proof, picked = result.flagged
        n, count = result.backdrop.n, len(result.levels)
        if selected is None:
            said = [
                "No partition is worth its penalty, so the zero function wins. Its criterion is "
                f"{number(result.zero_criterion or 0)}, while at n = {n:,} even one cell pays "
                f"{number(result.penalties[0])} ({self.constants_label()})."
            ]
        else:
            said = [
                self.jump_warning() or self._point(result, selected),
                f"From {n:,} points, the duels pick {cells(selected)} among {count} partitions.",
                _hindsight(result, selected, best),
            ]
        if proof is not None:
            beyond = "" if proof in result.levels else ", more than any that competed"
            said.append(f"Theorem 5's proof takes {cells(proof)}{beyond}.")
        if picked is not None and best is not None:
            said.append(f"The picked partition's error is {number(result.error(picked))}.")
        elif picked is None and self.levels:
            said.append(f"No partition has j = {vector(self._wanted())}, so the winner is shown.")
        return " ".join(said)

    def _point(self, result: PartitionResult, selected: Levels) -> str:
        """What the sample chose: the shape of its cells, or on a line how good they are."""
        if self.d > 1:
            if not any(selected):
                return "The sample chooses to make no cut at all."
            if len(set(selected)) == 1:
                return "The sample chooses to cut every axis alike."
            finest = [axis for axis, j in enumerate(selected) if j == max(selected)]
            names = " and ".join(result.backdrop.names[axis] for axis in finest)
            smoothness = () if self.is_own or "smoothness" in self.unused() else self.smoothness
            roughest = [axis for axis, beta in enumerate(smoothness) if beta == min(smoothness)]
            why = (
                ", where the truth is roughest"
                if len(smoothness) > 1 and roughest == finest
                else ""
            )
            return f"The sample chooses to cut most finely along {names}{why}."
        if result.errors is None:
            return "The data choose the width of their cells, trading detail against noise."
        excess = result.error(selected) / result.errors.min()
        if selected == result.flagged.best:
            return "Without seeing the truth, the sample chooses the right width of cell."
        if excess <= _NEARLY_AS_GOOD:
            return "Without seeing the truth, the sample chooses cells nearly as good as the best."
        fault = "wide" if selected < (result.flagged.best or ()) else "narrow"
        return f"The sample cannot see the truth, and here it chooses cells that are too {fault}."

    def standing(self, result: PartitionResult) -> list[Standing]:
        fit, volume = result.shown, result.backdrop.box.volume
        standing = self.estimator_standing(None if fit.model.is_zero else fit.delta / volume)
        if result.errors is not None:
            standing.append(ERROR_STANDING)
        if result.flagged.proof is not None:
            standing.append(
                Standing(
                    "The proof's partition",
                    "rate only",
                    "From Appendix C.2, with the truth's seminorms computed numerically, and "
                    "smoothness capped at the degree plus 1.",
                )
            )
        return standing


def _hindsight(result: PartitionResult, selected: Levels, best: Levels | None) -> str:
    if best is None:
        return "These are real data: with no truth, there is no error to report."
    error = number(result.error(selected))
    if best == selected:
        return f"That is also the best partition in hindsight, with a sup-norm error of {error}."
    least = number(result.error(best))
    return f"Its sup-norm error is {error}, and the best in hindsight ({cells(best)}) has {least}."


def _sample(view: Partition) -> tuple[Backdrop, tuple[str, ...]]:
    """All n points, or all of a real data set in a shuffled order, and the notes on them."""
    if view.density in DATASETS:
        frame = load(view.density, view.d)
        sample = prepare(frame)
        points = np.random.default_rng(0).permutation(sample.points)
        names = tuple(frame.columns)
        backdrop = Backdrop(points, sample.n_continuous, sample.box, names, None, sample.atoms)
        return backdrop, sample.notes
    truth, box = view.truth(), Box(np.zeros(view.d), np.ones(view.d))
    names = COORDINATES[: view.d] if view.d > 1 else ("x",)
    return Backdrop(truth.sample(view.n, rng=view.seed), view.n, box, names, truth), ()


class _Fought(NamedTuple):
    backdrop: Backdrop
    notes: tuple[str, ...]
    board: Scoreboard
    errors: Floats | None
    proof: Levels | None


@lru_cache(maxsize=4)
def _fought(view: Partition) -> _Fought:
    """Kept between runs, since another penalty or a click on a partition needs no new duel."""
    backdrop, notes = _sample(view)
    usable = regularity(backdrop.truth, view.degrees()) if backdrop.truth else None
    proof = usable.proof_levels(backdrop.n) if usable else None
    tournament = dyadic_tournament(backdrop.points, backdrop.n, view.degrees(), view.constants)
    errors = None
    if backdrop.truth:
        ruler = Ruler(backdrop.truth)
        measured = tracked(tournament.candidates, "Measuring every fit's error")
        errors = np.array([ruler.error(candidate.function).size for candidate in measured])
    kept = replace(backdrop, points=backdrop.points[:KEPT_POINTS].copy())
    return _Fought(kept, notes, tournament.scoreboard(), errors, proof)
