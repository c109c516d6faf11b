"""A block of settings or export details above a table, such as `Gain,10`. It may be the longer."""

from collections import Counter
from itertools import dropwhile
from typing import NamedTuple

from slopewise.reading.columns.gaps import is_gap
from slopewise.reading.files.records import could_be_names, filled, is_value

LEADING = 12
"""So many cells of a record show what kind it is."""
ROWS_BELOW = 20
FEWEST_BARE = 6
"""With no names under them, fewer settings than this could be rows that lack their first value."""
MOST_TABLE_ROWS = 40
"""After this many rows that look like a table's, there is no use in looking for its start."""


class Described(NamedTuple):
    record: int
    key: str
    """Its first cell."""
    pattern: tuple[int, ...]
    """The places of its values."""


def _are_settings(above: list[Described], below: list[Described]) -> bool:
    valued = [each for each in above if each.pattern]
    pattern, count = Counter(each.pattern for each in below).most_common(1)[0]
    keys, keys_below = {each.key for each in valued}, {each.key for each in below}
    # A table that can be fitted has two columns of values, or one and a category.
    has_category = len(keys_below) < len(below) and not keys & keys_below
    if count < 2 or 2 * count <= len(below) or not (len(pattern) > 1 or has_category):
        return False
    if all(key.endswith(":") for key in keys):
        return not below[0].key.endswith(":")
    keyed = sum(0 not in each.pattern for each in valued)
    if 4 * min(keyed, len(keys)) < 3 * len(valued):
        return False
    if 2 * sum(len(each.pattern) > 1 for each in valued) < len(valued):
        return True
    # Named rows of several values are a table too, if they have a header and are mostly alike.
    first = above.index(valued[0])
    alike = sum(each.pattern == valued[0].pattern for each in above[first:])
    is_alike = valued[0].pattern == pattern or 3 * alike > 2 * len(above[first:]) > 2
    return not (first > 0 and is_alike) and (0 in pattern or len(valued) == 1)


def _described(rows: list[list[str]]) -> list[Described]:
    """The records of two cells or more, for as long as they could be settings."""
    found, table_rows = [], 0
    for index, row in enumerate(rows):
        cells = list(dropwhile(lambda cell: not cell, row[:LEADING]))
        if filled(cells) > 1:
            pattern = tuple(at for at, cell in enumerate(cells) if is_value(cell))
            pattern = (0, *pattern) if pattern and is_gap(cells[0]) else pattern
            found.append(Described(index, cells[0], pattern))
            table_rows += len(pattern) > 1 and pattern[0] == 0
        if table_rows > MOST_TABLE_ROWS:
            break
    return found


def table_start(rows: list[list[str]]) -> int:
    """The index of the names, or the data, after a block of settings. 0 where there is none."""
    described = _described(rows)
    for place, (index, _, pattern) in enumerate(described):
        is_names = not pattern and could_be_names(rows[index][:LEADING])
        is_first_row = place >= FEWEST_BARE and pattern[:2] == (0, 1)
        if not is_names and not (is_first_row and described[place - 1].pattern[:2] != (0, 1)):
            continue
        above, following = described[:place], described[place + is_names : place + ROWS_BELOW]
        below = [each for each in following if each.pattern]
        # Rows of units or descriptions may come between the names and the data.
        is_on_top = bool(below) and (
            len(following[0].pattern) > 1 or len({each.pattern for each in following[2:]}) == 1
        )
        if is_on_top and any(each.pattern for each in above) and _are_settings(above, below):
            return index
    return 0
