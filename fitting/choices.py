"""What to fit, and a sensible first choice of it."""

import re
from dataclasses import dataclass

import numpy as np

from reading.cells import matching
from reading.column import Column
from reading.omission import Spans
from reading.refusal import Refusal, quoted
from reading.table import Table

MOST_DEGREE = 10
FEW_LEVELS = 12
MOSTLY_MISSING = 0.3
ID_NAME = re.compile(
    r"(?i:#|id|idx|index|key|uuid|(s|sl|sr|serial|row)?[. _]*(no|nr)\.?|rows?(names?|[ _]?num\w*)?"
    r"|obs(ervation)?|serial|unnamed.*|(zip|post(al)?)[ _]?(code)?|phone"
    r"|.*[ _-](id|no\.?))|.*[a-z](Id|ID)"
)
CALENDAR_NAME = re.compile(r"(year|quarter|month|week|(week)?day|hour)([ _]?(number|no|of.*))?")
TIME_NAME = re.compile(r"(?i)[xtn]\d*|.*(time|day|week|month|year|quarter|hour|step|period|age).*")


@dataclass(frozen=True)
class Choices:
    target: str | None = None
    features: tuple[str, ...] | None = None
    degree: int = 1
    intercept: bool = True
    references: tuple[tuple[str, str], ...] = ()
    """Categories, each with the level that its others are compared with."""
    excluded: Spans = ()
    holdout: float = 0.0
    """The share of the rows that is kept out of the fit, to test it."""
    holdout_seed: int = 0


def _is_identifier(table: Table, column: Column) -> bool:
    if column.kind != "number":
        return False
    values = column.values[~column.lacking] if column.lacking.any() else column.values
    counts_rows = len(values) > 2 and values[0] in (0, 1) and (np.diff(values) == 1).all()
    if ID_NAME.fullmatch(column.name) or (table.header_line and column.name == "column 1"):
        return bool((values % 1 == 0).all() and (column.name != "NO" or counts_rows))
    if counts_rows and not TIME_NAME.fullmatch(column.name):
        return len(values) >= 10 or column.name.startswith("column ")
    return bool(matching(column.cells[:200], r"0\d\d+$").mean() > 0.2)


def _why_unused(table: Table, column: Column) -> str:
    """Why a column is no first choice, or nothing if it is one."""
    if column.kind in ("empty", "text"):
        return {"empty": "empty", "text": "free text"}[column.kind]
    if _is_identifier(table, column):
        return "row numbers or ids"
    if column.kind == "category" and column.level_count > FEW_LEVELS:
        return f"{column.level_count} levels"
    is_gappy = np.count_nonzero(column.lacking) > MOSTLY_MISSING * len(table.lines)
    return "often missing" if is_gappy else ""


def first_target(table: Table, taken: tuple[str, ...] = ()) -> Column:
    """The column called y or target, or else the last one that holds measurements."""
    used = {table.column(name).position for name in taken}
    numeric = [
        each for each in table.columns if each.kind == "number" and each.position not in used
    ]
    if not numeric:
        raise Refusal(
            "No column holds numbers to be the target. If one should, check the "
            f"{'sheet' if table.sheet else 'separator'} and the header line."
        )
    names = {each.name.casefold() for each in numeric}

    def merit(column: Column) -> tuple[bool, bool, bool, int]:
        name = column.name.casefold()
        is_called_so = name == "target" or (name == "y" and "z" not in names)
        varies = column.ends[0] < column.ends[1]
        is_measured = not CALENDAR_NAME.fullmatch(name) and (varies or len(numeric) < 3)
        return is_called_so, not _why_unused(table, column), is_measured, column.position

    return max(numeric, key=merit)


def _costliest(target: Column, features: list[Column]) -> Column | None:
    """The feature with the most gaps, where the gaps together leave a fit too few rows."""
    present = ~target.lacking
    gaps = np.array([each.lacking & present for each in features])
    left = present.sum() - gaps.any(axis=0).sum()
    is_enough = left >= present.sum() / 2 and left > len(features) + 1
    return None if is_enough or not gaps.any() else features[int(gaps.sum(axis=1).argmax())]


def first_features(table: Table, target: Column) -> tuple[list[Column], dict[str, str]]:
    """The features to begin with, and why each other column is not among them."""
    others = [each for each in table.columns if each is not target]
    reasons = {each.name: _why_unused(table, each) for each in others}
    if any(each.kind == "number" and not reasons[each.name] for each in others):
        reasons |= {c.name: f"a {c.kind}" for c in others if c.kind in ("date", "time")}
    chosen = [each for each in others if not reasons[each.name]]
    while len(chosen) > 1 and (gappiest := _costliest(target, chosen)):
        chosen.remove(gappiest)
        reasons[gappiest.name] = "often missing"
    # With nothing better, even row numbers show a trend.
    chosen = chosen or [each for each in others if each.kind in ("number", "date", "time")][:1]
    used = {each.name for each in chosen}
    return chosen, {name: reason for name, reason in reasons.items() if name not in used}


def chosen_columns(table: Table, choices: Choices) -> tuple[Column, list[Column], dict[str, str]]:
    """The target, the features, and the columns that a first choice of features passed over."""
    named = choices.features or ()
    target = first_target(table, named) if choices.target is None else table.column(choices.target)
    if target.holds_labels:
        example = target.first_cell(~target.lacking)
        raise Refusal(
            f"Column {quoted(target.name)} holds labels, such as {quoted(example)}, "
            "and a target needs numbers. Choose another target."
        )
    if choices.features is None:
        features, unused = first_features(table, target)
    else:
        features, unused = list({c.position: c for c in map(table.column, named)}.values()), {}
    if not features:
        advice = "Choose a feature or, if the table should have more columns, check the separator"
        if unused:
            name, why = next(iter(unused.items()))
            advice = f"Column {quoted(name)} holds no numbers or whole dates ({why})"
        raise Refusal(f"There is no column to predict {quoted(target.name)} from. {advice}.")
    if any(each is target for each in features):
        raise Refusal(f"Column {quoted(target.name)} is the target, so it cannot be a feature too.")
    return target, features, unused
