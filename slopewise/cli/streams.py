"""Standard input, output and error. Any of them may be closed, and an output may be full."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TextIO

from slopewise.reading.refusal import Refusal

BUFFER_BYTES = 2**16
"""Room for the whole of `--help`, since argparse ignores a write that fails."""


def prepare_streams() -> None:
    # Python has None for a closed stream. The null device, opened the wrong way round, fails as a
    # closed stream does, and keeps any other file from being given its number.
    sys.stdin = sys.stdin or os.fdopen(os.open(os.devnull, os.O_WRONLY))
    output = sys.stdout or os.fdopen(os.open(os.devnull, os.O_RDONLY), "w", closefd=False)
    sys.stderr = sys.stderr or os.fdopen(os.open(os.devnull, os.O_WRONLY), "w")
    # Always buffered: with `python -u`, the rest of a write that was cut short is silently lost.
    sys.stdout = os.fdopen(
        output.fileno(), "w", BUFFER_BYTES, output.encoding, errors="replace", closefd=False
    )


def _discard(stream: TextIO) -> None:
    """Python would try again as it exits to write what is left, and fail again."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


@contextmanager
def printing() -> Iterator[None]:
    """All that the block prints is written by its end, or else an error is raised."""
    try:
        try:
            yield
        finally:
            sys.stdout.flush()
    except OSError as error:
        _discard(sys.stdout)
        if isinstance(error, BrokenPipeError):
            raise
        raise Refusal(f"Cannot write all of the output: {error.strerror}.") from None


def tell(message: str, stream: TextIO) -> None:
    """A line that is no part of a result, so the command carries on if it cannot be written."""
    try:
        print(message, file=stream, flush=True)
    except OSError:
        _discard(stream)
