"""One sentence on how a run went, and what to try next."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from logreg.analysis.replay import Replay
from logreg.experiment import Run
from logreg.words import counted, figure

Verdict = Literal[
    "converged", "still descending", "oscillating", "diverged", "overfitting", "no optimum"
]

CLOSE_ENOUGH = 1e-3  # The cost above the optimum, relative to it.
OVERFIT_GAP = 0.05  # Test loss above training loss.
OVERFIT_RISE = 1.25  # Test loss against the lowest that it reached on the way.


@dataclass(frozen=True)
class Diagnosis:
    verdict: Verdict
    text: str


def converged(run: Run) -> bool:
    if run.optimum.status != "converged" or run.trace.status in ("diverged", "oscillating"):
        return False
    return bool(run.trace.costs[-1] <= run.optimum.costs[-1] * (1 + CLOSE_ENOUGH))


def diagnose(run: Run, test: Replay | None) -> Diagnosis:
    trace, settings = run.trace, run.settings
    cost, best = trace.costs[-1], run.optimum.costs[-1]
    taken = counted(len(trace.costs) - 1, "step" if settings.solves else "iteration")
    if trace.status == "diverged":
        return Diagnosis(
            "diverged",
            f"The steps overshoot and the cost explodes, so training was stopped after {taken}: "
            "lower the learning rate or lambda.",
        )
    if trace.status == "oscillating":
        remedy = "" if settings.standardize else "standardize the features or "
        return Diagnosis(
            "oscillating",
            f"The steps overshoot, so the cost bounces and never settles: {remedy}lower the "
            "learning rate.",
        )
    if run.optimum.status == "no_optimum":
        return Diagnosis(
            "no optimum",
            "A boundary separates training rows perfectly, so with no penalty the weights grow "
            "for ever and no finite optimum exists: raise lambda above 0.",
        )
    if test and (overfit := _overfitting(run, test)):
        return overfit
    if converged(run):
        reached = "is the optimum" if settings.solves else "is within 0.1% of the optimum"
        return Diagnosis(
            "converged",
            f"After {taken} the cost, {figure(cost)}, {reached}: change lambda to see what the "
            "penalty really does.",
        )
    if settings.solves:
        return Diagnosis(
            "still descending",
            f"The solver stopped after {taken} without reaching the optimum: raise lambda.",
        )
    # Stopping early shrinks the weights as a penalty does, which leaves the penalty little to do.
    shrunk = np.linalg.norm(trace.theta[:-1]) < 0.8 * np.linalg.norm(run.optimum.theta[:-1])
    hides = ", and stopping this early hides most of lambda's effect" if shrunk else ""
    remedy = "raise the rate"
    if settings.solver == "sgd" and not shrunk:
        remedy = "small batches are noisy, so try larger ones"
    return Diagnosis(
        "still descending",
        f"The cost ends at {figure(cost)} against an optimum of {figure(best)}{hides}: {remedy}.",
    )


def _overfitting(run: Run, test: Replay) -> Diagnosis | None:
    trained = run.trace.costs[-1] - run.objective.penalty(run.trace.theta)
    tested = test.loss[-1]
    if tested < trained + OVERFIT_GAP or tested < OVERFIT_RISE * test.loss.min():
        return None
    return Diagnosis(
        "overfitting",
        f"The loss is {figure(max(trained, 0))} on the training rows but has climbed to "
        f"{figure(tested)} on the test rows: raise lambda.",
    )
