"""The ways of saying that a value is missing."""

import re

ALWAYS = re.compile(
    r"|\?+|\*+|\.+|-{2,}|[–—…]|n/a|n\.a\.?|nan|nat|null|<na>|\\n|#(n/a|div/0!|[a-z]+[!?]|#+)",
    re.IGNORECASE,
)
AMONG_NUMBERS = re.compile(
    r"[-−_:]|na|nd|n\.?d\.|n/d|none|nil|missing|unknown|not available|tbd|[-+−]?(inf|infinity|∞)",
    re.IGNORECASE,
)
"""Among labels, NA may be North America. It is a gap there only if it is one among numbers too."""
LONGEST_WORD = len("not available")


def is_gap(cell: str) -> bool:
    """Whether this cell, in a column of numbers or dates, says that the value is missing."""
    if len(cell) > LONGEST_WORD and cell[0].isalnum():
        return False
    return bool(ALWAYS.fullmatch(cell) or AMONG_NUMBERS.fullmatch(cell))
