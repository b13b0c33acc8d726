"""The menu, Back and Forward, and what follows a visitor from page to page."""

import re

from playwright.sync_api import expect

from dashboard import (
    at_rest,
    box_of,
    choose,
    open_by_menu,
    server,
    settle,
    slider,
    summary_of,
    until,
)
from densitylab.views.codec import decode, split_link
from densitylab.views.supnorm.duel import Duel
from densitylab.views.supnorm.estimator import Estimator
from densitylab.views.supnorm.kappa import Kappa
from densitylab.views.supnorm.partition import Partition
from densitylab.views.wasserstein.windows import Windows


def expect_view(page, link, view):
    expect(page).to_have_url(re.compile(re.escape(f"/{link}") + "$"))
    expect(page.locator(".dl-summary")).to_have_text(summary_of(view))
    expect(page.locator(".dl-notice")).to_have_count(0)


def test_back_and_forward_give_each_screen_as_it_was(page, address):
    ramp = "estimator?density=ramp&n=5000", Estimator(density="ramp", n=5000)
    screens = [ramp, ("kappa", Kappa()), ("kappa?degree=3", Kappa(degree=3))]
    page.goto(f"{address}/{ramp[0]}")
    expect_view(page, *ramp)
    open_by_menu(page, "kappa")
    expect_view(page, *screens[1])
    choose(page, "Polynomial degree", "3")
    expect_view(page, *screens[2])
    open_by_menu(page, "partition")
    expect_view(page, "partition?n=5000", Partition(n=5000))
    for screen in reversed(screens):
        page.go_back()
        expect_view(page, *screen)
    for screen in screens[1:]:
        page.go_forward()
        expect_view(page, *screen)


def test_a_click_in_the_menu_as_soon_as_it_shows_is_in_the_address(page, address):
    tab = page.context.new_page()
    tab.add_init_script(
        """new MutationObserver((changes, watch) => {
            const link = document.querySelector('header a[href$=lessons]');
            if (link) watch.disconnect(), link.click();
        }).observe(document, { childList: true, subtree: true });"""
    )
    tab.goto(f"{address}/results")
    expect(tab.locator("h1")).to_have_text("Lessons")
    expect(tab).to_have_url(f"{address}/lessons")


def test_a_shared_value_follows_as_far_as_each_page_can_take_it(page, address):
    page.goto(f"{address}/windows?d=8&smoothness=1.25&s=3")
    settle(page)
    open_by_menu(page, "estimator")
    expect_view(page, "estimator?d=3", Estimator(d=3))
    open_by_menu(page, "duel")
    expect_view(page, "duel?d=1", Duel())
    open_by_menu(page, "testing")
    expect(page).to_have_url(f"{address}/testing?d=8&smoothness=3&r=1.25")
    open_by_menu(page, "windows")
    expect_view(page, "windows?d=8&smoothness=1.25&s=3", Windows(d=8, smoothness=1.25, s=3))


def test_a_click_moves_the_choices_that_it_leaves_no_room_for(page, address):
    page.goto(f"{address}/estimator?d=2&density=ring&smoothness=0.5,2&colour=red")
    expect(page.locator(".dl-notice")).to_contain_text("no setting 'colour'")
    choose(page, "Dimension d", "1")
    expect_view(page, "estimator?d=1&smoothness=0.5", Estimator(smoothness=0.5))


def test_clicks_that_come_before_any_reply_all_count(page, address):
    """The replies are held back, so that each click meets the page as it was before the first."""
    replies, holding = [], []

    def relay(socket):
        def reply(message):
            (replies.append if holding else socket.send)(message)

        socket.connect_to_server().on_message(reply)
        sockets.append(socket)

    sockets, tab = [], page.context.new_page()
    tab.route_web_socket(re.compile("stream"), relay)
    tab.goto(f"{address}/estimator?n=500")
    settle(tab)
    holding.append(True)
    again = tab.get_by_role("button", name="New sample").click
    for click in (again, lambda: choose(tab, "Polynomial degree", "0"), again):
        count = len(replies)
        click()
        until(tab, lambda wanted=count + 10: len(replies) >= wanted)
    holding.clear()
    for message in replies:
        sockets[0].send(message)
    expect_view(
        tab, "estimator?n=500&seed=2&earlier=2&degree=0", Estimator(n=500, seed=2, degree=0)
    )


def test_back_drops_what_is_typed_and_undoes_a_release_just_before_it(page, address):
    page.goto(f"{address}/estimator?n=500")
    choose(page, "Polynomial degree", "2")
    expect_view(page, "estimator?n=500&degree=2", Estimator(n=500, degree=2))
    for box, before in (
        (page.get_by_role("spinbutton", name="Seed"), "0"),
        (box_of(page, "Sample size"), "500"),
    ):
        box.fill("77")
        page.go_back()
        expect_view(page, "estimator?n=500", Estimator(n=500))
        at_rest(page)
        expect(box).to_have_value(before)
        page.go_forward()
        expect_view(page, "estimator?n=500&degree=2", Estimator(n=500, degree=2))
    page.get_by_role("slider", name="Sample size").press("ArrowLeft")
    page.go_back()
    page.wait_for_timeout(300)
    at_rest(page)
    view, _ = decode(Estimator, split_link(page.url)[1])
    assert view.n == 500
    expect(page.locator(".dl-summary")).to_have_text(summary_of(view))


def test_back_counts_when_a_later_request_overtakes_it(page, address):
    """Streamlit abandons a request when the next one comes. Here only the last one gets through."""
    requests, holding = [], []

    def relay(socket):
        servers.append(socket.connect_to_server())
        socket.on_message(lambda asked: (requests.append if holding else servers[0].send)(asked))

    servers, tab = [], page.context.new_page()
    tab.route_web_socket(re.compile("stream"), relay)
    tab.goto(f"{address}/estimator?n=500")
    choose(tab, "Polynomial degree", "2")
    expect_view(tab, "estimator?n=500&degree=2", Estimator(n=500, degree=2))
    holding.append(True)
    tab.go_back()
    tab.get_by_role("slider", name="Sample size").press("ArrowLeft")
    tab.wait_for_timeout(600)
    holding.clear()
    servers[0].send(requests[-1])
    expect_view(tab, "estimator?n=500", Estimator(n=500))


def test_back_and_forward_in_quick_turns_on_a_slow_computer(page, address):
    tab = page.context.new_page()
    tab.goto(f"{address}/results")
    at_rest(tab)
    open_by_menu(tab, "kappa")
    expect_view(tab, "kappa", Kappa())
    tab.context.new_cdp_session(tab).send("Emulation.setCPUThrottlingRate", {"rate": 3})
    for pause in (0, 90, 140, 300):
        tab.go_back()
        tab.wait_for_timeout(pause)
        tab.go_forward()
    tab.wait_for_timeout(500)
    at_rest(tab)
    expect_view(tab, "kappa", Kappa())


def test_a_restarted_server_replays_no_old_release_and_no_old_trip(page, own_server):
    with own_server() as address:
        page.goto(f"{address}/estimator?n=500")
        slider(page, "Sample size").press("ArrowRight")
        expect_view(page, "estimator?n=550", Estimator(n=550))
        page.go_back()
        expect_view(page, "estimator?n=500", Estimator(n=500))
        choose(page, "Polynomial degree", "2")
        expect_view(page, "estimator?n=500&degree=2", Estimator(n=500, degree=2))
    page.wait_for_selector("[data-test-connection-state=CONNECTED]", state="detached")
    with server(port=int(address.rpartition(":")[2])):
        page.wait_for_selector("[data-test-connection-state=CONNECTED]", timeout=120_000)
        page.get_by_text("The numbers").click()  # the first request, which opens a new session
        page.wait_for_timeout(500)
        at_rest(page)
        slider(page, "Smoothness").press("ArrowRight")
        view = Estimator(n=500, degree=2, smoothness=0.8)
        expect_view(page, "estimator?n=500&degree=2&smoothness=0.8", view)
