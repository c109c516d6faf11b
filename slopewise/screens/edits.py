"""Points changed by hand, as one setting. Dropping its last edit undoes it.

Edits are joined by `~`. `3_1.5_4` puts point 3 at (1.5, 4), adding it if it is new; `3` deletes it.
"""

import re
from dataclasses import dataclass

import numpy as np

from core import Array, Indices
from slopewise.screens import settings
from slopewise.screens.settings import Number, Values
from slopewise.stage.payload import Value

MOST_EDITS, MOST_EDITABLE = 200, 500
COORDINATE = Number("A point", 0, -1e9, 1e9)
Edit = tuple[int, tuple[float, ...]]


def parsed(text: str) -> list[Edit] | None:
    edits = []
    for each in text.split("~", MOST_EDITS) if text else []:
        name, *parts = each.split("_")
        place = tuple(
            float(value) for part in parts if (value := COORDINATE.parse(part)) is not None
        )
        if (
            not re.fullmatch("[0-9]{1,6}", name)
            or len(place) != len(parts)
            or len(place) not in (0, 2)
        ):
            return None
        edits.append((int(name), place))
    return edits if len(edits) <= MOST_EDITS else None


def joined(edits: list[Edit]) -> str:
    return "~".join("_".join(map(settings.written, (point, *place))) for point, place in edits)


@dataclass(frozen=True)
class Edits(settings.Text):
    wanted = f"at most {MOST_EDITS} edits, such as 3_1.5_4~7"

    def parse(self, text: str) -> Value | None:
        return None if (edits := parsed(text)) is None else joined(edits)


def applied(x: Array, y: Array, text: str) -> tuple[Array, Array, Indices]:
    """The points that are left, with their ids."""
    latest = dict(parsed(text) or [])
    kept = np.flatnonzero(~np.isin(np.arange(len(x)), list(latest)))
    moved = np.array([(point, *place) for point, place in latest.items() if place]).reshape(-1, 3)
    ids = np.append(kept, moved[:, 0].astype(int))
    order = ids.argsort()
    return (
        np.append(x[kept], moved[:, 1])[order],
        np.append(y[kept], moved[:, 2])[order],
        ids[order],
    )


def with_gestures(text: str, given: Values) -> str:
    """The stage may report a gesture twice, and the second time it changes nothing."""
    if (edits := parsed(text)) is None:
        return text
    for key in given:
        action, _, point = key.partition(" ")
        written = {"x": f"{point}_{given[key]}_{given.get(f'y {point}')}", "delete": point}
        for edit in parsed(written.get(action, "")) or []:
            if dict(edits).get(edit[0]) not in (edit[1], ()):
                edits.append(edit)
    return joined(edits)
