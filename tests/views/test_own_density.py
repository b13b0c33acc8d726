"""An own density in every view that has a truth on a box, and in what leaves a view."""

from dataclasses import replace

import numpy as np
import pytest

import densitylab as dl
from densitylab.export.captions import caption, command
from densitylab.views.codec import decode, result_key, to_link
from densitylab.views.own_density import SKETCH_POINTS, MayBeOwn
from densitylab.views.registry import VIEWS

QUICK = {
    "partition": {"n": 500},
    "estimator": {"n": 500},
    "duel": {},
    "rates": {"samples": 2, "last": 5},
    "bounds": {"samples": 10},
    "compare": {"n": 500, "samples": 2, "peers": "none"},
    "confidence": {"n": 2000},
    "coverage": {"n": 2000, "samples": 10},
}
STATES_SMOOTHNESS = {"partition", "rates", "bounds", "compare"}


def test_these_are_the_views_that_take_one():
    assert {name for name, each in VIEWS.items() if issubclass(each, MayBeOwn)} == set(QUICK)


@pytest.mark.parametrize(
    ("address", "d", "formula"),
    [(address, 1, "curve(x,0,3,9,0,0,2)") for address in QUICK]
    + [(address, 2, "sin(5*x*y)^2") for address in QUICK if address != "duel"],
)
def test_a_view_runs_on_it_and_says_what_is_stated(address, d, formula):
    view = dl.view(address, d=d, formula=formula, **QUICK[address])
    assert dl.view(to_link(view)) == view
    result = view.run()
    name, picture = next(iter(view.figures(result).items()))
    words = caption(view, result, name, picture)
    assert f"formula={formula}" in words
    assert ("for the user to state" in words) == (address in STATES_SMOOTHNESS)
    assert ("smoothness" in view.unused()) == (address not in STATES_SMOOTHNESS)
    assert len(view.table(result))
    assert view.summary(result).endswith(".")
    assert view.typeset().startswith("p^*(x")


def test_a_formula_for_a_catalogue_density_gives_its_numbers():
    own = dl.view("estimator?density=own&formula=0.5%2B(x>1/3)").run().split
    known = dl.view("estimator?density=jump").run().split
    for part in ("error", "approximation", "noise"):
        assert getattr(own, part).size == pytest.approx(getattr(known, part).size, rel=0.01)


def test_it_is_typeset_with_its_normalising_constant():
    assert dl.view("estimator", formula="1 + x").typeset() == (
        r"p^*(x) \approx 0.6667\,\left(1 + x\right), \qquad\allowbreak "
        r"{\min p^* \approx 0.667}, \quad\allowbreak {\max p^* \approx 1.33}"
    )
    assert r"\approx 6\,x\,y^{2}," in dl.view("estimator", d=3, formula="x*y^2").typeset()
    assert dl.view("estimator").typeset() == ""


def test_a_faulty_formula_stays_in_the_link_and_is_refused_when_it_is_used():
    view, complaints = decode(VIEWS["estimator"], {"density": "own", "formula": "1 x"})
    assert (view.formula, complaints) == ("1 x", [])
    assert view.sketch() == [50] * SKETCH_POINTS
    with pytest.raises(dl.InputError, match="%2B"):
        view.run()
    assert result_key(replace(view, density="cusp")) == result_key(VIEWS["estimator"]())


def test_a_pin_holds_another_formula():
    first = dl.view("estimator", formula="1 + x")
    view = replace(first, formula="2 - x", pin=first.pin_text())
    assert dl.view(to_link(view)).pinned() == first
    assert "has formula 1 + x, where the present one has formula 2 - x" in view.notes(view.run())[0]


def test_a_drawing_goes_on_from_where_it_was():
    heights = [k % 7 * 10 for k in range(SKETCH_POINTS)]
    assert dl.view("estimator", formula=f"curve(x,{str(heights)[1:-1]})").sketch() == heights
    assert dl.view("estimator", formula="x").sketch()[::16] == [0, 40, 80]


def test_a_set_is_told_the_computed_class():
    view = dl.view("confidence", formula="5 + sin(2*pi*x)", r=2, B=3, M=10, n=2000)
    result = view.run()
    recipe = result.balls["honest"].recipe
    exact = dl.known_density("sine").class_bound(2), 1.2, 0.8
    assert pytest.approx(exact, rel=1e-4) == (recipe.B, recipe.M, recipe.m)
    assert view.caveats(result) == []
    assert "M = 1.2 and m = 0.8" in view.notes(result)[0]


def test_a_density_whose_ends_do_not_meet_is_too_rough_for_a_high_r():
    view = dl.view("confidence", formula="1 + x", r=2, n=2000)
    (caveat,) = view.caveats(view.run())
    assert "joins its opposite edges" in caveat
    assert caveat.endswith("to 0.5.")
    mended = replace(view, r=0.5)
    assert mended.caveats(mended.run()) == []


def test_rates_name_a_density_without_roughness():
    with pytest.raises(dl.InputError, match="vary along every axis"):
        dl.view("rates", d=2, formula="exp(x)").run()
    with pytest.raises(dl.InputError, match="saturation needs"):
        dl.view("rates", study="saturation", formula="exp(x)").run()


def test_a_formula_is_used_unless_another_density_is_named_with_it():
    assert dl.view("estimator?formula=1%2Bx").is_own
    assert dl.view("estimator?density=cusp", formula="1 + x").is_own
    assert dl.view("duel", p_formula="1").candidates == "formulas"
    idle = dl.view("estimator?density=cusp&formula=1%2Bx")
    assert not idle.is_own
    assert "formula" not in command(idle)
    with pytest.raises(dl.InputError, match="as text"):
        dl.view("estimator", formula=dl.density("1 + x"))


@pytest.mark.parametrize("seed", range(12))
def test_jumps_on_the_edges_of_cells_cause_no_error_of_approximation(seed):
    rng = np.random.default_rng(seed)
    d, signs = 1 + seed % 2, rng.choice(["<", ">", "<=", ">="], 3)
    steps = zip(
        rng.integers(2, 6, 3), "xyx" if d > 1 else "xxx", signs, [0.25, 0.5, 0.75], strict=True
    )
    formula = "1 + " + " + ".join(f"{rise}*({x} {sign} {edge})" for rise, x, sign, edge in steps)
    split = dl.view("estimator", d=d, formula=formula, degree=0, n=200_000).run().split
    assert split.approximation.size == 0
    assert split.error.size < 0.1
