"""The five formulas of one training step, in LaTeX, with a run's own numbers filled in.

Every line checks by hand: its printed numbers give its printed result.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from logreg.core import SOURCES, Array, Objective, scores
from logreg.core.model import softmax, softmax_losses
from logreg.experiment import Run
from logreg.settings import SOLVER_NAMES

DIGITS, MOST_DIGITS = 4, 17
SURE = 7.0  # Beyond these log-odds p is within 0.001 of 0 or 1, so working is written without it.
MOST_RIVALS = 3
CANCELLED = 1e-5  # A sum this small beside its parts is zero, to the digits that are shown.


@dataclass(frozen=True)
class Line:
    """symbols = numbers = result"""

    symbols: str
    numbers: str
    result: float

    @property
    def working(self) -> str:
        return rf"{{}} = {self.numbers} =\nobreak \mathbf{{{_number(self.result).strip('()')}}}"


@dataclass(frozen=True)
class Formula:
    title: str
    lines: list[Line]
    source: Callable
    remark: str = ""


def _rounded(value: float, digits: int = DIGITS) -> str:
    return f"{value + 0.0:.{digits}g}"


def _number(value: float, digits: int = DIGITS) -> str:
    """A number that can stand anywhere in a formula."""
    mantissa, _, exponent = _rounded(value, digits).partition("e")
    text = mantissa + (rf"\cdot 10^{{{int(exponent)}}}" if exponent else "")
    return f"({text})" if value < 0 or exponent else text


def _line(symbols: str, pattern: str, compute: Callable[..., float], *values: float) -> Line:
    """`pattern` with a value at each %s, in the fewest digits from which the result follows."""
    result = float(compute(*values))
    for digits in range(DIGITS, MOST_DIGITS + 1):
        by_hand = compute(*(float(_rounded(value, digits)) for value in values))
        if _rounded(by_hand) == _rounded(result):
            break
    return Line(symbols, pattern % tuple(_number(value, digits) for value in values), result)


def _log_sum_exp(*powers: float) -> float:
    return float(np.logaddexp.reduce(np.array(powers, dtype=float)))


def _share(own: float, *rivals: float) -> float:
    """e^own over the sum of all the powers, with no overflow."""
    return float(np.exp(-_log_sum_exp(0, *(rival - own for rival in rivals))))


def _powers(count: int) -> str:
    return " + ".join(["e^{%s}"] * count)


@dataclass(frozen=True)
class _Prediction:
    """One row's prediction. Of two classes, the negative one scores zero."""

    binary: bool
    y: int  # With several classes it is 1, since the row's own class is followed.
    score: float
    rivals: list[float]  # The other classes' scores.

    @property
    def p(self) -> float:
        return _share(self.score, *self.rivals)

    @property
    def log_odds(self) -> float:
        return self.score - _log_sum_exp(*self.rivals)

    @property
    def leads(self) -> list[float]:
        """Each wrong class's score less the right one's."""
        return [rival - self.score for rival in self.rivals] if self.y else [self.score]

    @property
    def odds_against(self) -> str:
        """The sum of e to each lead, in symbols."""
        if self.binary:
            return "e^{-z}" if self.y else "e^{z}"
        return r"\sum\nolimits_{k \ne y} e^{z_k - z}"


def _prediction(z: Array, y: int) -> _Prediction:
    if z.ndim == 0:
        return _Prediction(True, y, float(z), [0.0])
    rivals = sorted(np.delete(z, y).tolist(), reverse=True)
    if len(rivals) > MOST_RIVALS:
        rivals[MOST_RIVALS - 1 :] = [_log_sum_exp(*rivals[MOST_RIVALS - 1 :])]
    return _Prediction(False, 1, float(z[y]), rivals)


def formulas(run: Run, frame: int, row: int, term: int) -> list[Formula]:
    """The formulas for one frame, training row and weight. Softmax follows the row's class."""
    objective, theta = run.objective, run.trace.thetas[frame]
    y = int(objective.y[row])
    predicted = _prediction(scores(objective.X[row : row + 1], theta)[0], y)
    own = (term,) if run.design.binary else (term, y)
    w, x = theta[own], objective.X[row, term]
    bias = theta[(-1, *own[1:])]
    summed = _score(predicted.score, w, x, bias, alone=len(theta) == 2)
    gradient = _gradient(objective, predicted, w, x, objective.gradient(theta)[own])
    return [
        _probability(predicted, summed, objective.n_classes),
        _cost(objective, theta, predicted),
        _penalty(objective, theta),
        gradient,
        _update(run, w, gradient.lines[-1].result),
    ]


def _score(score: float, w: float, x: float, bias: float, *, alone: bool) -> Line:
    others = [] if alone else [score - w * x - bias]
    return _line(
        "z = w_j x_j + b" if alone else r"z = w_j x_j + \text{others} + b",
        " + ".join([r"%s \times %s", *("%s" for _ in others), "%s"]),
        lambda w, x, *rest: w * x + sum(rest),
        *(w, x, *others, bias),
    )


def _probability(row: _Prediction, summed: Line, classes: int) -> Formula:
    if row.binary:
        pattern = r"\frac{1}{1 + e^{-%s}}"
        line = _line(r"p = \frac{1}{1 + e^{-z}}", pattern, lambda z: _share(z, 0), row.score)
        return Formula("The sigmoid", [summed, line], SOURCES["sigmoid"])
    line = _line(
        r"p = \frac{e^z}{\sum_k e^{z_k}}",
        r"\frac{e^{%s}}{" + _powers(1 + len(row.rivals)) + "}",
        lambda _, *every: _share(*every),
        *(row.score, row.score, *row.rivals),
    )
    pooled = classes - MOST_RIVALS
    remark = f"The last power stands for the {pooled} least likely other classes together."
    return Formula("The softmax", [summed, line], softmax, remark if pooled > 1 else "")


def _cost(objective: Objective, theta: Array, row: _Prediction) -> Formula:
    loss = r"\ell = -y \log p - (1 - y) \log(1 - p)" if row.binary else r"\ell = -\log p"
    remark = ""
    if abs(row.log_odds) > SURE:
        own = _line(
            rf"{loss} = \log(1 + {row.odds_against})",
            rf"\log(1 + {_powers(len(row.leads))})",
            lambda *leads: _log_sum_exp(0, *leads),
            *row.leads,
        )
        remark = f"p is too close to {round(row.p)} to round, so the loss is worked out from z."
    elif row.y:
        own = _line(loss, r"-\log %s", lambda p: -np.log(p), row.p)
    else:
        own = _line(loss, r"-\log(1 - %s)", lambda p: -np.log1p(-p), row.p)
    price = objective.penalty(theta)
    mean = _line(
        r"J = \frac{1}{m} \sum\nolimits_i \ell_i + \text{penalty}",
        "%s + %s",
        np.add,
        *(objective.cost(theta) - price, price),
    )
    source = SOURCES["cost"] if row.binary else softmax_losses
    return Formula("The cost", [own, mean], source, remark)


def _penalty(objective: Objective, theta: Array) -> Formula:
    w, ratio = theta[:-1], objective.l1_ratio
    kinds = ((1 - ratio) / 2, r"\sum w^2", (w**2).sum()), (ratio, r"\sum |w|", np.abs(w).sum())
    used = [kind for kind in kinds if kind[0]]
    symbols = " + ".join(f"{_number(share)} {symbol}" for share, symbol, _ in used)
    line = _line(
        rf"\frac{{\lambda}}{{m}} \left({symbols}\right)",
        rf"\frac{{%s}}{{{objective.m:.10g}}} \left("
        + " + ".join([r"%s \times %s"] * len(used))
        + r"\right)",
        lambda lam, *parts: lam / objective.m * np.dot(parts[::2], parts[1::2]),
        objective.lam,
        *(value for share, _, size in used for value in (share, size)),
    )
    return Formula("The penalty", [line], SOURCES["penalty"])


def _gradient(objective: Objective, row: _Prediction, w: float, x: float, slope: float) -> Formula:
    symbols = r"\text{this row: } (p - y)\, x_j"
    if row.y and row.log_odds > SURE:
        own = _line(
            rf"{symbols} = \frac{{-{row.odds_against}}}{{1 + {row.odds_against}}} x_j",
            rf"\frac{{-({_powers(len(row.leads))})}}{{1 + {_powers(len(row.leads))}}} \times %s",
            lambda *values: -_share(_log_sum_exp(*values[: len(row.leads)]), 0) * values[-1],
            *(*row.leads, *row.leads, x),
        )
    else:
        own = _line(symbols, rf"(%s - {row.y}) \times %s", lambda p, x: (p - row.y) * x, row.p, x)
    ridge = objective.l2 * w
    share = _number(1 - objective.l1_ratio) if objective.l1_ratio else ""
    mean = _line(
        r"g_j = \frac{1}{m} \sum\nolimits_i (p_i - y_i)\, x_{ij} + "
        + share
        + r" \frac{\lambda}{m} w_j",
        "%s + %s",
        np.add,
        *(slope - ridge if abs(slope) > CANCELLED * abs(ridge) else -ridge, ridge),
    )
    return Formula("The gradient", [own, mean], SOURCES["gradient"])


def _update(run: Run, w: float, slope: float) -> Formula:
    rate, solver = run.settings.learning_rate, run.settings.solver
    step = _line(
        r"w_j \leftarrow w_j - \alpha\, g_j",
        r"%s - %s \times %s",
        lambda w, rate, slope: w - rate * slope,
        *(w, rate, slope),
    )
    lines = [step]
    if pull := rate * run.objective.l1:
        symbols = rf"\text{{L1 moves it up to }} {_number(pull)} \text{{ towards 0: }} w_j"
        pulled = float(np.clip(step.result, -pull, pull))
        lines.append(_line(symbols, "%s - %s", np.subtract, step.result, pulled))
    remark = (
        "This is the step that plain gradient descent would take. The solver in use, "
        f"{SOLVER_NAMES[solver]}, makes its own step from gradients like this one."
    )
    return Formula("The update", lines, SOURCES["update"], "" if solver == "gd" else remark)
