"""Argument checks whose messages name the argument."""

import math
from numbers import Integral, Real
from typing import Any

import numpy as np

from logreg.core.model import Array
from logreg.errors import InputError


def require_number(
    name: str, value: Any, low: float, high: float = math.inf, *, whole: bool = False
) -> None:
    if not (_is_number(value, whole) and low <= value <= high):
        kind = "whole" if whole else "finite"
        limits = f"of at least {low}" if high == math.inf else f"from {low} to {high}"
        raise InputError(f"{name} must be a {kind} number {limits}, not {value!r}.")


def require_positive(name: str, value: Any) -> None:
    if not (_is_number(value, whole=False) and value > 0):
        raise InputError(f"{name} must be a finite number above 0, not {value!r}.")


def require_weights(name: str, weights: Array, rows: int) -> None:
    if weights.shape != (rows,):
        raise InputError(f"{name} must hold one number for each of the {rows} rows.")
    if not (weights.min() >= 0 and np.isfinite(weights.sum())):
        raise InputError(f"{name} must hold finite numbers, none of them negative.")
    if not weights.any():
        raise InputError(f"{name} is zero for every row. At least one weight must be above zero.")


def _is_number(value: Any, whole: bool) -> bool:
    kind = Integral if whole else Real
    return isinstance(value, kind) and not isinstance(value, bool) and math.isfinite(value)
