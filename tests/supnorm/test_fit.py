import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

import densitylab as dl

NORMAL = np.random.default_rng(0).normal(size=(20_000, 3))


@pytest.mark.parametrize("degree", range(4))
@pytest.mark.parametrize(("d", "share_of_height"), [(1, 0.2), (2, 0.35), (3, 0.7)])
def test_a_normal_density_is_recovered(d, share_of_height, degree):
    points = NORMAL[:2000, :d]
    truth = stats.norm.pdf(points).prod(axis=1)
    error = abs(dl.fit_supnorm(NORMAL[:, :d], degree=degree).pdf(points) - truth).max()
    assert error < share_of_height * truth.max()


def test_the_error_falls_with_the_sample_size():
    truth, x = dl.known_density("mw6"), np.linspace(0, 1, 2001)
    errors = [
        abs(dl.fit_supnorm(truth.sample(n), support=(0, 1)).pdf(x) - truth.pdf(x)).max()
        for n in (10**3, 10**6)
    ]
    assert errors[1] < errors[0] / 5  # the rate at β = 2 predicts a factor of 12


def test_the_rough_axis_gets_the_finer_cells():
    def lead(smoothness, seed):
        sample = dl.known_density("lacunary", d=2, smoothness=smoothness).sample(10**5, rng=seed)
        return np.subtract(*dl.fit_supnorm(sample, support=[(0, 1)] * 2).levels)

    assert np.mean([lead((0.5, 2), seed) for seed in range(8)]) >= 1
    assert np.mean([lead((2, 0.5), seed) for seed in range(8)]) <= -1


@given(st.floats(1e-6, 1e6), st.floats(-100, 100), st.integers(0, 3))
def test_a_change_of_units_only_rescales(scale, shift, degree):
    x, at = NORMAL[:1000, 0], np.linspace(-4, 4, 37)
    moved = dl.fit_supnorm(scale * (x + shift), degree=degree).pdf(scale * (at + shift))
    assert scale * moved == pytest.approx(dl.fit_supnorm(x, degree=degree).pdf(at), abs=1e-6)


def test_the_estimate_is_non_negative_and_zero_outside_its_box():
    fit = dl.fit_supnorm(NORMAL[:500, 0], degree=3)
    ((low, high),) = fit.support
    x = np.linspace(low, high, 5001)
    assert fit.pdf(x).min() >= 0
    assert np.trapezoid(fit.pdf(x), x) == pytest.approx(1, abs=0.05)
    assert fit.pdf([low - 1e-6, high + 1e-6, 1e308]).tolist() == [0, 0, 0]


def test_the_zero_function_wins_under_the_papers_constants():
    fit = dl.fit_supnorm(NORMAL[:, 0], constants="paper")
    assert fit.levels is None
    assert not fit.pdf(NORMAL[:9, 0]).any()


def test_one_model_can_be_fitted_alone():
    fit = dl.fit_supnorm(NORMAL[:, :2], degree=(2, 0), levels=(1, 4))
    assert fit.levels == (1, 4)
    assert 0 < fit.delta < 0.01


def test_a_data_frame_gives_the_arrays_result():
    frame = pd.DataFrame(NORMAL[:900, :2], columns=["a", "b"])
    assert np.array_equal(dl.fit_supnorm(frame).pdf(frame), dl.fit_supnorm(frame.values).pdf(frame))


def test_six_dimensions_work_within_the_budget():
    x = np.random.default_rng(2).random((20_000, 6))
    assert dl.fit_supnorm(x, degree=0).pdf(x[:50]) == pytest.approx(1, abs=0.2)


@pytest.mark.parametrize(
    ("x", "options", "cause"),
    [
        ([], {}, "0 point"),
        ([1.0], {}, "1 point"),
        ([0.2, np.nan, 0.7, np.inf], {}, "2 NaN or infinite"),
        ([5.0] * 20, {}, "Column 1 is constant"),
        (pd.DataFrame({"a": [1, 2, 3], "b": 4}), {}, "Column 'b' is constant"),
        (np.zeros((4, 2, 2)), {}, "shape"),
        (NORMAL[:100].T, {}, "one row per point"),
        ([[1, 2], [3]], {}, "rows of one length"),
        (["a", "b"], {}, "real numbers"),
        ([-1e308, 1e308], {}, "rescale"),
        (NORMAL, {"degree": 4}, "degree must be a whole number from 0 to 3"),
        (NORMAL, {"degree": (1, 1)}, "each of 3 axes"),
        (NORMAL, {"constants": "mine"}, "calibrated, paper"),
        (NORMAL, {"method": "kernel"}, "method"),
        (NORMAL, {"support": (0, 1)}, "3 pair"),
        (NORMAL[:, 0], {"support": (1, 0)}, "low < high"),
        (NORMAL[:, 0], {"support": (50, 60)}, "No point"),
        (NORMAL, {"levels": 20}, "cell budget"),
        (NORMAL, {"penalty_scale": -1}, "penalty_scale"),
        (np.random.default_rng(0).random((99, 11)), {}, "lower the degree"),
    ],
)
def test_bad_input_is_refused_with_its_cause(x, options, cause):
    with pytest.raises(dl.InputError, match=cause):
        dl.fit_supnorm(x, **options)


def test_points_of_the_wrong_shape_are_refused():
    with pytest.raises(dl.InputError, match=r"\(m, 2\)"):
        dl.fit_supnorm(NORMAL[:99, :2]).pdf([0.0, 0.0, 0.0])
