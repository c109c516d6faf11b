"""Where a table comes from: an upload, pasted cells or an example. Or a saved model."""

import streamlit as st

from fitting import saved
from reading.limits import MEGABYTE, MOST_PASTED_BYTES
from reading.refusal import Refusal
from ui.examples import EXAMPLES, Example
from ui.markdown import literal
from ui.workspace import PASTED, SavedModel, Source, workspace

REFUSAL = "source refusal"
MOST_KEPT_BYTES = 100_000
"""A browser sends the box's text again with every input, so a long paste does not stay in it."""


def _on_upload(key: str) -> None:
    # The uploader is also empty for a moment between two files, so the table stays.
    upload, space = st.session_state[key], workspace()
    space.offered = None
    space.file_ids += [upload.file_id] if upload else []
    if upload and upload.name.lower().endswith(".json"):
        try:
            space.saved = SavedModel(upload.name, *saved.loads(upload.getvalue()))
        except Refusal as refusal:
            st.session_state[REFUSAL] = f"{upload.name}: {refusal}"
    elif upload:
        space.offer(Source(upload.name, upload.getvalue()))


def close_model() -> None:
    workspace().saved = None
    workspace().dismiss_offer()


def _offer(source: Source) -> None:
    workspace().dismiss_offer()
    workspace().offer(source)


def _on_paste() -> None:
    data = st.session_state["pasted"].encode(errors="replace")
    if len(data) > MOST_KEPT_BYTES:
        st.session_state["pasted"] = ""
    if len(data) > MOST_PASTED_BYTES:
        st.session_state[REFUSAL] = (
            f"The pasted cells are over the limit of {MOST_PASTED_BYTES // MEGABYTE} MB. "
            "Save them as a file, and upload that."
        )
    elif data.strip():
        _offer(Source(PASTED, data))


def _on_example(example: Example) -> None:
    data = example.table().to_csv(index=False).encode()
    _offer(Source(example.title, data, credit=example.credit, choices=example.choices))


def uploader() -> None:
    key = f"upload {workspace().inputs_version}"
    st.file_uploader(
        "A table (CSV, TSV, text or a workbook) or a saved model",
        key=key,
        on_change=_on_upload,
        args=(key,),
        label_visibility="collapsed",
    )


def paste_box() -> None:
    with st.form("paste", border=False):
        st.text_area("Or paste cells from a spreadsheet", key="pasted")
        st.form_submit_button("Fit these cells", on_click=_on_paste)


def example_buttons(with_lessons: bool) -> None:
    for example in EXAMPLES:
        with st.container(border=with_lessons, height="stretch"):
            st.button(example.title, on_click=_on_example, args=(example,), width="stretch")
            if with_lessons:
                st.caption(f"{example.lesson} {example.credit}")


def show_refusal() -> None:
    """Of a saved model or of pasted cells."""
    if message := st.session_state.pop(REFUSAL, None):
        st.error(literal(message))


def mark_address() -> None:
    """The address remembers that a table was open, so that a new visit can say that it is gone."""
    space = workspace()
    if space.source or space.saved:
        st.session_state["had a table"] = True
        if "table" not in st.query_params:
            st.query_params["table"] = "open"
    elif st.session_state.get("had a table"):
        st.query_params.pop("table", None)
    elif "table" in st.query_params:
        st.info(
            "Your table is no longer here: it is kept only in memory, and the page was reloaded or "
            "the server restarted. Please open it again."
        )


def welcome() -> None:
    st.markdown(
        "Drop in a CSV, TSV or text file, or an Excel or OpenDocument workbook, just as you have "
        "it. It stays in memory for this visit, and is never written to disk. A saved model "
        "opens here too."
    )
    paste_box()
    st.markdown("Or start from an example")
    with st.container(horizontal=True):
        example_buttons(with_lessons=True)


def other_data() -> None:
    with st.popover(
        "Other data", key=f"other data {workspace().inputs_version}", on_change="rerun"
    ):
        paste_box()
        example_buttons(with_lessons=False)
        st.button("Close this table", on_click=workspace().close, type="tertiary")
