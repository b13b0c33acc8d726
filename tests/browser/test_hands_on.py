"""Pictures that follow a slider, a grip or Play, and what a release leaves behind."""

import re
from urllib.parse import parse_qs, urlsplit

import numpy as np
import pytest
from playwright.sync_api import expect

import densitylab as dl
from dashboard import (
    along,
    at_rest,
    box_of,
    command_after,
    drag,
    hold,
    slider,
    summary_of,
    upload,
)
from densitylab.views.front import Front
from densitylab.views.supnorm.estimator import Estimator

SCENE = re.compile(r"scene\.json")


@pytest.fixture
def go(page, address):
    def open_at_rest(link):
        page.goto(f"{address}/{link}")
        at_rest(page)

    return open_at_rest


def typed(page, label):
    return float(box_of(page, label).input_value().replace(",", ""))


def expect_shown(page, view):
    """The sentence and the main figure are this view's own."""
    result = view.run()
    expect(page.locator(".dl-summary")).to_have_text(view.summary(result))
    figures = [picture.figure.to_json() for picture in view.figures(result).values()]
    drawn = "figures => figures.includes(document.querySelector('.dl-chart').loaded)"
    page.wait_for_function(drawn, arg=figures)


def entry(page, back=0):
    """Which entry of the history this is, or the one so many steps before it."""
    return page.evaluate(f"navigation.entries()[navigation.currentEntry.index - {back}].key")


@pytest.mark.parametrize(
    ("link", "label", "name"),
    [
        ("estimator?v=1", "Sample size", "n"),
        ("partition?d=2&smoothness=1&projector=yes", "Smoothness", "smoothness"),
        ("kappa?v=1", "Resolution h", "u"),
        ("windows?v=1", "Hoped-for smoothness", "s"),
        ("duel?v=1", "Bend p", "bend"),
        ("distances?v=1", "Shift", "shift"),
        ("confidence?v=1", "Sample size", "n"),
        ("unbounded?v=1", "Sample size", "n"),
    ],
)
def test_pictures_follow_a_held_slider_and_its_release_is_one_entry(page, go, link, label, name):
    go(link)
    left, before = page.url, entry(page)
    hold(page, slider(page, label), 0.1, 0.2, 0.35)
    at_hand = slider(page, label).input_value()
    page.wait_for_timeout(100)
    view = dl.view(link, **{name: typed(page, label)})
    expect_shown(page, view)
    assert (page.url, slider(page, label).input_value()) == (left, at_hand)
    page.mouse.up()
    at_rest(page)
    assert dl.view(page.url) == view
    assert entry(page, back=1) == before
    expect_shown(page, view)
    page.go_back()
    expect_shown(page, dl.view(link))


def test_a_key_that_is_held_down_is_released_once(page, go):
    go("estimator?n=1000")
    before = entry(page)
    slider(page, "Sample size").focus()
    for _ in range(3):
        page.keyboard.down("ArrowRight")
    expect_shown(page, Estimator(n=1300))
    assert page.url.endswith("n=1000")
    page.keyboard.up("ArrowRight")
    expect(page).to_have_url(re.compile("n=1300$"))
    assert entry(page, back=1) == before


def test_a_finger_drags_a_slider(browser, address):
    phone = {"viewport": {"width": 390, "height": 844}, "is_mobile": True, "has_touch": True}
    with browser.new_context(**phone) as context:
        page = context.new_page()
        page.goto(f"{address}/?n=50")
        at_rest(page)
        track, touch = slider(page, "Sample size"), context.new_cdp_session(page)
        for step in range(6):
            point = dict(zip("xy", along(track, step / 10), strict=True))
            kind = "touchMove" if step else "touchStart"
            touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [point]})
        page.wait_for_timeout(200)
        n = int(typed(page, "Sample size"))
        expect_shown(page, Front(n=n))
        assert n > 1000
        assert page.url.endswith("n=50")
        touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
        expect(page).to_have_url(re.compile(f"n={n}$"))
        at_rest(page)
        x, y = along(track, 0.1)  # a swipe that starts on it only scrolls
        for step, kind in enumerate(["touchStart", *["touchMove"] * 6, "touchEnd"]):
            points = [] if kind == "touchEnd" else [{"x": x, "y": y - 20 * step}]
            touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
        page.wait_for_timeout(300)
        at_rest(page)
        assert page.url.endswith(f"n={n}")
        assert typed(page, "Sample size") == n


def test_axes_hold_still_during_a_drag_while_the_picture_can_be_seen(page, go):
    go("estimator?n=50")
    spans = "chart => [chart.layout.yaxis.range[1], chart.layout.yaxis2.range[1]]"
    chart, track = page.locator(".dl-chart").first, slider(page, "Sample size")
    before = chart.evaluate(spans)
    hold(page, track, 0)
    page.mouse.move(*along(track, 0.55))
    expect_shown(page, Estimator(n=int(typed(page, "Sample size"))))
    assert chart.evaluate(spans) == before
    page.mouse.up()
    at_rest(page)
    assert chart.evaluate(spans)[1] < before[1]


def test_a_ball_that_shrinks_far_gets_a_new_scale_in_mid_drag(page, go):
    go("confidence?n=50")
    first = page.locator(".dl-chart").nth(1).evaluate("chart => chart.layout.xaxis.range[1]")
    hold(page, slider(page, "Sample size"), 0, 0.7)
    view = dl.view("confidence", n=int(typed(page, "Sample size")))
    own = view.figures(view.run())["ball"].figure.layout.xaxis.range[1]
    assert first > 8 * own
    fits = """own => {
        const { range, tickvals } = document.querySelectorAll('.dl-chart')[1].layout.xaxis;
        return range[1] <= 8 * own && tickvals.at(-1) === range[1];
    }"""
    page.wait_for_function(fits, arg=own)
    page.mouse.up()


def test_next_during_play_leaves_nothing_of_the_last_page(page, go):
    go("estimator?n=200&projector=yes")
    page.get_by_role("button", name="Play Sample size").click()
    expect(box_of(page, "Sample size")).not_to_have_value("200")
    page.keyboard.press("PageDown")
    expect(page).to_have_url(re.compile("/duel"))
    at_rest(page)
    view = dl.view(page.url)
    assert typed(page, "Sample size") == view.n > 200
    expect_shown(page, view)


def test_a_late_reply_never_replaces_a_newer_picture(page, go):
    go("estimator?n=1000")
    slider(page, "Sample size").focus()
    page.keyboard.down("ArrowRight")
    expect_shown(page, Estimator(n=1100))
    late = []
    page.route(SCENE, lambda route: late.append(route), times=1)
    with page.expect_request(SCENE):
        page.keyboard.down("ArrowRight")
    page.keyboard.down("ArrowLeft")  # back to a value that has been seen
    page.wait_for_timeout(200)
    with page.expect_response(SCENE):
        late[0].continue_()
    page.wait_for_timeout(300)
    assert "1,100 points" in page.locator(".dl-summary").inner_text()
    page.keyboard.up("ArrowLeft")


def test_what_cannot_follow_says_so(page, own_server):
    cases = {"confidence?d=6&n=50": "too long to follow", "testing?samples=10": "when you let go"}
    with own_server() as address:
        for link, said in cases.items():
            page.goto(f"{address}/{link}")
            at_rest(page)
            hold(page, slider(page, "Sample size"), 1)
            expect(page.locator(".dl-waits")).to_contain_text(said)
            page.mouse.move(*along(slider(page, "Sample size"), 0.1))
            page.mouse.up()
            expect(page.locator(".dl-waits")).to_be_empty()
            expect(page).not_to_have_url(f"{address}/{link}")


def test_any_value_can_be_typed_and_a_wrong_one_changes_nothing(page, go):
    go("windows")
    box = box_of(page, "Hoped-for smoothness")
    for text, s in (("1,9", 1.9), ("50", 50)):
        box.fill(text)
        box.press("Enter")
        expect(page).to_have_url(re.compile(f"s={s}$"))
        expect_shown(page, dl.view("windows", s=s))
    for text in ("lots", "-1", ""):
        box.fill(text)
        box.press("Enter")
        expect(page.locator(".dl-notice:visible")).to_have_text("Type a number from 0 to 100.")
        expect(box).to_have_value("50")
    go("estimator")
    box_of(page, "Sample size").focus()
    page.keyboard.type("12.500")
    page.keyboard.press("Tab")
    expect_shown(page, Estimator(n=12_500))


@pytest.mark.parametrize(
    ("link", "names"),
    [
        ("windows", ("smoothness", "s")),
        ("kappa", ("u",)),
        ("distances", ("shift",)),
        ("duel", ("window", "on_witness")),
        ("estimator?d=2", ("section", "through_worst")),
    ],
)
def test_a_grip_follows_the_pointer_and_the_arrow_keys(page, go, link, names):
    go(link)
    grip, before = page.locator(".dl-grip").first, entry(page)
    start, way = grip.bounding_box(), (0, 60) if "section" in names else (-60, 30)
    drag(page, grip, *way)
    page.mouse.up()
    at_rest(page)
    moved = dl.view(page.url)
    assert all(getattr(moved, name) != getattr(dl.view(link), name) for name in names)
    assert entry(page, back=1) == before
    end = grip.bounding_box()
    assert end["x"] - start["x"] == pytest.approx(way[0], abs=14)
    if "section" in names or "s" in names:
        assert end["y"] - start["y"] == pytest.approx(way[1], abs=5)
    grip.press("ArrowUp" if "section" in names else "ArrowRight")
    at_rest(page)
    assert getattr(dl.view(page.url), names[0]) > getattr(moved, names[0])
    expect(grip).to_be_focused()


def test_a_stored_link_to_a_moving_picture_is_ready_to_play(page, go):
    go("kappa?v=1&u=0.0002&motion=yes")
    page.emulate_media(reduced_motion="no-preference")
    before = entry(page)
    expect(page.locator(".dl-ready")).to_have_accessible_name(re.compile("Play Resolution h"))
    page.locator(".dl-ready").press("Enter")
    expect(page).to_have_url(re.compile("u=0.0001&"))
    assert entry(page, back=1) == before
    at_rest(page)
    page.locator(".dl-ready").click()  # from the end, it starts again
    expect(page.locator(".dl-summary")).not_to_have_text(summary_of(dl.view(page.url)))
    page.get_by_role("button", name="Pause").click()
    at_rest(page)
    assert dl.view(page.url).u > 0.0001
    expect_shown(page, dl.view(page.url))


def test_turning_a_lessons_page_ends_its_playing_and_leaves_the_next_step_alone(page, go):
    go("lessons?lesson=three-ways&at=worst")
    opening = page.locator(".dl-summary").inner_text()
    page.get_by_role("button", name="Play Sample size").click()
    expect(page.locator(".dl-summary")).not_to_have_text(opening)
    page.get_by_role("button", name="Next").click()
    expect(page).to_have_url(re.compile("lesson=three-ways&at=average$"))
    at_rest(page)
    assert typed(page, "Sample size") == 10_000


@pytest.mark.parametrize("motion", ["reduce", "no-preference"])
def test_the_front_page_makes_an_entrance_unless_motion_is_unwanted(page, address, motion):
    asked = []
    page.emulate_media(reduced_motion=motion)
    page.on("request", note := lambda request: asked.append(request.url))
    page.goto(address)
    at_rest(page)
    page.remove_listener("request", note)
    assert any(map(SCENE.search, asked)) == (motion != "reduce")
    assert page.url == f"{address}/"
    expect_shown(page, Front())
    for name in ("κ curves", "Partitions", "Estimate and truth", "Adaptation windows"):
        card = page.get_by_test_id("stMain").get_by_role("link", name=name)
        expect(card).to_be_in_viewport(ratio=1)
    assert page.locator(".dl-thumbnail").evaluate_all("all => all.every(i => i.naturalWidth)")


def test_a_pin_and_earlier_samples_are_in_the_link(page, go):
    go("estimator?smoothness=0.5")
    page.get_by_role("button", name="Pin").click()
    box_of(page, "Smoothness").fill("2")
    page.keyboard.press("Enter")
    page.get_by_role("button", name="New sample").click()
    expect(page).to_have_url(re.compile("earlier=1"))
    view = dl.view(page.url)
    assert (view.smoothness, view.seed, view.pinned()) == ((2,), 1, Estimator(smoothness=0.5))
    expect_shown(page, view)
    page.get_by_role("button", name="Unpin").click()
    expect(page).not_to_have_url(re.compile("pin="))


def test_an_upload_follows_a_slider_through_its_own_session_alone(page, go):
    go("data")
    values = np.random.default_rng(0).random(4000)
    upload(page, "mine.csv", "height\n" + "\n".join(map(str, values)))
    expect(page.locator(".dl-summary")).to_contain_text("4,000")
    page.get_by_test_id("stSidebar").get_by_test_id("stCheckbox").first.click()
    expect(slider(page, "Assumed norm B")).to_be_visible()
    at_rest(page)
    asked, left, words = [], page.url, page.locator(".dl-words")
    opening = words.text_content()
    page.on("request", note := lambda request: asked.append(request.url))
    hold(page, slider(page, "Assumed norm B"), 0.2, 0)
    expect(words).not_to_have_text(opening)
    page.wait_for_timeout(1000)
    held = words.text_content()
    assert page.url == left
    page.mouse.up()
    at_rest(page)
    page.remove_listener("request", note)
    assert words.text_content() == held
    assert "B" in parse_qs(urlsplit(page.url).query)
    assert not any(map(SCENE.search, asked))


def test_pictures_follow_under_a_path_prefix(page, own_server):
    prefixed = "import os; os.environ['STREAMLIT_SERVER_BASE_URL_PATH'] = 'course/a'"
    with own_server(command_after(prefixed)) as address:
        page.goto(f"{address}/course/a/estimator")
        at_rest(page)
        with page.expect_response(re.compile(r"/course/a/scene\.json")):
            hold(page, slider(page, "Sample size"), 0.1, 0)
        expect_shown(page, Estimator(n=50))
        page.mouse.up()
        expect(page).to_have_url(f"{address}/course/a/estimator?n=50")


# Draws each chart whole, from what it was last given.
REPLOT = """() => Promise.all([...document.querySelectorAll('.dl-chart')].map(node => {
    node.plotted = node.chart.drawn = null;
    node.chart.redraw();
    return node.drawing;
}))"""
CAUGHT_UP = """() => {
    const charts = [...document.querySelectorAll('.dl-chart')].map(node => node.chart);
    const { scene } = charts[0];
    return scene && scene !== last && charts.every(c => c.isOffScreen || c.scene === scene);
}"""
# Every mark and label that is drawn, with its style and its place to a hundredth of a pixel.
MARKS = """() => [...document.querySelectorAll(
    '.dl-chart :is(.cartesianlayer, .annotation) :is(path, text, image)'
)].map(node => [
    ...['d', 'transform', 'x', 'y', 'href'].map(name => node.getAttribute(name)),
    node.textContent, [...node.style].map(name => node.style[name]).sort().join(),
].join(' ').replace(/(\\d\\.\\d\\d)\\d+/g, '$1')).sort()"""
COUNT_REPLOTS = """() => {
    const react = Plotly.react;
    window.replots = 0;
    Plotly.react = (...given) => (replots++, react(...given));
}"""


@pytest.mark.parametrize(
    ("link", "label"),
    [
        ("?n=3000", "Smoothness"),
        ("kappa?d=2", "Resolution h"),
        ("windows?s=4.8", "Hoped-for smoothness"),
        ("estimator?earlier=2&pin=smoothness:2", "Sample size"),
        ("estimator?d=2&projector=yes", "Sample size"),
        ("partition?pin=n:500", "Sample size"),
        ("duel?step=table", "Bend p"),
        ("distances", "Shift"),
        ("confidence", "Sample size"),
        ("unbounded", "Half-width"),
    ],
)
def test_moving_only_the_points_draws_what_a_whole_redraw_does(page, go, link, label):
    def step():
        page.evaluate("window.last = document.querySelector('.dl-chart').chart.scene")
        page.keyboard.down("ArrowRight")
        page.wait_for_function(CAUGHT_UP)
        return page.evaluate(MARKS)

    go(link)
    slider(page, label).first.focus()
    before = step()
    page.evaluate(REPLOT)  # Plotly's margins settle by a pixel at its second drawing
    page.evaluate(COUNT_REPLOTS)
    *_, quick = (step() for _ in range(3))
    assert page.evaluate("replots") < 3 * page.locator(".dl-chart").count()
    page.evaluate(REPLOT)
    assert before != quick
    assert [mark[-300:] for mark in set(quick) ^ set(page.evaluate(MARKS))] == []
    page.keyboard.up("ArrowRight")
