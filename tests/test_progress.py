from concurrent.futures import ThreadPoolExecutor

from densitylab.progress import listening, step, tracked


def test_inner_steps_divide_the_outer_one_and_take_its_name():
    heard = []
    with listening(heard.append):
        pairs = [a + b for a in tracked("ab", "outer") for b in tracked("xy", "inner")]
        with step("next"):
            pass
    assert pairs == ["ax", "ay", "bx", "by"]
    assert heard == [("outer", done) for done in (0, 0, 0.25, 0.5, 0.5, 0.75)] + [("next", 0)]


def test_a_loop_that_is_left_early_gives_its_share_back():
    heard = []
    with listening(heard.append):
        assert next(item for item in tracked(range(4), "left") if item == 2) == 2
        list(tracked("ab", "whole"))
    assert heard[-2:] == [("whole", 0), ("whole", 0.5)]


def test_a_listener_hears_only_its_own_thread_and_block():
    heard = []
    with listening(heard.append), ThreadPoolExecutor(1) as pool:
        assert pool.submit(lambda: list(tracked("ab", "another's"))).result() == ["a", "b"]
    assert list(tracked("ab", "later")) == ["a", "b"]
    assert heard == []
