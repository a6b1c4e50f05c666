import pytest

from logreg.data.builtin import built_in
from logreg.export.model import model_of
from logreg.settings import Settings


def scene(page):
    return page.stages[0]["scene"]


@pytest.mark.parametrize(
    ("query", "verdict"),
    [
        ({}, "Still descending."),
        ({"learning_rate": 10}, "Converged."),
        ({"solver": "exact"}, "Converged."),
        ({"learning_rate": 100}, "Oscillating."),
        ({"standardize": "false"}, "Oscillating."),
        ({"learning_rate": 100, "lam": 10}, "Diverged."),
        ({"solver": "exact", "lam": 0.01}, "Overfitting."),
        ({"solver": "exact", "lam": 0}, "No optimum."),
        ({"data": "iris", "solver": "exact", "lam": 0}, "No optimum."),
    ],
)
def test_the_diagnosis(visit, query, verdict):
    assert scene(visit(**query))["messages"][0]["title"] == verdict


def test_the_reference_run_says_that_it_hides_lambda(visit):
    assert "hides most of lambda's effect" in scene(visit())["messages"][0]["text"]


def test_a_bad_parameter_falls_back_with_a_notice(visit):
    page = visit(lam="-3", iterations="500", features="no such")
    assert "Ignored “lam” in the link: it must be a number from 0 to 1,000" in page.text
    assert "Ignored “features”" in page.text
    assert page.params == {"iterations": "500"}


def test_a_value_between_stops_is_kept(visit):
    control = visit(learning_rate="0.0137").stages[0]["controls"][0]
    assert (control["name"], control["text"]) == ("learning_rate", "0.0137")


def test_a_senseless_combination_is_not_offered_or_taken(visit):
    page = visit(solver="newton", l1_ratio=1)
    assert "cannot train with an L1 penalty" in page.text
    penalty = next(c for c in page.stages[0]["controls"] if c["name"] == "l1_ratio")
    assert penalty["options"] == [["0", "L2"]]


def test_a_link_to_an_upload_says_that_the_file_is_needed(visit):
    assert "the file is needed" in visit(data="upload").text


def test_challenger_is_scored_on_its_training_rows(visit):
    titles = [chart["title"] for chart in scene(visit(data="challenger"))["charts"]]
    assert "Confusion matrix, training rows" in titles


@pytest.mark.parametrize(
    "query",
    [
        {"solver": "exact", "lam": 0.01},
        {"solver": "exact", "lam": 0},
        {"learning_rate": 100},
        {"standardize": "false"},
    ],
)
def test_a_problems_first_button_cures_it(visit, query):
    cure = scene(visit(**query))["messages"][0]["actions"][0]["changes"]
    assert cure.keys() & {"lam", "learning_rate", "standardize"}
    assert scene(visit(**query | cure))["messages"][0]["tone"] in ("good", "info")


def test_a_reset_forgets_the_choices_that_named_the_old_datas_rows_and_columns(visit):
    app = visit(data="penguins", interpret_row=7, across=2, passes=20).app
    app.session_state["data_panel"] = True
    (reset,) = (each for each in app.run().button if each.label.startswith("Reset"))
    app.session_state["data_panel"] = True
    reset.click().run()
    assert app.session_state["visitor"].workspace.texts == {"passes": "20"}


@pytest.mark.parametrize(("iterations", "converged"), [(100, False), (600, True)])
def test_a_saved_model_has_converged_if_the_page_says_so(visit, iterations, converged):
    chosen = {"learning_rate": 1, "iterations": iterations}
    assert (scene(visit(**chosen))["messages"][0]["title"] == "Converged.") is converged
    assert model_of(built_in("breast_cancer"), Settings(**chosen)).converged is converged


def test_an_address_that_lags_behind_undo_and_redo_is_not_followed(visit):
    page = visit(lam=100)
    page.app.query_params["lam"] = "10"
    page.app.run()
    # Each press, the address that a slow browser sends with it, and the right outcome.
    presses = [("undo", "10", "100"), *[("redo", "10", "10")] * 2, ("redo", "100", "10")]
    for name, sent, outcome in presses:
        page.app.query_params["lam"] = sent
        page.app.button(name).click().run()
        assert page.params == {"lam": outcome}
