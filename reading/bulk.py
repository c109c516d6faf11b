"""The body of a delimited file through pyarrow's reader, which is many times faster than `csv`."""

import io
from itertools import islice

import numpy as np
import pyarrow as pa
import pyarrow.csv

from reading.cells import Cells, gather, is_filled, trimmed
from reading.header import Head
from reading.omission import Lines
from reading.options import SEPARATORS
from reading.separator import BY_SPACES, records_of


def _fitted_to(width: int, columns: list[pa.StringArray]) -> tuple[list[pa.StringArray], Lines]:
    """The header's number of columns, and each row's length as `Cells` counts it."""
    rows = len(columns[0])
    lengths = np.full(rows, min(len(columns), width))
    for extra in columns[width:]:
        lengths[is_filled(extra)] = len(columns)
    return [*columns[:width], *[pa.repeat("", rows)] * (width - len(columns))], lengths


def bulk_cells(data: bytes, last_line: int, head: Head, separator: str) -> Cells | None:
    """None where pyarrow would split cells otherwise than `csv` does, or lose count of lines."""
    delimiter = SEPARATORS[separator]
    if separator in BY_SPACES or (b'"' in data and f'{delimiter} "'.encode() in data):
        return None
    start = sum(map(len, islice(io.BytesIO(data), head.first_line - 1)))
    names = [str(index) for index in range(head.usual_length)]
    odd_rows: dict[int, str] = {}

    def set_aside(row: pyarrow.csv.InvalidRow) -> str:
        odd_rows[head.first_line + row.number - 1] = row.text
        return "skip"

    try:
        table = pyarrow.csv.read_csv(
            pa.py_buffer(data)[start:],
            # Only on one thread does it know each row's number.
            pyarrow.csv.ReadOptions(column_names=names, use_threads=False),
            pyarrow.csv.ParseOptions(
                delimiter=delimiter,
                newlines_in_values=b'"' in data,
                ignore_empty_lines=False,
                invalid_row_handler=set_aside,
            ),
            pyarrow.csv.ConvertOptions(
                column_types=dict.fromkeys(names, pa.string()), check_utf8=False
            ),
        )
    except pa.ArrowInvalid:
        return None
    lines = np.arange(head.first_line, last_line + 1)
    if len(table) + len(odd_rows) != len(lines):
        return None
    columns, lengths = _fitted_to(len(head.names), [trimmed(each) for each in table.columns])
    if not odd_rows:
        return Cells(columns, lines, lengths)

    records = ((line, next(records_of([text], separator))[1]) for line, text in odd_rows.items())
    odd = gather(records, head)
    order = np.argsort(
        np.append(np.delete(lines, odd.lines - head.first_line), odd.lines), kind="stable"
    )
    merged = [pa.concat_arrays(pair).take(order) for pair in zip(columns, odd.columns, strict=True)]
    return Cells(merged, lines, np.append(lengths, odd.lengths)[order])
