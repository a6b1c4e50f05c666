"""Logistic regression in plain numpy: the objective, and the solvers that minimize it."""

from collections.abc import Callable

from logreg.core import model, optimizers
from logreg.core.exact import largest_useful_lam, solve_path
from logreg.core.model import Array, probabilities, quietly, row_losses, scores
from logreg.core.objective import Objective
from logreg.core.trace import Status, Trace
from logreg.core.training import SOLVERS, supports_l1, train

sigmoid = quietly(model.sigmoid)
binary_losses = quietly(model.binary_losses)

# The functions that the app shows beside their formulas.
SOURCES: dict[str, Callable] = {
    "sigmoid": model.sigmoid,
    "cost": model.binary_losses,
    "penalty": model.penalty,
    "gradient": model.gradient,
    "update": optimizers.update,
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
