import re

import pytest
from playwright.sync_api import expect

from dashboard import CHART, IDLE, box_of, choose, command_after, settle, summary_of, until
from densitylab.ui.contents import SECTIONS
from densitylab.ui.served import FOLDER
from densitylab.views.registry import VIEWS
from densitylab.views.supnorm.estimator import Estimator

ENTRIES = [entry for section in SECTIONS.values() for entry in section]


def expect_to_open(page, address, entry):
    page.goto(f"{address}/{entry.address}?d=2")
    expect(page).to_have_title(f"{entry.name} · densitylab")
    expect(page.get_by_role("link", name="Home")).to_be_visible()
    if entry.address in VIEWS:
        expect(page.locator(CHART).first).to_be_visible()
        expect(page.locator(".katex-display").first).to_be_attached()


@pytest.mark.parametrize("entry", ENTRIES, ids=lambda entry: entry.address)
def test_every_page_opens_from_a_deep_link(page, address, entry):
    expect_to_open(page, address, entry)


def test_a_deep_link_opens_on_a_cold_server(page, own_server):
    with own_server() as address:
        expect_to_open(page, address, ENTRIES[-1])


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
    chosen = summary_of(Estimator(n=777, seed=1, d=2, smoothness=(0.75, 0.8)))
    expect(summary).to_have_text(chosen)
    expect(page).to_have_url(f"{address}/estimator?n=777&seed=1&earlier=1&d=2&smoothness=0.75,0.8")
    page.reload()
    expect(summary).to_have_text(chosen)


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


def test_a_chart_outlives_the_clearing_up_after_data_that_were_overtaken(page, address):
    page.goto(f"{address}/windows")
    settle(page)
    left = page.evaluate(
        """async file => {
            const mount = (await import(file)).default;
            const node = document.querySelector('.dl-chart');
            const given = { data: node.chart.given, parentElement: node.parentNode.parentNode };
            const [clearUp] = [1, 2].map(() => mount(given));
            clearUp();
            return given.parentElement.querySelectorAll('.dl-chart').length;
        }""",
        f"{address}/{FOLDER}/chart.js",
    )
    assert left == 1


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
"""
REDRAWS_IN_A_SECOND = """node => new Promise(done => {
    let count = 0;
    new MutationObserver(() => count++).observe(node, { childList: true, subtree: true });
    setTimeout(() => done(count), 1000);
})"""


def test_a_long_computation_shows_its_progress_and_ends_with_a_change(page, own_server, tmp_path):
    ended = tmp_path / "ended"
    with own_server(command_after(SLOW_SERVER.format(ended=str(ended)))) as address:
        page.goto(f"{address}/estimator?degree=3")
        expect(page.locator(".st-key-working")).to_contain_text("Taking its time")
        expect(page.get_by_role("progressbar")).to_have_count(1)
        expect(page.get_by_test_id("stStatusWidgetRunningIcon")).to_be_attached()
        expect(page.get_by_role("button", name="Stop")).to_have_count(0)
        assert page.get_by_test_id("stStatusWidgetRunningIcon").evaluate(REDRAWS_IN_A_SECOND) == 0
        choose(page, "Polynomial degree", "0")
        expect(page.locator(".dl-summary")).to_have_text(summary_of(Estimator(degree=0)))
        expect(page.get_by_role("progressbar")).to_have_count(0)
        settle(page)
        until(page, ended.exists)


def test_a_stopped_study_says_so_and_can_go_on(page, address):
    page.goto(f"{address}/rates?samples=50&seed=77")
    expect(page.get_by_text("Still computing")).to_be_visible()
    page.get_by_test_id("stMain").get_by_role("button", name="Stop").click()
    expect(page.get_by_text(re.compile(r"Stopped: \d+% done"))).to_be_visible()
    page.wait_for_selector(IDLE)
    expect(page.get_by_text("Still computing")).to_have_count(0)
    expect(page.locator(".dl-picture-title").first).to_contain_text("So far")
    page.get_by_role("button", name="Go on").click()
    expect(page.get_by_text("Still computing")).to_be_visible()


def test_folded_settings_stay_open_when_the_controls_above_them_change(page, address):
    page.goto(f"{address}/estimator")
    page.get_by_text("More settings").click()
    choose(page, "Dimension d", "2")
    expect(page.locator(".dl-summary")).to_have_text(summary_of(Estimator(d=2)))
    expect(page.get_by_role("slider", name="Penalty multiplier")).to_be_visible()


def test_controls_keep_their_values_through_a_refusal(page, address):
    page.goto(f"{address}/coverage?n=1000000&wavelet=db4")
    expect(page.locator(".dl-notice")).to_contain_text("densitylab render coverage")
    samples = box_of(page, "Number of samples")
    choose(page, "Study", "Let n grow")
    expect(samples).to_have_count(0)
    choose(page, "Study", "Repeat")
    expect(samples).to_have_value("100")
