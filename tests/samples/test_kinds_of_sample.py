"""Half lines, frequency tables, angles and files, as `fit_supnorm` takes them."""

import io
import math

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import densitylab as dl
from densitylab.cli import main
from densitylab.views.codec import to_link

RNG = np.random.default_rng(0)
GAMMA = RNG.gamma(2, size=4000)
VALUES, COUNTS = np.unique(RNG.poisson(12, 3000), return_counts=True)
ANGLES = RNG.vonmises(0.3, 3, 4000)
both_methods = pytest.mark.parametrize("method", ["partition", "averaged"])


def file(text):
    return io.BytesIO(text.encode())


def same(first, second):
    functions = [fit.candidate.function.coefficients for fit in (first, second)]
    return first.support == second.support and np.array_equal(*functions)


@pytest.mark.parametrize("support", [[(0, None)], (0, None), [0, np.inf], np.array([[0, np.inf]])])
def test_a_half_line_fixes_one_end_and_leaves_the_other_to_the_data(support):
    fit = dl.fit_supnorm(GAMMA, support=support)
    assert fit.support == ((0, dl.fit_supnorm(GAMMA).support[0][1]),)
    assert dl.fit_supnorm(-GAMMA, support=[(None, 0)]).support[0][1] == 0


def test_half_lines_mix_with_other_axes_and_with_awkward_samples():
    x = np.column_stack([GAMMA, -GAMMA[::-1], np.linspace(0, 1, 4000)])
    fit = dl.fit_supnorm(x, support=[(0, None), None, (0, 1)])
    assert fit.support[0][0] == 0
    assert fit.support[1:] == (dl.fit_supnorm(x).support[1], (0, 1))
    assert same(dl.fit_supnorm(GAMMA, support=(None, None)), dl.fit_supnorm(GAMMA))
    assert dl.fit_supnorm(GAMMA + 1e9, support=(0, None)).support[0][0] > 0.99e9
    assert dl.fit_supnorm(np.round(GAMMA, 1), support=(0, None)).support[0][0] == 0
    assert (
        "3 points lie outside" in dl.fit_supnorm([-1, -2, -3, *GAMMA], support=(0, None)).notes[0]
    )


@both_methods
def test_counts_give_the_fit_of_the_repeated_rows(method):
    expected = dl.fit_supnorm(np.repeat(VALUES, COUNTS), method=method)
    frame = pd.DataFrame({"times": COUNTS, "v": VALUES})
    named = dl.fit_supnorm(frame, counts="times", method=method)
    assert same(named, expected)
    assert (named.columns, named.n) == (("v",), 3000)
    assert same(dl.fit_supnorm([*VALUES, 1000], counts=[*COUNTS, 0], method=method), expected)


@pytest.mark.parametrize("header", ["value,count", "Value,Freq", "value,n", "Wert,Anzahl"])
@pytest.mark.parametrize("values", [VALUES, np.arange(len(VALUES)), 1 + np.arange(len(VALUES))])
def test_a_frequency_table_is_known_by_every_way_in(header, values, tmp_path, capsys):
    path = tmp_path / "table.csv"
    path.write_text("\n".join([header, *map("{},{}".format, values, COUNTS, strict=True)]))
    expected, view = dl.fit_supnorm(np.repeat(values, COUNTS)), dl.view("data", data=path)
    assert same(dl.fit_supnorm(dl.read_sample(path)), expected)
    assert same(view.run().fits.partition, expected)
    main(["fit", str(path)])
    assert f". From 3,000 points of {view.x!r} in" in capsys.readouterr().out
    main(["fit", str(path), "--columns", header])
    assert f". From {len(values)} rows of" in capsys.readouterr().out


@pytest.mark.parametrize(
    "text",
    [
        "temp,count\n10.3,5\n11.47,9\n15.2,2\n19.01,7\n19.9,4",
        "trial,frequency\n1,440\n2,400\n3,480\n4,440",
        "day,count\n1,985\n2,801\n3,1349\n4,1562",
        "hour,count\n1,5\n2,9\n1,2\n2,7\n3,4",
        "level,frequency\n10,5.5\n20,9.1\n30,2\n40,7",
        "raw,bin,freq\n2,10,1\n4,20,0\n6,30,2\n8,,\n10,,",
    ],
)
def test_a_column_that_is_only_called_count_is_a_coordinate(text):
    assert dl.read_sample(file(text)).counts is None


def test_a_sample_brings_its_names_and_notes():
    sample = dl.read_sample(
        file("a,b\n" + "".join(f"{x:.5f},{x * x:.5f}\n" for x in GAMMA) + "1,\n")
    )
    fit = dl.fit_supnorm(sample)
    assert same(fit, dl.fit_supnorm(sample.values))
    assert (fit.columns, fit.notes[0]) == (("a", "b"), sample.notes[0])
    assert np.array_equal(fit.pdf(sample), fit.pdf(sample.values))


@both_methods
def test_a_period_wraps_the_sample_and_the_points(method):
    fit = dl.fit_supnorm(ANGLES, period=math.tau, method=method)
    x = np.linspace(0.01, 6.27, 200)
    assert fit.support == ((0, math.tau),)
    assert fit.pdf(x - 2 * math.tau) == pytest.approx(fit.pdf(x))
    assert abs(fit.pdf(x) - stats.vonmises.pdf(x, 3, 0.3)).max() < 0.08
    centred = dl.fit_supnorm(ANGLES + math.tau, period=math.tau, support=(-math.pi, math.pi))
    assert centred.cdf(0.3) == pytest.approx(0.5, abs=0.03)


@pytest.mark.parametrize("n", [12, 300, 4000])
def test_the_averaged_estimate_joins_its_ends_with_one_slope(n):
    fit, step = dl.fit_supnorm(ANGLES[:n], period=math.tau, method="averaged"), 1e-5
    before, at, after = fit.pdf([-step, 0, step])
    assert (before, after - at) == pytest.approx((at - (after - at), at - before), abs=1e-8)


def test_the_seam_is_a_place_like_any_other_to_the_averaged_estimate():
    x = np.linspace(0, 24, 97)
    hours = ANGLES * 24 / math.tau
    first, second = (dl.fit_supnorm(hours + h, period=24, method="averaged") for h in (0, 12))
    assert first.pdf(x) == pytest.approx(second.pdf(x + 12), abs=0.01 * first.pdf(x).max())


def test_one_axis_may_be_a_circle_and_another_a_line():
    fit = dl.fit_supnorm(np.c_[ANGLES, GAMMA], period=[math.tau, None], method="averaged")
    left, right, outside = fit.pdf([[1e-9, 1], [-1e-9, 1], [0, -1]])
    assert (left, outside) == pytest.approx((right, 0))
    assert left == pytest.approx(stats.vonmises.pdf(0, 3, 0.3) / math.e, rel=0.15)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"support": [(0, np.nan)]}, "support must be 1 pair"),
        ({"support": [(np.inf, None)]}, "support must be 1 pair"),
        ({"support": 5}, "support must be 1 pair"),
        ({"support": [(50, None)]}, "too few values inside the support"),
        ({"counts": [1, 2]}, "2 counts for 3 rows"),
        ({"counts": [1, -2, 3]}, "holds -2"),
        ({"counts": [0.2, 0.5, 0.3]}, "Shares or weights"),
        ({"counts": [0, 0, 0]}, "0 points"),
        ({"counts": [1e300, 1, 1]}, "more than 10,000,000"),
        ({"counts": "n"}, "It has no names"),
        ({"period": 0}, "period must be"),
        ({"period": [1, 2]}, "each of 1 axes"),
        ({"period": 24, "support": (0, 12)}, r"one whole turn, such as \(0, 24\)"),
    ],
)
def test_refusals(options, cause):
    with pytest.raises(dl.InputError, match=cause):
        dl.fit_supnorm([1.0, 2.5, 3.1], **options)


def test_rounding_is_found_after_many_turns():
    hours = np.round(np.random.default_rng(0).uniform(0, 24 * 300, 300), 1)
    assert "rounded to steps of 0.1" in dl.fit_supnorm(hours, period=24).notes[0]


@pytest.mark.parametrize(
    "text",
    [
        "value,count,percent\n1,20,10\n2,80,40\n3,60,30\n4,40,20",
        "count,value\n20,1\n80,2\n60,3\n40,4",
        "value,count\n1,20\n2,80\n3,60\n4,40\nNA,7",
        ",value,Freq\n1,1,20\n2,2,80\n3,3,60\n4,4,40",
    ],
)
def test_a_frequency_table_as_people_save_it(text):
    sample = dl.read_sample(file(text))
    fit = dl.fit_supnorm(sample)
    assert same(fit, dl.fit_supnorm([1, 2, 3, 4], counts=[20, 80, 60, 40]))
    assert same(fit, dl.fit_supnorm(sample.frame, counts=sample.frame[sample.counts]))
    assert np.array_equal(fit.cdf(sample), fit.cdf([1, 2, 3, 4]))
    assert np.array_equal(fit.pdf(sample), fit.pdf([1, 2, 3, 4]))
    with pytest.raises(dl.InputError, match="is a frequency table"):
        dl.confidence_set(sample)


def test_counts_that_are_not_used_get_a_note():
    sample = dl.read_sample(file("lo,hi,count\n0,5,20\n5,10,80\n10,15,60"))
    assert sample.notes == ("If 'count' says how often each row occurs, choose it as the counts.",)


def test_a_step_that_does_not_divide_the_turn_leaves_no_spike_at_the_seam():
    x = np.round(np.random.default_rng(1).uniform(-math.pi, math.pi, 50_000), 1)
    fit = dl.fit_supnorm(x, period=math.tau, method="averaged")
    assert fit.pdf(np.linspace(0, math.tau, 500)) * math.tau == pytest.approx(1, abs=0.05)


def test_two_values_on_a_circle_are_neighbours_the_short_way_round():
    fit = dl.fit_supnorm([23, 0], counts=[500, 500], period=24, method="averaged")
    assert fit.pdf([12, 23.5]) == pytest.approx([0, 0.5], abs=0.08)


def test_a_half_line_shows_that_values_were_rounded_down():
    ages = np.floor(np.random.default_rng(1).exponential(3, 50_000))
    fit = dl.fit_supnorm(ages, support=(0, None))
    assert fit.cdf([1, 3]) == pytest.approx(stats.expon.cdf([1, 3], scale=3), abs=0.01)


def test_the_data_view_takes_a_half_line():
    view = dl.view("data", data=file("\n".join(map(str, GAMMA))), x_support=(0, None))
    assert same(view.run().fits.partition, dl.fit_supnorm(GAMMA, support=(0, None)))
    assert dl.view(to_link(view)).x_support == (0, math.inf)
