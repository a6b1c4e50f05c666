"""From a reload to the redrawn page, on an uploaded table of 1,000,000 x 20."""

import statistics
import time

from benchmarks.harness import LAPTOP, chromium, go_to, serve, settle, upload
from benchmarks.tables import table_csv
from benchmarks.timing import print_table

ROWS, ROUNDS = 1_000_000, 3
PAGES = ("Data", "Playground", "Evaluate", "Predict")
PATIENCE = 300_000  # Milliseconds


def main() -> None:
    with serve() as server, chromium() as browser:
        page, uploads = browser.new_page(viewport=LAPTOP), []
        page.on("request", lambda request: request.method == "PUT" and uploads.append(request))
        page.goto(server.url + "/data")

        def reload_seconds(title: str) -> str:
            go_to(page, title)
            seconds = []
            for _ in range(ROUNDS):
                started = time.perf_counter()
                page.reload(wait_until="commit")
                settle(page)
                seconds.append(time.perf_counter() - started)
            return f"{statistics.median(seconds):.2f} s"

        settle(page)
        built_in = [reload_seconds(title) for title in PAGES]
        go_to(page, "Data")
        upload(page, "table.csv", table_csv(ROWS, mixed=False), PATIENCE)
        own = [reload_seconds(title) for title in PAGES]
        page.get_by_role("button", name="Data: table.csv").wait_for()
        assert len(uploads) == 1
    header = ("Page", "Built-in data", f"{ROWS:,} rows")
    print_table(header, zip(PAGES, built_in, own, strict=True))


if __name__ == "__main__":
    main()
