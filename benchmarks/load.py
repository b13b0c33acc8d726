"""A lecture hall of visitors, against a server that this script starts on loopback.

Each visitor speaks Streamlit's protocol, so a time runs from the request to the end of the script,
and leaves out the browser. Every run is bounded in visitors and seconds. Part of speed.py.

For a longer run: python benchmarks/load.py SECONDS
"""

import asyncio
import random
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlencode

import numpy as np

from timing import header, row, yardstick

# isort: split
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import ClientConnection, connect

from dashboard import running_server

VISITORS, PAUSE, MOST_SECONDS = 30, 3.0, 900
DRAG = PAUSE / 3
"""Seconds of dragging before each change, so that ten visitors are dragging at any time."""
LESSON = ("lessons", "lesson=cells&at=criterion")
HEADER = {"X-Densitylab": "scene"}
SLIDERS = {"kappa": ("u", 1e-4, 100), "windows": ("s", 0.1, 16)}
HEAVY_STUDY = ("coverage", "samples=500&seed=5")


def change(rng: random.Random) -> tuple[str, str]:
    """A page and settings that nobody has asked for before, at the default n and d ≤ 2."""
    seeded, d = f"seed={rng.randrange(10**9)}", rng.choice([1, 2])
    return rng.choice(
        [
            ("kappa", f"d={d}&u={rng.uniform(0.001, 1):.6f}"),
            ("windows", f"s={rng.uniform(0, 16):.6f}"),
            ("partition", f"d={d}&{seeded}"),
            ("estimator", f"d={d}&{seeded}"),
            ("duel", seeded),
            ("confidence", f"d={d}&{seeded}"),
        ]
    )


def visitor(address: str) -> connect:
    stream = address.replace("http", "ws", 1) + "/_stcore/stream"
    return connect(stream, subprotocols=["streamlit"], max_size=None, proxy=None, open_timeout=60)


async def request(socket: ClientConnection, page: str, query: str) -> float:
    """Milliseconds until the page's script has run to its end, having sent a chart."""
    message, start, charts = BackMsg(), time.perf_counter(), 0
    message.rerun_script.page_name, message.rerun_script.query_string = page, query
    message.rerun_script.is_history_navigation = True  # or the session would keep its own address
    await socket.send(message.SerializeToString())
    while True:
        answer = ForwardMsg.FromString(await socket.recv())
        element = answer.delta.new_element
        assert not element.HasField("exception"), element.exception.message
        charts += "chart" in element.bidi_component.component_name
        if answer.HasField("script_finished") and answer.script_finished == 0:
            assert charts, f"{page}?{query} sent no chart."
            return 1e3 * (time.perf_counter() - start)


async def once(address: str, page: str, query: str) -> float:
    start = time.perf_counter()
    async with visitor(address) as socket:
        await request(socket, page, query)
    return 1e3 * (time.perf_counter() - start)


def drag(address: str, page: str, query: str, rng: random.Random) -> int:
    """Ask for one new scene after another, as a held slider does. Give their number."""
    name, low, high = SLIDERS.get(page, ("n", 50, 100_000))
    due, count = time.perf_counter() + DRAG, 0
    with closing(HTTPConnection(address.removeprefix("http://"))) as connection:
        while time.perf_counter() < due:
            value = low * (high / low) ** rng.random()
            changes = f"{name}={round(value) if name == 'n' else value}"
            asked = {"link": f"{page}?{query}", "changes": changes, "pictures": "main,other"}
            connection.request("GET", f"/scene.json?{urlencode(asked)}", headers=HEADER)
            reply = connection.getresponse()
            count += b'"pictures"' in reply.read()
            assert reply.status == 200
    return count


async def busy_hall(address: str, seconds: float, scenes: list[int] | None = None) -> list[float]:
    """With `scenes`, each change follows a drag, whose count of scenes is added to that list."""

    async def student(rng: random.Random) -> list[float]:
        times, due = [], time.perf_counter() + rng.uniform(0, PAUSE)
        async with visitor(address) as socket:
            for _ in range(int(seconds / PAUSE)):
                await asyncio.sleep(max(0, due - time.perf_counter()))
                chosen = change(rng)
                if scenes is not None:
                    scenes.append(await asyncio.to_thread(drag, address, *chosen, rng))
                times.append(await request(socket, *chosen))
                due += PAUSE
        return times

    students = [student(random.Random()) for _ in range(VISITORS)]
    return [each for times in await asyncio.gather(*students) for each in times]


def megabytes(pid: int) -> float:
    """The server's resident memory, on Linux."""
    return int(Path(f"/proc/{pid}/statm").read_text().split()[1]) * 4096 / 1e6


async def scenarios(address: str, pid: int, seconds: float) -> None:
    def report(name: str, times: list[float]) -> None:
        row(name, len(times), *np.percentile(times, [50, 95, 100]).tolist(), megabytes(pid))

    asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor(VISITORS))
    rng = random.Random(0)
    for _ in range(40):
        await once(address, *change(rng))
    header("scenario", "requests", "median ms", "p95 ms", "slowest ms", "server MB")
    crowd = await asyncio.gather(*(once(address, *LESSON) for _ in range(100)))
    report("100 visitors open one lesson link together", crowd)
    for part in ("first", "second"):
        times = await busy_hall(address, seconds / 2)
        report(f"{VISITORS} visitors, a change every {PAUSE:g} s: {part} {seconds / 2:g} s", times)
    for part in ("first", "second"):
        scenes: list[int] = []
        times = await busy_hall(address, seconds / 2, scenes)
        pace = f"{np.mean(scenes) / DRAG:.0f} scenes a second each"
        report(f"the same, ten of them dragging ({pace}): {part} {seconds / 2:g} s", times)
    study = asyncio.create_task(once(address, *HEAVY_STUDY))
    report(
        "with no dragging, for 12 s, while another runs a long study", await busy_hall(address, 12)
    )
    study.cancel()


def main(seconds: float = 60) -> None:
    seconds = min(seconds, MOST_SECONDS)
    print(yardstick())
    with running_server() as (address, process):
        asyncio.run(asyncio.wait_for(scenarios(address, process.pid, seconds), 4 * seconds + 180))


if __name__ == "__main__":
    main(float(sys.argv[1]) if len(sys.argv) > 1 else 60)
