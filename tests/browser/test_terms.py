from playwright.sync_api import expect

from benchmarks.harness import settle


def test_a_column_is_bent_by_a_click_crossed_by_a_formula_and_kept_over_a_reload(open_page):
    page = open_page("/data?data=penguins&features=body mass (g),island")
    page.get_by_text("Curves and interactions").click()
    page.get_by_text("Spline", exact=True).click()
    expect(page.get_by_text("They help").first).to_be_visible()
    formula = page.get_by_label("Formula", exact=True)
    expect(formula).to_have_value("sex ~ ns(`body mass (g)`, 4) + island")
    formula.fill("sex ~ ns(`body mass (g)`, 4) * island")
    formula.press("Enter")
    expect(page.get_by_text("island: Biscoe").first).to_be_visible()
    page.wait_for_function("new URLSearchParams(location.search).get('terms').includes('*')")
    page.reload()
    settle(page)
    expect(page.get_by_text("island: Biscoe").first).to_be_visible()
