"""What to ask where a file cannot settle a column, and the options that each answer sets."""

import shlex
from dataclasses import replace

from reading.column import Column
from reading.omission import Mask
from reading.options import DATE_ORDERS, LABEL_CASES, Options
from reading.refusal import Answer, Question, quoted


def _doubt(column: Column, example: str, what: str, answers: list[Answer]) -> Question:
    start = f"Column {quoted(column.name)} has values such as {quoted(example)}"
    return Question(f"{start}, and the file does not show {what}.", answers)


def about_date_order(column: Column, example: str, orders: list[str], options: Options) -> Question:
    answers = [
        Answer(
            DATE_ORDERS[each].capitalize(),
            f"--date-order {each}",
            replace(options, date_order=each),
        )
        for each in orders
    ]
    return _doubt(column, example, "which part is the day", answers)


def about_decimal_mark(
    column: Column, example: str, marks: list[str], options: Options
) -> Question:
    answers = [
        Answer(f"The decimal mark is a {each}", f"--decimal {each}", replace(options, decimal=each))
        for each in marks
    ]
    return _doubt(column, example, "whether that mark is for decimals or thousands", answers)


def about_case(column: Column, pair: tuple[str, str], options: Options) -> Question:
    answers = [
        Answer(label, f"--label-case {each}", replace(options, label_case=each))
        for each, label in LABEL_CASES.items()
    ]
    return _doubt(column, pair[0], f"whether {quoted(pair[1])} is the same label", answers)


def _as_kind(column: Column, kind: str, label: str, options: Options) -> Answer:
    flag = f"--kind {shlex.quote(f'{column.name}={kind}')}"
    return Answer(label, flag, replace(options, kinds=(*options.kinds, (column.name, kind))))


def about_months(column: Column, example: str, options: Options) -> Question:
    return Question(
        f"Column {quoted(column.name)} seems to hold dates, such as {quoted(example)}, in a "
        "language whose months Slopewise cannot read. To fit a trend, write them like 2024-01-31. "
        "Otherwise each is only a label.",
        [_as_kind(column, "category", "Take them as labels", options)],
    )


def about_strays(column: Column, strays: Mask, options: Options) -> Question:
    kind = column.kind.replace("time", "date")
    labels = {kind: f"Leave those {strays.sum():,} rows out", "category": "It is a category"}
    answers = [_as_kind(column, each, label, options) for each, label in labels.items()]
    return Question(
        f"Column {quoted(column.name)} has {strays.sum():,} cells, such as "
        f"{quoted(column.first_cell(strays))}, that are not {column.kind}s like the rest, or are "
        "in another unit.",
        answers,
    )


def about_code(column: Column, value: float, options: Options) -> Question:
    rows = column.values == value
    text, count = min(f"{value:.17g}", repr(value), key=len), int(rows.sum())
    text = column.first_cell(rows) if column.kind == "date" else text
    missing, keep = (*options.missing, text), (*options.keep, text)
    return Question(
        f"Column {quoted(column.name)} has {text} in {count:,} row{'s' * (count > 1)}, far outside "
        "its other values, which may be a code for a missing value.",
        [
            Answer(
                "It means missing",
                f"--missing={shlex.quote(text)}",
                replace(options, missing=missing),
            ),
            Answer(
                "It is a real value", f"--keep={shlex.quote(text)}", replace(options, keep=keep)
            ),
        ],
    )
