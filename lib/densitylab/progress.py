"""How far a long computation has come. Its loops report, and whoever waits for it may listen."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import NamedTuple


class Progress(NamedTuple):
    """What is being done, in words, and the share of it that is finished."""

    task: str
    done: float


Listener = Callable[[Progress], None]


@dataclass
class _Watch:
    listener: Listener
    task: str = ""
    start: float = 0.0
    width: float = 1.0


_watch: ContextVar[_Watch | None] = ContextVar("watch", default=None)


@contextmanager
def listening(listener: Listener) -> Iterator[None]:
    """Tell `listener` of the steps that this thread takes. What it raises ends the computation."""
    token = _watch.set(_Watch(listener))
    try:
        yield
    finally:
        _watch.reset(token)


@contextmanager
def step(task: str, index: int = 0, count: int = 1) -> Iterator[None]:
    """One of a task's `count` steps. Steps inside it divide its share, and take its name."""
    if (watch := _watch.get()) is None:
        yield
        return
    outer = watch.task, watch.start, watch.width
    watch.task, watch.width = watch.task or task, watch.width / count
    watch.start += index * watch.width
    try:
        watch.listener(Progress(watch.task, watch.start))
        yield
    finally:
        watch.task, watch.start, watch.width = outer


def announce(task: str) -> None:
    """Begin a task whose further steps, if it has any, keep their own names."""
    with step(task):
        pass


def tracked[Item](items: Sequence[Item], task: str) -> Iterator[Item]:
    """The items, each as one step of the task."""
    for index, item in enumerate(items):
        with step(task, index, len(items)):
            yield item
