"""Single values that hold a share of the sample: finding them, and the law that a fit then is."""

import numpy as np
import pytest
from scipy import stats

import densitylab as dl
from densitylab.samples.atoms import find_atoms

RNG = np.random.default_rng(0)
WET = RNG.gamma(1.5, 6, 1200)
RAIN = np.r_[WET, np.zeros(800)]
BELL = RNG.normal(size=1500)
MIXED = np.r_[BELL, [-9.0] * 100, [0.5] * 300, [7.0] * 100]
both = pytest.mark.parametrize("method", ["partition", "averaged"])


def integral(fit):
    t = np.linspace(*fit.support[0], 100_001)
    return np.trapezoid(fit.pdf(t), t)


@both
def test_the_rest_is_estimated_as_if_the_atoms_were_not_there(method):
    fit, alone = (dl.fit_supnorm(x, method=method) for x in (MIXED, BELL))
    t = np.linspace(-10, 10, 999)
    assert fit.atoms == ((0, -9, 0.05), (0, 0.5, 0.15), (0, 7, 0.05))
    assert (fit.n, fit.support, fit.widths) == (2000, alone.support, alone.widths)
    assert fit.pdf(t) == pytest.approx(0.75 * alone.pdf(t))
    assert fit.logpdf(t) == pytest.approx(np.log(0.75) + alone.logpdf(t))
    assert fit.mass == pytest.approx(integral(fit), rel=1e-3)
    steps = sum(mass * (t >= value) for _, value, mass in fit.atoms)
    assert fit.cdf(t) == pytest.approx(0.75 * alone.cdf(t) + steps)
    assert dl.density(fit).pdf(t[400:600]) == pytest.approx(
        np.exp(alone.logpdf(t[400:600])), abs=0.01
    )
    assert "3 atoms: 25% of the sample is piled up at exactly -9, 0.5 and 7." in fit.notes[0]


@both
@pytest.mark.parametrize("x", [MIXED, RAIN, -RAIN])
def test_quantiles_and_draws_follow_the_distribution_function(method, x):
    fit, q = dl.fit_supnorm(x, method=method), np.linspace(0, 1, 201)
    t = fit.ppf(q)
    assert (fit.cdf(t) >= q - 1e-9).all()
    assert (fit.cdf(t[1:] - 1e-4) < q[1:]).all()
    assert {atom.value for atom in fit.atoms} <= set(t)
    draws = np.sort(fit.sample(20_000)[:, 0])
    assert np.searchsorted(draws, t, "right") / 20_000 == pytest.approx(fit.cdf(t), abs=0.012)


@both
@pytest.mark.parametrize("digits", [0, 1, 12])
def test_neither_dry_days_nor_a_cap_are_crossed(method, digits):
    fit = dl.fit_supnorm(RAIN.clip(max=20).round(digits), method=method)
    law = stats.gamma(1.5, scale=6)
    assert np.array(fit.atoms)[:, 1:] == pytest.approx(
        np.array([[0, 0.4], [20, 0.6 * law.sf(20)]]), abs=0.015
    )
    assert fit.cdf([-1e-9, 20]) == pytest.approx([0, 1])
    t = np.linspace(2, 19.9, 99)
    assert fit.pdf(t) == pytest.approx(0.6 * law.pdf(t), abs=0.012)


def test_an_atom_on_a_grid_leaves_no_hole():
    x = np.r_[np.random.default_rng(1).normal(70, 8, 90_000).round(), [70] * 10_000]
    fit, t = dl.fit_supnorm(x, method="averaged"), np.linspace(60, 80, 201)
    assert fit.atoms[0] == pytest.approx((0, 70, 0.1), abs=0.003)
    assert fit.pdf(t) == pytest.approx(0.9 * stats.norm.pdf(t, 70, 8), rel=0.04)


PLAIN = {
    "rare counts": lambda rng, n: rng.poisson(0.1, n),
    "Poisson": lambda rng, n: rng.poisson(4, n),
    "geometric": lambda rng, n: rng.geometric(0.3, n),
    "steep geometric": lambda rng, n: rng.geometric(0.85, n),
    "narrow peak": lambda rng, n: rng.normal(0, 0.3, n).round(),
    "fine grid": lambda rng, n: rng.normal(0, 30, n).round(),
    "heavy tails": lambda rng, n: rng.standard_cauchy(n).round(),
    "resampled": lambda rng, n: rng.choice(rng.normal(size=n), n),
    "logarithms": lambda rng, n: np.log(rng.lognormal(3, 0.5, n).round()),
}


@pytest.mark.parametrize("kind", PLAIN)
def test_ties_from_rounding_or_counting_are_no_atoms(kind):
    rng = np.random.default_rng(2)
    for n in [30, 100, 300, 3000] * 10:
        assert find_atoms(PLAIN[kind](rng, n).astype(float)) == ()


def test_a_code_far_from_counts_is_an_atom_unless_the_support_excludes_it():
    x = np.r_[np.random.default_rng(3).poisson(2, 190), [-999] * 10]
    assert dl.fit_supnorm(x).atoms == ((0, -999, 0.05),)
    inside = dl.fit_supnorm(x, support=(0, None))
    assert inside.atoms == ()
    assert "10 points lie outside" in inside.notes[-1]


def test_a_row_in_atoms_of_two_columns_counts_once():
    x = np.random.default_rng(4).normal(size=(1000, 2))
    x[:200, 0], x[100:400, 1] = 1, -1
    fit = dl.fit_supnorm(x, method="averaged")
    assert fit.atoms == ((0, 1, 0.2), (1, -1, 0.2))
    assert fit.mass == pytest.approx(0.6)
    on = fit.sample(20_000) == [1, -1]
    assert [*on.mean(axis=0), on.all(axis=1).mean()] == pytest.approx([0.2, 0.3, 0.1], abs=0.01)


def test_an_atom_on_a_circle_is_found_on_both_sides_of_the_seam():
    hours = np.random.default_rng(5).uniform(0, 24, 900).round(1)
    fit = dl.fit_supnorm(np.r_[hours, [0, 24] * 50], period=24, method="averaged")
    assert np.array(fit.atoms) == pytest.approx(np.array([[0, 0, 0.1]]), abs=0.006)
    assert fit.pdf([23.9, 0.1]) == pytest.approx(0.9 / 24, rel=0.2)
    night = np.random.default_rng(5).normal(0, 0.35, 900).round()
    assert dl.fit_supnorm(night % 24, period=24).atoms == ()


def test_a_frequency_table_has_the_atoms_of_its_rows():
    values, counts = np.unique(RAIN.round(), return_counts=True)
    assert dl.fit_supnorm(values, counts=counts).atoms == find_atoms(RAIN.round()) != ()


@pytest.mark.parametrize("x", [[1, 2.5, np.pi] * 30, [0] * 50 + [np.e] * 50 + [1]])
def test_a_sample_of_little_but_atoms_is_refused(x):
    with pytest.raises(dl.InputError, match="too little to estimate a density"):
        dl.fit_supnorm(x)


def test_a_cap_on_whole_numbers_is_an_atom_and_no_second_peak():
    samples = [np.random.default_rng(seed).normal(50, 10, 1000).round() for seed in range(20)]
    capped = [np.minimum(x, 65) for x in samples]
    assert all([atom.value for atom in find_atoms(x)] == [65] for x in capped)
    assert all(len(dl.peaks(x)) == 1 for x in capped[:5])
    assert not any(map(find_atoms, samples))
