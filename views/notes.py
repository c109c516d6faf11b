"""What was understood of a file, and what was left out of its fit, in words."""

import numpy as np

from fitting.model import Model
from reading.column import Column
from reading.omission import Lines, Omission
from reading.refusal import quoted
from reading.table import Table
from views.numbers import counted

SEPARATED = {"aligned": "two or more spaces", "space": "spaces"}


def line_list(lines: Lines, most: int = 12) -> str:
    """3, 5, 9-14"""
    breaks = np.flatnonzero(np.diff(lines) > 1)
    firsts, lasts = lines[np.append(0, breaks + 1)], lines[np.append(breaks, -1)]
    spans = [
        f"{a}" + f"-{b}" * int(b > a) for a, b in zip(firsts[:most], lasts[:most], strict=True)
    ]
    rest = int((lines > lasts[len(spans) - 1]).sum())
    return ", ".join(spans) + f" and {rest:,} more" * bool(rest)


def omission_note(omission: Omission, most: int = 12) -> str:
    lines = f"line{'s' * (len(omission.lines) > 1)} {line_list(omission.lines, most)}"
    return f"Left out {lines}: {omission.reason}."


def layout_note(table: Table) -> str:
    if table.sheet:
        others = f" (of {', '.join(map(quoted, table.sheets))})" * (len(table.sheets) > 1)
        source = f"Sheet {quoted(table.sheet)}{others}"
    else:
        separator = SEPARATED.get(table.separator, f"{table.separator}s")
        source = f"Text separated by {separator}, read as {table.encoding}"
    header = f"names on line {table.header_line}" if table.header_line else "no header"
    return f"{source}, {header}, {counted(len(table.lines), 'row')}."


def column_note(column: Column) -> str:
    """Its kind and how it is written."""
    levels = counted(column.level_count, "level") if column.kind == "category" else ""
    return ", ".join(filter(None, [column.kind, column.style, levels]))


def rows_note(model: Model) -> str:
    left_out = f", {model.rows_dropped:,} left out" if model.rows_dropped else ""
    return f"{counted(model.summary.rows, 'row')} used{left_out}"


def model_notes(model: Model) -> list[str]:
    """About the terms and columns. The rows are in `omission_note`."""
    notes = [f"Left out {quoted(term)}: it {why}." for term, why in model.redundant.items()]
    if model.unused:
        unused = ", ".join(f"{quoted(name)} ({why})" for name, why in model.unused.items())
        notes.append(f"Not used unless chosen: {unused}.")
    if model.std_errors is None:
        notes.append(
            "There are as many coefficients as rows, so the fit is exact whatever the data."
        )
    if not model.intercept:
        notes.append(
            "R² is uncentred, and cannot be compared with that of a fit with an intercept."
        )
    return notes


def r_squared_label(model: Model) -> str:
    return "R²" if model.intercept else "R² (uncentred)"
