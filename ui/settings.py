"""Kinds of setting. One table of them drives a page's controls, its URL and the checks on both."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from stage.payload import Control, Slider, Value

Values = dict[str, Any]


@dataclass(frozen=True)
class Number:
    label: str
    default: float
    low: float
    high: float
    place: str = "more"
    slider: Slider | None = None
    whole: bool = False

    @property
    def wanted(self) -> str:
        return f"a {'whole ' * self.whole}number from {self.low:,.12g} to {self.high:,.12g}"

    def parse(self, text: str) -> Value | None:
        text = text.strip().replace("−", "-")
        if re.fullmatch(r"[+-]?[1-9]\d{0,2}(,\d{3})+", text):
            # 1,500 is a thousand and a half to some and one and a half to others.
            if not self.whole:
                return None
            text = text.replace(",", "")
        try:
            value = float(text.replace(",", "."))
        except ValueError:
            return None
        if not self.low <= value <= self.high or (self.whole and value != math.floor(value)):
            return None
        return int(value) if self.whole else value


@dataclass(frozen=True)
class Choice:
    label: str
    default: str
    options: dict[str, str]
    place: str = "more"

    @property
    def wanted(self) -> str:
        return "one of " + ", ".join(self.options)

    def parse(self, text: str) -> Value | None:
        return text if text in self.options else None


@dataclass(frozen=True)
class Switch:
    label: str
    default: bool
    place: str = "more"
    wanted = "true or false"

    def parse(self, text: str) -> Value | None:
        return {"true": True, "1": True, "false": False, "0": False}.get(text.lower())


Table = Mapping[str, Number | Choice | Switch]

LEARNING_RATE = Number("Learning rate", 0.01, 1e-12, 10, "main", Slider(-4, 0, 0.01, True))
SEED = Number("Seed", 42, 0, 2**32 - 1, whole=True)
EQUAL_AXES = Switch("Equal axes", False, "contour")
BANDS = Switch("Bands", False, "fit")
ZOOM = Switch("Zoom to the minimum", False, "contour")
LOG_LOSS = Switch("Log axis", False, "loss")


def rate_slider(stability_limit: float) -> Slider:
    """It reaches from well under this data's limit to above it, wherever that is."""
    power = math.floor(math.log10(stability_limit))
    return Slider(min(-4, power - 2), max(0, power + 1), 0.01, logarithmic=True)


def defaults(table: Table) -> Values:
    return {key: setting.default for key, setting in table.items()}


def written(value: Value) -> str:
    """The shortest text that parses back to this value."""
    return str(value).lower() if isinstance(value, bool) else str(value).removesuffix(".0")


def read(table: Table, given: Mapping[str, object]) -> tuple[Values, dict[str, str]]:
    """The given values that are valid, and what is wrong with each of the others."""
    values, errors = {}, {}
    for key in table.keys() & given.keys():
        text = str(given[key])
        value = table[key].parse(text)
        if value is None:
            shown = text if len(text) <= 30 else f"{text[:30]}…"
            errors[key] = f"{table[key].label} must be {table[key].wanted}, not “{shown}”."
        else:
            values[key] = value
    return values, errors


def controls(table: Table, values: Values, errors: dict[str, str]) -> list[Control]:
    return [
        Control(
            key,
            setting.label,
            values[key],
            setting.place,
            setting.slider if isinstance(setting, Number) else None,
            list(setting.options.items()) if isinstance(setting, Choice) else [],
            errors.get(key, ""),
        )
        for key, setting in table.items()
    ]
