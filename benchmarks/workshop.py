"""150 learners in a room work through a lesson, while a real browser shows the teacher's screen.

The learners share 20 Mbit/s and a 100 ms round trip.
"""

import asyncio
import random
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import AsyncExitStack, ExitStack
from typing import Any

import numpy as np
import psutil
from playwright.sync_api import Page

from benchmarks.harness import LAPTOP, Server, chromium, serve
from benchmarks.load import FULL_ROOM, PAUSE, megabytes
from benchmarks.relay import relay
from benchmarks.timing import print_table
from benchmarks.visitor import Visitor

LESSON, TITLE, SLIDER = "03-learning-rate", "The learning rate", "lesson_learning_rate"
THINKING, MOVES, IDLING = 15, 12, 10  # Seconds to predict in, moves each, and seconds at rest.


def open_room(teacher: Page, server: Server) -> str:
    """The query of the room's link, with the teacher's screen on the lesson."""
    teacher.goto(server.url + "/room")
    teacher.get_by_role("button", name="Open a room").click()
    link = teacher.locator("code", has_text="?join=").inner_text()
    teacher.get_by_role("radio", name="Class").click()
    teacher.get_by_role("combobox", name="Activity").click()
    teacher.get_by_role("option", name=TITLE).click()
    teacher.get_by_text("Find a rate that converges").wait_for()
    return link.partition("?")[2]


async def idle_share(server: Server) -> float:
    process = psutil.Process(server.pid)
    process.cpu_percent()
    await asyncio.sleep(IDLING)
    return process.cpu_percent()


async def workshop(server: Server, afar: Server, at_teacher: Callable[..., Any]) -> dict[str, str]:
    query, door = await at_teacher(open_room, server), asyncio.Semaphore(8)
    empty, peak, waits, predicted = await idle_share(server), 0.0, [], []

    async def join(learner: Visitor) -> None:
        async with door:
            await learner.open(query)

    async def work(learner: Visitor) -> None:
        nonlocal peak
        await asyncio.sleep(random.uniform(0, THINKING))
        waits.append(await learner.change({"predicted": f"{LESSON}.{random.randint(1, 3)}"}))
        predicted.append(time.perf_counter())
        await learner.reach_for(SLIDER)
        for _ in range(MOVES):  # Strides up the slider, which reach both goals on the way.
            await asyncio.sleep(random.uniform(0.5, 1.5) * PAUSE)
            waits.append((await learner.slide(SLIDER, random.choice((1, 1, 2, 8, 12)))).shown)
            peak = max(peak, megabytes(server))

    def see_all_predict(teacher: Page) -> float:
        teacher.get_by_text(f"{FULL_ROOM} of {FULL_ROOM}").wait_for(timeout=120_000)
        return time.perf_counter()

    async with AsyncExitStack() as tabs:
        learners = [await tabs.enter_async_context(Visitor(afar, "room")) for _ in range(FULL_ROOM)]
        await asyncio.gather(*map(join, learners))
        await at_teacher(lambda page: page.get_by_role("button", name="Bring everyone").click())
        started = time.perf_counter()
        await asyncio.gather(*(learner.follow() for learner in learners))
        brought = time.perf_counter() - started
        seen = at_teacher(see_all_predict)
        outcomes = await asyncio.gather(*map(work, learners), return_exceptions=True)
        lag, resting = await seen - max(predicted), await idle_share(server)
    median, most = 1000 * np.percentile(waits, [50, 95])
    return {
        "Answers, and errors": f"{len(waits):,}, {sum(each is not None for each in outcomes)}",
        "Wait for an answer: median, 95%": f"{median:.0f} ms, {most:.0f} ms",
        "Server's memory at its peak": f"{peak:.0f} MB",
        "Teacher's screen behind the last prediction": f"{lag:.1f} s",
        "Bringing everyone to the lesson": f"{brought:.1f} s",
        "Share of a core at rest: empty room, full room": f"{empty:.0f}%, {resting:.0f}%",
    }


def main() -> None:
    random.seed(0)
    # Playwright's calls block, and must all come from one thread.
    with serve() as server, relay(server) as link, ThreadPoolExecutor(1) as thread:
        browser = ExitStack()
        teacher = thread.submit(lambda: browser.enter_context(chromium()).new_page(viewport=LAPTOP))

        def at_teacher(action: Callable[..., Any], *arguments: Any) -> asyncio.Future:
            return asyncio.wrap_future(thread.submit(action, teacher.result(), *arguments))

        try:
            figures = asyncio.run(workshop(server, link.server, at_teacher))
        finally:
            thread.submit(browser.close).result()
    print_table([f"{FULL_ROOM} learners in a room", ""], figures.items())


if __name__ == "__main__":
    main()
