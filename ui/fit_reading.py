"""What was understood of a file, and the controls that overrule it."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any

import numpy as np
import streamlit as st

from reading.column import Column
from reading.dates import written_date
from reading.header import SAMPLE
from reading.omission import Omission
from reading.options import DATE_ORDERS, DECIMAL_MARKS, KINDS, SEPARATORS, Options
from reading.refusal import Question, Refusal
from reading.table import Table
from reading.workbook import is_workbook
from ui.markdown import literal
from ui.tables import show_table
from ui.workspace import Source, bound
from views import notes

PREVIEW_ROWS, MOST_LINES = 8, 200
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


def _option(source: Source, name: str, shown: Callable[[Any], Any] = lambda v: v) -> dict[str, Any]:
    def change(value: object) -> None:
        changes: dict[str, Any] = {name: tuple(value) if isinstance(value, list) else value}
        source.options = replace(source.options, **changes)

    return bound(f"{source.id} {name}", shown(getattr(source.options, name)), change)


def _kind_controls(source: Source, table: Table) -> None:
    names = [column.name for column in table.columns]
    name = st.selectbox("Column", names, key=f"{source.id} column", width=200)
    kinds = dict(source.options.kinds)

    def change(kind: str | None) -> None:
        changed = tuple((n, k) for n, k in (kinds | {name: kind}).items() if k)
        source.options = replace(source.options, kinds=changed)

    state = bound(f"{source.id} kind", kinds.get(name), change)
    st.selectbox("Read it as", KINDS, None, placeholder="Automatic", width=150, **state)


def overrides(source: Source) -> None:
    def menu(label: str, name: str, values: Iterable[str], **more: Any) -> None:
        state = _option(source, name) | more
        st.selectbox(label, values, None, placeholder="Automatic", width=150, **state)

    options, table = source.options, source.table
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if is_workbook(source.data):
            menu("Sheet", "sheet", source.sheets)
        else:
            known = dict.fromkeys(filter(None, [*ENCODINGS, options.encoding]))
            menu("Encoding", "encoding", list(known), accept_new_options=True)
            menu("Separator", "separator", list(SEPARATORS))
        st.number_input(
            "Header line (0: none)",
            0,
            SAMPLE,
            None,
            placeholder="Automatic",
            width=150,
            **_option(source, "header"),
        )
        menu("Decimal mark", "decimal", list(DECIMAL_MARKS))
        menu("Date order", "date_order", list(DATE_ORDERS), format_func=DATE_ORDERS.get)
        if table:
            _kind_controls(source, table)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        for label, name in [
            ("Values that mean missing", "missing"),
            ("Values that are real", "keep"),
        ]:
            state = _option(source, name, list)
            st.multiselect(
                label,
                getattr(options, name),
                accept_new_options=True,
                placeholder="Type a value",
                width=240,
                **state,
            )
        st.checkbox("Keep rows that look like totals", **_option(source, "keep_totals"))
        st.button(
            "Back to automatic",
            on_click=setattr,
            args=(source, "options", Options()),
            key=f"{source.id} reset",
            disabled=options == Options(),
        )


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
    show_table("The first rows, as they were understood", header, rows)
    for omission in omissions:
        st.text(notes.omission_note(omission, MOST_LINES))
