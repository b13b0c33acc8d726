"""What the speed benchmarks share: a stopwatch, Markdown rows, and the settings to try."""

import statistics
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from threadpoolctl import threadpool_limits

from densitylab.views.base import Study, View
from densitylab.views.registry import VIEWS

sys.path.append(str(Path(__file__).parents[1] / "tests"))  # for `dashboard`


def milliseconds(task: Callable[[], object], repeats: int = 1) -> float:
    """The median wall-clock time."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        task()
        times.append(1e3 * (time.perf_counter() - start))
    return statistics.median(times)


def yardstick() -> str:
    """How fast this machine is just now, since a shared one varies severalfold."""
    sizes = iter(range(10_000, 16_000, 500))
    with threadpool_limits(1, user_api="blas"):
        taken = milliseconds(lambda: VIEWS["partition"](n=next(sizes)).run(), repeats=12)
    return f"Yardstick: {taken:.0f} ms"


def header(*titles: str) -> None:
    print()
    row(*titles)
    print("|---" * len(titles) + "|")


def row(*cells: object) -> None:
    texts = [f"{cell:,.0f}" if isinstance(cell, float) else str(cell) for cell in cells]
    print("|", " | ".join(texts), "|", flush=True)


def dimensions(view_type: type[View[Any]]) -> list[int]:
    """1, 2, 3, the largest, and 6, where wavelets cost most, as far as the view allows."""
    highest = view_type.settings()["d"].kind_in(view_type()).high
    return sorted({d for d in (1, 2, 3, 6, highest) if d <= highest})


def is_study(view_type: type[View[Any]]) -> bool:
    return issubclass(view_type, Study)


def every_view() -> Iterator[tuple[type[View[Any]], int]]:
    return ((view_type, d) for view_type in VIEWS.values() for d in dimensions(view_type))
