"""Every optimizer, written again from its published definition. It imports nothing from `core`.

The sums go over the rows one at a time, in plain Python.
"""

import math
from dataclasses import dataclass

import numpy as np


@dataclass
class Step:
    rows: list
    before: list
    errors: list
    gradient: list
    memory: dict
    """By its symbol, each value that the optimizer works out before it moves."""
    after: list


def dot(first, second):
    return math.fsum(a * b for a, b in zip(first, second, strict=True))


def batches(rows, size, seed):
    """The order is part of the released behaviour: a link with a seed always shows one run."""
    random = np.random.RandomState([seed, 2])
    while True:
        order = random.permutation(rows).tolist() if size else list(range(rows))
        for first in range(0, rows, size or rows):
            yield sorted(order[first : first + (size or rows)])


def with_rate(name, g, old, rate, beta, t):
    """For one coefficient, its move and its new memory."""
    if name == "plain":
        return rate * g, {}
    if name in ("momentum", "nesterov"):
        v = beta * old.get("v", 0) + g
        return rate * (v if name == "momentum" else g + beta * v), {"v": v}
    if name == "adagrad":
        s = old.get("s", 0) + g * g
        return rate * g / (math.sqrt(s) + 1e-10), {"s": s}
    if name == "rmsprop":
        s = old.get("s", 0) + (g * g - old.get("s", 0)) / 100
        return rate * g / (math.sqrt(s) + 1e-8), {"s": s}
    assert name == "adam", f"Add {name} to this file."
    m = old.get("m", 0) + (g - old.get("m", 0)) / 10
    s = old.get("s", 0) + (g * g - old.get("s", 0)) / 1000
    mean, square = m / (1 - 0.9**t), s / (1 - 0.999**t)
    return rate * mean / (math.sqrt(square) + 1e-8), {"m": m, "s": s, "M": mean, "S": square}


def descent(method, design, y, rate, steps, start, loss="mse"):
    """`method` gives only the names and numbers that a user chose."""
    name, design, y = method.optimizer, np.asarray(design).tolist(), np.asarray(y).tolist()
    columns, now = range(len(start)), [float(each) for each in start]
    memories, direction, last_norm = [{} for _ in columns], [0.0 for _ in columns], math.inf
    order = batches(len(y), method.batch_size, method.shuffle_seed)
    for step, rows in zip(range(steps), order, strict=False):
        factor = {"mse": 2 / len(rows), "half": 1 / len(rows), "sum": 2}[loss]
        errors = [dot(design[row], now) - y[row] for row in rows]
        gradient = [factor * dot(errors, [design[row][at] for row in rows]) for at in columns]
        if name == "newton":
            hessian = factor * sum(np.outer(row, row) for row in design)
            moves = np.linalg.solve(hessian, gradient).tolist()
        elif name in ("line-search", "conjugate-gradient"):
            # Fletcher and Reeves's form, which `core` does not use.
            norm = dot(gradient, gradient)
            kept = norm / last_norm if name == "conjugate-gradient" else 0
            direction = [g + kept * d for g, d in zip(gradient, direction, strict=True)]
            curvature = factor * math.fsum(dot(row, direction) ** 2 for row in design)
            moves, last_norm = [norm / curvature * d for d in direction], norm
        else:
            scheduled = {
                "constant": rate,
                "inverse-time": rate * 100 / (100 + step),
                "cosine": rate * math.cos(math.pi * step / steps / 2) ** 2,
            }[method.schedule]
            updates = [
                with_rate(name, g, old, scheduled, method.momentum, step + 1)
                for g, old in zip(gradient, memories, strict=True)
            ]
            moves, memories = zip(*updates, strict=True)
        after = [value - move for value, move in zip(now, moves, strict=True)]
        memory = {symbol: [each[symbol] for each in memories] for symbol in memories[0]}
        yield Step(rows, now, errors, gradient, memory, after)
        now = after
