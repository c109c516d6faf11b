"""The rows that a fit can use: those with a value in each of its columns."""

import numpy as np

from core import Array
from reading.column import Column
from reading.omission import Omission
from reading.refusal import Refusal, quoted
from reading.table import Table

LARGEST, SMALLEST = 1e100, 1e-100
"""Beyond these, a squared error would leave the range of floating-point numbers."""


def _check(column: Column) -> None:
    if column.question:
        raise column.question
    if column.kind == "empty" or np.isnan(column.values).all():
        raise Refusal(f"Column {quoted(column.name)} has no values to use. Choose another column.")
    size = np.nanmax(np.abs(column.values))
    if size > LARGEST or 0 < size < SMALLEST:
        raise Refusal(
            f"Column {quoted(column.name)} has values of about {size:.0e}, and a fit takes sizes "
            f"from {SMALLEST:.0e} to {LARGEST:.0e}. Give it another unit."
        )


def usable_values(table: Table, columns: list[Column]) -> tuple[list[Array], list[Omission]]:
    """Each column's values in those rows. Another row is listed under the first column it lacks."""
    usable, omissions = np.ones(len(table.lines), dtype=bool), []
    for column in columns:
        _check(column)
        lacking = usable & np.isnan(column.values)
        usable &= ~lacking
        if column.unreadable is not None and (strays := lacking & column.unreadable).any():
            example = quoted(column.first_cell(strays))
            reason = (
                f"{quoted(column.name)} holds something like {example}, which is no {column.kind}"
            )
            omissions.append(Omission(reason, table.lines[strays], was_data=True))
            lacking &= ~strays
        if lacking.any():
            reason = f"no value in {quoted(column.name)}"
            omissions.append(Omission(reason, table.lines[lacking], was_data=True))
    if usable.sum() < 2:
        cause = f" ({max(omissions, key=lambda each: len(each.lines)).reason})" if omissions else ""
        raise Refusal(
            f"{'Only one row has' if usable.any() else 'No row has'} a value in every column of "
            f"the fit{cause}. Add rows, or choose other columns."
        )
    return [column.values[usable] if omissions else column.values for column in columns], omissions
