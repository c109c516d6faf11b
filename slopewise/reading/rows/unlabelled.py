"""Rows that may not be observations, and have no label to say so."""

import numpy as np

from core import Array
from slopewise.reading.omission import Mask
from slopewise.reading.rows.statistics import is_far_above, statistic_of, step_of

LONGEST_FOOT = 4
MOST_GROUPS = 500


def _above(values: Array, count: int) -> Array:
    """The values above the last few rows."""
    is_present = np.isfinite(values[:-count])
    return values[:-count] if is_present.all() else values[:-count][is_present]


def _is_sum(value: float, above: Array) -> bool:
    """Each value may have been rounded after the sum was taken."""
    if len(above) < 2 or not value:
        return False
    miss = abs(value - above.sum())
    if miss > 0.005 * abs(value):
        return False
    step = step_of(np.append(above[-1000:], value))
    rounding = max(step * (1 + np.sqrt(len(above))) / 2, step_of(np.array([value])) / 2)
    return bool(miss <= max(rounding, 1e-9 * abs(value)))


def _is_mean(value: float, above: Array) -> bool:
    """Or that rounded: far nearer to it than the values are to each other."""
    if len(above) < 4:
        return False
    mean = above.mean()
    return bool(abs(value - mean) <= 0.01 * np.abs(above[:1000] - mean).mean())


def _ends_on_one(numbers: list[Array], has_blanks: bool, is_apart: bool) -> bool:
    pairs = [(values[-1], _above(values, 1)) for values in numbers if np.isfinite(values[-1])]
    if not pairs or len(numbers[0]) < 4:
        return False
    sums = [_is_sum(*pair) for pair in pairs]
    if has_blanks and (any(sums) or _is_like_a_sum(numbers)):
        return True
    if len(pairs) < (1 if has_blanks else 2):
        return False
    # A design may end on its centre, so a mean needs another sign too.
    has_more_decimals = (step_of(np.array([v])) < step_of(above[-1000:]) for v, above in pairs)
    is_mean = all(_is_mean(*pair) for pair in pairs)
    is_marked = has_blanks or is_apart
    if len(pairs) == 1:
        return is_mean and any(has_more_decimals)
    return all(sums) or (is_mean and (is_marked or any(has_more_decimals)))


def _is_like_a_sum(numbers: list[Array]) -> bool:
    """As one that missed the latest rows would be."""
    table = np.column_stack(numbers)
    sums = np.nansum(table[:-1], axis=0)
    is_near = np.abs(table[-1] - 0.75 * sums) <= 0.3 * np.abs(sums)
    return is_far_above(table[-1], table[:-1]) and bool(is_near.any())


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
    names = ("sum", "mean", "median", "min", "max", "count", "spread")
    is_that = {name: np.ones(count, dtype=bool) for name in names}
    for values in present:
        if len(above := _above(values, count)) < 5:
            return False
        for name in names:
            expected = np.array(statistic_of(name, above))
            tolerance = 0.01 * np.minimum(np.abs(expected), above.std())
            is_that[name] &= (np.abs(values[-count:, None] - expected) <= tolerance).any(axis=1)
    # Rows at the extremes or at the centre are usual in a design, and a sum or a spread is not.
    is_telling = any(is_that[name].any() for name in ("sum", "count", "spread"))
    has_anchor = is_that["sum"].any() or is_that["mean"].any()
    return bool(is_telling and has_anchor and np.any([*is_that.values()], axis=0).all())


def foot_length(numbers: list[Array], has_blanks: bool, is_apart: bool) -> int:
    """How many of the last rows are statistics of those above them.

    The last row `has_blanks` where those above it have cells, or `is_apart` from them.
    """
    with np.errstate(over="ignore", invalid="ignore"):
        counts = (count for count in range(LONGEST_FOOT, 1, -1) if _ends_on_several(numbers, count))
        return next(counts, 0) or int(_ends_on_one(numbers, has_blanks, is_apart))


def _group_heads(table: Array) -> Mask:
    """The heads, if the whole table is groups that open with their exact sum, as a pivot's do."""
    heads, running, row = np.zeros(len(table), dtype=bool), np.cumsum(table, axis=0), 0
    while row < len(table):
        ends = np.isclose(running[row + 1 :] - running[row], table[row], 1e-9, 0).all(axis=1)
        if not ends.any() or heads.sum() > MOST_GROUPS:
            return heads & False
        heads[row], row = True, row + 2 + int(ends.argmax())
    return heads & (len(table) >= 2 * heads.sum() + 2)


def _running_sums(table: Array) -> Mask:
    """The rows that are the sum of three or more above them, back to the last such row."""
    found, start = np.zeros(len(table), dtype=bool), 0
    while found.sum() < MOST_GROUPS:
        rows = table[start + 3 :]
        sums = np.cumsum(table[start:-1], axis=0)[2:]
        is_sum = (np.isclose(rows, sums, 1e-9, 0) & (rows != 0)).all(axis=1)
        # Whole numbers such as 1, 2, 3, 6 may be chance, unless they are many.
        is_sum &= (np.abs(rows) > 20).any(axis=1) | (rows % 1 != 0).any(axis=1)
        if not is_sum.any():
            break
        start += 4 + int(is_sum.argmax())
        found[start - 1] = True
    return found


def subtotals(numbers: list[Array], has_names: bool) -> Mask:
    """The rows that close a group with its sum. Among named rows, they may also open it."""
    if len(numbers) < 2 or len(numbers[0]) < 5:
        return np.zeros(len(numbers[0]) if numbers else 0, dtype=bool)
    with np.errstate(over="ignore", invalid="ignore"):
        table = np.nan_to_num(np.column_stack(numbers))
        if has_names and (found := _group_heads(table) | _group_heads(table[::-1])[::-1]).any():
            return found
        return _running_sums(table)


def _run_at_end(rows: Mask) -> int:
    return int(rows[::-1].argmin())


def filled_down_length(numbers: list[Array]) -> int:
    """How many last rows hold what a formula gives for no reading: zeros, alone or beside gaps."""
    lengths = [min((_run_at_end(~(np.abs(values) > 0)) for values in numbers), default=0)]
    gaps = {_run_at_end(np.isnan(values)) for values in numbers}
    for values in numbers:
        zeros = _run_at_end(values == 0)
        if not zeros:
            continue
        # A reading that dies away to zero does not drop there from near its largest.
        readings = np.abs(values[:-zeros])
        is_sudden = (
            zeros > 2
            and len(np.unique(readings[:1000])) > 3
            and readings[1:].all()
            and readings[-1] > 0.3 * np.fmax.reduce(readings)
        )
        if is_sudden or (zeros in gaps and (readings == 0).mean() < 0.25):
            lengths.append(zeros)
    return max(lengths) if max(lengths) > 1 else 0
