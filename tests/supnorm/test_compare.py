"""`compare`, against closed forms, a literal twin and scipy's statistics."""

import re
import sys
import threading
from dataclasses import replace
from functools import partial

import numpy as np
import pytest
from scipy import integrate, stats

import densitylab as dl
from densitylab.densities.factors import Normals
from densitylab.montecarlo import stream
from densitylab.studies import offered
from densitylab.studies.paired import ratio_of, slope_of

BOXED = replace(dl.known_density("mw6"), sides=((-3.5, 3.5),))
LOSSES = ["sup-norm", "L₂", "W₁"]


def run(rivals, **options):
    return dl.compare(rivals, **{"truth": BOXED, "n": 100, "samples": 2, "peers": "none"} | options)


def kde(x):
    return stats.gaussian_kde(x.T)


def normal(x):
    return stats.norm(x.mean(), x.std())


@pytest.mark.parametrize("sides", [[(2, 5)], [(2, 5), (0, 10)], [(2, 5), (0, 1), (-1, 1)]], ids=len)
def test_errors_match_closed_forms_in_the_units_of_the_box(sides):
    """The uniform density against a ramp along a side of 3, in a box of volume V."""
    flat = (Normals(((1.0, 0.5, 1000.0),)),) * len(sides)
    truth = dl.Truth((1.0,), (flat,), (1.0,) * len(sides), sides=tuple(sides))
    volume = np.diff(sides).prod()
    found = run({"ramp": lambda _: lambda x: 2 * (x[:, 0] - 2) / 3 / volume}, truth=truth, n=20)
    row = found.table.iloc[0]
    assert list(row[LOSSES]) == pytest.approx([1 / volume, (3 * volume) ** -0.5, 3 / 6], rel=0.01)
    assert row["sup-norm s.e."] == 0


def test_a_literal_twin_gives_the_same_errors_means_and_standard_errors():
    found, x = run({"normal": normal}, samples=4, rng=5), np.linspace(-3.5, 3.5, 20_001)
    twin = []
    for rng in (5, *(stream(k, seed=5) for k in (1, 2, 3))):
        p, q = BOXED.pdf(x), normal(BOXED.sample(100, rng=rng)).pdf(x)
        l2 = integrate.trapezoid((p - q) ** 2, x) ** 0.5
        twin.append([abs(p - q).max(), l2, stats.wasserstein_distance(x, x, p, q)])
    row = found.table.iloc[0]
    assert found.errors[LOSSES][:4].to_numpy() == pytest.approx(np.array(twin), rel=1e-3)
    assert list(row[LOSSES]) == pytest.approx(np.mean(twin, axis=0), rel=1e-3)
    assert [row[f"{loss} s.e."] for loss in LOSSES] == pytest.approx(stats.sem(twin), rel=0.01)


def test_our_own_fit_as_a_rival_has_a_ratio_of_one():
    def ours(x):
        return dl.fit_supnorm(x, support=BOXED.support, method="averaged")

    ratios = run({"again": ours, "hidden": lambda x: ours(x).pdf}).ratios
    ratios = ratios[ratios["method"] != "partition"]
    assert list(ratios["ratio"]) == pytest.approx([1] * 6, rel=1e-3)


@pytest.mark.parametrize("truth", [BOXED, dl.known_density("ring", d=2)], ids=["line", "ring"])
def test_the_quick_way_with_scipys_kde_agrees_with_the_slow_one(truth):
    def slow(x):
        return lambda points: kde(x)(points.T)

    table = run({"quick": kde, "slow": slow}, truth=truth, n=60).table[LOSSES].to_numpy()
    assert table[0] == pytest.approx(table[1], rel=0.01)


def test_a_subclass_of_scipys_kde_keeps_its_own_values():
    class Doubled(stats.gaussian_kde):
        def pdf(self, x):
            return 2 * super().pdf(x)

    found = run({"doubled": lambda x: Doubled(x.T), "plain": kde})
    assert found.mean("doubled").value > 2 * found.mean("plain").value


def test_a_histogram_is_not_blamed_for_its_last_edge():
    def histogram(x):
        return stats.rv_histogram(np.histogram(x, "sturges", (0, 1)), density=False)

    found = run({"mine": histogram}, truth=dl.known_density("valley"), peers=["sturges"], n=500)
    assert found.mean("mine").value == pytest.approx(found.mean("sturges").value, rel=0.01)


def test_a_rival_that_spoils_its_input_harms_no_other():
    def vandal(x):
        x[:] = 0
        return lambda points: np.multiply(points, 0, out=points) + 1

    spoiled = run({"vandal": vandal, "normal": normal}, peers=["fd"]).table
    assert spoiled[1:].reset_index(drop=True).equals(run({"normal": normal}, peers=["fd"]).table)


def test_errors_depend_on_the_seed_and_on_neither_workers_nor_other_sizes():
    rivals = {"normal": lambda x: stats.norm(x.mean(), x.std())}
    study = partial(run, rivals, truth=dl.density("1 + x", support=[(0, 2)]), samples=3)
    alone, shared = study().table, study(n=[100, 50], workers=2).table
    assert shared[shared["n"] == 100].reset_index(drop=True).equals(alone)
    assert not study(rng=np.random.default_rng(1)).table.equals(alone)


def test_a_rival_that_cannot_travel_is_refused_in_words():
    lock = threading.Lock()
    with pytest.raises(dl.InputError, match="workers=1"):
        run({"locked": lambda x: lock and normal(x)}, workers=2)


FAULTS = {
    "It raised ZeroDivisionError: division by zero.": lambda x: 1 / 0,
    "It raised SystemExit: 3.": lambda x: sys.exit(3),
    "It raised IndexError": lambda x: lambda points: points[:, 5],
    "It returned nothing": lambda x: None,
    "It returned ndarray": lambda x: x,
    "is NaN": lambda x: lambda points: np.where(points > 3, np.nan, 1),
    "infinite or enormous": lambda x: lambda points: points + 1e200,
    "of shape (3,)": lambda x: lambda points: np.ones(3),
    "other than real numbers": lambda x: lambda points: None,
    "nowhere above 0": lambda x: normal(x).logpdf,
}


def test_each_failure_is_named_and_the_others_go_on():
    found = run({str(k): rival for k, rival in enumerate(FAULTS.values())} | {"normal": normal})
    table = found.table
    for k, said in enumerate(FAULTS):
        assert said in table["failure"][k]
        assert [(each.n, each.sample) for each in found.failures_of(str(k))] == [(100, 0), (100, 1)]
    assert list(table["samples"]) == [0] * len(FAULTS) + [2] * 3
    assert list(table["sup-norm"].notna()) == list(table["samples"] > 0)
    assert repr(found) == "Comparison(13 methods, n=100, samples=2, failed: '0' and 9 more)"


def test_ratios_stay_paired_when_some_samples_fail():
    found = run({"shy": lambda x: normal(x) if x[0] > 0 else None}, samples=8, baseline="shy")
    pairs = found.errors.pivot(index="sample", columns="method", values="L₂").dropna()
    ratio = found.ratio("averaged", loss="L2")
    assert 1 < ratio.samples == len(pairs) < 8
    assert ratio.value == pytest.approx(pairs["averaged"].mean() / pairs["shy"].mean())


def test_the_truth_itself_has_no_error():
    found = run({"oracle": lambda _: BOXED}, n=[50, 100])
    assert list(found.table.iloc[0][[*LOSSES, "ratio"]]) == pytest.approx([0] * 4, abs=1e-8)


def test_a_ratios_interval_is_near_scipys_paired_bootstrap():
    rng = np.random.default_rng(0)
    first, second = rng.gamma(4, size=300) * rng.gamma(50, size=(2, 300)) * [[1.3], [1]]
    theirs = stats.bootstrap(
        (first, second), lambda a, b, axis: a.mean(axis) / b.mean(axis), paired=True, rng=rng
    )
    ratio = ratio_of(first, second)
    assert (ratio.low, ratio.high) == pytest.approx(theirs.confidence_interval, rel=0.003)
    assert ratio.standard_error == pytest.approx(theirs.standard_error, rel=0.05)


def test_a_slopes_interval_covers_when_the_sizes_share_their_noise():
    rng, x = np.random.default_rng(0), np.array([100.0, 300, 2000])
    noise = rng.gamma(8, size=(1000, 1, 20)) + rng.gamma(8, size=(1000, 3, 20))
    slopes = [slope_of(x[:, None] ** -0.4 * each, x) for each in noise]
    assert np.mean([s.low < -0.4 < s.high for s in slopes]) == pytest.approx(0.95, abs=0.02)


def test_a_known_rate_is_recovered_beside_its_claim():
    def lifted(x):
        return lambda points: BOXED.pdf(points) + (np.log(len(x)) / len(x)) ** 0.3

    found = run({"lifted": lifted}, n=[30, 100, 200], claimed={"lifted": {"sup": 0.3, "L2": 0.5}})
    slopes, n = found.slopes.set_index(["method", "loss"]), np.array(found.sizes)
    assert list(slopes.loc["lifted", "sup-norm"][1:]) == pytest.approx([-0.3] * 3 + [-0.4, -0.3])
    line = stats.linregress(np.log(n), 0.3 * np.log(np.log(n) / n))
    assert list(slopes.loc["lifted", "L₂"][["slope", "claimed"]]) == pytest.approx([line[0], -0.5])


def test_theorem_5_needs_a_smoothness():
    assert run({}, truth=dl.density("1 + x"), n=20).exponent is None
    truth = dl.density("1 + x * y", d=2, smoothness=(0.5, 4))
    assert run({}, truth=truth, n=20).exponent == pytest.approx(0.8 / 3.6)


def test_peers_can_be_left_out_or_replaced():
    assert "scipy" not in run({}, peers="quick").methods
    found = run({"scipy's KDE": normal}, peers=["scipy", "fd"])
    assert list(found.methods) == ["scipy's KDE", "averaged", "partition", "fd"]
    with pytest.raises(ValueError, match="read-only"):
        found.scores[0] = 0


@pytest.mark.parametrize(
    ("rivals", "options", "said"),
    [
        (normal, {}, "by name"),
        ({"a": 3}, {}, "must be a function"),
        ({"a\nb": normal}, {}, "one line"),
        ({"Averaged": normal}, {}, "rename"),
        ({}, {"truth": "mw6"}, "known_density"),
        ({}, {"truth": dl.known_density("normal")}, "all of space"),
        ({}, {"truth": dl.known_density("sine", d=4)}, "d = 4"),
        ({}, {"truth": dl.known_density("mw6", d=2), "peers": ["isj"]}, "does not exist in d = 2"),
        ({}, {"peers": None}, "peers must be one of"),
        ({}, {"n": []}, "empty"),
        ({}, {"n": [100, 2.5]}, "whole number"),
        ({}, {"samples": 1}, "at least 2"),
        ({}, {"baseline": "isj"}, "baseline must be one of"),
        ({}, {"claimed": 0.4}, "by name"),
        ({}, {"claimed": {"averaged": -0.4}}, "at least 0"),
        ({}, {"workers": 0}, "workers"),
        ({}, {"rng": -1}, "rng"),
    ],
)
def test_bad_input_is_refused_in_words(rivals, options, said):
    with pytest.raises(dl.InputError, match=said):
        run(rivals, **options)


@pytest.fixture
def folder(tmp_path, forgetting_rivals):
    (tmp_path / "mine.py").write_text("import scipy.stats\nfit = lambda x: scipy.stats.norm()\n")
    (tmp_path / "faulty.py").write_text("def fit(:\n")


@pytest.mark.usefixtures("folder")
def test_offered_rivals_are_loaded_and_keep_their_names():
    offered.offer_rivals(["mine.py:fit", "By module=mine:fit", "mine.py:fit"])
    found = run(offered.offered_rivals(), workers=2)
    assert list(found.methods)[:3] == ["fit", "By module", "averaged"]
    assert not found.failures
    with pytest.raises(dl.InputError, match="Two rivals are called 'fit'"):
        offered.offer_rivals(["fit=math:sin"])


@pytest.mark.usefixtures("folder")
@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("mine.py", "Write a rival as"),
        ("absent.py:fit", "no Python file 'absent.py'"),
        ("absent:fit", "No module named 'absent'"),
        ("mine.py:other", "no function 'other'"),
        ("faulty.py:fit", "SyntaxError"),
        ("partition=mine.py:fit", "rename"),
    ],
)
def test_a_rival_that_cannot_be_offered_says_why(text, said):
    with pytest.raises(dl.InputError, match=re.escape(said)):
        offered.offer_rivals([text])
    assert offered.offered_rivals() == {}
