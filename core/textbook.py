"""Gradient descent, as a textbook shows it. Start here.

A line predicts  ŷ = b + w x.  Its loss is the mean squared error over the n rows:

    L = (1/n) Σ (ŷ − y)²

The gradient says how fast the loss rises with each coefficient:

    ∂L/∂b = (2/n) Σ (ŷ − y)        ∂L/∂w = (2/n) Σ (ŷ − y) x

To lower the loss, move each coefficient a little way against its derivative, and repeat. The
learning rate sets how far. If it is too low, the run is slow. If it is too high, each step passes
the minimum and ends further away than it began.

With a column of ones beside x, the two derivatives have the same form, so one matrix product gives
them both. The same loop then works for any number of features.
"""

import numpy as np

from core import Array


def gradient_descent(x: Array, y: Array, learning_rate: float, steps: int) -> Array:
    """The coefficients [b, w, ...] after each step, in rows. Row 0 is the start, at zero.

    x has the shape (rows,) or (rows, features), and y has the shape (rows,).
    """
    design = np.column_stack([np.ones(len(y)), x])
    coefficients = np.zeros(design.shape[1])
    history = [coefficients]
    for _ in range(steps):
        predictions = design @ coefficients
        errors = predictions - y
        gradient = 2 / len(y) * (design.T @ errors)
        coefficients = coefficients - learning_rate * gradient
        history.append(coefficients)
    return np.array(history)
