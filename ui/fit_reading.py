"""What was understood of a file, and the controls that overrule it."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np
import streamlit as st

from reading.column import Column
from reading.dates import written_date
from reading.omission import Omission
from reading.options import DATE_ORDERS, DECIMAL_MARKS, KINDS, LABEL_CASES, SEPARATORS, Options
from reading.records import SAMPLE
from reading.refusal import Question, Refusal
from reading.table import Table
from reading.workbook import is_workbook
from ui import widgets
from ui.markdown import literal
from ui.tables import show_table
from ui.workspace import Source, workspace
from views import notes

AUTOMATIC = "Automatic"
PREVIEW_ROWS, MOST_LINES, MOST_CODES = 8, 200, 100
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


def explain(refusal: Refusal, source: Source) -> None:
    """A refusal, or a question with a button for each answer."""
    if not isinstance(refusal, Question):
        st.error(literal(f"{source.name}: {refusal}"))
        return
    st.warning(literal(str(refusal)))
    with st.container(horizontal=True):
        for answer in refusal.answers:
            st.button(answer.label, on_click=setattr, args=(source, "options", answer.options))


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


def overrides(source: Source) -> None:
    def menu(name: str, label: str, options: Iterable[str], **more: Any) -> None:
        _menu(f"{source.id} {name}", label, options, *_option(source, name), **more)

    with st.container(horizontal=True, vertical_alignment="bottom"):
        if is_workbook(source.data):
            menu("sheet", "Sheet", source.sheets, accept_new_options=not source.sheets)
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
        totals = _option(source, "keep_totals")
        widgets.tick(f"{source.id} totals", "Keep rows that look like totals", *totals)
        st.button(
            "Back to automatic",
            key=f"{source.id} reset",
            on_click=setattr,
            args=(source, "options", Options()),
            disabled=source.options == Options(),
        )


def explain_offer(refusal: Refusal, source: Source) -> None:
    """Why a new file has not taken the place of the old one."""
    with st.container(horizontal=True, vertical_alignment="center"):
        explain(refusal, source)
        with st.popover("Read it another way"):
            overrides(source)
        st.button("Dismiss", on_click=workspace().dismiss_offer)


def _understood(column: Column, row: int) -> str:
    if column.kind in ("text", "empty"):
        return str(column.cells[row].as_py())
    value = column.values[row]
    if np.isnan(value):
        return "(missing)"
    if column.kind == "category":
        return column.levels[int(value)] if column.levels else str(column.cells[row].as_py())
    return written_date(value) if column.kind == "date" else f"{value:.15g}"


def preview(table: Table, omissions: list[Omission]) -> None:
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
    for omission in omissions:
        st.text(notes.omission_note(omission, MOST_LINES))
