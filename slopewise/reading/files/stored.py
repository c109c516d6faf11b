"""A sheet's stored values as text, so that they are read like the cells of any other file."""

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date, datetime, timedelta

import pyarrow as pa
from python_calamine import CalamineSheet, MergedCellsNotSupported

from slopewise.reading.files.records import Record

ISO_DURATION = re.compile(r"PT(\d+)H(\d+)M([\d.]+)S")
"""How OpenDocument stores a time of 24 hours or more."""
CLOCK = re.compile(r"(\d+):(\d\d):(\d\d(?:\.\d+)?)")
EARLY_DATE = re.compile(r"1900-\d\d-\d\d( .*)?")


@dataclass
class Stored:
    """What the text of a sheet's cells no longer shows. Columns are counted from 0."""

    typed: dict[int, list[tuple[int, str]]] = field(default_factory=lambda: defaultdict(list))
    """By column, each cell that is stored as text and has a point or a comma, with its line."""
    durations: set[int] = field(default_factory=set)
    """The columns with a cell that is stored as a duration, or that may be one."""


def _number(value: float) -> str:
    text = repr(value).removesuffix(".0")
    # A stored 1.234 is no thousand, and a fourth decimal shows that.
    return text + "0" if text[-4:-3] == "." and "e" not in text else text


def _clock(duration: timedelta) -> str:
    if duration < timedelta():
        return _number(duration / timedelta(hours=1))
    minutes, seconds = divmod(duration.total_seconds(), 60)
    return f"{minutes // 60:.0f}:{minutes % 60:02.0f}:{seconds:09.6f}".removesuffix(".000000")


def _text(value: object, at: int, line: int, stored: Stored) -> str:
    if isinstance(value, str):
        if not (match := value.startswith("PT") and ISO_DURATION.fullmatch(value)):
            if "." in value or "," in value:
                stored.typed[at].append((line, value.strip()))
            return value.strip()
        value = timedelta(hours=int(match[1]), minutes=int(match[2]), seconds=float(match[3]))
    if isinstance(value, timedelta) or (isinstance(value, date) and value.year == 1900):
        stored.durations.add(at)
    return _clock(value) if isinstance(value, timedelta) else str(value)


def records_in(sheet: CalamineSheet, lines: list[int] | None, stored: Stored) -> Iterator[Record]:
    """`lines` holds each row's line, where that is not its place."""
    if not sheet.start:
        return
    # OpenDocument sheets cannot tell their merged cells.
    merges = []
    with suppress(MergedCellsNotSupported):
        merges = sheet.merged_cell_ranges
    # A cell merged down a column holds its value only in its first row.
    merged, last = defaultdict(list), lines[-1] if lines else sheet.total_height + 1
    for (top, left), (bottom, _) in merges:
        for line in range(top + 2, min(bottom + 1, last) + 1):
            merged[line].append(left)
    # Rows come from the sheet's first, but cells only from its first column that is used.
    first = sheet.start[1]
    above: list[str] = []
    for index, row in enumerate(sheet.iter_rows()):
        line = lines[index] if lines else index + 1
        cells = [""] * first + [
            # Most numbers need no change, and a call for each would be most of the time.
            (text if (text := repr(value))[-2] != "." != text[-4:-3] else _number(value))
            if type(value) is float
            else _text(value, at, line, stored)
            for at, value in enumerate(row, first)
        ]
        for at in merged.get(line, ()):
            cells[at : at + 1] = above[at : at + 1]
        yield line, (above := cells)


def _as_duration(cell: str) -> timedelta | None:
    if match := CLOCK.fullmatch(cell):
        return timedelta(hours=int(match[1]), minutes=int(match[2]), seconds=float(match[3]))
    if EARLY_DATE.fullmatch(cell):
        with suppress(ValueError):
            moment = datetime.fromisoformat(cell)
            # A spreadsheet counts a 29 February 1900, which never was.
            return moment - datetime(1899, 12, 31 if moment.month < 3 else 30)
    return None


def as_durations(column: pa.StringArray, in_hours: bool) -> pa.StringArray:
    """From 24 hours on, a time is stored as a date in 1900. A column of other dates is kept."""
    cells = column.to_pylist()
    durations = [*map(_as_duration, cells)]
    pairs = list(zip(cells, durations, strict=True))
    has_other_dates = any(d is None and re.match(r"\d{4}-\d\d-", cell) for cell, d in pairs)
    has_clock = any(":" in cell and d is not None and d.days < 31 for cell, d in pairs)
    if has_other_dates or not has_clock:
        return column
    written = (lambda d: _number(d / timedelta(hours=1))) if in_hours else _clock
    return pa.array([cell if d is None else written(d) for cell, d in pairs], pa.string())
