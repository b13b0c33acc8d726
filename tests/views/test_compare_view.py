import numpy as np
import pytest
from scipy import stats

import densitylab as dl
from densitylab.export.captions import caption, snippet
from densitylab.export.numbers import picture_table
from densitylab.studies import offered
from densitylab.studies.methods import PEERS, methods_in
from densitylab.supnorm.loss import Ruler
from densitylab.ui.results import MOST_SECONDS
from densitylab.views.codec import decode, result_key, to_link
from densitylab.views.supnorm.compare import Compare
from densitylab.views.words import number, plain_label

SMALL = {"n": 200, "samples": 3, "sizes": 2, "peers": "none"}


def first_sample(view):
    """The first stage in which every method has run."""
    return next(s.result for s in view.stages() if len(s.result.sections) == len(s.result.methods))


def normal(x):
    return stats.norm(x.mean(), x.std())


def test_the_first_sample_is_that_of_other_views_and_scores_the_librarys_own_fit():
    view = Compare(n=1000, seed=3)
    truth = view.truth()
    fit = dl.fit_supnorm(truth.sample(1000, rng=3), method="averaged", support=(0, 1))
    table = view.table(first_sample(view))
    assert len(table) == len(methods_in(1))
    exact = Ruler(truth).error(fit.candidate.function).size
    assert table["sup-norm"][0] == pytest.approx(exact, rel=1e-4)


def test_the_view_gives_the_librarys_numbers():
    view = dl.view("compare", rivals={"normal": normal}, density="own", seed=4, **SMALL)
    options = {"n": [60, 200], "samples": 3, "peers": "none", "rng": 4}
    theirs, result = dl.compare({"normal": normal}, truth=view.truth(), **options), view.run()
    assert result.table.equals(theirs.table)
    assert list(view.table(result)["slope"]) == list(theirs.slopes["slope"][:3])
    assert "for the user to state" in view.notes(result)[0]


def test_it_opens_on_a_sample_near_the_benchmarks_median_ratio():
    """The median is that of docs/averaged.md, which `python benchmarks/peers.py 1` prints."""
    result = first_sample(Compare())
    assert 1 / min(result.ratio(peer).value for peer in PEERS) == pytest.approx(0.70, rel=0.2)
    assert "one sample cannot rank" in Compare().summary(result)


@pytest.mark.parametrize("density", ["cusp", "mw12"])
def test_the_words_follow_the_intervals_and_the_bars(density):
    view = Compare(density=density, smoothness=(0.5,), n=1000, sizes=1, samples=6)
    result = view.run()
    peers, summary = view.table(result).set_index("method")[2:], view.summary(result)
    ahead, behind = peers["ratio low"] > 1, peers["ratio high"] < 1
    groups = {"smaller than": ahead, "larger than": behind, "different from": ~(ahead | behind)}
    for verdict, flags in groups.items():
        who = {1: flags.idxmax(), 7: "all 7 peers"}.get(flags.sum(), f"{flags.sum()} peers")
        assert (f"{verdict} that of {who}" in summary) == flags.any()
    closest, pictures = peers.loc[peers["sup-norm"].idxmin()], view.figures(result)
    assert f"{closest.name}, the closest peer, is {number(closest['ratio'])} times" in summary
    assert closest.name in [trace.name for trace in pictures["curves"].figure.data]
    bars, labels = pictures["sup"].figure.data
    assert list(bars.error_x.array[2:]) == list(peers["sup-norm s.e."])
    assert [text.strip() for text in labels.text] == list(map(number, bars.x))


def test_the_lines_of_theory_have_their_slopes():
    view = dl.view("compare", rivals={"normal": normal}, claimed=0.25, **SMALL)
    lines = {trace.name: trace for trace in view.figures(view.run())["slopes"].figure.data}
    for name, slope in {"Theorem 5: −0.4": -0.4, "claimed: −0.25": -0.25}.items():
        n, y = np.array(lines[name].x), lines[name].y
        assert np.polyfit(np.log(n / np.log(n)), np.log(y), 1)[0] == pytest.approx(slope)


@pytest.mark.parametrize("density", ["jump", "mw11", "lacunary"])
def test_a_cross_marks_the_sup_norm_error(density):
    view = Compare(density=density, n=500, rival="fd")
    result = first_sample(view)
    crosses = [t for t in view.figures(result)["curves"].figure.data if t.marker.symbol == "x"]
    sizes = [result.mean("averaged").value, result.mean("fd").value]
    assert [abs(cross.y[0]) for cross in crosses] == pytest.approx(sizes)


def test_only_a_histogram_with_an_edge_at_the_jump_beats_half_the_step():
    view = Compare(density="jump", n=10_000, seed=0)
    result, half_step, sample = first_sample(view), 3 / 7, view.truth().sample(10_000)
    bins = {name: PEERS[name].fit(sample).bases[0].cells for name in ("fd", "scott", "sturges")}
    lucky = {name for name, count in bins.items() if count % 3 == 0}
    assert {n for n in result.methods if result.mean(n).value < half_step} == lucky != set()
    assert "multiple of 3" in view.summary(result)


@pytest.mark.parametrize("density", ["jump", "ring", "mw6", "valley"])
def test_the_line_in_the_title_crosses_the_peak(density):
    view = Compare(d=2, density=density, n=50)
    title = view.figures(first_sample(view))["curves"].title
    axis, along = np.linspace(0, 1, 401), np.array([float(title.rpartition("= ")[2])])
    highest = view.truth().on_grid([axis, axis]).max()
    assert view.truth().on_grid([axis, along]).max() == pytest.approx(highest, rel=0.01)


def test_ours_are_shown_before_a_slow_peer_has_finished():
    view = Compare(d=2, n=2500, sizes=1, samples=2)
    first, second, last = view.stages()
    assert first.done < second.done < last.done == 1
    assert "Not every method" in view.summary(first.result)
    assert "Not every method" not in view.summary(second.result)
    assert list(first.result.sections) == ["averaged", "partition"]
    assert all(picture.figure.data for picture in view.figures(first.result).values())


@pytest.mark.parametrize("settings", [{"n": 10**6}, {"d": 2, "n": 20_000}])
def test_a_page_refuses_no_link_that_leaves_the_samples_unsaid(settings):
    assert dl.view("compare", rivals={"normal": normal}, **settings).seconds() < MOST_SECONDS


def test_a_peer_that_finds_no_bandwidth_is_reported(monkeypatch):
    def fail(_):
        raise ValueError("Root finding did not converge. Need more data.")

    monkeypatch.setattr("KDEpy.bw_selection.improved_sheather_jones", fail)
    view = Compare(n=50, rival="isj", samples=2)
    result = view.run()
    assert {failure.method for failure in result.failures} == {"isj", "reflected", "doubled"}
    assert "found no bandwidth" in view.notes(result)[0]
    assert "Not every method" not in view.summary(result)
    assert view.figures(result)["curves"].figure.data


def test_a_rivals_name_and_error_stay_text_and_reach_the_caption():
    name = "<b>A</b> & $b$, c"

    def failing(_):
        raise ValueError("<i>no</i>")

    view = dl.view("compare", rivals={name: normal, "bad": failing}, rival=name, **SMALL)
    result = view.run()
    assert "ValueError: <i>no</i>" in view.caveats(result)[0]
    assert not any(name in standing.detail for standing in view.standing(result))  # Markdown
    for key, picture in view.figures(result).items():
        layout, traces = picture.figure.layout, picture.figure.data
        labels = [*(layout.yaxis.ticktext or ()), *(trace.name or "" for trace in traces)]
        assert any(name in plain_label(label) for label in labels)
        assert not any("<" in label or "$" in label for label in labels)
        assert name in set(picture_table(picture).iloc[:, 0])
        assert name in caption(view, result, key, picture)


@pytest.fixture
def mine(tmp_path, forgetting_rivals):
    (tmp_path / "mine.py").write_text("open('ran', 'w').close()\nfit = lambda x: lambda p: p\n")
    return tmp_path


def test_a_link_loads_nothing_and_says_which_rival_it_lacks(mine):
    view, (complaint,) = decode(Compare, {"rivals": "mine.py:fit"})
    assert not view.rivals
    assert "a link holds no code" in complaint
    with pytest.raises(dl.InputError, match="'normal', which was not supplied"):
        dl.view(to_link(dl.view("compare", rivals={"normal": normal})))
    with pytest.raises(dl.InputError, match="Only the compare view"):
        dl.view("kappa", rivals={"normal": normal})
    assert not (mine / "ran").exists()


@pytest.mark.usefixtures("mine")
def test_offered_rivals_join_the_view_its_key_its_link_and_its_snippet():
    without = dl.view("compare", **SMALL)
    offered.offer_rivals(["Ramp, mine=mine.py:fit"])
    view = dl.view("compare", **SMALL)
    assert list(view.rivals) == ["Ramp, mine"]
    assert result_key(view) != result_key(without)
    assert [dl.view(to_link(each)) for each in (view, without)] == [view, without]
    assert view.rivals.options() == ["--rival=Ramp, mine=mine.py:fit"]
    offered._offered.clear()
    exec(snippet(view, "sup"), names := {})
    assert names["view"] == view


@pytest.mark.usefixtures("mine")
def test_a_snippet_names_a_function_from_python():
    view = dl.view("compare", rivals={"theirs": normal}, **SMALL)
    assert "rivals={'theirs': normal}" in snippet(view, "sup")
