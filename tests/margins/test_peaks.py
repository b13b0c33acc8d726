"""Proven peaks: each step against its slow twin, and the whole on laws whose peaks are known."""

import dataclasses
import math
from itertools import pairwise

import numpy as np
import pandas as pd
import pytest

from densitylab.densities.catalogue import known_density
from densitylab.errors import InputError
from densitylab.margins.chain import peak_stretches
from densitylab.margins.heaping import heap_reach
from densitylab.margins.proven_peaks import peaks
from densitylab.margins.slopes import PlacedRows, proven_slopes
from twins import peaks as twin

NO_ATOMS = np.empty(0)


def groups(n, *tops, seed=0):
    rng = np.random.default_rng(seed)
    return rng.choice(tops, n) + rng.normal(size=n)


def hold(stretches, *tops):
    return len(stretches) == len(tops) and all(
        low <= top <= high for (low, high), top in zip(stretches, tops, strict=True)
    )


def placed(kind, turn, seed):
    """Rows, and every size of cell that could prove something."""
    rng = np.random.default_rng(seed)
    x = np.sort((rng.choice([3, 11, 24], 150) + rng.normal(size=150)) % 37)
    if kind == "steps":
        return PlacedRows(np.floor(x), np.floor(x) + 1, NO_ATOMS, turn, True), 2.0 ** np.arange(7)
    blur = 0.3 if kind == "blurred" else 0
    return PlacedRows(x - blur, x + blur, NO_ATOMS, turn), 2.0 ** np.arange(-4, 7)


@pytest.mark.parametrize("turn", [math.inf, 37])
@pytest.mark.parametrize("kind", ["exact", "steps", "blurred"])
def test_the_slopes_are_those_of_testing_every_pair(kind, turn):
    rows, cells = placed(kind, turn, 1)
    rises, falls = (set(map(tuple, found)) for found in proven_slopes(rows, 0.2))
    assert rises
    assert (rises, falls) == twin.slopes(rows, 0.2, cells)


@pytest.mark.parametrize(("turn", "ways_round"), [(math.inf, 1), (37.3, 2)])
def test_the_levels_add_up_to_at_most_alpha_and_waste_little(turn, ways_round):
    """The sum over any sample is a mean of the sums over its pairs of rows."""
    rng, spent = np.random.default_rng(0), []
    for in_steps in [False, True] * 10:
        x = np.sort(rng.uniform(0, 37, 2))
        rows = PlacedRows(x, x, NO_ATOMS, turn, in_steps)
        cells = 2.0 ** np.arange(0 if in_steps else -2, 7)
        # Of the n² = 4 ordered pairs of rows, only 2 can serve.
        spent.append(2 * sum(level for _, level, *_ in twin.every_pair(rows, 1, cells)))
    assert 0.6 / ways_round < max(spent) <= 1 + 1e-12


def true_slopes(rng, heights, periodic):
    """Some pairs of windows on a step density, sorted by which has the greater mean."""
    mass = np.cumsum([0, *heights, *(heights if periodic else 0 * heights)])
    rises, falls = [], []
    for _ in range(rng.integers(4, 40)):
        start, width, gap = rng.integers([0, 1, 0], [len(heights), 4, 3])
        ends = start + np.array([0, width, width + gap, 2 * width + gap])
        left, _, right = np.diff(mass[ends])
        (rises if right > left else falls).append(ends)
    return (np.reshape(found, (-1, 4)).astype(float) for found in (rises, falls))


@pytest.mark.parametrize("periodic", [False, True])
def test_true_slopes_give_each_stretch_a_peak_of_its_own(periodic):
    rng, most = np.random.default_rng(0), 0
    for _ in range(100):
        heights = np.convolve(rng.random(20), np.ones(3), "valid")
        rises, falls = true_slopes(rng, heights, periodic)
        stretches = peak_stretches(rises, falls, 18 if periodic else math.inf)
        line = np.tile(heights, 5) if periodic else np.pad(heights, 18)
        tops = np.flatnonzero((line[1:-1] > line[:-2]) & (line[1:-1] > line[2:])) + 1.5 - 18
        taken = [-math.inf]
        for low, high in stretches:
            taken.append(tops[tops > max(low, taken[-1])][0])
            assert taken[-1] < high
        assert len(stretches) <= ((tops > 0) & (tops < 18)).sum()
        if not periodic:
            assert len(stretches) == twin.most_peaks_on_a_line(rises, falls)
        most = max(most, len(stretches))
    assert most >= 3


@pytest.mark.parametrize(
    ("name", "n", "count"), [("mw7", 100, 2), ("mw6", 10_000, 2), ("mw10", 10_000, 5)]
)
def test_the_peaks_of_normal_mixtures_are_proven_in_disjoint_stretches(name, n, count):
    truth, grid = known_density(name), np.linspace(0, 1, 701)
    slopes = np.diff(truth.pdf(grid))
    tops = grid[1:-1][(slopes[:-1] > 0) & (slopes[1:] < 0)]
    assert len(tops) == count
    for seed in range(5):
        found = peaks(truth.sample(n, rng=seed))
        assert hold(found, *tops)
        assert all(left[1] < right[0] for left, right in pairwise(found))


def test_a_plateau_beside_a_spike_seldom_gives_a_second_peak():
    rng = np.random.default_rng(0)
    samples = rng.random((100, 400)) * np.where(rng.random((100, 400)) < 0.2, 0.01, 1)
    assert sum(len(peaks(x, alpha=0.2)) > 1 for x in samples) <= 20


def test_a_stretch_shrinks_as_the_sample_grows():
    (small,), (large,) = (peaks(groups(n, 0)) for n in (200, 50_000))
    assert small[0] < large[0] < 0 < large[1] < small[1]
    assert large[1] - large[0] < 1.3


def test_stretches_that_share_a_valley_are_cut_in_its_middle_and_say_so():
    found = peaks([1, 2, 3], counts=[500, 200, 500])
    assert found.reaches == ((0.5, 2.5), (1.5, 3.5))
    assert np.allclose(found, [(0.5, 2), (2, 3.5)])
    assert found[0][1] < found[1][0]
    assert "meeting point" in found.notes[-1]
    apart = peaks(groups(2000, 0, 12))
    assert apart.stretches == apart.reaches
    assert not any("meeting point" in note for note in apart.notes)


@pytest.mark.parametrize("outlier", [1e12, -1e12, -1e36])
def test_a_far_outlier_hides_nothing(outlier):
    assert hold(peaks(np.append(groups(300, 0, 6), outlier)), 0, 6)


def test_heavy_tails_and_a_far_group_hide_nothing():
    rng = np.random.default_rng(0)
    assert hold(peaks(rng.standard_cauchy(2000) + rng.choice([0, 8], 2000)), 0, 8)
    assert hold(peaks(np.r_[groups(900, 0, 6), groups(100, 1e6)]), 0, 6, 1e6)


@pytest.mark.parametrize("decimals", [1, 14])
def test_units_offset_and_order_do_not_matter(decimals):
    x = groups(500, 0, 5).round(decimals)
    assert np.allclose((np.array(peaks(np.sort(1e4 + 60 * x))) - 1e4) / 60, peaks(x))


def recorded(kind, n, rng):
    x = rng.normal(50, 12, n).clip(min=1) if kind != "sixtieths" else rng.uniform(1, 5, n)
    match kind:
        case "sixtieths":
            return ((60 * x).round() / 60).round(3)
        case "sixtieths and a few finer":
            return np.where(rng.random(n) < 0.9, (6 * x).round() / 60, x / 10).round(3)
        case "logarithm of whole numbers":
            return np.log(x.round())
        case "two figures":
            return np.where(x < 50, (2 * x).round(), (2 * x).round(-1))
        case "some whole, the rest exact":
            return np.where(rng.random(n) < 0.2, x.round(), x)
        case "halves rounded to even":
            return x.round(1).round()
    step = rng.choice(
        [1, 5, 10], n, p={"heaped": [0.5, 0.3, 0.2], "mildly": [0.96, 0.02, 0.02]}[kind]
    )
    return (x / step).round() * step


@pytest.mark.parametrize(
    "kind",
    [
        *("sixtieths", "sixtieths and a few finer", "logarithm of whole numbers", "two figures"),
        *("some whole, the rest exact", "halves rounded to even", "heaped", "mildly"),
    ],
)
def test_the_way_of_recording_makes_no_peak(kind):
    rng = np.random.default_rng(0)
    assert [len(peaks(recorded(kind, n, rng))) for n in (300, 3000, 50_000)] == [1, 1, 1]


def test_rounding_and_heaping_leave_real_peaks():
    x = 10 * groups(3000, 3, 8)
    found = peaks(np.where(np.arange(3000) % 3, x.round(), x.round(-1)))
    assert hold(found, 30, 80)
    assert any("round numbers" in note for note in found.notes)
    claw = (7 * known_density("mw10").sample(50_000)).round(1)
    assert hold(peaks(claw), 2.5, 3, 3.5, 4, 4.5)


def test_a_heap_reaches_halfway_to_the_next_of_its_rank():
    values = np.arange(41.0)
    counts = 100.0 + 200 * (values % 5 == 0) + 300 * (values % 10 == 0)
    expected = 2.5 * (values % 5 == 0) + 2.5 * (values % 10 == 0)
    assert heap_reach(values, counts, 1).tolist() == expected.tolist()


def test_windows_end_where_rounding_steps_do():
    found = peaks((4 * groups(3000, 0, 12)).round())
    assert hold(found, 0, 48)
    assert np.allclose(np.array(found) % 1, 0.5)


def test_an_atom_is_not_a_peak():
    found = peaks(np.r_[groups(1000, 0, 6), np.full(200, 12.0), 15])
    assert hold(found, 0, 6)
    assert "The atom at 12 is not counted as a peak." in found.notes


@pytest.mark.parametrize("decimals", [0, 12])
@pytest.mark.parametrize("turned", [0, 100, 355])
def test_on_a_circle_a_peak_across_the_seam_counts_once(turned, decimals):
    found = peaks((20 * groups(800, 0, 8) + turned).round(decimals) % 360, period=360)
    assert len(found) == 2
    for top in (turned, turned + 160):
        assert sum((top - low) % 360 <= high - low for low, high in found) == 1
    assert -1 < found[0][0] < found[0][1] < found[1][0] < 360
    assert found[1][1] < found[0][0] + 360
    assert any("seam" in note for note in found.notes) == (turned != 100)


def test_a_circle_may_have_no_proven_peak_but_a_line_has_one():
    x = np.random.default_rng(0).random(1000)
    assert list(peaks(x, period=1)) == []
    assert list(peaks(x, support=(0, 1))) == [(0, 1)]
    assert list(peaks([1.0, 2.5])) == [(1, 2.5)]


def test_the_notes_say_which_law_is_meant():
    x = groups(400, 0, 6)
    assert peaks(x, support=(-9, 15)).notes[:1] != peaks(x).notes[:1]
    assert f"between {x.min():.6g} and {x.max():.6g}" in peaks(x).notes[0]
    part = peaks(x, support=(3, 15))
    assert hold(part, 6)
    assert "between 3 and 15" in part.notes[0]


def test_a_frequency_table_gives_the_peaks_of_its_rows():
    x = (3 * groups(600, 0, 6)).round()
    table = pd.DataFrame(dict(zip(("x", "times"), np.unique(x, return_counts=True), strict=True)))
    assert list(peaks(table, counts="times")) == list(peaks(x))


def test_the_result_is_an_immutable_sequence():
    found = peaks([1, 2, 3], counts=[500, 200, 500], alpha=0.01)
    assert repr(found) == "Peaks([(0.5, 2), (2, 3.5)], alpha=0.01, n=1200)"
    assert found[::-1] == tuple(reversed(found))
    assert {type(end) for stretch in found for end in stretch} == {float}
    with pytest.raises(dataclasses.FrozenInstanceError):
        found.alpha = 0.5
    assert repr(peaks(groups(4000, *range(0, 80, 10)))).endswith("and 2 more], alpha=0.05, n=4000)")


@pytest.mark.parametrize(
    ("x", "options", "cause"),
    [
        (np.eye(3)[:, :2], {}, "one column"),
        ([1, 2, 3], {"alpha": 1}, "alpha"),
        ([5.0] * 20, {}, "constant"),
        ([1, 2, math.nan], {}, "NaN"),
        ([1, 2, 3], {"support": (7, 8)}, "support"),
    ],
)
def test_bad_input_is_refused_with_its_cause(x, options, cause):
    with pytest.raises(InputError, match=cause):
        peaks(x, **options)
