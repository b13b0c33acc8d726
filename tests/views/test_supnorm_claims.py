"""What `partition`, `duel` and `kappa` say, and what all four sup-norm views give to exports."""

import re
from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from pytest import approx  # noqa: PT013
from scipy.optimize import linprog

import densitylab as dl
from densitylab.export.numbers import picture_table
from densitylab.samples.prepare import Box
from densitylab.supnorm.kappa import MAX_DEGREE
from densitylab.views.supnorm.duel.view import STEPS, Duel
from densitylab.views.supnorm.estimator import Estimator
from densitylab.views.supnorm.fitted import data_axis
from densitylab.views.supnorm.kappa import Kappa
from densitylab.views.supnorm.kappa.figures import worst_picture
from densitylab.views.supnorm.partition import Partition
from densitylab.views.supnorm.sampled import load
from densitylab.views.words import number

LONGEST_NAME = {"density": "mw13", "n": 300}


@cache
def run(view):
    return view.run()


def pictures(view):
    return view.figures(run(view))


@pytest.mark.parametrize(
    "view",
    [
        *(Estimator(d=d, **LONGEST_NAME) for d in (1, 2, 3)),
        Estimator(d=3, style="surface", **LONGEST_NAME),
        *(Partition(d=d, levels=(1,), **LONGEST_NAME) for d in (1, 2, 3)),
        Partition(d=3, levels=(0,), constants="paper", **LONGEST_NAME),
        Partition(d=1, density="iris", motion=True),
        *(Duel(step=step, constants="paper", n=300) for step in STEPS),
        Kappa(degree=4),
        Kappa(d=2, degree=0),
        Kappa(d=3, degree=1, motion=True),
    ],
    ids=lambda view: view.address,
)
def test_every_picture_stands_alone_and_names_its_series(view):
    for picture in pictures(view).values():
        assert len(picture.caption.split()) <= 50
        printed = f"{picture.title} {picture.caption} {view.summary(run(view))}".lower()
        assert not re.search(r"\b(drawn (below|here)|hover|drag|click|steps? \d|your)\b", printed)
        names = [trace.name for trace in picture.figure.data if trace.name]
        assert len(set(names)) == len(names) > 0
        for trace in picture.figure.data:
            assert trace.name or trace.type == "scatter"
            if trace.type == "heatmap" and picture.points is None:
                assert trace.colorbar.title.text


@pytest.mark.parametrize("d", [1, 3])
@pytest.mark.parametrize("view_type", [Partition, Estimator])
def test_the_zero_function_is_not_described_as_a_fit(view_type, d):
    view = view_type(d=d, constants="paper", n=300)
    assert "zero function wins" in view.summary(run(view))
    assert "Fit" not in [standing.quantity for standing in view.standing(run(view))]
    for picture in pictures(view).values():
        assert "zero function" in f"{picture.title} {picture.caption}"
        assert not re.search("polynomial|these cells|layer|lowest wins", picture.caption)
        assert not any(t.showlegend and t.name == "cell edges" for t in picture.figure.data)


@pytest.mark.parametrize("degree", [0, 1])
@pytest.mark.parametrize("penalty", [1e-8, 1e-3, 100])
def test_the_zero_function_is_said_to_win_when_it_does(degree, penalty):
    view = Partition(d=1, constants="paper", degree=degree, penalty=penalty, levels=(1,))
    result, sample = run(view), view.truth().sample(view.n)
    options = {"degree": degree, "penalty_scale": penalty, "support": [(0, 1)]}
    wins = not dl.fit_supnorm(sample, constants="paper", **options).pdf(sample).any()
    assert ("zero function wins" in view.summary(result)) == wins
    assert ("None is below" in pictures(view)["criterion"].caption) == wins
    assert (result.zero_criterion <= result.criteria.min()) == wins
    assert result.penalties[0] == result.penalties.min()  # "even one cell pays"
    assert "polynomial" in pictures(view)["cells"].caption  # the pick is a fit, whoever wins


@pytest.mark.parametrize("d", [1, 2, 3])
def test_the_criterions_table_is_in_true_units(d):
    view = Partition(d=d, n=300, penalty=1e-8)
    points, table = pictures(view)["criterion"].points, view.table(run(view))
    assert list(points.columns[d:]) == ["criterion", "sup-norm error"]
    np.testing.assert_array_equal(points.iloc[:, :d], table.iloc[:, :d])
    np.testing.assert_array_equal(points.iloc[:, d:], table[points.columns[d:]])


@pytest.mark.parametrize(
    "view",
    [
        Partition(n=300),
        Partition(d=1, n=50, penalty=100),
        Partition(d=1, smoothness=2, n=1000, degree=3),
        Partition(d=1, density="mw3", n=50, penalty=1e-8),
    ],
)
def test_the_partitions_words_agree_with_its_table(view):
    summary, table = view.summary(run(view)), view.table(run(view))
    errors, sizes = table["sup-norm error"], 2 ** table.iloc[:, : view.d].sum(axis=1)
    chosen = errors[table["criterion"].idxmin()]
    assert f"among {len(table)} partitions" in summary
    assert all(f" {number(error)}" in summary for error in (chosen, errors.min()))
    assert ("also the best" in summary) == (chosen == errors.min())
    proof = run(view).flagged.proof
    assert ("more than any" in summary) == (proof is not None and 2 ** sum(proof) > sizes.max())
    assert ("criterion of 0" in pictures(view)["criterion"].caption) == (0 in {*table["criterion"]})


def test_the_table_of_a_curve_gives_the_sample_no_height():
    points = picture_table(pictures(Partition(d=1, density="iris"))["cells"]).set_index("series")
    frame = load("iris", 1)
    assert list(points.columns) == [*frame.columns, "density"]
    assert len(points.loc["the sample"]) == len(frame)
    assert points.loc[["the sample", "cell edges"], "density"].isna().all()
    inner = points.loc["estimate"][1:-1:7]
    fit = dl.fit_supnorm(frame)
    on_an_edge = np.isin(inner.iloc[:, 0], points.loc[["cell edges"]].iloc[:, 0])
    assert inner["density"][~on_an_edge].to_numpy() == approx(fit.pdf(inner[~on_an_edge]))


@pytest.mark.parametrize("view", [Partition(n=300), Partition(density="mw4", n=1000, penalty=1e-8)])
def test_a_map_of_cells_reaches_the_estimates_peak(view):
    function, heatmap = run(view).shown.function, pictures(view)["cells"].figure.data[0]
    corners = [
        (np.arange(b.cells)[:, None] + [0, 1 - 1e-9]).ravel() / b.cells for b in function.bases
    ]
    assert heatmap.z.max() == approx(function.on_grid(corners).max())
    assert heatmap.z.max() <= heatmap.zmax


@pytest.mark.parametrize("low", [0, 1013.25, -1.7e9])
def test_places_are_written_finely_enough_wherever_the_data_lie(low):
    view = Partition(d=3, density="iris", position=0.45)
    box = Box(np.full(3, low), np.full(3, low + 2))
    scene = replace(run(view).backdrop, box=box)
    title = view.figures(replace(run(view), backdrop=scene))["cells"].title
    written = title.rpartition("= ")[2].replace(",", "").replace("−", "-").replace("×10⁹", "e9")
    assert float(written) == approx(low + 0.9, abs=0.02)
    hover = data_axis(box, 0, "x")["hoverformat"]
    place = low + 0.123456
    assert float(format(place, hover.replace("~", ""))) == approx(place, abs=2e-6)


DUELS = [
    Duel(),
    Duel(p=7, q=6, constants="paper", n=10**4, degree=3),
    Duel(degree=0, p=2, q=1, bend=0.5),
    Duel(degree=1, p=5, q=0, n=50),
    *(Duel(degree=0, p=0, q=1, n=50, density="valley", seed=seed) for seed in range(12)),
]


@pytest.mark.parametrize("view", DUELS)
def test_a_duels_verdict_follows_a_count_made_by_hand(view):
    result, x = run(view), view.truth().sample(view.n, rng=view.seed)[:, 0]
    start, end = result.evidence.witness
    count = np.count_nonzero((start <= x) & (x < end))
    inside = np.linspace(start, end, 4097)[1::2, None]
    by_p, by_q = (view.n * (end - start) * fit.function(inside).mean() for fit in result.rivals)
    found, counted = (replace(view, step=step).summary(result) for step in ("witness", "count"))
    if by_p == approx(by_q):
        assert found == counted
        assert "agree in every window" in found
        return
    nearer = "p" if abs(by_p - count) < abs(by_q - count) else "q"
    assert f"The duel goes to {nearer}," in counted
    assert f"witness, {count:,}, judges between them, and it sides with {nearer}." in found
    assert f"has {count:,}, which is nearer to {nearer}." in counted
    written = map(float, re.search(r"\[(.*), (.*)\]", found).groups())
    assert list(written) == approx([start, end], abs=(end - start) / 100)


def test_a_count_halfway_between_two_predictions_is_a_draw():
    view = Duel(degree=0, p=0, q=0, bend=0.2, step="count")
    result = run(view)
    half = result.evidence.distance / 2
    drawn = replace(result, evidence=replace(result.evidence, statistics=(half, half + 1e-16)))
    assert "nearer to q" in view.summary(result)
    assert "it is a draw" in view.summary(drawn)
    assert "sides with neither" in replace(view, step="witness").summary(drawn)


@pytest.mark.parametrize("constants", ["calibrated", "paper"])
@pytest.mark.parametrize("degree", [0, 1])
def test_below_degree_two_an_unbent_fit_matches_its_counts(degree, constants):
    view = Duel(degree=degree, constants=constants)
    fit, x = run(view).rivals[1], view.truth().sample(view.n)
    starts, ends = fit.model.windows[0].intervals
    predicted = view.n * (ends - starts) * fit.function((starts + ends)[:, None] / 2)
    assert predicted == approx(((starts <= x) & (x < ends)).sum(axis=0))


@pytest.mark.parametrize("view", [Duel(step="single"), Duel(step="single", p=2, bend=-0.6, n=200)])
def test_no_function_gets_below_the_stated_misfit(view):
    fit = run(view).single
    scale = fit.model.window_volume + fit.model.h
    design = fit.model.bases[0].integrals(*fit.model.windows[0].intervals) / scale
    rows = np.c_[np.r_[design, -design], -np.ones(2 * len(design))]
    limits = np.r_[fit.empirical, -fit.empirical] / scale
    least = linprog(np.eye(rows.shape[1])[-1], rows, limits, bounds=(None, None)).fun
    assert f"gets below {number(fit.statistic - fit.delta)}," in view.summary(run(view))
    assert fit.statistic - fit.delta <= least + 1e-9 <= fit.statistic + 2e-9


@pytest.mark.parametrize("settings", [{"bend": 0.5}, {"constants": "paper"}, {"penalty": 1e-8}])
def test_the_tables_of_the_duels_give_the_criteria_the_rings_and_the_winner(settings):
    view = Duel(step="table", **settings)
    main, beside = pictures(view).values()
    totals = beside.points.set_index("candidate")
    duels = main.points.pivot(index="candidate", columns="rival").droplevel(0, axis=1)
    allowed = duels.loc[totals.index, totals.index] - totals["penalty"]
    criteria = allowed.max(axis=1) + totals["penalty"]
    assert totals["criterion"].to_numpy() == approx(criteria.to_numpy())
    rings = [round((s.x0 + s.x1) / 2) for s in main.figure.layout.shapes if s.type == "circle"]
    assert rings == allowed.to_numpy().argmax(axis=1).tolist()
    winner = criteria.idxmin()
    called = "the zero function" if winner == "zero" else f"level {winner}"
    assert f"so {called} wins" in view.summary(run(view))
    assert ("zero function" in main.caption) == (view.constants == "paper")


@pytest.mark.parametrize("total", [False, True])
@pytest.mark.parametrize("d", MAX_DEGREE)
def test_the_worst_polynomial_has_height_one_and_boxes_that_tie_at_kappa(d, total):
    for degree in range(MAX_DEGREE[d] + 1):
        kappas = []
        for u in (100, 0.05, 1e-4):
            worst = dl.worst_case(u, degree=(degree,) * d, total=total)
            kappas.append(worst.kappa)
            values = worst.polynomial.on_grid(*[np.linspace(0, 1, 9)] * d)
            assert values.flat[0] == approx(1)
            assert abs(values).max() == approx(1, rel=0.01)
            ratios = [box.ratio for box in worst.witnesses]
            assert ratios == approx([worst.kappa] * len(ratios), rel=0.01)
            assert ("others tie" in worst_picture(worst, 0).caption) == (len(ratios) > 1)
        assert kappas == sorted(kappas)


@pytest.mark.parametrize("u", [1e-4, 2e-4, 0.05, 100])
@pytest.mark.parametrize("degree", [0, 1, 4])
def test_kappas_words_fit_its_curves(degree, u):
    view = Kappa(degree=degree, u=u)
    picture, summary = pictures(view)["curves"], view.summary(run(view))
    names = [trace.name for trace in picture.figure.data]
    marked = "two choices of h" in picture.caption
    assert marked == ("its h for choosing cells" in names) == ("proved floor" in names)
    assert marked == (degree > 0)
    if degree:
        written = summary.replace("×10⁻⁴", "e-4").replace("×10⁻⁵", "e-5").replace("×10⁻⁶", "e-6")
        kappa, bound = re.search(r"κ = (\S+) .* at least (\d\S*)\.$", written).groups()
        assert float(bound) <= float(kappa)
