import numpy as np
import pytest

from densitylab import fit_supnorm
from densitylab.studies.comparison import PEERS, methods_in
from densitylab.supnorm.loss import Ruler
from densitylab.views.supnorm.compare import Compare
from densitylab.views.words import number


def test_the_table_scores_the_librarys_own_fit():
    view = Compare(n=1000, seed=3)
    truth = view.truth()
    fit = fit_supnorm(truth.sample(1000, rng=3), method="averaged", support=(0, 1))
    table = view.table(view.run())
    assert len(table) == len(methods_in(1))
    assert table["sup-norm"][0] == pytest.approx(Ruler(truth).error(fit.candidate.function).size)


def test_it_opens_on_a_sample_near_the_benchmarks_median_ratio():
    """The median is that of docs/averaged.md, which `python benchmarks/peers.py 1` prints."""
    result = Compare().run()
    ratio = result.error("averaged") / min(map(result.error, PEERS))
    assert ratio == pytest.approx(0.70, rel=0.2)


@pytest.mark.parametrize("seed", range(2))
def test_one_sample_gives_a_range_and_no_winner(seed):
    view = Compare(density="cusp", smoothness=(0.5,), n=1000, seed=seed)
    result = view.run()
    errors = view.table(result).set_index("method")["sup-norm"][[p.title for p in PEERS.values()]]
    summary, pictures = view.summary(result), view.figures(result)
    point, ahead = summary.split(". ")[0], (errors <= result.error("averaged")).sum()
    assert point.endswith("but one sample cannot rank the methods")
    assert {0: "than each peer", 1: "one peer does"}.get(ahead, f"{ahead} peers do") in point
    assert f"from {number(errors.min())} for {errors.idxmin()} to " in summary
    assert f"to {number(errors.max())} for {errors.idxmax()}." in summary
    assert errors.idxmin() in [trace.name for trace in pictures["curves"].figure.data]
    for bars in (*pictures["sup"].figure.data, *pictures["others"].figure.data):
        assert list(bars.text) == list(map(number, bars.x))


@pytest.mark.parametrize("density", ["jump", "mw11", "lacunary"])
def test_a_cross_marks_the_sup_norm_error(density):
    view = Compare(density=density, n=500, rival="fd")
    result = view.run()
    crosses = [t for t in view.figures(result)["curves"].figure.data if t.marker.symbol == "x"]
    sizes = [result.error("averaged"), result.error("fd")]
    assert [abs(cross.y[0]) for cross in crosses] == pytest.approx(sizes)


def test_only_a_histogram_with_an_edge_at_the_jump_beats_half_the_step():
    view = Compare(density="jump", n=10_000, seed=0)
    result, half_step = view.run(), 3 / 7
    bins = {
        name: result.scores[name].estimate.bases[0].cells for name in ("fd", "scott", "sturges")
    }
    lucky = {name for name, count in bins.items() if count % 3 == 0}
    assert {name for name in result.scores if result.error(name) < half_step} == lucky != set()
    assert "multiple of 3" in view.summary(result)


@pytest.mark.parametrize("density", ["jump", "ring", "mw6", "valley"])
def test_the_line_in_the_title_crosses_the_peak(density):
    view = Compare(d=2, density=density, n=50)
    title = view.figures(view.run())["curves"].title
    axis, along = np.linspace(0, 1, 401), np.array([float(title.rpartition("= ")[2])])
    highest = view.truth().on_grid([axis, axis]).max()
    assert view.truth().on_grid([axis, along]).max() == pytest.approx(highest, rel=0.01)


def test_ours_are_shown_before_a_slow_peer_has_finished():
    view = Compare(d=2, n=2500)
    first, last = view.stages()
    assert first.done < last.done == 1
    assert "Not every peer" in view.summary(first.result)
    assert "Not every peer" not in view.summary(last.result)
    assert view.figures(first.result)["sup"].figure.data[0].y == (0, 1)
    assert list(last.result.scores) == ["averaged", "partition", "scipy"]


def test_a_peer_that_finds_no_bandwidth_is_reported(monkeypatch):
    def fail(_):
        raise ValueError("Root finding did not converge. Need more data.")

    monkeypatch.setattr("KDEpy.bw_selection.improved_sheather_jones", fail)
    view = Compare(n=50, rival="isj")
    result = view.run()
    assert result.failed == ("isj", "reflected", "doubled")
    assert "found no bandwidth" in view.notes(result)[0]
    assert "Not every peer" not in view.summary(result)
    assert view.figures(result)["curves"].figure.data
