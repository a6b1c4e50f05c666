"""Key press to moved charts against the obvious app, and the frame rate of playback."""

import statistics

from playwright.sync_api import Page

from benchmarks.harness import LAPTOP, OBVIOUS, chromium, serve, settle
from benchmarks.timing import print_table

PRESSES = 20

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

PLAY = """() => new Promise((resolve) => {
  const scrubber = document.querySelector('.playback input');
  const times = [];
  document.addEventListener('stage-drawn', () => {
    times.push(performance.now());
    const seconds = (times.at(-1) - times[0]) / 1000;
    if (scrubber.value === scrubber.max) resolve((times.length - 1) / seconds);
  });
  document.querySelector('.playback .main').click();
})"""


def press(page: Page, slider: str, charts: int, key: str = "ArrowRight") -> float:
    """Milliseconds from a key press on the slider until that many charts have moved."""
    page.get_by_role("slider", name=slider).first.focus()
    page.evaluate(PROBE, charts)
    page.keyboard.press(key)
    elapsed = page.evaluate("window.moved")
    page.wait_for_timeout(800)
    return elapsed


def main() -> None:
    with serve() as ours, serve(OBVIOUS) as theirs, chromium() as browser:
        page, obvious = (browser.new_page(viewport=LAPTOP) for _ in range(2))
        page.goto(ours.url + "/?learning_rate=0.003")
        settle(page)
        obvious.goto(theirs.url + "/?learning_rate=0.003")
        obvious.wait_for_selector(".js-plotly-plot .bars")
        obvious.wait_for_timeout(1000)
        # Each press reaches a new rate, so no answer comes from a cache.
        times = [[press(p, "Learning rate", 3) for p in (page, obvious)] for _ in range(PRESSES)]
        fast, slow = (statistics.median(column) for column in zip(*times, strict=True))
        print_table(
            ["key press to moved charts", "logreg", "obvious app", "ratio"],
            [[f"median of {PRESSES}", f"{fast:.0f} ms", f"{slow:.0f} ms", f"{slow / fast:.1f}x"]],
        )

        sent = []
        page.on("websocket", lambda socket: socket.on("framesent", sent.append))
        rows = []
        for query in ("", "?rows=train", "?data=wine"):
            page.goto(f"{ours.url}/{query}")
            settle(page)
            sent.clear()
            rows.append([f"/{query}", f"{page.evaluate(PLAY):.0f}", len(sent)])
        print_table(["playback", "frames a second", "messages to the server"], rows)


if __name__ == "__main__":
    main()
