"""Downloads, uploads and links, in a real browser."""

import io
import re
import shlex
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from PIL import Image
from playwright.sync_api import expect

from dashboard import CHART, IDLE, paste_box, settle, upload
from densitylab.cli import main
from densitylab.export.files import content
from densitylab.samples.table import read_table
from densitylab.views.codec import decode, split_link
from densitylab.views.data import Data
from densitylab.views.supnorm.estimator import Estimator

NAME = "=<b>**wait**</b>"
ROWS = np.random.default_rng(0).normal(size=(300, 2)).round(4)
FILE = (pd.DataFrame(ROWS, columns=[NAME, "b"]).to_csv(sep=";", decimal=",") + "300;NA;1").encode()


def downloaded(page, label):
    with page.expect_download() as download:
        page.get_by_role("button", name=re.compile(f"^{re.escape(label)}")).click()
    return download.value.suggested_filename, Path(download.value.path()).read_bytes()


def shared_link(page):
    settle(page)
    page.get_by_text("Share, export and cite").click()
    return page.get_by_test_id("stCode").first.inner_text().strip()


def test_every_format_downloads_on_white_from_a_dark_page(page, address):
    view = Estimator(n=500, seed=3)
    page.emulate_media(color_scheme="dark")
    page.goto(f"{address}/estimator?n=500&seed=3")
    link = shared_link(page)
    name, svg = downloaded(page, "SVG")
    assert name == "estimator-curves.svg"
    assert b"fill: rgb(255, 255, 255); fill-opacity: 1" in svg.partition(b"</style>")[2][:600]
    png = Image.open(io.BytesIO(downloaded(page, "PNG")[1]))
    assert png.width / png.info["dpi"][0] * 25.4 == pytest.approx(85, abs=0.1)
    assert png.convert("RGBA").getpixel((0, 0)) == (255, 255, 255, 255)
    assert downloaded(page, "PDF")[1].startswith(b"%PDF")
    assert downloaded(page, "Table (CSV)")[1] == content(view, view.run(), "csv")
    assert downloaded(page, "Plotted points")[1] == content(view, view.run(), "csv", "curves")
    html = downloaded(page, "HTML")[1]
    assert link.startswith(f"{address}/estimator?v=1&d=1&")
    page.goto(link)
    expect(page.locator(".dl-summary")).to_have_text(view.summary(view.run()))
    expect(page.locator(".dl-notice")).to_have_count(0)
    page.goto("about:blank")
    page.set_content(html.decode())
    expect(page.locator(CHART).first).to_be_visible()


def test_panels_style_and_width_reach_the_files_and_the_texts(page, address):
    def text_of(tab):
        page.get_by_role("tab", name=tab).click()
        return page.get_by_role("tabpanel", name=tab).get_by_test_id("stCode")

    def pick(name):
        page.locator(".st-key-share button").get_by_text(name, exact=True).click()

    page.goto(f"{address}/kappa")
    shared_link(page)
    pick("worst")
    expect(text_of("Caption")).to_contain_text("(b) The polynomial that hides best.")
    name, svg = downloaded(page, "SVG")
    assert name == "kappa-curves-worst.svg"
    assert all(part in svg for part in (b'width="175mm"', b">(a)<", b">(b)<", b"@font-face"))
    for name, said in (
        ("curves", "--picture worst -o"),
        ("curves", "--picture worst,curves -o"),
        ("Journal, in grey", "--style=grey -o"),
        ("One column", "--picture worst,curves --style=grey --width=single -o"),
    ):
        pick(name)
        expect(text_of("Command")).to_contain_text(said)
    png = Image.open(io.BytesIO(downloaded(page, "PNG")[1]))
    assert png.height > png.width == round(85 / 25.4 * 600)
    assert np.ptp(np.asarray(png.convert("RGB")), axis=2).max() == 0
    expect(text_of("LaTeX table")).to_contain_text(r"\toprule")


def test_a_turned_surface_is_in_the_link_and_in_what_is_exported(page, address):
    page.goto(f"{address}/estimator?d=2&n=500&style=surface")
    settle(page)
    area = page.locator(".dl-chart canvas").first.bounding_box()
    page.mouse.move(area["x"] + 300, area["y"] + 200)
    page.mouse.down()
    page.mouse.move(area["x"] + 600, area["y"] + 200, steps=4)
    page.mouse.up()
    expect(page).to_have_url(re.compile("eye="))
    eye = [float(each) for each in page.url.partition("eye=")[2].split(",")]
    camera = "document.querySelector('.dl-chart').layout.scene.camera.eye"
    assert list(page.evaluate(camera).values()) == pytest.approx(eye, abs=0.01)
    assert page.url.partition("eye=")[2] in shared_link(page)
    view = Estimator(d=2, n=500, style="surface", eye=tuple(eye))
    assert downloaded(page, "HTML")[1] == content(view, view.run(), "html")
    page.go_back()
    page.wait_for_function(f"{camera}.x === 1.35")


def test_an_upload_is_fitted_and_its_link_asks_another_visitor_for_the_file(browser, page, address):
    page.goto(f"{address}/data")
    settle(page)
    upload(page, "mine.csv", FILE)
    summary = page.locator(".dl-summary")
    expect(summary).to_contain_text(f"300 rows of '{NAME}'")
    expect(page.get_by_text("Dropped 1 of 301 rows")).to_be_visible()
    expect(page.locator(".xtitle").first).to_have_text(NAME)
    page.get_by_role("combobox", name="Second column").click()
    page.get_by_role("option", name="b", exact=True).click()
    expect(summary).to_contain_text(", 'b' in")
    view = Data(upload=read_table(io.BytesIO(FILE)), x=NAME, y="b")
    assert downloaded(page, "The estimates on a grid")[1] == content(view, view.run(), "csv")
    link = shared_link(page)
    with browser.new_context() as context:
        other = context.new_page()
        other.goto(link)
        expect(other.locator(".dl-notice")).to_contain_text("Give the file again")
        expect(other.locator(CHART)).to_have_count(0)
        upload(other, "mine.csv", FILE)
        expect(other.locator(".dl-summary")).to_have_text(summary.inner_text())
        expect(other.locator(".dl-notice")).to_have_count(0)


def paste(page, address):
    page.goto(f"{address}/data")
    paste_box(page).fill("0.5 1.25 2 2.75 3.1 4.4")
    page.get_by_role("button", name="Use these").click()
    expect(page.locator(".dl-summary")).to_contain_text("From 6 rows")


def test_the_snippet_and_the_command_read_the_pasted_file(page, address, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    paste(page, address)
    shared_link(page)
    name, pasted = downloaded(page, "Your pasted numbers")
    Path(name).write_bytes(pasted)
    made = []
    for tab, run in (("Python", exec), ("Command", lambda line: main(shlex.split(line)[1:]))):
        page.get_by_role("tab", name=tab).click()
        run(page.get_by_role("tabpanel", name=tab).get_by_test_id("stCode").inner_text())
        made.append(Path("data-cells.html").read_bytes())
        Path("data-cells.html").unlink()
    assert made == [downloaded(page, "HTML")[1]] * 2
    upload(page, "mine.csv", FILE)
    expect(page.locator(".dl-summary")).to_contain_text("300 rows")
    expect(page.get_by_text("Your pasted numbers")).to_have_count(0)


def open_table(page):
    settle(page)
    page.get_by_role("button", name="Table of:").first.click()
    expect(page.get_by_role("dialog")).to_be_visible()


def test_a_table_is_the_csv_and_does_not_reopen_after_back_and_forward(page, address):
    summary, dialog = page.locator(".dl-summary"), page.get_by_role("dialog")
    page.goto(f"{address}/results")
    page.wait_for_selector(IDLE)
    page.get_by_role("link", name="Home").click()
    open_table(page)
    page.go_back()
    expect(page.locator(CHART)).to_have_count(0)
    page.go_forward()
    settle(page)
    expect(dialog).to_have_count(0)

    page.goto(f"{address}/estimator?n=500")
    settle(page)
    first = summary.inner_text()
    page.get_by_role("button", name="New sample").click()
    expect(summary).not_to_have_text(first)
    second = summary.inner_text()
    open_table(page)
    view, _ = decode(Estimator, split_link(page.url)[1])
    assert downloaded(page, "This table")[1] == content(view, view.run(), "csv", "curves")
    for move, text in ((page.go_back, first), (page.go_forward, second)):
        move()
        expect(summary).to_have_text(text)
        settle(page)
        expect(dialog).to_have_count(0)


def test_a_table_stays_open_while_a_study_fills_in(page, address):
    page.goto(f"{address}/coverage?samples=1000")
    page.get_by_role("button", name="Table of:").first.click()
    expect(page.get_by_role("dialog")).to_be_visible()
    for _ in range(2):
        summary = page.locator(".dl-summary")
        expect(summary).not_to_have_text(summary.inner_text())
    expect(page.get_by_role("dialog")).to_be_visible()
    page.keyboard.press("Escape")
    for _ in range(2):
        expect(summary).not_to_have_text(summary.inner_text())
    expect(page.get_by_role("dialog")).to_have_count(0)
