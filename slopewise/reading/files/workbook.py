"""A table in a sheet of an xlsx, xls or ods workbook."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from xml.etree.ElementTree import ParseError

import numpy as np
from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetVisibleEnum

from slopewise.reading.columns.times import time_format_in
from slopewise.reading.files.cells import Sheet, WorkbookDetails, gather
from slopewise.reading.files.formats import ZIP, check_archive, check_old_office, is_workbook
from slopewise.reading.files.header import find_head
from slopewise.reading.files.markup import (
    Markup,
    ods_closed_up,
    ods_markup,
    xls_markup,
    xlsx_markup,
)
from slopewise.reading.files.records import Record, has_names, sample_of
from slopewise.reading.files.stored import Stored, as_durations, records_in
from slopewise.reading.files.texts import Texts
from slopewise.reading.files.transposed import is_transposed, transposed_sheet
from slopewise.reading.limits import MEGABYTE, MOST_UNPACKED_BYTES, check_shape
from slopewise.reading.options import Options
from slopewise.reading.refusal import Refusal, quoted

FRONT = re.compile(r"(?i)cover|contents|table of|notes?\b|read ?me|info|about|index|meta")
DAMAGE = (CalamineError, zipfile.BadZipFile, zlib.error, ParseError, RuntimeError, LookupError)


def _archive(data: bytes) -> zipfile.ZipFile:
    archive = zipfile.ZipFile(io.BytesIO(data))
    check_archive(archive.namelist(), data[:200])
    if sum(member.file_size for member in archive.infolist()) > MOST_UNPACKED_BYTES:
        raise Refusal(
            f"The workbook unpacks to over {MOST_UNPACKED_BYTES // MEGABYTE:,} MB, which is "
            "the limit. Save the sheet as CSV."
        )
    # A member that is larger than it says fails its checksum. A sheet's is checked as it is read.
    for member in archive.namelist():
        if not re.fullmatch(r"xl/worksheets/[^/]*\.xml", member):
            archive.read(member)
    return archive


@dataclass(frozen=True)
class _Loaded:
    sheet: CalamineSheet
    markup: Markup

    def records(self, stored: Stored) -> Iterator[Record]:
        return records_in(self.sheet, self.markup.lines, stored)

    def sample(self) -> list[Record]:
        return sample_of(self.records(Stored()))


class _Book:
    def __init__(self, data: bytes) -> None:
        self.data, self.archive = data, _archive(data) if data.startswith(ZIP) else None
        if not self.archive:
            check_old_office(data)
        self.members = self.archive.namelist() if self.archive else []
        self.closed_up = None
        if self.archive and "content.xml" in self.members:
            self.closed_up = ods_closed_up(self.archive)
        self.book = CalamineWorkbook.from_filelike(io.BytesIO(self.closed_up or data))

    def _markup(self, name: str) -> Markup:
        if not self.archive:
            return xls_markup(self.data, name)
        if "content.xml" in self.members:
            return ods_markup(self.archive, self.closed_up, name)
        return xlsx_markup(self.archive, name) if "xl/workbook.xml" in self.members else Markup()

    def load(self, name: str) -> _Loaded:
        markup, book = self._markup(name), self.book
        if markup.closed_up:
            book = CalamineWorkbook.from_filelike(io.BytesIO(markup.closed_up))
        has_merges = "content.xml" not in self.members
        return _Loaded(book.get_sheet_by_name(name, load_merged_cells=has_merges), markup)

    def first_table(self, known: Sequence[str]) -> _Loaded:
        """The first visible sheet with the known names, or else with a table of numbers on it."""
        sheets = self.book.sheets_metadata
        visible = [each.name for each in sheets if each.visible == SheetVisibleEnum.Visible]
        for loaded in map(self.load, visible if known else []):
            if any(has_names(cells, known) for _, cells in loaded.sample()):
                return loaded
        for loaded in map(self.load, sorted(visible, key=lambda name: bool(FRONT.match(name)))):
            with suppress(Refusal):
                head = find_head(sample := loaded.sample(), None)
                rows = sum(any(cells) for line, cells in sample if line >= head.first_line)
                if head.value_columns and (rows > 2 or is_transposed(sample, Options(), ())):
                    return loaded
        return self.load(self.book.sheet_names[0])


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


def _turned(loaded: _Loaded, options: Options, known: Sequence[str]) -> Sheet:
    """Its hidden columns are the table's hidden rows, and the other way round."""
    stored, markup = Stored(), loaded.markup
    records = list(loaded.records(stored))
    sheet, lines = transposed_sheet(records, options, known)
    places = {line: at for at, line in enumerate(lines)}
    typed: dict[int, list[str]] = {}
    uncomputed: dict[int, list[int]] = {}
    for line, cell in (pair for cells in stored.typed.values() for pair in cells):
        typed.setdefault(places.get(line, -1), []).append(cell)
    for at, own in sorted(markup.uncomputed.items()):
        for line in set(own) & set(places):
            uncomputed.setdefault(places[line], []).append(at + 1)
    hidden = {places[line] for line in markup.hidden_lines if line in places}
    hidden_lines = np.array([at + 1 for at in markup.hidden_columns], dtype=int)
    return replace(sheet, details=WorkbookDetails(hidden_lines, hidden, uncomputed, typed))


def _upright(
    loaded: _Loaded, sample: list[Record], options: Options, known: Sequence[str]
) -> Sheet:
    head, stored, markup = find_head(sample, options.header, known), Stored(), loaded.markup
    cells = gather(loaded.records(stored), head)
    if stored.durations:
        columns = list(cells.columns)
        for at in stored.durations & set(range(len(columns))):
            columns[at] = as_durations(columns[at], time_format_in(head.names[at]) != "minutes")
        cells = replace(cells, columns=Texts(columns, is_trimmed=True))
    typed = {
        at: [cell for line, cell in own if line >= head.first_line]
        for at, own in stored.typed.items()
    }
    hidden_lines = np.array(markup.hidden_lines, dtype=int)
    details = WorkbookDetails(hidden_lines, markup.hidden_columns, markup.uncomputed, typed)
    return Sheet(head, cells, details=details)


def sheet_names(data: bytes) -> tuple[str, ...]:
    """Empty for a file that is no sound workbook."""
    with suppress(Refusal, *DAMAGE):
        return tuple(_Book(data).book.sheet_names) if is_workbook(data) else ()
    return ()


def read_workbook(data: bytes, options: Options, known: Sequence[str]) -> Sheet:
    try:
        book = _Book(data)
        names = book.book.sheet_names
        if options.sheet or len(names) == 1:
            loaded = book.load(_named(names, options.sheet or names[0]))
        else:
            loaded = book.first_table(known)
    except DAMAGE as error:
        raise Refusal(
            "The workbook is damaged, locked with a password or too large to open "
            f"({quoted(str(error))}). Open it in a spreadsheet and save the sheet as CSV."
        ) from None
    check_shape(loaded.sheet.height - 1, loaded.sheet.width)
    sample = loaded.sample()
    if len(names) > 1 and not any(any(cells) for _, cells in sample):
        raise Refusal(f"Sheet {quoted(loaded.sheet.name)} is empty. Choose another.", "--sheet")
    if is_transposed(sample, options, known):
        sheet = _turned(loaded, options, known)
    else:
        sheet = _upright(loaded, sample, options, known)
    return replace(sheet, name=loaded.sheet.name, all_names=tuple(names))
