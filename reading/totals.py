"""Rows that sum up other rows."""

import numpy as np

from core import Array
from reading.cells import Cells, matching
from reading.column import Column
from reading.omission import Mask

SUM = r"(?:grand |sub-? ?)?totals?|sum|summe|gesamt\w*|totale|totaal|somme|итого|合計|合计"
AVERAGE = r"average|avg\.?|mean|mittelwert|moyenne"
OTHER = r"all|overall|median|min(?:imum)?|max(?:imum)?|count|std|stdev|sd"
LABEL = f"(?:{SUM}|{AVERAGE}|{OTHER})"
LABEL_COLUMNS = 3
ROUNDING = 0.005


def _sums(numbers: Array) -> Array:
    """Of each column that has at least two values to add."""
    return np.where(np.isfinite(numbers).sum(axis=0) > 1, np.nansum(numbers, axis=0), np.nan)


def _agrees(row: Array, expected: Array, tolerance: float = ROUNDING) -> Mask:
    return (np.abs(row - expected) <= tolerance * np.abs(expected)) & (row != 0)


def _labelled(column: Column, numbers: list[Array]) -> Mask:
    """A firm may be called Total, or a grade Average, so the place or the numbers must agree."""
    marked = matching(column.cells, rf"{LABEL}(?:$|[ :(])|.* (?:sub)?total:?$")
    rows, found = np.flatnonzero(marked), np.zeros(len(marked), dtype=bool)
    if not 0 < len(rows) <= len(marked) / 2 + 1:
        return found
    table, labels = np.column_stack(numbers), column.cells.take(rows)
    sums = _sums(table[~marked])
    means = sums / np.maximum(np.isfinite(table[~marked]).sum(axis=0), 1)
    is_bare, is_sum = matching(labels, f"{LABEL}:?$"), matching(labels, f"(?:{SUM})")
    is_under_table = rows[0] + len(rows) == len(marked)
    ends = [-1, *rows, len(marked)]
    for count, row in enumerate(rows):
        above, below = table[ends[count] + 1 : row], table[row + 1 : ends[count + 2]]
        expected = [sums] if is_under_table else [sums, _sums(above), _sums(below)]
        # One column in several may agree by chance.
        enough = min(2, np.isfinite(table[row]).sum() // 2 + 1)
        is_sum_of_rows = any(_agrees(table[row], each).sum() >= enough for each in expected)
        is_closing = is_under_table and (
            (is_bare[count] and is_sum[count]) or _agrees(table[row], means).any()
        )
        found[row] = column.kind in ("number", "date") or is_sum_of_rows or is_closing
    if is_under_table and found.any():
        found[rows[is_bare]] = True
    return found


def _has_unlabelled_total(cells: Cells, numbers: list[Array]) -> bool:
    """1, 2, 3, 6 may be chance, so a full row needs more rows and columns to agree."""
    last = np.array([values[-1] for values in numbers])
    present = np.flatnonzero(np.isfinite(last))
    has_blanks = sum(map(bool, cells.row(-1))) < sum(map(bool, cells.row(-2)))
    if len(present) < (1 if has_blanks else 2) or len(cells.lines) < (4 if has_blanks else 6):
        return False
    return all(_agrees(last[at], _sums(numbers[at][:-1]), 1e-9) for at in present)


def totals(cells: Cells, columns: list[Column]) -> Mask:
    numbers = [column.values for column in columns if column.kind == "number"]
    found = np.zeros(len(cells.lines), dtype=bool)
    if not numbers or len(found) < 3:
        return found
    for column in [each for each in columns if each.kind != "empty"][:LABEL_COLUMNS]:
        if column.kind != "number" or np.isnan(column.values).any():
            found |= _labelled(column, numbers)
    found[-1] |= _has_unlabelled_total(cells, numbers)
    return found
