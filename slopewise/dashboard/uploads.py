"""How an upload gets from Streamlit to the page: as one copy, which only the page then holds."""

import io
from collections.abc import Sequence
from tempfile import SpooledTemporaryFile

import streamlit as st
from starlette import formparsers
from streamlit.runtime.memory_uploaded_file_manager import MemoryUploadedFileManager
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.state.session_state import WStates
from streamlit.runtime.uploaded_file_manager import UploadedFile, UploadFileUrlInfo

from slopewise.dashboard import visits
from slopewise.dashboard.work.source import Source
from slopewise.dashboard.work.workspace import visit

_remove_stale_widgets = WStates.remove_stale_widgets
_upload_urls = MemoryUploadedFileManager.get_upload_urls


class _Received(SpooledTemporaryFile[bytes]):
    def read(self, size: int = -1) -> bytes:
        if size < 0 and not self.tell() and isinstance(self._file, io.BytesIO):
            self.seek(0, io.SEEK_END)
            return self._file.getvalue()
        return super().read(size)


def avoid_copies() -> None:
    """Streamlit would copy a file as it arrives and on each rerun, while all visitors wait."""
    formparsers.SpooledTemporaryFile = _Received  # type: ignore[attr-defined,assignment]
    UploadedFile.__deepcopy__ = lambda file, _: file  # type: ignore[attr-defined]


def _remove_with_callbacks(
    widgets: WStates, active: frozenset[str], fragments: list[str] | None
) -> None:
    _remove_stale_widgets(widgets, active, fragments)
    if not fragments:
        for gone in widgets.widget_metadata.keys() - active:
            del widgets.widget_metadata[gone]


def forget_old_widgets() -> None:
    """Streamlit keeps the callback of every widget it has shown, and so the file it refers to."""
    WStates.remove_stale_widgets = _remove_with_callbacks  # type: ignore[assignment]


def _noted_upload_urls(
    files: MemoryUploadedFileManager, session_id: str, file_names: Sequence[str]
) -> list[UploadFileUrlInfo]:
    urls = _upload_urls(files, session_id, file_names)
    if urls and (found := visits.of_session(session_id)):
        found.awaited_file = urls[-1].file_id
    return urls


def note_beginnings() -> None:
    """An uploader is emptied by its X, and also between two files. This tells the two apart."""
    MemoryUploadedFileManager.get_upload_urls = _noted_upload_urls  # type: ignore[assignment]


def was_removed(key: str) -> bool:
    """Whether the uploader with this key has changed because its X was pressed."""
    if st.session_state[key] is not None:
        return False
    awaited, visit().awaited_file = visit().awaited_file, None
    return awaited is None


def received(key: str) -> Source | None:
    """Take the new file from the uploader with this key. Streamlit would keep it for long."""
    upload, context = st.session_state[key], get_script_run_ctx()
    if not isinstance(upload, UploadedFile) or not context:
        return None
    context.uploaded_file_mgr.remove_file(context.session_id, upload.file_id)  # type: ignore[attr-defined]
    if visit().awaited_file == upload.file_id:
        visit().awaited_file = None
    visits.collect_soon(upload.size)
    file = Source(upload.name, upload.getvalue())
    # Streamlit remembers a widget's last value, even once it has another.
    upload.truncate(0)
    return file
