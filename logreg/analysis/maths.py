"""The five formulas of one training step, in LaTeX, with a run's own numbers filled in."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from logreg.core import SOURCES, probabilities, row_losses, scores
from logreg.core.model import softmax, softmax_losses
from logreg.experiment import Run
from logreg.settings import SOLVER_NAMES


@dataclass(frozen=True)
class Formula:
    title: str
    lines: list[str]
    source: Callable
    value: float  # The result of the last line.
    remark: str = ""


def _n(value: float) -> str:
    """A number that can stand anywhere in a formula."""
    mantissa, _, exponent = f"{value + 0.0:.4g}".partition("e")
    text = mantissa + (rf"\cdot 10^{{{int(exponent)}}}" if exponent else "")
    return f"({text})" if value < 0 or exponent else text


def _is(value: float) -> str:
    return rf" = \mathbf{{{_n(value).strip('()')}}}"


def formulas(run: Run, frame: int, row: int, term: int) -> list[Formula]:
    """For one recorded frame, one training row and one weight. Softmax follows the row's class."""
    objective, theta, settings = run.objective, run.trace.thetas[frame], run.settings
    x, y, m, lam = objective.X[row], int(objective.y[row]), len(objective.y), settings.lam
    binary, ratio = run.design.binary, settings.l1_ratio
    own = theta if binary else theta[:, y]
    all_z = scores(objective.X[row : row + 1], theta)
    z, p = (float(v[0] if binary else v[0, y]) for v in (all_z, probabilities(all_z)))
    loss = float(row_losses(all_z, objective.y[row : row + 1])[0])
    price, cost = objective.penalty(theta), objective.cost(theta)
    gradient = objective.gradient(theta)
    w, slope = own[term], float(gradient[term] if binary else gradient[term, y])

    rest = f" + {_n(z - w * x[term] - own[-1])}" * (len(x) > 1)
    score = "z = w_j x_j" + r" + \text{others}" * (len(x) > 1) + " + b"
    score += rf" = {_n(w)} \times {_n(x[term])}{rest} + {_n(own[-1])}{_is(z)}"
    if binary:
        squash = rf"p = \frac{{1}}{{1 + e^{{-z}}}} = \frac{{1}}{{1 + e^{{-{_n(z)}}}}}{_is(p)}"
        own_loss = r"\ell = -y \log p - (1 - y) \log(1 - p) = "
        own_loss += (rf"-\log {_n(p)}" if y else rf"-\log(1 - {_n(p)})") + _is(loss)
    else:
        powers = [f"e^{{{_n(each)}}}" for each in all_z[0]]
        total = " + ".join(powers[:3] + [r"\dots"] * (len(powers) > 3))
        squash = rf"p = \frac{{e^z}}{{\sum_k e^{{z_k}}}} = \frac{{{powers[y]}}}{{{total}}}{_is(p)}"
        own_loss = rf"\ell = -\log p = -\log {_n(p)}{_is(loss)}"
    mean_loss = rf"J = \frac{{1}}{{m}} \sum_i \ell_i + \text{{penalty}} = {_n(cost - price)}"

    squares, sizes = float((theta[:-1] ** 2).sum()), float(np.abs(theta[:-1]).sum())
    parts = [
        (share, symbol, value)
        for share, symbol, value in (
            ((1 - ratio) / 2, r"\sum w^2", squares),
            (ratio, r"\sum |w|", sizes),
        )
        if share
    ]
    symbols = " + ".join(rf"{_n(share)} {symbol}" for share, symbol, _ in parts)
    numbers = " + ".join(rf"{_n(share)} \times {_n(value)}" for share, _, value in parts)
    penalty = rf"\frac{{\lambda}}{{m}} \left({symbols}\right)"
    penalty += rf" = \frac{{{_n(lam)}}}{{{m}}} \left({numbers}\right){_is(price)}"

    truth, ridge = y if binary else 1, objective.l2 * w
    pull = rf"\text{{this row: }} (p - y)\, x_j = ({_n(p)} - {truth}) \times {_n(x[term])}"
    shrink = _n(1 - ratio) if ratio else ""
    total_pull = r"g_j = \frac{1}{m} \sum_i (p_i - y_i)\, x_{ij}"
    total_pull += rf" + {shrink} \frac{{\lambda}}{{m}} w_j = {_n(slope - ridge)} + {_n(ridge)}"

    rate = settings.learning_rate
    moved = w - rate * slope
    update = [rf"w_j \leftarrow w_j - \alpha\, g_j = {_n(w)} - {_n(rate)} \times {_n(slope)}"]
    update[0] += _is(moved)
    if ratio:
        toward_zero = rate * objective.l1
        moved = float(np.sign(moved) * max(abs(moved) - toward_zero, 0))
        update.append(rf"\text{{L1 moves it up to }} {_n(toward_zero)} \text{{ towards 0: }} w_j")
        update[1] += _is(moved)
    other = (
        ""
        if settings.solver == "gd"
        else (
            f"This is the step that plain gradient descent would take. The solver in use, "
            f"{SOLVER_NAMES[settings.solver]}, makes its own step from gradients like this one."
        )
    )
    return [
        Formula(
            "The sigmoid" if binary else "The softmax",
            [score, squash],
            SOURCES["sigmoid"] if binary else softmax,
            p,
        ),
        Formula(
            "The cost",
            [own_loss, f"{mean_loss} + {_n(price)}{_is(cost)}"],
            SOURCES["cost"] if binary else softmax_losses,
            cost,
        ),
        Formula("The penalty", [penalty], SOURCES["penalty"], price),
        Formula(
            "The gradient",
            [pull + _is((p - truth) * x[term]), total_pull + _is(slope)],
            SOURCES["gradient"],
            slope,
        ),
        Formula("The update", update, SOURCES["update"], moved, other),
    ]
