"""Fitting a table: its columns become features, and one pass over its rows solves for them."""

from functools import partial

from core.summary import Progress, Summary, summarise_chunks
from slopewise.fitting.choices import MOST_DEGREE, Choices, chosen_columns
from slopewise.fitting.features import Feature, Indicators, indicators_of, powers_of
from slopewise.fitting.model import Model
from slopewise.fitting.redundancy import in_own_columns, is_constant, without_redundant
from slopewise.fitting.rows import Rows, split_rows
from slopewise.reading.column import Column
from slopewise.reading.refusal import Refusal, about, quoted
from slopewise.reading.table import Table

MOST_TERMS = 300


def summary_of(features: list[Feature], rows: Rows, on_progress: Progress | None = None) -> Summary:
    return summarise_chunks(partial(rows.design_and_target, features), len(rows), on_progress)


def _check_size(rows: int, dropped: int, features: list[Feature], intercept: bool) -> None:
    size = intercept + sum(len(each.terms) for each in features)
    if size > MOST_TERMS:
        raise Refusal(
            f"The model has {size:,} coefficients, and the limit is {MOST_TERMS}. "
            "Choose fewer features or a lower degree.",
            "--features, --degree",
        )
    if rows < size:
        left_out = f" ({dropped:,} more are left out)" if dropped else ""
        raise Refusal(
            f"{rows} rows are too few for {size} coefficients{left_out}. Add rows, or choose fewer "
            "features or a lower degree."
        )


def _nothing_varies(column: Column) -> Refusal:
    return Refusal(
        f"Column {quoted(column.name)} has the same value in every row, so it predicts nothing. "
        "Choose another feature.",
        "--features",
    )


def fit(table: Table, choices: Choices, on_progress: Progress | None = None) -> Model:
    if not 1 <= choices.degree <= MOST_DEGREE:
        raise Refusal(f"The degree must be from 1 to {MOST_DEGREE}.", "--degree")
    target, columns, unused = chosen_columns(table, choices)
    split = split_rows(table, [target, *columns], choices)
    if is_constant(split.used.observed):
        raise Refusal(
            f"Column {quoted(target.name)} has the same value in every row, so there is nothing "
            "to fit. Choose another target.",
            "--target",
        )

    with about("--reference"):
        references = {table.column(name): level for name, level in choices.references}
    asked, varying = ["intercept"] if choices.intercept else [], []
    features: list[Feature] = []
    redundant: dict[str, str] = {}
    for index, (column, values) in enumerate(zip(columns, split.used.inputs, strict=True)):
        feature: Feature
        if column.holds_labels:
            # With no intercept to hold the reference level, the fit would depend on which it is.
            is_first = not any(isinstance(each, Indicators) for each in features)
            feature = indicators_of(
                column, values, references.get(column), is_first and not choices.intercept
            )
        else:
            feature = powers_of(column, values, choices.degree, choices.intercept)
        terms = feature.terms or [column.name]
        asked += terms
        is_own_intercept = not (choices.intercept or column.holds_labels) and values[0] != 0
        if is_constant(values) and not is_own_intercept:
            redundant |= dict.fromkeys(terms, "has the same value in every row")
        else:
            features.append(feature)
            varying.append(index)
    if not features:
        raise _nothing_varies(columns[0])
    _check_size(len(split.used), len(table.lines) - len(split.used), features, choices.intercept)

    summary = summary_of(features, split.used.of_features(varying), on_progress)
    features, summary, dropped = without_redundant(features, summary, choices.intercept)
    kept = [index for index, each in zip(varying, features, strict=True) if each.terms]
    if not kept:
        raise _nothing_varies(columns[0])
    return Model(
        target=target.name,
        target_kind=target.kind,
        features=[each for each in features if each.terms],
        intercept=choices.intercept,
        summary=in_own_columns(summary, features, choices.degree),
        used=split.used.of_features(kept),
        excluded=split.excluded.of_features(kept),
        held_out=split.held_out.of_features(kept),
        asked=asked,
        redundant=redundant | dict.fromkeys(dropped, "follows from the terms before it"),
        unused=unused,
        omissions=table.omissions + split.omissions,
        line_word=table.line_word,
    )
