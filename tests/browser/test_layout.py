"""What a short laptop window and a phone show without scrolling."""

from itertools import pairwise

import pytest
from playwright.sync_api import expect

from benchmarks.harness import ROOT, settle, upload

SHORT = {"width": 1366, "height": 640}
NARROW = {"width": 360, "height": 720}
# Each y-axis title that passes its plot's edge, and each plot with under 100 px between its axes.
SQUASHED = """() =>
[...document.querySelectorAll('.panel .panel-plot:has(.ytitle)')].flatMap((plot) => {
  const [box, title, area] = [plot, plot.querySelector('.ytitle'), plot.querySelector('.nsewdrag')]
    .map((node) => node.getBoundingClientRect());
  const fits = title.top >= box.top && title.bottom <= box.bottom && area.height >= 99;
  return fits ? [] : [`${plot.ariaLabel}: ${area.height} px`];
})"""


@pytest.mark.parametrize(
    "path",
    ["/", "/boundary", "/boundary?degree=8", "/optimizers", "/regularization", "/evaluate"],
)
def test_no_plot_is_squashed_in_a_short_window(open_page, path):
    page = open_page(path, viewport=SHORT)
    assert page.locator(".ytitle").count() >= 2
    assert page.evaluate(SQUASHED) == []
    assert page.locator(".stMain").evaluate("main => main.scrollHeight - main.clientHeight") == 0


def test_an_upload_with_a_guess_leaves_the_picture_whole(open_page):
    page = open_page("/data", viewport=SHORT)
    rows = (f"{-999 if n % 9 == 0 else 20 + n % 41},{n * 7 % 23},{n % 3 == 0}" for n in range(200))
    upload(page, "ages.csv", "\n".join(["age,visits,sold", *rows]).encode())
    expect(page.locator(".st-key-guesses")).to_be_in_viewport(ratio=1)
    expect(page.locator("[data-chart=distribution]")).to_be_in_viewport(ratio=1)


def test_many_notes_on_a_file_leave_the_picture_whole(open_page):
    page = open_page("/data", viewport=SHORT)
    upload(page, "customers.csv", (ROOT / "docs/customers.csv").read_bytes())
    for part in (".st-key-reading_notes", ".st-key-guesses", "[data-chart=distribution]"):
        expect(page.locator(part)).to_be_in_viewport(ratio=1)


def test_a_phones_top_bar_keeps_its_controls_apart(open_page):
    page = open_page("/evaluate", viewport=NARROW, has_touch=True, is_mobile=True)
    settle(page)
    keys = (
        f".st-key-{key} button:visible" for key in ("undo", "redo", "work_panel", "share_panel")
    )
    in_order = ["[data-testid=stExpandSidebarButton]", *keys, "[data-testid=stMainMenu] button"]
    boxes = [page.locator(selector).first.bounding_box() for selector in in_order]
    for left, right in pairwise(boxes):
        assert left["x"] + left["width"] <= right["x"] + 1
