"""What the views of confidence sets say of their figures is checked against their results."""

import math
import re
from dataclasses import replace

import numpy as np
import pytest
from scipy.integrate import quad

from densitylab.views.codec import decode, decode_exactly, split_link
from densitylab.views.data import Data
from densitylab.views.registry import VIEWS
from densitylab.views.settings import Choice
from densitylab.views.wasserstein.confidence import Confidence
from densitylab.views.wasserstein.coverage import Coverage
from densitylab.views.wasserstein.distances import Distances
from densitylab.views.wasserstein.stated import between, stops
from densitylab.views.wasserstein.unbounded import Unbounded
from densitylab.views.wasserstein.windows import Windows
from densitylab.wasserstein.transport import Bracket


def following(view, caveat):
    """The view after a visitor has done what the caveat says, with the controls that it names."""
    names = {setting.label: name for name, setting in view.settings().items()}
    steps = re.findall(r"“(.+?)” to ([\w.,]*\w)", caveat)
    assert steps
    for label, text in steps:
        kind = view.settings()[name := names[label]].kind_in(view)
        if isinstance(kind, Choice):
            (value,) = (key for key, shown in kind.options.items() if shown == text)
        else:
            value = float(text.replace(",", ""))
            assert value in stops(view, name)
        view = replace(view, **{name: value})
    return view


@pytest.mark.parametrize(
    "link",
    [
        "windows?motion=yes",
        "distances?pair=ripple&wavelet=haar&p=2",
        "distances?d=2&pair=spike",
        "confidence?n=300",
        "confidence?n=300&show=edge",
        "confidence?d=2&radius=paper",
        "confidence?d=2&radius=paper&show=edge",
        "confidence?d=3&n=500",
        "coverage?n=500&samples=10",
        "coverage?study=growth&d=8&n=100",
        "testing?n=100&samples=10",
        "unbounded?n=2000&half_width=1.5",
        "unbounded?d=3&n=2000",
        "data?confidence=yes",
        "data?confidence=yes&M=1&x_support=30,60",
    ],
)
def test_every_picture_stands_alone_and_names_its_results(link):
    address, texts = split_link(link)
    view = decode_exactly((VIEWS | {"data": Data})[address], texts)
    for picture in view.figures(next(view.stages()).result).values():
        assert len(picture.caption.split()) <= 50
        page_words = r"\b(hover|drag|click|raise|try|squeeze|your|drawn below|ripple that is)\b"
        assert not re.search(page_words, f"{picture.title} {picture.caption}".lower())
        if picture.points is None:
            names = [trace.name for trace in picture.figure.data if trace.name]
            assert len(set(names)) == len(names) > 0
            assert all(trace.name for trace in picture.figure.data if trace.type != "scatter")
        else:
            assert len(picture.points)
            assert "<" not in picture.points.to_csv()


@pytest.mark.parametrize(
    ("bracket", "words"),
    [
        ((0.14999, 0.15001), "0.15"),
        ((0.06549, 0.07171), "between 0.0654 and 0.0718"),
        ((0.1, 0.3), "between 0.1 and 0.3"),
    ],
)
def test_an_interval_is_rounded_outwards(bracket, words):
    assert between(Bracket(*bracket)) == words


class TestAdvice:
    @pytest.mark.parametrize(
        "settings",
        [
            {"B": 1.05},
            {"M": 1},
            {"m": 1},
            {"B": 1.05, "M": 1, "d": 2, "smoothness": 0.5},
            {"r": 4, "smoothness": 0.5},
            {"r": 1, "wavelet": "haar", "density": "sine", "B": 1.05},
            {"radius": "paper", "B": 3, "n": 100},
        ],
    )
    def test_the_controls_can_restore_a_lost_guarantee(self, settings):
        view = Confidence(**{"n": 20_000} | settings)
        (caveat,) = view.caveats(result := view.run())
        assert "guarantee does not apply" in caveat
        assert "guarantee" not in view.summary(result)
        mended = following(view, caveat)
        assert mended.caveats(result := mended.run()) == []
        assert result.balls[mended.radius].guarantee_applies

    @pytest.mark.parametrize(
        "settings", [{"B": 1.05}, {"r": 1, "smoothness": 0.5}, {"radius": "paper", "B": 3}]
    )
    def test_so_can_those_of_a_study(self, settings):
        view = Coverage(n=100, samples=10, **settings)
        mended = following(view, *view.caveats(view.run()))
        assert mended.caveats(mended.run()) == []

    def test_so_can_those_of_the_data_view(self):
        view = Data(confidence=True, M=1, x_support=(0, 400))
        caveats = view.caveats(view.run())
        assert caveats
        for caveat in caveats:
            view = following(view, caveat)
        assert view.caveats(view.run()) == []

    def test_a_bound_that_is_met_exactly_is_not_called_false(self):
        view = Confidence(B=1.2, smoothness=0.5, n=100)
        assert view.caveats(view.run()) == []

    @pytest.mark.parametrize("view_type", [Confidence, Coverage])
    def test_an_r_too_high_for_the_new_basis_is_moved_into_range(self, view_type):
        assert decode(view_type, {"wavelet": "haar", "r": "4"})[0].r == 1


class TestVacuousRadii:
    @pytest.mark.parametrize(("n", "count"), [(50, 3), (1000, 2), (50_000, 0)])
    def test_one_set_marks_every_bar_and_keeps_its_guarantee(self, n, count):
        view = Confidence(n=n)
        result = view.run()
        labels = view.figures(result)["radii"].figure.data[0].x[1:]
        balls = [result.balls[method] for method in ("sharp", "honest", "paper")]
        assert ["vacuous" in label for label in labels] == [ball.vacuous for ball in balls]
        assert sum(ball.vacuous for ball in balls) == count
        assert ("vacuous" in view.summary(result)) == (count > 0)
        assert view.caveats(result) == []

    @pytest.mark.parametrize(("n", "vacuous"), [(100, True), (20_000, False)])
    def test_a_study_counts_them(self, n, vacuous):
        view = Coverage(n=n, samples=10, radius="honest")
        result = view.run()
        assert ("was vacuous in 20 of the 20" in view.summary(result)) == vacuous
        assert (
            "vacuous" in view.figures(result)["radii"].figure.layout.xaxis.ticktext[2]
        ) == vacuous

    def test_they_are_hollow_as_n_grows(self):
        view = Coverage(study="growth", n=10_000, radius="honest", d=1)
        drawn = view.figures(view.run())["weak"].figure.data[-1]
        # With B = 1.3 and r = 1/2, the class lies within 0.32 of the uniform density in H⁻¹.
        assert ["open" in symbol for symbol in drawn.marker.symbol] == [True, True, False]
        assert drawn.y[1] > 0.32 + 0.3 > drawn.y[2]

    @pytest.mark.parametrize(
        ("settings", "marks"),
        [
            ({"d": 3, "density": "laplace"}, [True] * 4),
            ({"d": 3, "n": 5000}, [False, True, False, True]),
            ({"constant": 0.01}, [False] * 5),
        ],
    )
    def test_on_all_of_space_the_bars_above_the_line_are_marked(self, settings, marks):
        view = Unbounded(**settings)
        result = view.run()
        figure = view.figures(result)["radii"].figure
        line = np.array(figure.data[-1].y)[::3]
        assert ["vacuous" in label for label in figure.layout.xaxis.ticktext[1:]] == marks
        assert list(figure.data[0].y[1:] >= line) == marks
        assert ("vacuous" in view.summary(result).split(". ")[0]) == marks[0]


class TestDistances:
    @pytest.mark.parametrize("d", [1, 2])
    def test_each_experiment_teaches_what_its_sentence_says(self, d):
        def sweep(pair):
            points = Distances(d=d, pair=pair).run().sweep
            rows = [(p.knob, p.distances.l1, p.distances.l2, p.distances.sup) for p in points]
            return (*np.transpose(rows), *np.transpose([point.w1 for point in points]))

        shift, *norms, low, high = sweep("bump")
        assert all(np.ptp(norm[shift >= 0.2]) < 1e-3 * norm[-1] for norm in norms)
        assert (low[1:] > high[:-1]).all()
        _, *norms, low, high = sweep("ripple")
        for norm, exact in zip(norms, (1 / math.pi, 8**-0.5, 0.5), strict=True):
            assert norm == pytest.approx(exact, rel=1e-3)
        assert (high[1:] < low[:-1]).all()
        width, _, l2, sup, low, high = sweep("spike")
        assert sup == pytest.approx(0.2 * ((2 / width) ** d - 1))
        assert l2 == pytest.approx(0.2 * np.sqrt((1.5 / width) ** d - 1), rel=5e-4)
        assert high[0] < 1.5 * low[-1]
        width, _, l2, sup, low, high = sweep("dipole")
        assert (np.diff([l2, sup]) < 0).all()
        assert (high < 0.201 * width).all()

    @pytest.mark.parametrize(("d", "width", "height"), [(1, 0.005, 79.8), (2, 0.125, 51)])
    def test_the_narrowest_spike_is_stated_and_drawn_at_its_height(self, d, width, height):
        view = Distances(d=d, pair="spike", width=width)
        result = view.run()
        traces = view.figures(result)["plan"].figure.data
        drawn = traces[1].y.max() - 1 if d == 1 else traces[0].z.max()
        assert f"L∞ = {height}," in view.summary(result)
        assert drawn == pytest.approx(height, rel=0.01)

    def test_the_narrowest_spike_has_its_true_area(self):
        def excess(x):
            return max(0.2 * (400 * math.cos(math.pi * x / 0.005) ** 2 - 1), 0)

        found = Distances(pair="spike", width=0.005).run().here.distances
        assert found.l1 == pytest.approx(4 * quad(excess, 0, 0.0025)[0], rel=5e-4)


@pytest.mark.parametrize(("d", "r", "edge"), [(3, 0.5, None), (8, 0.5, 3.5), (5, 1, 11)])
def test_the_growth_caption_speaks_of_the_lines_that_are_drawn(d, r, edge):
    view = Coverage(study="growth", d=d, r=r, n=50)
    picture = view.figures(next(view.stages()).result)["weak-exponents"]
    lines = {trace.name: trace for trace in picture.figure.data}
    overtaken = np.array(lines["estimation"].y) > lines["testing"].y[0]
    assert list(overtaken) == [s > (edge or math.inf) for s in lines["estimation"].x]
    assert (f"ends at s = {edge}," if edge else "has no edge") in picture.caption


@pytest.mark.parametrize("d", [1, 2, 4, 5, 50])
@pytest.mark.parametrize("r", [0, 1, 4, 50])
def test_a_window_is_where_estimation_does_not_exceed_testing(d, r):
    view = Windows(d=d, smoothness=r)
    windows, s = view.run(), view.place.targets
    for window in windows.values():
        slower = window.estimation_by_s <= window.testing + 1e-12
        assert list(slower[s > r]) == list(s[s > r] <= window.limit + 1e-9)
        assert max(window.testing, window.estimation_by_s.max()) <= 1 / 2
    widths, beyond = windows["wasserstein"].width_by_d, np.arange(5, 51)
    assert np.isinf(widths[:4]).all()
    assert (np.diff(widths[4:]) < 0).all()
    assert (widths[4:] >= beyond / (beyond - 4) - 1e-12).all()
    assert np.ptp(windows["lp"].width_by_d) < 1e-12
    assert not windows["sup"].width_by_d.any()


def test_the_points_said_to_be_shown_are_outside_the_box_and_within_the_picture():
    view = Unbounded(d=2, density="laplace", n=10**5, half_width=4, seed=14)
    picture = view.figures(result := view.run())["box"]
    furthest = np.abs([picture.figure.data[-1].x, picture.figure.data[-1].y]).max(axis=0)
    assert 4 < furthest.min() < furthest.max() < picture.figure.layout.xaxis.range[1]
    assert len(furthest) < result.sets["sharp"].outside
    assert f"shows {len(furthest)} of those" in picture.caption
