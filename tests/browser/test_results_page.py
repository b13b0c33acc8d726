import pytest
from playwright.sync_api import expect

from dashboard import CHART
from densitylab import index

ENTRY = ".st-key-index-entry"
ROW = ".dl-listing > div"

# Whatever sticks out of the entry's column. KaTeX draws roots with wide, clipped pictures.
TOO_WIDE = """entry => [...entry.querySelectorAll('.katex .base, a, button, dd, p')]
    .filter(node => node.getBoundingClientRect().right > entry.getBoundingClientRect().right + 1)
    .map(node => node.textContent)"""


def expect_entry(page, key):
    entry = index.entries()[key]
    expect(page.locator(f"{ENTRY} h2")).to_have_text(f"{entry.label}: {entry.title}")


@pytest.mark.parametrize("part", index.parts())
def test_every_formula_typesets_and_fits_a_phone(page, address, part):
    page.set_viewport_size({"width": 390, "height": 800})
    entries = index.parts()[part].entries
    page.goto(f"{address}/results?entry={entries[0].key}")
    faults = []
    for position, entry in enumerate(entries):
        # The list is hidden at this width, but is quicker to drive than the menu.
        page.locator(".st-key-index-list input").nth(position).dispatch_event("click")
        expect_entry(page, entry.key)
        formulas = len(entry.formula) + (entry.says + entry.ours + entry.unseen).count("$") // 2
        expect(page.locator(f"{ENTRY} .katex")).to_have_count(formulas)
        # An unknown command is no .katex-error: KaTeX prints it in red.
        broken = page.locator(".katex-error, .katex [mathcolor]").all_text_contents()
        faults += [(entry.key, text) for text in broken + page.locator(ENTRY).evaluate(TOO_WIDE)]
    assert faults == []


def test_links_stay_in_the_tab_and_back_returns_to_the_entry(page, address):
    page.goto(f"{address}/results?entry=maillard-theorem-6")
    expect(page.locator(".st-key-index-list").get_by_text("Theorem 6")).to_be_in_viewport()
    page.locator(".st-key-index-list").get_by_text("Proposition 4").click()
    expect(page).to_have_url(f"{address}/results?entry=maillard-proposition-4")
    page.get_by_role("button", name="Degree 0 needs its own case").click()
    expect_entry(page, "slip-degree-zero")
    expect(page).to_have_url(f"{address}/results?entry=slip-degree-zero")
    page.get_by_role("link", name="See κ = 1/2").click()
    expect(page.locator(CHART).first).to_be_visible()
    expect(page.locator(".dl-summary")).to_contain_text("degree 0 in d = 1 shows a share κ = 0.5")
    page.go_back()
    expect_entry(page, "slip-degree-zero")


def test_a_phone_chooses_from_a_menu(page, address):
    page.set_viewport_size({"width": 390, "height": 800})
    page.goto(f"{address}/results")
    page.get_by_role("combobox", name="Entry").click()
    page.get_by_role("option", name="Lemma 1").click()
    expect_entry(page, "maillard-lemma-1")


def search_for(page, query):
    box = page.get_by_label("Search the index")
    box.fill("")
    box.press_sequentially(query)
    box.press("Enter")


def test_a_search_from_any_part_is_one_step_of_the_history(page, address):
    page.goto(f"{address}/results?entry=cite")
    expect(page.locator("pre")).to_contain_text(["hal-03695981", "10.3150/22-BEJ1535"])
    search_for(page, "Theorem 5")
    expect(page).to_have_url(f"{address}/results?entry=cite&search=Theorem+5")
    expect(page.locator(f"{ROW} dt")).to_contain_text(["Sup-norm paper", "Wasserstein paper"])
    page.locator(ROW).nth(1).get_by_role("button").click()
    expect_entry(page, "deo-theorem-5")
    expect(page).to_have_url(f"{address}/results?entry=deo-theorem-5")
    box = page.get_by_role("searchbox", name="Search the index").first
    expect(box).to_be_empty()
    page.go_back()
    expect(box).to_have_value("Theorem 5")
    page.go_back()
    expect(page.locator("pre")).to_have_count(2)


def test_entries_and_terms_lead_to_each_other_and_keep_projector_mode(page, address):
    page.goto(f"{address}/results?entry=maillard-theorem-2&projector=yes")
    page.get_by_role("button", name="θ").click()
    expect(page).to_have_url(f"{address}/results?entry=glossary&search=%CE%B8&projector=yes")
    page.locator(ROW).first.get_by_role("button", name="Proposition 5").press("Enter")
    expect_entry(page, "maillard-proposition-5")
    page.get_by_role("button", name="Definition 5").click()
    expect_entry(page, "maillard-definition-5")
    expect(page).to_have_url(f"{address}/results?entry=maillard-definition-5&projector=yes")
    expect(page.get_by_role("link", name="Home")).to_be_hidden()


def test_old_links_open_and_bad_input_stays_text(page, address):
    page.goto(f"{address}/results?entry=slip-full-adaptation")
    expect_entry(page, "deo-remark-8")
    page.goto(f"{address}/results?entry=glossary&search=kappa")
    expect(page.locator(f"{ROW} dt").first).to_have_text("κ")
    search_for(page, "<i>*why not*")
    expect(page.locator(".dl-notice")).to_contain_text("matches “<i>*why not*”")
    page.get_by_role("radio", name="Glossary").click()
    expect(page.locator(ROW)).to_have_count(len(index.glossary()))
    page.goto(f"{address}/results?entry=<b>x</b>")
    expect(page.locator(".dl-notice")).to_contain_text("no entry '<b>x</b>'")


def test_a_clicker_goes_through_the_index_on_a_projector(page, address):
    first, second, *_ = index.entries()
    page.goto(f"{address}/results?projector=yes")
    expect_entry(page, first)
    expect(page.get_by_role("button", name="Previous")).to_be_disabled()
    expect(page.get_by_role("link", name="Home")).to_be_hidden()
    page.get_by_role("button", name="Next").click()
    expect_entry(page, second)
    expect(page).to_have_url(f"{address}/results?entry={second}&projector=yes")
