from dataclasses import replace
from datetime import date

import numpy as np
import pandas as pd
import pytest

from logreg.charts.prediction import answer_chart, what_if_curve_chart, what_if_levels_chart
from logreg.data.builtin import BUILT_IN
from logreg.model.columns import NumberColumn
from logreg.ui.options import PREDICT_TASKS
from logreg.workspace.arrivals import receive
from logreg.workspace.tables import File
from logreg.workspace.value import NewRows

TASKS = ["Many rows", "Model and code", "Open a model"]


def words(page):
    return " ".join(map(str, page.stages))


def open_task(page, task):
    named = {label: name for name, label in PREDICT_TASKS.items()}
    page.app.button_group(key="task").set_value(named[task]).run()
    assert not page.app.exception, page.app.exception[0].stack_trace


@pytest.mark.parametrize("data", BUILT_IN)
def test_every_task_works_on_every_built_in_set(visit, data):
    page = visit("predict", data=data)
    assert "Predicted " in words(page)
    for task in TASKS:
        open_task(page, task)
        assert not page.app.error


def test_the_form_opens_on_the_median_and_follows_what_is_typed(visit):
    page = visit("predict", data="challenger", solver="exact", lam=0)
    assert page.app.number_input[0].value == 70
    assert "is 23.0%, which is not above" in words(page)  # Dalal et al.: 15.043 - 0.2322 t.
    page.app.number_input[0].set_value(31).run()
    assert "Predicted outcome: O-ring incident" in words(page)
    assert "outside the training range" in page.text
    open_task(page, "Many rows")
    open_task(page, "One case")
    assert page.app.number_input[0].value == 31


def test_a_wide_form_is_paged_and_searched_and_stays_out_of_the_url(visit):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(60, 200)).round(3)).add_prefix("*gene* ")
    table = frame.assign(outcome=["yes", "no"] * 30).to_csv(index=False).encode()
    page = visit("predict", table)
    assert len(page.app.number_input) == 21
    page.app.text_input[0].set_value("GENE* 199").run()
    assert [field.label for field in page.app.number_input] == [r"\*gene\* 199"]
    page.app.number_input[0].set_value(1.5).run()
    assert "What if “*gene* 199”" in words(page)
    assert page.params == {"data": "upload", "solver": "exact"}


def test_the_form_offers_short_numbers_and_a_choice_of_0_or_1(visit):
    rng = np.random.default_rng(0)
    size = rng.normal(5, size=60)
    frame = pd.DataFrame({"size": size, "share": [0, 0.5, 1] * 20, "smokes": [0, 0, 1, 1] * 15})
    page = visit("predict", frame.assign(y=["yes", "no"] * 30).to_csv(index=False).encode())
    numbers = {field.label: field.value for field in page.app.number_input}
    assert numbers == {"size": round(numbers["size"], 3), "share": 0.5}
    assert numbers["size"] == pytest.approx(np.median(size), abs=0.3)
    assert page.app.selectbox[0].options == ["0", "1"]
    page.app.selectbox[0].select_index(1).run()
    assert "What if “smokes”" in words(page)
    assert "'ticktext': ['0', '1']" in words(page)


def test_a_new_table_clears_the_last_ones_failure(visit):
    table = b"x,y\n" + b"1.5,no\n2.5,yes\n2.5,no\n0.5,yes\n" * 10
    page = visit("predict", table)
    give(page, b"")
    assert "Could not score new.csv" in page.text
    other = File("next.csv", table.replace(b"x,y", b"a,b"))
    page.visitor.workspace = receive(page.visitor.workspace, page.visitor.shelf, other)[0]
    open_task(page, "Many rows")
    assert not page.app.error


def test_the_code_for_an_upload_names_its_file(visit):
    page = visit("predict", b"x,y\n" + b"1.5,no\n2.5,yes\n2.5,no\n0.5,yes\n" * 10)
    open_task(page, "Model and code")
    assert "'table.csv'" in page.app.code[1].value


def test_the_table_in_use_is_scored(visit):
    page = visit("predict", data="challenger", solver="exact", lam=0)
    open_task(page, "Many rows")
    next(each for each in page.buttons if each.label == "Score the table in use").click().run()
    assert "19 of 23 rows predicted “no incident”" in words(page)


def give(page, content):
    file = page.visitor.shelf.add(File("new.csv", content))
    page.visitor.workspace = replace(page.visitor.workspace, new_rows=NewRows(file.id))
    open_task(page, "Many rows")


def test_rows_that_hold_the_outcome_are_checked_ranked_and_costed(visit):
    page = visit("predict", data="challenger", solver="exact", lam=0, miss_cost=1000)
    rows = ["53,O-ring incident", "70,O-ring incident", "57,no incident", "81,no incident"]
    give(page, "\n".join(["temperature (°F),outcome", *rows * 10]).encode())
    assert "These rows hold “outcome”" in page.text
    assert "Scores on 40 known outcomes" in words(page)
    assert "The top tenth holds 20% of the 20 cases" in words(page)
    assert page.app.metric[0].value == "10,010"
    page.app.number_input(key="typed_false_alarm_cost").set_value(2.5).run()
    assert page.app.metric[0].value == "10,025"
    page.app.selectbox(key="row_order").set_value(0).run()
    assert page.app.dataframe[0].value["temperature (°F)"].tolist()[9:11] == [81, 70]
    assert page.app.dataframe[0].value.index[0] == 5  # The header is the sheet's row 1.


@pytest.mark.parametrize("data", ["iris", "penguins"])
@pytest.mark.parametrize("rows", [slice(1), slice(30), slice(None)], ids=str)
def test_a_few_rows_or_one_class_alone_can_be_checked(visit, data, rows):
    page = visit("predict", data=data, ranked=2, task="rows")
    give(page, page.dataset.frame[rows].to_csv(index=False).encode())
    assert "These rows hold" in page.text and not page.app.error
    assert "nan" not in page.text


def test_one_click_refits_on_all_rows_and_leaves_the_experiment_alone(visit):
    page = visit("predict", data="penguins", solver="exact", task="code")
    assert "TEST_SHARE" in page.app.code[1].value
    page.app.toggle(key="setting_refit").set_value(True).run()
    assert "No row is held out" in page.app.code[1].value
    assert "test_share" not in page.params


def test_the_form_takes_a_date_and_follows_curves_and_interactions(visit):
    rng = np.random.default_rng(0)
    days, size = rng.integers(0, 700, 400), rng.uniform(1, 9, 400).round(1)
    frame = pd.DataFrame({"joined": np.datetime64("2023-01-01") + days, "size": size})
    frame["kind"] = rng.choice(["a", "b"], 400)
    frame["left"] = np.where(days / 100 - 3.5 + rng.logistic(size=400) > 0, "yes", "no")
    page = visit("predict", frame.to_csv(index=False).encode())
    table = page.visitor.shelf.table_of(page.visitor.workspace.source)
    source = page.visitor.shelf.add_table(table.with_kinds({"joined": "number"}))
    texts = {**page.visitor.workspace.texts, "terms": "ns(size, 3) * kind"}
    page.visitor.workspace = replace(page.visitor.workspace, source=source, texts=texts)
    page.app.run()
    page.app.date_input[0].set_value(date(2023, 1, 20)).run()
    assert "Predicted left: no" in words(page) and "'type': 'date'" in words(page)
    page.app.date_input[0].set_value(date(2031, 1, 1)).run()
    assert "Predicted left: yes" in words(page) and "outside the training range" in page.text
    assert [field.label for field in page.app.number_input] == ["size"]

    give(page, b"joined,size,kind\n01/12/2024,3,a\n")
    assert "could have the day or the month first" in page.text
    page.app.button_group(key="date_order").set_value(True).run()
    assert page.app.dataframe[0].value["predicted left"].tolist() == ["yes"]


@pytest.mark.parametrize("classes", [2, 3, 20])
def test_charts_are_valid(valid_chart, classes):
    names = [f"<b>{code}" for code in range(classes)]
    p = np.random.default_rng(0).dirichlet(np.ones(classes), 4)
    figure = valid_chart(answer_chart("y", names, p[0], 1, 0.5 if classes == 2 else None))
    assert max(figure.data[0].x) == p[0].max()
    assert all(label.startswith("&lt;b&gt;") for label in figure.layout.yaxis.ticktext)
    valid_chart(
        what_if_curve_chart(NumberColumn("x", 2, False, 1, 4), names, [1, 2, 3, 4], p, 2, p[1])
    )
    valid_chart(what_if_levels_chart("x", names, list("abcd"), p))
