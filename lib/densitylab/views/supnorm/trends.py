"""The first sentence of a study of rates: what its curves show, in words."""

from collections.abc import Sequence

from densitylab.studies.rates import ErrorCurve

_CLOSE_SLOPES = 0.03
"""Slopes this close, or within the measured one's margin, are called alike."""
_CLEAR_RATIO = 1.1
"""One error is called larger than another if it is at least this many times as large."""

_HARDER = {"seminorm": "rougher", "height": "taller"}
_RIVALS = {
    "partitions": ("Cells cut separately along each axis", "square cells"),
    "constants": ("Calibrated constants", "the paper's"),
}


def opening(study: str, curves: Sequence[ErrorCurve]) -> str:
    """Every curve must have a point."""
    if study in _RIVALS:
        return _contest(*_RIVALS[study], *curves)
    if study == "saturation":
        return _saturation(curves[0], curves[-1])
    curve = curves[0]
    if len(curve.points) == 1:
        return "One mark gives the worst error at one place, which is too little for a rate."
    first, last = curve.points[0].mean, curve.points[-1].mean
    if study in _HARDER:
        grows = "grows" if last > _CLEAR_RATIO * first else "shows no clear growth"
        return f"The worst error {grows} as the density gets {_HARDER[study]}."
    if first < _CLEAR_RATIO * last:
        return "Over these sample sizes, the worst error shows no clear fall."
    return f"The worst error falls as the sample grows{_pace(curve)}."


def _pace(curve: ErrorCurve) -> str:
    if curve.slope is None:
        return ""
    gap = curve.slope.value - curve.exponent
    if abs(gap) <= max(_CLOSE_SLOPES, curve.slope.margin):
        return ", at a rate that agrees with theory"
    return f", and here {'faster' if gap < 0 else 'more slowly'} than the rate of theory"


def _ratio(first: ErrorCurve, second: ErrorCurve) -> float | None:
    """The second's error over the first's, at the largest n that both have reached."""
    means = {point.n: point.mean for point in first.points}
    ratios = [point.mean / means[point.n] for point in second.points if point.n in means]
    return ratios[-1] if ratios else None


def _contest(ours: str, theirs: str, first: ErrorCurve, second: ErrorCurve) -> str:
    if (ratio := _ratio(first, second)) is None:
        return f"{ours} are set against {theirs}."
    if 1 / _CLEAR_RATIO < ratio < _CLEAR_RATIO:
        return f"{ours} end with about the same error as {theirs}."
    return f"{ours} end with a {'smaller' if ratio > 1 else 'larger'} error than {theirs}."


def _saturation(roughest: ErrorCurve, smoothest: ErrorCurve) -> str:
    if roughest.slope is None or smoothest.slope is None:
        return "Each curve follows the worst error for one smoothness, as the sample grows."
    if smoothest.slope.value < roughest.slope.value - _CLOSE_SLOPES:
        return "The error falls faster for the smoothest density than for the roughest."
    return "Here the error falls little or no faster for the smoothest density than the roughest."
