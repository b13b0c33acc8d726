"""The route that serves scenes, called as Starlette would call it."""

import asyncio
import json
from urllib.parse import urlencode

import pytest
from starlette.requests import Request

import densitylab as dl
from densitylab.ui import scenes
from densitylab.views.codec import to_link
from densitylab.views.registry import SHOWN
from densitylab.views.settings import Number, PerAxis


def ask(link, changes="", pictures="", headers=((b"x-densitylab", b"scene"),)):
    query = urlencode({"link": link, "changes": changes, "pictures": pictures})
    request = Request({"type": "http", "query_string": query.encode(), "headers": headers})
    reply = asyncio.run(scenes.SCENE_ROUTE.endpoint(request))
    return json.loads(reply.body) if reply.status_code == 200 else reply.status_code


@pytest.fixture(autouse=True)
def patient(monkeypatch):
    monkeypatch.setattr(scenes, "MOST_SECONDS", 600)


def test_a_scene_is_the_page_of_the_changed_link():
    scene = ask("partition?d=1&levels=2&seed=3", "n=777", "criterion,no such")
    view = dl.view("partition?d=1&seed=3&n=777")  # a new result drops the picked partition
    result = view.run()
    pictures = view.figures(result)
    assert scene["words"][0][1].split() == view.summary(result).split()
    assert scene["pictures"]["criterion"]["figure"] == pictures["criterion"].figure.to_json()
    assert scene["pictures"]["no such"]["figure"] == pictures["cells"].figure.to_json()


def test_a_value_past_a_pages_limit_is_moved_to_it():
    assert ask("estimator", "n=1e15&degree=lots") == ask("estimator?n=1000000")


@pytest.mark.parametrize(
    "link", ["data", "data?file=e51e", "rates", "coverage", "nowhere", "estimator?n=1e15", "//["]
)
def test_no_file_no_study_and_no_faulty_link_is_served(link):
    assert ask(link) == 400


def test_only_the_dashboards_own_pages_are_answered():
    assert ask("windows", headers=()) == 403


def test_a_long_queue_is_refused(monkeypatch):
    monkeypatch.setattr(scenes, "MOST_WAITING", 0)
    assert ask("windows") == 503


def test_a_heavy_scene_is_abandoned_and_spoils_no_later_one(monkeypatch):
    with monkeypatch.context() as hurried:
        hurried.setattr(scenes, "MOST_SECONDS", -1)
        assert ask("partition?seed=987") is None
    assert ask("partition?seed=987")["words"]


@pytest.mark.parametrize("view_type", SHOWN.values(), ids=SHOWN)
def test_every_slider_has_fine_stops_that_its_setting_takes(view_type):
    view = view_type()
    for name, setting in view.settings().items():
        kind = setting.kind_in(view)
        kind = kind.each if isinstance(kind, PerAxis) else kind
        if isinstance(kind, Number):
            stops = kind.stops()
            assert [kind.check(name, stop) for stop in stops] == sorted(set(stops))
            assert (stops[0], stops[-1]) == (kind.low, min(kind.high, kind.reach))
            is_every_whole_number = len(stops) == stops[-1] - stops[0] + 1
            assert is_every_whole_number or 25 < len(stops) < 320, to_link(view) + name
