"""Whether everything that is derived from the text of a store agrees with that text."""

import random
import sqlite3
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.ours import Ours
from benchmarks.system import Server
from byheart import Byheart
from byheart.embedding.catalog import find
from byheart.embedding.encoder import Encoder
from byheart.memories.saving import write_fingerprint
from byheart.search.chunks import read_chunks, write_chunks
from byheart.search.lineup import models_for
from byheart.search.meaning import quantise
from byheart.search.space import cosines
from byheart.store.database import STORE_FILE, Store
from byheart.store.memory import IS_NOTE, MEMORIES

SAMPLED = 200
PAGE = 500
_DERIVED = {
    "chunks and terms": "SELECT memory_id, start, stop, english, asks, subject_terms, terms FROM chunks",
    "fingerprints": "SELECT * FROM fingerprints",
}
_MUST_BE_EMPTY = {
    "the file is damaged": "SELECT * FROM pragma_integrity_check WHERE integrity_check != 'ok'",
    "rows have lost their owner": "PRAGMA foreign_key_check",
    "notes are not in their history": (
        "SELECT id, version FROM memories EXCEPT SELECT entity_id, version FROM versions"
    ),
    "notes are not in the change log": (
        "SELECT id, version FROM memories EXCEPT SELECT entity_id, version FROM changes"
    ),
    "vectors lack their token vectors": (
        "SELECT chunk_id, model FROM vectors EXCEPT SELECT chunk_id, model FROM token_vectors"
    ),
}


def disagreements(byheart: Ours, server: Server) -> list[str]:
    """Of a running daemon to which nobody is writing. A copy of its store is rebuilt and compared."""
    byheart.settle(server.store)
    with TemporaryDirectory() as folder, Byheart(byheart.project, home=server.store) as memory:
        path = Path(folder, STORE_FILE)
        with (
            closing(sqlite3.connect(server.store / STORE_FILE)) as live,
            closing(sqlite3.connect(path)) as copy,
        ):
            live.backup(copy)
        with closing(Store(path)) as store:
            return [
                *(
                    f"{fault}: {rows[:3]}"
                    for fault, sql in _MUST_BE_EMPTY.items()
                    if (rows := store.query(sql))
                ),
                *_vector_faults(store, memory.daemon_status()["model"], byheart.model_dir),
                *_index_faults(store, memory),
                *_faults_found_by_rebuilding(store),
            ]


def _vector_faults(store: Store, model_name: str, model_dir: Path) -> Iterator[str]:
    """Every chunk has the vectors of the models in use and no others. A sample is encoded again."""
    chunks = read_chunks(store, "id", [key for (key,) in store.query("SELECT id FROM chunks")])
    models = models_for(find(model_name))
    if strays := {key for (key,) in store.query("SELECT model FROM vectors")} - {each.key for each in models}:
        yield f"there are vectors of other models: {strays}"
    for model, its in zip(models, (chunks, [each for each in chunks if each.english]), strict=False):
        stored = dict(store.query("SELECT chunk_id, vector FROM vectors WHERE model = ?", [model.key]))
        if lacking := [each for each in its if each.id not in stored]:
            yield f"{len(lacking)} chunks lack a vector of {model.name}"
            continue
        sample = random.Random(0).sample(its, min(SAMPLED, len(its)))
        encoded = Encoder(model, model_dir).encode([each.text for each in sample])
        for chunk, again in zip(sample, encoded, strict=True):
            if cosines(np.frombuffer(stored[chunk.id], np.int8)[None], quantise(again.vector)[None]) < 0.999:
                yield f"the vector of {chunk.memory_id} is not that of its text"


def _index_faults(store: Store, memory: Byheart) -> Iterator[str]:
    """The index in memory lists just the live notes, and finds each of a sample by its own text."""
    live = dict(store.query(f"SELECT id, content FROM memories WHERE state = 'live' AND {IS_NOTE}"))
    listed = [
        each
        for offset in range(0, len(live) + 1, PAGE)
        for each in memory.recall(scope="everywhere", top_k=PAGE, offset=offset, brief=True)["memories"]
    ]
    if sorted(each["id"] for each in listed) != sorted(live):
        yield f"the index lists {len(listed)} notes, which are not the store's {len(live)}"
    for key in random.Random(0).sample(sorted(live), min(SAMPLED, len(live))):
        hits = memory.recall(live[key], scope="everywhere", top_k=50, brief=True)["memories"]
        if key not in [each["id"] for each in hits]:
            yield f"{key} is not found by its own text"


def _faults_found_by_rebuilding(store: Store) -> Iterator[str]:
    before = {name: sorted(store.query(sql)) for name, sql in _DERIVED.items()}
    with store.transaction():
        for each in MEMORIES.select(store):
            write_chunks(store, each)
            write_fingerprint(store, each)
    for name, sql in _DERIVED.items():
        if sorted(store.query(sql)) != before[name]:
            yield f"the {name} are not those of the text"
