"""Typing and drawing a density."""

from urllib.parse import parse_qs, urlsplit

from playwright.sync_api import expect

import densitylab as dl
from dashboard import at_rest, open_by_menu, summary_of


def formula_in(page):
    return parse_qs(urlsplit(page.url).query)["formula"][0]


def own(formula, address="estimator"):
    return dl.view(address, density="own", formula=formula)


def enter(page, formula):
    box = page.get_by_role("textbox", name="Formula")
    box.fill(formula)
    box.press("Enter")
    return box


def test_a_formula_is_typed_mended_and_follows_to_another_page(page, visit):
    visit("estimator?density=own")
    box = enter(page, "1 + sinx <b>")
    expect(page.locator(".dl-notice")).to_contain_text("Did you mean sin(x)?")
    expect(box).to_have_value("1 + sinx <b>")
    enter(page, "1 + x^2/3")
    expect(page.locator(".dl-summary")).to_have_text(summary_of(own("1 + x^2/3")))
    expect(page.locator(".st-key-typeset .mfrac")).to_have_count(1)
    at_rest(page)
    assert formula_in(page) == "1 + x^2/3"
    open_by_menu(page, "confidence")
    expect(page.locator(".dl-summary")).to_have_text(summary_of(own("1 + x^2/3", "confidence")))
    at_rest(page)
    page.get_by_role("combobox", name="True density").click()
    page.get_by_role("option", name="Sine").click()
    sine = dl.view("confidence", density="sine")
    expect(page.locator(".dl-summary")).to_have_text(summary_of(sine))
    at_rest(page)
    open_by_menu(page, "estimator")
    expect(page.locator(".dl-summary")).to_have_text(summary_of(dl.view("estimator")))
    at_rest(page)
    assert formula_in(page) == "1 + x^2/3"


def test_the_estimate_follows_a_drawing_which_the_link_then_holds(page, visit):
    visit("estimator?density=own&formula=1")
    pad, summary = page.get_by_role("slider", name="Draw the density"), page.locator(".dl-summary")
    box = pad.bounding_box()
    page.mouse.move(box["x"] + box["width"] / 4, box["y"] + box["height"] * 0.8)
    page.mouse.down()
    page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] * 0.4)
    heights = [80] * 8 + list(range(20, 61, 5)) + [80] * 16
    drawn = f"curve(x,{','.join(map(str, heights))})"
    expect(summary).to_have_text(summary_of(own(drawn)))
    expect(page.locator(".st-key-typeset")).to_have_css("opacity", "0")
    assert formula_in(page) == "1"
    page.mouse.up()
    expect(page.get_by_role("textbox", name="Formula")).to_have_value(drawn)
    expect(page.locator(".st-key-typeset")).to_have_css("opacity", "1")
    pad.press("ArrowLeft")
    pad.press("ArrowDown")
    lowered = drawn.replace(",55,", ",50,")
    expect(page.get_by_role("textbox", name="Formula")).to_have_value(lowered)
    expect(summary).to_have_text(summary_of(own(lowered)))
    at_rest(page)
    assert formula_in(page) == lowered
    page.go_back()
    expect(summary).to_have_text(summary_of(own(drawn)))
    expect(pad).to_have_attribute("aria-valuenow", "55")
