import io

import pandas as pd
import pytest
from playwright.sync_api import expect

from benchmarks.harness import go_to, settle, upload

CHALLENGER = "/predict?data=challenger&solver=exact&lam=0"


def open_task(page, name, showing):
    page.get_by_role("radio", name=name).click()
    page.get_by_text(showing).wait_for()
    settle(page)


def give(page, name, content):
    page.set_input_files("input[type=file]", {"name": name, "mimeType": "", "buffer": content})


def take(page, button):
    with page.expect_download() as download:
        page.get_by_role("button", name=button).click()
    return download.value.path().read_bytes()


def test_a_file_comes_back_scored(open_page):
    page = open_page(CHALLENGER)
    open_task(page, "Many rows", "The file needs")
    give(page, "wrong.csv", b"id,wind\n1,3\n")
    expect(page.get_by_text("that the table lacks")).to_contain_text("temperature (°F)")
    give(page, "launches.csv", "id,Temperature (°F)\n007,31\n008,70\n".encode())
    expect(page.get_by_text("1 row flagged")).to_be_visible()
    table = pd.read_csv(io.BytesIO(take(page, "Download the scored rows")), dtype={"id": str})
    assert table["id"].tolist() == ["007", "008"]
    assert table["probability of O-ring incident"].tolist() == pytest.approx(
        [0.9996, 0.23], abs=1e-4
    )


def test_the_model_settles_a_decimal_mark_unless_another_is_chosen(open_page):
    page = open_page(CHALLENGER)
    open_task(page, "Many rows", "The file needs")
    give(page, "launches.csv", "id;temperature (°F)\n1;55,500\n".encode())
    expect(page.get_by_text("1 of 1 row predicted “O-ring incident”").first).to_be_visible()
    page.get_by_role("button", name="How it was read").click()
    page.get_by_role("combobox", name="Decimal mark").click()
    page.get_by_role("option", name="point").click()
    expect(page.get_by_text("1 of 1 row predicted “no incident”").first).to_be_visible()


def test_a_saved_model_opens_for_another_visitor_and_survives_a_page_change(open_page):
    page = open_page(CHALLENGER)
    open_task(page, "Model and code", "The experiment as code")
    saved = take(page, "model.json")
    assert b"def newton_step" in take(page, "numpy script")

    page = open_page("/predict")
    open_task(page, "Open a model", "saved from this page")
    give(page, "cut.json", saved[:100])
    expect(page.get_by_text("damaged or cut short")).to_be_visible()
    give(page, "model.json", saved)
    expect(page.get_by_text("is 23.0%").first).to_be_visible()
    page.get_by_role("spinbutton").fill("60")
    page.keyboard.press("Enter")
    expect(page.get_by_text("is 75.3%").first).to_be_visible()
    go_to(page, "Data")
    go_to(page, "Predict")
    expect(page.get_by_text("is 75.3%").first).to_be_visible()
    page.get_by_role("button", name="Close it").click()
    expect(page.get_by_text("Predicted diagnosis: benign").first).to_be_visible()

    open_task(page, "Open a model", "saved from this page")
    give(page, "model.json", saved)
    expect(page.get_by_text("Using the saved model")).to_be_visible()
    go_to(page, "Data")
    upload(page, "new.csv", b"x,paid\n" + b"1.5,no\n2.5,yes\n2.5,no\n0.5,yes\n" * 10)
    go_to(page, "Predict")
    expect(page.get_by_text("Predicted paid").first).to_be_visible()


def test_sorting_the_preview_finds_the_top_of_all_the_rows(open_page):
    page = open_page(CHALLENGER + "&task=rows")
    rows = [f"flight {n},{31 if n == 2500 else 60 + n % 20}" for n in range(3000)]
    give(page, "launches.csv", "\n".join(["id,temperature (°F)", *rows]).encode())
    first_row = page.locator(".stDataFrame tbody tr").first
    expect(first_row).to_contain_text("flight 0")
    settle(page)
    # The grid is a canvas. This is where it names the probability.
    page.locator(".stDataFrame").click(position={"x": 270, "y": 18})
    expect(first_row).to_contain_text("flight 19")
    page.locator(".stDataFrame").click(position={"x": 270, "y": 18})
    expect(first_row).to_contain_text("flight 2500")


def test_a_workbook_comes_back_as_a_ranked_workbook(open_page):
    page, book = open_page(CHALLENGER + "&task=rows&ranked=1"), io.BytesIO()
    pd.DataFrame({"id": ["007", "008"], "temperature (°F)": [70, 55.5]}).to_excel(book, index=False)
    give(page, "launches.xlsx", book.getvalue())
    table = pd.read_excel(io.BytesIO(take(page, "Download the scored rows (.xlsx)")), dtype=object)
    assert table[["id", "temperature (°F)", "rank"]].to_numpy().tolist() == [
        ["008", 55.5, 1],
        ["007", 70, 2],
    ]
