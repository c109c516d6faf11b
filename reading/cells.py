"""The body of a table, as a column of text for each name."""

from array import array
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import islice, zip_longest

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from reading.limits import check_shape
from reading.omission import Lines, Mask, Omission
from reading.records import Head, Record
from reading.shapes import Bytes, buffers_of

ROWS_AT_ONCE = 500


class Texts:
    """Columns of trimmed text. Each is joined and trimmed only when it is first asked for."""

    def __init__(self, columns: Iterable[pa.ChunkedArray | pa.Array], is_trimmed: bool) -> None:
        self._columns, self._is_trimmed = list(columns), is_trimmed

    def __len__(self) -> int:
        return len(self._columns)

    def __iter__(self) -> Iterator[pa.StringArray]:
        return map(self.__getitem__, range(len(self)))

    def __getitem__(self, index: int) -> pa.StringArray:
        column = self._columns[index]
        if isinstance(column, pa.ChunkedArray):
            # `combine_chunks` copies even a single one.
            column = column.chunk(0) if column.num_chunks == 1 else column.combine_chunks()
            column = column if self._is_trimmed else pc.utf8_trim_whitespace(column)
            self._columns[index] = column
        return column

    def row(self, index: int) -> list[str]:
        return [column[int(index)].as_py().strip() for column in self._columns]

    def without(self, rows: Mask) -> "Texts":
        # Rows at the end, such as a footnote, go with no copy of the others.
        end = int(rows.argmax())
        if rows[end:].all():
            return Texts((each[:end] for each in self._columns), self._is_trimmed)
        kept = pa.array(~rows)
        return Texts((each.filter(kept) for each in self._columns), self._is_trimmed)


@dataclass(frozen=True)
class Cells:
    columns: Texts
    """Blank where a row is short."""
    lines: Lines
    lengths: Lines
    """How many cells each row had, not counting blank ones past the header's last."""
    beyond: dict[int, str] = field(default_factory=dict)
    """For each line with too many cells, the first one past the header's last."""
    omissions: list[Omission] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def without(self, rows: Mask, omission: Omission | None = None) -> "Cells":
        """With no omission, the rows go unmentioned."""
        if not rows.any():
            return self
        return replace(
            self,
            columns=self.columns.without(rows),
            lines=self.lines[~rows],
            lengths=self.lengths[~rows],
            omissions=[*self.omissions, omission] if omission else self.omissions,
        )

    def row(self, index: int) -> list[str]:
        return self.columns.row(index)

    def is_apart(self, index: int) -> bool:
        """Whether an empty line, or one that was left out, lies above this row."""
        return bool(index > 0 and self.lines[index] > self.lines[index - 1] + 1)


@dataclass(frozen=True)
class Workings:
    """What only a workbook can say of its cells. Columns are counted from 0."""

    hidden_lines: Lines
    hidden_columns: set[int]
    uncomputed: dict[int, list[int]]
    """By column, the lines with a formula that has no stored value."""
    typed: dict[int, list[str]]
    """By column, the cells that are stored as text."""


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
    workings: Workings | None = None
    is_transposed: bool = False


def matching(column: pa.StringArray, pattern: str) -> Mask:
    """The cells that start with this pattern, in any letter case."""
    return np.asarray(pc.match_substring_regex(column, f"(?i)^(?:{pattern})"))


def matching_among(rows: Mask, column: pa.StringArray, pattern: str) -> Mask:
    found = np.zeros(len(rows), dtype=bool)
    if rows.any():
        found[rows] = matching(column.filter(rows), pattern)
    return found


def _bytes_at(column: pa.StringArray, is_last: bool) -> Bytes:
    data, starts = buffers_of(column)
    if not len(data):
        return np.zeros(len(column), np.uint8)
    places = starts[1:] - 1 if is_last else starts[:-1]
    return data.take(places, mode="clip") * (starts[1:] > starts[:-1])


def first_bytes(column: pa.StringArray) -> Bytes:
    """0 for a blank cell. They are a quick way to pass over most cells."""
    return _bytes_at(column, is_last=False)


def last_bytes(column: pa.StringArray) -> Bytes:
    return _bytes_at(column, is_last=True)


def sizes(column: pa.StringArray) -> Lines:
    """Each cell's length in bytes."""
    return np.diff(buffers_of(column)[1])


def is_filled(column: pa.StringArray) -> Mask:
    _, starts = buffers_of(column)
    return starts[1:] > starts[:-1]


def gather(records: Iterable[Record], head: Head) -> Cells:
    width = len(head.names)
    body = (record for record in records if record[0] >= head.first_line)
    pieces: list[list[pa.StringArray]] = [[] for _ in range(width)]
    lines, lengths = array("q"), array("q")
    beyond: dict[int, str] = {}
    while batch := list(islice(body, ROWS_AT_ONCE)):
        lines.extend(line for line, _ in batch)
        check_shape(len(lines), width)
        beyond |= {
            line: row[width].strip()
            for line, row in batch
            if len(row) > width and "".join(row[width:]).strip()
        }
        lengths.extend(len(row) if line in beyond else min(len(row), width) for line, row in batch)
        # The first row here makes every column exist, even in a batch of short rows.
        columns = zip_longest([""] * width, *(row for _, row in batch), fillvalue="")
        for piece, cells in zip(pieces, columns, strict=False):
            piece.append(pa.array(cells[1:], pa.string()))
    texts = Texts((pa.chunked_array(piece, pa.string()) for piece in pieces), is_trimmed=False)
    return Cells(texts, np.array(lines), np.array(lengths), beyond)
