"""Rows that sum up others and have no label to say so. Only their numbers give them away."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from core import Array
from reading.cells import Cells
from reading.omission import Mask

LONGEST_FOOT = 4
STATISTICS: list[Callable[[Array], object]] = [
    np.sum,
    np.mean,
    np.median,
    np.min,
    np.max,
    np.std,
    partial(np.std, ddof=1),
    lambda values: np.std(values, ddof=1) / np.sqrt(len(values)),
    partial(np.var, ddof=1),
    len,
]


def _above(values: Array, count: int) -> Array:
    """The values above the last few rows."""
    is_present = np.isfinite(values[:-count])
    return values[:-count] if is_present.all() else values[:-count][is_present]


def _is_sum(value: float, above: Array) -> bool:
    return bool(len(above) > 1 and value and abs(value - above.sum()) <= 1e-9 * abs(value))


def _is_mean(value: float, above: Array) -> bool:
    """Or that rounded: far nearer to it than the values are to each other."""
    if len(above) < 4:
        return False
    mean = above.mean()
    return bool(abs(value - mean) <= 0.01 * np.abs(above[:1000] - mean).mean())


def _has_more_decimals(value: float, above: Array) -> bool:
    seen = above[-1000:]
    decimals = next((count for count in range(9) if (seen.round(count) == seen).all()), None)
    return decimals is not None and round(value, decimals) != value


def _ends_on_one(cells: Cells, numbers: list[Array]) -> bool:
    """1, 2, 3, 6 may be chance, and a design may end on its centre, so each needs more evidence."""
    present = [values for values in numbers if np.isfinite(values[-1])]
    has_blanks = sum(map(bool, cells.row(-1))) < sum(map(bool, cells.row(-2)))

    def holding(test: Callable[[float, Array], bool]) -> Iterator[bool]:
        return (test(values[-1], _above(values, 1)) for values in present)

    if len(present) < (1 if has_blanks else 2) or len(cells.lines) < (4 if has_blanks else 5):
        return False
    if (has_blanks or len(cells.lines) > 5) and all(holding(_is_sum)):
        return True
    if len(present) < 2 or not all(holding(_is_mean)):
        return False
    return has_blanks or cells.lines[-1] > cells.lines[-2] + 1 or any(holding(_has_more_decimals))


def _ends_on_several(numbers: list[Array], count: int) -> bool:
    """One of the rows has the sums or the means, and each of them has some statistic."""
    present = [values for values in numbers if np.isfinite(values[-count:]).all()]
    if len(present) < 2 or len(first := _above(present[0], count)) < 5:
        return False
    if not any(_is_sum(each, first) or _is_mean(each, first) for each in present[0][-count:]):
        return False
    if all(np.isin(values[-count:], _above(values, count)[-1000:]).all() for values in present):
        # Among a few small whole numbers, a sum or a variance may be just another of them.
        return False
    is_that = np.ones((count, len(STATISTICS)), dtype=bool)
    for values in present:
        if len(above := _above(values, count)) < 5 or not is_that.any(axis=1).all():
            return False
        expected = np.array([statistic(above) for statistic in STATISTICS])
        is_that &= np.abs(values[-count:, None] - expected) <= 0.01 * np.minimum(
            np.abs(expected), above.std()
        )
    # Rows at the extremes or at the centre are usual in a design, and a sum or a spread is not.
    is_telling = is_that[:, [0, *range(5, len(STATISTICS))]].any()
    return bool(is_telling and is_that.any(axis=1).all() and is_that[:, :2].any())


def foot_length(cells: Cells, numbers: list[Array]) -> int:
    """How many of the last rows are statistics of those above them."""
    with np.errstate(over="ignore", invalid="ignore"):
        counts = (count for count in range(LONGEST_FOOT, 1, -1) if _ends_on_several(numbers, count))
        return next(counts, 0) or int(_ends_on_one(cells, numbers))


def group_heads(table: Array) -> Mask:
    """The heads, if the whole table is groups that open with their exact sum, as a pivot's do."""
    heads, running, row = np.zeros(len(table), dtype=bool), np.cumsum(table, axis=0), 0
    while row < len(table):
        ends = np.isclose(running[row + 1 :] - running[row], table[row], 1e-9, 0).all(axis=1)
        if not ends.any() or heads.sum() > 500:
            return heads & False
        heads[row], row = True, row + 2 + int(ends.argmax())
    return heads & (len(table) >= 2 * heads.sum() + 2)
