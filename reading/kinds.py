"""Typing a table's columns. What one leaves open, the rest of the file or the user settles."""

import re
from collections.abc import Set
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from core.threads import in_threads
from reading import dates, questions
from reading.column import Column
from reading.gaps import is_gap, looks_like_code, suspect_code, suspect_date
from reading.labels import code_labels, doubtful_pair
from reading.limits import MOST_LEVELS
from reading.options import DATE_ORDERS, DECIMAL_MARKS, LABEL_CASES, Options
from reading.survey import Survey, survey

DATE_NAME = re.compile(r"(?i)(\b|_)((?P<date>date|datum|fecha)|month|monat|mois|mes|period)(\b|_)")
UNSETTLED, SERIAL_DAYS = "unsettled", "a spreadsheet's day numbers"
STRAY_SHARE = 0.05
"""Up to this share of a column's cells, or one, may be unreadable. Past it, the user is asked."""


@dataclass(frozen=True)
class Context:
    """What is known beyond one column."""

    options: Options
    separator: str
    shown: set[str]
    """The decimal marks and date orders that some cell of the file must have."""
    gap_words: set[str]


def _numbers_in(texts: tuple[str, ...]) -> list[float]:
    surveys = (survey(pa.array([text.strip()]), "number") for text in texts)
    return [float(next(iter(each.readings.values()))[0]) for each in surveys if each.readings]


def _decimal_mark(found: Survey, context: Context) -> str | None:
    """For cells such as 1,234, going by the column, then the file, then the separator."""
    evidence = found.shows or context.shown & set(DECIMAL_MARKS)
    if len(evidence) == 1:
        return next(iter(evidence))
    if evidence or context.separator == "semicolon":
        return None
    if "," in found.doubtful:
        return "point" if context.separator == "comma" else None
    # 850 beside 1.200 and 1.450 looks more like thousands than like decimals.
    as_point, as_comma = np.abs(found.readings["point"]), np.abs(found.readings["comma"])
    is_whole = as_point == as_comma
    is_suspect = (as_point[is_whole] >= 100).any() and (as_point[~is_whole] < 100).any()
    return None if is_suspect else "point"


def _way(found: Survey, context: Context) -> str | None:
    """Which of a column's readings is right, if anything says."""
    if len(found.readings) == 1:
        return next(iter(found.readings))
    if found.kind == "number":
        return context.options.decimal or _decimal_mark(found, context)
    orders = {context.options.date_order or ""} - {""} or context.shown & set(DATE_ORDERS)
    return orders.pop() if len(orders) == 1 and orders <= set(found.readings) else None


def _style(found: Survey, way: str) -> str:
    if found.kind != "number":
        return DATE_ORDERS.get(way, "")
    marks = [f"decimal {mark}" for mark in sorted({way, *found.shows} - {""})]
    return ", ".join(filter(None, [*marks, found.unit and f"in {found.unit}"]))


def _as_dates(column: Column, is_wanted: bool) -> Column | None:
    """Numbers that are dates. A spreadsheet's count of days has 45322 for 31 January 2024."""
    values, name = column.values, DATE_NAME.search(column.name)
    if (days := dates.compact_days(values, is_wanted or bool(name))) is not None:
        return replace(column, kind="date", values=days, style="written as a number")
    if is_wanted or (name and name["date"] and not ((values < 20_000) | (values > 60_000)).any()):
        days = dates.spreadsheet_days(values)
        return replace(column, kind="date", values=days, style=SERIAL_DAYS)
    return None


def _as_values(column: Column, found: Survey, wanted: str | None, context: Context) -> Column:
    options, ways, way = context.options, list(found.readings), _way(found, context)
    values = found.readings[ways[0] if way is None else way]
    unreadable = np.isnan(values) & ~found.gaps
    if options.missing and found.kind == "number":
        values = np.where(np.isin(values, _numbers_in(options.missing)), np.nan, values)
    column = replace(column, kind=found.kind, values=values, unreadable=unreadable)
    if way is None:
        ask = questions.about_date_order if found.kind == "date" else questions.about_decimal_mark
        return replace(column, style=UNSETTLED, question=ask(column, found.doubtful, ways, options))
    if wanted is None and np.count_nonzero(unreadable) > max(1, STRAY_SHARE * len(values)):
        return replace(column, question=questions.about_strays(column, unreadable, options))
    may_be_dates = found.kind == "number" and wanted != "number"
    as_dates = _as_dates(column, wanted == "date") if may_be_dates else None
    shown = next(iter(found.shows)) if len(found.shows) == 1 else ""
    return as_dates or replace(column, style=_style(found, way), way=way or shown, unit=found.unit)


def _as_labels(column: Column, wanted: str | None, context: Context) -> Column:
    options = context.options
    values, levels, count = code_labels(column.cells, context.gap_words, options.label_case)
    if not options.label_case and (pair := doubtful_pair(levels)):
        column = replace(column, question=questions.about_case(column, pair, options))
    first = [] if wanted else [cell for cell in column.cells[:50].to_pylist() if not is_gap(cell)]
    unread = next((cell for cell in first if not dates.date_form(cell)), None)
    if unread and all(map(dates.SPELT_OUT.fullmatch, first)):
        column = replace(column, question=questions.about_months(column, unread, options))
    is_free_text = count > MOST_LEVELS or count > max(len(values) / 2, 2)
    kind = "empty" if not count else "text" if is_free_text and not wanted else "category"
    way = options.label_case or ""
    return replace(column, kind=kind, values=values, levels=levels, level_count=count, way=way)


def _with_code_questions(columns: list[Column], options: Options) -> list[Column]:
    """A code that shows in one column is suspect in any other that has it at an end."""
    kept = _numbers_in(options.keep)
    numeric = [each for each in columns if each.kind == "number" and not each.lacking.all()]
    own = dict(zip(numeric, in_threads(partial(suspect_code, kept=kept), numeric), strict=True))
    codes = {code for code in own.values() if code and looks_like_code(code) and abs(code) >= 100}
    asked = {}
    for column in numeric:
        suspect = own[column] or min(codes & set(column.ends), default=None)
        if suspect and not column.question:
            asked[column] = replace(column, question=questions.about_code(column, suspect, options))
    for column in (each for each in columns if each.kind == "date" and not each.question):
        if (day := suspect_date(column, options.keep)) is not None:
            asked[column] = replace(column, question=questions.about_code(column, day, options))
    return [asked.get(each, each) for each in columns]


def type_columns(
    untyped: list[Column],
    wanted: dict[int, str],
    separator: str,
    options: Options,
    habits: Set[str] = frozenset(),
) -> list[Column]:
    """`wanted` holds the kinds that the user has given, by position.

    `habits` are the ways of an earlier file, for where this one shows none.
    """
    if not options.label_case:
        options = replace(options, label_case=min(habits & set(LABEL_CASES), default=None))
    if options.missing:
        marks = pa.array([text.strip() for text in options.missing])
        untyped = [
            replace(c, cells=pc.if_else(pc.is_in(c.cells, marks), "", c.cells)) for c in untyped
        ]
    surveys = list(in_threads(lambda each: survey(each.cells, wanted.get(each.position)), untyped))
    shown = {way for found in surveys for way in found.shows}
    for ways in (set(DECIMAL_MARKS), set(DATE_ORDERS)):
        shown |= set() if shown & ways else ways & habits
    context = Context(
        options,
        separator,
        shown=shown,
        gap_words={word for found in surveys for word in found.gap_words} - set(options.keep),
    )

    def typed(index: int) -> Column:
        column, found = untyped[index], surveys[index]
        kind = wanted.get(column.position)
        if found.readings:
            return _as_values(column, found, kind, context)
        return _as_labels(column, kind, context)

    return _with_code_questions(list(in_threads(typed, range(len(untyped)))), options)
