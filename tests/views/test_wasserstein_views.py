"""The views of Deo and Randrianarisoa's constructions say what is true of their settings."""

import math
from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import chi2, ncx2

from densitylab.errors import InputError
from densitylab.montecarlo import Job, in_rounds
from densitylab.views.wasserstein import testing
from densitylab.views.wasserstein.confidence import Confidence
from densitylab.views.wasserstein.coverage import Coverage
from densitylab.views.wasserstein.distances import Distances
from densitylab.views.wasserstein.unbounded import Unbounded
from densitylab.wavelets.series import value_range


def trace(picture, name):
    return next(each for each in picture.figure.data if each.name == name)


class TestDistances:
    @pytest.mark.parametrize("d", [1, 2])
    def test_a_parted_bump_costs_its_mass_times_its_shift(self, d):
        for shift in (0.22, 0.3):
            found = Distances(d=d, shift=shift).run().here.distances
            assert found.l1 == pytest.approx(1)
            assert found.w1 == pytest.approx(shift / 2, rel=0.02)

    def test_a_ripple_costs_its_closed_form(self):
        # W₁ = ∫|F - G - median| for a·sin(2πkx), which is a/(π²k).
        for point in Distances(pair="ripple").run().sweep:
            assert point.distances.w1 == pytest.approx(0.5 / math.pi**2 / point.knob, rel=0.01)

    @pytest.mark.parametrize("pair", ["bump", "spike", "ripple", "dipole"])
    def test_the_drawn_routes_cost_the_distance(self, pair):
        view = Distances(pair=pair, shift=0.5, frequency=3)
        result = view.run()
        routes = np.reshape(trace(view.figures(result)["plan"], "routes of the mass").x, (-1, 3))
        mean_length = np.abs(routes[:60, 1] - routes[:60, 0]).mean()
        found = result.here.distances
        assert mean_length * found.l1 / 2 == pytest.approx(found.w1, rel=0.15)
        assert all(at.distances.w1 <= at.distances.w1_bound for at in result.sweep)

    def test_the_lower_bound_fails_with_haar_alone(self):
        def excess(wavelet):
            sweep = Distances(pair="dipole", wavelet=wavelet).run().sweep
            narrow, wide = (at.comparison.lower / at.distances.w1 for at in (sweep[0], sweep[-1]))
            return narrow / wide

        assert excess("haar") > 50
        assert excess("db4") < 3


class TestConfidence:
    @pytest.mark.parametrize("d", [1, 2])
    @pytest.mark.parametrize("radius", ["sharp", "honest"])
    def test_the_edge_holds_densities_one_radius_away(self, d, radius):
        result = Confidence(d=d, radius=radius, show="edge").run()
        ball = result.balls[radius]
        assert len({point.series.pdf([[0.3] * d]).item() for point in result.edge}) == 3
        for point in result.edge:
            assert ball.distance(point.series) == pytest.approx(ball.radius)
            assert value_range(point.series)[0] >= 0

    def test_the_parts_that_are_drawn_add_up_to_the_radius(self):
        view = Confidence(d=5, radius="paper", wavelet="haar")
        pictures = view.figures(view.run())
        *parts, total = pictures["split"].figure.data[0].y
        assert sum(parts) == pytest.approx(total)
        assert pictures["radii"].figure.data[0].y[-1] == pytest.approx(math.sqrt(total))

    @pytest.mark.parametrize("density", ["cascade", "sine", "bump"])
    @pytest.mark.parametrize("wavelet", ["haar", "db2", "db4", "db6"])
    def test_the_default_class_holds_every_truth(self, density, wavelet):
        view = Confidence(d=3, n=500, smoothness=0.5, density=density, wavelet=wavelet)
        assert view.caveats(view.run()) == []

    @pytest.mark.parametrize(
        ("settings", "words"),
        [
            ({"B": 1.05}, "The data contradict B = 1.05"),
            ({"M": 1.0}, "The data contradict M = 1"),
            ({"B": 1.15, "n": 100}, "this truth needs B = 1.2, not 1.15"),
        ],
    )
    def test_a_false_class_is_a_caveat(self, settings, words):
        view = Confidence(**settings)
        assert words in view.caveats(view.run())[0]

    def test_an_r_that_the_basis_cannot_carry_is_refused(self):
        with pytest.raises(InputError, match=r"r must be .* to 1, not 2"):
            Confidence(wavelet="haar", r=2)


class TestCoverage:
    def test_a_slow_study_shows_its_first_sample_before_the_other_truth_has_one(self):
        view = Coverage(n=400_000, samples=10)
        first = next(view.stages()).result
        assert [arm.truth.smoothness[0] for arm in first.arms] == [0.5]
        assert "of 1 samples at s = 0.5." in view.summary(first)
        assert len(view.figures(first)["coverage"].figure.data[0].y) == 3

    def test_it_opens_where_adaptation_is_plain(self):
        rough, smooth = (arm.summaries for arm in Coverage(samples=20).run().arms)
        assert rough["sharp"].radius > 1.5 * smooth["sharp"].radius
        assert rough["honest"].coverage.value == smooth["honest"].coverage.value == 1

    def test_stepping_adds_one_sample_for_each_truth_on_still_axes(self):
        view = Coverage(n=2000, samples=20, alpha=0.5)
        result = view.run()
        pictures = [view.one_by_one(result, shown) for shown in (0, 1, 20)]
        assert [len(trace(each, "radius").y) for each in pictures] == [0, 2, 40]
        assert len({each.figure.layout.yaxis.range for each in pictures}) == 1
        hits = sum(arm.summaries["sharp"].coverage.successes for arm in result.arms)
        assert 0 < len(trace(pictures[-1], "loss, missed").y) == 40 - hits

    def test_a_false_class_is_a_caveat(self):
        view = Coverage(n=20_000, samples=10, B=1.05)
        result = view.run()
        assert view.caveats(result)[0].startswith("The guarantee does not apply")
        assert result.arms[0].flagged["sharp"] == 10

    def test_the_edge_appears_in_eight_dimensions_and_not_in_three(self):
        def exponents(d):
            losses = Coverage(study="growth", d=d, n=1000).run().losses
            return [each.surrogate[12].exponents() for each in losses]

        (free, l2), (held, _) = exponents(3), exponents(8)
        assert free[0] == pytest.approx(free[1], abs=0.04)
        # The testing exponents (r + t)/(2r + d/2), at r = 1/2.
        for (radius, loss), ceiling in ((held, 1.5 / 5), (l2, 0.5 / 2.5)):
            assert radius == pytest.approx(ceiling, abs=0.03)
            assert loss > radius + 0.1

    def test_the_surrogate_continues_the_real_radii(self):
        for loss in Coverage(study="growth", n=10_000).run().losses:
            for s, real in loss.sampled.items():
                model = loss.surrogate[s]
                assert real.radius[-1] == pytest.approx(model.radius[model.sizes == 1e4], rel=0.3)


class TestTesting:
    def test_power_rises_from_the_level_and_stays_under_the_bound(self):
        points = testing.Testing(d=3, level=1, n=500, samples=200).run()
        assert points[0].rejected.low < 0.05 < points[0].rejected.high
        # In the limit the statistic is noncentral χ² on 8 signs, with parameter signal · √16.
        assert (
            points[-1].rejected.low < ncx2.sf(chi2.isf(0.05, 8), 8, 16) < points[-1].rejected.high
        )
        assert all(share.low <= barrier.power_bound for barrier, share in points)

    @pytest.mark.parametrize(
        ("d", "s", "blocked"), [(8, 3.5, False), (8, 3.75, True), (4, 16, False), (8, 0.25, False)]
    )
    def test_a_shell_is_given_up_exactly_past_the_edge(self, d, s, blocked):
        view = testing.Testing(d=d, smoothness=s, r=0.5, level=1, n=100)
        result = next(view.stages()).result
        names = [each.name for each in view.figures(result)["chain"].figure.data]
        assert ("given up" in names) == ("no honest set" in view.summary(result)) == blocked


class TestUnbounded:
    @pytest.mark.parametrize("half_width", [1.5, 4.0])
    def test_the_distance_is_the_area_between_distribution_functions(self, half_width):
        view = Unbounded(half_width=half_width, density="laplace")
        result = view.run()
        ours, (x, step) = result.sets["honest"], np.linspace(-12, 12, 480_001, retstep=True)
        area = np.abs(np.cumsum(view.law.pdf(x) - ours.pdf(x)) * step).sum() * step
        assert result.distance == pytest.approx((area, area), rel=0.02)
        assert result.distance.high < ours.w1_radius

    def test_the_printed_set_is_flagged_only_while_it_is_vacuous(self):
        view = Unbounded()
        assert "which is vacuous" in view.summary(view.run())
        view = replace(view, constant=0.01)
        assert "vacuous" not in view.summary(view.run())


def test_stages_grow_and_do_not_change_the_replicates():
    def study(seconds):
        jobs = [Job(lambda rng: rng.random(), seconds)] * 2
        return list(in_rounds(jobs, samples=5, seed=3, needed=2))

    slow, quick = study(1.0), study(1e-6)
    assert [done for _, done in slow] == pytest.approx(np.arange(2, 11) / 10)
    assert slow[-1] == quick[-1] == quick[0]
    assert slow[-1][0][0] != slow[-1][0][1]
