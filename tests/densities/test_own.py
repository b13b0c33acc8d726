"""Densities of one's own, against the catalogue's closed forms and scipy's laws."""

import math
import pickle

import numpy as np
import pytest
from scipy import integrate, stats

import densitylab as dl
from densitylab.densities.catalogue import MIXTURES
from densitylab.supnorm.theorem5 import regularity


def cusp(axis, centre, beta):
    width = f"(0.4 + 0.2*({axis} >= {centre}))"
    return f"exp(-(abs({axis} - {centre})/{width})^{beta})"


def marron_wand(name):
    return "+".join(f"{w:.6g}*normal(7x-3.5,{m:.6g},{s:.6g})" for w, m, s in MIXTURES[name])


TWINS = {
    "cusp": (cusp("x", "1/3", 0.25), {"smoothness": 0.25}),
    "cusp in d = 2": (
        f"{cusp('x', '1/3', 0.5)} * {cusp('y', '2/3', 2)}",
        {"d": 2, "smoothness": (0.5, 2)},
    ),
    "ramp": ("0.3 + max(1.5*(x - 1/3), 0)^1.5", {"smoothness": 1.5}),
    "jump": ("0.5 + (x > 1/3)", {}),
    "decay in d = 3": ("exp(-4*(x + y + z))", {"d": 3}),
    "mw11": (marron_wand("Double claw"), {}),
    "ring": (None, {"d": 2}),
}


@pytest.fixture(scope="module", params=TWINS)
def twins(request):
    """The ring's formula is too long to type, so it comes as a function."""
    formula, options = TWINS[request.param]
    known = dl.known_density(request.param.split()[0], **options)
    return dl.density(formula or (lambda points: 7 * known.pdf(points)), d=known.d), known


def cells(truth, side, offset=0.0):
    edges = np.linspace(offset, 1, side + 1)
    return truth.box_masses([(edges[:-1], edges[1:])] * truth.d)


def test_masses_and_bounds_are_the_catalogue_s(twins):
    own, known = twins
    side = {1: 1000, 2: 50, 3: 9}[own.d]
    found, exact = cells(own, side, 0.013), cells(known, side, 0.013)
    assert found == pytest.approx(exact, rel=0.01, abs=1e-4 * exact.max())
    assert own.height == pytest.approx(known.height, rel=0.01)


@pytest.mark.parametrize("method", ["partition", "averaged"])
def test_errors_are_the_catalogue_s(twins, method):
    own, known = twins
    fit = dl.fit_supnorm(known.sample(5000), method=method, support=known.support)
    exact = dl.sup_error(fit, truth=known).size
    assert dl.sup_error(fit, truth=own).size == pytest.approx(exact, rel=0.01)


def test_samples_fit_the_catalogue_s_masses(twins):
    own, known = twins
    side, n = {1: 200, 2: 20, 3: 6}[own.d], 200_000
    counts = np.histogramdd(own.sample(n, rng=1), side, [(0, 1)] * own.d)[0].ravel()
    expected = n * cells(known, side).ravel()
    is_full = expected > 10
    pooled = [np.r_[each[is_full], each[~is_full].sum() + 1] for each in (counts, expected)]
    assert stats.chisquare(*pooled, sum_check=False).pvalue > 0.001


@pytest.mark.parametrize(("wavelet", "r"), [("haar", 1), ("db4", 0.5), ("db4", 3), ("db6", 4)])
def test_class_constants_are_the_catalogue_s(wavelet, r):
    own = dl.density("(5 + sin(2*pi*x)) * (5 + sin(2*pi*y))", d=3, wavelet=wavelet)
    known = dl.known_density("sine", d=3, wavelet=wavelet)
    assert own.class_bound(r) == pytest.approx(known.class_bound(r), rel=1e-3)
    assert (own.lower_bound, own.upper_bound) == pytest.approx((0.8**2, 1.2**2), rel=1e-5)


def test_a_pair_s_class_is_that_of_the_product_that_it_nearly_is():
    product = "(5 + sin(2*pi*x)) * (5 + sin(2*pi*y))"
    sheet = dl.density(f"{product} + 0.001*cos(2*pi*(x + y))", smoothness=2)
    separable = dl.density(product, smoothness=2)
    assert not sheet.is_separable
    assert sheet.class_bound(2) == pytest.approx(separable.class_bound(2), rel=0.01)
    assert sheet.seminorm(1, 2) == pytest.approx(1.2 * 0.2 * (2 * math.pi) ** 2, rel=0.05)


@pytest.mark.parametrize("beta", [0.5, 1, 1.5, 2])
def test_the_seminorm_is_the_catalogue_s(beta):
    own, known = dl.density(cusp("x", "1/3", beta)), dl.known_density("cusp", smoothness=beta)
    assert own.seminorm(0, beta) == pytest.approx(known.seminorm(0, beta), rel=0.1)


def test_theory_has_no_rate_without_a_stated_smoothness_or_without_roughness():
    assert regularity(dl.density("exp(x)"), (1,)) is None
    assert regularity(dl.density("1 + x", smoothness=2), (1,)) is None
    assert regularity(dl.density("1 + x^3", smoothness=4), (3,)) is None
    assert regularity(dl.density("1 + x", smoothness=1), (1,)).seminorms == pytest.approx([2 / 3])


def test_a_dependent_pair_has_its_integrals_and_marginals():
    truth = dl.density("1 + sin(6*x*y)^2")
    box = [(np.array([0.3001]), np.array([0.3004])), (np.array([0.1]), np.array([0.77]))]
    exact, _ = integrate.dblquad(lambda y, x: truth.pdf([[x, y]])[0], 0.3001, 0.3004, 0.1, 0.77)
    assert truth.box_masses(box).item() == pytest.approx(exact, rel=1e-5)
    marginal = dl.density("1 + x*y^2").marginal([1])
    assert marginal.pdf([0.2, 0.9]) == pytest.approx((1 + np.array([0.04, 0.81]) / 2) * 6 / 7, 1e-4)
    assert truth.sample(50).tolist() == truth.sample(80)[:50].tolist()


def test_a_law_keeps_its_own_units():
    law = stats.truncnorm(-1, 2, loc=10, scale=3)
    truth = dl.density(stats.norm(10, 3), support=[(7, 16)])
    assert truth.pdf([6, 8, 15]) == pytest.approx(law.pdf([6, 8, 15]))
    assert truth.height == pytest.approx(law.pdf(10))
    assert truth.lower_bound == pytest.approx(law.pdf(16))
    assert stats.kstest(truth.sample(20_000)[:, 0], law.cdf).pvalue > 0.001
    assert dl.density(law).support == truth.support == ((7, 16),)
    assert dl.plot(truth).layout.xaxis.range == (7, 16)


@pytest.mark.parametrize("support", [[(0, 8)], None])
def test_errors_are_in_the_box_s_units(support):
    truth = dl.density("x*exp(-x)", support=[(0, 8)])
    fit, x = dl.fit_supnorm(truth.sample(3000), support=support), np.linspace(0, 8, 400_001)
    gaps = abs(fit.pdf(x) - truth.pdf(x))
    peak = dl.sup_error(fit, truth=truth)
    assert peak.size == pytest.approx(gaps.max(), rel=0.01)
    assert peak.point == pytest.approx([x[gaps.argmax()]], abs=0.01)


def test_every_kind_of_source_gives_the_same_density():
    points = np.random.default_rng(0).random((20, 2))
    exact = (1 + points[:, 0] * points[:, 1]) / 1.25
    for source in ("1 + x*y", lambda x, y: 1 + x * y):
        assert dl.density(source).pdf(points) == pytest.approx(exact)
    assert dl.density(lambda p: 1 + p.prod(axis=1), d=2).pdf(points) == pytest.approx(exact)
    law = stats.multivariate_normal([0, 0], [[1, 0.5], [0.5, 1]])
    wide = dl.density(law, support=[(-6, 6)] * 2)
    assert wide.pdf(points) == pytest.approx(law.pdf(points), rel=1e-5)
    assert np.cov(wide.sample(50_000).T) == pytest.approx(law.cov, abs=0.03)


def test_a_fit_becomes_a_truth():
    fit = dl.fit_supnorm(np.random.default_rng(0).normal(size=2000), method="averaged")
    truth, x = dl.density(fit), np.linspace(-2, 2, 9)
    assert truth.support == fit.support
    assert truth.pdf(x) == pytest.approx(fit.pdf(x), rel=1e-3)


def test_a_product_is_found_in_any_dimension_and_survives_a_trip_to_a_worker():
    truth = dl.density(lambda p: np.exp(-p.sum(axis=1)), d=8)
    assert truth.is_separable
    assert truth.height == pytest.approx((1 - math.exp(-1)) ** -8)
    mixed = dl.density("(1 + x*y) * (2 - z)", d=4)
    copy = pickle.loads(pickle.dumps(mixed))
    assert copy.pdf([[1, 1, 0, 0.3]]) == pytest.approx(2 / 1.25 * 2 / 1.5)
    assert copy.sample(5).tolist() == mixed.sample(5).tolist()


@pytest.mark.parametrize(
    ("source", "low", "high"),
    [
        ("(x < 0.5) + 2*(x > 0.5)", 2 / 3, 4 / 3),
        ("(x <= 0.5) + 2*(x >= 0.5)", 2 / 3, 4 / 3),
        ("(x <= y) + (x >= y)", 1, 1),
        ("sin(x)/x", math.sin(1) / 0.946083, 1 / 0.946083),
        (lambda x: np.sin(x) / x, math.sin(1) / 0.946083, 1 / 0.946083),
        ("-x*log(x)", 0, 4 / math.e),
        ("x < y", 0, 2),
        ("x^0.1", 0, 1.1),
        (stats.beta(1.1, 1.1), 0, stats.beta(1.1, 1.1).pdf(0.5)),
        ("1 - abs(x - 0.3)^0.1", 6.938 * (1 - 0.7**0.1), 6.938),
        ("x/(exp(x) - 1)", 1 / (math.e - 1) / 0.777505, 1 / 0.777505),
        ("(1 - cos(x))/x^2", (1 - math.cos(1)) / 0.486385, 0.5 / 0.486385),
    ],
)
def test_what_holds_at_single_points_is_no_part_of_a_density(source, low, high):
    truth = dl.density(source)
    assert (truth.lower_bound, truth.upper_bound) == pytest.approx((low, high), rel=0.003)


@pytest.mark.parametrize("support", [(-5, 5), (-5, 4), (0, 5), (-3, 0)])
def test_rounding_beside_a_removable_singularity_does_no_harm(support):
    truth = dl.density("(1 - cos(x))/x^2", support=[support])
    mass, _ = integrate.quad(lambda x: np.sinc(x / (2 * np.pi)) ** 2 / 2, *support)
    assert (truth.height, *truth.pdf([0])) == pytest.approx([0.5 / mass] * 2, rel=1e-4)


@pytest.mark.parametrize(
    ("source", "options", "said"),
    [
        ("x - 0.5", {}, "negative at x = 0, where it is -0.5"),
        ("1e-30*(x - 0.5)", {}, "negative"),
        ("1 - 2*(abs(x - 0.3) < 1e-9)", {}, "negative at x = 0.3"),
        ("x*y - z", {}, "negative at x = .*, y = .*, z = "),
        ("0*x", {}, "is 0"),
        ("x*y > 2", {}, "is 0"),
        ("1 + sqrt(x - 0.5)", {}, "no value at x = 0, because of “sqrt.x - 0.5.”"),
        ("100 - log(x)", {}, "infinite.* at x = 0, because of “log.x.”"),
        ("abs(x - 3)^-0.01", {"support": [(0, 10)]}, "infinite.* at x = 3,"),
        ("1/(x + y)", {}, "infinite.* at x = 0, y = 0"),
        (lambda x: abs(x - 1 / 3) ** -0.5, {}, "too fast to follow near x = 0.3333"),
        (stats.beta(0.5, 2), {}, "infinite.* at x = 0"),
        ("1 + 1e6*exp(-((x - 0.3)/1e-8)^2)", {}, "too fast to follow near x = 0.3"),
        ("1 + cos(2*pi*131072*x)", {}, "too fast"),
        ("1 + 9*exp(-((x - 0.3)^2 + (y - 0.4)^2)/1e-9)", {}, "near x = 0.3, y = 0.4"),
        ("1 + 1e4*exp(-(x - y - 0.1234)^2/1e-12)", {}, "too fast"),
        ("1 + x*z", {}, "not a product"),
        ("1 + y", {"d": 1}, "holds y.*the dimension is 1"),
        (stats.norm(), {}, r"finite box.*support=\[\(-4, 4\)\]"),
        (stats.beta, {}, "Give the law its parameters"),
        (stats.poisson(2), {}, "continuous scipy law"),
        (lambda x: math.exp(x), {}, "must take a NumPy array"),
        ("1", {"support": [(1, 0)]}, "low clearly below high"),
        ("1", {"support": [(0, 1, 2)]}, "pair for each axis"),
        ("1", {"support": [(0, 1)], "d": 2}, "but d is 2"),
        ("1", {"smoothness": -1}, "smoothness must be"),
    ],
)
def test_what_is_no_density_is_refused_with_its_cause(source, options, said):
    with pytest.raises(dl.InputError, match=said):
        dl.density(source, **options)
