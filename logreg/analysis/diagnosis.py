"""One sentence on how a run went."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from logreg.analysis.replay import Replay
from logreg.core import Trace
from logreg.experiment import Run
from logreg.words import counted, signif

Verdict = Literal[
    "converged", "still descending", "oscillating", "diverged", "overfitting", "no optimum"
]

UNSTABLE = ("oscillating", "diverged")

CLOSE_ENOUGH = 1e-3  # The cost above the optimum, relative to it.
OVERSHOOT = 1.1  # A cost against the lowest before it. Smaller rises are ripples or noise.
OVERFIT_GAP = 0.05  # Test loss above training loss.
OVERFIT_RISE = 1.25  # Test loss against the lowest that it reached on the way.


@dataclass(frozen=True)
class Diagnosis:
    verdict: Verdict
    text: str


def converged(run: Run) -> bool:
    if run.optimum.status != "converged" or run.trace.status in UNSTABLE:
        return False
    return bool(run.trace.costs[-1] <= run.optimum.costs[-1] * (1 + CLOSE_ENOUGH))


def overshoots(trace: Trace) -> bool:
    """Whether the cost ever rose clearly."""
    return bool((trace.costs > OVERSHOOT * np.minimum.accumulate(trace.costs)).any())


def diagnose(run: Run, test: Replay | None) -> Diagnosis:
    trace, settings = run.trace, run.settings
    cost, best = trace.costs[-1], run.optimum.costs[-1]
    taken = counted(len(trace.costs) - 1, "step" if settings.solves else "iteration")
    if trace.status == "diverged":
        return Diagnosis(
            "diverged",
            f"The steps overshoot and the cost explodes, so training was stopped after {taken}.",
        )
    if trace.status == "oscillating":
        return Diagnosis(
            "oscillating", "The steps overshoot, so the cost bounces and never settles."
        )
    if run.optimum.status == "no_optimum":
        return Diagnosis(
            "no optimum",
            "A boundary separates training rows perfectly, so with no penalty the weights grow "
            "for ever and no finite optimum exists.",
        )
    if test and (overfit := _overfitting(run, test)):
        return overfit
    if converged(run):
        reached = "is the optimum" if settings.solves else "is within 0.1% of the optimum"
        return Diagnosis(
            "converged",
            f"After {taken} the cost, {signif(cost)}, {reached}: change lambda to see what the "
            "penalty really does.",
        )
    if settings.solves:
        return Diagnosis(
            "still descending",
            f"The solver stopped after {taken} without reaching the optimum.",
        )
    text = f"The cost ends at {signif(cost)} against an optimum of {signif(best)}"
    # Stopping early shrinks the weights as a penalty does, which leaves the penalty little to do.
    shrunk = np.linalg.norm(trace.theta[:-1]) < 0.8 * np.linalg.norm(run.optimum.theta[:-1])
    if overshoots(trace):
        text += ", after steps that overshot and raised it"
    elif shrunk and settings.lam:
        text += ", and stopping this early hides most of lambda's effect"
    return Diagnosis("still descending", text + ".")


def _overfitting(run: Run, test: Replay) -> Diagnosis | None:
    trained = run.trace.costs[-1] - run.objective.penalty(run.trace.theta)
    tested = test.loss[-1]
    if tested < trained + OVERFIT_GAP or tested < OVERFIT_RISE * test.loss.min():
        return None
    return Diagnosis(
        "overfitting",
        f"The loss is {signif(max(trained, 0))} on the training rows but has climbed to "
        f"{signif(tested)} on the test rows.",
    )
