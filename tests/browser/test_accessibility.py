import re

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from dashboard import settle
from densitylab.ui.contents import SECTIONS

ADDRESSES = [entry.address for section in SECTIONS.values() for entry in section]
TEXT_COLOURS = {"light": "rgb(28, 36, 48)", "dark": "rgb(232, 236, 241)"}


def serious_faults(page, context=None):
    if not page.evaluate("'axe' in window"):
        page.evaluate(Axe().axe_script)
    found = (
        "async part => (await axe.run(part ?? document, {resultTypes: ['violations']})).violations"
    )
    return [
        (fault["id"], node["html"][:150])
        for fault in page.evaluate(found, context)
        if fault["impact"] in ("serious", "critical")
        for node in fault["nodes"]
    ]


def tab_to(page, control):
    for _ in range(120):
        page.keyboard.press("Tab")
        if control.evaluate("control => control === document.activeElement"):
            return
    raise AssertionError("The Tab key never came to it.")


@pytest.mark.parametrize("link", ["", *ADDRESSES, "partition?motion=yes&projector=yes"])
def test_axe_finds_no_serious_fault_in_either_theme(page, visit, link):
    visit(link, height=2400)  # axe judges only colours in sight
    is_dark = page.evaluate("matchMedia('(prefers-color-scheme: dark)').matches")
    for theme in ("dark", "light") if is_dark else ("light", "dark"):
        page.emulate_media(color_scheme=theme)
        for part in page.locator(".stApp, .dl-chart").all():
            expect(part).to_have_css("color", TEXT_COLOURS[theme])
        page.wait_for_function("document.getAnimations().length === 0", polling=50)
        assert serious_faults(page) == [], theme


def test_on_a_phone_the_controls_leave_most_of_the_page_in_sight(page, address):
    page.set_viewport_size({"width": 390, "height": 844})
    page.goto(f"{address}/kappa")
    settle(page)
    page.get_by_test_id("stExpandSidebarButton").click()
    page.get_by_role("radiogroup", name="Polynomial degree").get_by_role("radio", name="3").click()
    expect(page.locator(".dl-summary")).to_contain_text("degree 3")
    assert page.get_by_test_id("stSidebar").bounding_box()["y"] > 844 / 2
    # Streamlit's own menu for phones puts a div between a list and its items.
    assert serious_faults(page, {"exclude": ["[data-testid=stSidebarNavItems]"]}) == []


@pytest.mark.parametrize(
    ("link", "cell"), [("compare", "histogram (Scott)"), ("windows", "Wasserstein")]
)
def test_the_keyboard_opens_and_closes_a_figures_table(page, address, link, cell):
    page.goto(f"{address}/{link}")
    settle(page)
    button = page.get_by_role(
        "button", name=re.compile("Table of: (Sup-norm error|Where adaptive)")
    )
    for _ in range(2):
        tab_to(page, button)
        page.keyboard.press("Enter")
        expect(page.get_by_role("dialog").locator("td", has_text=cell).first).to_be_attached()
        page.keyboard.press("Escape")
        expect(page.get_by_role("dialog")).to_have_count(0)
        page.wait_for_timeout(500)
