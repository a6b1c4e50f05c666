"""Make the manual's pictures by doing its walkthroughs in the running app: `make pictures`.

Name some of them to make only theirs, as in `python -m docs.pictures workshop`.
"""

import io
import sys
from pathlib import Path

from PIL import Image
from playwright.sync_api import Page

from benchmarks.harness import LAPTOP, Server, chromium, go_to, serve, settle, upload
from benchmarks.learners import Learner, simulated_class
from benchmarks.workshop import LESSON, TITLE

HERE = Path(__file__).parent
FOLDER = HERE / "pictures"
ANIMATION_WIDTH = 1000
CLASS_SIZE = 30
STEADY = """async () => {
    for (let frames = 0; frames < 20; ) {
        await new Promise(requestAnimationFrame);
        frames = document.querySelector('[data-stale=true]') ? 0 : frames + 1;
    }
}"""


def screenshot(page: Page) -> Image.Image:
    return Image.open(io.BytesIO(page.screenshot(animations="disabled"))).convert("RGB")


def save(page: Page, name: str) -> None:
    page.mouse.move(0, 0)  # So that no tooltip shows.
    page.locator("[data-testid=stToast]").wait_for(state="detached")
    settle(page)
    # A palette makes the file a third of the size. Without k-means, it tints the background.
    image = screenshot(page).quantize(256, Image.Quantize.MAXCOVERAGE, kmeans=1000)
    image.save(FOLDER / f"{name}.png", optimize=True)


def press(page: Page, name: str, role: str = "button") -> None:
    page.get_by_role(role, name=name).first.click()


def see(page: Page, text: str) -> None:
    page.get_by_text(text).first.wait_for()


def animation(page: Page, server: Server) -> None:
    """The README's: a drag of the learning rate, and then playback."""
    frames: list[tuple[Image.Image, int]] = []

    def hold(milliseconds: int) -> None:
        # A held slider never settles, so wait only for its charts.
        page.evaluate(STEADY)
        image = screenshot(page)
        size = ANIMATION_WIDTH, ANIMATION_WIDTH * image.height // image.width
        frames.append((image.resize(size), milliseconds))

    page.goto(server.url)
    settle(page)
    hold(1200)
    box = page.get_by_role("slider", name="Learning rate").bounding_box()
    assert box
    page.mouse.move(box["x"] + box["width"] * 0.34, box["y"] + box["height"] / 2)
    page.mouse.down()
    for percent in (*range(30, 8, -4), *range(14, 52, 4)):
        page.mouse.move(box["x"] + box["width"] * percent / 100, box["y"] + box["height"] / 2)
        hold(140)
    page.mouse.up()
    hold(900)
    scrubber = page.get_by_role("slider", name="Playback")
    scrubber.focus()  # Which fetches the frames.
    settle(page)
    last = int(scrubber.get_attribute("max") or 0)
    for frame in (*range(12), *range(12, last, 6), last):
        scrubber.fill(str(frame))
        hold(90)
    hold(1200)

    palette = frames[0][0].quantize(255, Image.Quantize.MAXCOVERAGE, kmeans=1000)
    first, *rest = (
        image.quantize(palette=palette, dither=Image.Dither.NONE) for image, _ in frames
    )
    durations = [milliseconds for _, milliseconds in frames]
    first.save(
        FOLDER / "playground.gif", save_all=True, append_images=rest, duration=durations, loop=0
    )


def learn(page: Page, server: Server) -> None:
    page.goto(server.url + "/lessons?lesson=01-probability")
    press(page, "A negative one")
    press(page, "Show me how")
    page.locator(".message", has_text="Beat 15 steps").wait_for()
    save(page, "learn-curve")

    page.goto(server.url)
    save(page, "playground")
    press(page, "The maths")
    page.locator(".katex").first.wait_for()
    save(page, "learn-maths")

    page.goto(server.url + "/boundary")
    press(page, "Overfit")
    see(page, "Overfitting.")
    save(page, "learn-overfit")

    page.goto(server.url + "/evaluate?positive=malignant&learning_rate=10&miss_cost=10")
    save(page, "learn-threshold")


def spreadsheet(page: Page, server: Server) -> None:
    page.goto(server.url + "/data")
    settle(page)
    upload(page, "customers.csv", (HERE / "customers.csv").read_bytes())
    save(page, "table-data")

    go_to(page, "Evaluate")
    save(page, "table-evaluate")

    go_to(page, "Interpret")
    see(page, "is not a straight line")
    page.get_by_text("Picture", exact=True).click()
    see(page, "in the table now")
    save(page, "table-finding")
    press(page, "Add the curve")
    page.get_by_text("is not a straight line").first.wait_for(state="detached")
    save(page, "table-odds")

    go_to(page, "Predict")
    press(page, "Many rows", "radio")
    page.set_input_files("input[type=file]", HERE / "new-customers.csv")
    see(page, "100 rows")
    save(page, "table-predict")


def workshop(page: Page, server: Server) -> None:
    page.goto(server.url + "/room")
    press(page, "Open a room")
    link = page.locator("code", has_text="?join=").inner_text()
    with simulated_class(server, CLASS_SIZE) as everyone:
        everyone(Learner.open, link.partition("?")[2])
        page.locator(".room-names li").nth(CLASS_SIZE - 1).wait_for()
        see(page, f"{CLASS_SIZE} here")
        save(page, "room-join")

        press(page, "Class", "radio")
        press(page, "Activity", "combobox")
        press(page, TITLE, "option")
        see(page, "Find a rate that converges")
        press(page, "Bring everyone here")
        everyone(Learner.follow)
        everyone(Learner.do_lesson, LESSON)
        see(page, f"{CLASS_SIZE} of {CLASS_SIZE}")
        press(page, "Reveal the tally")
        see(page, "Nothing changes")
        save(page, "room-class")

        press(page, "Challenge", "radio")
        press(page, "Start with a made-up table")
        see(page, "Close the challenge")
        everyone(Learner.follow)
        everyone(Learner.enter_challenge)
        press(page, "Close the challenge")
        see(page, "The winning model")
        save(page, "room-challenge")


def main() -> None:
    walkthroughs = {each.__name__: each for each in (learn, spreadsheet, workshop, animation)}
    with serve() as server, chromium() as browser:
        for name in sys.argv[1:] or walkthroughs:
            with browser.new_context(viewport=LAPTOP) as context:
                context.set_default_timeout(90_000)
                walkthroughs[name](context.new_page(), server)


if __name__ == "__main__":
    main()
