"""The ℓ-estimator on any finite list of candidates."""

import io
import math
from dataclasses import FrozenInstanceError
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from pytest import approx  # noqa: PT013
from scipy import stats

import densitylab as dl
from densitylab.supnorm import finite
from densitylab.supnorm.finite import MOST_CANDIDATES, finite_model
from densitylab.supnorm.finite_evidence import laid_open
from twins import finite as twin

X = np.random.default_rng(0).normal(size=2000)
NORMAL = stats.norm()


def random_laws(rng, count, shift=0.0, unit=1.0):
    families = [stats.norm, stats.laplace, stats.logistic, stats.gumbel_r, stats.cauchy]
    return [
        families[rng.integers(5)](shift + unit * rng.normal(), unit * rng.uniform(0.5, 2))
        for _ in range(count)
    ]


def product_of(laws):
    """Independent coordinates, which only `pdf` and `rvs` describe."""
    return SimpleNamespace(
        pdf=lambda x: math.prod(law.pdf(t) for law, t in zip(laws, x.T, strict=True)),
        rvs=lambda **how: np.column_stack([law.rvs(**how) for law in laws]),
    )


@pytest.mark.parametrize("h", [None, 1e-3, 30])
@pytest.mark.parametrize(("d", "cells"), [(1, 20), (2, 5), (3, 3)])
@pytest.mark.parametrize("seed", range(2))
def test_it_equals_its_literal_twin(seed, d, cells, h, monkeypatch):
    monkeypatch.setitem(finite._CELLS, d, (cells,))
    rng = np.random.default_rng([seed, d])
    candidates, x = [random_laws(rng, d) for _ in range(4)], rng.normal(size=(200, d)) / 2
    given = [laws[0] if d == 1 else product_of(laws) for laws in candidates]
    chosen = dl.choose_among(x, candidates=given, h=h, support=None if d == 1 else [(-1, 1)] * d)
    table, distances = twin.statistics(x, candidates, chosen.model.edges, chosen.h)
    near = {"rel": 1e-9} if d == 1 else {"abs": 2e-3 * distances.max()}  # quadrature at kinks
    assert chosen.model.distances == approx(distances, **near)
    assert chosen.table.to_numpy() == approx(table, **near)
    assert chosen.criteria.to_numpy() == approx(table.max(axis=1), **near)
    assert chosen.winner is given[table.max(axis=1).argmin()]


@pytest.mark.parametrize("seed", range(5))
def test_the_two_sides_of_a_duel_add_up_to_the_distance(seed):
    laws = random_laws(np.random.default_rng(seed), 6)
    chosen = dl.choose_among(X, candidates=laws)
    table = chosen.table.to_numpy()
    assert table + table.T == approx(chosen.model.distances)
    duel = chosen.duel(1, 4)
    ((start, end),) = duel.witness
    assert duel.predicted == approx([laws[k].cdf(end) - laws[k].cdf(start) for k in (1, 4)])
    assert duel.observed == approx(np.mean((start <= X) & (end > X)))
    assert duel.distance == approx(abs(np.diff(duel.predicted)[0]) / (end - start + chosen.h))
    assert duel.statistics == (table[1, 4], table[4, 1])
    assert chosen.witnesses[4, 1].tolist() == [[start, end]]


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize(("shift", "unit"), [(0, 1e-9), (-300, 7), (1e12, 1e9)])
def test_a_change_of_units_changes_nothing(seed, shift, unit):
    def choose(shift, unit):
        # Among these, many a pair has two witnesses that are mirror images.
        mirrored = [stats.norm(shift + unit * m, unit * s) for m in (-1, 0, 1) for s in (1, 2)]
        laws = random_laws(np.random.default_rng(seed), 5, shift, unit) if seed else mirrored
        return dl.choose_among(shift + unit * X, candidates=laws)

    plain, moved = choose(0, 1), choose(shift, unit)
    assert moved.name == plain.name
    assert moved.h / unit == approx(plain.h)
    assert unit * moved.table.to_numpy() == approx(plain.table.to_numpy(), abs=1e-7)


@pytest.mark.parametrize("seed", range(3))
def test_neither_the_order_nor_a_copy_changes_a_criterion(seed):
    laws = dict(zip("abcde", random_laws(np.random.default_rng(seed), 5), strict=True))
    plain = dl.choose_among(X, candidates=laws)
    other = dl.choose_among(X[::-1], candidates=dict(reversed(laws.items())) | {"z": plain.winner})
    assert other.name == plain.name
    assert other.criteria[list(laws)].to_numpy() == approx(plain.criteria.to_numpy())


@pytest.mark.parametrize("seed", range(5))
def test_the_default_h_is_the_last_with_kappa_a_half_and_proposition_1_holds(seed):
    rng = np.random.default_rng(seed)
    laws, truth = random_laws(rng, 8), stats.t(3, rng.normal())
    model, line = finite_model(laws), np.linspace(-15, 15, 30_001)
    assert model.kappa == approx(0.5, abs=1e-5)
    assert finite_model(laws, h=1.02 * model.h).kappa < 0.499
    x = truth.rvs(5000, random_state=rng)
    chosen, (lines,) = model.choose(x), model.edges
    assert np.array_equal(dl.choose_among(X, candidates=laws).witnesses, chosen.witnesses)
    misfit = (np.searchsorted(np.sort(x), lines) / len(x) - truth.cdf(lines))[model.boxes]
    noise = (abs(np.diff(misfit)) / (np.diff(model.witnesses) + model.h)).max()
    errors = [abs(law.pdf(line) - truth.pdf(line)).max() for law in laws]
    assert errors[chosen.name] <= 5 * min(errors) + 4 * noise


@pytest.mark.parametrize(
    "law",
    [
        NORMAL,
        stats.Normal(),
        stats.multivariate_normal([0]),
        dl.known_density("normal"),
        stats.gaussian_kde(NORMAL.rvs(500, random_state=1)),
        dl.fit_supnorm(NORMAL.rvs(5000, random_state=1)),
        dl.fit_supnorm(NORMAL.rvs(5000, random_state=1), method="averaged"),
    ],
    ids=lambda law: type(law).__name__,
)
def test_any_kind_of_density_can_win_on_the_whole_line(law):
    rivals = [stats.cauchy(), stats.expon(), stats.uniform(-2, 4), dl.known_density("cusp")]
    chosen = dl.choose_among(X, candidates=[*rivals, law])
    assert chosen.winner is law
    assert chosen.model.totals[:, -1] == approx(1, abs=0.02)


def test_a_narrow_candidate_far_from_the_others_is_resolved():
    laws = [*(stats.norm(m) for m in np.linspace(-1, 1, 30)), stats.norm(1e4, 1e-2)]
    chosen = dl.choose_among(1e4 + X / 100, candidates=laws)
    assert chosen.name == 30
    assert chosen.model.height == approx(laws[30].pdf(1e4), rel=0.01)


def test_a_function_and_a_formula_agree_with_the_law_that_they_spell():
    # No pair is symmetric, so that the witnesses do not hang on the grid.
    law, others = stats.beta(3, 1), [stats.uniform(), stats.beta(2, 3)]
    x = law.rvs(1000, random_state=0)
    plain, *spelled = (
        dl.choose_among(x, candidates=[*others, each], support=(0, 1), h=0.1)
        for each in (law, lambda t: 3 * t**2, "x^2")
    )
    for chosen in spelled:
        assert chosen.name == 2
        assert chosen.table.to_numpy() == approx(plain.table.to_numpy(), abs=0.02)
    assert isinstance(spelled[1].winner, dl.Truth)
    assert dl.choose_among(10 * x, candidates=["10 - x", "1", "x^2"], support=(0, 10)).name == 2


@pytest.mark.parametrize("d", [2, 3, 4])
def test_it_finds_the_truth_in_more_dimensions(d):
    laws = [stats.multivariate_normal(np.zeros(d), np.eye(d) * (1 - r) + r) for r in (0, 0.6)]
    model = finite_model(laws, d=d)
    assert [model.choose(law.rvs(20_000, random_state=0)).name for law in laws] == [0, 1]


def test_named_columns_are_matched_and_a_frequency_table_is_spelled_out():
    frame = pd.DataFrame({"a": X, "b": 5 + X[::-1]})
    fits = [dl.fit_supnorm(frame + shift) for shift in (1, 0)]
    assert dl.choose_among(frame[["b", "a"]], candidates=fits).name == 1
    with pytest.raises(dl.InputError, match="same columns"):
        dl.choose_among(frame, candidates=[fits[0], dl.fit_supnorm(frame[["b", "a"]])])
    table = dl.Sample(np.array([[0.0, 1], [3, 50]]), ("x", "times"), (), counts="times")
    chosen = dl.choose_among(table, candidates=[NORMAL, stats.norm(3)])
    assert (chosen.name, chosen.n) == (1, 51)
    assert dl.choose_among(dl.read_sample(io.BytesIO(b"a\n1\n2.5\n")), candidates=[NORMAL]).n == 2


def test_candidates_that_are_the_same_draw():
    chosen = dl.choose_among([0.2, 0.9], candidates={"one": "1 + x", "two": "2 + 2*x"})
    assert (chosen.name, chosen.criteria.tolist()) == ("one", [0, 0])
    assert laid_open(chosen, "one", "two")[0].witness == (0, 1)


def test_the_result_is_one_line_and_cannot_be_changed():
    chosen = dl.choose_among(X, candidates={(0, 1): NORMAL, (1, 1): stats.norm(1)}, h=0.5)
    assert repr(chosen) == "Selection(name=(0, 1), among=2, h=0.5, n=2000)"
    assert repr(chosen.model) == "FiniteModel(2 candidates, d=1, h=0.5)"
    assert len(repr(chosen.duel((0, 1), (1, 1)))) < 100
    with pytest.raises(FrozenInstanceError):
        chosen.n = 1
    with pytest.raises(ValueError, match="read-only"):
        chosen.witnesses[0, 1] = 0
    table = chosen.table
    table.iloc[:] = 9
    assert chosen.table.max(axis=None) < 1
    with pytest.raises(dl.InputError, match="No candidate is called 'r'"):
        chosen.duel((0, 1), "r")


def test_notes_tell_of_points_out_of_reach_and_of_a_small_h():
    laws = [NORMAL, stats.norm(1)]
    assert dl.choose_among(X, candidates=laws).notes == ()
    assert "2 points beyond" in dl.choose_among([*X, 50, -90], candidates=laws).notes[0]
    assert "larger h" in dl.choose_among(X, candidates=laws, h=1e-4).notes[0]


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"candidates": []}, "empty"),
        ({"candidates": NORMAL}, "list or a dict"),
        ({"candidates": "1 + x"}, "list or a dict"),
        ({"candidates": [NORMAL] * (MOST_CANDIDATES[1] + 1)}, "the limit is 500"),
        ({"candidates": {"a": NORMAL, "b": 3}}, "Candidate b cannot be used.*not int"),
        ({"candidates": [stats.poisson(3)]}, "something with a pdf"),
        ({"candidates": [stats.Binomial(n=5, p=0.5)]}, "unbounded"),
        ({"candidates": [stats.chi2(1)]}, "unbounded"),
        ({"candidates": [stats.norm(0, -1)]}, "check its parameters"),
        ({"candidates": [stats.norm(1e9, 1e-9)]}, "too narrow"),
        ({"candidates": [stats.gamma]}, "Candidate 0 .*TypeError"),
        ({"candidates": [np.exp]}, "Give a support"),
        ({"candidates": [lambda x: 1.0], "support": (0, 1)}, "one value for each"),
        ({"candidates": [lambda x: x * np.nan], "support": (0, 1)}, "NaN"),
        ({"candidates": {"p": "1", "q": "1 +"}}, "Candidate q cannot be used"),
        ({"candidates": [dl.known_density("cusp", d=2)]}, "d = 2"),
        ({"sample": np.ones((9, 2))}, "law on the line"),
        ({"sample": np.ones((9, 5))}, "at most 4"),
        ({"sample": []}, "no points"),
        ({"sample": [1, np.nan]}, "NaN"),
        ({"h": 0}, "h must be"),
        ({"support": (1, 0)}, "support must be"),
        ({"support": (50, 60)}, "any mass inside"),
    ],
)
def test_bad_input_is_refused_with_its_cause(changes, cause):
    with pytest.raises(dl.InputError, match=cause):
        dl.choose_among(**{"sample": X, "candidates": [NORMAL]} | changes)


def test_a_formula_is_not_cut_to_the_unit_cube_unasked():
    x, laws = np.random.default_rng(0).normal(size=2000), ["normal(x, 0, 1)", stats.norm(0, 2)]
    with pytest.raises(dl.InputError, match="outside that cube"):
        dl.choose_among(x, candidates=laws)
    assert dl.choose_among(x, candidates=laws, support=[(-8, 8)]).name == 0
