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


def test_an_ambiguous_file_is_settled_by_choosing_its_decimal_mark(open_page):
    page = open_page(CHALLENGER)
    open_task(page, "Many rows", "The file needs")
    give(page, "launches.csv", "id;temperature (°F)\n1;55,500\n".encode())
    page.get_by_role("button", name="Try reading it another way").click()
    page.get_by_role("combobox", name="Decimal mark").click()
    page.get_by_role("option", name="comma").click()
    expect(page.get_by_text("1 of 1 row predicted “O-ring incident”").first).to_be_visible()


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
