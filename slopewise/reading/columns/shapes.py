"""A column's cells, grouped by how they are written.

With every digit turned into a 9, a million cells have a few dozen shapes: `$9,999.99`, `99 Jan
9999`. Each shape is examined once, and then the digits of all its cells are read together.
"""

from collections.abc import Iterator, Sequence

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from slopewise.reading.omission import Lines, Mask

Bytes = NDArray[np.uint8]


def _masked(data: Bytes, starts: NDArray[np.int32]) -> Bytes:
    """A zero that opens a number stays, since it shows that 0,125 has no thousands."""
    is_digit = (data >= ord("0")) & (data <= ord("9"))
    is_inside = np.zeros(len(data) + 1, dtype=bool)
    is_inside[1:] = is_digit | (data == ord(".")) | (data == ord(","))
    is_inside[starts] = False
    return np.where(is_digit & (is_inside[:-1] | (data != ord("0"))), np.uint8(ord("9")), data)


def buffers_of(cells: pa.StringArray) -> tuple[Bytes, NDArray[np.int32]]:
    """The bytes of all the cells in a row, and where each starts. `strings` is the way back."""
    _, offsets, data = cells.buffers()
    starts = np.frombuffer(offsets, np.int32, len(cells) + 1, 4 * cells.offset)
    return np.frombuffer(data or b"", np.uint8, starts[-1]), starts


def strings(data: Bytes, offsets: NDArray[np.int32]) -> pa.StringArray:
    return pa.StringArray.from_buffers(len(offsets) - 1, pa.py_buffer(offsets), pa.py_buffer(data))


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


class Shapes:
    def __init__(self, cells: pa.StringArray) -> None:
        self._data, self._starts = buffers_of(cells)
        encoded = strings(_masked(self._data, self._starts), self._starts).dictionary_encode()
        self.texts: list[str] = encoded.dictionary.to_pylist()
        self.of_row = encoded.indices.to_numpy()
        self.counts = np.bincount(self.of_row, minlength=len(self.texts))

    def rows_where(self, by_shape: Sequence[bool]) -> Mask:
        return np.array(by_shape, dtype=bool)[self.of_row]

    def groups(self) -> Iterator[tuple[int, Lines]]:
        """Each shape's index, with its rows."""
        order = np.argsort(self.of_row.astype(np.min_scalar_type(len(self.texts))), kind="stable")
        return enumerate(np.split(order, np.cumsum(self.counts)[:-1]))

    def characters(self, shape: int, rows: Lines, positions: Sequence[int]) -> Bytes:
        """The ASCII characters at these positions of the shape, for each of its rows."""
        offsets = [len(self.texts[shape][:position].encode()) for position in positions]
        return self._data[self._starts[rows, None] + np.array(offsets, dtype=np.int32)]
