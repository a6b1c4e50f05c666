"""The settings that belong to one page, beside the shared experiment's."""

from dataclasses import dataclass
from typing import Any

from logreg.data.target import MAX_CLASSES
from logreg.data.toys import Point
from logreg.lessons.controls import CONTROLS, GROUPS
from logreg.settings import SOLVER_NAMES, Settings
from logreg.settings.kinds import (
    MOST_POINTS,
    Choice,
    Kind,
    NamedValues,
    Names,
    Numeric,
    Points,
    RowNumbers,
    Toggle,
    even_stops,
    log_stops,
    setting,
)
from logreg.settings.plane import PlaneSettings
from logreg.ui.state import Group, kind_of

_MAIN_CONTROLS = ("learning_rate", "iterations", "lam", "solver", "l1_ratio", "threshold")
HIDEABLE = {name: kind_of(name).label for name in _MAIN_CONTROLS} | {"data": "Data and split"}


@dataclass(frozen=True)
class Sharing:
    hide: tuple[str, ...] = setting(
        (), Names("Controls to hide", "Keep a class on the controls that matter.", options=HIDEABLE)
    )


DATA_TABS = {"columns": "Columns", "terms": "Curves and interactions"}


@dataclass(frozen=True)
class DataTab:
    tab: str = setting("columns", Choice("Tab", options=DATA_TABS))


@dataclass(frozen=True)
class DataView:
    column: str = setting("", Kind("Column on show"))


@dataclass(frozen=True)
class PlaygroundView:
    rows: str = setting(
        "test", Choice("Rows", "Which rows to show.", options={"test": "Test", "train": "Training"})
    )


@dataclass(frozen=True)
class InterpretView:
    """An empty value, or row 0, leaves the choice to the page."""

    view: str = setting(
        "odds",
        Choice(
            "View",
            options={
                "odds": "Odds ratios",
                "why": "Why this prediction?",
                "effects": "Effects",
            },
        ),
    )
    add: tuple[str, ...] = setting((), Names("Columns added to the table"))
    drop: tuple[str, ...] = setting((), Names("Columns left out of the table"))
    reference: tuple[tuple[str, str], ...] = setting((), NamedValues("Reference levels"))
    baseline: str = setting("", Kind("Baseline class"))
    method: str = setting(
        "",
        Choice(
            "Method",
            "Firth's correction has less bias in small samples, and is finite under separation.",
            options={"ml": "Maximum likelihood", "firth": "Firth's correction"},
        ),
    )
    intervals: str = setting(
        "",
        Choice(
            "95% intervals",
            "Wald's are what SPSS and Stata print. Profile-likelihood ones, as from R's confint, "
            "are more accurate in small samples.",
            options={"wald": "Wald", "profile": "Profile likelihood"},
        ),
    )
    detail: str = setting("", Kind("More about the fit"))
    row: int = setting(0, Numeric("Row", stops=(0, 2**31), whole=True))
    edits: tuple[tuple[str, str], ...] = setting((), NamedValues("Changed values"))
    explained: str = setting("", Kind("Class to explain"))
    units: str = setting(
        "standardized",
        Choice("Weights", options={"standardized": "Standardized", "original": "Original units"}),
    )
    curves: tuple[str, ...] = setting((), Names("Columns to draw"))


NO_FEATURE = -1
_LAST_FEATURE = 99_999


@dataclass(frozen=True)
class BoundaryAxes:
    """The features to plot, by their place, which keeps a visitor's names out of the URL."""

    across: int | None = setting(None, Numeric("Across", stops=(0, _LAST_FEATURE), whole=True))
    up: int | None = setting(None, Numeric("Up", stops=(NO_FEATURE, _LAST_FEATURE), whole=True))


@dataclass(frozen=True)
class BoundaryView(PlaneSettings):
    tool: str = setting(
        "orange",
        Choice(
            "A click",
            f"A link keeps up to {MOST_POINTS} added points.",
            options={"orange": "adds orange", "blue": "adds blue", "erase": "removes"},
        ),
    )
    drawn: tuple[Point, ...] = setting((), Points("Added points"))
    erased: tuple[int, ...] = setting((), RowNumbers("Removed points"))


RACERS = {name: label for name, label in SOLVER_NAMES.items() if name != "exact"}
START_REACH = 2.0
_STARTS = even_stops(-START_REACH, START_REACH, 0.05)
_START_HELP = "Where the solvers start, in multiples of the distance from zero to the optimum."


@dataclass(frozen=True)
class RaceView:
    racers: tuple[str, ...] = setting(tuple(RACERS), Names("Solvers", options=RACERS))
    passes: int = setting(
        60,
        Numeric(
            "Passes",
            "How many times each solver may go through the training rows.",
            stops=tuple(filter(float.is_integer, log_stops(1, 3))),
            whole=True,
        ),
    )
    start_across: float = setting(0.0, Numeric("Start across", _START_HELP, stops=_STARTS))
    start_up: float = setting(0.0, Numeric("Start up", _START_HELP, stops=_STARTS))
    solid: bool = setting(False, Toggle("3D"))


NO_CELL = -1
_COSTS = (0.001, 1e9)  # They are typed, so only the ends matter.


@dataclass(frozen=True)
class EvaluateView:
    aim: str = setting(
        "costs",
        Choice("Suggest one for", options={"costs": "The lowest cost", "f1": "The best F1"}),
    )
    miss_cost: float = setting(
        1.0, Numeric("Cost of a miss", "A positive row called negative (FN).", stops=_COSTS)
    )
    false_alarm_cost: float = setting(
        1.0, Numeric("Cost of a false alarm", "A negative row called positive (FP).", stops=_COSTS)
    )
    focus: int = setting(
        0, Numeric("Class, against the rest", stops=(0, MAX_CLASSES - 1), whole=True)
    )
    cell: int = setting(NO_CELL, Numeric("List rows", stops=(NO_CELL, MAX_CLASSES**2), whole=True))


PREDICT_TASKS = {
    "case": "One case",
    "rows": "Many rows",
    "code": "Model and code",
    "open": "Open a model",
}
FILE_ORDER = -1


@dataclass(frozen=True)
class PredictView:
    task: str = setting("case", Choice("Task", options=PREDICT_TASKS))
    refit: bool = setting(
        False,
        Toggle(
            "Refit on all rows",
            "Learn from the test rows too, as a model that is put to use should. Its expected "
            "scores, and the other pages, stay as they are.",
        ),
    )
    ranked: int = setting(
        FILE_ORDER, Numeric("Order of the rows", stops=(FILE_ORDER, MAX_CLASSES - 1), whole=True)
    )
    only_flagged: bool = setting(False, Toggle("Only flagged rows"))


@dataclass(frozen=True)
class TypedCase:
    typed: tuple[tuple[str, str], ...] = setting((), NamedValues("The case's values"))


UNSHARED = "no page"  # A shared lesson opens at its start, with nobody's answers.
LESSON_SETTINGS: tuple[Group[Any], ...] = tuple(
    Group(defaults, prefix="lesson_", only=CONTROLS, page=UNSHARED, keeps_defaults=True)
    for defaults in GROUPS
)


@dataclass(frozen=True)
class LessonView:
    lesson: str = setting("", Kind("Lesson", resets=tuple(f"lesson_{name}" for name in CONTROLS)))


@dataclass(frozen=True)
class LessonProgress:
    """A learner's progress, as entries of a lesson's name, a dot, and an answer or a goal."""

    predicted: tuple[str, ...] = setting((), Names("Predictions made"))
    reached: tuple[str, ...] = setting((), Names("Goals reached"))
    shown: tuple[str, ...] = setting((), Names("Goals whose solution was shown"))


@dataclass(frozen=True)
class RoomView:
    """The teacher's screen. An empty value leaves the choice to the page."""

    view: str = setting(
        "join",
        Choice(
            "View",
            options={"join": "Join", "class": "Class", "table": "Table", "challenge": "Challenge"},
        ),
    )
    lesson: str = setting("", Kind("Activity", resets=("across", "measure")))
    across: str = setting("", Kind("Across"))
    measure: str = setting("", Kind("Result"))
    revealed: tuple[str, ...] = setting((), Names("Tallies revealed"))


LESSON = Group(LessonView(), page="Lessons")
PREDICT = Group(PredictView(), page="Predict")
TYPED_CASE = Group(TypedCase(), page="Predict", of_data=True, private=True)
PROGRESS = Group(LessonProgress(), page=UNSHARED, lasting=True)
# No degree is the default, since the page chooses one for its points until the person does.
BOUNDARY = Group(BoundaryView(degree=0), page="Boundary")
BOUNDARY_AXES = Group(BoundaryAxes(), page="Boundary", of_data=True)
SCRATCH = Group(
    Settings(solver="exact", learning_rate=0.3, iterations=500, lam=0.1),
    prefix="toy_",
    only=("solver", "learning_rate", "iterations", "lam", "threshold"),
    page="Boundary",
    keeps_defaults=True,
)
RACE = Group(RaceView(), page="Optimizers")
RACE_SETTINGS = Group(
    Settings(learning_rate=0.2),
    prefix="race_",
    only=("learning_rate", "batch_size", "lam"),
    page="Optimizers",
    keeps_defaults=True,
)
# The penalty on show while the experiment's solver cannot train with L1.
PATH_PENALTY = Group(Settings(), prefix="path_", only=("l1_ratio",), page="Regularization")
EVALUATE = Group(EvaluateView(), page="Evaluate")
ROOM = Group(RoomView(), prefix="room_", page=UNSHARED)
SHARING = Group(Sharing())
DATA_TAB = Group(DataTab(), prefix="data_", page="Data")
DATA_VIEW = Group(DataView(), prefix="data_", page="Data", of_data=True)
PLAYGROUND = Group(PlaygroundView(), page="Playground")
INTERPRET = Group(InterpretView(), prefix="interpret_", page="Interpret", of_data=True)
