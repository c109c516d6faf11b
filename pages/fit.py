"""Fit your data: a table of one's own, its exact fit, and the descent towards it."""

from collections.abc import Callable
from dataclasses import replace
from typing import cast

import streamlit as st

from fitting.analysis import Analysis
from fitting.choices import Choices
from fitting.model import Model
from fitting.solve import fit
from reading.omission import spans_of
from reading.refusal import Refusal
from reading.table import Table
from ui import fit_exclusions, fit_holdout, fit_reading, fit_source
from ui.fit_choices import choose_model
from ui.fit_coefficients import show_coefficients
from ui.fit_descent import show_descent
from ui.fit_diagnostics import show_diagnostics
from ui.fit_export import show_exports
from ui.fit_predict import show_predict, show_saved
from ui.markdown import literal
from ui.workspace import Source, workspace

MANY_ROWS = 100_000


def fit_with_progress(table: Table, choices: Choices) -> Model:
    if len(table.lines) < MANY_ROWS:
        return fit(table, choices)
    try:
        text = f"Fitting all {len(table.lines):,} rows"
        return fit(table, choices, lambda share: progress.progress(share, text))
    finally:
        progress.empty()


def show_reading(source: Source, table: Table, model: Model) -> None:
    if source.credit:
        st.caption(source.credit)
    fit_reading.preview(table, model.omissions)
    fit_reading.overrides(source)


space = workspace()
page = st.container(gap=None)
bar = page.container(horizontal=True, vertical_alignment="bottom")
with bar.container(width=375 if space.source or space.offered or space.saved else "stretch"):
    fit_source.uploader()
progress, messages = page.empty(), page.container()
with progress, st.spinner("Reading the file"):
    space.read()

if space.offered and space.offered.refusal:
    with messages:
        st.space("xxsmall")
        fit_reading.explain_offer(space.offered.refusal, space.offered)
with messages:
    fit_source.show_refusal()
    fit_source.mark_address()
if space.saved:
    bar.button("Close this model", on_click=fit_source.close_model)
    show_saved(space.saved)
    st.stop()
if space.source is None:
    fit_source.welcome()
    st.stop()
source = space.source
if source.refusal:
    space.forget_fit()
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
    space.forget_fit()
    st.info(literal(f"Choose one or more features to predict {choices.target} from."))
    st.stop()
fit_exclusions.take_picks(source, space.last("analysis"))
choices = replace(choices, excluded=spans_of(source.excluded))
identity = (source.id, source.options, choices)
try:
    model = space.latest("model", identity, lambda: fit_with_progress(table, choices))
except Refusal as refusal:
    space.forget_fit()
    fit_reading.explain(refusal, source)
    if choices.excluded:
        fit_exclusions.controls(source)
    if choices.holdout:
        fit_holdout.controls()
    fit_reading.preview(table, table.omissions)
    fit_reading.overrides(source)
    st.stop()

view = (*identity, space.confidence)
analysis = space.latest("analysis", view, lambda: Analysis(table, model, space.confidence))
tabs: dict[str, Callable[[], None]] = {
    "Descent": lambda: show_descent(analysis, view, source.name),
    "Coefficients": lambda: show_coefficients(analysis, view),
    "Diagnostics": lambda: show_diagnostics(analysis, view, source, choices),
    "Hold-out": lambda: fit_holdout.show_holdout(analysis, view),
    "Predict": lambda: show_predict(analysis, view),
    "Export": lambda: show_exports(analysis, source.name),
    "How it was read": lambda: show_reading(source, table, model),
}
for tab, show in zip(
    page.tabs(list(tabs), key="fit tab", on_change="rerun"), tabs.values(), strict=True
):
    if tab.open:
        with tab:
            show()
