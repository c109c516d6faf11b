"""A table in a sheet of an xlsx, xls or ods workbook."""

import io
import re
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from datetime import timedelta
from functools import partial
from itertools import islice

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    MergedCellsNotSupported,
    SheetVisibleEnum,
)

from reading.cells import Sheet, gather
from reading.header import SAMPLE, Record, find_head, has_names
from reading.limits import MEGABYTE, MOST_UNPACKED_BYTES, check_shape
from reading.options import Options
from reading.refusal import Refusal, quoted

FRONT = re.compile(r"(?i)cover|contents|table of|notes?\b|read ?me|info|about|index|meta")
ZIP, OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"


def is_workbook(data: bytes) -> bool:
    return data.startswith((ZIP, OLD_EXCEL))


def _check_unpacked_size(data: bytes) -> None:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if sum(member.file_size for member in archive.infolist()) > MOST_UNPACKED_BYTES:
            raise Refusal(
                f"The workbook unpacks to over {MOST_UNPACKED_BYTES // MEGABYTE:,} MB, which is "
                "the limit. Save the sheet as CSV."
            )
        # A member that is larger than it says fails its checksum.
        if archive.testzip():
            raise zipfile.BadZipFile


def _text(value: object) -> str:
    """Cells go on as text, so that a number stored as text is read like any other."""
    if type(value) is float:
        text = repr(value).removesuffix(".0")
        # A stored 1.234 is no thousand, and a fourth decimal shows that.
        return text + "0" if text[-4:-3] == "." and "e" not in text else text
    if isinstance(value, timedelta):
        return _text(value / timedelta(hours=1))
    return str(value).strip()


def _records(sheet: CalamineSheet) -> Iterator[Record]:
    # OpenDocument sheets cannot tell their merged cells.
    merges = []
    with suppress(MergedCellsNotSupported):
        merges = sheet.merged_cell_ranges
    if sheet.start:
        # Rows come from the sheet's first, but cells only from its first column that is used.
        blanks = [""] * sheet.start[1]
        # A cell merged down a column holds its value only in its first row.
        merged = defaultdict(list)
        for (top, left), (bottom, _) in merges:
            for index in range(top + 1, min(bottom + 1, sheet.total_height + 1)):
                merged[index].append(left)
        above: list[str] = []
        for index, row in enumerate(sheet.iter_rows()):
            cells = [*blanks, *map(_text, row)]
            for at in merged.get(index, ()):
                cells[at : at + 1] = above[at : at + 1]
            yield index + 1, (above := cells)


def _sample(sheet: CalamineSheet) -> list[Record]:
    return list(islice(_records(sheet), SAMPLE))


def _first_table(
    book: CalamineWorkbook, load: Callable[[str], CalamineSheet], known: Sequence[str]
) -> CalamineSheet:
    """The first visible sheet with the known names, or else with a table of numbers on it."""
    visible = [
        each.name for each in book.sheets_metadata if each.visible == SheetVisibleEnum.Visible
    ]
    for sheet in map(load, visible if known else []):
        if any(has_names(cells, known) for _, cells in _sample(sheet)):
            return sheet
    for name in sorted(visible, key=lambda name: bool(FRONT.match(name))):
        sheet = load(name)
        with suppress(Refusal):
            head = find_head(_sample(sheet), None)
            if head.value_columns and sheet.total_height >= head.first_line + 1:
                return sheet
    return load(book.sheet_names[0])


def _named(names: list[str], wanted: str) -> str:
    """A sheet by its name or else its position."""
    for name in names:
        if wanted.strip().casefold() == name.strip().casefold():
            return name
    for position, name in enumerate(names, 1):
        if wanted == str(position):
            return name
    listed = ", ".join(map(quoted, names))
    raise Refusal(f"The workbook has no sheet {quoted(wanted)}. Choose one of {listed}.", "--sheet")


def read_workbook(data: bytes, options: Options, known: Sequence[str]) -> Sheet:
    try:
        if data.startswith(ZIP):
            _check_unpacked_size(data)
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        names, has_merges = book.sheet_names, b"opendocument" not in data[:100]
        load = partial(book.get_sheet_by_name, load_merged_cells=has_merges)
        if options.sheet or len(names) == 1:
            sheet = load(_named(names, options.sheet or names[0]))
        else:
            sheet = _first_table(book, load, known)
    except (CalamineError, zipfile.BadZipFile, zlib.error, RuntimeError, IndexError) as error:
        raise Refusal(
            "The workbook is damaged, locked with a password or too large to open "
            f"({quoted(str(error))}). Open it in a spreadsheet and save the sheet as CSV."
        ) from None
    check_shape(sheet.height - 1, sheet.width)
    head = find_head(_sample(sheet), options.header, known)
    return Sheet(head, gather(_records(sheet), head), name=sheet.name, all_names=tuple(names))
