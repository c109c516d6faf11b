"""Rows that sum up other rows.

A firm may be called Total, or a grade Average, so a label alone is seldom enough: the numbers
must bear it out.
"""

import re
from collections import Counter

import numpy as np

from core import Array
from reading.cells import Cells, matching, matching_among
from reading.column import Column
from reading.omission import Mask
from reading.unlabelled import foot_length, group_heads

SUM = r"(?:grand |sub-? ?)?totals?|sum|summe|gesamt\w*|totale|totaal|somme|итого|合計|合计"
STATISTIC = r"average|avg\.?|mean|mittelwert|moyenne|median|min(?:imum)?|max(?:imum)?|all|overall"
SPREAD = r"count|n|st(?:an)?d(?:ard)?\.? ?(?:dev|err)?\w*\.?|sd|sem?|var(?:iance)?|range|%?rsd|cv%?"
LABEL = f"(?:{SUM}|{STATISTIC}|{SPREAD})"
ROW_LABEL = rf"{LABEL}:?$|(?:{SUM}|{STATISTIC})[ :(]|.* (?:sub)?total:?$"
LABEL_COLUMNS = 3
LONGEST_FOOT = 12
LARGEST_GROUPED = 20_000


def _sums(rows: Array) -> Array:
    """Of each column that has at least two values to add."""
    return np.where(np.isfinite(rows).sum(axis=0) > 1, np.nansum(rows, axis=0), np.nan)


def _agrees(row: Array, expected: Array, tolerance: float = 0.005) -> bool:
    """In two columns or in most, since one in several may agree by chance."""
    agreeing = (np.abs(row - expected) <= tolerance * np.abs(expected)) & (row != 0)
    return bool(agreeing.sum() >= min(2, np.isfinite(row).sum() // 2 + 1))


def _closes(label: str, row: Array, above: Array) -> bool:
    """Whether a labelled row near the end sums up all that is above it."""
    sums, counts = _sums(above), np.maximum(np.isfinite(above).sum(axis=0), 1)
    lows, highs = np.fmin.reduce(above), np.fmax.reduce(above)
    middles = np.nanmedian(np.where(np.isnan(lows), 0.0, above), axis=0)
    statistics = {"min": lows, "max": highs, "med": middles}
    # Statistics are often rounded.
    expected = statistics.get(label[:3].lower(), sums / counts)
    return _agrees(row, sums) or _agrees(row, expected, 0.02) or _agrees(row, counts, 0.0)


def _is_closing_total(label: str, row: Array, above: Array) -> bool:
    """A last row called Total may hold weighted averages, or count rows that are not shown."""
    # Under subtotals that have no label, it is half of the sum.
    if label.lower() != "total" or _agrees(row, _sums(above) / 2):
        return True
    is_within = (row >= np.fmin.reduce(above)) & (row <= np.fmax.reduce(above))
    return bool(
        (np.abs(row) >= 0.9 * np.abs(_sums(above))).any() or is_within[np.isfinite(row)].all()
    )


def _foot(labels: dict[int, str], table: Array, is_subtotal: Mask) -> int:
    """The row from which on there are only statistics and remarks, or the number of rows."""
    end = first = len(table)
    counts = Counter(labels.values())
    # A label that repeats is a level of a category.
    while counts[labels.get(first - 1, "")] == 1:
        first -= 1

    def above(row: int) -> Array:
        return table[:row][~is_subtotal[:row]]

    # A total in the last few rows may have a remark or a comparison under it.
    sums = [row for row in labels if re.fullmatch(f"(?i)(?:{SUM}):?", labels[row])]
    if first == end and len(sums) == 1 and max(end - 3, end // 2) <= sums[0]:
        return sums[0] if _agrees(table[sums[0]], _sums(table[: sums[0]])) else end
    for row in range(max(first, end - LONGEST_FOOT), end):
        # A statistic that is borne out vouches for the labelled rows that it does not count.
        for start in () if is_subtotal[row] and row < end - 1 else (first, row):
            if len(above(start)) > 1 and _closes(labels[row], table[row], above(start)):
                return start
        if (
            row in sums
            and len(above(row))
            and _is_closing_total(labels[row], table[row], above(row))
        ):
            return row
    return end


def _labelled(column: Column, numbers: list[Array]) -> Mask:
    may_be_labels = column.lacking | (column.kind != "number")
    marked = matching_among(may_be_labels, column.cells, ROW_LABEL)
    rows, found = np.flatnonzero(marked), np.zeros(len(marked), dtype=bool)
    if not 0 < len(rows) <= LARGEST_GROUPED:
        return found
    if column.kind in ("number", "date"):
        # Among numbers, a lone N or SD is more likely a slip or a code than a statistic.
        return (
            marked if matching(column.cells.take(rows), f"(?:{SUM}|{STATISTIC})").any() else found
        )
    table = np.column_stack(numbers)
    labels = dict(zip(rows.tolist(), column.cells.take(rows).to_pylist(), strict=True))
    sums = [row for row in labels if re.search(f"(?i){SUM}|^all|^overall", labels[row])]
    everything, ends = _sums(np.delete(table, sums, axis=0)), [-1, *sums, len(table)]
    for count, row in enumerate(sums):
        groups = [table[ends[count] + 1 : row], table[row + 1 : ends[count + 2]]]
        found[row] = any(_agrees(table[row], each) for each in (everything, *map(_sums, groups)))
    found[_foot(labels, table, found) :] = True
    return found


def totals(cells: Cells, columns: list[Column]) -> Mask:
    numbers = [column.values for column in columns if column.kind == "number"]
    found = np.zeros(len(cells.lines), dtype=bool)
    if not numbers or len(found) < 3:
        return found
    leading = [each for each in columns if each.kind != "empty"][:LABEL_COLUMNS]
    for column in leading:
        if column.kind != "number" or column.lacking.any():
            found |= _labelled(column, numbers)
    found[len(found) - foot_length(cells, numbers) :] = True
    rest = np.flatnonzero(~found)
    if leading[0].holds_labels and len(numbers) > 1 and 5 <= len(rest) <= LARGEST_GROUPED:
        table = np.nan_to_num(np.column_stack(numbers)[rest])
        found[rest] = group_heads(table) | group_heads(table[::-1])[::-1]
    return found
