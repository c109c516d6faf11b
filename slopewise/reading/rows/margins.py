"""Rows in a table's body that are not observations: blanks, comments, notes, a second table."""

import re
from dataclasses import replace

import numpy as np
import pyarrow.compute as pc

from slopewise.reading.columns.gaps import is_gap
from slopewise.reading.columns.shapes import first_bytes
from slopewise.reading.files.cells import Cells, Sheet, is_filled, matching, matching_among
from slopewise.reading.files.header import COMMENT
from slopewise.reading.files.records import Head, filled, is_text, is_value
from slopewise.reading.files.separator import BY_SPACES
from slopewise.reading.omission import Mask, line_list
from slopewise.reading.options import Options
from slopewise.reading.refusal import Refusal
from slopewise.reading.rows.aside import set_aside, without_skipped
from slopewise.reading.rows.second_table import without_second_table

NOTE = re.compile(
    r"(sources?|notes?|updated|generated|exported|copyright|data from)\b|[*†©]|\[\d+\]|\(\d+ rows?",
    re.IGNORECASE,
)
LONGEST_NOTES = 200
MOST_REMARKS = 100_000


def _blank(cells: Cells) -> Mask:
    blank, texts = cells.lengths <= len(cells.columns), cells.columns
    parsed = [at for at in range(len(texts)) if texts.is_parsed(at)]
    for at in parsed:
        blank &= ~is_filled(texts[at])
        if not blank.any():
            break
    if len(parsed) < len(texts):
        blank[blank] = [not any(cells.row(index)) for index in np.flatnonzero(blank).tolist()]
    return blank


def _repeated_header(cells: Cells, head: Head) -> Mask:
    same = np.full(len(cells.lines), bool(head.header_line))
    for at in filter(cells.columns.is_parsed, range(len(head.names))):
        same &= np.asarray(pc.equal(cells.columns[at], head.names[at]))
        if not same.any():
            break
    return same


def _comments(cells: Cells, head: Head) -> Mask:
    """A label such as `#1 Pizza` beside its values is data."""
    first = cells.columns[0]
    marked = matching_among(np.isin(first_bytes(first), list(b"#/%")), first, "(?-i)" + COMMENT)
    if marked.any() and 0 not in head.value_columns:
        parsed = filter(cells.columns.is_parsed, range(len(head.names)))
        is_alone = np.sum([is_filled(cells.columns[at]) for at in parsed], axis=0) == 1
        marked &= matching(first, "#+ ") | is_alone
    return marked


def _could_be_fitted(row: list[str], head: Head) -> bool:
    """Whether it has a target and a feature."""
    values = sum(map(is_value, head.values(row)))
    return values > 1 or (values == len(head.value_columns) and filled(row) > 1)


def _is_note(cells: Cells, index: int, head: Head) -> bool:
    row = cells.row(index)
    written, values = [cell for cell in row if cell], head.values(row)
    is_short = len(written) == 1 or cells.lengths[index] != head.usual_length
    if NOTE.match("".join(written[:1])) and sum(map(is_value, values)) < 2:
        return bool(is_short or cells.is_apart(index) or 0 in head.value_columns)
    is_prose = not any(map(is_value, written)) and not all(map(is_gap, written))
    return bool(is_prose and (is_short or values))


def _notes(cells: Cells, head: Head) -> Mask:
    """Footnotes, and jottings under an empty line. No fit could use any of them."""
    end = first = len(cells.lines)
    has_text = False
    for index in range(end - 1, max(end - LONGEST_NOTES, 0), -1):
        row = cells.row(index)
        if first == index + 1 and _is_note(cells, index, head):
            first = index
        elif _could_be_fitted(row, head) or len(head.names) == 1:
            break
        else:
            has_text |= any(map(is_text, head.values(row) if filled(row) > 1 else row))
            first = index if has_text and cells.is_apart(index) else first
    return np.arange(end) >= first


def _has_remark(row: list[str], beyond: str, head: Head) -> bool:
    """Whether a row with too many cells is a whole row, and then words."""
    places = {at for at, cell in enumerate(row) if is_value(cell)}
    is_whole = places <= set(head.value_columns) and all(map(is_value, head.values(row)))
    return bool(places) and is_whole and not is_value(beyond) and not beyond[:1].isdigit()


def _misshapen(cells: Cells, sheet: Sheet, options: Options) -> Cells:
    """In a row with too many cells, or too few between spaces, no cell's column is known."""
    width = len(sheet.head.names)
    wrong = cells.lengths != width if sheet.separator in BY_SPACES else cells.lengths > width
    long = np.flatnonzero(cells.lengths > width)
    # Where every row is too long, it is the header that lacks a name, and it could be any.
    if len(long) < min(len(wrong), MOST_REMARKS):
        for index in long.tolist():
            beyond = cells.beyond[int(cells.lines[index])]
            wrong[index] = not _has_remark(cells.row(index), beyond, sheet.head)
    if len(remarked := cells.lines[long[~wrong[long]]]):
        note = f"Ignored the words after the last column on {line_list(remarked)}."
        cells = replace(cells, notes=[*cells.notes, note])
    if wrong.sum() > max(1, len(wrong) // 10):
        first = wrong.argmax()
        raise Refusal(
            f"Line {cells.lines[first]} has {cells.lengths[first]} cells where the table has "
            f"{width} columns, and {wrong.sum() - 1:,} more lines do not fit either. Put quotes "
            "around cells that hold the separator, or choose another separator or header line.",
            "--separator, --header",
        )
    reason = f"its cells do not match the {width} columns"
    return set_aside(cells, wrong, reason, options, was_data=True)


def observations(sheet: Sheet, options: Options) -> Cells:
    head, cells = sheet.head, sheet.cells.without(_blank(sheet.cells))
    cells = set_aside(cells, _repeated_header(cells, head), "the header again", options)
    cells = set_aside(cells, _comments(cells, head), "a comment", options)
    cells = without_skipped(cells, options)
    if head.value_columns:
        notes = _notes(cells, head)
        cells = set_aside(cells, notes, "a note under the table", options, is_footnote=True)
        cells = without_second_table(cells, head, options)
    return _misshapen(cells, sheet, options)
