import pytest

from densitylab import fit_supnorm
from densitylab.supnorm.comparison import PEERS, methods_in
from densitylab.supnorm.loss import Ruler
from densitylab.views.supnorm.compare import Compare


def test_the_table_scores_the_librarys_own_fit():
    view = Compare(n=1000, seed=3)
    truth = view.truth()
    fit = fit_supnorm(truth.sample(1000, rng=3), method="averaged", support=(0, 1))
    table = view.table(view.run())
    assert len(table) == len(methods_in(1))
    assert table["sup-norm"][0] == pytest.approx(Ruler(truth).error(fit.candidate.function).size)


def test_a_loss_is_said_and_the_winning_peer_is_drawn():
    view = Compare(density="cusp", smoothness=(0.5,), n=1000)
    result = view.run()
    peer = PEERS[min(PEERS, key=lambda name: result.scores[name].sup.size)].title
    assert f"loses in sup-norm to {peer}" in view.summary(result)
    assert peer in [trace.name for trace in view.figures(result)["curves"].figure.data]


def test_ours_are_shown_before_a_slow_peer_has_finished():
    view = Compare(d=2, n=2500)
    first, last = view.stages()
    assert first.done < last.done == 1
    assert "still running" in view.summary(first.result)
    assert view.figures(first.result)["sup"].figure.data[0].y == (0, 1)
    assert list(last.result.scores) == ["averaged", "partition", "scipy"]


def test_a_peer_that_finds_no_bandwidth_is_reported(monkeypatch):
    def fail(_):
        raise ValueError("Root finding did not converge. Need more data.")

    monkeypatch.setattr("KDEpy.bw_selection.improved_sheather_jones", fail)
    view = Compare(n=50, rival="isj")
    result = view.run()
    assert result.failed == ("isj", "reflected", "doubled")
    assert "found no bandwidth" in view.summary(result)
    assert view.figures(result)["curves"].figure.data
