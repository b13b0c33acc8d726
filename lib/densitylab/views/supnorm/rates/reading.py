"""The sentences that read a study of rates."""

from collections.abc import Sequence

from densitylab.supnorm.rates.study import Curve, Limit, Point
from densitylab.views.words import number

_VARIED = {"seminorm": "L", "height": "‖p‖∞"}


def summary(study: str, curves: Sequence[Curve], degree: int) -> str:
    if not all(curve.points for curve in curves):
        return "The first samples are in, and the other curves follow."
    if study in _VARIED:
        (curve,) = curves
        held = "nearly one height" if study == "seminorm" else "one roughness L"
        said = (
            f"At n = {number(curve.points[0].n)} and {held}, the slope of the error against "
            f"{_VARIED[study]} is {_slope(curve)}, where Theorem 5 gives {_signed(curve.exponent)}."
        )
        more, change = ("more", "grows") if study == "seminorm" else ("less", "falls")
        said += (
            f" Expect a little {more}: the theorem's log n stands for the logarithm of the number "
            f"of cells, which {change} along this axis."
        )
    elif len(curves) == 1:
        said = _single(curves[0], degree)
    else:
        said = _several(study, curves, degree)
    return " ".join([said, *_limits(curves, _VARIED.get(study, "n"))])


def _signed(value: float) -> str:
    return f"{value:.3f}".replace("-", "−")


def _slope(curve: Curve) -> str:
    slope = curve.slope
    return f"{_signed(slope.value)} ± {slope.margin:.3f}" if slope else "unknown (too few points)"


def _single(curve: Curve, degree: int) -> str:
    first, last = curve.points[0], curve.points[-1]
    said = (
        f"From n = {number(first.n)} to {number(last.n)} the error goes from "
        f"{number(first.mean, 2)} to {number(last.mean, 2)}. Its slope against n / log n is "
        f"{_slope(curve)}, where Theorem 5 gives {_signed(curve.exponent)}."
    )
    if first.true.smoothness != first.usable.smoothness:
        said += (
            f" Degree {degree} cannot use smoothness past {degree + 1}, so it misses Theorem 6's "
            f"{_signed(-first.true.exponent)}."
        )
    if thin := [point for point in curve.points if point.second_regime]:
        said += (
            f" Up to n = {number(thin[-1].n, 2)}, in its second regime, that rate exceeds the "
            "density's height."
        )
    return said


def _several(study: str, curves: Sequence[Curve], degree: int) -> str:
    *others, final = (
        f"{_slope(curve)} ({curve.name}; theory {_signed(curve.exponent)})" for curve in curves
    )
    said = f"Against n / log n, the slopes are {', '.join(others)} and {final}."
    if study == "saturation":
        return f"{said} Degree {degree} can use smoothness up to {degree + 1}."
    if study == "partitions" and len(set(curves[0].points[0].usable.smoothness)) == 1:
        return (
            f"{said} The axes are equally smooth here: give each its own smoothness to see a gap."
        )
    ours = {point.n: point.mean for point in curves[0].points}
    for point in [point for point in curves[1].points if point.n in ours][-1:]:
        said += (
            f" At n = {number(point.n)} the second has {number(point.mean / ours[point.n], 2)} "
            "times the error of the first."
        )
    return said


def _limits(curves: Sequence[Curve], varied: str) -> list[str]:
    """One sentence for each thing that kept points out of a slope."""

    def place(point: Point) -> float:
        return point.n if varied == "n" else point.x

    sentences = []
    for limit in Limit:
        held = [[place(p) for p in curve.points if p.limit is limit] for curve in curves]
        if len(touched := list(filter(None, held))) == 1:
            ends = dict.fromkeys(number(end, 2) for end in (min(touched[0]), max(touched[0])))
            sentences.append(f"Hollow marks at {varied} = {' to '.join(ends)}: {limit}.")
        elif touched:
            sentences.append(f"Hollow marks on {len(touched)} curves: {limit}.")
    return sentences
