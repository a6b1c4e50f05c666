"""Logistic regression in plain numpy: the objective, and the solvers that minimize it."""

from collections.abc import Callable

from logreg.core.model import Array, binary_losses, probabilities, row_losses, scores, sigmoid
from logreg.core.objective import Objective, cost, gradient, penalty
from logreg.core.optimizers import update
from logreg.core.path import largest_useful_lam, solve_path
from logreg.core.trace import Status, Trace
from logreg.core.training import SOLVERS, supports_l1, train

# The functions that the app shows beside their formulas.
SOURCES: dict[str, Callable] = {
    function.__name__: function for function in (sigmoid, cost, penalty, gradient, update)
}

__all__ = [
    "SOLVERS",
    "SOURCES",
    "Array",
    "Objective",
    "Status",
    "Trace",
    "binary_losses",
    "largest_useful_lam",
    "probabilities",
    "row_losses",
    "scores",
    "sigmoid",
    "solve_path",
    "supports_l1",
    "train",
]
