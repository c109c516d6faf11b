"""How long the server keeps each visitor's tables, and how much memory they may all take.

Streamlit forgets a session soon after its connection is lost, and frees its memory at no set time.
So a visitor's tables are held here, and pass to the new session of a browser that comes back.
"""

import asyncio
import gc
import secrets
import threading
import time
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager
from dataclasses import dataclass, field
from typing import Protocol

import pyarrow as pa

from slopewise.dashboard import patches
from slopewise.reading.limits import MEGABYTE
from slopewise.reading.refusal import Refusal

MOST_BYTES = 3000 * MEGABYTE
"""The most memory that all visitors' tables may take together."""
LARGE = 25 * MEGABYTE
KEPT_FOR_SMALL = 300 * MEGABYTE
"""Large tables leave this much, so that a few of them cannot stop a class."""
HOURS_KEPT = 12
SESSION_SECONDS = 120
"""Under `server.disconnectedSessionTTL`, after which a session can no longer be closed."""
CLEAN_UP_SECONDS = 5
SERVER_ID = secrets.token_hex(3)


class NotEnoughMemory(Refusal):
    pass


class Tables(Protocol):
    has_had_table: bool

    @property
    def size(self) -> int: ...

    def drop_runs(self) -> None: ...

    def evict(self) -> None: ...


@dataclass(eq=False)
class Visit:
    tables: Tables
    token: str = field(default_factory=secrets.token_hex)
    """Identifies its page when that sends an input, or says that it was closed."""
    offline_since: float | None = None
    is_closed: bool = False
    was_evicted: bool = False
    awaited_file: str | None = None
    """The id of an upload that has begun."""


_by_session: dict[str, Visit] = {}
_lock = threading.RLock()
_collections_due = 0


def arrive(make: Callable[[], Tables]) -> Visit:
    """The visit of a new session: the one that its browser had before, or else a new one."""
    earlier = patches.earlier_session_id() or ""
    with _lock:
        visit = _by_session.pop(earlier, None) or Visit(make())
        _by_session[patches.session_id()] = visit
    return visit


def of_session(session: str) -> Visit | None:
    return _by_session.get(session)


def with_token(token: str) -> Visit | None:
    for visit in list(_by_session.values()):
        if secrets.compare_digest(visit.token.encode(), token.encode()):
            return visit
    return None


def leave(token: str) -> None:
    with _lock:
        for visit in _by_session.values():
            if visit.token == token:
                visit.is_closed = True


def _held() -> int:
    return sum(visit.tables.size for visit in _by_session.values())


def _memory_message(size: int, most: int, own: int, held: int) -> str:
    needs = f"It needs about {-(-size // MEGABYTE):,} MB of memory"
    if size > most:
        return f"{needs}, and the limit is {most // MEGABYTE:,}. Keep fewer rows or columns."
    if held - own + size <= most:
        return f"{needs}, which leaves none for the table that you have open. Close that first."
    return f"{needs}, and the server is full with other visitors' tables. Try again later."


@contextmanager
def reserving_memory(size: int, instead_of: int) -> Iterator[None]:
    """Let a table grow to this size. If memory is short, offline visitors' tables are closed."""
    with _lock:
        most = MOST_BYTES - KEPT_FOR_SMALL if size > LARGE else MOST_BYTES
        if size > instead_of and (shortfall := _held() - instead_of + size - most) > 0:
            offline = [
                visit for each, visit in _by_session.items() if not patches.is_connected(each)
            ]
            spare = sum(visit.tables.size for visit in offline)
            if spare < shortfall:
                own = _by_session[patches.session_id()].tables.size - instead_of
                raise NotEnoughMemory(
                    _memory_message(size, most, own, _held() - instead_of - spare)
                )
            # The largest go first, so that the fewest visitors lose theirs.
            for visit in sorted(offline, key=lambda each: (not each.is_closed, -each.tables.size)):
                if _held() - instead_of + size <= most:
                    break
                visit.tables.evict()
                visit.was_evicted = True
        yield


def collect_soon(size: int) -> None:
    """Call after releasing this many bytes. Some are only freed once the page has run again."""
    global _collections_due
    if size > LARGE:
        _collections_due = 2


def clean_up(now: float) -> None:
    """End the sessions of offline visitors, and later their visits."""
    for session, visit in list(_by_session.items()):
        if patches.is_connected(session):
            visit.offline_since, visit.was_evicted = None, False
            continue
        visit.offline_since = visit.offline_since or now
        away = now - visit.offline_since
        if visit.is_closed or visit.was_evicted or away >= SESSION_SECONDS:
            patches.end_session(session)
            visit.tables.drop_runs()
        kept = 3600 * HOURS_KEPT if visit.tables.has_had_table else SESSION_SECONDS
        if visit.is_closed or away >= kept:
            del _by_session[session]
            collect_soon(visit.tables.size)


async def _clean_up_regularly() -> None:
    global _collections_due
    while True:
        await asyncio.sleep(CLEAN_UP_SECONDS)
        # This thread serves every visitor, so it does not wait for one who is reserving memory.
        if _lock.acquire(blocking=False):
            try:
                clean_up(time.monotonic())
            finally:
                _lock.release()
        if _collections_due:
            _collections_due -= 1
            gc.collect()
            pa.default_memory_pool().release_unused()


@asynccontextmanager
async def cleaning_up(_: object) -> AsyncIterator[None]:
    task = asyncio.create_task(_clean_up_regularly())
    yield
    task.cancel()
