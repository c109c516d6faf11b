"""Rows to predict for. The names and kinds of their columns are known, and each keeps its place."""

from collections.abc import Sequence, Set
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa

from reading import dates
from reading.cells import Cells, Sheet, is_filled, matching
from reading.column import Column
from reading.header import NO_ROWS
from reading.kinds import SERIAL_DAYS, UNSETTLED, type_columns
from reading.margins import FOOTNOTE, NOTE, observations
from reading.omission import Lines, Omission
from reading.options import Options
from reading.refusal import Refusal
from reading.shapes import Shapes
from reading.table import distinct_names, find_column, read_sheet
from reading.totals import totals

SENTENCE = r"(\S+ ){3}|.*:"
EARLIEST_SERIAL_DAY = 10_000 - dates.SPREADSHEET_EPOCH
"""Under this, a number such as 2021 is a year and not a spreadsheet's day."""


@dataclass(frozen=True)
class Expected:
    """A column of the file that a model was fitted on."""

    name: str
    kind: str
    way: str = ""


@dataclass(frozen=True)
class NewRows:
    written: list[Column]
    """Every column, with its cells as they were written."""
    columns: list[Column]
    """The expected ones, typed, but for categories: their levels are the model's."""
    lines: Lines
    unusable: list[Omission]
    """Rows that keep their place but are no observations."""
    skipped: list[Omission]
    """Lines among or under the rows that are not rows at all."""
    source: str = "typed"
    """Or `text`, or `workbook`."""


def _rows(sheet: Sheet) -> tuple[Cells, list[Omission]]:
    """What a fit would drop in silence, or take for a footnote, may be a row that lacks values."""
    cells, width = sheet.cells, len(sheet.head.names)
    filled = np.any([is_filled(column) for column in cells.columns], axis=0)
    is_whole = (cells.lengths == width) | (width == 1)
    is_above_end = np.cumsum(filled[::-1])[::-1] > 0
    cells, unusable = cells.without(~filled & ~(is_whole & is_above_end)), []
    for omission in observations(sheet).omissions:
        rows = np.isin(cells.lines, omission.lines)
        if omission.reason == FOOTNOTE:
            is_apart = np.diff(cells.lines, prepend=cells.lines[:1]) > 1
            is_prose = (cells.lengths != width) & (is_apart | matching(cells.columns[0], SENTENCE))
            rows &= np.cumsum(rows & (is_prose | matching(cells.columns[0], NOTE.pattern))) > 0
        if omission.was_data:
            unusable.append(omission)
        else:
            cells = cells.without(rows, omission.reason)
    return cells, unusable


def _typed(column: Column, expected: Expected) -> Column:
    if expected.kind == "time":
        shapes = Shapes(column.cells)
        hours, _ = dates.hours_of(shapes, [*map(dates.time_form, shapes.texts)], expected.way)
        return replace(column, kind="time", values=hours)
    if expected.kind != "category" and column.style == UNSETTLED and column.question:
        raise column.question
    if column.style == SERIAL_DAYS and (is_year := column.values < EARLIEST_SERIAL_DAY).any():
        return replace(column, values=np.where(is_year, np.nan, column.values), unreadable=is_year)
    return column


def _new_rows(
    names: list[str],
    cells: Cells,
    separator: str,
    expected: Sequence[Expected],
    options: Options,
    habits: Set[str],
) -> NewRows:
    written = [Column(name, at + 1, cells.columns[at]) for at, name in enumerate(names)]
    found = [find_column(written, each.name, by_position=False).position for each in expected]
    kinds = {
        at: each.kind.replace("time", "date") for at, each in zip(found, expected, strict=True)
    }
    typed = type_columns(written, kinds, separator, options, habits)
    is_total = np.zeros(0, dtype=bool) if options.keep_totals else totals(cells, typed)
    summing = "a total or an average of other rows"
    return NewRows(
        written,
        [_typed(typed[at - 1], each) for at, each in zip(found, expected, strict=True)],
        cells.lines,
        unusable=[Omission(summing, cells.lines[is_total])] if is_total.any() else [],
        skipped=cells.omissions,
    )


def read_new_rows(
    data: bytes, expected: Sequence[Expected], options: Options, habits: Set[str]
) -> NewRows:
    """`habits` are the decimal mark, date order and label case of the model's file."""
    sheet = read_sheet(data, options, [each.name for each in expected])
    cells, unusable = _rows(sheet)
    if not len(cells.lines):
        raise Refusal(NO_ROWS)
    names = distinct_names(sheet.head.names)
    rows = _new_rows(names, cells, sheet.separator, expected, options, habits)
    # A separator at the end of every line makes a column that is not there.
    written = [
        replace(column, name=column.name if name or not sheet.head.header_line else "")
        for column, name in zip(rows.written, sheet.head.names, strict=True)
        if name or is_filled(column.cells).any()
    ]
    return replace(
        rows,
        written=written,
        unusable=unusable + rows.unusable,
        source="workbook" if sheet.name else "text",
    )


def typed_row(
    texts: Sequence[str], expected: Sequence[Expected], options: Options, habits: Set[str]
) -> NewRows:
    """One row, with a text for each expected column."""
    columns = [pa.array([text.strip()], pa.string()) for text in texts]
    cells = Cells(columns, np.array([1]), np.array([len(columns)]))
    return _new_rows([each.name for each in expected], cells, "", expected, options, habits)
