"""Columns that repeat others: one computed from another, or several runs of one experiment."""

import re
from collections.abc import Callable

import numpy as np

from core import Array
from slopewise.reading.column import Column
from slopewise.reading.rows.statistics import step_of

COMPARED_ROWS = 200
FUNCTIONS: list[Callable[[Array], Array]] = [
    np.positive,
    np.square,
    np.sqrt,
    np.log,
    np.reciprocal,
    lambda values: values**3,
    lambda values: values**-2.0,
    lambda values: np.sin(np.radians(values)),
    lambda values: np.cos(np.radians(values)),
]
RUN = re.compile(
    r"(?i)(?<![a-z])(?:run|trial|rep(?:eat|licate)?|(?:data ?)?set|series|sample|versuch|messung)"
    r"(?:[ _#.]*(\d+)|[ _]([a-z])\b)|^(latest):"
)


def are_set_values(values: Array) -> bool:
    """Whether they go in even steps, as values that were chosen and not measured do."""
    steps = np.diff(np.unique(values[:COMPARED_ROWS]))
    return len(np.unique((steps / steps.min(initial=np.inf)).round(6))) <= 1


def is_computed_from(column: Column, source: Column) -> bool:
    """Whether it is, to its last digit, the source in another unit, squared, or the like."""
    if column.kind != "number" or source.kind != "number":
        return False
    some = slice(None, None, 1 + len(column.values) // COMPARED_ROWS)
    is_whole = np.isfinite(column.values[some]) & np.isfinite(source.values[some])
    y, x = column.values[some][is_whole], source.values[some][is_whole]
    distinct = np.unique(x)
    if len(distinct) < 4 or not (size := np.ptp(y)):
        return False
    step = step_of(y)
    # Careful readings at set values also lie on a line to within their last digit.
    is_telling = size / step >= (1000 if are_set_values(x) else 30 if len(distinct) > 5 else 100)
    tolerance = max(0.75 * step * is_telling, 1e-9 * size)
    with np.errstate(all="ignore"):
        for function in FUNCTIONS:
            centred = (made := function(x)) - made.mean()
            errors = y - y.mean() - centred * (centred @ y) / (centred @ centred)
            if np.abs(errors).max() <= tolerance:
                return True
    return False


def _named_runs(columns: list[Column]) -> dict[Column, int]:
    """By names such as `Run 2: Time` or `trial_3`."""
    names = {each: match[0].lower() for each in columns if (match := RUN.search(each.name))}
    order = list(dict.fromkeys(names.values()))
    return {each: order.index(name) for each, name in names.items()} if len(order) > 1 else {}


def _repeated_groups(columns: list[Column]) -> dict[Column, int]:
    """By names that repeat in the same order, but for their numbers: x1, y1, x2, y2."""
    stems = [re.sub(r"[\W\d_]+", "", each.name).casefold() for each in columns]
    if len(set(stems)) < 2 or stems[0] not in stems[1:]:
        return {}
    size = stems.index(stems[0], 1)
    is_periodic = size > 1 and stems == stems[:size] * (len(stems) // size)
    return {each: at // size for at, each in enumerate(columns)} if is_periodic else {}


def runs_of(columns: list[Column]) -> dict[Column, int]:
    """Where runs stand side by side, the run of each column that has one, from 0."""
    return _repeated_groups(columns) or _named_runs(columns)
