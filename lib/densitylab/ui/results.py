"""The cache of results. All visitors share it, except for results from a visitor's own file."""

import threading
import time
from collections import OrderedDict
from collections.abc import Callable, Hashable
from functools import partial
from typing import Any

import streamlit as st

from densitylab.errors import InputError
from densitylab.export.captions import command
from densitylab.montecarlo import Stage
from densitylab.progress import Listener, Progress, listening
from densitylab.views.base import Simulation, View
from densitylab.views.codec import result_key
from densitylab.views.words import number

_POLL_SECONDS = 0.1
_GRACE_SECONDS = 0.4
"""Any click ends a visitor's script. This leaves time for the next to ask for the same result."""

MOST_SECONDS = 60


class Shelf[Item]:
    """The items that were last asked for, by key. Any thread may ask."""

    def __init__(self, size: int) -> None:
        self._size = size
        self._items: OrderedDict[Hashable, Item] = OrderedDict()
        self._lock = threading.Lock()

    def get(self, key: Hashable, make: Callable[[], Item]) -> Item:
        """Two who make the same item at once both get the first of them."""
        item = self._items.get(key) or make()
        with self._lock:
            item = self._items.setdefault(key, item)
            self._items.move_to_end(key)
            if len(self._items) > self._size:
                self._items.popitem(last=False)
        return item


def _ignore(progress: Progress) -> None:
    pass


class Computation:
    """One view's stages. Whoever is waiting advances them, so work stops when all have left."""

    def __init__(self, view: View[Any]) -> None:
        _require_within_budget(view)
        self._view = view
        self._stages = view.stages()
        self._latest: Stage[Any] | None = None
        self._refusal: str | None = None
        self._progress: Progress | None = None
        self._last_wanted = 0.0
        self._lock = threading.Lock()

    def latest(self, listener: Listener = _ignore) -> Stage[Any]:
        """The newest stage, computing the first if need be. Raises a stage's InputError.

        A listener raises when its visitor has left. The work then ends, unless another waits.
        """
        while (stage := self._latest) is None or self._refusal is not None:
            if self._refusal is not None:
                raise InputError(self._refusal)
            self.advance(None, listener)
        return stage

    def final(self) -> Stage[Any]:
        while (stage := self.latest()).done < 1:
            self.advance(stage)
        return stage

    def advance(self, seen: Stage[Any] | None, listener: Listener = _ignore) -> None:
        """Compute the stage after `seen`, unless another visitor has done so meanwhile."""
        # Popped when raised: a cycle through its traceback would keep the sample in memory.
        departure: list[BaseException] = []

        def tell_everyone(progress: Progress) -> None:
            self._progress = progress
            if not departure:
                self._last_wanted = time.monotonic()
                try:
                    listener(progress)
                except BaseException as error:
                    departure.append(error)
            elif time.monotonic() > self._last_wanted + _GRACE_SECONDS:
                raise departure.pop()

        while not self._lock.acquire(timeout=_POLL_SECONDS):
            self._last_wanted = time.monotonic()
            if progress := self._progress:
                listener(progress)
        try:
            if self._latest is seen and self._refusal is None:
                with listening(tell_everyone):
                    self._latest = next(self._stages)
        except InputError as error:
            self._refusal = str(error)
        except BaseException:
            self._stages, self._latest = self._view.stages(), None
            raise
        finally:
            self._lock.release()
        if departure:
            raise departure.pop()


_shared: Shelf[Computation] = Shelf(64)


def computation(view: View[Any]) -> Computation:
    key = result_key(view)
    if view.own_file is None:
        return _shared.get(key, partial(Computation, view))
    if key not in st.session_state.get("private", {}):
        st.session_state["private"] = {key: Computation(view)}
    return st.session_state["private"][key]


def forget_private() -> None:
    st.session_state.pop("private", None)


def _require_within_budget(view: View[Any]) -> None:
    if isinstance(view, Simulation) and (seconds := view.seconds()) > MOST_SECONDS:
        raise InputError(
            f"This study could take some {number(seconds / 60, 2)} minutes, which is too long "
            "for a page. Ask for fewer or smaller samples, or run it in a terminal: "
            + command(view)
        )
