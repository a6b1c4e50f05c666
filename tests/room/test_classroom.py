import numpy as np
import pytest

from logreg import LogisticRegression
from logreg.lessons.files import all_lessons
from logreg.room.learner import STUCK_SECONDS, STUCK_TRIES, Attempt, Report, Standing
from logreg.room.picture import across_choices, class_chart, measure_choices
from logreg.room.progress import LessonTally, results, standings_of
from logreg.settings import Settings

LESSONS = all_lessons()[0]
RATE = LESSONS["03-learning-rate"]


def at(lesson, standing=None, **values):
    standings = {lesson.name: standing or Standing(1)}
    return Report("Lessons", lesson.name, Attempt(tuple(values.items())), standings)


@pytest.fixture(autouse=True)
def patient(monkeypatch):
    monkeypatch.setattr("logreg.room.outcomes.PATIENCE", 120)


def test_only_real_answers_and_goals_reach_a_room():
    name = RATE.name
    found = standings_of(
        [f"{name}.2", f"{name}.9", "my column.1"], [f"{name}.1", f"{name}.3"], [], [RATE]
    )
    assert found == {name: Standing(2, reached=frozenset({1}))}


def test_the_tally_tells_solved_from_shown(room, tab):
    one, both = frozenset({1}), frozenset({1, 2})
    for n, standing in enumerate(
        [Standing(2, reached=both), Standing(2, one, both), Standing(1, shown=one)]
    ):
        room.hear(room.enter(str(n), tab()), at(RATE, standing))
    room.enter("thinking", tab())
    room.enter("gone", tab(open=False))
    assert LessonTally.of(room, RATE) == LessonTally(4, (1, 2, 0), (1, 2), (1, 0), ())
    table = results(room, LESSONS).set_index("Learner")
    assert len(table) == 5
    row = table.loc[room.learners[1].nickname]
    assert row.tolist() == ["It gets faster, then stops settling", "yes", 1, 1]


def test_long_or_many_tries_without_progress_seem_stuck(room, tab, clock):
    slow, busy, done = (room.enter(str(n), tab()) for n in range(3))
    room.hear(slow, at(RATE))
    room.hear(done, at(RATE, Standing(1, reached=frozenset({1, 2}))))
    for n in range(STUCK_TRIES + 1):
        room.hear(busy, at(RATE, learning_rate=0.001 * (n + 1)))
    assert LessonTally.of(room, RATE).stuck == (busy.nickname,)
    clock.now += STUCK_SECONDS + 1
    room.hear(busy, at(RATE, Standing(1, reached=frozenset({1}))))
    assert LessonTally.of(room, RATE).stuck == (slow.nickname,)


def test_the_guesses_draw_the_u_of_the_learning_rate(room, tab):
    rates, rows = [0.001, 0.1, 10, 100], RATE.trial({}).run.design.train
    for rate in rates:
        room.hear(room.enter(str(rate), tab()), at(RATE, learning_rate=rate))
    _, now = class_chart(room, RATE, "learning_rate", "cost").figure["data"]
    fits = [LogisticRegression("gd", rate).fit(rows.X, rows.y) for rate in rates[:3]]
    np.testing.assert_allclose(now["y"][:3], [fit.cost_history_[-1] for fit in fits])
    assert (list(now["x"]), now["y"].argmin()) == (rates, 2)


@pytest.mark.parametrize("lesson", [*LESSONS.values(), None], ids=[*LESSONS, "playground"])
def test_every_choice_of_chart_is_drawn(room, tab, valid_chart, lesson):
    across, measures = across_choices(lesson), list(measure_choices(lesson))
    valid_chart(class_chart(room, lesson, next(iter(across)), measures[0]))
    report = Report("Playground", attempt=Attempt(tuple(vars(Settings()).items())))
    room.hear(
        room.enter("one", tab()), at(lesson, **lesson.goals[0].solution) if lesson else report
    )
    for name in across:
        chart = class_chart(room, lesson, name, measures[0])
        valid_chart(chart)
        assert "1 learner" in chart.note


def test_runs_on_other_data_are_not_compared(room, tab):
    for n, data in enumerate(["iris", "iris", "wine"]):
        attempt = Attempt(tuple(vars(Settings(data=data)).items()))
        room.hear(room.enter(str(n), tab()), Report("Playground", attempt=attempt))
    note = class_chart(room, None, "curves", "cost").note
    assert note.startswith("2 learners, with 1 different run.")
    assert note.endswith("Not drawn: 1 learner on other data.")
