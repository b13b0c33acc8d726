"""The front page shows the real estimator and the real windows."""

from dataclasses import replace

import numpy as np
import pytest

import densitylab as dl
from densitylab.lessons import course
from densitylab.ui.contents import SECTIONS
from densitylab.ui.served import FILES
from densitylab.views.front import Front


def trace(view, name):
    main = next(iter(view.figures(view.run()).values()))
    return next(each for each in main.figure.data if name in each.name)


@pytest.mark.parametrize("d", [1, 2, 3])
def test_its_fit_and_error_are_those_of_the_estimators_own_page(d):
    shared = {"d": d, "smoothness": 1.5, "n": 3000, "seed": 2}
    result, page = Front(**shared).run(), dl.view("estimator", density="lacunary", **shared).run()
    assert result.winner.model.levels == page.levels
    assert result.error == page.split.error.size


def test_more_points_pay_for_more_cells_and_a_smaller_gap():
    few, some, many = (Front(n=n).run() for n in (100, 10**4, 10**6))
    assert few.winner.model.levels < some.winner.model.levels < many.winner.model.levels
    assert few.error > some.error > many.error


def test_points_that_have_fallen_stay_where_they_are_under_the_truth():
    few, many = (trace(Front(n=n), "points") for n in (500, 5000))
    assert len(many.x) > len(few.x)
    np.testing.assert_array_equal([few.x, few.y], np.array([many.x, many.y])[:, : len(few.x)])
    assert (many.y < dl.known_density("lacunary", smoothness=0.5).pdf(many.x)).all()


@pytest.mark.parametrize(("d", "reach"), [(4, "without limit"), (5, "smoothness 11,"), (8, " 5,")])
def test_the_second_picture_states_the_papers_limit(d, reach):
    view = Front(n=50, dimension=d)  # s = r + (r + 1) d / (d − 4) at r = 1, and 2r in L₂
    title = view.figures(view.run())["margins"].title
    assert reach in title
    assert title.endswith("only up to 2")


@pytest.mark.parametrize("link", ["confidence?n=2000", "confidence?d=3&n=2000", "unbounded?n=2000"])
def test_an_earlier_centre_is_the_estimate_of_the_seed_before(link):
    view = dl.view(link, seed=5, earlier=1)
    before = trace(replace(view, seed=4, earlier=0), "estimate")
    np.testing.assert_array_equal(trace(view, "earlier").y[:-1], before.y)


def test_every_page_and_lesson_has_a_thumbnail():
    pages = {entry.address for section in SECTIONS.values() for entry in section}
    wanted = {f"{name}.webp" for name in pages | {f"lesson-{key}" for key in course.built_in()}}
    assert wanted == {name for name in FILES if name.endswith(".webp")}
