import re
from dataclasses import replace
from html import unescape

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf

from logreg.data.builtin import BUILT_IN, built_in


def tables(page):
    markup = " ".join(node.proto.body for node in page.app.get("html"))
    return " ".join(unescape(re.sub("<style>.*?</style>|<[^>]+>", " ", markup, flags=re.S)).split())


def press(page, label):
    (button,) = (each for each in page.app.button if each.label.replace("\\", "") == label)
    button.click().run()
    assert not page.app.exception


def csv(frame):
    return frame.to_csv(index=False).encode()


@pytest.fixture
def clinic():
    rng = np.random.default_rng(1)
    age, ward = rng.normal(60, 10, 300).round(1), rng.choice(["east", "north", "west"], 300)
    ill = rng.logistic(size=300) < (age - 62) / 10 + (ward == "west")
    return pd.DataFrame({"age": age, "ward": ward, "outcome": ill.astype(int)})


@pytest.mark.parametrize("view", ["odds", "why", "effects"])
@pytest.mark.parametrize("data", BUILT_IN)
def test_every_view_draws_on_every_built_in_set(visit, data, view):
    page = visit("interpret", data=data, interpret_view=view)
    assert not page.app.error
    assert page.stages[-1]["scene"]["charts"]


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ({}, "0.793 0.641 to 0.980 0.032 -0.2322 0.1082"),
        ({"interpret_intervals": "profile"}, "0.793 0.597 to 0.941"),
        ({"interpret_detail": "fit"}, "AIC 24.32"),
        ({"interpret_detail": "tests"}, "temperature (°F) 7.95 1 0.005"),
    ],
)
def test_challenger_reads_as_in_r(visit, query, expected):
    assert expected in tables(visit("interpret", data="challenger", **query))


def test_a_reference_level_is_changed_and_stays_out_of_the_url(visit, clinic):
    page = visit("interpret", csv(clinic))
    page.app.selectbox(key="interpret_reference_0").select("west").run()
    page.app.switch_page("pages/data.py").run().switch_page("pages/interpret.py").run()
    oracle = smf.logit("outcome ~ C(ward, Treatment('west')) + age", clinic).fit(disp=0)
    assert f"ward[east] vs west {np.exp(oracle.params.iloc[1]):.3f}" in tables(page)
    assert page.params == {"data": "upload", "solver": "exact"}


def test_separation_goes_on_to_firth_and_a_count_can_become_a_number(visit, clinic):
    clinic["visits"] = 1 + np.arange(300) % 4
    clinic["births"] = 1 + np.arange(300) % 3
    clinic.loc[0, "visits"] = clinic.loc[1, "births"] = 5
    page = visit("interpret", csv(clinic))
    assert "Quasi-complete separation" in page.text
    assert "fitted by Firth's correction" in page.text
    assert "95% profile-likelihood interval" in tables(page)
    press(page, "Treat “visits” and “births” as numbers")
    assert "fitted by maximum likelihood" in page.text


def test_maximum_likelihood_under_separation_shows_no_number(visit, clinic):
    clinic.loc[clinic["ward"] == "west", "outcome"] = 1
    page = visit("interpret", csv(clinic))
    page.app.selectbox(key="interpret_method").select("ml").run()
    assert "ward[west] vs east – – – – –" in tables(page)
    press(page, "Use Firth's correction")
    assert "–" not in tables(page)


def test_one_click_drops_a_nearly_collinear_column(visit):
    frame = built_in("challenger").frame.set_axis(["F", "outcome"], axis=1)
    frame.insert(1, "C", ((frame["F"] - 32) / 1.8).round(1))
    page = visit("interpret", csv(frame))
    assert "-5.626" in tables(page)
    press(page, "Leave out “C”")
    assert "-0.2322" in tables(page)


def test_one_click_wins_back_the_rows_that_a_column_costs(visit, clinic):
    clinic.loc[:99, "age"] = None
    page = visit("interpret", csv(clinic))
    assert "200 complete rows of 300" in page.text
    press(page, "Leave out “age”")
    assert "on all 300 rows" in page.text


def test_a_mostly_empty_column_starts_left_out_and_one_click_puts_it_back(visit, clinic):
    clinic.loc[:239, "ward"] = None
    page = visit("interpret", csv(clinic))
    assert "“ward” was left out, for having no usable value in 240 of 300 rows" in page.text
    assert "on all 300 rows" in page.text
    assert page.app.multiselect(key="interpret_columns").value == ["age"]
    press(page, "Put “ward” back")
    assert "60 complete rows of 300" in page.text
    assert "was left out" not in page.text
    press(page, "Leave out “ward”")
    assert "on all 300 rows" in page.text


def test_a_table_too_wide_to_fit_points_to_the_penalized_model(visit):
    wide = pd.DataFrame(np.random.default_rng(0).normal(size=(20, 40))).add_prefix("g")
    page = visit("interpret", csv(wide.assign(y=[0, 1] * 10)))
    assert "cannot determine 41 coefficients" in page.text
    press(page, "See the penalized model")
    assert page.stages[1]["scene"]["charts"][0]["title"] == "Weights"


def test_a_zero_or_one_column_is_shown_as_two_levels(visit, clinic):
    clinic["smoke"] = np.arange(300) % 2
    page = visit("interpret", csv(clinic))
    assert "smoke[1] vs 0" in tables(page)
    page.app.button_group(key="interpret_view").set_value("effects").run()
    notes = {chart["title"]: chart["note"] for chart in page.stages[-1]["scene"]["charts"]}
    assert re.search("for “0” to .* for “1”", notes["smoke"])


def test_the_blanks_of_a_tick_box_are_answers(visit, clinic):
    clinic["smoker"] = np.where(np.arange(300) % 3, None, "x")
    page = visit("interpret", csv(clinic))
    assert "on all 300 rows" in page.text
    assert "smoker[x] vs blank" in tables(page)


def test_separated_classes_point_to_the_penalized_model(visit):
    page = visit("interpret", data="iris", interpret_add="petal length (cm)", lam=0)
    assert "“setosa” perfectly apart" in page.text
    press(page, "Use “versicolor” as the baseline")
    assert re.search(r"“virginica” against “versicolor” sepal length \(cm\) 0\.\d", tables(page))
    press(page, "See the penalized model")
    assert page.stages[1]["scene"]["charts"][0]["title"] == "Weights"
    assert "lam" not in page.params


def test_the_baseline_class_can_be_changed(visit):
    page = visit("interpret", data="iris")
    page.app.selectbox(key="interpret_baseline").select("virginica").run()
    assert "“setosa” against “virginica”" in tables(page)


def test_choices_go_with_their_data_set(visit):
    page = visit("interpret", data="penguins", interpret_reference="species=Gentoo")
    assert "species[Adelie] vs Gentoo" in tables(page)
    page.app.session_state["data_panel"] = True
    page.app.run().selectbox(key="setting_data").select("wine").run()
    assert page.params == {"data": "wine"}


@pytest.mark.parametrize("view", ["odds", "why", "effects"])
@pytest.mark.parametrize(
    "query",
    [
        dict.fromkeys(
            [
                "interpret_add",
                "interpret_baseline",
                "interpret_detail",
                "interpret_explained",
                "interpret_curves",
            ],
            "no such",
        ),
        {
            "interpret_reference": "species=Emu,x",
            "interpret_row": 9999,
            "interpret_edits": "body mass (g)=abc,island=Mars",
        },
        {
            "interpret_edits": "body mass (g)=inf,bill depth (mm)=,bill length (mm)=9e99",
            "interpret_row": 4,
        },
        {"features": "island", "interpret_drop": "island"},
        {"learning_rate": 100, "lam": 1000},
    ],
)
def test_odd_links_still_give_a_page(visit, view, query):
    page = visit("interpret", data="penguins", interpret_view=view, **query)
    assert not page.app.error
    assert not re.search(r"\b(nan|inf)\b", f"{tables(page)} {page.stages}")


def test_an_edited_row_is_explained(visit):
    page = visit(
        "interpret",
        data="challenger",
        solver="exact",
        lam=0,
        interpret_view="why",
        interpret_row=23,
    )
    assert "to 2.3% here" in page.stages[1]["scene"]["charts"][0]["note"]
    page.app.number_input[1].set_value(31).run()
    assert "to over 99.9% here" in page.stages[1]["scene"]["charts"][0]["note"]
    press(page, "Worst prediction")
    assert page.stages[1]["scene"]["charts"][0]["title"].startswith("Row 7, a training row")


def test_text_that_was_made_a_number_is_a_number_in_the_table(visit, clinic):
    visits = np.random.default_rng(0).integers(0, 5, 300)
    page = visit("interpret", csv(clinic.assign(visits=np.where(visits < 4, visits, "4+"))))
    shelf = page.visitor.shelf
    source = shelf.add_table(shelf.table.with_kinds({"visits": "number"}))
    page.visitor.workspace = replace(page.visitor.workspace, source=source)
    page.app.run()
    oracle = smf.logit("outcome ~ age + ward + visits", clinic.assign(visits=visits))
    estimate = oracle.fit(disp=0).params["visits"]
    shown = re.search(r"visits \S+ \S+ to \S+ \S+ (\S+)", tables(page))
    assert float(shown[1]) == pytest.approx(estimate, rel=1e-3)


def titles(page):
    return [chart["title"] for stage in page.stages for chart in stage["scene"]["charts"]]


def test_a_bend_is_pictured_and_one_click_adds_its_curve(visit, clinic):
    risk = (clinic.age - 60) ** 2 / 60 - 1.5
    clinic["outcome"] = (np.random.default_rng(0).logistic(size=300) < risk).astype(int)
    page = visit("interpret", csv(clinic))
    assert "The effect of “age” is not a straight line" in page.text
    page.app.toggle(key="picture_ns(age, 4)").set_value(True).run()
    assert titles(page)[0] == "age: odds ratio with its 95% interval"
    press(page, "Add the curve")
    assert "not a straight line" not in page.text
    assert re.search(r"age\[\d+\] vs \d+", tables(page)) and "ns(age" not in tables(page)
    assert titles(page)[0] == "age: odds ratio with its 95% interval"


def test_an_interaction_is_pictured_and_one_click_gives_each_groups_effect(visit, clinic):
    risk = (clinic.age - 60) / 5 * np.where(clinic.ward == "west", -1, 1)
    clinic["outcome"] = (np.random.default_rng(0).logistic(size=300) < risk).astype(int)
    page = visit("interpret", csv(clinic))
    page.app.toggle(key="picture_age:C(ward)").set_value(True).run()
    assert titles(page)[0] == "The effect of age in each group"
    press(page, "Add the interaction")
    west = smf.logit("outcome ~ age", clinic[clinic.ward == "west"]).fit(disp=0).params["age"]
    assert f"age, where ward is west {np.exp(west):.3f}" in tables(page)


def test_a_table_of_counts_is_read_as_its_cases_until_that_is_reversed(visit):
    cells = {"treated": ["yes", "yes", "no", "no"], "outcome": [1, 0, 1, 0]}
    page = visit("interpret", csv(pd.DataFrame(cells).assign(Freq=[40, 10, 20, 30])))
    assert "which hold 100 cases" in page.text
    assert "treated[yes] vs no 6.00" in tables(page)
    press(page, "One case a row")
    assert "100 cases" not in page.text


def test_the_row_to_explain_goes_by_its_number_in_the_sheet(visit):
    rows = [f"{x % 37}.5,{'yes' if x % 3 else 'no'}" for x in range(40)]
    table = "\n".join(["A title", "", "size,y", *rows[:2], ",", *rows[2:]]).encode()
    page = visit("interpret", table, interpret_view="why")
    page.app.number_input[0].set_value(7).run()
    assert [field.value for field in page.app.number_input] == [7, 2.5]
    page.app.number_input[0].decrement().run()
    assert [field.value for field in page.app.number_input] == [5, 1.5]
