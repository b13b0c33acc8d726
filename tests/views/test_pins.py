"""A pinned setting is drawn as its own link draws it, on every view that can have one."""

import json
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import plotly.graph_objects as go
import pytest

import densitylab as dl
from densitylab.export.captions import caption
from densitylab.export.numbers import picture_table
from densitylab.export.printing import WIDTHS, Look, width_of
from densitylab.views.codec import decode, decode_exactly, result_key, split_link, to_link
from densitylab.views.pairing.sheet import merged
from densitylab.views.registry import VIEWS
from densitylab.views.supnorm.estimator import Estimator
from densitylab.views.variation import Comparable

PAIRS = [
    ("kappa", "u:1 degree:1"),
    ("kappa?d=2", "u:1"),
    ("partition?d=1&n=2000", "n:200"),
    ("partition?n=2000", "smoothness:2,0.5"),
    ("partition?n=2000", "d:1"),
    ("estimator?smoothness=2&n=2000", "smoothness:0.5"),
    ("estimator?d=2&n=2000&through_worst=no", "density:mw4"),
    ("estimator?d=2&n=2000&through_worst=no&style=surface", "density:mw4"),
    ("duel", "q:4"),
    ("duel?step=table", "seed:1"),
    ("windows", "d:20"),
    ("distances", "shift:0.1"),
    ("confidence?n=5000", "n:2000"),
    ("confidence?n=5000&d=2", "n:2000"),
    ("unbounded?n=5000", "n:2000"),
]
COMPARABLE = [each for each in VIEWS.values() if issubclass(each, Comparable)]
every_pair = pytest.mark.parametrize(("link", "pin"), PAIRS)


def pictures(view):
    return view.figures(view.run())


def by_its_own_link(link, pin):
    view = dl.view(link)
    texts = split_link(link)[1] | dict(pair.split(":") for pair in pin.split())
    return decode(type(view), texts)[0]


def named(picture):
    return {trace.name: trace for trace in picture.figure.data if trace.name}


def assert_same_points(trace, other):
    for letter in "xyz":
        if letter in trace:
            np.testing.assert_array_equal(trace[letter], other[letter])


def test_every_comparable_view_is_tried():
    assert {split_link(link)[0] for link, _ in PAIRS} == {each.address for each in COMPARABLE}


@every_pair
@pytest.mark.parametrize("way", ["overlaid", "beside"])
def test_both_settings_are_drawn_as_their_own_links_draw_them(link, pin, way):
    view, compared = dl.view(link, pin=pin, pin_as=way), 0
    ours, theirs = pictures(dl.view(link)), pictures(by_its_own_link(link, pin))
    for name, picture in pictures(view).items():
        go.Figure(picture.figure.to_dict())  # Plotly checks every property
        drawn = named(picture)
        assert picture.handle == ours[name].handle
        assert picture.wide or way == "overlaid"
        for called, trace in named(ours[name]).items():
            assert_same_points(drawn[called], trace)
            if "xaxis" in trace:
                assert (drawn[called].xaxis or "x") == (trace.xaxis or "x")
                assert (drawn[called].yaxis or "y") == (trace.yaxis or "y")
        for called, trace in named(theirs[name]).items():
            if picture.wide or trace.type == "bar" or f"{called} (pinned)" in drawn:
                assert_same_points(drawn[f"{called} (pinned)"], trace)
                compared += 1
        clicked = [t for t in picture.figure.data if t.customdata is not None]
        assert len(clicked) == sum(t.customdata is not None for t in ours[name].figure.data)
        assert (width_of([picture], Look()) > WIDTHS["single"]) >= picture.wide
    assert compared
    assert any("The pinned setting has" in note for note in view.notes(view.run()))


@every_pair
@pytest.mark.parametrize("way", ["overlaid", "beside"])
def test_the_scales_hold_both_settings(link, pin, way):
    alone = pictures(dl.view(link)), pictures(by_its_own_link(link, pin))
    for name, picture in pictures(dl.view(link, pin=pin, pin_as=way)).items():
        for axis in ("xaxis", "yaxis"):
            own, other = (each[name].figure.layout[axis] for each in alone)
            if own.range and other.range and own.title.text == other.title.text:
                ends = [*own.range, *other.range]
                assert sorted(picture.figure.layout[axis].range) == [min(ends), max(ends)]
        drawn = named(picture)
        for called, trace in drawn.items():
            twin = drawn.get(f"{called} (pinned)")
            if twin and trace.type == twin.type == "heatmap":
                assert (trace.zmin, trace.zmax) == (twin.zmin, twin.zmax)
                assert trace.zmax == max(named(each[name])[called].zmax for each in alone)


@every_pair
def test_panels_lie_apart_on_a_screen_and_one_under_the_other_on_a_phone(link, pin):
    for picture in pictures(dl.view(link, pin=pin, pin_as="beside")).values():
        layout = json.loads(picture.figure.to_json())["layout"]
        phone = merged(layout, layout["meta"]["narrow"]["layout"])
        assert phone["height"] >= layout["height"]
        for each, is_phone in ((layout, False), (phone, True)):
            boxes = {"now": [], "pinned": []}
            for called, trace in named(picture).items():
                if "scene" in trace:
                    box = each[trace.scene]["domain"]
                else:
                    box = {a: each[f"{a}axis{trace[f'{a}axis'][1:]}"]["domain"] for a in "xy"}
                boxes["pinned" if called.endswith("(pinned)") else "now"].append(box)
            for now in boxes["now"]:
                for pinned in boxes["pinned"]:
                    is_above = now["y"][0] > pinned["y"][1]
                    assert is_above or (now["x"][1] < pinned["x"][0] and not is_phone)


def test_an_overlay_repeats_nothing_and_names_what_differs():
    cells = pictures(dl.view("partition?d=1&n=2000&pin=n:200+seed:0"))["cells"]
    assert [name for name in named(cells) if "pinned" in name] == [
        "estimate (pinned)",
        "pinned: n = 200",
    ]
    drawn = named(cells)
    assert drawn["estimate (pinned)"].line.width > 2 * drawn["estimate"].line.width
    assert list(drawn).index("estimate (pinned)") < list(drawn).index("estimate")
    assert "truth (pinned)" in named(pictures(dl.view("estimator?pin=smoothness:0.5"))["curves"])


def test_a_pinned_cross_section_follows_the_present_cut():
    view = Estimator(d=2, n=2000, pin="seed:3")
    drawn, cut = named(pictures(view)["curves"]), view.run().split.error.point[1]
    fit = dl.fit_supnorm(view.truth().sample(2000, rng=3), support=[(0, 1)] * 2)
    x = drawn["estimate (pinned)"].x
    assert drawn["estimate (pinned)"].y == pytest.approx(fit.pdf(np.c_[x, np.full(len(x), cut)]))
    assert "truth (pinned)" not in drawn


def test_a_table_of_true_units_has_both_settings():
    points = picture_table(pictures(dl.view("partition?n=2000&pin=n:200"))["criterion"])
    for setting, n in (("now", 2000), ("pinned", 200)):
        rows = points[points["setting"] == setting]
        np.testing.assert_array_equal(rows["criterion"], dl.view("partition", n=n).run().criteria)


@pytest.mark.parametrize("view_type", COMPARABLE, ids=lambda each: each.address)
def test_a_pin_keeps_the_whole_setting_through_a_link(view_type):
    view = view_type()
    kept = replace(view, pin=view.pin_text())
    assert "%3A" not in to_link(kept)
    assert decode_exactly(view_type, split_link(to_link(kept))[1]) == kept
    assert result_key(kept) == result_key(view)
    assert decode(view_type, {"d": "2", "pin": kept.pin})[0].pinned() == view
    result = view.run()
    assert kept.notes(result)[-1] == "The pinned setting is the same as the present one."
    name, main = next(iter(kept.figures(result).items()))
    assert main.hint.endswith("Now change a setting to compare.")
    assert "change a setting" not in caption(kept, result, name, main)


@pytest.mark.parametrize(
    "pin",
    [
        "n",
        "n:many",
        "colour:red",
        "pin:n:200",
        "earlier:1",
        "n:200 n:300",
        "density:ring",
        "x" * 999,
    ],
    ids=lambda pin: pin[:20],
)
def test_a_faulty_pin_is_left_out_with_a_notice(pin):
    view, (complaint,) = decode(Estimator, {"pin": pin})
    assert view == Estimator()
    assert complaint.endswith("Using pin=(none) instead.")
    assert len(complaint) < 600
    with pytest.raises(dl.InputError):
        decode_exactly(Estimator, {"pin": pin})
    with pytest.raises(dl.InputError):
        Estimator(pin=pin)


def test_a_pinned_number_out_of_range_is_moved_with_a_notice():
    view, (complaint,) = decode(Estimator, {"pin": "smoothness:99 n:200"})
    assert view.pin == "smoothness:4 n:200"
    assert "not 99" in complaint


def test_the_notes_keep_the_pinned_settings_caveats_and_credits():
    view, pinned = dl.view("confidence?n=5000&pin=B:1.05"), dl.view("confidence?n=5000&B=1.05")
    caveats = pinned.caveats(pinned.run())
    assert caveats
    assert all(f"For the pinned setting: {each}" in view.notes(view.run()) for each in caveats)
    view = dl.view("partition?d=1&n=200&pin=density:iris")
    assert "Fisher (1936)" in " ".join(view.notes(view.run()))


def test_a_pinned_setting_that_cannot_run_leaves_the_present_pictures(monkeypatch):
    view, run = Estimator(n=200, pin="n:201"), Estimator.run

    def refusing(self):
        if self.n == 201:
            raise dl.InputError("Too odd.")
        return run(self)

    monkeypatch.setattr(Estimator, "run", refusing)
    assert pictures(view)["curves"].figure == pictures(Estimator(n=200))["curves"].figure
    assert view.notes(view.run())[-1] == "The pinned setting cannot be shown. Too odd."


@pytest.mark.parametrize("way", ["overlaid", "beside"])
def test_the_pinned_setting_runs_once_and_nothing_changes_what_is_kept(way, monkeypatch):
    view = Estimator(n=300, pin="n:202 seed:0", pin_as=way)
    result = view.run()
    first = view.figures(result)["curves"].figure
    expected = first.to_json()
    first.update_traces(line_width=20).update_yaxes(range=[0, 1], title_text="spoilt")
    monkeypatch.setattr(Estimator, "run", None)
    with ThreadPoolExecutor(3) as pool:
        again = pool.map(lambda _: view.figures(result)["curves"].figure.to_json(), range(6))
    assert set(again) == {expected}


@pytest.mark.parametrize("d", [1, 2])
def test_densities_in_unlike_units_keep_their_own_scales(d):
    def top(figure, axis="yaxis"):
        maps = [trace for trace in figure.data if trace.type == "heatmap"]
        assert all(trace.showscale is not False for trace in maps)
        return maps[-1].zmax if maps else figure.layout[axis].range[1]

    links = f"partition?d={d}&n=500&pin=density:gapminder", f"partition?d={d}&density=gapminder"
    both, alone = (view.figures(view.run())["cells"].figure for view in map(dl.view, links))
    assert top(both, "yaxis2") == top(alone)


@pytest.mark.parametrize(
    ("link", "ending"),
    [
        ("windows?pin=d:20", "in d = 8 (pinned: in d = 20)"),
        ("estimator?n=500&pin=d:2+through_worst:no", "(pinned: along x₂ = 0.5)"),
    ],
)
def test_a_title_says_how_the_pinned_pictures_own_would_differ(link, ending):
    view = dl.view(link)
    assert next(iter(view.figures(view.run()).values())).title.endswith(ending)
