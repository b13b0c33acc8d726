"""Every page fits a laptop, a phone and a projector."""

import pytest
from playwright.sync_api import expect

from dashboard import settle
from densitylab.views.registry import VIEWS

# The texts of a chart that stick out of it, and the legends that lie over a plot area.
LAYOUT_FAULTS = """() => [...document.querySelectorAll('.js-plotly-plot')].flatMap(chart => {
    const frame = chart.getBoundingClientRect(), box = node => node.getBoundingClientRect();
    const outside = r => r.width && (r.left < frame.left - 2 || r.right > frame.right + 2
        || r.top < frame.top - 2 || r.bottom > frame.bottom + 2);
    const clipped = [...chart.querySelectorAll('.infolayer text, .xtick text, .ytick text')]
        .filter(text => outside(box(text))).map(text => 'clipped: ' + text.textContent);
    const areas = [...chart.querySelectorAll('.nsewdrag')].map(box);
    const covering = [...chart.querySelectorAll('.legend')].map(box).filter(l => areas.some(
        a => l.bottom > a.top + 2 && l.top < a.bottom && l.right > a.left && l.left < a.right));
    const squeezed = areas.filter(a => a.width < 90 || a.height < 60);
    return [...clipped, ...covering.map(() => 'legend'), ...squeezed.map(() => 'squeezed')];
})"""

# The parts of a page that would have to be scrolled sideways.
TOO_WIDE = """() => [...document.querySelectorAll('[data-testid=stMain], [data-testid=stMain] *')]
    .filter(node => /auto|scroll/.test(getComputedStyle(node).overflowX)
        && node.scrollWidth > node.clientWidth + 2)
    .map(node => node.className + ': ' + node.textContent.slice(0, 40))"""


@pytest.mark.parametrize(
    "link",
    [
        "",
        *VIEWS,
        "kappa?d=3",
        "partition?d=1&levels=2",
        "partition?d=3&levels=1,1,1",
        "partition?density=gapminder&constants=paper",
        "estimator?d=3",
        "windows?d=3",
        "estimator?pin=smoothness:2&earlier=2",
        "partition?pin=n:500",
    ],
)
def test_no_label_is_clipped_and_no_legend_covers_a_plot(page, visit, link):
    visit(link)
    assert page.evaluate(LAYOUT_FAULTS) == []


@pytest.mark.parametrize(
    "link",
    ["", *VIEWS, "data", "estimator?d=2", "partition?d=3&pin=n:500", "duel?step=table"],
)
def test_on_a_phone_nothing_is_clipped_and_nothing_scrolls_sideways(page, visit, link):
    visit(link, 390, 844)
    assert page.evaluate(LAYOUT_FAULTS) == []
    assert page.evaluate(TOO_WIDE) == []
    expect(page.get_by_test_id("stMainMenuButton")).to_be_in_viewport(ratio=1)


@pytest.mark.parametrize(
    "link",
    [
        *(f"{name}?v=1" for name in [*VIEWS, "data"]),
        "partition?d=3&motion=yes",
        "estimator?d=3&through_worst=no",
        "duel?step=table",
    ],
)
def test_on_a_projector_the_figure_and_its_controls_share_one_screen(page, visit, link):
    visit(f"{link}&projector=yes")
    chart = page.locator(".dl-chart").first.bounding_box()
    assert chart["height"] > 280
    assert chart["y"] + chart["height"] <= 720
    for part in page.locator(".st-key-strip").all():
        expect(part).to_be_in_viewport(ratio=1)
    assert page.locator(".st-key-heading").bounding_box()["height"] < 60
    assert page.evaluate(LAYOUT_FAULTS) == []
    assert page.evaluate(TOO_WIDE) == []


def test_on_a_phone_the_upload_is_in_sight_and_a_swipe_on_a_figure_scrolls(browser, address):
    phone = {"viewport": {"width": 390, "height": 844}, "is_mobile": True, "has_touch": True}
    with browser.new_context(**phone) as context:
        page = context.new_page()
        page.goto(f"{address}/data")
        settle(page)
        expect(page.get_by_test_id("stFileUploaderDropzone")).to_be_in_viewport(ratio=1)
        chart, touch = page.locator(".dl-chart").first, context.new_cdp_session(page)
        spans = "chart => [chart.layout.xaxis.range, chart.layout.yaxis.range]"
        before, top = chart.evaluate(spans), chart.bounding_box()["y"]
        start = chart.locator(".nsewdrag").bounding_box()["y"] + 60
        for k, kind in enumerate(["touchStart", *["touchMove"] * 8, "touchEnd"]):
            points = [] if kind == "touchEnd" else [{"x": 200 + 3 * k, "y": start - 20 * k}]
            touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
        page.wait_for_function(
            "top => document.querySelector('.dl-chart').getBoundingClientRect().y < top - 50",
            arg=top,
        )
        assert chart.evaluate(spans) == before
