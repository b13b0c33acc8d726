from concurrent.futures import ThreadPoolExecutor

import pytest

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
