"""Timing and table printing shared by the benchmarks."""

import multiprocessing
import statistics
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TypeVar

import psutil

T = TypeVar("T")


def race(contestants: Mapping[str, Callable[[], object]], rounds: int = 5) -> dict[str, float]:
    """Median seconds each. Contestants take turns, so drift in the machine hits them alike."""
    seconds: dict[str, list[float]] = {name: [] for name in contestants}
    for _ in range(rounds):
        for name, work in contestants.items():
            started = time.perf_counter()
            work()
            seconds[name].append(time.perf_counter() - started)
    return {name: statistics.median(times) for name, times in seconds.items()}


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print Markdown a row at a time, so that a long benchmark shows its progress."""
    print("| " + " | ".join(header) + " |\n|" + "---|" * len(header))
    for row in rows:
        print("| " + " | ".join(map(str, row)) + " |", flush=True)
    print()


@dataclass
class Usage:
    seconds: float = 0.0
    start_mb: float = 0.0
    peak_mb: float = 0.0


@contextmanager
def usage(pid: int | None = None) -> Iterator[Usage]:
    """The block's time, and a process's resident memory during it, sampled every 2 ms."""
    process, done = psutil.Process(pid), threading.Event()
    used = Usage(start_mb=process.memory_info().rss / 2**20)

    def sample() -> None:
        while True:
            used.peak_mb = max(used.peak_mb, process.memory_info().rss / 2**20)
            if done.wait(0.002):
                return

    sampler = threading.Thread(target=sample)
    sampler.start()
    started = time.perf_counter()
    try:
        yield used
    finally:
        used.seconds = time.perf_counter() - started
        done.set()
        sampler.join()


def in_new_process(function: Callable[..., T], *arguments: object) -> T:
    """So that no memory or cache is left over from earlier work."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()
