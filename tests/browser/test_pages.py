import re

import pytest
from playwright.sync_api import expect

from dashboard import CHART, COMMAND, server, settle
from densitylab.ui.contents import SECTIONS
from densitylab.views.registry import VIEWS
from densitylab.views.supnorm.estimator import Estimator

ENTRIES = [entry for section in SECTIONS.values() for entry in section]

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


def summary_of(view):
    return view.summary(view.run())


def choose(page, label, option):
    page.get_by_role("radiogroup", name=label).get_by_role("radio", name=option).click()


@pytest.mark.parametrize("entry", ENTRIES, ids=lambda entry: entry.address)
def test_every_page_opens_from_a_deep_link_on_a_cold_server(page, entry):
    with server() as address:
        page.goto(f"{address}/{entry.address}?d=2")
        expect(page).to_have_title(f"{entry.name} · densitylab")
        expect(page.get_by_role("link", name="Home")).to_be_visible()
        if entry.address in VIEWS:
            expect(page.locator(CHART).first).to_be_visible()
            expect(page.locator(".katex-display").first).to_be_attached()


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
    ],
)
def test_no_label_is_clipped_and_no_legend_covers_a_plot(page, address, link):
    page.goto(f"{address}/{link}")
    settle(page)
    page.wait_for_timeout(500)
    assert page.evaluate(LAYOUT_FAULTS) == []


@pytest.mark.parametrize(
    "link",
    ["", *VIEWS, "data", "estimator?d=2", "partition?d=3&motion=yes", "duel?step=table"],
)
def test_on_a_phone_nothing_is_clipped_and_nothing_scrolls_sideways(page, address, link):
    page.set_viewport_size({"width": 390, "height": 844})
    page.goto(f"{address}/{link}")
    settle(page)
    page.wait_for_timeout(500)
    assert page.evaluate(LAYOUT_FAULTS) == []
    assert page.evaluate(TOO_WIDE) == []


@pytest.mark.parametrize(
    "link",
    [
        *(f"{name}?v=1" for name in [*VIEWS, "data"]),
        "partition?d=3&motion=yes",
        "estimator?d=3&through_worst=no",
        "duel?step=table",
    ],
)
def test_on_a_projector_the_figure_and_its_controls_share_one_screen(page, address, link):
    page.goto(f"{address}/{link}&projector=yes")
    settle(page)
    page.wait_for_timeout(500)
    chart = page.locator(".dl-chart").first.bounding_box()
    assert chart["height"] > 280
    assert chart["y"] + chart["height"] <= 720
    for part in page.locator(".st-key-strip, .dl-player:visible").all():
        expect(part).to_be_in_viewport(ratio=1)
    assert page.locator(".st-key-heading").bounding_box()["height"] < 60
    assert page.evaluate(LAYOUT_FAULTS) == []
    assert page.evaluate(TOO_WIDE) == []


def test_the_front_page_leads_to_every_page(page, address):
    page.goto(address)
    for entry in ENTRIES:
        link = page.get_by_test_id("stMain").get_by_role("link", name=entry.question)
        expect(link).to_have_attribute("href", re.compile(f"{entry.address}$"))


def test_controls_drive_the_page_and_the_link(page, address):
    page.goto(f"{address}/estimator?n=777")
    summary = page.locator(".dl-summary")
    expect(summary).to_have_text(summary_of(Estimator(n=777)))
    page.get_by_role("button", name="New sample").click()
    expect(summary).to_have_text(summary_of(Estimator(n=777, seed=1)))
    choose(page, "Dimension d", "2")
    page.get_by_text("One per axis").click()
    page.get_by_role("slider", name="along x₂").press("ArrowRight")
    chosen = summary_of(Estimator(n=777, seed=1, d=2, smoothness=(0.75, 1)))
    expect(summary).to_have_text(chosen)
    page.reload()
    expect(summary).to_have_text(chosen)


def test_shared_values_follow_from_page_to_page(page, address):
    page.goto(f"{address}/windows?d=8&n=500&smoothness=2&s=3")
    settle(page)

    def go(section, name):
        page.get_by_role("banner").get_by_text(section).click()
        page.get_by_role("menuitem", name=name).click()

    go("Sup-norm estimation", "Estimate and truth")
    expect(page.locator(".dl-notice")).to_contain_text("not 8. Using d=3 instead")
    expect(page.locator(".dl-summary")).to_have_text(
        summary_of(Estimator(d=3, n=500, smoothness=2))
    )
    go("Wasserstein sets", "Adaptation windows")
    expect(page.locator(".dl-summary")).to_contain_text(
        "r = 2 can shrink at the rate of s = 3. In d = 8"
    )


def test_the_back_button_undoes_a_choice(page, address):
    page.goto(f"{address}/kappa?degree=1")
    choose(page, "Polynomial degree", "3")
    expect(page.locator(".dl-summary")).to_contain_text("degree 3")
    page.go_back()
    expect(page.locator(".dl-summary")).to_contain_text("degree 1")


def test_a_links_text_stays_text(page, address):
    page.goto(f"{address}/estimator?n=<b>**lots**</b>")
    expect(page.locator(".dl-notice")).to_contain_text("not '<b>**lots**</b>'. Using n=10000")
    expect(page.locator(".dl-notice *")).to_have_count(0)


def test_a_click_on_a_partition_shows_its_fit_until_the_sample_changes(page, address):
    page.goto(f"{address}/partition")
    settle(page)
    title = page.locator(".dl-picture-title").first

    def click(index):
        page.wait_for_timeout(1000)  # for the redraw, and so that two clicks are no double click
        page.locator(".scatterlayer .trace").last.locator(".point").nth(index).hover(force=True)
        page.wait_for_selector(".hovertext")
        page.mouse.down()
        page.mouse.up()

    for index, shown in ((4, "2 × 2 cells"), (9, "8 × 1 cells")):
        click(index)
        expect(title).to_have_text(f"{shown}, as you picked")
    page.get_by_role("button", name="New sample").click()
    expect(title).to_contain_text("as selected")
    click(9)
    expect(title).to_have_text("8 × 1 cells, as you picked")


def test_a_chart_keeps_its_zoom_and_follows_the_theme(page, address):
    page.goto(f"{address}/estimator")
    settle(page)
    chart, summary = page.locator(".js-plotly-plot").first, page.locator(".dl-summary")
    area = chart.locator(".nsewdrag").first.bounding_box()
    page.mouse.move(area["x"] + 100, area["y"] + 20)
    page.mouse.down()
    page.mouse.move(area["x"] + 300, area["y"] + 120, steps=5)
    page.mouse.up()
    page.get_by_role("button", name="New sample").click()
    expect(summary).to_have_text(summary_of(Estimator(seed=1)))
    page.emulate_media(color_scheme="dark")
    expect(chart.locator(".xtitle")).to_have_css("fill", "rgb(232, 236, 241)")
    low, high = chart.evaluate("chart => chart.layout.xaxis.range")
    assert 0.1 < low < high < 0.6


def test_two_tabs_keep_their_own_settings(page, address):
    other = page.context.new_page()
    for tab, n in ((page, 500), (other, 900)):
        tab.goto(f"{address}/estimator?n={n}")
        settle(tab)
    other.get_by_role("button", name="New sample").click()
    choose(page, "Polynomial degree", "2")
    expect(other.locator(".dl-summary")).to_have_text(summary_of(Estimator(n=900, seed=1)))
    expect(page.locator(".dl-summary")).to_have_text(summary_of(Estimator(n=500, degree=2)))


def test_a_change_in_mid_computation_ends_on_the_new_settings(page, address):
    page.goto(f"{address}/rates?samples=20")
    expect(page.get_by_text("Still computing")).to_be_visible()
    choose(page, "Polynomial degree", "0")
    page.get_by_role("button", name="New sample").click()
    expect(page).to_have_url(re.compile("degree=0&seed=1"))
    expected = summary_of(VIEWS["rates"](samples=20, degree=0, seed=1))
    expect(page.locator(".dl-summary")).to_have_text(expected, timeout=120_000)
    expect(page.get_by_text("Still computing")).to_have_count(0)


# A server on which degree 3 takes an hour. It leaves a file behind when that work is ended.
SLOW_SERVER = """
import pathlib, time
from densitylab.cli import main
from densitylab.progress import tracked
from densitylab.views.supnorm.estimator import Estimator

def run(view, real=Estimator.run):
    if view.degree == 3:
        try:
            for _ in tracked(range(72_000), "Taking its time"):
                time.sleep(0.05)
        finally:
            pathlib.Path({ended!r}).touch()
    return real(view)

Estimator.run = run
main()
"""


def test_a_long_computation_shows_its_progress_and_ends_with_a_change(page, tmp_path):
    ended = tmp_path / "ended"
    with server((*COMMAND[:2], SLOW_SERVER.format(ended=str(ended)), *COMMAND[3:])) as address:
        page.goto(f"{address}/estimator?degree=3")
        expect(page.locator(".st-key-working")).to_contain_text("Taking its time")
        expect(page.get_by_role("progressbar")).to_have_count(1)
        choose(page, "Polynomial degree", "0")
        expect(page.locator(".dl-summary")).to_have_text(summary_of(Estimator(degree=0)))
        expect(page.get_by_role("progressbar")).to_have_count(0)
        for _ in range(300):
            if not ended.exists():
                page.wait_for_timeout(100)
        assert ended.exists()


def test_back_after_a_change_of_page_returns_to_the_last_page(page, address):
    page.goto(f"{address}/estimator?n=500")
    settle(page)
    page.get_by_role("banner").get_by_text("Sup-norm estimation").click()
    page.get_by_role("menuitem", name="Partitions").click()
    expect(page).to_have_url(f"{address}/partition?n=500")
    page.go_back()
    expect(page.locator(".dl-summary")).to_have_text(summary_of(Estimator(n=500)))


def test_controls_keep_their_values_through_a_refusal(page, address):
    page.goto(f"{address}/coverage?n=1000000&wavelet=db4")
    expect(page.locator(".dl-notice")).to_contain_text("densitylab render coverage")
    samples = page.get_by_test_id("stSlider").filter(has_text="Number of samples")
    choose(page, "Study", "Let n grow")
    expect(samples).to_have_count(0)
    choose(page, "Study", "Repeat")
    expect(samples.get_by_test_id("stSliderThumbValue")).to_have_text("100")
