"""The mathematics of least squares and gradient descent, in NumPy alone.

Read it in this order: `generator` makes data, `summary` reads its rows once, `problem` is the
loss, `descent` walks down it, and `verdict` says whether it arrived. `curvature` explains the
walk, `scaling` straightens it, and `surface` maps the ground.

A vector of coefficients holds the intercept first, then one slope for each feature.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.floating[Any]]
Indices = NDArray[np.intp]
