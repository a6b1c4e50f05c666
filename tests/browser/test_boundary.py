import re

from playwright.sync_api import expect

from benchmarks.harness import settle

POINTS = '[data-chart="boundary"] .point'


def test_undo_brings_back_a_drawing_that_a_preset_replaced(open_page):
    page = open_page("/boundary?shape=blobs&size=20&drawn=1_1_0,2_2_1")
    expect(page.locator(POINTS)).to_have_count(22)
    page.get_by_role("button", name="XOR fails").click()
    expect(page.get_by_text("No line can split these.")).to_be_visible()
    settle(page)
    page.get_by_role("button", name="Undo").click()
    expect(page.locator(POINTS)).to_have_count(22)


def test_only_toy_shapes_share_a_degree_and_a_lambda(open_page):
    page = open_page("/boundary?degree=8&toy_lam=0.001&lam=10")
    degree, lam = (page.get_by_role("slider", name=name) for name in ("Degree", "Lambda"))
    page.get_by_label("Points").select_option("spirals")
    expect(page).to_have_url(re.compile("shape=spirals"))
    expect(degree).to_have_attribute("aria-valuetext", "8")
    page.get_by_label("Points").select_option("current")
    expect(degree).to_have_attribute("aria-valuetext", "1")
    expect(lam).to_have_attribute("aria-valuetext", re.compile("^10 "))
