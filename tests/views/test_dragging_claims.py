"""While a slider or a grip moves, the axes hold still and the marks move without jumps."""

from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
from pytest import approx  # noqa: PT013

import densitylab as dl
from densitylab.views.codec import decode_exactly, split_link
from densitylab.views.data import Data
from densitylab.views.limits import decades, first_to_hold, roomy
from densitylab.views.registry import VIEWS
from densitylab.views.supnorm.kappa.figures import nearest_first


def view_of(link):
    address, texts = split_link(link)
    return decode_exactly((VIEWS | {"data": Data})[address], texts)


def pictures(view):
    return view.figures(view.run())


def dragged(link, name, count=9):
    """The view at stops of one slider, from end to end."""
    view = view_of(link)
    stops = view.settings()[name].kind_in(view).stops()
    places = np.unique(np.linspace(0, len(stops) - 1, count).round().astype(int))
    return [replace(view, **{name: stops[k]}) for k in places]


def scales(figure):
    """The range of each axis that has numbers, and of each scale of colour."""
    layout = figure.layout
    axes = sorted(name for name in layout if name[1:].startswith("axis"))
    if isinstance(figure.data[0].x[0], str):
        axes.remove("xaxis")
    colours = [(trace.zmin, trace.zmax) for trace in figure.data if trace.type == "heatmap"]
    return (*(layout[name].range for name in axes), *colours)


@pytest.mark.parametrize(
    ("link", "name", "most"),
    [
        ("kappa", "u", 1),
        ("kappa?d=2", "u", 1),
        *(("windows", name, 1) for name in ("d", "smoothness", "s", "p", "t")),
        ("distances", "shift", 1),
        ("distances?d=2", "shift", 1),
        ("distances?pair=ripple", "frequency", 1),
        ("distances?pair=spike", "width", 4),
        ("confidence?n=5000", "B", 3),
        ("confidence?n=5000", "M", 3),
        ("confidence?n=5000&d=2", "smoothness", 5),
        ("unbounded?n=5000", "half_width", 3),
    ],
)
def test_every_axis_has_a_range_that_seldom_changes(link, name, most):
    frames = [pictures(view) for view in dragged(link, name)]
    for picture in frames[0]:
        seen = {scales(frame[picture].figure) for frame in frames}
        assert all(None not in each for each in seen), picture
        assert len(seen) <= most, picture


@pytest.mark.parametrize("link", ["data?confidence=yes", "data?confidence=yes&M=1000&B=1000"])
def test_the_pictures_of_data_have_ranges_that_hold_their_curves(link):
    shown = pictures(view_of(link))
    for figure in (shown["cells"].figure, shown["confidence"].figure):
        _, (low, high) = scales(figure)
        assert all(low <= np.nanmin(t.y) and np.nanmax(t.y) <= high for t in figure.data)


@pytest.mark.parametrize(
    "link",
    [
        "kappa?u=0.3",
        "windows?smoothness=2.5&s=50",
        *(f"distances?d={d}&pair={pair}" for d in (1, 2) for pair in ("bump", "dipole", "ripple")),
        "unbounded?n=2000",
        "unbounded?n=2000&d=2",
    ],
)
def test_a_grip_is_in_sight_and_its_place_gives_back_its_settings(link):
    view = view_of(link)
    held = [picture for picture in pictures(view).values() if picture.handle]
    assert held
    for picture in held:
        handle, layout = picture.handle, picture.figure.layout
        names, axes = (handle.across, handle.upward), (layout.xaxis, layout.yaxis)
        for name, at, origin, axis in zip(names, handle.at, handle.origin, axes, strict=True):
            assert axis.range[0] <= (np.log10(at) if axis.type == "log" else at) <= axis.range[1]
            if name:
                assert at - origin == approx(getattr(view, name))


@pytest.mark.parametrize("d", [1, 2])
def test_the_grip_is_on_the_top_of_the_moved_bump(d):
    view = view_of(f"distances?d={d}&shift=0.37")
    result = view.run()
    top = np.divide(np.unravel_index(result.g.argmax(), result.g.shape), len(result.g))
    assert view.figures(result)["plan"].handle.at[:d] == approx(top, abs=0.01)


@pytest.mark.parametrize("d", [1, 2])
@pytest.mark.parametrize(
    ("pair", "knob"),
    [("bump", "shift"), ("spike", "width"), ("dipole", "width"), ("ripple", "frequency")],
)
def test_the_marks_run_along_curves_that_stand_still(d, pair, knob):
    views = dragged(f"distances?d={d}&pair={pair}", knob, 12)
    figures = [pictures(view)["contrast"].figure for view in views]
    curves = [trace for trace in figures[0].data if trace.name]
    for figure in figures:
        assert [trace for trace in figure.data if trace.name] == curves
        marks = figure.data[-1]
        for curve, x, y in zip(curves, marks.x, marks.y, strict=True):
            drawn = np.exp(np.interp(np.log(x), np.log(curve.x), np.log(curve.y)))
            assert y == approx(drawn, rel=0.04)


@pytest.mark.parametrize(
    "settings", ["shift=0.31", "pair=spike&width=0.005", "pair=ripple&frequency=32", "pair=dipole"]
)
def test_the_few_points_that_draw_a_density_follow_it_everywhere(settings):
    view = view_of(f"distances?{settings}")
    result = view.run()
    drawn = view.figures(result)["plan"].figure.data[:2]
    for trace, values in zip(drawn, (result.f, result.g), strict=True):
        x = (np.arange(len(values)) + 0.5) / len(values)
        assert np.interp(x, trace.x, trace.y) == approx(values, abs=0.01 * values.max())
        assert len(trace.x) < 800


@pytest.mark.parametrize(
    ("degree", "total"),
    [((1,), False), ((4,), False), ((2, 2), False), ((2, 2), True), ((1, 1, 1), False)],
)
def test_the_marked_box_stays_at_the_peak_and_closes_on_it(degree, total):
    worsts = [dl.worst_case(u, degree=degree, total=total) for u in np.geomspace(100, 1e-4, 40)]
    boxes = [nearest_first(worst)[0] for worst in worsts]
    assert all(box.low == worsts[0].peak and box.sign == 1 for box in boxes)
    for wide, narrow in pairwise(boxes):
        assert np.divide(narrow.high, wide.high) == approx(0.9, abs=0.2)


def test_the_ends_of_axes_hold_their_values():
    assert [roomy(value) for value in (0.1, 0.13, 4, 9)] == approx([0.12, 0.4, 4, 12])
    assert [first_to_hold(value, (2, 6)) for value in (2, 2.1, 7)] == [2, 6, 8]
    assert decades([0.02, 30]) == approx((0.01, 100))
    assert decades([0.04, 30], per_decade=2) == approx((10**-1.5, 10**1.5))
