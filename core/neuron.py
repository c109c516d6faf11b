"""The smallest neural network, y = v tanh(w x), whose loss is not quadratic.

Changing the signs of both w and v changes no prediction. So the minima come in pairs, with a saddle
point between them at zero. Where a straight line fits best there is no minimum: v grows as w
shrinks.
"""

import numpy as np

from core import Array


def neuron_losses(x: Array, y: Array, inner: Array, outer: Array) -> Array:
    """The MSE at each v in `outer` and w in `inner`, of shape (len(outer), len(inner))."""
    hidden = np.tanh(inner[:, None] * x)
    return np.mean((y - outer[:, None, None] * hidden) ** 2, axis=-1)


def neuron_path(x: Array, y: Array, start: Array, learning_rate: float, steps: int) -> Array:
    """Plain descent, as (w, v) at each step. This loss has no summary, so it reads every row."""
    path = [start]
    for _ in range(steps):
        w, v = path[-1]
        hidden = np.tanh(w * x)
        derivatives = np.array([v * (1 - hidden**2) * x, hidden])
        gradient = 2 / len(x) * derivatives @ (v * hidden - y)
        path.append(path[-1] - learning_rate * gradient)
    return np.array(path)
