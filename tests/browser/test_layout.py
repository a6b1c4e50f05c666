"""The live pages hold still, and their headers say what is on show."""

import pytest
from playwright.sync_api import expect

from benchmarks.harness import PHONE, settle


def top_of_charts(page):
    page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")
    return page.locator(".stage-grid").bounding_box()["y"]


def press(page, slider, key):
    page.get_by_role("slider", name=slider).press(key)
    settle(page)
    return top_of_charts(page)


@pytest.mark.parametrize(
    "path",
    ["/", "/?solver=exact", "/boundary?degree=8&drawn=0_0_1", "/optimizers", "/regularization"],
)
def test_no_message_moves_the_charts_on_a_laptop(open_page, path):
    page = open_page(path)
    assert top_of_charts(page) == press(page, "Lambda", "Home") == press(page, "Lambda", "End")


def test_in_a_narrow_window_the_charts_do_not_jump_back(open_page):
    page = open_page("/?solver=exact", viewport={"width": 960, "height": 768})
    first, wrapped = top_of_charts(page), press(page, "Lambda", "Home")
    assert first < wrapped == press(page, "Lambda", "End")


def test_the_boundarys_header_goes_with_its_points(open_page):
    page = open_page("/boundary")
    data, preset = (page.get_by_role("button", name=name) for name in ("Data: ", "XOR fails"))
    expect(preset).to_be_visible()
    expect(data).to_have_count(0)
    page.get_by_label("Points").select_option("current")
    expect(page.get_by_text("The strongest, “mean radius”")).to_be_visible()
    expect(data).to_be_visible()
    expect(preset).to_have_count(0)


def test_a_phone_keeps_the_sliders_in_reach(open_page):
    page = open_page(viewport=PHONE)
    page.locator('[data-chart="weights"]').scroll_into_view_if_needed()
    expect(page.get_by_role("slider", name="Learning rate")).to_be_in_viewport()
    assert page.locator(".stage-controls").bounding_box()["height"] < PHONE["height"] / 5
    assert page.locator(".stMain").evaluate("main => main.scrollWidth") == PHONE["width"]
