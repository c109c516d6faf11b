"""Fit your data: a table of one's own, its exact fit, and the descent towards it."""

from typing import cast

import streamlit as st

from fitting.choices import Choices
from fitting.model import Model, fit
from reading.refusal import Refusal
from reading.table import Table
from ui import fit_reading, fit_source
from ui.fit_choices import choose_model
from ui.fit_descent import current_run, show_descent
from ui.markdown import literal
from ui.tables import show_table
from ui.workspace import workspace
from views import notes, report
from views.equation import equation_of

MANY_ROWS = 100_000


def fit_with_progress(table: Table, choices: Choices) -> Model:
    if len(table.lines) < MANY_ROWS:
        return fit(table, choices)
    try:
        text = f"Fitting all {len(table.lines):,} rows"
        return fit(table, choices, lambda share: progress.progress(share, text))
    finally:
        progress.empty()


def show_coefficients(model: Model) -> None:
    st.code(str(equation_of(model)), language=None, wrap_lines=True)
    plan, run = current_run(model)
    header, *rows = report.term_table(model, plan, run)
    show_table("Coefficients", [header], rows)
    for line in [*report.summary_lines(model, plan, run), *notes.model_notes(model)]:
        st.text(line)


space = workspace()
page = st.container(gap=None)
bar = page.container(horizontal=True, vertical_alignment="bottom")
with bar.container(width=375 if space.source or space.offered else "stretch"):
    fit_source.uploader()
progress, messages = page.empty(), page.container()
with progress, st.spinner("Reading the file"):
    space.read()

source = space.source
if space.offered and space.offered.refusal:
    with messages:
        st.space("xxsmall")
        fit_reading.explain_offer(space.offered.refusal, space.offered)
if source is None:
    fit_source.welcome()
    st.stop()
if source.refusal:
    with bar:
        fit_source.other_data()
    fit_reading.explain(source.refusal, source)
    fit_reading.overrides(source)
    st.stop()

table = cast(Table, source.table)
with bar:
    choices = choose_model(table)
    fit_source.other_data()
if choices.features == ():
    st.info(literal(f"Choose one or more features to predict {choices.target} from."))
    st.stop()
identity = (source.id, source.options, choices)
try:
    model = space.latest("model", identity, lambda: fit_with_progress(table, choices))
except Refusal as refusal:
    fit_reading.explain(refusal, source)
    fit_reading.preview(table, table.omissions)
    fit_reading.overrides(source)
    st.stop()

labels = ["Descent", "Coefficients", "How it was read"]
descent, coefficients, reading = page.tabs(labels, key="fit tab", on_change="rerun")
with descent:
    show_descent(model, identity, source.name)
if coefficients.open:
    with coefficients:
        show_coefficients(model)
if reading.open:
    with reading:
        if source.credit:
            st.caption(source.credit)
        fit_reading.preview(table, model.omissions)
        fit_reading.overrides(source)
