"""The Data page's guesses about rows, and every page on a table that has them."""

import numpy as np
import pandas as pd
import pytest

RNG = np.random.default_rng(0)
TRIALS = b"dose,tested,died\n0.5,20,0\n1,0,0\n2,20,4\n4,20,9\n8,20,13\n16,20,18\n32,20,20\n"
PAGES = "playground data evaluate interpret predict boundary regularization optimizers"


def visits():
    y = RNG.integers(2, size=240)
    columns = {
        "patient": np.arange(240) // 4,
        "day": pd.date_range("2024-01-01", periods=240),
        "age": np.where(np.arange(240) % 9, RNG.integers(20, 70, 240), -999),
        "refund": np.where(y, RNG.random(240), np.nan),
        "x": RNG.normal(size=240) + y,
        "y": y,
    }
    return pd.DataFrame(columns).to_csv(index=False).encode()


def press(page, label):
    next(button for button in page.app.button if button.label == label).click().run()
    assert not page.app.exception


def test_each_guess_is_said_and_reversed_with_one_click(visit):
    page = visit("data", visits())
    assert "in groups, and in order of time" in page.text
    assert "“age” holds -999 in 27 rows" in page.text
    press(page, "Split at random")
    assert page.dataset.cases.split == "group"
    press(page, "Treat rows as separate")
    assert page.dataset.cases.split == "random"
    press(page, "Keep as values")
    assert page.dataset.cases.frame.age.min() == -999
    press(page, "Treat as missing")
    assert page.dataset.cases.frame.age.min() >= 20


def test_a_leak_is_still_explained_after_another_column_is_changed(visit):
    page = visit("data", visits())
    next(each for each in page.app.button_group if each.label == "Role of x").set_value("out").run()
    assert page.dataset.features == ("age",)
    press(page, "Put it back")
    assert page.dataset.features == ("age", "refund")


def test_the_roles_are_chosen_together_with_the_target(visit):
    page = visit("data", b"arm,a,b\np,13,30\nq,19,31\np,15,29\nq,12,33\np,14,35\nq,21,38\n")
    assert page.dataset.target == "arm"
    menus = {menu.label: menu for menu in page.app.selectbox}
    menus["Target"].set_value(1)
    menus["Trials"].set_value(3)
    menus["Time"].set_value(1)
    press(page, "Apply")
    own = page.dataset.specification
    assert (own.target, own.trials, own.row_order, own.features) == ("a", "b", True, ("arm",))


@pytest.mark.parametrize("name", PAGES.split())
@pytest.mark.parametrize("table", [TRIALS, visits()], ids=["trials", "visits"])
def test_every_page_opens(visit, name, table):
    page = visit(name, table)
    assert not page.app.error
    assert "'level': 'bad'" not in str(page.stages)


def test_evaluate_counts_cases(visit):
    assert "Cross-validated on 120 cases" in str(visit("evaluate", TRIALS).stages)
    assert "Cross-validated accuracy" in str(visit("playground", TRIALS).stages)
    assert "Scores on the latest 48 rows" in str(visit("evaluate", visits()).stages)
