"""Reading and writing files, with no input ever lost and no result left half written."""

import os
import shutil
import signal
import sys
import threading
import uuid
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path

from slopewise.reading.limits import MOST_BYTES, check_bytes
from slopewise.reading.refusal import Refusal, quoted

STOP_SIGNALS = [each for each in signal.Signals if each.name in ("SIGINT", "SIGTERM", "SIGHUP")]
"""By name, since Windows has no SIGHUP."""


@contextmanager
def _explaining(verb: str, name: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise Refusal(f"Cannot {verb} {quoted(name)}: {error.strerror}.") from None


def contents(name: str) -> bytes:
    with _explaining("open", name):
        if name == "-":
            return sys.stdin.buffer.read(MOST_BYTES + 1)
        check_bytes(Path(name).stat().st_size)
        with Path(name).open("rb") as file:
            return file.read(MOST_BYTES + 1)


def read_ahead(name: str) -> Callable[[], bytes]:
    """A file is read while the libraries load. The function gives it, once."""
    if name == "-" or not os.path.isfile(name):  # noqa: PTH113
        return partial(contents, name)
    waiting = [ThreadPoolExecutor(1).submit(contents, name)]
    return lambda: waiting.pop().result()


def _destination(name: str) -> Path:
    return Path(os.path.realpath(name))


def check_outputs(outputs: dict[str, str], source: str | None) -> None:
    """`outputs` holds a file's name for each option. A link to the input is the input too."""
    reads = None
    if source is not None:
        with _explaining("open", source):
            reads = os.fstat(0) if source == "-" else Path(source).stat()
    taken: dict[Path, str] = {}
    for option, name in outputs.items():
        path, fault = _destination(name), ""
        with _explaining("write", name):
            if reads and path.exists() and os.path.samestat(path.stat(), reads):
                fault = "is the table that is being read"
            elif name == "-" or (path.exists() and not path.is_file()):
                fault = "is not an ordinary file"
            elif path.suffix.lower() in (".xlsx", ".xls", ".ods"):
                fault = "is a workbook's name, and no export is a workbook"
            elif not path.parent.is_dir():
                fault = "is in no folder that exists"
            elif path.exists() and not os.access(path, os.W_OK):
                fault = "is read-only"
            elif taken.setdefault(path, option) != option:
                fault = f"is also the file for {quoted(taken[path])}"
        if fault:
            raise Refusal(f"{quoted(name)} {fault}. Choose another name.", f"--{option}")


@contextmanager
def _cleaning_up(clean_up: Callable[[], None]) -> Iterator[None]:
    """Like `finally`, but also before a signal ends the process. One that is ignored stays so."""

    def stop(number: int, _: object) -> None:
        clean_up()
        signal.signal(number, signal.SIG_DFL)
        signal.raise_signal(number)

    fatal = [each for each in STOP_SIGNALS if signal.getsignal(each) is signal.SIG_DFL]
    if threading.current_thread() is not threading.main_thread():
        # Python lets no other thread handle a signal.
        fatal = []
    for each in fatal:
        signal.signal(each, stop)
    try:
        yield
    finally:
        clean_up()
        for each in fatal:
            signal.signal(each, signal.SIG_DFL)


def write_whole(files: Iterable[tuple[str, bytes]]) -> None:
    """Each is written beside its place, and moved there only once all have been written."""
    drafts: dict[str, Path] = {}

    def remove_drafts() -> None:
        for path in drafts.values():
            with suppress(OSError):
                path.unlink()

    with _cleaning_up(remove_drafts):
        for name, content in files:
            with _explaining("write", name):
                drafts[name] = _destination(name).with_name(f".{uuid.uuid4().hex}.part")
                with drafts[name].open("xb") as draft:
                    with suppress(FileNotFoundError):
                        shutil.copymode(name, drafts[name])
                    draft.write(content)
        for name, path in drafts.items():
            with _explaining("write", name):
                path.replace(_destination(name))
