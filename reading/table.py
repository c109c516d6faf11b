"""A file as a table of typed columns, with the rows that were set aside."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from reading.cells import Cells, Sheet
from reading.column import Column
from reading.header import NO_ROWS
from reading.kinds import type_columns
from reading.labels import name_key, tidy
from reading.limits import check_bytes
from reading.margins import observations
from reading.omission import Lines, Omission
from reading.options import Options
from reading.refusal import Refusal, quoted
from reading.text import read_text
from reading.totals import totals
from reading.workbook import is_workbook, read_workbook


@dataclass(frozen=True)
class Table:
    columns: list[Column]
    lines: Lines
    """Each row's line in the file."""
    omissions: list[Omission]
    header_line: int
    """0 where there is no header."""
    encoding: str
    separator: str
    sheet: str
    sheets: tuple[str, ...]
    missing: tuple[str, ...]
    """The values that the user has said mean missing."""

    def column(self, wanted: str) -> Column:
        return find_column(self.columns, wanted)


def distinct_names(written: list[str]) -> list[str]:
    """A blank name becomes its position, and a repeated one gains it."""
    names = [tidy(name) or f"column {position}" for position, name in enumerate(written, 1)]
    while (counts := Counter(names)).total() > len(counts):
        names = [f"{n} ({at})" if counts[n] > 1 else n for at, n in enumerate(names, 1)]
    return names


def find_column(columns: list[Column], wanted: str, by_position: bool = True) -> Column:
    """By its name, letter case and outer spaces aside, or else by its position."""
    wanted = tidy(wanted)
    if exact := [each for each in columns if each.name == wanted]:
        return exact[0]
    named = [each for each in columns if name_key(each.name) == name_key(wanted)]
    repeated = [c for c in columns if name_key(c.name) == name_key(f"{wanted} ({c.position})")]
    placed = [each for each in columns if by_position and str(each.position) == wanted]
    found = named or repeated or placed
    if len(found) == 1:
        return found[0]
    if found:
        positions = " or ".join(str(each.position) for each in found)
        advice = f"Give its position: {positions}" if by_position else "Rename all but one"
        raise Refusal(f"{len(found)} columns are called {quoted(wanted)}. {advice}.")
    names = ", ".join(quoted(each.name) for each in columns[:30]) + ", …" * (len(columns) > 30)
    hint = " If those look garbled, name the encoding." if re.search("[À-ÿ]{3}", names) else ""
    raise Refusal(f"The table has no column {quoted(wanted)}. Its columns are {names}.{hint}")


def _typed(cells: Cells, names: list[str], separator: str, options: Options) -> list[Column]:
    untyped = [Column(name, at + 1, cells.columns[at]) for at, name in enumerate(names)]
    wanted = {find_column(untyped, name).position: kind for name, kind in options.kinds}
    return type_columns(untyped, wanted, separator, options)


def read_sheet(data: bytes, options: Options, known: Sequence[str] = ()) -> Sheet:
    """`known` holds names that the header is expected to have."""
    check_bytes(len(data))
    return (read_workbook if is_workbook(data) else read_text)(data, options, known)


def read_table(data: bytes, options: Options | None = None) -> Table:
    options = options or Options()
    sheet = read_sheet(data, options)
    del data  # It may be large, and no longer needed by anyone.
    cells, names = observations(sheet), distinct_names(sheet.head.names)
    if not len(cells.lines):
        raise Refusal(NO_ROWS)
    columns = _typed(cells, names, sheet.separator, options)
    if not options.keep_totals and (rows := totals(cells, columns)).any():
        cells = cells.without(rows, "a total or an average of other rows")
        columns = _typed(cells, names, sheet.separator, options)
    pa.default_memory_pool().release_unused()
    above = [Omission("above the data", np.array(sheet.head.skipped))] if sheet.head.skipped else []
    return Table(
        columns=[c for c in columns if c.kind != "empty" or sheet.head.names[c.position - 1]],
        lines=cells.lines,
        omissions=above + cells.omissions,
        header_line=sheet.head.header_line,
        encoding=sheet.encoding,
        separator=sheet.separator,
        sheet=sheet.name,
        sheets=sheet.all_names,
        missing=options.missing,
    )
