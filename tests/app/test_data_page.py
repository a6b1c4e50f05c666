import numpy as np
import pandas as pd
import pytest

from logreg.data.reading import ReadOptions
from logreg.errors import InputError
from logreg.ui.upload import File, Upload


@pytest.fixture
def table():
    rng = np.random.default_rng(0)
    score = rng.normal(size=200)
    passed = score + rng.normal(size=200) > 0.5
    columns = {
        "id": np.arange(200),
        "score": score,
        "tier": rng.integers(1, 4, 200),
        "certificate": np.where(passed, "issued", "none"),
        "outcome": np.where(passed, "Yes", "No"),
    }
    frame = pd.DataFrame(columns)
    frame.loc[:2, "outcome"] = None
    return frame.to_csv(index=False).encode()


def dataset(page):
    return page.app.session_state["upload"].dataset


def test_defaults_need_no_clicks(visit, table):
    page = visit("data", table)
    assert dataset(page).features == ("score", "tier")
    assert "tier" in dataset(page).categorical
    assert "probability of **Yes**" in page.text
    assert "no target: 3 rows" in page.text


def test_a_leak_is_put_back_with_one_click(visit, table):
    page = visit("data", table)
    assert "**certificate** is left out" in page.text
    page.app.button(key="leak_0").click().run()
    assert "certificate" in dataset(page).features


def test_a_continuous_target_is_refused_and_nothing_is_lost(visit, table):
    page = visit("data", table)
    page.app.selectbox(key="target").select("score").run()
    assert "continuous measurement" in page.text
    assert dataset(page).target == "outcome"


def test_no_name_from_the_table_reaches_the_url(visit, table):
    page = visit("data", table, features="score")
    page.app.selectbox(key="positive").select("No").run()
    assert "probability of **No**" in page.text
    assert page.app.session_state["params"] == {"data": "upload", "solver": "exact"}


def test_choices_survive_another_reading_and_another_target(table):
    upload = Upload.open(File("a.csv", table)).with_role("tier", "number").with_positive(("No",))
    again = Upload.open(File("a.csv", table, ReadOptions(encoding="cp1252")), upload)
    assert again.dataset.positive == ("No",)
    assert "tier" not in again.with_target("tier").with_target("outcome").dataset.categorical


def test_text_cannot_be_made_a_number(table):
    with pytest.raises(InputError, match="holds no numbers"):
        Upload.open(File("a.csv", table)).with_role("certificate", "number")
