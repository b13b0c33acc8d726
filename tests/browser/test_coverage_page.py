from playwright.sync_api import expect

from dashboard import settle


def test_the_samples_can_be_reset_stepped_and_played(page, address):
    page.goto(f"{address}/coverage?n=1000&samples=10&radius=honest")
    settle(page)
    tally = page.locator(".js-plotly-plot").first.locator(".annotation-text").first
    expect(tally).to_have_text("s = 0.5: 10 of 10")
    for button, shown in (("Reset", 0), ("Step", 1), ("Step", 2), ("Play", 10)):
        page.get_by_role("button", name=button, exact=True).click()
        expect(tally).to_have_text(f"s = 0.5: {shown} of {shown}")
    expect(page.get_by_role("button", name="Play")).to_be_visible()


def test_a_long_study_is_refused_and_its_controls_remain(page, address):
    page.goto(f"{address}/coverage?n=1000000&samples=10000")
    expect(page.locator(".dl-notice")).to_contain_text("densitylab render coverage d=3")
    expect(page.get_by_role("slider", name="Number of samples")).to_be_visible()
