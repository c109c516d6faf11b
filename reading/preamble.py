"""A block of settings or export details above a table, such as `Gain,10`. It may be the longer."""

from collections import Counter

from reading.gaps import is_gap
from reading.records import could_be_names, filled, is_text, is_value

LEADING = 12
"""So many cells of a record show what kind it is."""
ROWS_BELOW = 20
FEWEST_BARE = 6
"""With no names under them, fewer settings than this could be rows that lack their first value."""
MOST_TABLE_ROWS = 40
"""After this many rows that look like a table's, there is no use in looking for its start."""

Pattern = tuple[int, ...]
"""The places of a record's values."""


def _are_settings(above: list[tuple[str, Pattern]], below: list[tuple[str, Pattern]]) -> bool:
    """Each record is given as its first cell and its pattern."""
    valued = [(key, pattern) for key, pattern in above if pattern]
    pattern, count = Counter(pattern for _, pattern in below).most_common(1)[0]
    keys, keys_below = {key for key, _ in valued}, {key for key, _ in below}
    # A table that can be fitted has two columns of values, or one and a category.
    has_category = len(keys_below) < len(below) and not keys & keys_below
    if 2 * count <= len(below) or not (len(pattern) > 1 or has_category):
        return False
    if all(key.endswith(":") for key in keys):
        return True
    keyed = sum(0 not in own for _, own in valued)
    if 4 * min(keyed, len(keys)) < 3 * len(valued):
        return False
    if 2 * sum(len(own) > 1 for _, own in valued) < len(valued):
        return True
    # Named rows of several values are a table too, if they have a header and are all alike.
    patterns = [own for _, own in above]
    first = next(index for index, own in enumerate(patterns) if own)
    is_table = first > 0 and len(set(patterns[first:])) == 1 and len(valued) > 1
    return not is_table and (0 in pattern or len(valued) == 1)


def table_start(rows: list[list[str]]) -> int:
    """The index of the names, or the data, after a block of settings. 0 where there is none."""
    described: list[tuple[int, str, Pattern]] = []
    table_rows = 0
    for index, row in enumerate(rows):
        if filled(row[:LEADING]) > 1:
            cells = row[:LEADING] if row[0] else [*filter(None, row[:LEADING])]
            pattern = tuple(at for at, cell in enumerate(cells) if is_value(cell))
            if pattern and is_gap(cells[0]):
                pattern = (0, *pattern)
            described.append((index, cells[0], pattern))
            table_rows += len(pattern) > 1 and not is_text(cells[0])
        if table_rows > MOST_TABLE_ROWS:
            break
    for place, (index, _, pattern) in enumerate(described):
        is_names = not pattern and could_be_names(rows[index][:LEADING])
        is_first_row = place >= FEWEST_BARE and pattern[:2] == (0, 1) != described[place - 1][2][:2]
        if not is_names and not is_first_row:
            continue
        above = [(key, own) for _, key, own in described[:place]]
        following = described[place + is_names : place + ROWS_BELOW]
        below = [(key, own) for _, key, own in following if own]
        # A row of units or descriptions may come between the names and the data.
        is_on_top = any(len(own) > 1 for _, _, own in following[:1]) or (
            len({own for _, _, own in following[2:]}) == 1 and bool(below)
        )
        has_values = any(own for _, own in above)
        if is_on_top and has_values and _are_settings(above, below):
            return index
    return 0
