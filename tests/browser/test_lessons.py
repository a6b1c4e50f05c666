from playwright.sync_api import expect

from benchmarks.harness import PHONE


def test_the_keyboards_focus_follows_the_lesson(open_page):
    page = open_page("/lessons?lesson=07-xor")
    page.get_by_role("button", name="Nothing can").press("Enter")
    expect(page.get_by_role("slider", name="Degree")).to_be_focused()
    page.get_by_role("button", name="Show me how").press("Enter")
    expect(page.get_by_text("What will let it solve XOR?").locator("..")).to_be_focused()
    page.get_by_role("button", name="Next lesson").press("Enter")
    expect(page.get_by_text("To call fewer malignant").locator("..")).to_be_focused()
    page.keyboard.press("Tab")
    expect(page.get_by_role("button", name="Up", exact=True)).to_be_focused()


def test_a_phones_first_screen_has_a_chart(open_page):
    page = open_page("/lessons", viewport=PHONE)
    chart = page.locator(".panel-plot").first
    expect(chart).to_be_in_viewport(ratio=0.9)
    page.get_by_role("button", name="A negative one").click()
    expect(page.get_by_role("slider", name="Weight")).to_be_in_viewport()
    expect(chart).to_be_in_viewport(ratio=0.6)
