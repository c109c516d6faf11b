"""Where a table starts, and which record names its columns."""

import re
import statistics
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import islice, pairwise

from reading.dates import date_form, time_form
from reading.gaps import is_gap
from reading.labels import name_key
from reading.numbers import form_of
from reading.refusal import Refusal

Record = tuple[int, list[str]]
"""The line on which a row starts, and its cells."""

NO_ROWS = "There are no rows of data under a header. Check that the whole table is there."
SAMPLE = 1000
"""How many records the layout is worked out from."""
COMMENT = r"#([^A-Z]|$|[A-Z][a-z ])|//|%( |$)"
RULE = r"[-=+:_ ]*[-=_]{3}[-=+:_ ]*|```\w*"
PLAIN_NUMBER = re.compile(r"-?[0-9]{1,20}([.,][0-9]{1,20})?")
UNITS = re.compile(
    r"[(\[].*[)\]]|.*[%‰°℃$€£¥].*|-|units?|([kcmdµunMG]?(m|g|s|l|L|Pa|W|Wh|J|N|V|A|Hz|mol|t)[23²³]?"
    r"|h|min|sec|K|C|F|deg\w*|rad|bar|ppm|ppb|rpm|mph|in|ft|sq\.? ?ft|lbs?|USD|EUR|GBP|yrs?"
    r"|(year|month|day|hour|minute|second|met(er|re)|dollar|euro|pound|newton|volt|amp|ohm|watt|joule|mile|lit(er|re)|degree)s"
    r"|(kilo|centi|milli)?(gram|met(er|re)|second)s|inches|feet|celsius|kelvin|percent)([/·].*)?"
)


@dataclass(frozen=True)
class Head:
    names: list[str]
    """As written: one for each column, blank where it has none."""
    header_line: int
    """0 where there is no header."""
    first_line: int
    """Of the data."""
    skipped: list[int]
    """The other lines above the data that hold anything."""
    value_columns: list[int]
    """The columns that mostly hold numbers or dates."""
    usual_length: int
    """How many cells most rows have."""


def is_value(cell: str) -> bool:
    """Whether the cell is a number, a date or a time."""
    if PLAIN_NUMBER.fullmatch(cell):
        return True
    cell = cell if cell.isascii() else unicodedata.normalize("NFKC", cell)
    return bool(form_of(cell) or date_form(cell) or time_form(cell))


def _is_text(cell: str) -> bool:
    return not is_gap(cell) and not is_value(cell)


def _filled(cells: list[str]) -> int:
    return sum(map(bool, cells))


def _body(rows: list[list[str]]) -> list[list[str]]:
    """A sample of the rows that are likeliest to be data, whatever stands above them."""
    split = [row for row in rows if _filled(row) > 1]
    rows = [row for row in split if any(map(is_value, filter(None, row)))] or split or rows
    rows = rows[len(rows) // 4 :]
    return rows[:: 1 + len(rows) // 100]


def _value_columns(rows: list[list[str]]) -> list[int]:
    """The columns that mostly hold values."""
    columns = []
    for index in range(max(map(len, rows))):
        cells = [row[index] for row in rows if index < len(row) and not is_gap(row[index])]
        if cells and 2 * sum(map(is_value, cells)) >= len(cells):
            columns.append(index)
    return columns


def _has_series_names(cells: list[str], below: Iterable[list[str]]) -> bool:
    """Whether these values are names: years or dates across a wide table, or 0, 1, 2."""
    if len(cells) < 2 or not all(
        date_form(cell) or re.fullmatch("[0-9]{1,4}", cell) for cell in cells
    ):
        return False
    under = [cell for row in below for cell in row if is_value(cell)]
    if not under:
        return False
    if any(map(date_form, cells)):
        return all(map(date_form, cells)) and not any(map(date_form, under))
    numbers = [int(cell) for cell in cells]
    if numbers == list(range(len(numbers))):
        return len(numbers) > 2 and 2 * sum(cell.isdigit() for cell in under) < len(under)
    steps = [after - before for before, after in pairwise(numbers)]
    is_in_order = all(0 < step <= 25 for step in steps) or all(-25 <= step < 0 for step in steps)
    years = [bool(re.fullmatch(r"(1[6-9]|2[01])\d\d", cell)) for cell in (*cells, *under)]
    return is_in_order and all(years[: len(cells)]) and 2 * sum(years[len(cells) :]) < len(under)


def has_names(cells: list[str], known: Sequence[str]) -> bool:
    return bool(known) and set(map(name_key, known)) <= set(map(name_key, cells))


class _Top:
    """The first records of a file, none of them blank."""

    def __init__(self, records: list[Record]) -> None:
        self.lines = [line for line, _ in records]
        self.rows = [cells for _, cells in records]
        body = _body(self.rows)
        self.columns = _value_columns(body)
        self.width = statistics.median_high(map(_filled, body))
        # Before values, the mark may be part of a label, as in #ff0000.
        self.is_comment = [
            bool(re.match(COMMENT, cells[0]))
            and (0 in self.columns or " " in cells[0] or not any(map(is_value, self.values(index))))
            for index, cells in enumerate(self.rows)
        ]

    def values(self, index: int) -> list[str]:
        """What a record holds in the columns where the table has values."""
        row = self.rows[index]
        return [row[at] for at in self.columns if at < len(row) and not is_gap(row[at])]

    def is_wide(self, index: int) -> bool:
        return 2 * _filled(self.rows[index]) > self.width

    def is_apart(self, index: int, later: int) -> bool:
        """Whether an empty line lies between two records."""
        return later < len(self.lines) and self.lines[later] - self.lines[index] > later - index

    def is_rule(self, index: int) -> bool:
        return bool(re.fullmatch(RULE, "".join(self.rows[index])))

    def is_data(self, index: int) -> bool:
        cells = self.values(index)
        if not cells or self.is_comment[index] or not all(map(is_value, cells)):
            return False
        below = (self.values(later) for later in range(index + 1, min(index + 20, len(self.rows))))
        return not _has_series_names(cells, below)

    def is_after_details(self, index: int, earlier_data: list[int]) -> bool:
        """Whether this record is a header, and all above it export details such as `Rows,250`."""
        names = self.values(index)
        if not names or any(map(is_value, names)) or self.rows[index] in self.rows[:index]:
            return False
        return self.is_wide(index) and (
            self.is_apart(earlier_data[-1], index)
            or all(_filled(row) < self.width for row in self.rows[:index])
            or all(self.rows[at][0].endswith(":") for at in earlier_data)
        )

    def first_data(self) -> int:
        """The first record that is plainly data."""
        data = list(islice(filter(self.is_data, range(len(self.rows))), 40))
        if not data:
            return next((i + 1 for i in range(len(self.rows)) if self.is_wide(i)), 1)
        for count in range(len(data) // 2, 0, -1):
            between = range(data[count - 1] + 1, data[count])
            if any(self.is_after_details(index, data[:count]) for index in between):
                return data[count]
        return data[0]

    def names(self, index: int) -> list[str]:
        """A header may be written as a comment, `# x y`, but `# of rooms` is a name."""
        first, *rest = self.rows[index]
        is_bare_mark = first in ("#", "%") and len(rest) == len(self.rows[-1])
        return rest if is_bare_mark else [re.sub(r"^#+ +(?!of )", "", first), *rest]

    def can_name(self, index: int, first_data: int) -> bool:
        if self.is_comment[index]:
            return len(self.names(index)) in map(len, self.rows[first_data : first_data + 5])
        # Right on top of the data, a record is its header even with names blank or too few.
        is_on_top = self.lines[index] + 1 in self.lines[first_data : first_data + 1]
        cells = self.values(index)
        if any(map(is_value, cells)) and not all(map(is_value, cells)):
            # Values beside text are a setting such as `Gain,10`, or a row with a slip such as <0.5.
            has_words = any(re.search(r"[^\W\d_]", cell) for cell in cells if not is_value(cell))
            if not has_words or self.is_apart(index, first_data):
                return False
        is_names = self.is_wide(index) or (is_on_top and len(self.rows[index]) > 1)
        return is_names and not self.is_rule(index)

    def merit(self, index: int) -> tuple[bool, int, bool, int]:
        """The header is the record with the most names, and of equals the last, but never units."""
        names = [cell for cell in self.names(index) if cell]
        is_under_names = index > 0 and self.is_wide(index - 1) and not self.is_comment[index - 1]
        units = sum(bool(UNITS.fullmatch(name)) for name in names)
        is_units = is_under_names and 3 * units >= 2 * len(names)
        is_plain = not self.is_comment[index] and not any(map(is_value, self.values(index)))
        return not is_units, min(len(set(names)), self.width), is_plain, index

    def header(self, first_data: int) -> int:
        """-1 where there is none."""
        candidates = [index for index in range(first_data) if self.can_name(index, first_data)]
        header = max(candidates, key=self.merit, default=-1)
        # Under full names may stand rows of descriptions. Of two cells, the upper may be a title.
        while (
            self.width > 2
            and header - 1 in candidates
            and not self.is_apart(header - 1, header)
            and len(self.rows[header - 1]) == len(self.rows[header])
            and self.merit(header - 1)[1:3] == self.merit(header)[1:3]
        ):
            header -= 1
        return header

    def is_under_header(self, index: int) -> bool:
        """Whether a record is a rule, a comment or a row of units."""
        cells = self.values(index)
        is_units = bool(cells) and all(UNITS.fullmatch(c) and not is_value(c) for c in cells)
        return self.is_comment[index] or self.is_rule(index) or is_units

    def may_be_data(self, index: int, header: int, first_data: int) -> bool:
        """For a record above the first plain one: it may have a gap or a slip, unlike units."""
        cells = self.values(index)
        if self.is_comment[index] or self.is_rule(index):
            return False
        is_keyed = 0 in self.columns and _is_text(self.rows[index][0])
        if is_keyed and (first_data - header > 2 or self.is_apart(index, first_data)):
            return False
        return any(map(is_value, cells)) or (header >= 0 and not cells)


def find_head(every: list[Record], header_line: int | None, known: Sequence[str] = ()) -> Head:
    """`header_line` is the user's word on it: a line, 0 for none, or None to work it out.

    A record with all the `known` names is the header, and the data starts right under it.
    """
    records = [(line, cells) for line, cells in every if any(cells)]
    if not records:
        raise Refusal("The file is empty. Save or export it again.")
    top = _Top(records)
    plain = top.first_data()
    named = [at for at in range(len(records) * bool(known)) if has_names(top.rows[at], known)]
    if header_line is None:
        header = named[0] if named else top.header(plain)
    elif header_line == 0 or header_line in top.lines:
        header = top.lines.index(header_line) if header_line else -1
    else:
        raise Refusal(f"Line {header_line} holds no names. Choose another header line.", "--header")

    below = range(header + 1, len(records))
    if header in named:
        first = next((i for i in below if not top.is_under_header(i)), None)
    else:
        first = next((i for i in below if i >= plain or top.may_be_data(i, header, plain)), None)
    if first is None:
        raise Refusal(NO_ROWS)
    first_line = top.lines[first]
    if header in named:
        first_line = next(line for line, _ in every if line > top.lines[first - 1])
    usual_length = statistics.mode(len(row) for row in top.rows[first:])
    return Head(
        names=top.names(header) if header >= 0 else [""] * usual_length,
        header_line=top.lines[header] if header >= 0 else 0,
        first_line=first_line,
        skipped=[top.lines[index] for index in range(first) if index != header],
        value_columns=top.columns,
        usual_length=usual_length,
    )
