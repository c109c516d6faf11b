"""What to fit."""

from dataclasses import dataclass

from slopewise.fitting.defaults import first_features, first_target
from slopewise.reading.column import Column
from slopewise.reading.limits import MOST_DEGREE as MOST_DEGREE
from slopewise.reading.omission import Spans
from slopewise.reading.refusal import Refusal, about, quoted
from slopewise.reading.table import Table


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


def chosen_columns(table: Table, choices: Choices) -> tuple[Column, list[Column], dict[str, str]]:
    """The target, the features, and the columns that a first choice of features passed over."""
    named = choices.features or ()
    with about("--features"):
        features = list(dict.fromkeys(table.named(named)))
    if choices.target is None:
        target = first_target(table, named)
    else:
        with about("--target"):
            target = table.column(choices.target)
    if target.holds_labels:
        example = target.first_cell(~target.lacking)
        raise Refusal(
            f"Column {quoted(target.name)} holds labels, such as {quoted(example)}, "
            "and a target needs numbers. Choose another target.",
            "--target",
        )
    unused: dict[str, str] = {}
    if choices.features is None:
        features, unused = first_features(table, target)
    if not features:
        advice = "Choose a feature or, if the table should have more columns, check the separator"
        if table.is_frame:
            advice = "Add a column"
        if unused:
            name, why = next(iter(unused.items()))
            advice = f"Column {quoted(name)} holds no numbers or whole dates ({why})"
        raise Refusal(
            f"There is no column to predict {quoted(target.name)} from. {advice}.", "--features"
        )
    if any(each is target for each in features):
        raise Refusal(
            f"Column {quoted(target.name)} is the target, so it cannot be a feature too.",
            "--features",
        )
    return target, features, unused
