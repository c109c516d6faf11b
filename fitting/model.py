"""The exact least-squares fit of a table."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from core import Array
from core.problem import Problem, pose
from core.summary import Summary, batches_of, column_norms, summarise_batches
from fitting.choices import MOST_DEGREE, Choices, chosen_columns
from fitting.features import Feature, Indicators, Powers, basis_of, indicators_of, powers_of
from fitting.redundancy import is_constant, without_redundant
from fitting.rows import usable_values
from reading.column import Column
from reading.omission import Omission
from reading.refusal import Refusal, quoted
from reading.table import Table

MOST_TERMS = 300


@dataclass(frozen=True, eq=False)
class Model:
    target: str
    features: list[Feature]
    intercept: bool
    summary: Summary
    inputs: list[Array]
    """Each feature's column, at the rows used."""
    observed: Array
    asked: list[str]
    """Every term that was asked for, in order, whether or not it could be kept."""
    redundant: dict[str, str]
    """The terms that were left out, each with the reason."""
    unused: dict[str, str]
    """Likewise the columns that a first choice of features passed over."""
    omissions: list[Omission]

    @property
    def terms(self) -> list[str]:
        return ["intercept"] * self.intercept + [t for each in self.features for t in each.terms]

    @property
    def is_polynomial(self) -> bool:
        return any(isinstance(each, Powers) and each.degree > 1 for each in self.features)

    @property
    def rows_dropped(self) -> int:
        return sum(len(each.lines) for each in self.omissions if each.was_data)

    def design(self, inputs: list[Array]) -> Array:
        return _design(self.features, inputs)

    def pose(self, standardise: bool, centred: bool = False) -> Problem:
        basis = basis_of(self.features, self.intercept, centred)
        return pose(self.summary, standardise=standardise, intercept=self.intercept, basis=basis)

    @cached_property
    def problem(self) -> Problem:
        """In standardised coordinates, where the exact answer keeps the most digits."""
        return self.pose(standardise=True)

    @cached_property
    def raw_problem(self) -> Problem:
        return self.pose(standardise=False)

    @property
    def r_squared(self) -> float:
        """Through the origin it is uncentred: the share of mean(y^2), not of y's variance."""
        mean = 0.0 if self.intercept else self.summary.means[-1]
        return max(
            0.0, float(1.0 - self.problem.least_loss / (self.summary.spreads[-1] ** 2 + mean**2))
        )

    @property
    def std_errors(self) -> Array | None:
        """The roots of the diagonal of s^2 (X'X)^-1. None where no row is to spare."""
        problem, spare = self.problem, self.summary.rows - len(self.terms)
        if spare == 0:
            return None
        spread = np.linalg.solve(problem.factor.T, problem.scaling.undo.T)
        return np.sqrt(problem.least_loss / spare) * column_norms(spread)


def _design(features: list[Feature], inputs: list[Array]) -> Array:
    # Stacked by columns, which is how the factoring reads them.
    return np.vstack([f.design(values).T for f, values in zip(features, inputs, strict=True)]).T


def _check_size(rows: int, dropped: int, features: list[Feature], intercept: bool) -> None:
    size = intercept + sum(len(each.terms) for each in features)
    if size > MOST_TERMS:
        raise Refusal(
            f"The model has {size:,} coefficients, and the limit is {MOST_TERMS}. "
            "Choose fewer features or a lower degree."
        )
    if rows < size:
        left_out = f" ({dropped:,} more lack a value)" if dropped else ""
        raise Refusal(
            f"{rows} rows cannot settle {size} coefficients{left_out}. Add rows, or choose fewer "
            "features or a lower degree."
        )


def _nothing_varies(column: Column) -> Refusal:
    return Refusal(
        f"Column {quoted(column.name)} has the same value in every row, so it predicts nothing. "
        "Choose another feature."
    )


def fit(table: Table, choices: Choices, on_progress: Callable[[float], object] = float) -> Model:
    """`on_progress` is told the share of the rows that has been read."""
    if not 1 <= choices.degree <= MOST_DEGREE:
        raise Refusal(f"The degree must be from 1 to {MOST_DEGREE}.", "--degree")
    target, columns, unused = chosen_columns(table, choices)
    (observed, *every_input), omissions = usable_values(table, [target, *columns])
    if is_constant(observed):
        raise Refusal(
            f"Column {quoted(target.name)} has the same value in every row, so there is nothing "
            "to fit. Choose another target."
        )

    references = {table.column(name): level for name, level in choices.references}
    asked, inputs = ["intercept"] * choices.intercept, []
    features: list[Feature] = []
    redundant: dict[str, str] = {}
    for column, values in zip(columns, every_input, strict=True):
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
            inputs.append(values)
    if not features:
        raise _nothing_varies(columns[0])
    _check_size(len(observed), len(table.lines) - len(observed), features, choices.intercept)

    def batches() -> Iterator[tuple[Array, Array]]:
        for rows in batches_of(len(observed)):
            on_progress(rows.start / len(observed))
            yield _design(features, [values[rows] for values in inputs]), observed[rows]

    kept, summary, dropped = without_redundant(
        features, summarise_batches(batches()), choices.intercept
    )
    if not any(each.terms for each in kept):
        raise _nothing_varies(columns[0])
    return Model(
        target=target.name,
        features=[each for each in kept if each.terms],
        intercept=choices.intercept,
        summary=summary,
        inputs=[values for each, values in zip(kept, inputs, strict=True) if each.terms],
        observed=observed,
        asked=asked,
        redundant=redundant | dict.fromkeys(dropped, "follows from the terms before it"),
        unused=unused,
        omissions=table.omissions + omissions,
    )
