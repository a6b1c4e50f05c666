from playwright.sync_api import expect

ROWS = [
    f"{'>80' if row % 9 == 0 else row + 0.5};{row % 9 + 1}.{row:02}5;{'да' if row % 3 else 'нет'}"
    for row in range(60)
]
TABLE = "\n".join(["белок;доход;исход лечения", *ROWS]).replace(".5;", ";").encode("cp1251")


def test_changes_are_said_on_the_page_and_can_be_reversed(open_page):
    page = open_page("/data")
    page.set_input_files("input[type=file]", {"name": "a.csv", "mimeType": "", "buffer": TABLE})
    notes = page.locator(".st-key-reading_notes")
    expect(notes).to_contain_text("Windows-1251 (Cyrillic), which gives “белок”")
    expect(notes).to_contain_text("is “1.005” a decimal or thousands?")
    notes.get_by_role("button", name="Read as thousands").press("Enter")
    expect(notes).to_contain_text("you chose: read as thousands")

    expect(notes).to_contain_text("7 cells such as “>80”")
    notes.get_by_role("button", name="Count as missing").click()
    expect(notes).to_contain_text("you chose: count as missing")
    page.reload()
    notes.get_by_role("button", name="Take back").last.click()
    expect(notes).to_contain_text("7 cells such as “>80”")
    expect(notes).to_contain_text("you chose: read as thousands")
