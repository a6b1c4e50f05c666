"""The exact solver: Newton's method, and the short cuts that spare it most of its Hessians.

Start with `newton`, the loop. It minimizes a `problem`, by steps that a model of the `curvature`
proposes: `lbfgs` for a smooth penalty, and `l1` otherwise. `routes` runs it for one fit, from a
`head_start` such as `rough` gives, and `path` along a sequence of penalties. Positions and models
are frozen values.
"""

from logreg.core.exact.path import largest_useful_lam, solve_path
from logreg.core.exact.routes import TOLERANCE, exact_iterates

__all__ = ["TOLERANCE", "exact_iterates", "largest_useful_lam", "solve_path"]
