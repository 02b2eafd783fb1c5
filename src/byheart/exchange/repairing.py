"""Rebuilding everything that is derived from the text."""

from typing import TypedDict

from byheart.core.call import Call
from byheart.core.operation import operation
from byheart.exchange.backups import keep_safe
from byheart.exchange.batches import BATCH, await_vectors, batch
from byheart.graph.notes import POSITION
from byheart.memories.saving import write_fingerprint
from byheart.search.chunks import write_chunks
from byheart.search.indexes import index_of
from byheart.store.database import Store, batched
from byheart.store.memory import MEMORIES
from byheart.store.sqlite import damaged

_ORPHANS = {
    "chunks": "memory_id NOT IN (SELECT id FROM memories)",
    "fingerprints": "memory_id NOT IN (SELECT id FROM memories)",
    "vectors": "chunk_id NOT IN (SELECT id FROM chunks)",
    "token_vectors": "chunk_id NOT IN (SELECT id FROM chunks)",
}


class Repaired(TypedDict):
    repaired: int
    backup: str
    notice: str


@operation("write", atomic=False)
def repair(call: Call) -> Repaired:
    """Back the store up, then rebuild every index from the text. No note is changed."""
    store = call.store
    store.require_file("A repair")
    backup = keep_safe(store, "before-repair")
    store.execute("REINDEX")
    _drop_orphans(store)
    ids = [memory_id for (memory_id,) in store.query("SELECT id FROM memories")]
    for number, some in enumerate(batched(ids, BATCH)):
        call.progress("Rebuilding", number * BATCH, len(ids))
        with batch(store):
            for memory in MEMORIES.get_many(store, some).values():
                write_chunks(store, memory)
                write_fingerprint(store, memory)
    store.set_meta(POSITION, 0)  # the graph reads every note again when it is next used
    index_of(call.app).rebuild()
    [(verdict,)] = store.query("PRAGMA integrity_check(1)")
    if verdict != "ok":
        raise damaged(store.path, verdict)
    return Repaired(repaired=len(ids), backup=str(backup), notice=await_vectors(call))


def _drop_orphans(store: Store) -> None:
    for table, is_orphan in _ORPHANS.items():
        store.execute(f"DELETE FROM {table} WHERE {is_orphan}")
