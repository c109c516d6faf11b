"""Excluding rows and restoring them: picked on a chart, or typed."""

from contextlib import suppress

import numpy as np
import streamlit as st

from slopewise.dashboard import widgets
from slopewise.dashboard.markdown import literal
from slopewise.dashboard.stage import picks_on
from slopewise.dashboard.work.workspace import Source
from slopewise.fitting.analysis import Analysis
from slopewise.fitting.rows import within_spans
from slopewise.reading.omission import Lines, parse_spans, spans_of, written_spans
from slopewise.reading.refusal import Refusal
from slopewise.views.charts.results.diagnostic_charts import Box

BOARD = "diagnostics"
BOX_HEIGHT = 66


def _lines(source: Source, text: object) -> Lines:
    every = source.table.lines if source.table else np.empty(0, dtype=int)
    return every[within_spans(every, parse_spans(str(text)))]


def exclude(source: Source, lines: Lines) -> None:
    source.excluded = np.append(source.excluded, lines)


def _restore(source: Source, lines: Lines) -> None:
    source.excluded = np.setdiff1d(source.excluded, lines)


def take_picks(source: Source, shown: Analysis | None) -> None:
    """A selection with any fitted row in it excludes. One with only excluded rows restores.

    A box takes every row in it, drawn or not, of the analysis that the charts now show.
    """
    picks = picks_on(BOARD)
    box = Box.parse(str(picks.get("box", "")))
    if shown and shown.table is not source.table:
        shown = None
    # A pick on a chart of an earlier table may name lines that this one lacks.
    with suppress(Refusal):
        if picks.get("exclude"):
            exclude(source, _lines(source, picks["exclude"]))
            if shown and box:
                exclude(source, box.lines_to_exclude(shown))
        elif picks.get("restore"):
            _restore(source, _lines(source, picks["restore"]))
            if shown and box:
                _restore(source, box.lines_to_restore(shown))


def controls(source: Source) -> None:
    def change(text: str) -> None:
        try:
            source.excluded = _lines(source, text)
        except Refusal as refusal:
            st.session_state["exclusion refusal"] = str(refusal)

    # Streamlit's placeholder for a box that is still loading is shorter, and the charts would jump.
    with st.container(
        horizontal=True,
        vertical_alignment="bottom",
        width="content",
        height=BOX_HEIGHT,
        border=False,
    ):
        written = written_spans(spans_of(source.excluded))
        widgets.text(
            "excluded",
            "Excluded lines",
            written,
            change,
            placeholder="None",
            help="Type lines as in 4, 12-15.",
            width=200,
        )
        st.button("Restore all", on_click=change, args=("",), disabled=not written)
    if message := st.session_state.pop("exclusion refusal", None):
        st.error(literal(message))
