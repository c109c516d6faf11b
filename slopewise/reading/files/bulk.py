"""The body of a delimited file through pyarrow's reader, which is many times faster than `csv`."""

import io
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice, pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from core.threads import in_threads
from slopewise.reading.columns.shapes import Bytes
from slopewise.reading.files.cells import Cells, gather, is_filled
from slopewise.reading.files.records import Head, Record
from slopewise.reading.files.separator import BY_SPACES, has_ditto_marks, records_of
from slopewise.reading.files.texts import Texts, Unparsed
from slopewise.reading.omission import Lines
from slopewise.reading.options import SEPARATORS

PIECE_BYTES = 2**21
PIECE_COLUMNS = 200
"""Each column of a piece has a fixed cost, so a table wider than this has larger pieces."""
WIDE, END_COLUMNS = 32, 3
SAMPLED_ROWS, LONGEST_LABEL = 40, 200
QUOTE, NEWLINE = ord('"'), ord("\n")


@dataclass(frozen=True)
class Piece:
    table: pa.Table
    lines: Lines
    """Counted from 0, as are those in `beyond`."""
    starts: Lines | None
    """Each row's first byte in the file, where some columns were not parsed."""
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


def _quoted_rows(text: Bytes, delimiter: str) -> tuple[Lines, Lines] | None:
    """Each row's first line and byte. None unless every quote opens, closes or is doubled."""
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
    return lines[starts < len(text)], starts[starts < len(text)]


def _fitted_to(
    head: Head, wanted: list[int], table: pa.Table, lines: Lines
) -> tuple[pa.Table, Lines, dict[int, str]]:
    """With just the wanted columns. Then `lengths` and `beyond`, as `Cells` has them."""
    width, length = len(head.names), head.usual_length
    lengths, beyond = np.full(len(table), min(length, width)), {}
    if length > width:
        extra = [
            pc.utf8_trim_whitespace(c.combine_chunks()) for c in table.columns[width - length :]
        ]
        is_long = np.any([is_filled(each) for each in extra], axis=0)
        lengths[is_long] = length
        firsts = extra[0].filter(is_long).to_pylist()
        beyond = dict(zip(lines[is_long].tolist(), firsts, strict=True))
        table = table.select(range(len(wanted)))
    for index in (at for at in wanted if at >= length):
        table = table.append_column(str(index), pa.repeat("", len(lines)))
    return table, lengths, beyond


def _parsed(
    piece: pa.Buffer, head: Head, wanted: list[int], delimiter: str, has_quotes: bool
) -> tuple[pa.Table, dict[int, str]]:
    """The rows of the usual length and, by their places, the text of the others."""
    names, odd_rows = [str(index) for index in range(head.usual_length)], {}
    included = [names[at] for at in wanted if at < len(names)] + names[len(head.names) :]

    def set_aside(row: pyarrow.csv.InvalidRow) -> str:
        odd_rows[row.number - 1] = row.text
        return "skip"

    table = pyarrow.csv.read_csv(
        piece,
        # Only on one thread does it know each row's number.
        pyarrow.csv.ReadOptions(column_names=names, use_threads=False, block_size=len(piece) + 1),
        pyarrow.csv.ParseOptions(
            delimiter=delimiter,
            newlines_in_values=has_quotes,
            ignore_empty_lines=False,
            invalid_row_handler=set_aside,
        ),
        pyarrow.csv.ConvertOptions(
            column_types=dict.fromkeys(included, pa.string()),
            include_columns=included,
            check_utf8=False,
        ),
    )
    return table, odd_rows


def _has_no_spaces(piece: pa.Buffer, rows: int, separator: str) -> bool:
    """Most files have none to trim. As signed bytes, all that is not ASCII is below a space too."""
    text = np.frombuffer(piece, np.int8)
    partings = rows - (text[-1] != NEWLINE)
    partings += np.count_nonzero(text == ord("\t")) if separator == "tab" else 0
    return bool(np.count_nonzero(text <= ord(" ")) == partings)


def _piece(
    data: bytes, head: Head, separator: str, wanted: list[int], span: tuple[int, int]
) -> Piece | None:
    delimiter, is_whole = SEPARATORS[separator], len(wanted) == len(head.names)
    piece, has_quotes = pa.py_buffer(data)[slice(*span)], data.find(b'"', *span) >= 0
    text, starts = np.frombuffer(piece, np.uint8), None
    if quoted := _quoted_rows(text, delimiter) if has_quotes else None:
        (lines, starts), count = quoted, line_count(piece)
    elif has_quotes and data.find(f'{delimiter} "'.encode(), *span) >= 0:
        return None
    else:
        # Any quotes are such as inch marks, so each line must be a row.
        if not is_whole:
            starts = np.append(0, np.flatnonzero(text[:-1] == NEWLINE) + 1)
        lines = np.arange(count := line_count(piece) if starts is None else len(starts))
    try:
        table, odd_rows = _parsed(piece, head, wanted, delimiter, has_quotes)
    except pa.ArrowInvalid:
        return None
    if len(table) + len(odd_rows) != len(lines):
        return None
    usual = np.delete(lines, list(odd_rows)) if odd_rows else lines
    table, lengths, beyond = _fitted_to(head, wanted, table, usual)
    if odd_rows:
        records = ((int(lines[at]), _record(row, separator)) for at, row in odd_rows.items())
        odd = gather(records, replace(head, first_line=0))
        order = np.argsort(np.append(usual, odd.lines), kind="stable")
        others = pa.table([odd.columns[at] for at in wanted], table.column_names)
        table = pa.concat_tables([table, others]).take(order)
        lengths, beyond = np.append(lengths, odd.lengths)[order], beyond | odd.beyond
    is_trimmed = is_whole and _has_no_spaces(piece, len(lines), separator)
    starts = None if starts is None or is_whole else span[0] + starts
    return Piece(table, lines, starts, lengths, beyond, count, is_trimmed)


def _trimmed(piece: Piece) -> Piece:
    if piece.is_trimmed:
        return piece
    columns = [*map(pc.utf8_trim_whitespace, piece.table.columns)]
    return replace(piece, table=pa.table(columns, piece.table.column_names), is_trimmed=True)


def _record(text: str, separator: str) -> list[str]:
    return next(records_of([text], separator))[1]


def _parsed_at_once(head: Head, sample: list[Record]) -> list[int]:
    """Free text is seldom needed, and of a wide table only a few columns are."""
    rows = [row for line, row in sample if line >= head.first_line][:SAMPLED_ROWS]
    width = len(head.names)

    def is_likely(at: int) -> bool:
        is_at_an_end = at < END_COLUMNS or at >= width - END_COLUMNS
        if at in head.value_columns:
            return is_at_an_end or width <= WIDE
        cells = [row[at] for row in rows if at < len(row)]
        if sum(map(len, cells)) > LONGEST_LABEL * len(cells):
            return False
        return is_at_an_end or 4 * len(set(cells)) <= 3 * len(cells)

    return [0, *filter(is_likely, range(1, width))]


def bulk_cells(data: bytes, head: Head, separator: str, sample: list[Record]) -> Cells | None:
    """None where pyarrow would split cells otherwise than `csv` does, or lose count of lines."""
    if separator in BY_SPACES:
        return None
    start, width = sum(map(len, islice(io.BytesIO(data), head.first_line - 1))), len(head.names)
    size = PIECE_BYTES * (1 + head.usual_length // PIECE_COLUMNS)
    spans = _spans(data, start, size, data.find(b'"', start) >= 0)

    def pieces_of(wanted: list[int]) -> list[Piece]:
        return [*filter(None, in_threads(partial(_piece, data, head, separator, wanted), spans))]

    def columns_of(pieces: list[Piece]) -> list[pa.ChunkedArray]:
        return pa.concat_tables(each.table for each in pieces).columns

    wanted = _parsed_at_once(head, sample) if len(spans) > 1 else list(range(width))
    pieces = pieces_of(wanted)
    if not pieces or len(pieces) < len(spans):
        return None
    if len(wanted) == width and 4 * sum(not each.is_trimmed for each in pieces) < len(pieces):
        # A footnote's spaces would otherwise have every column searched for them.
        pieces = [*map(_trimmed, pieces)]
    firsts = np.cumsum([head.first_line, *(each.line_count for each in pieces[:-1])]).tolist()
    placed = list(zip(firsts, pieces, strict=True))
    lines = np.concatenate([first + each.lines for first, each in placed])
    parsed, unparsed = dict(zip(wanted, columns_of(pieces), strict=True)), None
    if len(wanted) < width:
        bounds = np.concatenate([*(p.starts for p in pieces if p.starts is not None), [len(data)]])

        def record(row: int) -> list[str]:
            cells = _record(data[bounds[row] : bounds[row + 1]].decode(), separator)[:width]
            return [*map(str.strip, cells), *[""] * (width - len(cells))]

        def columns(more: list[int]) -> list[pa.ChunkedArray]:
            # With none that the rows have, pyarrow would give them all.
            return columns_of(pieces_of([0, *more]))[1:]

        unparsed = Unparsed(columns, record, np.diff(bounds), np.arange(len(lines)))
    return Cells(
        Texts(map(parsed.get, range(width)), all(each.is_trimmed for each in pieces), unparsed),
        lines,
        np.concatenate([each.lengths for each in pieces]),
        {first + line: cell for first, each in placed for line, cell in each.beyond.items()},
    )
