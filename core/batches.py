"""Mini-batches: each epoch shuffles the rows and deals them out. Its last batch may be short."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice

import numpy as np

from core import Array, Indices
from core.method import Method
from core.problem import Problem
from core.threads import BATCH_ROWS, giving_way


def _epochs(rows: int, seed: int) -> Iterator[Indices]:
    random = np.random.RandomState([seed, 2])
    while True:
        yield random.permutation(rows)


def batches_at(rows: int, method: Method, steps: Indices) -> list[Indices]:
    """The rows of the batch that follows each of these steps, which never fall."""
    epochs = giving_way(_epochs(rows, method.shuffle_seed))
    order, dealt, found = np.arange(0), 0, []
    for step in steps.tolist():
        epoch, place = divmod(step, -(-rows // method.batch_size))
        if epoch >= dealt:
            order, dealt = next(islice(epochs, epoch - dealt, None)), epoch + 1
        found.append(order[place * method.batch_size :][: method.batch_size].copy())
    return found


def rows_seen(rows: int, method: Method, steps: Indices) -> Indices:
    size = method.batch_size or rows
    epochs, places = np.divmod(steps, -(-rows // size))
    return epochs * rows + places * size


def steps_within(rows: int, method: Method, seen: Indices) -> Indices:
    """How many steps have ended once that many rows have been seen."""
    size = method.batch_size or rows
    return seen // rows * -(-rows // size) + seen % rows // size


def batch_gradient(problem: Problem, design: Array, target: Array, coefficients: Array) -> Array:
    """(2 / b) X'(X t - y) over a batch of b rows, or its multiple for another convention."""
    scale = 2.0 * problem.convention.weight(len(target)) / len(target)
    return scale * ((coefficients @ design.T - target) @ design)


def batch_gradients(problem: Problem, method: Method) -> Iterator[Callable[[Array], Array]]:
    """For each step, the function that gives its batch's gradient."""
    size = method.batch_size
    at_once = size * max(1, BATCH_ROWS // size)
    for order in _epochs(problem.rows, method.shuffle_seed):
        for first in range(0, problem.rows, at_once):
            design, target = problem.some_rows(order[first : first + at_once])
            for at in range(0, len(target), size):
                yield partial(
                    batch_gradient, problem, design[at : at + size], target[at : at + size]
                )
