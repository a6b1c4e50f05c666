import pytest

MASS = "body mass (g)"


@pytest.fixture
def page(visit):
    return visit("data", data="penguins", data_tab="terms", data_column=MASS)


def formula(page):
    return page.app.text_input(key="formula")


def press(page, label, value):
    next(each for each in page.app.get("button_group") if each.label == label).set_value(
        value
    ).run()
    assert not page.app.exception


def test_clicks_write_the_formula_and_the_link(page):
    press(page, "Shape", "ns")
    press(page, "Cross with", ["island"])
    assert page.params["terms"] == f"ns(`{MASS}`, 4) * island"
    assert formula(page).value == f"sex ~ . + ns(`{MASS}`, 4) + ns(`{MASS}`, 4):island"
    press(page, "Shape", "number")
    assert page.params["terms"] == f"`{MASS}` * island"
    press(page, "Cross with", [])
    assert "terms" not in page.params


def test_a_formula_sets_the_clicks_and_the_features(page):
    formula(page).set_value(f"sex ~ poly(`{MASS}`, 3) * species").run()
    assert page.params["features"] == f"{MASS},species"
    groups = {each.label: each.value for each in page.app.get("button_group")}
    assert (groups["Shape"], groups["Cross with"]) == ("poly", ["species"])
    assert page.app.select_slider(key="flexibility").value == 3


@pytest.mark.parametrize(
    ("text", "words"),
    [("sex ~ sqrt(island)", "sqrt"), ("island ~ species", "target is “sex”"), ("sex ~ 1", "one")],
)
def test_a_faulty_formula_changes_nothing_and_stays_to_be_mended(page, text, words):
    before = page.params
    formula(page).set_value(text).run()
    assert words in page.app.error[0].value.replace("\\", "")
    assert (formula(page).value, page.params) == (text, before)


def test_a_link_with_the_log_of_zero_is_ignored_with_its_cause(visit):
    page = visit("data", terms="log(`mean concavity`)")
    assert "terms" not in page.params
    assert "“mean concavity” is 0 or less" in page.text


def test_on_an_own_table_a_formula_sets_the_roles_and_stays_out_of_the_link(visit):
    rows = "".join(f"{i},{i * 37 % 101 / 7},{1 + i % 3},{i * i % 7 % 2}\n" for i in range(90))
    page = visit("data", f"id,dose,tier,ill\n{rows}".encode(), data_tab="terms")
    assert formula(page).value == "ill ~ dose + C(tier)"
    formula(page).set_value("ill ~ ns(dose, 2) * tier").run()
    assert formula(page).value == "ill ~ ns(dose, 2) * tier"
    assert not page.dataset.categorical
    assert "dose" not in str(page.params)


def test_free_text_alone_is_said_not_to_be_modelled(visit):
    rows = "".join(f"call {i} now to win a free prize,{i % 2}\n" for i in range(90))
    page = visit("data", f"message,spam\n{rows}".encode())
    assert "Free text, as in “message”, is not modelled" in page.text
    assert "Make one a number or a category" not in page.text


@pytest.mark.parametrize(
    "name", ["playground", "boundary", "optimizers", "regularization", "evaluate", "predict"]
)
def test_every_page_takes_terms(visit, name):
    page = visit(name, data="penguins", terms=f"ns(`{MASS}`, 3) * species", shape="current")
    assert "terms" in page.params
    assert not page.app.error
    assert "Nothing to show" not in str(page.stages)
