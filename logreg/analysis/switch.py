"""Numbers that are no measurements, and so are spoken of and drawn as two levels."""

import numpy as np


def is_switch(values: np.ndarray, low: float, high: float) -> bool:
    """Whether the range is one unit with nothing inside it, as for 0 and 1, or 1 and 2."""
    return high - low == 1 and not ((values > low) & (values < high)).any()
