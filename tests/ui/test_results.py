from concurrent.futures import ThreadPoolExecutor

import pytest

from densitylab.ui.results import next_stage
from densitylab.views.base import Stage
from densitylab.views.wasserstein.windows import Windows


def test_visitors_share_one_computation_and_it_advances_by_stages():
    computed = []

    class Study(Windows):
        address = "shared study"

        def stages(self):
            for done in (0.5, 1.0):
                computed.append(done)
                yield Stage(done, done)

    assert next_stage(Study()).done == 0.5
    with ThreadPoolExecutor(8) as pool:
        assert {stage.done for stage in pool.map(next_stage, [Study()] * 30)} == {1.0}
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
        next_stage(Flaky())
    assert next_stage(Flaky()).result == "done"
