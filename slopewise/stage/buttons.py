"""The payload's buttons and their marks. A verdict needs these, and the command loads no more."""

from dataclasses import dataclass
from typing import Literal

Value = float | str | bool
Shape = Literal[
    "dot",
    "ring",
    "oval",
    "cross",
    "diamond",
    "solid",
    "dashed",
    "dotted",
    "upright",
    "band",
    "arrow",
    "edged",
]


@dataclass(frozen=True)
class Key:
    """An entry in a legend."""

    label: str
    shape: Shape
    colour: str
    dash: str = ""
    """For a solid line, lengths of dashes and gaps, such as `6px,3px`."""
    handle_hint: str = ""
    """Follows the label for as long as the chart has its handles."""


@dataclass(frozen=True)
class Action:
    """A button that reports some settings."""

    label: str
    values: dict[str, Value]
    key: Key | None = None
    """A mark before the label, and smaller text under it."""
    pressed: bool | None = None
