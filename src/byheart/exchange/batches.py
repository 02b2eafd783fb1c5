"""What long writes share: short transactions, names that a second run finds again, and their vectors."""

import hashlib
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from byheart.core.call import Call
from byheart.search.embedder import Embedder
from byheart.store.database import Store

BATCH = 100
AWAITED_NOTES = 1000
AWAITED_SECONDS = 120
POLL_SECONDS = 0.05


class _Rehearsed(Exception):
    pass


@contextmanager
def batch(store: Store, *, dry_run: bool = False) -> Iterator[None]:
    """One transaction. A dry run does the same work and undoes it, so it reports what would happen."""
    with suppress(_Rehearsed), store.transaction():
        yield
        if dry_run:
            raise _Rehearsed
    time.sleep(0.001)  # the lock is not fair: let a waiting writer take it


def derived_id(*parts: object) -> str:
    return hashlib.blake2b(ascii(parts).encode(), digest_size=8).hexdigest()


def await_vectors(call: Call) -> str:
    """Wait until new notes can be found by meaning, unless that would take long. Returns what to tell."""
    embedder = call.app.service(Embedder)
    embedder.wake()
    total, deadline = embedder.pending(), time.monotonic() + AWAITED_SECONDS
    if 0 < total <= AWAITED_NOTES and embedder.lineup():
        while (pending := embedder.pending()) and not embedder.problem and time.monotonic() < deadline:
            call.progress("Embedding", total - pending, total)
            time.sleep(POLL_SECONDS)
    return embedder.caveat()
