"""A rival: an estimator of the user's own, as a method that can be scored beside ours."""

import math
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import numpy as np

from densitylab.arrays import Estimated, Floats
from densitylab.densities.truth import Truth
from densitylab.errors import InputError
from densitylab.samples.prepare import Box
from densitylab.studies.judge import GRID
from densitylab.studies.methods import OURS, Method, OnCube, kde_cells, kde_spline
from densitylab.supnorm.fit import SupNormFit

Rival = Callable[[Floats], Estimated]
"""From a sample of shape (n, d) to a function of (m, d) points, or to anything with a `pdf`."""

LONGEST_NAME = 40
_LONGEST_MESSAGE = 200

_INSIDE = 1e-12
"""A rival is evaluated this far within the box: a histogram may be 0 on its very last edge."""
_MOST_SPLINE_CELLS = 1024
_HIGHEST = 1e100
"""Errors beyond this could not be squared and summed."""


def checked_rivals(rivals: object) -> dict[str, Rival]:
    """Return `rivals` if it gives functions under names that can be told apart."""
    if not isinstance(rivals, Mapping):
        raise InputError(
            'Give the rivals by name, as in {"theirs": estimator}, and not as '
            f"{type(rivals).__name__}."
        )
    taken = {text.lower() for key, method in OURS.items() for text in (key, method.title)}
    for name, estimator in rivals.items():
        is_text = isinstance(name, str) and name.isprintable() and name == name.strip()
        if not (is_text and 0 < len(name) <= LONGEST_NAME):
            raise InputError(
                f"A rival's name must be one line of 1 to {LONGEST_NAME} characters, with no space "
                f"at either end, not {name!r}."
            )
        if name.lower() in taken:
            raise InputError(f"Another method is called {name!r} already: rename this rival.")
        if not callable(estimator):
            raise InputError(
                f"The rival {name!r} must be a function that takes a sample and returns an "
                f"estimate, not {type(estimator).__name__}."
            )
        taken.add(name.lower())
    return dict(rivals)


def as_method(name: str, estimator: Rival, truth: Truth) -> Method:
    """The rival sees the truth's own units. Whatever it raises becomes an InputError."""
    return Method(name, partial(guarded, _fit, estimator, truth.box), truth.d, "rival")


def guarded[Result](call: Callable[..., Result], *arguments: Any) -> Result:
    """Run a user's code, and raise what goes wrong in it as an InputError of one line."""
    try:
        return call(*arguments)
    except InputError:
        raise
    except (Exception, SystemExit) as error:
        said = " ".join(str(error).split()).removesuffix(".")
        if len(said) > _LONGEST_MESSAGE:
            said = said[:_LONGEST_MESSAGE] + "…"
        cause = f"{type(error).__name__}: {said}" if said else type(error).__name__
        raise InputError(f"It raised {cause}.") from error


def _fit(estimator: Rival, box: Box, sample: Floats) -> OnCube:
    from scipy.stats import gaussian_kde

    estimate: Any = estimator(box.stretched(sample))
    pdf, d = getattr(estimate, "pdf", estimate), sample.shape[1]
    if not callable(pdf):
        given = "nothing" if estimate is None else type(estimate).__name__
        raise InputError(
            f"It returned {given}, where a function of points or an object with a pdf is needed."
        )
    if isinstance(estimate, SupNormFit) and np.array_equal(
        estimate.support, np.c_[box.low, box.high]
    ):
        return estimate.candidate.function
    if not isinstance(kde := getattr(pdf, "__self__", None), gaussian_kde):
        return partial(guarded, _values, pdf, box)
    if kde.d != d:
        raise InputError(f"Its gaussian_kde has d = {kde.d}, not {d}: give it the sample as x.T.")
    cells = kde_cells(kde, box)
    is_quicker = max(cells) <= _MOST_SPLINE_CELLS and math.prod(cells) <= 2 * GRID[d] ** d
    if is_quicker and type(kde) is gaussian_kde and pdf in (kde.pdf, kde.evaluate):
        return kde_spline(kde, box)
    return partial(guarded, _values, lambda points: pdf(points.T), box)


def _values(pdf: Callable[[Floats], Any], box: Box, points: Floats) -> Floats:
    """Not by `density_at`, whose refusals advise the caller and do not describe a rival."""
    values = np.asarray(pdf(box.stretched(points.clip(_INSIDE, 1 - _INSIDE))))
    if values.dtype.kind not in "biuf":
        raise InputError("Its estimate gave something other than real numbers.")
    if values.size != len(points):
        raise InputError(
            f"Its estimate gave an array of shape {values.shape} for points of shape "
            f"{points.shape}, where one value for each point is needed."
        )
    values = values.ravel().astype(float) * box.volume
    if not (abs(values) < _HIGHEST).all():
        kind = "NaN" if np.isnan(values).any() else "infinite or enormous"
        raise InputError(f"Its estimate is {kind} at some points of the truth's box.")
    return values
