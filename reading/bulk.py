"""The body of a delimited file through pyarrow's reader, which is many times faster than `csv`."""

import io
from dataclasses import dataclass, replace
from itertools import islice, pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from core.threads import in_threads
from reading.cells import Cells, Texts, gather, is_filled
from reading.omission import Lines
from reading.options import SEPARATORS
from reading.records import Head
from reading.separator import BY_SPACES, has_ditto_marks, records_of
from reading.shapes import Bytes

PIECE_BYTES = 2**21
PIECE_COLUMNS = 200
"""Each column of a piece has a fixed cost, so a table wider than this has larger pieces."""
QUOTE, NEWLINE = ord('"'), ord("\n")


@dataclass(frozen=True)
class Piece:
    table: pa.Table
    """With the header's number of columns."""
    lines: Lines
    """Counted from 0, as are those in `beyond`."""
    lengths: Lines
    beyond: dict[int, str]
    line_count: int
    is_trimmed: bool


def _count(data: bytes | pa.Buffer, character: int) -> int:
    """`bytes.count` takes four times as long, and holds up every other thread."""
    text = np.frombuffer(data, np.uint8)
    pieces = [text[at : at + 2 * PIECE_BYTES] for at in range(0, len(text), 2 * PIECE_BYTES)]
    return sum(in_threads(lambda each: int(np.count_nonzero(each == character)), pieces))


def line_count(data: bytes | pa.Buffer) -> int:
    return _count(data, NEWLINE) + (bytes(data[-1:]) != b"\n")


def _spans(data: bytes, start: int, size: int, has_quotes: bool) -> list[tuple[int, int]]:
    """Stretches of whole rows. After an odd number of quotes, the end of a line is in a cell."""
    ends, buffer = [start], pa.py_buffer(data)
    while ends[-1] < len(data):
        end = data.find(b"\n", ends[-1] + size) + 1 or len(data)
        quotes = _count(buffer[ends[-1] : end], QUOTE) if has_quotes else 0
        while quotes % 2 and end < len(data):
            closing = data.find(b'"', end) + 1 or len(data)
            line_end = data.find(b"\n", closing) + 1 or len(data)
            quotes, end = quotes + data.count(b'"', end, line_end), line_end
        ends.append(end)
    return list(pairwise(ends))


def _quoted_row_lines(text: Bytes, delimiter: str) -> Lines | None:
    """The line on which each row starts. None unless every quote opens, closes or is doubled."""
    quotes, ends = np.flatnonzero(text == QUOTE), np.flatnonzero(text == NEWLINE)
    opening, closing = quotes[::2], quotes[1::2]
    borders = [ord(delimiter), NEWLINE, QUOTE]
    neighbours = np.append(text[opening[opening > 0] - 1], text.take(closing + 1, mode="clip"))
    if len(quotes) % 2 or not np.isin(neighbours, borders).all():
        return None
    is_row_end = quotes.searchsorted(ends) % 2 == 0
    starts = np.append(0, ends[is_row_end] + 1)
    lines = np.append(0, np.flatnonzero(is_row_end) + 1)
    bare = opening[np.isin(text[opening + 1], borders[:2])]
    bounds = np.append(starts, len(text))
    for row in np.unique(starts.searchsorted(bare, side="right") - 1):
        record = text[bounds[row] : bounds[row + 1]].tobytes().decode()
        if has_ditto_marks(record.removesuffix("\n").split("\n"), delimiter):
            return None
    return lines[starts < len(text)]


def _fitted_to(width: int, table: pa.Table, lines: Lines) -> tuple[pa.Table, Lines, dict[int, str]]:
    """With the header's number of columns. Then `lengths` and `beyond`, as `Cells` has them."""
    lengths, beyond = np.full(len(table), min(table.num_columns, width)), {}
    if table.num_columns > width:
        extra = [pc.utf8_trim_whitespace(each.combine_chunks()) for each in table.columns[width:]]
        is_long = np.any([is_filled(each) for each in extra], axis=0)
        lengths[is_long] = table.num_columns
        firsts = extra[0].filter(is_long).to_pylist()
        beyond, table = (
            dict(zip(lines[is_long].tolist(), firsts, strict=True)),
            table.select(range(width)),
        )
    for index in range(table.num_columns, width):
        table = table.append_column(str(index), pa.repeat("", len(table)))
    return table, lengths, beyond


def _piece(data: bytes, span: tuple[int, int], head: Head, separator: str) -> Piece | None:
    names, delimiter = [str(index) for index in range(head.usual_length)], SEPARATORS[separator]
    odd_rows: dict[int, str] = {}

    def set_aside(row: pyarrow.csv.InvalidRow) -> str:
        odd_rows[row.number - 1] = row.text
        return "skip"

    piece, has_quotes = pa.py_buffer(data)[slice(*span)], data.find(b'"', *span) >= 0
    count = line_count(piece)
    lines = _quoted_row_lines(np.frombuffer(piece, np.uint8), delimiter) if has_quotes else None
    if lines is None:
        # Any quotes are such as inch marks. Then each line must be a row.
        if has_quotes and data.find(f'{delimiter} "'.encode(), *span) >= 0:
            return None
        lines = np.arange(count)
    try:
        table = pyarrow.csv.read_csv(
            piece,
            # Only on one thread does it know each row's number.
            pyarrow.csv.ReadOptions(
                column_names=names, use_threads=False, block_size=len(piece) + 1
            ),
            pyarrow.csv.ParseOptions(
                delimiter=delimiter,
                newlines_in_values=has_quotes,
                ignore_empty_lines=False,
                invalid_row_handler=set_aside,
            ),
            pyarrow.csv.ConvertOptions(
                column_types=dict.fromkeys(names, pa.string()), check_utf8=False
            ),
        )
    except pa.ArrowInvalid:
        return None
    if len(table) + len(odd_rows) != len(lines):
        return None
    # Most files have no space to trim, and trimming copies every cell. As signed bytes, all that
    # is not ASCII is below a space too.
    text = np.frombuffer(piece, np.int8)
    partings = len(lines) - (text[-1] != NEWLINE)
    partings += np.count_nonzero(text == ord("\t")) if separator == "tab" else 0
    is_trimmed = np.count_nonzero(text <= ord(" ")) == partings
    usual = np.delete(lines, list(odd_rows)) if odd_rows else lines
    table, lengths, beyond = _fitted_to(len(head.names), table, usual)
    if odd_rows:
        records = (
            (int(lines[at]), next(records_of([row], separator))[1]) for at, row in odd_rows.items()
        )
        odd = gather(records, replace(head, first_line=0))
        order = np.argsort(np.append(usual, odd.lines), kind="stable")
        table = pa.concat_tables([table, pa.table(list(odd.columns), table.column_names)])
        table, lengths = table.take(order), np.append(lengths, odd.lengths)[order]
        beyond |= odd.beyond
    return Piece(table, lines, lengths, beyond, count, bool(is_trimmed))


def bulk_cells(data: bytes, head: Head, separator: str) -> Cells | None:
    """None where pyarrow would split cells otherwise than `csv` does, or lose count of lines."""
    if separator in BY_SPACES:
        return None
    start = sum(map(len, islice(io.BytesIO(data), head.first_line - 1)))
    size = PIECE_BYTES * (1 + head.usual_length // PIECE_COLUMNS)
    spans = _spans(data, start, size, data.find(b'"', start) >= 0)
    pieces = [*filter(None, in_threads(lambda span: _piece(data, span, head, separator), spans))]
    if not pieces or len(pieces) < len(spans):
        return None
    firsts = np.cumsum([head.first_line, *(each.line_count for each in pieces[:-1])]).tolist()
    placed = list(zip(firsts, pieces, strict=True))
    return Cells(
        Texts(
            pa.concat_tables(each.table for each in pieces).columns,
            all(each.is_trimmed for each in pieces),
        ),
        np.concatenate([first + each.lines for first, each in placed]),
        np.concatenate([each.lengths for each in pieces]),
        {first + line: cell for first, each in placed for line, cell in each.beyond.items()},
    )
