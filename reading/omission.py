"""Rows that were left out, and why."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Lines = NDArray[np.int64]
Mask = NDArray[np.bool_]


@dataclass(frozen=True)
class Omission:
    reason: str
    lines: Lines
    """Their lines in the file, counted from 1."""
    was_data: bool = False
    """False for a title, a note or a total, which never were observations."""
