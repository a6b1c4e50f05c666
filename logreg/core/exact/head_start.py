"""Cheap ways to get near the optimum: a sample of the rows, float32, or a stronger L1 penalty."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from itertools import islice

import numpy as np

from logreg.core.exact.curvature import Curvature
from logreg.core.exact.l1 import L1Curvature
from logreg.core.exact.lbfgs import SmoothCurvature, WideCurvature
from logreg.core.exact.newton import minimize
from logreg.core.exact.packed import PackedLoss
from logreg.core.exact.problem import Position, Problem
from logreg.core.exact.rough import fit_roughly
from logreg.core.loss import require_finite
from logreg.core.model import Array
from logreg.errors import InputError

_SAMPLED_SHARE = 1 / 16
_ROWS_A_COLUMN = 40  # With fewer, a sample's Hessian is a poor guide.
_FEWEST_SAMPLED = 2000  # A smaller sample is no quicker.
_LARGEST_SHARE = 1 / 12  # A larger one saves too little.
_MOST_SAMPLED_PARAMETERS = 2000  # Beyond this, factoring the Hessian is the slow part.
_SAMPLING_ERROR = 0.3  # Times columns / rows: about what a sample's optimum loses.
_MOST_SAMPLE_STEPS = 20  # A sample that needs more is probably separable.

_FEW_L1_PARAMETERS = 250  # Up to this many, even a long search for the active set is quick.
_VERY_WEAK = 1e4  # The loss's pull at zero over the penalty. With less, one fit is quicker.
_WEAKEST = 1e16  # Beyond it the penalty is lost in the rounding of that pull.
_L1_WEAKENING = 4  # From one rough fit to the next. More changes too many weights at once.
_ROUGHLY = 0.01  # The tolerance of those fits, which need only find about the right weights.

OnStep = Callable[[], None]  # Called after every step, so that a long fit can be shown or stopped.


def head_start(problem: Problem, tol: float, report: OnStep) -> tuple[Curvature, Position]:
    """A model and a position for the loop to go on from. It is zero if no short cut helps."""
    return (
        _from_stronger_l1(problem, report) if problem.l1 else _from_rough_fits(problem, tol, report)
    )


def first_model(problem: Problem) -> Curvature:
    m, n = problem.loss.X.shape
    return (L1Curvature if problem.l1 else WideCurvature if n > m else SmoothCurvature).of(problem)


def checked_start(problem: Problem, theta: Array) -> Position:
    here = problem.at(theta)
    require_finite(here.slope)
    return here


def _from_rough_fits(problem: Problem, tol: float, report: OnStep) -> tuple[Curvature, Position]:
    """A model and a position as near to the optimum as a sample and float32 can get cheaply."""
    model, theta = first_model(problem), problem.zeros()
    if sample := _sample_of(problem):
        model, theta = _fit_sample(model, sample, report)
    start = None
    if model.price and problem.bounded:
        with suppress(InputError):  # Values that float32 cannot square may yet suit float64.
            start = _fit_in_float32(model, theta, tol, report)
    model, here = start or _started(model, problem, theta)
    if here.theta.any() and not here.cost < problem.cost_at_zero:
        return first_model(problem), problem.at(problem.zeros())
    return model, here


def _from_stronger_l1(problem: Problem, report: OnStep) -> tuple[Curvature, Position]:
    """A model and a position from rough fits under ever weaker penalties.

    Straight from zero, a very weak penalty lets in more weights than the rows can tell apart, and
    they then leave one at a time.
    """
    model, here = first_model(problem), checked_start(problem, problem.zeros())
    theta, times = here.theta, np.abs(here.slope[:-1]).max(initial=0) / problem.l1
    if theta.size <= _FEW_L1_PARAMETERS or times < _VERY_WEAK or not problem.bounded:
        return model, here
    times = min(times, _WEAKEST)
    while (times := times / _L1_WEAKENING) > _L1_WEAKENING:
        stronger = replace(problem, l1=times * problem.l1, l2=times * problem.l2)
        run = minimize(model.with_penalty(stronger), stronger.at(theta), _ROUGHLY)
        for theta, _, _, model in run:  # noqa: B007
            report()
    return model.with_penalty(problem), problem.at(theta)


def _started(model: Curvature, problem: Problem, theta: Array) -> tuple[Curvature, Position]:
    """The model and its first position. A sample's Hessian counts as built there."""
    here = checked_start(problem, theta)
    built_at = None if model.hessian is None else here.z
    return replace(model, problem=problem, built_at=built_at), here


def _sample_of(problem: Problem) -> Problem | None:
    """The same problem on some of the rows, if the table is tall enough for that to help."""
    loss, (m, n) = problem.loss, problem.loss.X.shape
    size = max(int(m * _SAMPLED_SHARE), _ROWS_A_COLUMN * (n + 1), _FEWEST_SAMPLED)
    if size > m * _LARGEST_SHARE or n * max(problem.outputs, 2) > _MOST_SAMPLED_PARAMETERS:
        return None
    # One row at random from each run of rows, so that sorted or periodic data is sampled fairly.
    rows = ((np.arange(size) + np.random.default_rng(0).random(size)) * (m / size)).astype(np.intp)
    some = loss.on_rows(rows)
    if not some.share.any():
        return None
    sampled = PackedLoss.of(replace(some, share=some.share / some.share.sum()))
    return replace(problem, loss=sampled, bounded=True)


def _fit_sample(model: Curvature, sample: Problem, report: OnStep) -> tuple[Curvature, Array]:
    """The model with a sample's Hessian, and the sample's optimum.

    A sample can mislead, for instance by missing a rare category. That costs only time: steps are
    checked on all the rows, and a Hessian that gives slow progress is replaced.
    """
    size, n = sample.loss.X.shape
    rough, theta = first_model(sample), sample.zeros()
    if smaller := _sample_of(sample):
        rough, theta = _fit_sample(rough, smaller, report)
    run = minimize(*_started(rough, sample, theta), _SAMPLING_ERROR * (n + 1) / size)
    for theta, *_ in islice(run, _MOST_SAMPLE_STEPS):  # noqa: B007
        report()
    hessian = sample.loss.hessian(sample.at(theta).z)
    return replace(model, hessian=hessian, age=1), theta


def _fit_in_float32(
    model: Curvature, theta: Array, tol: float, report: OnStep
) -> tuple[Curvature, Position]:
    problem = model.problem
    rough = replace(problem, loss=PackedLoss.of(problem.loss, np.float32))
    model, theta = fit_roughly(*_started(model, rough, theta), tol, report)
    model = replace(model, problem=problem)
    del rough  # It takes half as much memory as the table.
    return model, checked_start(problem, theta)
