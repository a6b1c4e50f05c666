"""The controls, the diagnosis and the playback labels that the pages with a run share."""

from collections.abc import Callable
from typing import Any

from logreg.analysis.advice import SOLVE, advise
from logreg.analysis.diagnosis import Diagnosis, converged
from logreg.core import SOLVERS, supports_l1
from logreg.experiment import Run, effective
from logreg.settings import Settings
from logreg.ui.stage import Action, Control, Message

TONES: dict[str, Any] = {
    "converged": "good",
    "still descending": "info",
    "oscillating": "warn",
    "overfitting": "warn",
    "no optimum": "warn",
    "diverged": "bad",
}
SETTLED = ("converged", "no optimum", "overfitting")  # Solving on would not help these.
SOLVE_LABEL = "Solve to the optimum"


def descent_controls(settings: Settings, prefix: str = "") -> list[Control]:
    names = ["learning_rate", "iterations", *(["batch_size"] if settings.solver == "sgd" else [])]
    return [Control(prefix + name, disabled=settings.solves) for name in names]


def penalty_control(settings: Settings, prefix: str = "") -> Control:
    without = () if supports_l1(settings.solver) else (0.5, 1.0)
    return Control(prefix + "l1_ratio", menu=True, without=without)


def solver_control(settings: Settings, prefix: str = "") -> Control:
    without = [name for name in SOLVERS if settings.l1_ratio and not supports_l1(name)]
    return Control(prefix + "solver", without=without)


def diagnosis_message(
    diagnosis: Diagnosis, settings: Settings, train: Callable[[Settings], Run], prefix: str = ""
) -> Message:
    """The diagnosis of `train(settings)`, with buttons that treat it."""
    actions = []
    if (advice := advise(diagnosis.verdict, settings, train)) and advice.changes != SOLVE:
        changes = {prefix + name: value for name, value in advice.changes.items()}
        actions.append(Action(advice.label, changes))
    if settings.solves and not prefix:
        actions.append(Action("Back to gradient descent", {"solver": "gd"}))
    elif not settings.solves and diagnosis.verdict not in SETTLED:
        actions.append(Action(SOLVE_LABEL, {prefix + "solver": "exact"}))
    title = diagnosis.verdict.capitalize() + "."
    return Message(TONES[diagnosis.verdict], title, diagnosis.text, actions)


def unconverged_messages(run: Run) -> list[Message]:
    """A warning if the run has not converged, for the pages that do not show its training."""
    if converged(run):
        return []
    if run.optimum.status == "no_optimum":
        text = "The classes can be separated, so with lambda 0 the weights grow for ever."
        fix = Action("Raise lambda to 1 and solve", {"lam": 1, "solver": "exact"})
        return [Message("warn", "This model has no optimum.", text, [fix])]
    text = "Training stopped short of the optimum."
    fix = Action(SOLVE_LABEL, SOLVE)
    return [Message("warn", "This model has not converged.", text, [fix])]


def playback(run: Run) -> dict[str, Any]:
    """The `frames` and `run` of a scene that replays this run."""
    steps = run.trace.steps.tolist()
    noun = "Step" if run.settings.solves else "Iteration"
    return {
        "frames": [f"{noun} {step:,} of {steps[-1]:,}" for step in steps],
        "run": str(hash((run.dataset, effective(run.settings)))),
    }
