"""A room of visitors on loopback, against the obvious app. Name parts to run only those:

python -m benchmarks.load [arrival] [room] [largest] [memory] [neighbours]
"""

import asyncio
import random
import sys
import time
from collections.abc import Awaitable, Callable, Coroutine
from dataclasses import dataclass
from functools import partial
from importlib.resources import files

import numpy as np
import psutil

from benchmarks.harness import (
    LAPTOP,
    LOGREG,
    OBVIOUS,
    Server,
    chromium,
    go_to,
    serve,
    settle,
    upload,
)
from benchmarks.tables import table_csv
from benchmarks.timing import print_table
from benchmarks.visitor import Visitor

APPS = {"logreg": LOGREG, "obvious app": OBVIOUS}
ROOM, PAUSE, SESSION = 50, 3.0, 120
HALF_A_SECOND, ALLOWANCE_MB = 0.5, 690
SIZES = (1, 2, 3, 4, 5, 10, 15, 20, 25, 30, 40, 50, 60, 70, 80, 100, 120, 160, 200)


def megabytes(server: Server) -> float:
    return psutil.Process(server.pid).memory_info().rss / 2**20


def new_rate() -> float:
    """Practically never the same twice, so that no answer comes from a cache."""
    return 10 ** random.uniform(-2.9, -0.1)


def plotly_path(visitor: Visitor) -> str:
    if visitor.stage:
        return "/component/logreg.ui.stage.assets.plotly/plotly.js.gz"
    scripts = (files("streamlit") / "static/static/js").iterdir()
    return "/static/js/" + next(js.name for js in scripts if js.name.startswith("PlotlyChart."))


async def arrive(server: Server, count: int) -> float:
    """Seconds until everyone has four charts, and the library that draws them."""

    async def one() -> None:
        async with Visitor(server) as visitor:
            await visitor.open(f"learning_rate={new_rate()}")
            assert visitor.charts == 4
            await visitor.fetch(plotly_path(visitor))

    started = time.perf_counter()
    await asyncio.gather(*(one() for _ in range(count)))
    return time.perf_counter() - started


@dataclass(frozen=True)
class Room:
    answers: list[float]
    errors: int
    peak_mb: float

    @property
    def holds(self) -> bool:
        quick = np.percentile(self.answers or [np.inf], 95) <= HALF_A_SECOND
        return bool(quick and not self.errors and self.peak_mb < ALLOWANCE_MB)


async def fill_room(server: Server, count: int, seconds: float) -> Room:
    answers, peak = [], megabytes(server)
    seated, door = asyncio.Barrier(count), asyncio.Semaphore(2)

    async def one() -> None:
        nonlocal peak
        async with Visitor(server) as visitor:
            async with door:
                await visitor.open("")
            await asyncio.wait_for(seated.wait(), 120)
            due = time.monotonic() + random.uniform(0, PAUSE)
            end = time.monotonic() + seconds
            while max(due, time.monotonic()) < end:
                await asyncio.sleep(due - time.monotonic())
                answers.append(await visitor.move(new_rate()))
                peak, due = max(peak, megabytes(server)), due + PAUSE

    outcomes = await asyncio.gather(*(one() for _ in range(count)), return_exceptions=True)
    return Room(answers, sum(outcome is not None for outcome in outcomes), peak)


async def warm(app: str, part: Callable[[Server], Awaitable[list]]) -> list:
    with serve(APPS[app]) as server:
        await arrive(server, 1)
        return await part(server)


async def arrival() -> None:
    async def part(server: Server) -> list:
        return [await arrive(server, ROOM) for _ in range(3)]

    ours, theirs = [np.median(await warm(app, part)) for app in APPS]
    row = [f"{ROOM} links at once", f"{ours:.2f} s", f"{theirs:.2f} s", f"{theirs / ours:.1f}x"]
    print_table(["all served, median of 3", *APPS, "ratio"], [row])


async def room() -> None:
    async def part(server: Server) -> list:
        result = await fill_room(server, ROOM, SESSION)
        times = [f"{1000 * t:,.0f}" for t in np.percentile(result.answers, [50, 95])]
        return [len(result.answers), result.errors, *times, f"{result.peak_mb:.0f}"]

    header = [f"{ROOM} visitors, {SESSION} s", "answers", "errors", "median, ms", "95%, ms", "MB"]
    print_table(header, [[app, *await warm(app, part)] for app in APPS])


async def largest() -> None:
    async def holds(app: str, count: int) -> bool:
        async def part(server: Server) -> list:
            return [(await fill_room(server, count, 24)).holds]

        return (await warm(app, part))[0]

    rows = []
    for app in APPS:
        low, high = -1, len(SIZES)  # By bisection: SIZES[low] holds, and SIZES[high] does not.
        while high - low > 1:
            middle = (low + high) // 2
            low, high = (middle, high) if await holds(app, SIZES[middle]) else (low, middle)
        rows.append([app, SIZES[low] if low >= 0 else 0, [*SIZES, "–"][high]])
    print_table(["largest room, 24 s a trial", "holds", "fails"], rows)


def bring_a_table(server: Server, content: bytes) -> float:
    """Upload it in a real browser and use it. Returns the server's megabytes at the end."""
    with chromium() as browser:
        page = browser.new_page(viewport=LAPTOP)
        page.goto(server.url + "/data")
        settle(page)
        upload(page, "table.csv", content)
        for title in ("Playground", "Evaluate", "Interpret"):
            go_to(page, title)
        return megabytes(server)


async def memory() -> None:
    async def part(server: Server) -> list:
        readings = [megabytes(server)]
        quarter = asyncio.Barrier(ROOM)

        async def one() -> None:
            async with Visitor(server) as visitor:
                await visitor.open("")
                for _ in range(4):
                    for _ in range(500 // ROOM):
                        await visitor.move(new_rate())
                    if await quarter.wait() == 0:
                        readings.append(megabytes(server))

        await asyncio.gather(*(one() for _ in range(ROOM)))
        content = table_csv(1_000_000, mixed=False)
        readings.append(await asyncio.to_thread(bring_a_table, server, content))
        await asyncio.sleep(150)  # Streamlit keeps a session for two minutes, for a reconnection.
        return [f"{mb:,.0f}" for mb in [*readings, megabytes(server)]]

    header = ["MB at the start", "500 moves", "1,000", "1,500", "2,000"]
    header += ["then a million-row table", "150 s after all have left"]
    print_table(header, [await warm("logreg", part)])


async def neighbours() -> None:
    content = table_csv(1_000_000, mixed=False)

    async def longest_run(server: Server) -> None:
        async with Visitor(server) as hog:
            await hog.open("solver=sgd&batch_size=1&iterations=10000")

    async def large_upload(server: Server) -> None:
        await asyncio.to_thread(bring_a_table, server, content)

    async def beside(hog: Callable[[Server], Coroutine], server: Server) -> list:
        hogging = asyncio.create_task(hog(server))
        result = await fill_room(server, 20, 18)
        hogging.cancel()
        times = [f"{1000 * t:,.0f}" for t in np.percentile(result.answers, [50, 95, 100])]
        return [hog.__name__.replace("_", " "), result.errors, *times]

    header = ["20 visitors beside the", "errors", "median, ms", "95%, ms", "slowest, ms"]
    rows = [await warm("logreg", partial(beside, hog)) for hog in (longest_run, large_upload)]
    print_table(header, rows)


PARTS = {part.__name__: part for part in (arrival, room, largest, memory, neighbours)}


def main(*names: str) -> None:
    random.seed(0)
    for name in names or PARTS:
        asyncio.run(PARTS[name]())


if __name__ == "__main__":
    main(*sys.argv[1:])
