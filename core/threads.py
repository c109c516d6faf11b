"""Sharing work among the cores. NumPy lets other threads run while it computes."""

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

Piece = TypeVar("Piece")
Result = TypeVar("Result")
MOST_THREADS = 4
BATCH_ROWS = 2**14


def batches_of(rows: int, size: int = BATCH_ROWS) -> list[slice]:
    return [slice(first, first + size) for first in range(0, rows, size)]


def in_threads(work: Callable[[Piece], Result], pieces: Sequence[Piece]) -> Iterator[Result]:
    """Like `map`."""
    if len(pieces) < 2:
        yield from map(work, pieces)
        return
    with ThreadPoolExecutor(min(os.cpu_count() or 1, MOST_THREADS)) as pool:
        yield from pool.map(work, pieces)
