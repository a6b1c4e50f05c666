import pytest

from benchmarks.harness import ROOT
from logreg.lessons.files import FOLDER_VARIABLE


def titles(page):
    return [chart["title"] for chart in page.stages[0]["scene"]["charts"]]


def reached(page):
    return page.params.get("reached")


def test_goals_count_in_any_order(visit):
    name = "03-learning-rate"
    page = visit("lessons", lesson=name, predicted=f"{name}.2", lesson_learning_rate=100)
    assert reached(page) == f"{name}.2"
    assert page.stages[0]["scene"]["messages"][0]["title"] == "Find a rate that converges."
    page.buttons[0].click().run()
    assert "You were right" in page.text
    assert page.stages[0]["scene"]["messages"][0]["title"] == "Lesson complete."


def test_no_goal_counts_before_the_prediction(visit):
    assert reached(visit("lessons", lesson="03-learning-rate", lesson_learning_rate=100)) is None


@pytest.mark.parametrize(
    ("name", "title"),
    [("05-overfitting", "Loss at each lambda"), ("09-separation", "Size of the weights")],
)
def test_a_chart_that_holds_the_answer_waits_for_the_prediction(visit, name, title):
    page = visit("lessons", lesson=name)
    assert title not in titles(page)
    page.buttons[0].click().run()
    assert title in titles(page)


def test_an_unknown_lesson_gets_a_notice_once(visit):
    page = visit("lessons", lesson="week-9")
    assert "a lesson that is not here" in page.text
    assert not page.app.run().warning


def test_a_solution_that_fails_is_reported_beside_its_lesson(visit, tmp_path, monkeypatch):
    text = (ROOT / "tests/lessons/version-1.toml").read_text("utf-8")
    (tmp_path / "mine.toml").write_text(text.replace("= 500", "= 6"), "utf-8")
    monkeypatch.setenv(FOLDER_VARIABLE, str(tmp_path))
    page = visit("lessons", lesson="mine")
    assert "mine.toml: “goals[1].solution” does not reach its goal" in page.text
    assert "Cost history" in titles(page)


@pytest.mark.parametrize(("name", "offered"), [("playground", True), ("lessons", False)])
def test_hiding_controls_is_not_offered_on_a_lesson(visit, name, offered):
    app = visit(name).app
    app.session_state["share_panel"] = True
    assert any(each.label == "Controls to hide" for each in app.run().multiselect) is offered
