import time
from concurrent.futures import ThreadPoolExecutor, wait

import pytest

from densitylab.progress import Progress
from densitylab.ui import traffic


def study_step():
    with traffic.serving():
        listener = traffic.giving_way()
        time.sleep(0.02)  # its work
        listener(Progress("Working", 0))
    return "went on"


def test_a_study_waits_for_anothers_page_and_not_for_its_own(monkeypatch):
    monkeypatch.setattr(traffic, "_PATIENCE", 1e12)
    monkeypatch.setattr(traffic, "_LONGEST_WAIT", 60)
    monkeypatch.setattr(traffic, "_QUICK", 60)
    with ThreadPoolExecutor(1) as pool:
        with traffic.serving():
            step = pool.submit(study_step)
            assert wait([step], timeout=0.1).not_done
        assert step.result(timeout=30) == "went on"


@pytest.mark.parametrize("lifted", [["_QUICK"], ["_PATIENCE", "_LONGEST_WAIT"]])
def test_either_limit_lets_a_study_get_on_beside_a_page_that_never_ends(monkeypatch, lifted):
    monkeypatch.setattr(traffic, "_QUICK", 0)
    for name in lifted:
        monkeypatch.setattr(traffic, name, 3000)
    with ThreadPoolExecutor(1) as pool, traffic.serving():
        assert pool.submit(study_step).result(timeout=30) == "went on"
