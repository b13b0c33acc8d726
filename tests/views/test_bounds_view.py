"""What the `bounds` view says of its figures, against the two sides themselves."""

from functools import cache

import numpy as np
import pytest

from densitylab.views.supnorm.bounds import Bounds
from densitylab.views.words import number

CASES = [{"n": 50, "contamination": 0.01}, {"n": 10**14}, {"density": "jump"}]


@cache
def shown(**settings):
    view = Bounds(samples=10, **settings)
    return view, view.run()


@pytest.mark.parametrize("settings", CASES)
def test_the_summary_counts_the_marks(settings):
    view, result = shown(**settings)
    marks = {trace.name: len(trace.x) for trace in view.figures(result)["ratios"].figure.data}
    vacuous = sum(check.right >= check.trivial for check in result.checks)
    assert marks.get("vacuous", 0) == vacuous
    counts = f"all {marks['holds'] + vacuous} checks hold, with {vacuous or 'none'} vacuous"
    assert counts in view.summary(result)
    assert ("some are too loose" in view.summary(result).split(". ")[0]) == (vacuous > 0)
    assert ("Proposition 6 does not apply" in view.summary(result)) == (view.density == "jump")


def test_the_table_has_the_ratios_that_the_figure_clips():
    view, result = shown(n=50, contamination=0.01)
    table = view.figures(result)["ratios"].points
    ratios = table["left side / right side"]
    assert list(ratios) == list(table["left side"] / table["right side"])
    assert ratios.min() == 0
    assert table["95% interval to"].count() == 4


@pytest.mark.parametrize("settings", CASES)
def test_the_words_on_outliers_fit_the_curves(settings):
    view, result = shown(**settings)
    pictures = view.figures(result)
    estimate, mixture, clean = (np.array(t.y) for t in pictures["contamination"].figure.data)
    gaps = [abs(estimate - truth).max() for truth in (mixture, clean)]
    errors = pictures["errors"].points["sup-norm error"]
    assert list(errors) == pytest.approx(gaps, rel=0.05)
    if np.array_equal(mixture, clean):
        assert "no outliers" in pictures["errors"].caption
        assert "outliers" not in view.summary(result)
    else:
        assert "gives 5% of the points" in pictures["errors"].caption
        assert f"{number(errors[1], 2)} from the clean density" in view.summary(result)


@pytest.mark.parametrize("settings", CASES)
def test_the_finest_cells_are_named_only_when_chosen(settings):
    view, result = shown(**settings)
    finest = result.contamination.estimate.bases[0].cells == 2**12
    assert ("finest" in view.figures(result)["contamination"].caption) == finest
