"""A change of settings that treats a run's problem.

No rule of thumb is right for every solver and data set, so a change is offered only if the
curvature guarantees it, or if a trial run shows that it helps.
"""

import math
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

from logreg.analysis.diagnosis import UNSTABLE, Verdict, converged, overshoots
from logreg.analysis.replay import Replay
from logreg.experiment import Run, pass_seconds
from logreg.settings import ITERATIONS, LAMBDAS, RATES, Settings

NewValues = Mapping[str, Any]

SOLVE: NewValues = {"solver": "exact"}
WORTHWHILE = 0.9  # A change must leave at most this share of the cost above the optimum.
TRIAL_SECONDS = 0.5
PREPARING_PASSES = 100  # About what it takes to encode the rows anew and find their optimum.


@dataclass(frozen=True)
class Advice:
    label: str
    changes: NewValues


def advise(verdict: Verdict, settings: Settings, train: Callable[[Settings], Run]) -> Advice | None:
    """What to change after this verdict on `train(settings)`, if anything is known to help."""
    run = train(settings)
    if verdict == "converged":
        return None
    if verdict == "no optimum":
        return _worded(settings, {"lam": 1.0})
    if verdict == "still descending" and (rate := _faster_safe_rate(run)):
        return _worded(settings, {"learning_rate": rate})
    for changes in _candidates(verdict, settings, run):
        tried = replace(settings, **changes)
        if tried != settings and _is_quick(run, tried) and _helps(verdict, run, train(tried)):
            return _worded(settings, changes)
    if verdict == "overfitting" or settings.solves:
        return None
    if verdict in UNSTABLE and not _is_quick(run, settings) and (rate := _safe_rate(run)):
        return _worded(settings, {"learning_rate": rate})
    return _worded(settings, SOLVE)


def _safe_rate(run: Run) -> float | None:
    """The highest stop at which no step of gradient descent can pass the valley's floor."""
    if run.settings.solver != "gd":
        return None
    limit = run.objective.safe_learning_rate() / 2
    return max((rate for rate in RATES if rate <= limit), default=None)


def _faster_safe_rate(run: Run) -> float | None:
    rate, safe = run.settings.learning_rate, _safe_rate(run)
    if not (safe and run.settings.standardize and safe >= 2 * rate):
        return None
    return min(safe, _nearest(RATES, 10 * rate))


def _nearest(stops: tuple[float, ...], value: float) -> float:
    return min((stop for stop in stops if stop), key=lambda stop: abs(math.log(stop / value)))


def _candidates(verdict: Verdict, settings: Settings, run: Run) -> Iterator[NewValues]:
    """The changes to try, the likeliest first."""
    if verdict == "overfitting" or settings.solves:
        lams = [_nearest(LAMBDAS, max(factor * settings.lam, 1)) for factor in (10, 3)]
        yield from ({"lam": lam} for lam in lams)
        yield from ({"lam": lam, **SOLVE} for lam in lams if not settings.solves)
        return

    def rates(*factors: float) -> list[NewValues]:
        return [{"learning_rate": _nearest(RATES, f * settings.learning_rate)} for f in factors]

    too_fast = verdict in UNSTABLE or overshoots(run.trace)
    if not settings.standardize:
        for rate in [{}, *(rates(0.1, 0.01) if too_fast else rates(100))]:
            yield {"standardize": True, **rate}
    if verdict in UNSTABLE:
        yield from rates(0.1, 0.3, 0.01, 0.001)
        return
    yield from rates(0.3, 0.1) if too_fast else rates(10, 3, 0.3)
    yield {"iterations": int(_nearest(ITERATIONS, 3 * settings.iterations))}


def _is_quick(run: Run, settings: Settings) -> bool:
    if settings.solves:
        return True
    each_pass = pass_seconds(run.objective, settings)
    preparing = 0 if settings.standardize == run.settings.standardize else PREPARING_PASSES
    return (settings.iterations + preparing) * each_pass <= TRIAL_SECONDS


def _helps(verdict: Verdict, run: Run, trial: Run) -> bool:
    if trial.trace.status in UNSTABLE:
        return False
    if verdict == "overfitting":
        before, after = (Replay.of(each, each.design.scored).loss[-1] for each in (run, trial))
        return bool(after < before)
    if trial.settings.solves:
        return converged(trial)
    return _excess_cost(trial) <= WORTHWHILE * _excess_cost(run)


def _excess_cost(run: Run) -> float:
    return float(run.trace.costs[-1] - run.optimum.costs[-1])


def _worded(settings: Settings, changes: NewValues) -> Advice:
    parts = []
    for name, value in changes.items():
        if name == "standardize":
            parts.append("standardize")
        elif name == "solver":
            parts.append("solve" if parts else "solve to the optimum")
        elif name == "iterations":
            parts.append(f"run {value:,} iterations")
        elif value != (before := getattr(settings, name)):
            noun = "lambda" if name == "lam" else "the rate"
            parts.append(f"{'raise' if value > before else 'lower'} {noun} to {value:,g}")
    return Advice(" and ".join(parts).capitalize(), changes)
