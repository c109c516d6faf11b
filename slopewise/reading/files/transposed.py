"""A table with a row for each variable."""

from collections.abc import Iterable, Sequence
from itertools import zip_longest

from slopewise.reading.columns.months import month_of
from slopewise.reading.files.cells import Sheet, gather
from slopewise.reading.files.header import find_head, has_series_names
from slopewise.reading.files.records import Record, filled, has_names, is_text, is_value, sample_of
from slopewise.reading.limits import check_shape
from slopewise.reading.options import Options

MOST_VARIABLES = 20
MOST_UNDER_YEARS = 2
"""More rows than this under a header of years could be observations, such as countries."""


def _variables(records: list[Record]) -> list[list[str]]:
    """Without titles and notes, or the empty columns to their left."""
    rows = [cells for _, cells in records if filled(cells) > 1]
    margin = min((next(at for at, cell in enumerate(row) if cell) for row in rows), default=0)
    return [row[margin:] for row in rows]


def _is_series(cells: list[str]) -> bool:
    values = sum(is_value(cell) or month_of(cell) > 0 for cell in cells)
    return values >= 3 and 4 * values >= 3 * filled(cells)


def is_transposed(sample: list[Record], options: Options, known: Sequence[str]) -> bool:
    """Each row is a name and then its values, and as it stands it has too few rows to fit."""
    if options.variables or options.header is not None:
        return options.variables == "rows"
    rows = _variables(sample)
    names = [row[0] for row in rows]
    if known:
        headers = [row for _, row in sample if has_names(row, known)]
        is_one_series = len(rows) == 1 and all(map(is_value, filter(None, rows[0][1:])))
        return has_names(names, known) and (not headers or is_one_series)
    if not 2 <= len(rows) <= MOST_VARIABLES or len(set(names)) < len(names):
        return False
    if is_value(names[0]) or not all(map(is_text, names[1:])):
        return False
    # Pupils with their marks have this shape too, so more than three rows must be far longer.
    fewest = len(rows) + 1 if len(rows) <= 3 else 2 * len(rows)
    top, *rest = series = [row[1:] for row in rows]
    if not all(map(_is_series, series)) or max(map(filled, series)) < fewest:
        return False
    has_header = not any(map(is_value, top)) or has_series_names([*filter(None, top)], rest)
    return not has_header or len(rest) <= MOST_UNDER_YEARS


def transposed_sheet(
    records: Iterable[Record], options: Options, known: Sequence[str]
) -> tuple[Sheet, list[int]]:
    """A column's position stands for its line. With the line that each variable was on."""
    rows = {}
    for line, cells in records:
        if filled(cells) > 1:
            rows[line] = cells
            check_shape(1, len(rows))
    columns = zip_longest(*rows.values(), fillvalue="")
    turned = [(position, list(cells)) for position, cells in enumerate(columns, 1)]
    head = find_head(sample_of(turned), options.header, known)
    return Sheet(head, gather(turned, head), is_transposed=True), list(rows)
