"""What to ask where a file cannot settle a column, and the options that each answer sets."""

import shlex
from dataclasses import replace

import numpy as np

from slopewise.reading.column import Column
from slopewise.reading.omission import Mask
from slopewise.reading.options import DATE_ORDERS, LABEL_CASES, Options
from slopewise.reading.refusal import Answer, Question, quoted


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


def about_minutes(column: Column, example: str, options: Options) -> Question:
    return Question(
        f"Column {quoted(column.name)} is in minutes and seconds by its name, but has times such "
        f"as {quoted(example)}. A spreadsheet takes a typed 4:30 for hours and minutes: if that "
        "happened, write the times as 0:04:30, or as 4.5.",
        [_as_kind(column, "number", "They are hours, minutes and seconds", options)],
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


def about_codes(column: Column, values: list[float], options: Options) -> Question:
    def written(value: float) -> str:
        if column.kind == "date":
            return column.first_cell(column.values == value)
        return min(f"{value:.17g}", repr(value), key=len)

    texts, count = [*map(written, values)], int(np.isin(column.values, values).sum())
    missing = replace(options, missing=(*options.missing, *texts))
    keep = replace(options, keep=(*options.keep, *texts))
    if len(texts) == 1:
        listed, what, labels = texts[0], "a code", ("It means missing", "It is a real value")
    else:
        listed, what = f"{', '.join(texts[:-1])} and {texts[-1]}", "codes"
        labels = ("They mean missing", "They are real values")
    return Question(
        f"Column {quoted(column.name)} has {listed} in {count:,} {'rows' if count > 1 else 'row'}, "
        f"far outside its other values, which may be {what} for a missing value.",
        [
            Answer(labels[0], " ".join(f"--missing={shlex.quote(t)}" for t in texts), missing),
            Answer(labels[1], " ".join(f"--keep={shlex.quote(t)}" for t in texts), keep),
        ],
    )
