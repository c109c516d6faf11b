"""A table's content in 16 bytes a row, by which it is recognised in another file."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from slopewise.reading.column import Column
from slopewise.reading.omission import Lines
from slopewise.reading.table import Table

Hashes = NDArray[np.uint64]
MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
LEAST_SHARED = 2 / 3
"""The share of the shorter table's rows that both must have."""
MOST_GROWTH = 3
MOSTLY_DISTINCT, LONGEST_RUN = 0.9, 64


@dataclass(frozen=True, eq=False)
class Content:
    names: tuple[str, ...]
    rows: Hashes
    lines: Lines


def names_of(table: Table) -> tuple[str, ...]:
    return tuple(column.name for column in table.columns)


def _hashes(column: Column) -> Hashes:
    """Numbers are hashed by value, since a spreadsheet saves 1.50 again as 1.5."""
    if column.kind in ("number", "date", "time"):
        return pd.util.hash_array(np.where(column.lacking, np.nan, column.values))
    encoded = column.cells.dictionary_encode()
    texts = encoded.dictionary.to_numpy(zero_copy_only=False)
    return pd.util.hash_array(texts, categorize=False)[np.asarray(encoded.indices)]


def content_of(table: Table) -> Content:
    rows = np.zeros(len(table.lines), dtype=np.uint64)
    for column in table.columns:
        rows = pd.util.hash_array(rows * MULTIPLIER + _hashes(column))
    return Content(names_of(table), rows, table.lines)


def is_same_table(old: Content, new: Content) -> bool:
    """Whether they have the same columns, and mostly the same rows."""
    shorter, longer = sorted([old.rows, new.rows], key=len)
    if old.names != new.names or len(longer) > MOST_GROWTH * len(shorter):
        return False
    if np.array_equal(shorter, longer[: len(shorter)]):
        return True
    # Any two surveys with answers from 1 to 5 share their rows. So where rows repeat, runs of
    # 2, 4, 8... rows are compared, of the first length at which few of them repeat.
    run = 1
    while len(pd.unique(shorter)) < MOSTLY_DISTINCT * len(shorter):
        if run == LONGEST_RUN or len(shorter) < 4 * run:
            return False
        shorter, longer = (
            pd.util.hash_array(each[:-run] * MULTIPLIER + each[run:]) for each in (shorter, longer)
        )
        run *= 2
    return bool(pd.Series(shorter).isin(longer).mean() >= LEAST_SHARED)


def _copies(content: Content, wanted: Hashes) -> pd.DataFrame:
    """The rows with one of these hashes, each numbered among the rows that are equal to it."""
    rows = pd.DataFrame({"hash": content.rows, "line": content.lines})
    rows = rows[rows["hash"].isin(wanted)]
    equal = rows.groupby("hash")["line"]
    return rows.assign(copy=equal.cumcount(), copies=equal.transform("size"))


def moved_lines(old: Content, new: Content, lines: Lines) -> tuple[Lines, Lines]:
    """The new lines of these rows, and the old lines of those that were changed or deleted."""
    is_asked = np.isin(old.lines, lines)
    before, after = (_copies(each, old.rows[is_asked]) for each in (old, new))
    pairs = before[before["line"].isin(lines)].merge(after, on=["hash", "copy"])
    # Of equal rows, the one that was deleted may be just the one that was asked about.
    pairs = pairs[pairs["copies_y"] >= pairs["copies_x"]]
    return np.sort(pairs["line_y"]), np.setdiff1d(old.lines[is_asked], pairs["line_x"])
