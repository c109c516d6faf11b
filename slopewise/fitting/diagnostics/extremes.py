"""The rows at the two ends of a column, without sorting it all."""

import numpy as np

from core import Array, Indices


def extremes(values: Array, count: int) -> Indices:
    """The rows of that many largest values, and then those of as many smallest."""
    if count == 1:
        return np.array([values.argmax(), values.argmin()])
    # Few values lie beyond the ends of a sample, so sorting only those is much faster.
    sample = np.sort(values[:: 1 + len(values) // (100 * count)])
    beyond = np.flatnonzero((values <= sample[count - 1]) | (values >= sample[-count]))
    return beyond[values[beyond].argsort()[np.arange(-count, count)]]
