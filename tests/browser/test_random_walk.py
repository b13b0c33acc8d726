"""A seeded walk over controls, drags, menu, Back, Forward and reload.

For longer walks: DENSITYLAB_WALKS=10 pytest tests/browser/test_random_walk.py
"""

import os
import random
from contextlib import suppress

import pytest
from playwright.sync_api import TimeoutError as Unequal

from dashboard import AT_REST, at_rest, drag, hold, open_by_menu, until
from densitylab.ui.contents import SECTIONS
from densitylab.views.base import Study
from densitylab.views.registry import VIEWS

STEPS = 20
PAGES = [entry.address for section in SECTIONS.values() for entry in section]
FOLLOWING = [address for address, view in VIEWS.items() if not issubclass(view, Study)]

# All that a screen says and draws, and the state of its controls.
SCREEN = """() => {
    const inSight = selector =>
        [...document.querySelectorAll(selector)].filter(node => node.checkVisibility());
    const hash = text => new TextEncoder().encode(text).reduce((sum, c) => (sum * 31 + c) | 0, 0);
    return JSON.stringify({
        address: location.href,
        title: document.title,
        words: inSight('h1, h2, p[class^=dl-], [data-testid=stWidgetLabel]')
            .map(node => node.textContent),
        chosen: inSight('[aria-checked=true]').map(node => node.textContent),
        fields: inSight('input').map(node => [node.value, node.checked]),
        charts: inSight('.dl-chart').map(chart => hash(chart.loaded)),
        scales: inSight('.dl-chart').map(({ chart }) => [...chart.scales].join()),
        grips: inSight('.dl-grip').length,
    }, null, 1);
}"""

INWARDS = """grip => {
    const area = grip.parentNode.querySelector('.nsewdrag').getBoundingClientRect();
    const { x, y } = grip.getBoundingClientRect();
    return [x < area.x + area.width / 2 ? 70 : -70, y < area.y + area.height / 2 ? 50 : -50];
}"""

CONTROLS = {
    "click": "button[role=radio][aria-checked=false], [data-testid=stCheckbox] label, "
    "[data-testid=stButton] button:enabled:not([class*=-player-] *)",  # playing is not in a link
    "slide": "input[type=range]:enabled",
    "drag": "input[type=range]:enabled",
    "grip": ".dl-grip",
    "select": "[data-testid=stSelectbox] input:enabled",
}


def screen(page):
    """The screen, once any study has ended and it has stayed the same for a moment."""
    seen = [None]

    def is_still():
        at_rest(page)
        seen.append(page.evaluate(SCREEN))
        return seen[-1] == seen[-2] and "So far: " not in seen[-1]

    until(page, is_still, seconds=300)
    return seen[-1]


def expect_screen(page, wanted, trail):
    """The page may not yet have begun to change, so this waits for what is wanted."""
    with suppress(Unequal):
        same = f"wanted => ({AT_REST})() && ({SCREEN})() === wanted"
        page.wait_for_function(same, arg=wanted, polling=50)
    assert page.evaluate(SCREEN) == wanted, trail


def use_a_control(page, rng):
    kinds = {kind: page.locator(found).filter(visible=True) for kind, found in CONTROLS.items()}
    kind = rng.choice([kind for kind in kinds if kinds[kind].count()])
    control = kinds[kind].nth(rng.randrange(kinds[kind].count()))
    name = control.evaluate("node => node.ariaLabel ?? (node.labels?.[0] ?? node).textContent")
    if kind == "slide":
        control.press("ArrowRight" if control.input_value() == "0" else "ArrowLeft")
    elif kind == "drag":  # there and back, to end a little way off, where nothing is heavy
        here = int(control.input_value()) / int(control.get_attribute("max"))
        end = here + 0.15 if here < 0.2 else here - 0.15
        hold(page, control, here, rng.random(), end)
        page.mouse.up()
    elif kind == "grip":
        drag(page, control, *control.evaluate(INWARDS))
        page.mouse.up()
    else:
        control.scroll_into_view_if_needed()
        page.wait_for_timeout(100)  # a list closes when the page scrolls
        control.click()
    if kind == "select":
        options = page.get_by_role("option", selected=False)
        options.first.wait_for()
        options.nth(rng.randrange(min(options.count(), 6))).click()
    return f"{kind} {name}"


@pytest.mark.parametrize("pages", [PAGES, FOLLOWING], ids=["anywhere", "where pictures follow"])
@pytest.mark.parametrize("seed", range(int(os.environ.get("DENSITYLAB_WALKS", 1))))
def test_each_screen_is_a_fresh_load_of_its_address_and_back_goes_back(page, address, seed, pages):
    rng, fresh, loads = (
        random.Random(seed + 1000 * (pages is FOLLOWING)),
        page.context.new_page(),
        {},
    )
    page.bring_to_front()
    page.goto(f"{address}/estimator?density=ramp&n=5000")
    history, here, trail = [screen(page)], 0, []
    for _ in range(STEPS):
        left, before = page.url, history[here]
        moves = {"control": 9, "menu": 4, "back": 4 * (here > 0), "reload": 1}
        moves["forward"] = 6 * (here < len(history) - 1)
        (move,) = rng.choices(list(moves), list(moves.values()))
        if move == "menu" and "projector" not in left:
            move = f"menu {(target := rng.choice([p for p in pages if f'/{p}' not in left]))}"
            open_by_menu(page, target)
        elif move in ("menu", "control"):
            move = use_a_control(page, rng)
        else:
            here += {"back": -1, "forward": 1, "reload": 0}[move]
            {"back": page.go_back, "forward": page.go_forward, "reload": page.reload}[move]()
            expect_screen(page, history[here], [*trail, move])
            trail.append(move)
            continue
        trail.append(move)
        page.wait_for_function("left => location.href !== left", arg=left, polling=50)
        if page.url not in loads:
            fresh.bring_to_front()  # a tab behind another draws one frame a second
            fresh.goto(page.url)
            loads[page.url] = screen(fresh)
            page.bring_to_front()
        expect_screen(page, loads[page.url], trail)
        assert loads[page.url] != before, trail
        assert page.locator(".dl-notice, [data-testid=stException]").all_inner_texts() == [], trail
        history, here = [*history[: here + 1], loads[page.url]], here + 1
