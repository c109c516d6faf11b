"""The mathematics of least squares and gradient descent, in NumPy alone.

Read it in this order: `generator` makes data, `summary` reads its rows once, and `problem` is the
loss. `optimizers` are the rules for a step, `steps` is the loop, `descent` keeps one run of it, and
`verdict` says whether that arrived. `curvature` explains the walk, `forecast` foretells it,
`scaling` straightens it, `sweep` tries it at many rates, and `surface` maps the ground.

A vector of coefficients holds the intercept first, then one slope for each feature.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.floating[Any]]
Indices = NDArray[np.intp]
