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
    np.log10,
    np.reciprocal,
    lambda values: values**3,
    lambda values: values**-2.0,
    lambda values: np.sin(np.radians(values)),
    lambda values: np.cos(np.radians(values)),
]
FACTORS = np.log10([1, 2.54, 0.3048, 0.453592, 1.609344, 9.81, 9.8, 6, 3.6, 2.4, 1.8, np.pi / 180])
"""Between usual units, apart from powers of ten."""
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
    # Careful readings also lie on a line to within their last digit, so a rounded column needs
    # another sign: a usual formula, or a word that the two names share.
    is_telling = size / step >= (300 if are_set_values(x) else 30)
    is_named_alike = bool(_words(column) & _words(source))
    with np.errstate(all="ignore"):
        for function in FUNCTIONS:
            centred = (made := function(x)) - made.mean()
            slope = (centred @ y) / (centred @ centred)
            error = np.abs(y - y.mean() - slope * centred).max()
            if error <= 1e-9 * size:
                return True
            is_near, is_plain = is_telling and error <= 0.75 * step, function is np.positive
            if is_near and (is_named_alike or _has_usual_factor(y, made, slope, step, is_plain)):
                return True
    return False


def _words(column: Column) -> set[str]:
    return set(re.findall(r"[^\W\d_]{3,}", re.sub(r"[(\[].*", "", column.name.casefold())))


def _has_usual_factor(y: Array, x: Array, slope: float, step: float, is_plain: bool) -> bool:
    """Whether y is x times a factor between units, and perhaps a temperature's offset."""
    exponents = np.append(FACTORS, -FACTORS)
    factors = np.sign(slope) * 10 ** (exponents + np.round(np.log10(abs(slope)) - exponents))
    for offset in (0, 2, 32, 273.15, -273.15, -160 / 9):
        fits = np.abs(y - offset - factors[:, None] * x).max(axis=1) <= 0.51 * step
        # A calibration's readings are near the standards themselves.
        if (fits & ((factors != 1) | (offset != 0) | (not is_plain))).any():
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
    # Unlike height1, weight1, height2, weight2, runs have symbols for names, or an ordered axis.
    has_axes = all(not (np.diff(each.values) < 0).any() for each in columns[::size])
    is_dated = bool(re.search(r"(19|20)\d\d", columns[0].name))
    is_runs = is_periodic and not is_dated and (has_axes or len(stems[0]) == 1)
    return {each: at // size for at, each in enumerate(columns)} if is_runs else {}


def runs_of(columns: list[Column]) -> dict[Column, int]:
    """Where runs stand side by side, the run of each column that has one, from 0."""
    return _repeated_groups(columns) or _named_runs(columns)
