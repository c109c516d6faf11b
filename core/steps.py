"""The descent loop. It takes many runs at once, which differ in their rate and momentum."""

import math
from collections.abc import Iterator, Sequence
from itertools import islice, repeat

import numpy as np

from core import Array
from core.method import SCHEDULES, Method, batch_gradients
from core.optimizers import UPDATES, StepContext
from core.problem import Problem
from core.threads import pausing_for_other_threads

BLOCK_STEPS, BLOCK_VALUES = 1024, 2**16
"""The steps come in blocks that suit the processor's cache. A long run has somewhat longer ones."""


def step_by_step(
    problem: Problem, method: Method, rates: Array, momenta: Array, start: Array, steps: int
) -> Iterator[tuple[Array, ...]]:
    """The coefficients and the memory, at the start and after each step. Each is (runs, size)."""
    update, multiplier = UPDATES[method.optimizer], SCHEDULES[method.schedule].multiplier
    gradients = batch_gradients(problem, method) if method.batch_size else repeat(problem.gradient)
    rates, momenta = rates[:, None], momenta[:, None]
    coefficients = np.tile(start, (len(rates), 1))
    memory = (np.zeros_like(coefficients),) * method.kind.memories
    yield coefficients, *memory
    for step, gradient in zip(range(steps), gradients, strict=False):
        context = StepContext(rates * multiplier(step, steps), momenta, step + 1, problem)
        move, memory = update(gradient(coefficients), memory, context)
        coefficients = coefficients - move
        yield coefficients, *memory


def _step_matrix(problem: Problem, method: Method, rates: Array, momenta: Array) -> Array:
    """For each run, the matrix E with which a linear step is  z -> z + E z.

    z holds the coefficients, the memory and a 1. E is the update itself, tried on each unit vector.
    """
    size = len(problem.exact)
    width = size * (1 + method.kind.memories)
    units = np.eye(width + 1)
    memory = tuple(units[:, first : first + size] for first in range(size, width, size))
    gradients = np.zeros((width + 1, size))
    gradients[:size], gradients[-1] = problem.hessian, problem.gradient(gradients[-1])
    context = StepContext(rates[:, None, None], momenta[:, None, None], 1, problem)
    move, later = UPDATES[method.optimizer](gradients, memory, context)
    changes = np.zeros((len(rates), width + 1, width + 1))
    changes[..., :-1] = np.concatenate([-move, *map(np.subtract, later, memory)], axis=-1)
    return changes.mT


def _by_squaring(stride: Array, start: Array, steps: int) -> Iterator[Array]:
    """The same numbers as step by step, far sooner.

    Two strides z -> z + E z in a row are one with the matrix 2E + E E. So steps 0 to 3 give steps 4
    to 7 at a stroke, those eight give the next eight, and a thousand steps take ten passes.
    """
    runs, width, _ = stride.shape
    values = BLOCK_VALUES * min(1 + steps // BLOCK_STEPS, 5)
    length = min(BLOCK_STEPS, max(16, values // (runs * width)), 2 * steps + 1)
    block, known = np.zeros((runs, width, 2 ** int(math.log2(length)))), 1
    block[:, : len(start), 0], block[:, -1, 0] = start, 1.0
    identity = np.eye(width)
    leap = identity + stride
    while known < block.shape[-1]:
        np.matmul(leap, block[..., :known], out=block[..., known : 2 * known])
        # E is doubled, and not I + E, in which a slow fall would be lost to rounding.
        stride, known = stride + stride @ leap, 2 * known
        leap = identity + stride
    for first in range(0, steps + 1, known):
        if first:
            before, block = block, np.empty_like(block)
            np.matmul(leap[:, :-1], before, out=block[:, :-1])
            block[:, -1] = 1.0
        yield block[:, :-1, : steps + 1 - first].mT


def step_blocks(
    problem: Problem, method: Method, rates: Array, momenta: Array, start: Array, steps: int
) -> Iterator[Sequence[Array]]:
    """Every run's steps from 0 on, in blocks of shape (runs, some steps, size).

    Each block of coefficients comes with one for each of the optimizer's memories.
    """
    # A leap multiplies matrices for each run, which for many large runs costs more than it saves.
    if method.is_linear and len(rates) * len(start) ** 3 < 3e7:
        for leap in _by_squaring(_step_matrix(problem, method, rates, momenta), start, steps):
            yield [leap[..., at : at + len(start)] for at in range(0, leap.shape[-1], len(start))]
        return
    states, length = (
        pausing_for_other_threads(step_by_step(problem, method, rates, momenta, start, steps)),
        8,
    )
    while block := list(islice(states, length)):
        yield [np.array(part).swapaxes(0, 1) for part in zip(*block, strict=True)]
        length = min(2 * length, 128)
