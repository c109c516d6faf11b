"""The part of a link that says where its stage opens: the step, the cameras, an enlarged chart."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from slopewise.screens import settings
from slopewise.screens.settings import Number, Table
from slopewise.stage.payload import OpeningView, Value

ANY_NUMBER = Number("", 0, -1e100, 1e100)


def _views(text: str) -> dict[str, list[float]] | None:
    views = {}
    for each in text.split("~", 9):
        name, *parts = each.split("_", 7)
        numbers = [float(value) for part in parts if (value := ANY_NUMBER.parse(part)) is not None]
        is_flat = len(numbers) == 4 and numbers[0] != numbers[1] and numbers[2] != numbers[3]
        is_solid = len(numbers) == 6 and numbers[:3] != numbers[3:]
        if len(numbers) != len(parts) or not (is_flat or is_solid):
            return None
        views[name] = numbers
    return views


@dataclass(frozen=True)
class _Cameras(settings.Text):
    wanted = "as Copy link writes it"

    def parse(self, text: str) -> Value | None:
        return text if _views(text) else None


@dataclass(frozen=True)
class _Name(settings.Text):
    wanted = "a chart’s name"

    def parse(self, text: str) -> Value | None:
        return text if re.fullmatch("[a-z]{1,20}", text) else None


TABLE: Table = {
    "step": Number("The step", 0, 0, 10**12, whole=True),
    "camera": _Cameras("The camera", ""),
    "enlarge": _Name("The enlarged chart", ""),
}


def read(query: Mapping[str, str]) -> tuple[OpeningView, dict[str, str]]:
    values, errors = settings.read(TABLE, query)
    views = _views(values.get("camera", "")) or {}
    return OpeningView(values.get("step"), views, values.get("enlarge", "")), errors
