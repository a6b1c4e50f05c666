"""The stage from afar: a 100 ms round trip and 20 Mbit/s. Name parts to run only those:

python -m benchmarks.latency [race] [pages] [lessons] [visits] [playback]
"""

import statistics
import sys

from playwright.sync_api import Browser, Locator, Page

from benchmarks.harness import LAPTOP, OBVIOUS, chromium, serve, settle
from benchmarks.relay import Relay, relay
from benchmarks.timing import print_table
from logreg.lessons.files import all_lessons

PRESSES, PRESSES_EACH = 20, 4
PAUSE_MS = 800  # Between presses.
LIVE_PAGES = ("/", "/boundary", "/optimizers", "/regularization", "/evaluate")

# One probe for both apps: from the key event until enough charts hold other shapes, and that
# frame has been painted. The confusion matrix may rightly stay as it was.
PROBE = """(needed) => {
  const shapes = () => [...document.querySelectorAll('.js-plotly-plot')].map((plot) =>
    [...plot.querySelectorAll('.cartesianlayer .trace path, .contour path')]
      .map((path) => path.getAttribute('d') + path.getAttribute('transform')).join());
  const before = shapes();
  window.moved = new Promise((resolve) => addEventListener('keydown', ({ timeStamp }) => {
    const check = () => {
      const now = shapes();
      const changed = now.filter((shape, i) => shape && shape !== before[i]).length;
      if (now.length === before.length && changed >= needed) {
        setTimeout(() => resolve(performance.now() - timeStamp));
      } else requestAnimationFrame(check);
    };
    requestAnimationFrame(check);
  }, { once: true, capture: true }));
}"""

# For any stage: until it shows the results of the new settings, and they have been painted.
FRESH = """() => {
  window.moved = new Promise((resolve) => addEventListener('keydown', ({ timeStamp }) => {
    const check = () => document.querySelector('.stage').dataset.stale === 'false'
      ? setTimeout(() => resolve(performance.now() - timeStamp)) : requestAnimationFrame(check);
    addEventListener('input', () => requestAnimationFrame(check), { once: true });
  }, { once: true, capture: true }));
}"""

PLAY = """() => new Promise((resolve) => {
  const scrubber = document.querySelector('.playback input');
  const [times, pressed] = [[], performance.now()];
  document.addEventListener('stage-drawn', () => {
    times.push(performance.now());
    const rate = (1000 * (times.length - 1)) / (times.at(-1) - times[0]);
    if (scrubber.value === scrubber.max) resolve([times[0] - pressed, rate]);
  });
  document.querySelector('.playback .main').click();
})"""


def reach_for(page: Page, slider: Locator) -> None:
    slider.focus()
    page.wait_for_timeout(PAUSE_MS)


def press(page: Page, probe: str, key: str = "ArrowRight") -> float:
    """Milliseconds from a key press on the focused slider until the probe is satisfied."""
    page.evaluate(probe, 3)
    page.keyboard.press(key)
    elapsed = page.evaluate("window.moved")
    page.wait_for_timeout(PAUSE_MS)
    return elapsed


def race(browser: Browser, link: Relay) -> None:
    with serve(OBVIOUS) as theirs, relay(theirs) as their_link:
        page, obvious = (browser.new_page(viewport=LAPTOP) for _ in range(2))
        page.goto(link.server.url + "/?learning_rate=0.003")
        settle(page)
        obvious.goto(their_link.server.url + "/?learning_rate=0.003")
        obvious.wait_for_selector(".js-plotly-plot .bars", timeout=120_000)
        obvious.wait_for_timeout(1000)
        before = link.down.carried, their_link.down.carried
        for each in (page, obvious):
            reach_for(each, each.get_by_role("slider", name="Learning rate").first)
        # Each press reaches a rate that nobody has shown yet.
        times = [[press(each, PROBE) for each in (page, obvious)] for _ in range(PRESSES)]
        fast, slow = (statistics.median(column) for column in zip(*times, strict=True))
        sent = [
            f"{(each.down.carried - start) / PRESSES / 1000:.0f} kB"
            for each, start in zip((link, their_link), before, strict=True)
        ]
        for each in (page, obvious):
            each.close()
    rows = [
        ["key press to moved charts", f"{fast:.0f} ms", f"{slow:.0f} ms", f"{slow / fast:.1f}x"],
        ["sent a move, with look-ahead", *sent, ""],
    ]
    print_table([f"{PRESSES} presses", "logreg", "obvious app", "ratio"], rows)


def time_sliders(browser: Browser, link: Relay, paths: dict[str, str], most: int) -> None:
    page, rows = browser.new_page(viewport=LAPTOP), []
    for title, path in paths.items():
        page.goto(link.server.url + path)
        settle(page)
        for slider in page.locator(".control-slider input:enabled").all()[:most]:
            place, last = int(slider.input_value()), int(slider.get_attribute("max") or 0)
            key, before = "ArrowRight" if place <= last / 2 else "ArrowLeft", link.down.carried
            reach_for(page, slider)
            reached = link.down.carried
            times = [press(page, FRESH, key) for _ in range(min(PRESSES_EACH, last // 2))]
            sent = (reached - before) / 1000, (link.down.carried - reached) / len(times) / 1000
            figures = (f"{x:.0f}" for x in (statistics.median(times), max(times), *sent))
            rows.append([f"{title}: {slider.get_attribute('aria-label')}", *figures])
    page.close()
    header = ["key press to fresh results", "median, ms", "slowest, ms"]
    print_table([*header, "kB on reaching for the slider", "kB a move"], rows)


def pages(browser: Browser, link: Relay) -> None:
    time_sliders(browser, link, {path: path for path in LIVE_PAGES}, most=4)


def lessons(browser: Browser, link: Relay) -> None:
    paths = {name: f"/lessons?lesson={name}&predicted={name}.1" for name in all_lessons()[0]}
    time_sliders(browser, link, paths, most=1)


def visits(browser: Browser, link: Relay) -> None:
    context, fetched = browser.new_context(viewport=LAPTOP), []
    for _ in range(2):
        page, before = context.new_page(), link.down.carried
        page.goto(link.server.url)
        settle(page)
        fetched.append(f"{(link.down.carried - before) / 1000:,.0f}")
        page.close()
    print_table(["", "first visit", "second visit"], [["fetched, kB", *fetched]])


def playback(browser: Browser, link: Relay) -> None:
    page, rows = browser.new_page(viewport=LAPTOP), []
    for query in ("", "?rows=train", "?data=wine"):
        page.goto(f"{link.server.url}/{query}")
        settle(page)
        before = link.down.carried
        figures = *page.evaluate(PLAY), (link.down.carried - before) / 1000
        rows.append([f"/{query}", *(f"{figure:.0f}" for figure in figures)])
    page.close()
    print_table(["playback", "Play to first frame, ms", "frames a second", "kB"], rows)


PARTS = {part.__name__: part for part in (race, pages, lessons, visits, playback)}


def main(*names: str) -> None:
    for name in names or PARTS:
        with serve() as server, relay(server) as link, chromium() as browser:
            PARTS[name](browser, link)


if __name__ == "__main__":
    main(*sys.argv[1:])
