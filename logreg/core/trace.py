"""The record of a training run."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from logreg.core.model import Array

Status = Literal["converged", "descending", "oscillating", "diverged", "no_optimum"]


@dataclass(frozen=True, eq=False)
class Trace:
    theta: Array
    costs: Array
    steps: NDArray[np.intp]
    thetas: Array
    status: Status
