import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from densitylab.progress import tracked
from densitylab.ui.results import computation
from densitylab.views.base import Stage
from densitylab.views.wasserstein.windows import Windows


def latest(view):
    return computation(view).latest()


def test_visitors_share_one_computation_and_it_advances_by_stages():
    computed = []

    class Study(Windows):
        address = "shared study"

        def stages(self):
            for done in (0.5, 1.0):
                computed.append(done)
                yield Stage(done, done)

    with ThreadPoolExecutor(8) as pool:
        seen = list(pool.map(latest, [Study()] * 30))
        assert {stage.done for stage in seen} == {0.5}
        list(pool.map(computation(Study()).advance, seen))
    assert latest(Study()).done == 1.0
    assert computed == [0.5, 1.0]


def test_a_failed_computation_starts_afresh():
    failures = [MemoryError()]

    class Flaky(Windows):
        address = "flaky"

        def run(self):
            if failures:
                raise failures.pop()
            return "done"

    with pytest.raises(MemoryError):
        latest(Flaky())
    assert latest(Flaky()).result == "done"


def test_who_waits_sees_the_progress_and_takes_over_when_the_first_visitor_leaves():
    steps, halfway, heard = [], threading.Event(), threading.Event()

    class Slow(Windows):
        address = "slow"

        def run(self):
            steps.extend(tracked("ab", "Working"))
            return "done"

    def leave_halfway(progress):
        if progress.done == 0.5:
            halfway.set()
            assert heard.wait(30)
            raise SystemExit

    told = []
    with ThreadPoolExecutor(1) as pool:
        first = pool.submit(computation(Slow()).latest, leave_halfway)
        assert halfway.wait(30)
        stage = computation(Slow()).latest(lambda progress: (told.append(progress), heard.set()))
    assert isinstance(first.exception(), SystemExit)
    assert (told[0], stage.result, steps) == (("Working", 0.5), "done", ["a", "a", "b"])
