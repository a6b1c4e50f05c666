"""Dividing by a Hessian, or by the part of it that covers some of the parameters.

The matrix is first scaled to a unit diagonal, which removes the features' units. Just enough is
then added to the diagonal to survive collinear columns. That moves no optimum, where the step is 0.
"""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from logreg.core.loss import Indices
from logreg.core.model import Array

_LEAST_DAMPING = 1e-14  # About the rounding error in a Hessian. It grows tenfold until it works.
_TINY = 1e-200  # Stands in for the curvature of an empty column.
_BLOCK = 64  # Rows factored at a time: enough for quick products, and few enough to invert.
_MOST_SPARE = 0.3  # The share of unused rows at which solving is slow enough to start afresh.
_LARGEST_INVERSE = 1e4  # Beyond it a factor is nearly singular, and amending it loses most digits.
_MOST_UNSPLIT = 40  # Rows. On fewer, the calls for two halves cost more than they save.
_MOST_INVERTED = 400  # Up to this size, two whole products are quicker than a block at a time.

Divide = Callable[[Array], Array]  # Divides a vector, or each column of a matrix, by a Hessian.


def unit_scale(hessian: Array, ridge: Array) -> Array:
    return 1 / np.sqrt(np.maximum(hessian.diagonal() + ridge, _TINY))


def solve_once(hessian: Array, ridge: Array, vector: Array) -> Array:
    """(hessian + diag(ridge))⁻¹ vector. Quicker than a `Factor` for one small solve."""
    scale = unit_scale(hessian, ridge)

    def solve(matrix: Array) -> Array:
        np.linalg.cholesky(matrix)  # Raises unless the step is sure to go downhill.
        return np.asarray(np.linalg.solve(matrix, scale * vector), np.float64)

    return scale * _damped(solve, hessian, scale)


def divider(hessian: Array, ridge: Array) -> Divide:
    """A function that divides by hessian + diag(ridge), for many uses."""
    if len(hessian) > _MOST_INVERTED:
        return Factor.of(hessian, ridge).solve
    scale = unit_scale(hessian, ridge)
    root = _damped(_inverse_root, hessian, scale) * scale
    return lambda vector: root.T.dot(root.dot(vector))


def _damped(solve: Callable[[Array], Array], hessian: Array, scale: Array) -> Array:
    """The result for the scaled Hessian, with the least damping that makes it positive definite."""
    matrix, damping = hessian * scale * scale[:, None], _LEAST_DAMPING
    while True:
        matrix.flat[:: len(matrix) + 1] = 1 + damping
        try:
            return solve(matrix)
        except np.linalg.LinAlgError:
            damping *= 10


def _inverse_root(matrix: Array) -> Array:
    """L⁻¹, where L Lᵀ is the matrix. By halves, since numpy cannot invert a triangle as such."""
    if len(matrix) <= _MOST_UNSPLIT:
        return np.linalg.inv(np.linalg.cholesky(matrix))
    half, root = len(matrix) // 2, np.zeros(matrix.shape)
    root[:half, :half] = top = _inverse_root(matrix[:half, :half])
    left = matrix[half:, :half] @ top.T
    root[half:, half:] = bottom = _inverse_root(matrix[half:, half:] - left.dot(left.T))
    root[half:, :half] = -bottom.dot(left).dot(top)
    return root


class _RowBlock(NamedTuple):
    """A block of rows of L, in the form that forward substitution multiplies by."""

    first: int
    end: int
    eliminate: Array  # inverse(diagonal block) @ [-(the blocks to its left), identity]


@dataclass(frozen=True, eq=False)
class Factor:
    """L D Lᵀ of hessian + diag(ridge), for some parameters. D holds ones and minus ones.

    It grows by a block of rows at a time, which numpy's own Cholesky factor cannot. A parameter
    joins with a row of the Hessian, and leaves with a row that constrains it to zero. So a small
    change of the parameters costs far less than factoring again.
    """

    hessian: Array
    scale: Array
    parameters: Indices  # The one that each row stands for.
    in_use: NDArray[np.bool_]  # False for constraints, and for the rows that they constrain.
    signs: Array  # D's diagonal: -1 for a constraint.
    blocks: tuple[_RowBlock, ...] = ()
    damping: float = _LEAST_DAMPING
    near_singular: bool = False  # Then it is not fit to be amended.

    @classmethod
    def of(cls, hessian: Array, ridge: Array, parameters: Indices | None = None) -> Self:
        parameters = np.arange(len(hessian)) if parameters is None else parameters
        return cls._afresh(hessian, unit_scale(hessian, ridge), parameters)

    def covering(self, wanted: NDArray[np.bool_]) -> Self:
        """The factor for just the `wanted` parameters."""
        (leaving,) = (self.in_use & ~wanted[self.parameters]).nonzero()
        missing = wanted.copy()
        missing[self.parameters[self.in_use]] = False
        if not (len(leaving) or missing.any()):
            return self
        spare = np.count_nonzero(~self.in_use) + 2 * len(leaving)
        if spare < _MOST_SPARE * len(self.in_use):
            with suppress(np.linalg.LinAlgError):
                return self._without(leaving)._with(missing.nonzero()[0])
        return self._afresh(self.hessian, self.scale, wanted.nonzero()[0])

    def solve(self, vector: Array) -> Array:
        """The solution for the covered parameters, and 0 for the others. A matrix works too."""
        scale = self.scale[self.parameters] * self.in_use
        rows = self._forward((vector[self.parameters].T * scale).T)
        rows = (rows.T * self.signs).T
        for first, end, eliminate in reversed(self.blocks):
            part = eliminate.T @ rows[first:end]
            rows[first:end] = 0
            rows[:end] += part
        solution = np.zeros(vector.shape)
        solution[self.parameters[self.in_use]] = (rows.T * scale).T[self.in_use]
        return solution

    def _forward(self, rows: Array) -> Array:
        """L⁻¹ rows, in place."""
        for first, end, eliminate in self.blocks:
            rows[first:end] = eliminate @ rows[:end]
        return rows

    @classmethod
    def _afresh(cls, hessian: Array, scale: Array, parameters: Indices) -> Self:
        empty = cls(hessian, scale, parameters[:0], np.empty(0, bool), np.empty(0))
        damping = _LEAST_DAMPING
        while True:
            with suppress(np.linalg.LinAlgError):
                return replace(empty, damping=damping)._with(parameters)
            damping *= 10

    def _with(self, joining: Indices) -> Self:
        factor = self
        for first in range(0, len(joining), _BLOCK):
            new, old = joining[first : first + _BLOCK], factor.parameters
            rows = self.hessian[new] * self.scale[new, None]
            corner = rows.take(new, axis=1) * self.scale[new]
            np.fill_diagonal(corner, 1 + self.damping)
            border = rows.take(old, axis=1) * (self.scale[old] * factor.in_use)
            in_use = np.append(factor.in_use, np.ones(len(new), bool))
            factor = factor._bordered(border.T, corner, 1, new, in_use)
        return factor

    def _without(self, rows: Indices) -> Self:
        if not (count := len(rows)):
            return self
        border = np.zeros((len(self.in_use), count))
        border[rows, np.arange(count)] = 1
        in_use = np.append(self.in_use, np.zeros(count, bool))
        in_use[rows] = False
        return self._bordered(border, np.zeros((count, count)), -1, self.parameters[rows], in_use)

    def _bordered(
        self, border: Array, corner: Array, sign: int, new: Indices, in_use: NDArray[np.bool_]
    ) -> Self:
        """The factor of [[this matrix, border], [borderᵀ, corner]]."""
        solved = self._forward(border)
        left = solved.T * self.signs
        inverse = _inverse_root(sign * (corner - left @ solved))
        rows = _RowBlock(len(solved), len(in_use), np.hstack([-inverse @ left, inverse]))
        return replace(
            self,
            parameters=np.append(self.parameters, new),
            in_use=in_use,
            signs=np.append(self.signs, np.full(len(new), sign)),
            blocks=(*self.blocks, rows),
            near_singular=self.near_singular or inverse.diagonal().max() > _LARGEST_INVERSE,
        )
