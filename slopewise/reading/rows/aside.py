"""Setting rows aside. The user's word on a line comes before any sign in the file."""

from dataclasses import replace

import numpy as np

from slopewise.reading.files.cells import Cells
from slopewise.reading.omission import (
    Doubt,
    Lines,
    Mask,
    Omission,
    in_spans,
    line_list,
    spans_of,
    written_spans,
)
from slopewise.reading.options import HIDDEN_ROWS, Options
from slopewise.reading.refusal import Answer, Question

MOST_LISTED = 50


def _flag_text(lines: Lines) -> str:
    return written_spans(spans_of(lines)).replace(" ", "")


def skipping(lines: Lines, label: str, options: Options) -> Answer:
    chosen = replace(options, skip_lines=(*options.skip_lines, *spans_of(lines)))
    return Answer(label, f"--skip-lines {_flag_text(lines)}", chosen)


def _keeping(lines: Lines, label: str, options: Options) -> Answer:
    chosen = replace(options, keep_lines=(*options.keep_lines, *spans_of(lines)))
    return Answer(label, f"--keep-lines {_flag_text(lines)}", chosen)


def with_question(cells: Cells, rows: Mask, reason: str, question: Question) -> Cells:
    """The rows are set aside for now. A fit that could use one of them will ask."""
    places = np.flatnonzero(rows).tolist()
    doubt = Doubt(question, [*map(cells.row, places)] if len(places) <= MOST_LISTED else None)
    return cells.without(rows, Omission(reason, cells.lines[rows], can_keep=True, doubt=doubt))


def set_aside(
    cells: Cells,
    rows: Mask,
    reason: str,
    options: Options,
    was_data: bool = False,
    is_footnote: bool = False,
) -> Cells:
    rows = rows & ~in_spans(cells.lines, options.keep_lines)
    omission = Omission(reason, cells.lines[rows], was_data, can_keep=True, is_footnote=is_footnote)
    return cells.without(rows, omission)


def set_aside_in_doubt(cells: Cells, rows: Mask, sign: str, options: Options) -> Cells:
    """For rows with only one sign of being no data."""
    rows = rows & ~in_spans(cells.lines, options.keep_lines)
    if not rows.any():
        return cells
    lines = cells.lines[rows]
    them = "them" if len(lines) > 1 else "it"
    answers = [
        skipping(lines, f"Leave {them} out", options),
        _keeping(lines, f"Fit {them} too", options),
    ]
    message = f"{line_list(lines).capitalize()} may not be data: {sign}."
    return with_question(cells, rows, sign, Question(message, answers))


def without_skipped(cells: Cells, options: Options) -> Cells:
    rows = in_spans(cells.lines, options.skip_lines)
    return cells.without(rows, Omission("marked as not data", cells.lines[rows]))


def without_hidden(cells: Cells, hidden_lines: Lines, options: Options) -> Cells:
    rows = np.isin(cells.lines, hidden_lines) & ~in_spans(cells.lines, options.keep_lines)
    if options.hidden_rows == "keep" or not rows.any():
        return cells
    reason = "hidden in the sheet"
    if options.hidden_rows == "skip":
        return set_aside(cells, rows, reason, options, was_data=True)
    question = Question(
        f"The sheet has hidden or filtered rows, on {line_list(cells.lines[rows])}.",
        [
            Answer(label, f"--hidden-rows {each}", replace(options, hidden_rows=each))
            for each, label in HIDDEN_ROWS.items()
        ],
    )
    return with_question(cells, rows, reason, question)
