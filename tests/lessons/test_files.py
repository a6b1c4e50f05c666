import random
import re
from pathlib import Path

import pytest
from sklearn.metrics import multilabel_confusion_matrix

from logreg.errors import InputError
from logreg.lessons.files import (
    BUILT_IN_FOLDER,
    FOLDER_VARIABLE,
    all_lessons,
    author_warnings,
    read_lesson,
)
from logreg.lessons.lesson import standing
from logreg.lessons.trial import MEASURES, Trial
from logreg.lessons.views import CHARTS

VERSION_1 = Path(__file__).parent / "version-1.toml"
GOOD = VERSION_1.read_text("utf-8")


def read(tmp_path, text, encoding="utf-8"):
    (tmp_path / "mine.toml").write_text(text, encoding)
    return read_lesson(tmp_path / "mine.toml")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_a_version_1_file_plays(tmp_path, encoding):
    lesson = read(tmp_path, GOOD, encoding)
    (goal,) = lesson.goals
    assert not goal.met(lesson.trial({}))
    assert goal.met(lesson.trial(goal.solution))


@pytest.mark.parametrize(
    ("changes", "warnings"),
    [
        ({}, []),
        ({"iterations = 500": "iterations = 6"}, [r"does not reach its goal \(Cost: 0\.\d+\)"]),
        (
            {
                '["iterations"]': '["solver", "l1_ratio"]',
                "iterations = 500": 'solver = "adam", l1_ratio = 1',
            },
            ["cannot be run. Adam cannot train with an L1 penalty"],
        ),
    ],
)
def test_a_lesson_whose_solution_fails_opens_with_a_warning(tmp_path, changes, warnings):
    text = GOOD
    for old, new in changes.items():
        text = text.replace(old, new)
    for found, wanted in zip(author_warnings(read(tmp_path, text)), warnings, strict=True):
        assert re.match(rf"mine.toml: “goals\[1\].solution” {wanted}", found)


def test_false_positives_and_negatives_of_three_classes_are_summed_over_the_classes():
    trial = Trial({"data": "iris", "iterations": 5}, flat=False)
    cells = multilabel_confusion_matrix(trial.scored.part.y, trial.scored.predicted[-1]).sum(axis=0)
    assert MEASURES["false_positives"][1](trial) == cells[0, 1] > 0
    assert MEASURES["false_negatives"][1](trial) == cells[1, 0]


def test_a_condition_may_be_infinite(tmp_path):
    lesson = read(tmp_path, GOOD.replace("below = 0.3", "below = inf"))
    assert lesson.goals[0].met(lesson.trial({}))


def test_the_manual_shows_that_same_file():
    assert GOOD in (BUILT_IN_FOLDER.parents[2] / "docs/lessons.md").read_text("utf-8")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("format = 1", "format = 2", "“format” is 2"),
        ("title =", "titel =", "“title” is missing"),
        ("answer = 2", "answer = 2\nhide = 1", "“prediction.hide” is not a known field"),
        ('"cost"', '"pie"', "“charts” may hold only"),
        ("answer = 2", 'answer = 2\nhides = ["growth"]', "“prediction.hides” may hold only cost"),
        ("answer = 2", "answer = 7", "“prediction.answer” must be from 1 to 2"),
        ("iterations = 5\n", "iterations = -5\n", "“start.iterations” must be a whole number"),
        ("iterations = 5\n", 'features = ["wings"]\n', "“start” cannot be run.*wings"),
        ('"penguins"', '"upload"', "“start.data” must be a built-in"),
        ("when.cost", "when.__import__", "“goals.1..when” may hold only verdict.*not “__import__”"),
        ("below = 0.3", 'below = "os.system()"', "“goals.1..when.cost.below” must be a number"),
        ("{ iterations", "{ lam", "“goals.1..solution” may hold only iterations, not “lam”"),
        ("[prediction]", "[prediction", "line 14"),
    ],
)
def test_a_fault_names_the_file_and_the_field(tmp_path, old, new, message):
    assert old in GOOD
    with pytest.raises(InputError, match=f"^mine.toml: .*{message}"):
        read(tmp_path, GOOD.replace(old, new, 1))


def test_a_teachers_folder_adds_lessons_and_reports_faults(tmp_path, monkeypatch):
    (tmp_path / "Week 1.toml").write_text(GOOD, "utf-8")
    (tmp_path / "broken.toml").write_bytes(b"\xff\xfe")
    monkeypatch.setenv(FOLDER_VARIABLE, str(tmp_path))
    lessons, faults = all_lessons()
    assert list(lessons)[-1] == "Week-1"
    assert faults == ["broken.toml: Save the file as UTF-8."]


@pytest.mark.parametrize("seed", range(150))
def test_a_damaged_file_plays_or_gets_a_message(tmp_path, seed):
    rng = random.Random(seed)
    text = rng.choice(sorted(BUILT_IN_FOLDER.glob("0*.toml"))).read_text("utf-8")
    spot = rng.choice(list(re.finditer(r"(?m)(?<= = )[^\n]+$", text)))
    junk = ["0", "-1", "nan", "1e999", '""', "[]", "{}", "[[1]]", "true", '"x"', "1979-05-27", "["]
    junk += ['["cost"]', '["duel", "growth"]', '["weight"]', '"iris"', '"xor"', "[" * 2000]
    try:
        lesson = read(tmp_path, text[: spot.start()] + rng.choice(junk) + text[spot.end() :])
        trial = lesson.trial({})
        assert all(CHARTS[name](trial).title for name in lesson.charts)
        assert standing(lesson.goals, trial)
    except InputError as error:
        assert str(error).endswith((".", ")", "exceeded", "object"))


def test_a_lesson_can_name_a_table_in_its_folder(tmp_path, monkeypatch):
    rows = "".join(f"{n % 13},5;{'yes' if n % 13 + n % 5 > 8 else 'no'}\n" for n in range(60))
    (tmp_path / "exams.csv").write_text("hours;passed\n" + rows)
    text = """format = 1
        title = "T"
        intro = "I"
        explanation = "E"
        controls = ["iterations"]
        charts = ["cost", "confusion"]
        table = { file = "%s", target = "%s" }
        prediction = { question = "Q", options = ["a", "b"], answer = 1 }
        goals = [{ text = "G", when.cost.below = 0.6, solution = { iterations = 5000 } }]"""
    files = {
        "good": ("exams.csv", "passed"),
        "column": ("exams.csv", "failed"),
        "outside": (f"../{tmp_path.name}/exams.csv", "passed"),
    }
    for name, named in files.items():
        (tmp_path / f"{name}.toml").write_text(text % named)
    monkeypatch.setenv("LOGREG_LESSONS", str(tmp_path))
    lessons, (column, outside) = all_lessons()
    trial = lessons["good"].trial({"iterations": 5000})
    assert trial.dataset.frame["hours"].max() == 12.5
    assert lessons["good"].goals[0].met(trial)
    assert "no column “failed”" in column
    assert "own folder" in outside
