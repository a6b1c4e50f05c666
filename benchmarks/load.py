"""A room of visitors who share 20 Mbit/s and a 100 ms round trip. Name parts to run only those:

python -m benchmarks.load [arrival] [room] [largest] [memory] [neighbours]
"""

import asyncio
import random
import sys
import time
from collections.abc import Awaitable, Callable, Coroutine, Sequence
from dataclasses import dataclass
from functools import partial
from importlib.resources import files
from typing import TypeVar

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
from benchmarks.relay import Relay, relay
from benchmarks.tables import table_csv
from benchmarks.timing import print_table
from benchmarks.visitor import Move, Visitor
from logreg.settings import Settings
from logreg.settings.kinds import Numeric, kinds_of
from logreg.ui.stage.assets import PLOTLY

T = TypeVar("T")

APPS = {"logreg": LOGREG, "obvious app": OBVIOUS}
ROOM, FULL_ROOM, PAUSE, SESSION = 50, 150, 3.0, 30
HALF_A_SECOND, ALLOWANCE_MB = 0.5, 690
SIZES = {"logreg": (50, 100, 150, 200, 250, 300, 400), "obvious app": (1, 2, 3, 4, 5, 10, 20)}
SLIDERS = ("learning_rate", "iterations", "lam")
OBVIOUS_RANGES = {"learning_rate": (0.001, 1.0), "iterations": (1, 10_000), "lam": (0.0, 100.0)}


def megabytes(server: Server) -> float:
    """The resident memory of the server and its worker."""
    process = psutil.Process(server.pid)
    return sum(each.memory_info().rss for each in (process, *process.children())) / 2**20


def new_rate() -> float:
    """Practically never the same twice, so that no answer comes from a cache."""
    return 10 ** random.uniform(-2.9, -0.1)


def plotly_path(visitor: Visitor) -> str:
    if visitor.stage:
        return f"/component/logreg.ui.stage.assets.plotly/{PLOTLY}"
    scripts = (files("streamlit") / "static/static/js").iterdir()
    return "/static/js/" + next(js.name for js in scripts if js.name.startswith("PlotlyChart."))


async def arrive(server: Server, count: int) -> float:
    """Seconds until everyone has four charts, and the library that draws them."""

    async def one() -> None:
        async with Visitor(server) as visitor:
            await visitor.open(f"learning_rate={new_rate()}")
            assert visitor.view["scene"] if visitor.stage else visitor.charts == 4
            await visitor.fetch(plotly_path(visitor))

    started = time.perf_counter()
    await asyncio.gather(*(one() for _ in range(count)))
    return time.perf_counter() - started


class Hand:
    """Moves a slider a stop at a time. One time in four, it takes a slider and a way at random."""

    def __init__(self, visitor: Visitor, sliders: Sequence[str]) -> None:
        self.visitor, self.sliders = visitor, sliders
        self.name, self.way = random.choice(sliders), random.choice((-1, 1))
        self.values = {name: getattr(Settings, name) for name in sliders}

    async def choose(self, *, first: bool = False) -> None:
        if first or random.random() < 0.25:
            self.name, self.way = random.choice(self.sliders), random.choice((-1, 1))
            if self.visitor.stage:
                await self.visitor.reach_for(self.name)

    async def move(self) -> Move:
        if self.visitor.stage:
            return await self.visitor.slide(self.name, self.way)
        kind, (low, high) = kinds_of(Settings)[self.name], OBVIOUS_RANGES[self.name]
        assert isinstance(kind, Numeric)
        stops = [stop for stop in kind.stops if low <= stop <= high]
        place = stops.index(self.values[self.name])
        place += self.way if 0 <= place + self.way < len(stops) else -self.way
        self.values[self.name] = stops[place]
        return await self.visitor.slide_obvious(kind.label, stops[place])


@dataclass(frozen=True)
class Room:
    moves: list[Move]
    errors: int
    peak_mb: float
    megabits: float  # A second, from the server.

    def milliseconds(self, of: str, *percents: float) -> list[str]:
        times = [getattr(move, of) for move in self.moves] or [np.nan]
        return [f"{1000 * each:,.0f}" for each in np.percentile(times, percents)]

    @property
    def holds(self) -> bool:
        quick = np.percentile([move.shown for move in self.moves] or [np.nan], 95) <= HALF_A_SECOND
        return bool(quick and not self.errors and self.peak_mb < ALLOWANCE_MB)


async def fill_room(
    link: Relay, count: int, seconds: float, sliders: Sequence[str] = SLIDERS
) -> Room:
    moves, peak, carried = [], megabytes(link.server), 0
    seated, door = asyncio.Barrier(count), asyncio.Semaphore(8)

    async def one() -> None:
        nonlocal peak, carried
        async with Visitor(link.server) as visitor:
            async with door:
                await visitor.open("")
                hand = Hand(visitor, sliders)
                await hand.choose(first=True)
            await asyncio.wait_for(seated.wait(), 120)
            carried = carried or link.down.carried
            due = time.monotonic() + random.uniform(0, PAUSE)
            end = time.monotonic() + seconds
            while max(due, time.monotonic()) < end:
                await asyncio.sleep(due - time.monotonic())
                moves.append(await hand.move())
                await hand.choose()
                peak, due = max(peak, megabytes(link.server)), due + PAUSE

    outcomes = await asyncio.gather(*(one() for _ in range(count)), return_exceptions=True)
    errors = sum(outcome is not None for outcome in outcomes)
    return Room(moves, errors, peak, (link.down.carried - carried) * 8e-6 / seconds)


async def warm(app: str, part: Callable[[Server], Awaitable[T]]) -> T:
    with serve(APPS[app]) as server:
        await arrive(server, 1)
        return await part(server)


async def room_of(app: str, count: int, seconds: float, sliders: Sequence[str] = SLIDERS) -> Room:
    async def part(server: Server) -> Room:
        with relay(server) as link:
            return await fill_room(link, count, seconds, sliders)

    return await warm(app, part)


async def arrival() -> None:
    """On bare loopback, since a room's first downloads would otherwise time only the link."""

    async def part(server: Server) -> list:
        return [await arrive(server, ROOM) for _ in range(3)]

    ours, theirs = [np.median(await warm(app, part)) for app in APPS]
    row = [f"{ROOM} links at once", f"{ours:.2f} s", f"{theirs:.2f} s", f"{theirs / ours:.1f}x"]
    print_table(["all served, median of 3", *APPS, "ratio"], [row])


async def room() -> None:
    rows = []
    for title, sliders in (("learning rate", SLIDERS[:1]), ("three sliders", SLIDERS)):
        result = await room_of("logreg", FULL_ROOM, SESSION, sliders)
        kept = np.mean([not move.shown for move in result.moves])
        times = result.milliseconds("shown", 95) + result.milliseconds("answered", 50, 95)
        sizes = f"{result.megabits:.1f}", f"{result.peak_mb:.0f}"
        rows.append([title, len(result.moves), result.errors, f"{kept:.0%}", *times, *sizes])
    header = [f"{FULL_ROOM} visitors, {SESSION} s", "moves", "errors", "already in the browser"]
    header += ["shown 95%, ms", "server's answer: median", "95%", "Mbit/s", "MB"]
    print_table(header, rows)


async def largest() -> None:
    rows = []
    for app, sizes in SIZES.items():
        low, high = -1, len(sizes)  # By bisection: sizes[low] holds, and sizes[high] does not.
        while high - low > 1:
            middle = (low + high) // 2
            holds = (await room_of(app, sizes[middle], 24)).holds
            low, high = (middle, high) if holds else (low, middle)
        rows.append([app, sizes[low] if low >= 0 else 0, [*sizes, "–"][high]])
    print_table(["largest room on three sliders, 24 s a trial", "holds", "fails"], rows)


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
                        await visitor.change({"learning_rate": repr(new_rate())})
                    if await quarter.wait() == 0:
                        readings.append(megabytes(server))

        await asyncio.gather(*(one() for _ in range(ROOM)))
        content = table_csv(1_000_000, mixed=False)
        readings.append(await asyncio.to_thread(bring_a_table, server, content))
        return [f"{mb:,.0f}" for mb in readings]

    header = ["MB at the start", "500 moves", "1,000", "1,500", "2,000"]
    print_table([*header, "then a million-row table"], [await warm("logreg", part)])


async def neighbours() -> None:
    content = table_csv(1_000_000, mixed=False)

    async def longest_run(server: Server) -> None:
        async with Visitor(server) as hog:
            await hog.open("solver=sgd&batch_size=1&iterations=10000")

    async def large_upload(server: Server) -> None:
        await asyncio.to_thread(bring_a_table, server, content)

    async def beside(hog: Callable[[Server], Coroutine], server: Server) -> list:
        hogging = asyncio.create_task(hog(server))
        with relay(server) as link:
            result = await fill_room(link, 20, 18)
        hogging.cancel()
        times = result.milliseconds("answered", 50, 95, 100)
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
