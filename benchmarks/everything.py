"""Every page's first paint and main interaction, and every public function, at four sizes."""

import io
import statistics
import time
import warnings
from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
from playwright.sync_api import Browser, Page

from benchmarks.harness import LAPTOP, LOGREG, OBVIOUS, chromium, go_to, serve, settle, upload
from benchmarks.tables import SIZES, table_csv
from benchmarks.timing import in_new_process, print_table, usage

Size = tuple[int, bool] | None

# From an input event until a stage has drawn a new answer, and that frame has been painted.
ANSWER = """() => {
  window.answered = new Promise((resolve) => {
    let began;
    for (const type of ['keydown', 'pointerdown']) {
      addEventListener(type, (event) => (began = event.timeStamp), { capture: true });
    }
    addEventListener('stage-drawn', () => began && requestAnimationFrame(() =>
      setTimeout(() => resolve(performance.now() - began))));
  });
}"""


def slide(name: str, page: Page) -> None:
    page.get_by_role("slider", name=name).press("ArrowRight")


def step_up(page: Page) -> None:
    page.get_by_role("spinbutton").first.press("ArrowUp")


def next_option(label: str, page: Page) -> None:
    page.get_by_role("combobox", name=label).first.click()
    page.locator("[role=option]:not([aria-selected=true])").first.click()


def pick(label: str, page: Page) -> None:
    page.get_by_role("radio", name=label).click()


def sliders(*names: str) -> dict[str, Callable[[Page], None]]:
    return {name.lower(): partial(slide, name) for name in names}


INTERACTIONS: dict[str, dict[str, Callable[[Page], None]]] = {
    "Playground": sliders("Lambda"),
    "Boundary": sliders("Lambda", "Degree"),
    "Optimizers": sliders("Learning rate", "Lambda"),
    "Regularization": sliders("Lambda"),
    "Lessons": sliders("Weight"),
    "Evaluate": sliders("Threshold"),
    "Interpret": {"why this prediction?": partial(pick, "Why this prediction?")},
    "Predict": {"edit a value": step_up},
    "Data": {
        "plot a feature": partial(next_option, "Feature to plot"),
        "open the curves": partial(pick, "Curves and interactions"),
        "bend a column": partial(pick, "Spline"),
    },
}


def answer_ms(page: Page, interact: Callable[[Page], None]) -> float:
    page.evaluate(ANSWER)
    interact(page)
    page.wait_for_function("answered", timeout=120_000)
    elapsed = page.evaluate("answered")
    settle(page, 120_000)
    page.wait_for_timeout(500)
    return elapsed


def time_pages(browser: Browser, size: Size) -> dict[str, str]:
    cells = {}
    with serve() as server, usage(server.pid) as whole:
        page = browser.new_page(viewport=LAPTOP)
        page.goto(server.url + "/data?predicted=01-probability.1")
        settle(page)
        if size:
            content = table_csv(size[0], mixed=size[1])
            with usage() as used:
                upload(page, "table.csv", content, 300_000)
        cells["upload"] = f"{1000 * used.seconds:,.0f}" if size else "–"
        for title, actions in INTERACTIONS.items():
            with usage() as used:
                go_to(page, title)
            cells[f"{title}: first paint"] = f"{1000 * used.seconds:,.0f}"
            page.wait_for_timeout(500)
            for action, interact in actions.items():
                repeats = 1 if getattr(interact, "func", None) is pick else 5
                times = [answer_ms(page, interact) for _ in range(repeats)]
                cells[f"{title}: {action}"] = f"{statistics.median(times):,.0f}"
        page.close()
    return cells | {"the server's peak, MB": f"{whole.peak_mb:,.0f}"}


def time_functions(size: Size) -> dict[str, str]:
    from logreg import LogisticRegression, analyze, fit_model, load_model, read_table
    from logreg.data.builtin import built_in
    from logreg.experiment import run_experiment
    from logreg.export.model import model_of
    from logreg.model.file import model_json
    from logreg.ui.state import EXPERIMENT
    from logreg.workspace.file import open_work, work_bytes
    from logreg.workspace.shelf import Shelf
    from logreg.workspace.tables import File, Table
    from logreg.workspace.value import Workspace

    warnings.simplefilter("ignore")
    if size:
        content = table_csv(size[0], mixed=size[1])
    else:
        content = built_in("breast_cancer").frame.to_csv(index=False).encode()
    shelf, table = Shelf(), Table.open(File("table.csv", content))
    dataset, exact = table.dataset, EXPERIMENT.parse({"solver": "exact"})
    work = Workspace({"data": "upload"}, shelf.add_table(table))
    saved_work = work_bytes(work, shelf)
    bent, crossed, other = (f"`{name}`" for name in dataset.features[:3])
    formula = f"{dataset.target} ~ ns({bent}, 4) + {crossed} * {other}"
    train, saved = run_experiment(dataset, exact).design.train, model_json(model_of(dataset, exact))
    fitted, model = LogisticRegression().fit(train.X, train.y), load_model(io.BytesIO(saved))
    calls: dict[str, Callable[[], object]] = {
        "read_table": lambda: read_table(io.BytesIO(content)),
        "fit, exact": lambda: LogisticRegression().fit(train.X, train.y),
        "fit, L1": lambda: LogisticRegression(l1_ratio=1).fit(train.X, train.y),
        "fit, gd, 100 iterations": lambda: LogisticRegression("gd", 0.1, 100).fit(train.X, train.y),
        "predict_proba": lambda: fitted.predict_proba(train.X),
        "analyze": lambda: analyze(dataset.frame, dataset.target),
        "analyze, a spline and an interaction": lambda: analyze(dataset.frame, formula),
        "fit_model": lambda: fit_model(dataset.frame, dataset.target),
        "Save work": lambda: work_bytes(work, shelf),
        "Open work": lambda: open_work(saved_work, Shelf()),
        "load_model": lambda: load_model(io.BytesIO(saved)),
        "its predict_proba": lambda: model.predict_proba(dataset.frame),
    }
    cells = {}
    for name, call in calls.items():
        runs = []
        for _ in range(3):
            with usage() as used:
                call()
            runs.append((1000 * used.seconds, used.peak_mb - used.start_mb))
        milliseconds, megabytes = np.array(runs).T
        cells[name] = f"{np.median(milliseconds):,.1f} ({megabytes.max():,.0f})"
    return cells


def start_to_chart(browser: Browser, command: Sequence[str]) -> float:
    page, started = browser.new_page(viewport=LAPTOP), time.perf_counter()
    with serve(command) as server:
        page.goto(server.url)
        page.wait_for_selector(".js-plotly-plot .trace path", state="attached")
        elapsed = time.perf_counter() - started
        page.close()
    return elapsed


def _print_columns(title: str, columns: list[dict[str, str]]) -> None:
    print_table([title, *SIZES], [[row, *(each[row] for each in columns)] for row in columns[0]])


def main() -> None:
    with chromium() as browser:
        starts = [[start_to_chart(browser, app) for app in (LOGREG, OBVIOUS)] for _ in range(5)]
        row = ["median of 5, s", *(f"{seconds:.2f}" for seconds in np.median(starts, axis=0))]
        print_table(["server start to first chart", "logreg", "obvious app"], [row])
        _print_columns("pages, ms", [time_pages(browser, size) for size in SIZES.values()])
    functions = [in_new_process(time_functions, size) for size in SIZES.values()]
    _print_columns("functions, ms (extra peak MB)", functions)


if __name__ == "__main__":
    main()
