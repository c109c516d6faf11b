"""The smallest neural network, y = v tanh(w x), whose loss is no bowl.

Turning the signs of both w and v changes no prediction, so every minimum has a twin, with a saddle
between them at zero.
"""

import numpy as np

from core import Array


def neuron_losses(x: Array, y: Array, inner: Array, outer: Array) -> Array:
    """The MSE at each v in `outer` and w in `inner`, of shape (len(outer), len(inner))."""
    hidden = np.tanh(inner[:, None] * x)
    return np.mean((y - outer[:, None, None] * hidden) ** 2, axis=-1)
