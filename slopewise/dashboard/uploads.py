"""How an upload gets from Streamlit to the page: as one copy, which only the page then holds."""

import streamlit as st
from streamlit.typing import UploadedFile

from slopewise.dashboard import patches, visits
from slopewise.dashboard.work.source import Source
from slopewise.dashboard.work.workspace import visit


def note_upload_start(session: str, file_id: str) -> None:
    if found := visits.of_session(session):
        found.awaited_file = file_id


def was_removed(key: str) -> bool:
    """Whether the uploader with this key has changed because its X was pressed."""
    if st.session_state[key] is not None:
        return False
    awaited, visit().awaited_file = visit().awaited_file, None
    return awaited is None


def received(key: str) -> Source | None:
    """Take the new file from the uploader with this key, so that Streamlit no longer holds it."""
    upload = st.session_state[key]
    if not isinstance(upload, UploadedFile):
        return None
    patches.release_upload(upload)
    if visit().awaited_file == upload.file_id:
        visit().awaited_file = None
    visits.collect_soon(upload.size)
    file = Source(upload.name, upload.getvalue())
    # Streamlit remembers a widget's last value, even once it has another.
    upload.truncate(0)
    return file
