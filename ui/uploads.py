"""What uploads may cost a server that a whole class shares."""

import gc
import io
import threading
import weakref
from tempfile import SpooledTemporaryFile

from starlette import formparsers
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.uploaded_file_manager import UploadedFile

from reading.limits import MEGABYTE
from reading.refusal import Refusal

MOST_HELD_BYTES = 600 * MEGABYTE
"""Of all visitors' files together. A table in memory is about five times its file."""
LARGE = 5 * MEGABYTE
ONE_LARGE_READING = threading.Lock()
"""Reading takes more memory still, for a moment, so large files take turns."""

_held: weakref.WeakKeyDictionary[object, int] = weakref.WeakKeyDictionary()
_holding = threading.Lock()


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


def _held_by_others(owner: object) -> int:
    return sum(size for key, size in _held.items() if key is not owner)


def hold(owner: object, size: int) -> None:
    """Count a file for as long as its owner lives. A small one is never turned away."""
    with _holding:
        if size > LARGE and _held_by_others(owner) + size > MOST_HELD_BYTES:
            # A table that its visitor has left may be waiting for the collector, which is slow.
            gc.collect()
            if (others := _held_by_others(owner)) + size > MOST_HELD_BYTES:
                raise Refusal(
                    f"The server holds {others // MEGABYTE} MB of tables, and has room for "
                    f"{MOST_HELD_BYTES // MEGABYTE}. Close a table, or try again later."
                )
        _held[owner] = size


def forget(file_ids: list[str]) -> None:
    """Streamlit keeps a file until its visit ends, even when its uploader has left the page."""
    if context := get_script_run_ctx():
        for file_id in file_ids:
            context.uploaded_file_mgr.remove_file(context.session_id, file_id)  # type: ignore[attr-defined]
