"""Where a table starts, and which record names its columns."""

import re
import statistics
from collections.abc import Iterable, Sequence, Set
from itertools import pairwise

from slopewise.reading.columns.dates import date_form
from slopewise.reading.columns.gaps import is_gap
from slopewise.reading.files.preamble import table_start
from slopewise.reading.files.records import (
    MARKS,
    UNITS,
    Head,
    Record,
    could_be_names,
    filled,
    has_names,
    is_text,
    is_value,
)
from slopewise.reading.refusal import Refusal

NO_ROWS = "There are no rows of data under a header. Check that the whole table is there."
COMMENT = r"#([^A-Z]|$|[A-Z][a-z ])|//|%( |$)"
RULE = r"[-=+:_ ]*[-=_]{3}[-=+:_ ]*|```\w*"
SAMPLED_CELLS = 8000


def _body(rows: list[list[str]]) -> list[list[str]]:
    """A sample of the rows that are likeliest to be data, whatever stands above them."""
    split = [row for row in rows if filled(row) > 1]
    rows = [row for row in split if any(map(is_value, filter(None, row)))] or split or rows
    rows = rows[len(rows) // 4 :]
    return rows[:: 1 + len(rows) // min(100, SAMPLED_CELLS // len(rows[0]))]


def _value_columns(rows: list[list[str]]) -> list[int]:
    """The columns that mostly hold values."""
    columns = []
    for index in range(max(map(len, rows))):
        cells = [row[index] for row in rows if index < len(row) and not is_gap(row[index])]
        if cells and 2 * sum(map(is_value, cells)) >= len(cells):
            columns.append(index)
    return columns


def has_series_names(cells: list[str], below: Iterable[list[str]]) -> bool:
    """Whether these values are names: years or dates across a wide table, or 0, 1, 2."""
    cells = [cell.rstrip(MARKS) for cell in cells]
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


class _Top:
    """The first records of a file, none of them blank."""

    def __init__(self, records: list[Record], sentences: Set[int]) -> None:
        self.sentences = sentences
        self.lines = [line for line, _ in records]
        self.rows = [cells for _, cells in records]
        self.start = table_start(self.rows)
        body = _body(self.rows[self.start :])
        self.columns = _value_columns(body)
        self.width = statistics.median_high(map(filled, body))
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
        return 2 * filled(self.rows[index]) > self.width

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
        return not has_series_names(cells, below)

    def first_data(self) -> int:
        """The first record that is plainly data."""
        rest = range(self.start, len(self.rows))
        data = filter(self.is_data, rest)
        first = next(data, None)
        if first is None:
            return next((index + 1 for index in rest if self.is_wide(index)), 1)
        # Values with too few cells, above names, are details such as the number of rows.
        for index in range(first, len(self.rows) - 1):
            if filled(self.rows[index]) >= self.width:
                if could_be_names(self.rows[index]):
                    return next((later for later in data if later > index), first)
                break
        return first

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

    def is_title(self, index: int) -> bool:
        """Of two rows of words, whether the upper is a title with commas, and not the names."""
        upper, lower = (len(" ".join(self.rows[at]).split()) for at in (index, index + 1))
        is_spaced = [self.lines[at] in self.sentences for at in (index, index + 1)]
        return upper > lower or is_spaced == [True, False]

    def header(self, first_data: int) -> int:
        """-1 where there is none."""
        above = range(max(self.start - 1, 0), first_data)
        candidates = [index for index in above if self.can_name(index, first_data)]
        header = lowest = max(candidates, key=self.merit, default=-1)
        # Under full names may stand rows of descriptions. Of two cells, the upper may be a title.
        while (
            self.width > 2
            and header - 1 in candidates
            and not self.is_apart(header - 1, header)
            and len(self.rows[header - 1]) == len(self.rows[header])
            and self.merit(header - 1)[1:3] == self.merit(header)[1:3]
        ):
            header -= 1
        while header < lowest and self.is_title(header):
            header += 1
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
        is_keyed = 0 in self.columns and is_text(self.rows[index][0])
        is_keyed &= sum(map(is_value, cells)) < 2
        if is_keyed and (first_data - header > 2 or self.is_apart(index, first_data)):
            return False
        return any(map(is_value, cells)) or (header >= 0 and not cells)


def find_head(
    every: list[Record],
    header_line: int | None,
    known: Sequence[str] = (),
    sentences: Set[int] = frozenset(),
) -> Head:
    """`header_line` is the user's word on it: a line, 0 for none, or None to work it out.

    A record with all the `known` names is the header, and the data starts right under it.
    `sentences` are the lines that have a space after a comma.
    """
    records = [(line, cells) for line, cells in every if any(cells)]
    if not records:
        raise Refusal("The file is empty. Save or export it again.")
    top = _Top(records, sentences)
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
