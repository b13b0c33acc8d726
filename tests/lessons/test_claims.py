"""Each step's point holds over several seeds, and each number that it states is computed here."""

import math
from functools import cache

import numpy as np
import pytest
from pytest import approx  # noqa: PT013

from densitylab.studies.outliers import CLEAN, CURVES, OUTLIERS_MEAN
from densitylab.studies.rates import Limit
from densitylab.supnorm.kappa import kappa
from densitylab.supnorm.loss import Ruler
from densitylab.supnorm.proposition4 import kappa_bound, selection_u, single_model_u
from densitylab.views.codec import decode_exactly
from densitylab.views.settings import spell
from densitylab.views.supnorm.sampled import load
from densitylab.wasserstein import windows
from lessons.prose import says, step

SEEDS, STUDY_SEEDS = range(8), range(3)


@cache
def run(name, *, before=False, **changes):
    """The result of a step's scene, or of the one that its question shows."""
    scene = step(name).prediction.scene if before else step(name).scene
    texts = {**scene.texts} | {key: spell(value) for key, value in changes.items()}
    return decode_exactly(scene.view_type, texts).run()


def runs(name, seeds=SEEDS, **changes):
    return [run(name, seed=seed, **changes) for seed in seeds]


def nearly_always(outcomes):
    outcomes = list(outcomes)
    return sum(outcomes) >= 0.85 * len(outcomes)


def test_the_worst_error_is_on_the_steep_part_and_a_jump_defeats_only_the_sup_norm():
    places = [r.split.error.point[0] for r in runs("three-ways/worst")]
    assert np.mean([0.1 < x < 0.6 for x in places]) > 0.6
    few, many = (runs("three-ways/worst", STUDY_SEEDS, n=n) for n in (10**4, 10**6))
    for old, new in zip(few, many, strict=True):
        assert new.levels > old.levels
        assert new.split.error.size < old.split.error.size
    grid = [np.linspace(0, 1, 20_001)]
    for seed in STUDY_SEEDS:
        few, many = (run("three-ways/average", seed=seed, n=n).split for n in (10**4, 10**6))
        assert many.error.size > 0.7 * few.error.size
        for p in (1, 2):
            large, small = (np.linalg.norm(s.on_grid(grid).error, p) for s in (few, many))
            assert small < 0.5 * large


@pytest.mark.parametrize(
    ("key", "factors"),
    [("transport", (1, 1, 2)), ("spike", (10, math.sqrt(10), 1)), ("ripple", (1, 1, 1 / 8))],
)
def test_the_three_distances_change_by_the_stated_factors(key, factors):
    old, new = (run(f"three-ways/{key}", before=first).here.distances for first in (True, False))
    assert (new.sup / old.sup, new.l2 / old.l2, new.w1 / old.w1) == approx(factors, rel=0.06)
    if key == "transport":
        says("three-ways/transport", f"from {old.w1:.1f} to about {new.w1:.1f}")
        assert new.l1 / 2 == approx(1 / 2, rel=0.01)  # the bump's mass
    if key == "spike":
        assert run("three-ways/spike").g.min() == approx(1 - 1 / 5)
    if key == "ripple":
        assert (old.w1, old.l2) == approx((0.5 / (2 * math.pi**2), 0.5 / math.sqrt(2)), rel=1e-3)
        says("three-ways/exercises", f"that is {old.w1:.4f}")


def test_the_stand_in_falls_with_wasserstein():
    sweep = [point.distances for point in run("three-ways/choose").sweep]
    assert np.all(np.diff([(d.w1, d.sobolev) for d in sweep], axis=0) < 0)


@pytest.mark.parametrize("name", ["peaks/counts", "cells/balance"])
def test_each_end_of_the_penalty_has_its_own_kind_of_error(name):
    low, usual, high = (runs(name, penalty=penalty) for penalty in (0.01, 1, 100))
    for fine, chosen, coarse in zip(low, usual, high, strict=True):
        assert fine.split.noise.size > 5 * fine.split.approximation.size
        assert coarse.split.approximation.size > 5 * coarse.split.noise.size
        assert chosen.split.error.size < min(fine.split.error.size, coarse.split.error.size)


def test_the_stated_values_of_kappa():
    def both(key):
        return [run(f"peaks/{key}", before=first).worst for first in (True, False)]

    for h in (0.1, 1):
        assert run("peaks/score", u=h).worst.kappa == approx(1 / (1 + h), rel=0.01)
    wide, narrow = both("shrink")
    says("peaks/shrink", f"only {wide.kappa:.2f}", f"rises to {narrow.kappa:.2f}")
    assert wide.polynomial(np.array([0.0, 1.0])) == approx([1, -1], abs=0.01)
    old, new = (worst.witnesses[0].high[0] - worst.witnesses[0].low[0] for worst in (wide, narrow))
    assert 0 < new < old
    line, quartic = both("kappa")
    says("peaks/kappa", f"it is {line.kappa:.2f}", f"falls to {quartic.kappa:.2f}")
    old, new = both("price")
    worse = math.sqrt(old.u / new.u) * old.kappa / new.kappa
    says("peaks/price", f"from {old.kappa:.2f} to {new.kappa:.2f}", f"about {worse:.0f} times")
    says("peaks/exercises", f"{kappa(0.01, degree=(2, 2)):.2f}, against {old.kappa:.2f}")
    for u, floor in ((single_model_u(2, d=1), 1 / 2), (selection_u(2, d=1), 9 / 16)):
        assert kappa_bound(u, total_degree=2, d=1) == approx(floor)
        assert kappa(u, degree=(2,)) > floor


def p_loses(duel):
    against_p, against_q = duel.evidence.statistics
    assert against_p + against_q == approx(duel.evidence.distance)
    return against_p > against_q


def test_the_stiff_candidate_loses_and_the_wild_one_wins():
    for key in ("candidates", "witness", "count"):
        assert nearly_always(map(p_loses, runs(f"tournament/{key}")))
    duels = runs("tournament/overfit")
    assert nearly_always(map(p_loses, duels))
    ruler = Ruler(duels[0].truth)
    for duel in duels:
        calm, wild = (ruler.error(rival.function).size for rival in duel.rivals)
        assert wild > 2 * calm
    cells = [2 ** rival.model.levels[0] for rival in duels[0].rivals]
    says("tournament/overfit", "has {} cells and q has {}".format(*cells))
    says("tournament/overfit", f"some {round(duels[0].n / cells[1], -1):.0f} points")
    says("tournament/exercises", *(f"= {gap / 1000 / 0.2:.2f}" for gap in (250 - 180, 180 - 150)))


def test_without_a_penalty_the_finest_fit_wins_and_with_one_a_better_fit_does():
    duels = runs("tournament/table")
    assert nearly_always(np.all(duel.board.table[:-1, -1] > 0) for duel in duels)
    ruler = Ruler(duels[0].truth)
    for duel in runs("tournament/penalty"):
        board = duel.board
        errors = [ruler.error(each.function).size for each in board.candidates]
        assert errors[board.first_place()] < errors[board.first_place(0)]
        assert board.first_place(100) == 0


def test_scattered_outliers_move_only_maximum_likelihood_and_heaped_ones_move_both():
    name, seeds = "tournament/outliers", range(40)
    assert all(r.by_duels == r.by_likelihood == CLEAN for r in runs(name, seeds, before=True))
    tainted = runs(name, seeds)
    assert tainted[0].by_duels == CLEAN
    assert nearly_always(r.by_duels == CLEAN for r in tainted)
    assert all(r.by_likelihood.spread >= 1.5 for r in tainted)
    assert CLEAN.distance(tainted[0].law) < 0.06 * CLEAN.pdf(0)
    share = tainted[0].law.share
    says(name, f"{len(CURVES)} normal curves", f"Now {share:.0%} of", f"around {OUTLIERS_MEAN:g}")
    heaped = runs(name, seeds, outliers=0.3, scatter=0.3)
    assert all(r.by_duels.distance(CLEAN) >= r.by_likelihood.distance(CLEAN) for r in heaped)
    says(name, "share to 0.3", "spread of 0.3")


def test_the_chosen_cells_follow_the_sample_size_and_the_smoothness():
    found = runs("cells/criterion")
    assert nearly_always(r.error(r.flagged.selected) < 2 * r.errors.min() for r in found)
    assert all(0 < r.errors.argmin() < len(r.errors) - 1 for r in found)
    pairs = zip(runs("cells/more", before=True), runs("cells/more"), strict=True)
    gains = [2 ** (new.flagged.selected[0] - old.flagged.selected[0]) for old, new in pairs]
    assert np.median(gains) == 4
    assert set(gains) <= {2, 4, 8}
    says("cells/more", f"approx {100 ** (1 / 3):.1f}")
    pairs = zip(runs("cells/smoothness", smoothness=0.5), runs("cells/smoothness"), strict=True)
    assert step("cells/smoothness").scene.texts["pin"] == "smoothness:0.5"
    for rough, smooth in pairs:
        assert smooth.levels < rough.levels
        assert smooth.split.error.size < rough.split.error.size


def test_the_rough_axis_gets_the_cuts():
    assert nearly_always(np.subtract(*r.flagged.selected) > 0 for r in runs("cells/shape"))
    ends = (runs("cells/grow", STUDY_SEEDS, n=n) for n in (50, 1_000_000))
    for few, many in zip(*ends, strict=True):
        rough, smooth = many.flagged.selected
        assert rough > smooth
        assert rough + smooth > sum(few.flagged.selected)
    says("cells/grow", f"that is {2 / (1 / 0.5 + 1 / 2):.1f}")


def exponent(beta, d=1):
    return beta / (2 * beta + d)


def test_measured_slopes_are_the_stated_ones():
    for key, beta in (("slope", 1.5), ("rough", 0.5)):
        for (curve,) in runs(f"rates/{key}", STUDY_SEEDS):
            assert -curve.slope.value == approx(exponent(beta), abs=0.03)
    says("rates/slope", f"exponent is {exponent(1.5)}", f"slope is \N{MINUS SIGN}{exponent(1.5)}")
    factors = [2 ** (1 / exponent(beta)) for beta in (1.5, 1, 0.5)]
    says("rates/rough", f"that is {exponent(1.5)}", *(f"{k:.0f} times the data" for k in factors))
    says("rates/saturation", f"it is {exponent(2)},", f"it is {exponent(3.5):.2f}")
    for curves in runs("rates/saturation", STUDY_SEEDS):
        assert -curves[-1].slope.value == approx(exponent(2), abs=0.018)
    says("rates/axes", *(f"exponent {exponent(beta, 2):.3f}" for beta in (0.5, 0.8)))
    for free, square in runs("rates/axes", range(2)):
        assert free.slope.value < square.slope.value - 0.02
    one, ten = (2 ** (1 / exponent(2, d)) for d in (1, 10))
    catch_up = round(50 ** (1 / exponent(1.5)), -3)
    says("rates/exercises", f"about {one:.1f}", f"and {ten:.0f}", f"about {catch_up:,.0f}")


def test_the_papers_constants_need_over_ten_million_points():
    for ours, papers in runs("rates/constants", STUDY_SEEDS):
        assert all(p.limit is Limit.ZERO for p in papers.points if p.n <= 10**7)
        assert papers.slope.value == approx(ours.slope.value, abs=0.05)
    assert all(found.levels is None for found in runs("rates/choice", STUDY_SEEDS))
    calibrated = runs("rates/choice", STUDY_SEEDS, constants="calibrated")
    assert all(found.split.error.size < 0.05 * found.split.truth.height for found in calibrated)


def test_one_confidence_set_is_as_described():
    assert all(one.loss < one.balls["honest"].radius for one in runs("honest-sets/ball"))
    few, many = (runs("honest-sets/levels", n=n) for n in (5000, 200_000))
    for old, new in zip(few, many, strict=True):
        assert sum(old.balls["sharp"].estimate.kept) < sum(new.balls["sharp"].estimate.kept)
        assert new.loss < old.loss
        assert new.balls["honest"].radius < old.balls["honest"].radius
    assert step("honest-sets/ball").scene.texts == step("honest-sets/levels").scene.texts
    paper = run("honest-sets/levels", threshold="paper").balls["sharp"].estimate
    assert sum(paper.kept) <= sum(run("honest-sets/levels").balls["sharp"].estimate.kept)
    x = np.linspace(0, 1, 512, endpoint=False)[:, None]
    for one in runs("honest-sets/norm", STUDY_SEEDS):
        centre = one.balls["honest"].centre.pdf(x)
        broad, *_, fine = (np.abs(point.series.pdf(x) - centre).max() for point in one.edge)
        assert fine > 2 * broad
    for one in runs("honest-sets/risk"):
        ball = one.balls["sharp"]
        assert ball.radius**2 == approx(ball.parts.risk + ball.parts.fluctuation + ball.parts.bias)
    for one in runs("honest-sets/radii"):
        assert min(one.balls, key=lambda name: one.balls[name].radius) == "sharp"
        assert one.balls["honest"].w1_radius > 3 * one.baselines.free.radius
    in_three = run("honest-sets/radii", d=3)
    assert in_three.balls["honest"].w1_radius < in_three.baselines.free.radius


def test_the_sharp_set_covers_and_halves_for_a_smoother_truth():
    cover, adapt = (step(f"honest-sets/{key}").scene.texts for key in ("cover", "adapt"))
    assert cover == {**adapt, "smoothness": "0.5"}  # so the rough arm below is that step's study
    for study in runs("honest-sets/adapt", STUDY_SEEDS):
        rough, smooth = (arm.summaries["sharp"] for arm in study.arms)
        assert min(rough.coverage.high, smooth.coverage.high) >= 0.95
        assert rough.radius < 1.2 * rough.loss
        assert smooth.radius / rough.radius == approx(0.5, abs=0.07)
        assert smooth.radius / rough.radius > smooth.loss / rough.loss


def test_most_ripples_go_unnoticed_at_signal_one():
    assert step("four-dimensions/hide").scene.texts == step("four-dimensions/test").scene.texts
    for powers in runs("four-dimensions/test", STUDY_SEEDS):
        barrier, share = next(p for p in powers if p.barrier.signal == approx(1))
        assert max(share.value, barrier.power_bound) < 0.5


def test_the_stated_windows():
    def edge(key, loss="wasserstein", **changes):
        return run(f"four-dimensions/{key}", **changes)[loss].limit

    for d, r, s in ((8, 1, 3), (20, 2, 5)):
        for loss, t in (({"loss": "lp", "p": 2}, 0), ({}, 1)):
            assert windows.estimation_exponent(s, d, **loss) == approx((s + t) / (2 * s + d))
            assert windows.testing_exponent(r, d, **loss) == approx((r + t) / (2 * r + d / 2))
        assert edge("race", "lp", d=d, smoothness=r) == approx(2 * r)
        assert edge("high", d=d, smoothness=r) - r == approx((r + 1) * d / (d - 4))
    at_eight = edge("four", before=True)
    says("four-dimensions/four", f"now ends at s = {at_eight:g}")
    assert edge("four") == edge("wedge") == math.inf
    widths = f"is {edge('high', before=True) - 1:g} in d = 5, and {at_eight - 1:g} in d = 8"
    says("four-dimensions/high", widths)
    assert windows.adaptation_limit(1, 10**9) - 1 == approx(2)
    assert edge("wedge", d=50) > edge("wedge", "lp", d=50)
    assert edge("wedge", "sup") == 1 < edge("wedge", "lp", p=6) < edge("wedge", "lp")
    ends = (f"ends at s = {edge('wedge', loss, d=6):g}" for loss in ("wasserstein", "lp"))
    says("four-dimensions/exercises", *ends)


def test_the_error_falls_to_a_quarter_and_the_band_hardly_changes():
    rough, smooth = (runs("four-dimensions/losses", before=b) for b in (True, False))
    pairs = list(zip(smooth, rough, strict=True))
    ratios = [new.split.error.size / old.split.error.size for new, old in pairs]
    assert ratios[0] == approx(1 / 4, abs=0.02)
    assert np.median(ratios) < 0.4
    assert all(new.band.margin == approx(old.band.margin, rel=0.15) for new, old in pairs)
    assert all(each.band.holds and each.band.least_constant <= 5 for each in (*rough, *smooth))


def test_the_second_hump_of_life_expectancy_is_drawn_but_not_proven():
    fits, margins, _ = run("real-data/proven")
    ((low, high),) = margins.peaks
    assert 45 < low < 71 < high
    before, hump, after = fits.averaged.pdf([38, 44, 53])
    assert before < hump > after


def peak(found):
    x = np.linspace(0, 1, 1001)
    return found.backdrop.box.from_unit(0, x[found.shown.function.on_grid([x]).argmax()])


def test_what_is_said_of_the_real_data():
    from plotly.data import gapminder, iris

    rows = gapminder().groupby("country").year.agg(["size", "min", "max"])
    ((repeats, first, last),), n = rows.drop_duplicates().to_numpy(), rows["size"].sum()
    says("real-data/life", f"{len(rows)} countries", f"from {first} to {last}: {n:,} numbers")
    for degree in range(4):
        assert peak(run("real-data/life", degree=degree)) == approx(70, abs=3)
    old, new = (2 ** run("real-data/detail", before=b).flagged.selected[0] for b in (True, False))
    each = round(n / new)
    says("real-data/detail", f"get {new} cells", f"these {old}.", f"about {each} points")
    says("real-data/detail", f"{each**-0.5:.2f}", f"{n**-0.5:.0%}", f"{1 / each:.0%}")
    says("real-data/rows", f"{repeats} times", f"about {math.sqrt(repeats):.1f}")
    assert peak(run("real-data/rows")) == approx(70, abs=3)
    assert load("gapminder", 2).corr().iloc[0, 1] > 0.7
    assert min(run("real-data/income").flagged.selected) >= 2
    flowers, lengths = run("real-data/yours"), iris().groupby("species").petal_length
    says("real-data/yours", f"Even {flowers.backdrop.n} points")
    assert lengths.max()["setosa"] < 2 < 2.9 < lengths.min().drop("setosa").min()
    assert flowers.shown.function.on_grid([np.linspace(0.2, 0.35, 20)]).min() < 0.2
    says("real-data/exercises", f"only {8 / math.sqrt(48):.1f}", f"is {80 / math.sqrt(480):.1f}")
