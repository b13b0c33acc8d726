"""Pages come before scenes and a study's later stages, since all share one interpreter."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from densitylab.progress import Listener, Progress

_PATIENCE = 3
"""A study waits at most this many times as long as it has worked, so that it always gets on."""

_LONGEST_WAIT = 0.5  # seconds

_QUICK = 1.0
"""A page that has taken this many seconds is heavy itself, and no study waits for it."""

_serving: dict[int, float] = {}
"""By thread, when its page ceases to be quick."""
_changed = threading.Condition()


@contextmanager
def serving() -> Iterator[None]:
    """This thread draws a page that someone is waiting for."""
    with _changed:
        _serving[threading.get_ident()] = time.monotonic() + _QUICK
    try:
        yield
    finally:
        _stand_aside()


def giving_way() -> Listener:
    """This thread's page is drawn. At each further step it waits for those that are not."""
    _stand_aside()
    resumed = time.monotonic()

    def wait(progress: Progress) -> None:
        nonlocal resumed
        let_pages_pass(min(_PATIENCE * (time.monotonic() - resumed), _LONGEST_WAIT))
        resumed = time.monotonic()

    return wait


def let_pages_pass(longest: float = _LONGEST_WAIT) -> None:
    _stand_aside()
    with _changed:
        _changed.wait_for(lambda: max(_serving.values(), default=0) < time.monotonic(), longest)


def _stand_aside() -> None:
    with _changed:
        if _serving.pop(threading.get_ident(), None):
            _changed.notify_all()
