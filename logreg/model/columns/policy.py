"""How gaps, rare levels and huge values are treated, for predicting and for inference."""

from dataclasses import dataclass

import numpy as np

LARGEST_VALUE = 1e100  # The cost's curvature squares each value, and must not overflow.
RARE_BELOW = 5


@dataclass(frozen=True)
class Policy:
    """All that differs between a matrix for predicting and one for testing effects."""

    fills_gaps: bool  # Otherwise every row must be complete.
    pools_rare_levels: bool
    commonest_reference: bool  # Otherwise the first level in order.
    largest: float  # Of a value. Inference scales each column before it squares any.


PREDICTION = Policy(
    fills_gaps=True, pools_rare_levels=True, commonest_reference=True, largest=LARGEST_VALUE
)
INFERENCE = Policy(
    fills_gaps=False,
    pools_rare_levels=False,
    commonest_reference=False,
    largest=np.finfo(float).max,
)


def gaps_are_common(gaps: int, cases: int) -> bool:
    """Whether gaps deserve a weight. A few have their own story, which later ones do not share."""
    return gaps >= max(RARE_BELOW, 0.01 * cases, min(20, 0.05 * cases))
