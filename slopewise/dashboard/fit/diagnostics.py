"""The Diagnostics tab: the findings, and the charts on which rows are excluded."""

from contextlib import suppress
from dataclasses import replace

import streamlit as st

from slopewise.dashboard.fit import exclusions
from slopewise.dashboard.fit.coefficients import set_confidence
from slopewise.dashboard.markdown import literal
from slopewise.dashboard.stage import show_board
from slopewise.dashboard.tables import show_table
from slopewise.dashboard.work.workspace import Source, workspace
from slopewise.fitting.analysis import Analysis
from slopewise.fitting.choices import MOST_DEGREE, Choices
from slopewise.fitting.diagnostics.findings import Kind
from slopewise.fitting.solve import fit
from slopewise.reading.omission import line_list
from slopewise.reading.refusal import Refusal
from slopewise.views.charts.results.diagnostic_charts import diagnostic_charts, pickable
from slopewise.views.text import notes, tables
from slopewise.views.text.equation import equation_of
from slopewise.views.text.findings import Advice, advice_on, all_clear, held_out_note


def _next_step_button(advice: Advice, analysis: Analysis, source: Source) -> None:
    """A button for the next step, where the page can take it."""
    model, finding, space = analysis.model, advice.finding, workspace()
    if finding.kind == Kind.CURVE and finding.names and space.choices.degree < MOST_DEGREE:
        degree = space.choices.degree + 1
        st.button(f"Try degree {degree}", on_click=lambda: space.choose(degree=degree))
    elif finding.kind == Kind.SPREAD and not analysis.confidence.robust:
        st.button("Use robust errors", on_click=lambda: set_confidence(robust=True))
    elif finding.rows and finding.p_value is not None:
        label = f"Exclude {line_list(advice.lines)}"
        st.button(label, on_click=exclusions.exclude, args=(source, advice.lines))
    elif finding.kind == Kind.OVERLAP:
        others = tuple(each.name for each in model.features if each.name != finding.names[0])
        st.button(
            literal(f"Leave out {finding.names[0]}"),
            on_click=lambda: space.choose(target=model.target, features=others),
        )


def show_advice(advice: Advice, analysis: Analysis, source: Source) -> None:
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        words = literal(f"{advice.evidence} {advice.next_step}")
        st.markdown(f":orange[**{advice.title}.**] {words}", width="stretch")
        _next_step_button(advice, analysis, source)


def _fit_lines(analysis: Analysis, source: Source, choices: Choices) -> str:
    """The fit, and under it what it would be with no row excluded."""
    models = {"Now": analysis.model}
    if len(analysis.model.excluded):
        with suppress(Refusal):
            whole = replace(choices, excluded=())
            models["With every row"] = workspace().latest(
                "whole", (source.id, source.options, whole), lambda: fit(analysis.table, whole)
            )
    lines = []
    for name, model in models.items():
        label = f"{name}:".ljust(16) if len(models) > 1 else ""
        quality = f"{notes.r_squared_label(model)} {model.r_squared:.4f}, {len(model.used):,} rows"
        lines.append(f"{label}{equation_of(model).formula}   ({quality})")
    return "\n".join(lines)


def show_diagnostics(
    analysis: Analysis, identity: object, source: Source, choices: Choices
) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.code(_fit_lines(analysis, source, choices), language=None, wrap_lines=True)
        with st.container(width="content"):
            exclusions.controls(source)
    with st.container(gap="xsmall"):
        for advice in (found := advice_on(analysis)):
            show_advice(advice, analysis, source)
        if not found:
            st.markdown(all_clear(analysis))
        st.caption(
            f"{held_out_note(analysis)} Click a point, or drag across several, to exclude them. "
            "Pick a cross to restore it."
        )
    show_board(exclusions.BOARD, identity, lambda: list(map(pickable, diagnostic_charts(analysis))))
    show_table("Variance inflation", tables.inflation_table(analysis), has_prose=True)
