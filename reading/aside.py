"""Setting rows aside. The user's word on a line comes before any sign in the file."""

from dataclasses import replace

import numpy as np

from reading.cells import Cells
from reading.omission import (
    Doubt,
    Lines,
    Mask,
    Omission,
    in_spans,
    line_list,
    spans_of,
    written_spans,
)
from reading.options import HIDDEN_ROWS, Options
from reading.refusal import Answer, Question

MOST_LISTED = 50


def _question(lines: Lines, sign: str, options: Options, others: list[Answer]) -> Question:
    spans = spans_of(lines)
    written, them = written_spans(spans).replace(" ", ""), "them" if len(lines) > 1 else "it"
    skipping = replace(options, skip_lines=(*options.skip_lines, *spans))
    keeping = replace(options, keep_lines=(*options.keep_lines, *spans))
    return Question(
        f"{line_list(lines).capitalize()} may not be data: {sign}.",
        [
            Answer(f"Leave {them} out", f"--skip-lines {written}", skipping),
            Answer(f"Fit {them} too", f"--keep-lines {written}", keeping),
            *others,
        ],
    )


def _doubt(cells: Cells, rows: Mask, question: Question) -> Doubt:
    places = np.flatnonzero(rows).tolist()
    return Doubt(question, [*map(cells.row, places)] if len(places) <= MOST_LISTED else None)


def set_aside(
    cells: Cells, rows: Mask, reason: str, options: Options, was_data: bool = False
) -> Cells:
    rows = rows & ~in_spans(cells.lines, options.keep_lines)
    return cells.without(rows, Omission(reason, cells.lines[rows], was_data, can_keep=True))


def set_aside_in_doubt(
    cells: Cells, rows: Mask, sign: str, options: Options, others: list[Answer] | None = None
) -> Cells:
    """For rows with only one sign of being no data. A fit that could use them will ask."""
    rows = rows & ~in_spans(cells.lines, options.keep_lines)
    if not rows.any():
        return cells
    lines = cells.lines[rows]
    doubt = _doubt(cells, rows, _question(lines, sign, options, others or []))
    return cells.without(rows, Omission(sign, lines, can_keep=True, doubt=doubt))


def without_skipped(cells: Cells, options: Options) -> Cells:
    rows = in_spans(cells.lines, options.skip_lines)
    return cells.without(rows, Omission("marked as not data", cells.lines[rows]))


def without_hidden(cells: Cells, hidden_lines: Lines, options: Options) -> Cells:
    rows = np.isin(cells.lines, hidden_lines) & ~in_spans(cells.lines, options.keep_lines)
    if options.hidden_rows == "keep" or not rows.any():
        return cells
    omission = Omission("hidden in the sheet", cells.lines[rows], was_data=True, can_keep=True)
    if options.hidden_rows is None:
        question = Question(
            f"The sheet has hidden or filtered rows, on {line_list(omission.lines)}.",
            [
                Answer(label, f"--hidden-rows {each}", replace(options, hidden_rows=each))
                for each, label in HIDDEN_ROWS.items()
            ],
        )
        omission = replace(omission, doubt=_doubt(cells, rows, question))
    return cells.without(rows, omission)
