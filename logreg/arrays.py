"""Names for the kinds of array that are not floats. The core's `Array` is that one."""

import numpy as np
from numpy.typing import NDArray

Codes = NDArray[np.intp]  # For each row, the number of its class, level or group.
Rows = NDArray[np.intp]  # Positions.
Mask = NDArray[np.bool_]
