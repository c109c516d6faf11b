"""Splitting lines into cells, and finding the separator that does it best."""

import importlib.util
import re
import statistics
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from types import ModuleType

from slopewise.reading.files.records import Record, has_names, is_text, is_value
from slopewise.reading.limits import MOST_CELL_CHARACTERS
from slopewise.reading.options import SEPARATORS, Options
from slopewise.reading.refusal import Answer, Question, Refusal

BY_SPACES = ("aligned", "space")
LONGEST_LINE = 100_000
DECIMAL_COMMA = re.compile(r"(-?\d+)(?:,(\d+))?")


def _own_csv_module() -> ModuleType:
    """The limit on a cell's size belongs to the module, and a user's `csv` must keep its own."""
    spec = importlib.util.find_spec("_csv")
    assert spec and spec.loader
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    module.field_size_limit(MOST_CELL_CHARACTERS)
    return module


csv = _own_csv_module()


def _unclosed(line: int) -> Refusal:
    return Refusal(
        f'Line {line} opens a quotation mark (") that is not closed, or has a cell of over '
        f"{MOST_CELL_CHARACTERS:,} characters. Mend that line."
    )


def has_ditto_marks(lines: list[str], delimiter: str) -> bool:
    """Whether the lines of one record are each a whole row, with a lone quote for a cell."""
    rows = [[cell.strip() for cell in line.split(delimiter)] for line in lines]
    is_table = len(rows) > 1 and len({len(row) for row in rows}) == 1 and len(rows[0]) > 1
    return is_table and '"' in rows[0] and '"' in rows[-1]


def records_of(lines: Iterable[str], separator: str) -> Iterator[Record]:
    delimiter = SEPARATORS[separator]
    if separator == "space":
        lines = (" ".join(line.split()) for line in lines)
    elif separator == "aligned":
        lines, delimiter = (re.sub(r"\s{2,}|\t", "\t", line.strip()) for line in lines), "\t"
    used: list[str] = []

    def noting(lines: Iterable[str]) -> Iterator[str]:
        for line in lines:
            used.append(line)
            yield line

    line = 1
    try:
        for cells in csv.reader(noting(lines), delimiter=delimiter, skipinitialspace=True):
            if len(used) > 1:
                # A cell may span lines, but not through a stray quote that swallows other rows.
                if has_ditto_marks(used, delimiter):
                    raise _unclosed(line)
                list(csv.reader(used, delimiter=delimiter, skipinitialspace=True, strict=True))
            yield line, cells
            line += len(used)
            used.clear()
    except csv.Error:
        raise _unclosed(line) from None


def _rows(lines: list[str], separator: str) -> list[list[str]]:
    try:
        return [cells for _, cells in records_of(lines, separator)]
    except Refusal:
        # The sample may end inside a quoted cell, so its lines are taken one by one.
        return [line.split(SEPARATORS[separator]) for line in lines]


def _merit(rows: list[list[str]], separator: str) -> float:
    """The right separator gives rows of one length, and leaves numbers and dates whole."""
    split = [row for row in rows[:: 1 + len(rows) // 100] if len(row) > 1]
    if not split:
        return 0.0
    length, merit = statistics.mode(map(len, split)), 0.0
    has_header = False
    for row in split:
        cells = [cell.strip() for cell in row[:30]]
        whole = sum(len(cell) for cell in cells if is_value(cell)) / max(sum(map(len, cells)), 1)
        has_header |= not whole and len(row) == length
        # Any sentence splits somewhere, so a row with no value in it counts for little, and for
        # almost nothing above the first that could be a header.
        weight = 0.5 if whole else 0.2 if has_header else 0.01
        merit += whole + weight * (1 + (len(row) == length))
    # A label such as "Model 3" splits at spaces too, which makes them the weaker evidence.
    return merit * (0.75 if separator in BY_SPACES else 1.0) * (1.0 + 0.5 * has_header)


def find_separator(lines: list[str], known: Sequence[str] = ()) -> str:
    """From the first lines of a file, passing over any comments.

    One that sets the `known` names apart wins. So a single column is not split at its commas.
    """
    lines = [line[:LONGEST_LINE] for line in lines]
    lines = [line for line in lines if line.strip() and not line.startswith("#")] or lines
    preference: tuple[str, ...] = ("tab", "semicolon", "pipe", "comma", *BY_SPACES)
    text = "".join(lines)
    # One that the text lacks leaves each line whole, so one of those stands for them all.
    present = [s for s in preference if SEPARATORS[s] in text or (s in BY_SPACES and "\t" in text)]
    absent = [each for each in preference if each not in present][:1] if known else []
    preference = tuple(each for each in preference if each in present + absent)
    rows = {separator: _rows(lines, separator) for separator in preference}
    for separator in preference if known else ():
        if any(has_names(row, known) for row in rows[separator]):
            return separator
    if known and not all(name.startswith("column ") for name in known):
        # The header lacks a name, and split at its spaces it could not be told which it has.
        preference = tuple(each for each in preference if each not in BY_SPACES)
    merits = {separator: _merit(rows[separator], separator) for separator in preference}
    return max(merits, key=merits.__getitem__) if any(merits.values()) else "comma"


def _is_ordered(numbers: list[int]) -> bool:
    return numbers in (sorted(numbers), sorted(numbers, reverse=True))


def is_one_column(lines: list[str], options: Options) -> bool:
    """Whether lines such as 71,5 are one number each, and not two."""
    lines = [line.strip() for line in lines if line.strip()]
    has_name = bool(lines) and "," not in lines[0] and is_text(lines[0])
    matches = [DECIMAL_COMMA.fullmatch(line) for line in lines[has_name:]]
    pairs = [match.groups() for match in matches if match and match[2]]
    if len(pairs) < 2 or not all(matches):
        return False
    if any(re.match(r"0\d", second) for _, second in pairs):
        return True
    if has_name and " " not in re.sub(r" *[(\[].*", "", lines[0]):
        return True
    firsts, seconds = ([int(part[:18]) for part in parts] for parts in zip(*pairs, strict=True))
    # Two columns of whole numbers mostly count up, or differ in their digits.
    steps = {after - before for before, after in pairwise(firsts)}
    is_counting = len(steps) == 1 or (_is_ordered(firsts) and _is_ordered(seconds))
    if is_counting or len({len(second) for _, second in pairs}) > 1:
        return False
    raise Question(
        f"Each line is like '{','.join(pairs[0])[:40]}', and the file does not show whether that "
        "is two numbers, or one with a decimal comma.",
        [
            Answer("Two columns", "--separator comma", replace(options, separator="comma")),
            Answer("One column", "--separator tab", replace(options, separator="tab")),
        ],
    )
