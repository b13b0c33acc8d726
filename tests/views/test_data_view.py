import gc
import io
import re
import weakref
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from densitylab import InputError, band, empirical_set, fit_supnorm, peaks
from densitylab.samples.table import read_table
from densitylab.supnorm.partitions import dyadic_tournament
from densitylab.supnorm.tournament import Tournament
from densitylab.views.data import Data


@pytest.fixture
def rng():
    return np.random.default_rng(3)


def uploaded(*columns, **settings):
    names = "abc"[: len(columns)]
    text = pd.DataFrame(dict(zip(names, columns, strict=True))).to_csv(index=False)
    chosen = dict(zip("xyz", names, strict=False))
    return Data(upload=read_table(io.StringIO(text)), **chosen, **settings)


@pytest.mark.parametrize("d", [1, 2, 3])
def test_the_grid_holds_a_density_in_the_datas_units(rng, d):
    view = uploaded(*rng.normal(100, 20, size=(d, 2000)), confidence=True)
    result = view.run()
    table = view.table(result)
    for method in ("partition", "averaged"):
        mass = table[f"{method} density"].mean() * result.fits.box.volume
        assert mass == pytest.approx(1, abs=0.2)  # taking the positive part adds mass
    assert all(picture.figure.data for picture in view.figures(result).values())


@pytest.mark.parametrize("d", [1, 2])
def test_the_plot_shows_a_narrow_peak_at_its_full_height(rng, d):
    columns = [np.r_[rng.random(8000), rng.normal(0.4, 0.00025, 2000)], rng.random(10_000)][:d]
    view = uploaded(*columns)
    pictures = view.figures(view.run())
    if d == 1:
        drawn = [trace.y.max() for trace in pictures["cells"].figure.data[-2:]]
        assert pictures["cells"].figure.layout.yaxis.range[1] >= max(drawn)
    else:
        drawn = [pictures[name].figure.data[0].z.max() for name in ("cells", "averaged")]
    across = np.meshgrid(np.linspace(0.398, 0.402, 4001), *[np.linspace(0, 1, 41)] * (d - 1))
    for method, height in zip(("partition", "averaged"), drawn, strict=True):
        fit = fit_supnorm(np.transpose(columns), method=method)
        assert height == pytest.approx(fit.pdf(np.reshape(across, (d, -1)).T).max(), rel=0.05)


@pytest.mark.parametrize("d", [2, 3])
def test_a_part_of_the_criteria_equals_that_part_of_the_scoreboard(rng, monkeypatch, d):
    view = uploaded(*rng.normal(size=(d, 200)))
    fits = (result := view.run()).fits
    windows = sum(candidate.model.window_count for candidate in fits.tournament.candidates)
    monkeypatch.setattr("densitylab.views.table_fits._MOST_VISITS", 5 * windows)
    board = dyadic_tournament(fits.sample.points, 200, (1,) * d, "calibrated").scoreboard()
    levels = [candidate.model.levels for candidate in board.candidates]
    full = dict(zip(levels, board.criteria() / fits.sample.box.volume, strict=True))
    assert fits.criteria == pytest.approx({j: full[j] for j in fits.criteria})
    assert min(fits.criteria, key=fits.criteria.get) == levels[board.first_place()]
    assert "the 5 partitions nearest" in view.figures(result)["criterion"].title


def test_a_support_may_be_known_for_one_column_alone(rng):
    box = uploaded(*rng.random((2, 100)), y_support=(-1, 2)).run().fits.sample.box
    assert box.low.tolist() == [pytest.approx(0, abs=0.1), -1]


def test_rounded_angles_are_even_across_the_seam(rng):
    degrees = 10 * np.round(rng.uniform(-36, 36, size=20_000))
    points = uploaded(degrees, period="degrees").run().fits.sample.points
    assert stats.chisquare(np.histogram(points, 72, (0, 1))[0]).pvalue > 0.001


def test_the_radius_is_in_the_datas_units_and_covers_the_truth(rng):
    view = uploaded(50 * rng.random(20_000), x_support=(0, 50), confidence=True, B=1.1, M=1.5)
    ball = (result := view.run()).assumed.ball
    unit = (np.arange(1024) + 0.5) / 1024
    assert abs(np.cumsum(ball.centre.pdf(unit) - 1) / 1024).mean() < ball.w1_radius < 0.5
    assert f"W₁ distance {50 * ball.w1_radius:.3g} " in view.summary(result)


def test_assumptions_that_the_data_contradict_are_said_to_void_the_guarantee(rng):
    view = uploaded(rng.exponential(size=5000), confidence=True, M=1.5)
    result = view.run()
    assert "no guarantee" in view.summary(result)
    assert "“Assumed height M” to" in view.caveats(result)[-1]


@pytest.mark.parametrize(
    ("moved", "support", "left_out"),
    [
        (30, (), "30 of the 10,000 rows (0.3%)"),
        (0, (), "none of the 10,000 rows"),
        (30, (-6, 6), "30 of the 10,000 rows (0.3%)"),
        (2500, (-6, 6), "2,500 of the 10,000 rows (25%)"),
    ],
)
def test_the_statement_is_about_the_box_and_says_what_it_leaves_out(rng, moved, support, left_out):
    x = np.clip(rng.normal(size=10_000), -3.5, 3.5) + 1e4 * (np.arange(10_000) < moved)
    view = uploaded(x, x_support=support, confidence=True)
    result = view.run()
    (sentence,) = (each for each in view.summary(result).split(". ") if "set's centre" in each)
    for words in (sentence, view.figures(result)["confidence"].caption):
        assert "the law inside the box" in words
        assert f"leaves out {left_out}" in words
        assert "truth" not in words
    box, unit = result.fits.sample.box, (np.arange(4096) + 0.5) / 4096
    heights = np.maximum(result.assumed.ball.centre.pdf(unit), 0)
    distance = stats.wasserstein_distance(box.from_unit(0, unit), x[moved:], heights)
    assert distance < float(re.search(r"W₁ distance (\S+)", sentence)[1])
    share = float(re.search(r"about (\S+)% of the population", view.summary(result))[1]) / 100
    assert moved / 10_000 < share < moved / 10_000 + 0.01


@pytest.mark.parametrize(("n", "vacuous"), [(500, True), (5000, False)])
@pytest.mark.parametrize("period", ["no", "turns"])
def test_a_radius_that_reaches_every_law_is_called_vacuous(rng, n, vacuous, period):
    view = uploaded(rng.random(n), confidence=True, period=period)
    result = view.run()
    summary, caption = view.summary(result), view.figures(result)["confidence"].caption
    furthest = 1 / 2 if period == "no" else 1 / 4  # from the uniform law to a point mass
    assert (float(re.search(r"(\S+) of the set's centre", summary)[1]) > furthest) == vacuous
    assert ("vacuous" in summary) == ("vacuous" in caption) == vacuous
    assert view.caveats(result) == []


def test_too_few_rows_for_a_set_still_give_the_estimates(rng):
    view = uploaded(rng.random(9), confidence=True)
    result = view.run()
    assert "needs 10 rows" in view.caveats(result)[0]
    assert list(view.figures(result)) == ["cells", "criterion"]


def test_no_advice_is_given_that_the_controls_cannot_follow(rng):
    view = uploaded(rng.normal(0, 1e-6, 5000), x_support=(-1, 3), confidence=True, M=10**4)
    assert "too concentrated for any M" in view.caveats(view.run())[-1]
    view = uploaded(rng.normal(0.5, 0.05, 20_000), period="turns", confidence=True, r=4)
    assert view.caveats(view.run())[0].endswith("Set “Assumed smoothness r” to 0.25.")
    view = replace(view, r=0.25)
    assert view.caveats(view.run()) == []


@pytest.mark.parametrize(("centre", "spread"), [(1013.25, 1), (-4e8, 20), (0.5, 1e-5)])
def test_places_are_written_as_finely_as_the_data_spread(rng, centre, spread):
    def read(pattern, text):
        digits, _, power = re.search(pattern, text)[1].replace("−", "-").partition("×10")
        exponent = power.translate(str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹", "0123456789"))
        return float(digits.replace(",", "")) * 10 ** int(exponent or 0)

    view = uploaded(rng.normal(centre, spread, 3000))
    assert read(r"near (\S+)\. ", view.summary(view.run())) == pytest.approx(centre, abs=spread / 2)
    view = uploaded(*rng.normal(centre, spread, (3, 100)), position=0.25)
    result = view.run()
    cut = read(r"c = (\S+)", view.figures(result)["cells"].title)
    assert cut == pytest.approx(result.fits.sample.box.from_unit(2, 0.25), abs=spread / 100)


def test_a_digest_alone_gives_nothing_and_no_cache_outlives_the_table(rng):
    view = uploaded(rng.random(50))
    fits = weakref.ref(view.run().fits)
    with pytest.raises(InputError, match="Give the file again"):
        Data(file=view.file, x="a").run()
    del view
    gc.collect()
    assert fits() is None


def test_what_the_library_fits_the_page_fits(rng):
    x = np.r_[rng.normal(size=1200), rng.normal(30_000, 1, 800)]
    view, fit = uploaded(x), fit_supnorm(x)
    result = view.run()
    table = view.table(result)
    assert table["partition density"].to_numpy() == pytest.approx(fit.pdf(table.iloc[:, 0]))
    words = view.summary(result), view.figures(result)["cells"], view.standing(result), list(table)
    assert "averaged" not in str(words).lower()
    assert "There is no averaged estimate" in " ".join(view.notes(result))


def test_the_criterion_is_computed_only_when_its_picture_is_asked_for(rng, monkeypatch):
    view, calls = uploaded(rng.normal(size=300)), []
    result, criteria = view.run(), Tournament.criteria
    monkeypatch.setattr(Tournament, "criteria", lambda *given: calls.append(1) or criteria(*given))
    pictures = view.figures(result)
    assert (list(pictures), "criterion" in pictures) == (["cells", "criterion"], True)
    assert pictures["cells"].figure.data
    assert not calls
    assert pictures["criterion"] is pictures["criterion"]
    assert calls == [1]


def traces(view, name="cells"):
    return {trace.name: trace for trace in view.figures(view.run())[name].figure.data}


def test_it_opens_on_the_band_the_peaks_and_the_ball_that_the_library_gives(rng):
    x = np.r_[rng.normal(0, 1, 300), rng.normal(7, 1, 200)].round(2)
    view = uploaded(x)
    summary, drawn = view.summary(view.run()), traces(view)
    assert summary.startswith("There are at least two peaks, with 95% confidence")
    assert f"W₁ distance {empirical_set(x).w1_radius:.3g} of the sample, in the data's" in summary
    bars = drawn["each bar spans a proven peak"].x
    assert bars[~np.isnan(bars)] == pytest.approx(np.ravel(peaks(x).reaches))
    assert set(drawn["95% band for cell means"].y) == {*band(x).lower, *band(x).upper}
    assert replace(view, alpha=0.01).run().margins.band.width > band(x).width


def test_a_bell_has_no_second_peak_and_the_note_says_which_law_is_meant(rng):
    view = uploaded(rng.normal(size=100))
    assert view.summary(view.run()).startswith(
        "At 95% confidence, the data do not prove a second peak."
    )
    assert (
        f"at most {np.ceil(1000 * stats.beta(2, 99).ppf(0.95)) / 10}%" in view.notes(view.run())[0]
    )
    known = uploaded(rng.random(100), x_support=(0, 1))
    assert known.notes(known.run()) == []
    assert "their law is within" in known.summary(known.run())


@pytest.mark.parametrize("atom", [0, -999])
def test_an_atom_is_a_stem_and_leaves_the_band_and_the_scale_to_the_rest(rng, atom):
    view = uploaded(np.r_[np.full(600, atom), rng.gamma(3, size=1400)])
    figure, drawn = view.figures(view.run())["cells"].figure, traces(view)
    assert (list(drawn["point masses"].x), drawn["point masses"].text) == ([atom], ("30%",))
    assert drawn["95% band for cell means"].y.max() < 2 * 0.7 * stats.gamma(3).pdf(2)
    assert -3 < figure.layout.xaxis.range[0] < (0 if atom == 0 else 1)


def test_on_a_map_an_atom_is_a_line(rng):
    view = uploaded(rng.normal(size=1000), np.minimum(rng.normal(size=1000), 0.5))
    (line,) = (trace for name, trace in traces(view).items() if name.startswith("atoms"))
    assert list(line.y[:2]) == [0.5, 0.5]


@pytest.mark.parametrize(("d", "n", "smaller"), [(1, 2000, 0), (3, 30_000, 1)])
def test_the_page_says_which_radius_is_smaller(rng, d, n, smaller):
    view = uploaded(*rng.random((d, n)), confidence=True, B=1.3, M=3)
    assert np.argmin(traces(view, "radii")["W₁ radius"].y) == smaller
    whose = ["with no assumption", "of the paper's set"][smaller]
    assert f"The radius {whose} is smaller" in view.summary(view.run())


@pytest.mark.parametrize("n", [2, 3, 5])
@pytest.mark.parametrize("d", [1, 2])
def test_the_fewest_rows_still_give_every_picture(rng, n, d):
    view = uploaded(*rng.random((d, n)))
    assert all(picture.figure.data for picture in view.figures(view.run()).values())


def test_the_most_crowded_place_is_a_value_that_was_recorded():
    view = uploaded([1] * 30 + [2] * 70)
    assert "crowd most near 2. " in view.summary(view.run())
