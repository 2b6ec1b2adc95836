"""Names for the kinds of array that pass between modules."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Image = NDArray[np.uint8]
"""Height x width x 3, in RGB order."""
Mask = NDArray[np.uint8]
"""Height x width; non-zero where something is."""
