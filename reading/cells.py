"""The body of a table, as a column of text for each name."""

from array import array
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from itertools import islice, zip_longest

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from reading.header import Head, Record
from reading.limits import check_shape
from reading.omission import Lines, Mask, Omission
from reading.shapes import buffers_of

ROWS_AT_ONCE = 500


@dataclass(frozen=True)
class Cells:
    columns: list[pa.StringArray]
    """Trimmed, and blank where a row is short."""
    lines: Lines
    lengths: Lines
    """How many cells each row had, not counting blank ones past the header's last."""
    omissions: list[Omission] = field(default_factory=list)

    def without(self, rows: Mask, reason: str = "", was_data: bool = False) -> "Cells":
        """With no reason, the rows go unmentioned."""
        if not rows.any():
            return self
        noted = [Omission(reason, self.lines[rows], was_data)] if reason else []
        # Rows at the end, such as a footnote, go with no copy of the others.
        end = int(rows.argmax())
        is_tail = rows[end:].all()
        return replace(
            self,
            columns=[each[:end] if is_tail else each.filter(~rows) for each in self.columns],
            lines=self.lines[~rows],
            lengths=self.lengths[~rows],
            omissions=self.omissions + noted,
        )

    def row(self, index: int) -> list[str]:
        return [column[int(index)].as_py() for column in self.columns]


@dataclass(frozen=True)
class Sheet:
    """A file's table, before its columns are typed."""

    head: Head
    cells: Cells
    encoding: str = ""
    separator: str = ""
    name: str = ""
    """In a workbook, the sheet's name."""
    all_names: tuple[str, ...] = ()


def matching(column: pa.StringArray, pattern: str) -> Mask:
    """The cells that start with this pattern, in any letter case."""
    return np.asarray(pc.match_substring_regex(column, f"(?i)^(?:{pattern})"))


def matching_among(rows: Mask, column: pa.StringArray, pattern: str) -> Mask:
    found = np.zeros(len(rows), dtype=bool)
    found[rows] = matching(column.filter(rows), pattern)
    return found


def opening_with(column: pa.StringArray, pattern: str) -> Mask:
    """As `matching`, for a pattern that no digit can open. Among numbers it is far quicker."""
    data, starts = buffers_of(column)
    first = data.take(starts[:-1], mode="clip") if len(data) else np.zeros(len(column))
    return matching_among((first < ord("0")) | (first > ord("9")), column, pattern)


def is_filled(column: pa.StringArray) -> Mask:
    _, starts = buffers_of(column)
    return starts[1:] > starts[:-1]


def trimmed(column: pa.ChunkedArray) -> pa.StringArray:
    return pc.utf8_trim_whitespace(column.combine_chunks())


def gather(records: Iterable[Record], head: Head) -> Cells:
    width = len(head.names)
    body = (record for record in records if record[0] >= head.first_line)
    pieces: list[list[pa.StringArray]] = [[] for _ in range(width)]
    lines, lengths = array("q"), array("q")
    while batch := list(islice(body, ROWS_AT_ONCE)):
        lines.extend(line for line, _ in batch)
        check_shape(len(lines), width)
        rows = [cells for _, cells in batch]
        lengths.extend(
            len(row) if len(row) <= width or "".join(row[width:]).strip() else width for row in rows
        )
        # The first row here makes every column exist, even in a batch of short rows.
        for piece, cells in zip(
            pieces, zip_longest([""] * width, *rows, fillvalue=""), strict=False
        ):
            piece.append(pa.array(cells[1:], pa.string()))
    columns = [trimmed(pa.chunked_array(piece, pa.string())) for piece in pieces]
    return Cells(columns, np.array(lines), np.array(lengths))
