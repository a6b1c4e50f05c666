"""Make the README's screenshot and animation from the running app: `make pictures`."""

import io
from pathlib import Path

from PIL import Image

from benchmarks.harness import LAPTOP, chromium, serve, settle

HERE = Path(__file__).parent
WIDTH = 1000


def main() -> None:
    frames: list[tuple[Image.Image, int]] = []
    with serve() as server, chromium() as browser:
        page = browser.new_page(viewport=LAPTOP)
        page.goto(server.url)
        settle(page)
        page.screenshot(path=HERE / "playground.png")

        def hold(milliseconds: int) -> None:
            settle(page)
            image = Image.open(io.BytesIO(page.screenshot())).convert("RGB")
            frames.append(
                (image.resize((WIDTH, WIDTH * image.height // image.width)), milliseconds)
            )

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
        last = int(scrubber.get_attribute("max") or 0)
        for frame in (*range(12), *range(12, last, 6), last):
            scrubber.fill(str(frame))
            hold(90)
        hold(1200)

    palette = frames[0][0].quantize(128, Image.Quantize.FASTOCTREE)
    first, *rest = (
        image.quantize(palette=palette, dither=Image.Dither.NONE) for image, _ in frames
    )
    durations = [milliseconds for _, milliseconds in frames]
    first.save(
        HERE / "playground.gif", save_all=True, append_images=rest, duration=durations, loop=0
    )


if __name__ == "__main__":
    main()
