"""The pictures of the cells that won, and of every partition's criterion."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from densitylab.supnorm.piecewise import Piecewise
from densitylab.views.base import Picture
from densitylab.views.supnorm.criterion import (
    HOW_IT_IS_JUDGED,
    NEXT_TO_ZERO,
    criterion_figure,
    criterion_points,
)
from densitylab.views.supnorm.fitted import cells_figure
from densitylab.views.supnorm.sampled import ZERO_FUNCTION
from densitylab.views.words import cells, number, position

if TYPE_CHECKING:
    from densitylab.views.supnorm.partition.view import Partition, PartitionResult


def cells_picture(
    view: Partition, result: PartitionResult, earlier: Sequence[Piecewise]
) -> Picture:
    backdrop, model = result.backdrop, result.shown.model
    if model.is_zero:
        title, said = "The zero function", [ZERO_FUNCTION]
    else:
        title = cells(model.levels)
        said = [f"Each cell holds its own polynomial of degree {view.degree}."]
        if view.d > 1:
            said.append("A pixel shows its highest value.")
        if view.d == 3:
            said.append("The points are those of the layer of cells that the slice cuts.")
    title += ", as you picked" if result.flagged.picked else ", as selected"
    if view.d == 3:
        height = float(backdrop.box.from_unit(2, np.array(view.position)))
        spread = float(backdrop.box.high[2] - backdrop.box.low[2])
        title += f", at {backdrop.names[2]} = {position(height, spread)}"
    if backdrop.truth:
        said.append(view.truth_label())
    figure = cells_figure(backdrop, result.shown.function, view.position, earlier)
    hint = view.description() if backdrop.truth else ""
    return Picture(title, figure, " ".join(said), hint)


def criterion_picture(view: Partition, result: PartitionResult) -> Picture:
    said = [HOW_IT_IS_JUDGED]
    if result.flagged.selected is None:
        least = number(result.zero_criterion or 0)
        said.append(f"None is below the zero function's, {least}, which wins.")
    else:
        said.append("The lowest wins.")
    if result.criteria.min() <= NEXT_TO_ZERO:
        said.append("A criterion of 0 is drawn at half the next lowest.")
    if view.d == 3:
        said.append("There is one triangle for each level j₃.")
    if result.flagged.picked:
        said.append("The open square was picked by hand.")
    drawn = result.levels, result.criteria, result.errors
    return Picture(
        f"Every partition's criterion ({view.constants_label()})",
        criterion_figure(*drawn, result.flagged),
        " ".join(said),
        points=criterion_points(*drawn),
    )
