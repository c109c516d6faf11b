"""A table in a text file."""

import io
import re
import sys
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice

import chardet

from reading.bulk import bulk_cells, line_count
from reading.cells import Sheet, gather
from reading.header import SAMPLE, Head, find_head
from reading.limits import check_shape
from reading.options import SEPARATORS, Options
from reading.refusal import Refusal, quoted
from reading.separator import BY_SPACES, find_separator, records_of

ENCODINGS = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"]
STAMP = re.compile(rb"(?m)^(\d\d:\d\d:\d\d\.\d{3}) -> ")
"""How Arduino's serial monitor opens a line."""


def _as_utf8(data: bytes, named: str | None) -> tuple[bytes, str]:
    # Left to choose among all encodings, chardet garbles short Windows files. Given the file's own
    # length as the most to read, it copies the file twice.
    encoding = (
        named
        or chardet.detect(data, max_bytes=sys.maxsize, include_encodings=ENCODINGS)["encoding"]
    )
    if encoding is None:
        raise Refusal(
            "The file is not a workbook, and holds characters that text does not. "
            "Save it as CSV or xlsx or, if it is text, name its encoding.",
            "--encoding",
        )
    try:
        is_utf8 = encoding == "ascii" and not named
        utf8 = data if is_utf8 else data.decode(encoding).removeprefix("\ufeff").encode()
    except (LookupError, UnicodeError):
        message = f"The file cannot be read as {quoted(encoding)} text. Name the encoding it has."
        raise Refusal(message, "--encoding") from None
    if b"\r" in utf8:
        utf8 = utf8.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    return utf8, encoding.replace("ascii", "ASCII")


def _lines(data: bytes) -> io.TextIOWrapper:
    return io.TextIOWrapper(io.BytesIO(data), "utf-8", newline="\n")


def _with_stamps_apart(data: bytes, separator: str | None) -> tuple[bytes, str]:
    """The time before each line becomes a column like those after it."""
    rest = [line.partition("-> ")[2] for line in islice(_lines(data), SAMPLE)]
    separator = separator or find_separator(rest)
    return STAMP.sub(rb"\1" + SEPARATORS[separator].encode(), data), separator


def _with_row_names(head: Head, top: list[str], separator: str) -> Head:
    """R and pandas write no name over the row names. They quote the rest, or indent them."""
    header, first = top[head.header_line - 1], top[head.first_line - 1]
    is_quoted = header.count('"') == 2 * len(head.names) and first.startswith('"')
    is_indented = (
        separator in BY_SPACES and header[: len(first.strip().partition(" ")[0])].isspace()
    )
    if not (is_quoted or is_indented) or head.usual_length != len(head.names) + 1:
        return head
    return replace(head, names=["", *head.names])


def read_text(data: bytes, options: Options, known: Sequence[str]) -> Sheet:
    data, encoding = _as_utf8(data or b"\n", options.encoding)
    last_line = line_count(data)
    check_shape(last_line - 1, 1)
    separator = options.separator
    if told := re.match(rb'"?sep=(.)"?[,;\t]*\n', data):
        # Excel's note of the separator. It leaves a blank line, so the others keep their numbers.
        names = {mark.encode(): name for name, mark in SEPARATORS.items()}
        data, separator = data[told.end() - 1 :], separator or names.get(told[1])
    if STAMP.match(data):
        data, separator = _with_stamps_apart(data, separator)
    top = list(islice(_lines(data), SAMPLE))
    separator = separator or find_separator(top, known)

    sample = []
    for line, cells in islice(records_of(_lines(data), separator), SAMPLE):
        check_shape(1, len(cells))
        sample.append((line, [cell.strip() for cell in cells]))
    head = find_head(sample, options.header, known)
    if head.header_line and head.first_line <= len(top):
        head = _with_row_names(head, top, separator)
    if separator in BY_SPACES and len(head.names) != head.usual_length:
        raise Refusal(
            f"The header on line {head.header_line} has {len(head.names)} names, but the rows have "
            f"{head.usual_length} cells between their spaces. Put quotes around a name with a "
            "space in it, or choose the separator or the header line.",
            "--separator, --header",
        )
    check_shape(last_line - head.first_line + 1, len(head.names))
    body = bulk_cells(data, head, separator)
    return Sheet(
        head, body or gather(records_of(_lines(data), separator), head), encoding, separator
    )
