"""The two places in the app that fit many models for one picture, timed in a browser."""

import statistics
import time
from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd
from playwright.sync_api import Page

from benchmarks.harness import LAPTOP, chromium, serve, settle, upload
from benchmarks.timing import print_table

SHAPES = ("blobs", "moons", "xor", "spirals")
DRAWN = "window.drawn = false; addEventListener('stage-drawn', () => (window.drawn = true)); 0"


def ten_classes() -> bytes:
    """1,500 rows of 110 features."""
    rng = np.random.default_rng(7)
    X = rng.normal(size=(1500, 110)) + 0.5 * rng.normal(size=(1500, 1))
    z = X @ rng.normal(size=(110, 10)) * 0.3 + rng.gumbel(size=(1500, 10))
    frame = pd.DataFrame(X.round(4)).add_prefix("x")
    return frame.assign(label=[f"c{k}" for k in z.argmax(axis=1)]).to_csv(index=False).encode()


def regularization(page: Page, url: str) -> list[list[str]]:
    page.goto(url + "/data")
    settle(page)
    upload(page, "table.csv", ten_classes())
    started = time.perf_counter()
    page.get_by_role("link", name="Regularization", exact=True).first.click()
    page.wait_for_function("document.title.startsWith('Regularization')")
    page.wait_for_selector(".stage .progress .trace path", state="attached")
    first = time.perf_counter() - started
    page.get_by_text("predicts best").first.wait_for(timeout=300_000)
    settle(page)
    return [
        ["Regularization, 1,500 x 110, 10 classes: first picture", f"{first:.2f}", "2"],
        ["All its charts", f"{time.perf_counter() - started:.2f}", "15"],
    ]


def lesson_ten(page: Page, url: str) -> list[list[str]]:
    page.goto(url + "/lessons?lesson=10-when-to-use-it&predicted=10-when-to-use-it.1")
    settle(page)

    def seconds(change: Callable[[], object]) -> float:
        page.evaluate(DRAWN)
        started = time.perf_counter()
        change()
        page.wait_for_function("drawn")
        settle(page)
        return time.perf_counter() - started

    points, degree = page.get_by_label("Points"), page.get_by_role("slider", name="Degree")
    shapes = [seconds(partial(points.select_option, name)) for name in SHAPES]
    degrees = [seconds(partial(degree.press, "ArrowRight")) for _ in range(5)]
    return [
        ["Lesson 10: new points, median", f"{statistics.median(shapes):.2f}", "0.5"],
        ["Lesson 10: a higher degree, median", f"{statistics.median(degrees):.2f}", "0.5"],
    ]


def main() -> None:
    with chromium() as browser, serve() as server:
        page = browser.new_page(viewport=LAPTOP)
        rows = lesson_ten(page, server.url) + regularization(page, server.url)
    print_table(["wait", "seconds", "goal"], rows)


if __name__ == "__main__":
    main()
