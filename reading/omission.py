"""Rows that were left out, and why."""

import re
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from reading.refusal import Refusal, quoted

Lines = NDArray[np.int64]
Mask = NDArray[np.bool_]
Spans = tuple[tuple[int, int], ...]
"""Stretches of lines, each with its first and its last."""


@dataclass(frozen=True)
class Omission:
    reason: str
    lines: Lines
    """Their lines in the file, counted from 1."""
    was_data: bool = False
    """False for a title, a note or a total, which never were observations."""


def spans_of(lines: Lines) -> Spans:
    """The stretches that these rising lines form."""
    firsts, lasts = np.diff(lines, prepend=-1) > 1, np.diff(lines, append=2**62) > 1
    return tuple(zip(lines[firsts].tolist(), lines[lasts].tolist(), strict=True))


def written_spans(spans: Spans) -> str:
    """3, 5, 9-14"""
    return ", ".join(f"{first}" + f"-{last}" * (last > first) for first, last in spans)


def parse_spans(text: str) -> Spans:
    spans = []
    for part in re.findall(r"[^\s,;]+", re.sub(r" ?[-–] ?", "-", " ".join(text.split()))):
        ends = re.fullmatch(r"([0-9]{1,9})(?:-([0-9]{1,9}))?", part)
        if not ends or int(ends[2] or ends[1]) < int(ends[1]):
            raise Refusal(
                f"{quoted(part)} is not a line. Write lines as in 4, 7, 12-15.", "--exclude"
            )
        spans.append((int(ends[1]), int(ends[2] or ends[1])))
    return tuple(spans)
