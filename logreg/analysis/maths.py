"""The five formulas of one training step, in LaTeX, with a run's own numbers filled in."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from logreg.core import SOURCES, Array, Objective, probabilities, row_losses, scores
from logreg.core.model import softmax, softmax_losses
from logreg.experiment import Run
from logreg.settings import SOLVER_NAMES


@dataclass(frozen=True)
class Line:
    """symbols = numbers = result"""

    symbols: str
    numbers: str
    result: float

    @property
    def working(self) -> str:
        return rf"{{}} = {self.numbers} =\nobreak \mathbf{{{_n(self.result).strip('()')}}}"


@dataclass(frozen=True)
class Formula:
    title: str
    lines: list[Line]
    source: Callable
    remark: str = ""


def _n(value: float) -> str:
    """A number that can stand anywhere in a formula."""
    mantissa, _, exponent = f"{value + 0.0:.4g}".partition("e")
    text = mantissa + (rf"\cdot 10^{{{int(exponent)}}}" if exponent else "")
    return f"({text})" if value < 0 or exponent else text


def formulas(run: Run, frame: int, row: int, term: int) -> list[Formula]:
    """For one recorded frame, one training row and one weight. Softmax follows the row's class."""
    objective, theta = run.objective, run.trace.thetas[frame]
    y = int(objective.y[row])
    z = scores(objective.X[row : row + 1], theta)
    own = (term,) if run.design.binary else (term, y)
    w, x, slope = theta[own], objective.X[row, term], objective.gradient(theta)[own]
    squash = _squash(z, y, w, x, bias=theta[(-1, *own[1:])], alone=len(theta) == 2)
    p = squash.lines[-1].result
    return [
        squash,
        _cost(objective, theta, z, y, p),
        _penalty(objective, theta),
        _gradient(objective, p, y if run.design.binary else 1, w, x, slope),
        _update(run, w, slope),
    ]


def _squash(z: Array, y: int, w: float, x: float, *, bias: float, alone: bool) -> Formula:
    own = 0 if z.ndim == 1 else (0, y)
    score, p = float(z[own]), float(probabilities(z)[own])
    others = ("", "") if alone else (r" + \text{others}", f" + {_n(score - w * x - bias)}")
    summed = Line(
        f"z = w_j x_j{others[0]} + b", rf"{_n(w)} \times {_n(x)}{others[1]} + {_n(bias)}", score
    )
    if z.ndim == 1:
        line = Line(r"p = \frac{1}{1 + e^{-z}}", rf"\frac{{1}}{{1 + e^{{-{_n(score)}}}}}", p)
        return Formula("The sigmoid", [summed, line], SOURCES["sigmoid"])
    powers = [f"e^{{{_n(each)}}}" for each in z[0]]
    total = " + ".join(powers[:3] + [r"\dots"] * (len(powers) > 3))
    line = Line(r"p = \frac{e^z}{\sum_k e^{z_k}}", rf"\frac{{{powers[y]}}}{{{total}}}", p)
    return Formula("The softmax", [summed, line], softmax)


def _cost(objective: Objective, theta: Array, z: Array, y: int, p: float) -> Formula:
    binary, price, cost = z.ndim == 1, objective.penalty(theta), objective.cost(theta)
    own = Line(
        r"\ell = -y \log p - (1 - y) \log(1 - p)" if binary else r"\ell = -\log p",
        rf"-\log(1 - {_n(p)})" if binary and not y else rf"-\log {_n(p)}",
        float(row_losses(z, np.array([y]))[0]),
    )
    mean = Line(
        r"J = \frac{1}{m} \sum\nolimits_i \ell_i + \text{penalty}",
        f"{_n(cost - price)} + {_n(price)}",
        cost,
    )
    return Formula("The cost", [own, mean], SOURCES["cost"] if binary else softmax_losses)


def _penalty(objective: Objective, theta: Array) -> Formula:
    w, ratio = theta[:-1], objective.l1_ratio
    kinds = ((1 - ratio) / 2, r"\sum w^2", (w**2).sum()), (ratio, r"\sum |w|", np.abs(w).sum())
    symbols = " + ".join(f"{_n(share)} {symbol}" for share, symbol, _ in kinds if share)
    numbers = " + ".join(rf"{_n(share)} \times {_n(size)}" for share, _, size in kinds if share)
    line = Line(
        rf"\frac{{\lambda}}{{m}} \left({symbols}\right)",
        rf"\frac{{{_n(objective.lam)}}}{{{len(objective.y)}}} \left({numbers}\right)",
        objective.penalty(theta),
    )
    return Formula("The penalty", [line], SOURCES["penalty"])


def _gradient(objective: Objective, p: float, y: int, w: float, x: float, slope: float) -> Formula:
    ridge, share = objective.l2 * w, _n(1 - objective.l1_ratio) if objective.l1_ratio else ""
    own = Line(r"\text{this row: } (p - y)\, x_j", rf"({_n(p)} - {y}) \times {_n(x)}", (p - y) * x)
    mean = Line(
        r"g_j = \frac{1}{m} \sum\nolimits_i (p_i - y_i)\, x_{ij} + "
        + share
        + r" \frac{\lambda}{m} w_j",
        f"{_n(slope - ridge)} + {_n(ridge)}",
        slope,
    )
    return Formula("The gradient", [own, mean], SOURCES["gradient"])


def _update(run: Run, w: float, slope: float) -> Formula:
    rate, solver = run.settings.learning_rate, run.settings.solver
    moved, numbers = w - rate * slope, rf"{_n(w)} - {_n(rate)} \times {_n(slope)}"
    lines = [Line(r"w_j \leftarrow w_j - \alpha\, g_j", numbers, moved)]
    if pull := rate * run.objective.l1:
        shrunk = moved - float(np.clip(moved, -pull, pull))
        symbols = rf"\text{{L1 moves it up to }} {_n(pull)} \text{{ towards 0: }} w_j"
        lines.append(Line(symbols, f"{_n(moved)} - {_n(moved - shrunk)}", shrunk))
    remark = (
        "This is the step that plain gradient descent would take. The solver in use, "
        f"{SOLVER_NAMES[solver]}, makes its own step from gradients like this one."
    )
    return Formula("The update", lines, SOURCES["update"], remark * (solver != "gd"))
