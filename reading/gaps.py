"""The ways of saying that a value is missing."""

import re

import numpy as np

from core import Array
from reading.column import Column

ALWAYS = re.compile(
    r"|\?+|\*+|\.+|-{2,}|[–—…]|n/a|n\.a\.?|nan|nat|null|<na>|\\n|#(n/a|div/0!|[a-z]+[!?]|#+)",
    re.IGNORECASE,
)
AMONG_NUMBERS = re.compile(
    r"[-−_:]|na|nd|n\.?d\.|n/d|none|nil|missing|unknown|not available|tbd|[-+−]?(inf|infinity|∞)",
    re.IGNORECASE,
)
"""Among labels, NA may be North America. It is a gap there only if it is one among numbers too."""
CODE = re.compile(
    r"-?9{2,}(\.9+)?|-?9{2,}[78]|-?8{3,}|-[78]|-9(\.9+)?|-[1-9]0*|-999\.25|-?3276[78]|65535"
)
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


def is_gap(cell: str) -> bool:
    """Whether this cell, in a column of numbers or dates, says that the value is missing."""
    return bool(ALWAYS.fullmatch(cell) or AMONG_NUMBERS.fullmatch(cell))


def looks_like_code(value: float) -> bool:
    # Instruments write an overload as 9.9e37.
    return abs(value) > 1e30 or bool(CODE.fullmatch(f"{value:.12g}"))


def _stands_apart(value: float, repeats: int, rest: Array) -> bool:
    """`rest` holds the column's other values, distinct and in order."""
    if len(rest) < 3:
        return False
    gap, spread = max(rest[0] - value, value - rest[-1]), rest[-1] - rest[0]
    if not looks_like_code(value):
        return bool(repeats >= 3 and len(rest) >= 5 and gap > 10 * spread)
    is_alone_below_zero = value < 0 <= rest[0] and gap > 3 * np.median(np.diff(rest))
    if repeats == 1 and value in (-9, -99):
        return bool(is_alone_below_zero and len(rest) >= 5)
    if repeats == 1:
        # Once is enough for -999 or 9999, but 999 is also a price.
        is_nines = f"{value:.0f}".startswith(("-999", "9999"))
        return bool(gap > (3 if is_nines else 1e12) * spread)
    return bool(gap > spread or is_alone_below_zero)


def suspect_code(column: Column, kept: list[float]) -> float | None:
    """A value at one end of the column that may stand for "not measured", such as -200 or 9999.

    A cap or a true outlier is not one: it lacks the look of a code, or is too near the rest.
    `kept` holds the values that the user has said are real.
    """
    values, ends = column.values, column.ends
    repeats = {end: int(np.count_nonzero(values == end)) for end in ends}
    suspects = [
        end for end in ends if end not in (0, *kept) and (looks_like_code(end) or repeats[end] >= 3)
    ]
    distinct = np.unique(values[np.isfinite(values)]) if suspects else np.empty(0)
    for end in suspects:
        # A second code, as in 9998 and 9999 or -8 and -9, would otherwise hide the first.
        is_code = np.abs(distinct - end) <= 2 * (abs(end) > 6 and looks_like_code(end))
        is_code[[0, -1]] |= [abs(v) > 900 and looks_like_code(v) for v in distinct[[0, -1]]]
        if _stands_apart(end, repeats[end], distinct[~is_code]):
            return end
    return None


def suspect_date(column: Column, kept: tuple[str, ...]) -> float | None:
    """A date such as 1900-01-01, where a long gap parts it from the column's others."""
    for end in set(column.ends) & set(NO_DATES):
        rest = column.values[~column.lacking & (column.values != end)]
        if len(rest) < 3 or column.first_cell(column.values == end) in kept:
            continue
        if max(rest.min() - end, end - rest.max()) > max(np.ptp(rest) / 2, 3650):
            return end
    return None
