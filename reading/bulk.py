"""The body of a delimited file through pyarrow's reader, which is many times faster than `csv`."""

import io
from dataclasses import replace
from itertools import islice, pairwise

import numpy as np
import pyarrow as pa
import pyarrow.csv

from core.threads import in_threads
from reading.cells import Cells, gather, is_filled, trimmed
from reading.header import Head
from reading.omission import Lines
from reading.options import SEPARATORS
from reading.separator import BY_SPACES, records_of

PIECE_BYTES = 2**21


def line_count(data: bytes | pa.Buffer) -> int:
    """`bytes.count` takes four times as long, and holds up every other thread."""
    text = np.frombuffer(data, np.uint8)
    pieces = [text[at : at + 2 * PIECE_BYTES] for at in range(0, len(text), 2 * PIECE_BYTES)]
    ends = sum(in_threads(lambda each: int(np.count_nonzero(each == ord("\n"))), pieces))
    return ends + (text[-1:].tobytes() != b"\n")


def _fitted_to(width: int, columns: list[pa.StringArray]) -> tuple[list[pa.StringArray], Lines]:
    """The header's number of columns, and each row's length as `Cells` counts it."""
    rows = len(columns[0])
    lengths = np.full(rows, min(len(columns), width))
    for extra in columns[width:]:
        lengths[is_filled(extra)] = len(columns)
    return [*columns[:width], *[pa.repeat("", rows)] * (width - len(columns))], lengths


def _whole(column: pa.ChunkedArray) -> pa.StringArray:
    """`combine_chunks` copies even a single one."""
    return column.chunk(0) if column.num_chunks == 1 else column.combine_chunks()


def _pieces(data: bytes, start: int, is_quoted: bool) -> list[tuple[int, int]]:
    """Stretches of whole lines. Between quotes, the end of a line may not be that of a row."""
    cuts = [] if is_quoted else range(start + PIECE_BYTES, len(data), PIECE_BYTES)
    ends = {data.find(b"\n", cut) + 1 or len(data) for cut in cuts}
    return list(pairwise(sorted({start, *ends, len(data)})))


def _piece(data: bytes, span: tuple[int, int], head: Head, separator: str) -> Cells | None:
    """Its lines are counted from 0."""
    names = [str(index) for index in range(head.usual_length)]
    odd_rows: dict[int, str] = {}

    def set_aside(row: pyarrow.csv.InvalidRow) -> str:
        odd_rows[row.number - 1] = row.text
        return "skip"

    piece = pa.py_buffer(data)[slice(*span)]
    try:
        table = pyarrow.csv.read_csv(
            piece,
            # Only on one thread does it know each row's number.
            pyarrow.csv.ReadOptions(
                column_names=names, use_threads=False, block_size=2 * PIECE_BYTES
            ),
            pyarrow.csv.ParseOptions(
                delimiter=SEPARATORS[separator],
                newlines_in_values=data.find(b'"', *span) >= 0,
                ignore_empty_lines=False,
                invalid_row_handler=set_aside,
            ),
            pyarrow.csv.ConvertOptions(
                column_types=dict.fromkeys(names, pa.string()), check_utf8=False
            ),
        )
    except pa.ArrowInvalid:
        return None
    lines = np.arange(line_count(piece))
    if len(table) + len(odd_rows) != len(lines):
        return None
    # Most files have no space to trim, and trimming copies every cell. As signed bytes, all that
    # is not ASCII is below a space too.
    text = np.frombuffer(piece, np.int8)
    partings = len(lines) - (text[-1] != ord("\n"))
    partings += np.count_nonzero(text == ord("\t")) if separator == "tab" else 0
    is_tight = np.count_nonzero(text <= ord(" ")) == partings
    cells = [_whole(each) if is_tight else trimmed(each) for each in table.columns]
    columns, lengths = _fitted_to(len(head.names), cells)
    if not odd_rows:
        return Cells(columns, lines, lengths)

    records = ((line, next(records_of([row], separator))[1]) for line, row in odd_rows.items())
    odd = gather(records, replace(head, first_line=0))
    order = np.argsort(np.append(np.delete(lines, odd.lines), odd.lines), kind="stable")
    merged = [pa.concat_arrays(pair).take(order) for pair in zip(columns, odd.columns, strict=True)]
    return Cells(merged, lines, np.append(lengths, odd.lengths)[order])


def _joined(parts: list[pa.StringArray]) -> pa.StringArray:
    column = pa.concat_arrays(parts)
    parts.clear()
    return column


def bulk_cells(data: bytes, head: Head, separator: str) -> Cells | None:
    """None where pyarrow would split cells otherwise than `csv` does, or lose count of lines."""
    is_quoted = b'"' in data
    if separator in BY_SPACES or (is_quoted and f'{SEPARATORS[separator]} "'.encode() in data):
        return None
    start = sum(map(len, islice(io.BytesIO(data), head.first_line - 1)))
    spans = _pieces(data, start, is_quoted and data.find(b'"', start) >= 0)
    pieces = [*filter(None, in_threads(lambda span: _piece(data, span, head, separator), spans))]
    if not pieces or len(pieces) < len(spans):
        return None
    lengths = np.concatenate([each.lengths for each in pieces])
    # Each column leaves its pieces as it is joined, so that the table is not held twice.
    parts = [[each.columns.pop(0) for each in pieces] for _ in head.names]
    columns = list(in_threads(_joined, parts))
    return Cells(columns, head.first_line + np.arange(len(lengths)), lengths)
