import time
from concurrent.futures import ThreadPoolExecutor, wait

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
    with ThreadPoolExecutor(1) as pool:
        with traffic.serving():
            step = pool.submit(study_step)
            assert wait([step], timeout=0.1).not_done
        assert step.result(timeout=30) == "went on"


def test_a_study_gets_on_beside_a_page_that_never_ends():
    with ThreadPoolExecutor(1) as pool, traffic.serving():
        assert pool.submit(study_step).result(timeout=30) == "went on"
