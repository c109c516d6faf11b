"""What was understood of a file, and the controls that override it."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np
import streamlit as st

from slopewise.dashboard import widgets
from slopewise.dashboard.fit.refusals import with_controls
from slopewise.dashboard.markdown import literal
from slopewise.dashboard.patches import Container
from slopewise.dashboard.tables import show_table
from slopewise.dashboard.work.source import Source
from slopewise.dashboard.work.workspace import workspace
from slopewise.reading.column import Column
from slopewise.reading.columns.dates import written_date
from slopewise.reading.files.formats import is_workbook
from slopewise.reading.files.records import SAMPLE
from slopewise.reading.omission import parse_spans, written_spans
from slopewise.reading.options import (
    DATE_ORDERS,
    DECIMAL_MARKS,
    HIDDEN_ROWS,
    KINDS,
    LABEL_CASES,
    SEPARATORS,
    VARIABLES,
    Options,
)
from slopewise.reading.refusal import Question, Refusal
from slopewise.reading.table import Table
from slopewise.views.text import notes

AUTOMATIC = "Automatic"
PREVIEW_ROWS, MOST_CODES = 8, 100
ENCODINGS = [
    "utf-8",
    "utf-16",
    "cp1252",
    "cp1250",
    "cp1251",
    "mac_roman",
    "shift_jis",
    "gbk",
    "cp949",
]


def explain(refusal: Refusal, source: Source) -> Container:
    """A refusal, or a question with a button for each answer. Returns the row of buttons."""
    answers = refusal.answers if isinstance(refusal, Question) else []
    (st.warning if answers else st.error)(literal(f"{source.name}: {with_controls(refusal)}"))
    row = st.container(horizontal=True, vertical_alignment="center")
    for answer in answers:
        key, args = f"{source.id} {answer.flag}", (source, "options", answer.options)
        row.button(literal(answer.label), key, on_click=setattr, args=args)
    return row


def _option(source: Source, name: str) -> tuple[Any, widgets.OnChange]:
    """An option's value, and the function that sets it."""

    def change(value: Any) -> None:
        source.options = replace(source.options, **{name: value})

    return getattr(source.options, name), change


def _menu(
    name: str,
    label: str,
    options: Iterable[str],
    value: str | None,
    on_change: widgets.OnChange,
    **more: Any,
) -> None:
    def change(chosen: str) -> None:
        on_change(None if chosen == AUTOMATIC else chosen)

    widgets.menu(name, label, [AUTOMATIC, *options], value or AUTOMATIC, change, width=150, **more)


def _kind_controls(source: Source, table: Table) -> None:
    names = [column.name for column in table.columns]
    name = st.selectbox("Column", names, key=f"{source.id} column", width=200)
    kinds, set_kinds = _option(source, "kinds")

    def change(kind: str | None) -> None:
        set_kinds(tuple((n, k) for n, k in (dict(kinds) | {name: kind}).items() if k))

    _menu(f"{source.id} kind", "Read it as", KINDS, dict(kinds).get(name), change)


def _sheet_menu(source: Source, place: str) -> None:
    widgets.menu(
        f"{source.id} {place} sheet",
        "Sheet",
        source.sheets,
        source.table.sheet if source.table else source.options.sheet,
        source.open_sheet,
        accept_new_options=not source.sheets,
        placeholder=AUTOMATIC,
        width=150,
    )


def file_menus(source: Source) -> None:
    """For the first screen: the sheet where there are several, and two guesses about the file."""
    if len(source.sheets) > 1:
        _sheet_menu(source, "first")
    if source.table and source.table.is_encoding_guessed:
        widgets.menu(
            f"{source.id} guessed encoding",
            "Encoding (a guess)",
            ENCODINGS,
            source.table.encoding,
            _option(source, "encoding")[1],
            accept_new_options=True,
            width=150,
        )
    if source.table and source.table.is_transposed and not source.options.variables:
        widgets.menu(
            f"{source.id} guessed variables",
            "Variables (a guess)",
            VARIABLES,
            "rows",
            _option(source, "variables")[1],
            format_func=VARIABLES.get,
            width=150,
        )


def _lines_box(source: Source, name: str, label: str) -> None:
    spans, set_spans = _option(source, name)

    def change(text: str) -> None:
        try:
            set_spans(parse_spans(text))
        except Refusal as refusal:
            workspace().message = str(refusal)

    written = written_spans(spans)
    widgets.text(
        f"{source.id} {name}", label, written, change, placeholder="As in 4, 12-15", width=150
    )


def overrides(source: Source) -> None:
    def menu(name: str, label: str, options: Iterable[str], **more: Any) -> None:
        _menu(f"{source.id} {name}", label, options, *_option(source, name), **more)

    with st.container(horizontal=True, vertical_alignment="bottom"):
        if is_workbook(source.data):
            _sheet_menu(source, "overrides")
            menu(
                "hidden_rows",
                "Hidden rows",
                HIDDEN_ROWS,
                format_func=lambda o: HIDDEN_ROWS.get(o, o),
            )
        else:
            menu("encoding", "Encoding", ENCODINGS, accept_new_options=True)
            menu("separator", "Separator", SEPARATORS)
        header = _option(source, "header")
        widgets.whole_number(
            f"{source.id} header",
            "Header line (0: none)",
            (0, SAMPLE),
            *header,
            placeholder=AUTOMATIC,
            width=150,
        )
        menu("variables", "Variables", VARIABLES, format_func=lambda o: VARIABLES.get(o, o))
        menu("decimal", "Decimal mark", DECIMAL_MARKS)
        menu("date_order", "Date order", DATE_ORDERS, format_func=lambda o: DATE_ORDERS.get(o, o))
        menu(
            "label_case", "NY and ny are", LABEL_CASES, format_func=lambda o: LABEL_CASES.get(o, o)
        )
        if source.table:
            _kind_controls(source, source.table)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        for name, label in [
            ("missing", "Values that mean missing"),
            ("keep", "Values that are real"),
        ]:
            widgets.many(
                f"{source.id} {name}",
                label,
                [],
                *_option(source, name),
                accept_new_options=True,
                max_selections=MOST_CODES,
                placeholder="Type a value",
                width=240,
            )
        _lines_box(source, "keep_lines", "Lines that are data")
        _lines_box(source, "skip_lines", "Lines that are not data")
        automatic = Options(sheet=source.options.sheet)
        totals = _option(source, "keep_totals")
        widgets.tick(f"{source.id} totals", "Keep rows that look like totals", *totals)
        st.button(
            "Back to automatic",
            key=f"{source.id} reset",
            on_click=setattr,
            args=(source, "options", automatic),
            disabled=source.options == automatic,
        )


def explain_offer(source: Source) -> None:
    """Why a new file has not taken the place of the old one."""
    space = workspace()
    if not (refusal := source.refusal or source.fit_refusal):
        return
    st.space("xxsmall")
    with explain(refusal, source):
        with st.popover("Read it another way"):
            overrides(source)
        if source.fit_refusal and source.table and len(source.table.columns) > 1:
            st.button("Open it and choose columns", on_click=space.take_offer)
        st.button("Dismiss", on_click=space.dismiss_offer)
        if earlier := space.saved or space.source:
            st.markdown(literal(f"{earlier.name} is still open, below."), width="content")


def _understood(column: Column, row: int) -> str:
    if column.kind in ("text", "empty"):
        return str(column.cells[row].as_py())
    value = column.values[row]
    if np.isnan(value):
        return "(missing)"
    if column.kind == "category":
        return column.levels[int(value)] if column.levels else str(column.cells[row].as_py())
    return written_date(value) if column.kind == "date" else f"{value:.15g}"


def preview(table: Table) -> None:
    st.text(notes.layout_note(table))
    rows = [
        [str(line), *(_understood(column, row) for column in table.columns)]
        for row, line in enumerate(table.lines[:PREVIEW_ROWS])
    ]
    header = [
        ["line", *(c.name for c in table.columns)],
        ["", *map(notes.column_note, table.columns)],
    ]
    show_table("The first rows, as they were understood", header + rows, headers=2)
