"""Every patch of Streamlit and Starlette, and every use of a name that they do not document.

None of this has a setting or a public call. Read it again before raising either library's bound in
`requirements.txt`. `tests/test_patches.py` says where each part is tested.
"""

import io
from collections.abc import Callable, Sequence
from functools import cache
from importlib.resources import files
from tempfile import SpooledTemporaryFile

import streamlit as st
from starlette import formparsers
from streamlit import config, net_util, runtime
from streamlit.delta_generator import DeltaGenerator
from streamlit.runtime.memory_uploaded_file_manager import MemoryUploadedFileManager
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.state import SessionState
from streamlit.runtime.state.session_state import WStates
from streamlit.runtime.uploaded_file_manager import UploadFileUrlInfo
from streamlit.typing import UploadedFile
from streamlit.web import cli
from streamlit.web.server.server_util import get_url

from slopewise.reading.limits import MOST_BYTES

Container = DeltaGenerator
"""The type of `st.container()` and `st.empty()`."""
OnUploadStart = Callable[[str, str], None]
"""Takes the ids of the session and of the file."""

_remove_stale_widgets = WStates.remove_stale_widgets
_get_upload_urls = MemoryUploadedFileManager.get_upload_urls


# Patches


def apply(on_upload_start: OnUploadStart) -> None:
    _keep_uploads_in_memory()
    _skip_public_address_lookup()
    _avoid_upload_copies()
    _forget_removed_widgets()
    _report_upload_starts(on_upload_start)


def _keep_uploads_in_memory() -> None:
    """Starlette would write any upload over 1 MB to a temporary file."""
    formparsers.MultiPartParser.spool_max_size = 2 * MOST_BYTES


def _skip_public_address_lookup() -> None:
    """Streamlit would ask an outside service for this computer's public address.

    It does so to print the address, and to check a connection from another site.
    """
    net_util.get_external_ip = cache(lambda: None)


class _UncopiedFile(SpooledTemporaryFile[bytes]):
    def read(self, size: int = -1) -> bytes:
        if size < 0 and not self.tell() and isinstance(self._file, io.BytesIO):
            self.seek(0, io.SEEK_END)
            return self._file.getvalue()
        return super().read(size)


def _avoid_upload_copies() -> None:
    """Streamlit would copy a file as it arrives and on each rerun, while all visitors wait."""
    formparsers.SpooledTemporaryFile = _UncopiedFile  # type: ignore[attr-defined,assignment]
    UploadedFile.__deepcopy__ = lambda file, _: file  # type: ignore[attr-defined]


def _forget_removed_widgets() -> None:
    """Streamlit keeps the callback of every widget it has shown, and so the file it refers to."""

    def remove(widgets: WStates, active: frozenset[str], fragments: list[str] | None) -> None:
        _remove_stale_widgets(widgets, active, fragments)
        if not fragments:
            for removed in widgets.widget_metadata.keys() - active:
                del widgets.widget_metadata[removed]

    WStates.remove_stale_widgets = remove  # type: ignore[assignment]


def _report_upload_starts(on_start: OnUploadStart) -> None:
    """An uploader is emptied by its X, and also between two files. This tells the two apart."""

    def get_urls(
        uploads: MemoryUploadedFileManager, session: str, file_names: Sequence[str]
    ) -> list[UploadFileUrlInfo]:
        urls = _get_upload_urls(uploads, session, file_names)
        if urls:
            on_start(session, urls[-1].file_id)
        return urls

    MemoryUploadedFileManager.get_upload_urls = get_urls  # type: ignore[assignment]


# Sessions and their files


def session_id() -> str:
    context = get_script_run_ctx(suppress_warning=True)
    return context.session_id if context else ""


def earlier_session_id() -> str | None:
    """A browser that reconnects names its last session. One that has loaded the page does not."""
    protocols = st.context.headers.get("Sec-WebSocket-Protocol", "").split(",")
    return protocols[2].strip() if len(protocols) > 2 else None


def is_connected(session: str) -> bool:
    return runtime.get_instance().is_active_session(session)


def end_session(session: str) -> None:
    """Also empty it: its widgets refer to its tables, and Streamlit keeps its latest session."""
    server = runtime.get_instance()
    if found := server._session_mgr.get_session_info(session):
        server.close_session(session)
        found.session._session_state = SessionState()
        found.session._fragment_storage.clear()


def release_upload(upload: UploadedFile) -> None:
    """Streamlit would keep the file until the session ends."""
    if context := get_script_run_ctx():
        context.uploaded_file_mgr.remove_file(context.session_id, upload.file_id)  # type: ignore[attr-defined]


# The page in the browser

WATCH_CONNECTION = """
let observer;
function watchConnection(onConnected) {
  const app = document.querySelector("[data-test-connection-state]");
  observer?.disconnect();
  observer = new MutationObserver(() => {
    if (app.dataset.testConnectionState === "CONNECTED") onConnected();
  });
  observer.observe(app, { attributeFilter: ["data-test-connection-state"] });
}
"""
"""JavaScript. Streamlit has no event for a connection that comes back."""


def index_html() -> str:
    """The HTML that Streamlit serves for every page."""
    return (files("streamlit") / "static" / "index.html").read_text("utf-8")


# Starting the server


def run_streamlit(arguments: list[str]) -> None:
    """The `streamlit` command, in this process."""
    cli.main(arguments, prog_name="slopewise")


def has_started() -> bool:
    """Streamlit makes its runtime once it listens on its final port and has loaded the app."""
    return runtime.exists()


def is_set_by_user(option: str) -> bool:
    return config.is_manually_set(option)


def server_url(host: str) -> str:
    """With the scheme, the port and the base path that are in use."""
    return get_url(f"[{host}]" if ":" in host else host)


def network_address() -> str | None:
    """This computer's address on the local network."""
    return net_util.get_internal_ip()
