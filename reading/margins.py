"""Rows in a table's body that are not observations: blanks, comments, notes, a second table."""

import re

import numpy as np
import pyarrow.compute as pc

from reading.cells import Cells, Sheet, is_filled, matching, opening_with
from reading.gaps import is_gap
from reading.header import COMMENT, Head, is_value
from reading.omission import Mask
from reading.refusal import Refusal
from reading.separator import BY_SPACES

FOOTNOTE = "a note under the table"
NOTE = re.compile(
    r"(sources?|notes?|updated|generated|exported|copyright|data from)\b|[*†©]|\[\d+\]|\(\d+ rows?",
    re.IGNORECASE,
)


def _filled(cells: Cells) -> Mask:
    return np.array([is_filled(column) for column in cells.columns])


def _comments(cells: Cells, head: Head) -> Mask:
    """A label such as `#1 Pizza` beside its values is data."""
    first = cells.columns[0]
    marked = opening_with(first, "(?-i)" + COMMENT)
    if marked.any() and 0 not in head.value_columns:
        marked = marked & (matching(first, "#+ ") | (_filled(cells).sum(axis=0) == 1))
    return marked


def _repeated_header(cells: Cells, head: Head) -> Mask:
    same = np.full(len(cells.lines), bool(head.header_line))
    for name, column in zip(head.names, cells.columns, strict=True):
        if same.any():
            same &= np.asarray(pc.equal(column, name))
    return same


def _has_only_text(row: list[str], head: Head) -> bool:
    """Whether it has text, and no value, where the table has values."""
    cells = [row[at] for at in head.value_columns if at < len(row) and not is_gap(row[at])]
    return bool(cells) and not any(map(is_value, cells))


def _second_table(cells: Cells, head: Head) -> Mask:
    """All from an empty line that has a row of other names, or a title and then one, under it."""
    rows = np.arange(len(cells.lines))
    for start in np.flatnonzero(np.diff(cells.lines) > 1)[:1000] + 1:
        full = (row for row in map(cells.row, rows[start : start + 2]) if sum(map(bool, row)) > 1)
        names = next(full, [""])
        texts = {names[at] for at in head.value_columns if at < len(names)}
        is_names = len(texts) >= min(2, len(head.value_columns)) and _has_only_text(names, head)
        if is_names and not re.match(COMMENT, names[0]):
            return rows >= start
    return rows < 0


def _footnotes(cells: Cells, head: Head) -> Mask:
    notes = np.zeros(len(cells.lines), dtype=bool)
    for index in range(len(notes) - 1, max(len(notes) - 200, 0), -1):
        row = [cell for cell in cells.row(index) if cell]
        is_short = len(row) == 1 or cells.lengths[index] != head.usual_length
        is_apart = cells.lines[index] > cells.lines[index - 1] + 1
        is_labelled = (is_short or is_apart or 0 in head.value_columns) and NOTE.match(
            "".join(row[:1])
        )
        is_prose = not any(map(is_value, row)) and not all(map(is_gap, row))
        if not (is_labelled or (is_prose and (is_short or _has_only_text(cells.row(index), head)))):
            break
        notes[index] = True
    return notes


def _misshapen(cells: Cells, sheet: Sheet) -> Cells:
    """In a row with too many cells, or too few between spaces, no cell's column is known."""
    width = len(sheet.head.names)
    wrong = cells.lengths != width if sheet.separator in BY_SPACES else cells.lengths > width
    if wrong.sum() > max(1, len(wrong) // 10):
        first = wrong.argmax()
        raise Refusal(
            f"Line {cells.lines[first]} has {cells.lengths[first]} cells where the table has "
            f"{width} columns, and {wrong.sum() - 1:,} more lines do not fit either. Put quotes "
            "around cells that hold the separator, or choose another separator or header line.",
            "--separator, --header",
        )
    reason = f"its cells do not match the {width} columns"
    return cells.without(wrong, reason, was_data=True)


def _refuse_a_header_among_rows(cells: Cells, head: Head) -> None:
    """With no empty line above it, it could start a second table or be a remark in the first."""
    if not {0, 1} <= set(head.value_columns):
        return
    for index in np.flatnonzero(opening_with(cells.columns[0], r"\pL[\pL _]*$"))[:100]:
        row = cells.row(index)
        is_names = len(set(row) - {""}) >= head.usual_length and not any(map(is_gap, row[:2]))
        if is_names and not any(map(is_value, row)):
            raise Refusal(
                f"Line {cells.lines[index]} looks like the header of a second table. Delete it, or "
                "put an empty line above it to leave out all that follows."
            )


def _blank(cells: Cells) -> Mask:
    blank = cells.lengths <= len(cells.columns)
    for column in cells.columns:
        if blank.any():
            blank &= ~is_filled(column)
    return blank


def observations(sheet: Sheet) -> Cells:
    head, cells = sheet.head, sheet.cells.without(_blank(sheet.cells))
    cells = cells.without(_repeated_header(cells, head), "the header again")
    if head.value_columns:
        cells = cells.without(_second_table(cells, head), "under the table, apart from it")
    cells = cells.without(_comments(cells, head), "a comment")
    if head.value_columns:
        cells = cells.without(_footnotes(cells, head), FOOTNOTE)
        _refuse_a_header_among_rows(cells, head)
    return _misshapen(cells, sheet)
