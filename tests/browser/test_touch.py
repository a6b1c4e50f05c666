"""Charts under a finger: a tap acts once, and a swipe scrolls the page."""

import re
from urllib.parse import parse_qs, urlsplit

import pytest
from playwright.sync_api import expect

from benchmarks.harness import PHONE, settle

TOUCH = {"viewport": PHONE, "has_touch": True, "is_mobile": True}


def chart(page, name):
    plot = page.locator(f'[data-chart="{name}"] .panel-plot')
    plot.evaluate("plot => plot.scrollIntoView({block: 'center'})")
    return plot


def swipe(page, box, across, down):
    """From the middle of the box, in twelve moves of this many pixels."""
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    screen = page.context.new_cdp_session(page)
    for step in range(12):
        finger = [{"x": x + across * step, "y": y + down * step}]
        kind = "touchMove" if step else "touchStart"
        screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": finger})
        page.evaluate("new Promise(requestAnimationFrame)")
    screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})


def drawn(page):
    (points,) = parse_qs(urlsplit(page.url).query)["drawn"]
    return [[float(part) for part in point.split("_")[:2]] for point in points.split(",")]


@pytest.mark.parametrize("options", [TOUCH, {}], ids=["tap", "click"])
def test_each_press_adds_one_point_where_it_lands(open_page, afar, options):
    page = open_page("/boundary", afar.server.url, **options)
    for count, share in enumerate((0.25, 0.75), 1):
        box = chart(page, "boundary").locator(".nsewdrag").bounding_box()
        place = box["x"] + share * box["width"], box["y"] + 0.5 * box["height"]
        (page.touchscreen.tap if options else page.mouse.click)(*place)
        expect(page).to_have_url(re.compile(f"drawn=([^&]*?_[01](%2C|,|&|$)){{{count}}}"))
        settle(page)
    assert drawn(page) == [pytest.approx([x, 0], abs=0.1) for x in (-1.56, 1.56)]


def test_a_tap_lists_a_cells_rows(open_page):
    page = open_page("/evaluate", **TOUCH)
    chart(page, "confusion").tap(position={"x": 140, "y": 50})
    expect(page.get_by_role("dialog")).to_contain_text("66 test rows")


@pytest.mark.parametrize(
    ("path", "name"),
    [("/", "cost"), ("/boundary", "boundary"), ("/optimizers?solid=true", "landscape")],
)
def test_a_swipe_that_starts_on_a_chart_scrolls_the_page(open_page, path, name):
    page = open_page(path, **TOUCH)
    box, address = chart(page, name).bounding_box(), page.url
    before = page.locator(".stMain").evaluate("main => main.scrollTop")
    swipe(page, box, 0, -15)
    page.wait_for_function(
        "(y) => document.querySelector('.stMain').scrollTop > y + 80", arg=before
    )
    settle(page)
    assert page.url == address


def test_dragging_a_slider_with_a_finger_is_one_change(open_page, afar):
    page = open_page("/", afar.server.url, **TOUCH)
    entries = page.evaluate("history.length")
    swipe(page, page.get_by_role("slider", name="Lambda").bounding_box(), 16, 0)
    expect(page).to_have_url(re.compile("lam=1000$"))
    settle(page)
    assert page.evaluate("history.length") == entries + 1
