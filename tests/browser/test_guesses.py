from playwright.sync_api import expect

from benchmarks.harness import go_to, settle, upload

COUNTS = b"arm,cured,Freq\na,no,40\na,yes,10\nb,no,15\nb,yes,35\nc,no,22\nc,yes,28\n"


def test_a_count_is_reversed_by_keyboard_and_chosen_again(open_page):
    page = open_page("/data")
    upload(page, "cures.csv", COUNTS)
    expect(page.get_by_text("The table holds 150 cases")).to_be_visible()
    page.get_by_role("button", name="One case a row").press("Enter")
    expect(page.get_by_text("Each row is one case")).to_be_visible()
    page.get_by_role("button", name="Count, group, time").click()
    page.get_by_role("combobox", name="Count").click()
    page.get_by_role("option", name="Freq").click()
    page.get_by_role("button", name="Apply").click()
    expect(page.get_by_text("The table holds 150 cases")).to_be_visible()
    page.keyboard.press("Escape")
    settle(page)
    go_to(page, "Evaluate")
    expect(page.get_by_text("Cross-validated on 150 cases")).to_be_visible()
