"""Numbers and dates that may stand for "not measured", such as -200, 9999 or 1900-01-01."""

import re
from collections.abc import Sequence

import numpy as np

from core import Array
from slopewise.reading.column import Column

CODE = re.compile(
    r"-?9{2,}(\.9+)?|-?9+[678]|-?(6{3,}|7{2,}|8{2,})|-[78]|-9(\.9+)?|-[1-9]0*|-999\.25"
    r"|-12[78]|255|-?3276[78]|65535|-?214748364[78]|4294967295"
)
MACHINE_CODE = 32_767
"""From this size on, a code is too unusual a number to be a chance value."""
OVERLOAD = 1e30
"""Instruments write an overload as 9.9e37."""
MOST_CODES = 6
NO_DATES = np.array(
    [
        "0001-01-01",
        "1753-01-01",
        "1899-12-30",
        "1899-12-31",
        "1900-01-01",
        "1970-01-01",
        "9999-12-31",
    ],
    "datetime64[D]",
).astype(float)
"""What databases and spreadsheets write for no date, as days since 1970."""


def looks_like_code(value: float) -> bool:
    is_extreme = abs(value) > OVERLOAD or abs(value) in (2.0**63, 2.0**64)
    return is_extreme or bool(CODE.fullmatch(f"{value:.12g}"))


def _is_scale(rest: Array) -> bool:
    """A few small whole numbers, as the answers to a survey's question are."""
    return bool(not (rest % 1).any() and rest[-1] - rest[0] <= 12 and abs(rest[0]) <= 10)


def _stands_apart(value: float, repeats: int, codes: int, rest: Array) -> bool:
    """`value` is the nearest of so many codes. `rest` holds the others, distinct and in order."""
    if len(rest) < 3:
        return False
    gap, spread = max(rest[0] - value, value - rest[-1]), rest[-1] - rest[0]
    if not looks_like_code(value):
        return bool(repeats >= 3 and len(rest) >= 5 and gap > 10 * spread)
    if abs(value) > OVERLOAD:
        return bool(gap > 1e12 * spread)
    is_alone_below_zero = value < 0 <= rest[0] and gap > 3 * np.median(np.diff(rest))
    if repeats > 1:
        return bool(gap > spread or is_alone_below_zero)
    if codes > 1 and gap > 4 * spread:
        return True
    if value in (-9, -99) or (codes > 1 and value in (-7, -8)):
        return bool(is_alone_below_zero and len(rest) >= 5)
    # Once is enough for -999 or 9999, but 999 is also a price, and 77 or -200 a reading.
    if abs(value) >= MACHINE_CODE or f"{value:.0f}".startswith(("-999", "9999")):
        return bool(gap > 3 * spread)
    return bool(gap > 5 * spread and abs(value) > 60 and (_is_scale(rest) or value == 999))


def _leading_codes(values: Array) -> int:
    """How many of these values look like codes before one does not."""
    looks = [*map(looks_like_code, values[:MOST_CODES]), False]
    return looks.index(False)


def suspect_codes(column: Column, kept: Sequence[float]) -> list[float]:
    """The values at the ends of a column that may be codes. Several would hide each other.

    A cap or a true outlier is not one: it lacks the look of a code, or is too near the rest.
    `kept` holds the values that the user has said are real.
    """
    values = column.values

    def repeats(some: Sequence[float] | Array) -> int:
        return sum(int(np.count_nonzero(values == each)) for each in some)

    if not any(end and (looks_like_code(end) or repeats([end]) >= 3) for end in column.ends):
        return []
    distinct = np.setdiff1d(values[np.isfinite(values)], kept)
    found = []
    for inwards in (distinct, distinct[::-1]):
        # A large code at the other end would widen the rest. A small one may be a plain value.
        far = inwards[::-1][: _leading_codes(inwards[::-1])]
        others = len(inwards) - np.count_nonzero(np.abs(far) > 60 + 840 * (far > 0))
        for count in range(max(_leading_codes(inwards), 1), 0, -1):
            group, rest = inwards[:count], np.sort(inwards[count:others])
            most = max(repeats([each]) for each in group) if len(group) else 0
            if len(rest) and group[-1] and _stands_apart(group[-1], most, count, rest):
                found += group.tolist()
                break
    return sorted(found)


def suspect_date(column: Column, kept: tuple[str, ...]) -> float | None:
    """A date such as 1900-01-01, where a long gap parts it from the column's others."""
    for end in set(column.ends) & set(NO_DATES):
        rest = column.values[~column.lacking & (column.values != end)]
        if len(rest) < 3 or column.first_cell(column.values == end) in kept:
            continue
        if max(rest.min() - end, end - rest.max()) > max(np.ptp(rest) / 2, 3650):
            return end
    return None
