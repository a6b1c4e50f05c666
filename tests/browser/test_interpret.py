from playwright.sync_api import expect

from benchmarks.harness import PHONE, go_to


def test_profile_intervals_survive_a_change_of_page_and_reach_the_report(open_page, tmp_path):
    page = open_page("/interpret?data=challenger")
    expect(page.locator(".sheet.odds")).to_contain_text("0.641 to 0.980")
    page.get_by_role("combobox", name="95% intervals").click()
    page.get_by_role("option", name="Profile likelihood").click()
    expect(page.locator(".sheet.odds")).to_contain_text("0.597 to 0.941")
    go_to(page, "Data")
    go_to(page, "Interpret")
    expect(page.locator(".sheet.odds")).to_contain_text("0.597 to 0.941")
    assert "interpret_intervals=profile" in page.url

    with page.expect_download() as download:
        page.get_by_role("button", name="Report (HTML)").click()
    download.value.save_as(tmp_path / "report.html")
    page.context.set_offline(True)
    page.goto((tmp_path / "report.html").as_uri())
    expect(page.locator(".sheet.odds")).to_contain_text("0.597 to 0.941")
    expect(page.locator("figure:has(.main-svg)")).to_have_count(1)
    expect(page.locator(".sheet.paper")).to_contain_text("0.79 (0.60 to 0.94)")


def test_a_phones_first_screen_has_the_forest_plot(open_page):
    page = open_page("/interpret", viewport=PHONE)
    expect(page.locator("[data-chart=forest]")).to_be_in_viewport(ratio=0.95)


def test_editing_a_row_moves_its_waterfall(open_page):
    page = open_page("/interpret?data=challenger&solver=exact&lam=0&interpret_view=why")
    waterfall = page.locator("[data-chart=waterfall]")
    expect(waterfall).to_contain_text("to 93.9% here")
    page.get_by_label("temperature").and_(page.locator("input")).fill("70")
    page.keyboard.press("Enter")
    expect(waterfall).to_contain_text("to 23.0% here")


def test_a_suggested_curve_is_pictured_added_and_kept_in_the_link(open_page):
    page = open_page("/interpret")
    page.get_by_text("Picture", exact=True).click()
    expect(page.locator("[data-chart=missing]")).to_contain_text("in the table now")
    page.get_by_role("button", name="Add the curve").click()
    expect(page.locator("[data-chart=curve]")).to_contain_text("mean texture")
    expect(page.locator(".stMainBlockContainer div:focus")).to_be_in_viewport()
    page.wait_for_url("**terms=ns*")
    page.reload()
    expect(page.locator(".sheet.odds")).to_contain_text("mean texture[")
