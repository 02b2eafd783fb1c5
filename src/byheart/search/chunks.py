"""The rows derived from a memory's text: its chunks with their terms, and their vectors."""

import re
import zlib
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from byheart.embedding.encoder import Encoded, Encoder
from byheart.search.meaning import quantise, token_bits
from byheart.store.database import Store
from byheart.store.memory import MEMORIES, Memory
from byheart.text.chunks import chunk_spans
from byheart.text.glossary import concepts_in
from byheart.text.language import is_english
from byheart.text.size import title_of
from byheart.text.terms import terms_of

TERM_HASH = TOKEN_ID = np.dtype("<u4")
SUBJECT_TERMS = 3
_LABEL = re.compile(r"([^:：\n]{1,30})[:：]")


@dataclass(frozen=True)
class Chunk:
    id: int
    memory_id: str
    text: str
    english: bool


class Vectors(NamedTuple):
    """What one model made of one chunk, as it is stored."""

    model: str
    chunk_id: int
    vector: bytes
    token_ids: bytes
    bits: bytes
    memory_id: str


def hash_terms(terms: Iterable[str]) -> list[int]:
    return [zlib.crc32(term.encode()) for term in terms]


def _passage(content: str, start: int, stop: int) -> str:
    """A later chunk of a document opens with its heading, which says what it is about."""
    heading = f"{title_of(content)}\n" if start and content.startswith("#") else ""
    return heading + content[start:stop]


@MEMORIES.on_save
def _keep_chunks_true(store: Store, before: Memory | None, after: Memory) -> None:
    if before is None or (before.content, before.tags, before.subject) != (
        after.content,
        after.tags,
        after.subject,
    ):
        write_chunks(store, after, keep_vectors=before is not None and before.content == after.content)


def write_chunks(store: Store, memory: Memory, *, keep_vectors: bool = False) -> None:
    """`keep_vectors` is for when the text is as it was."""
    labels = " ".join([*memory.tags, memory.subject or ""])
    subject = _subject_terms(memory)

    def terms(start: int, stop: int) -> bytes:
        text = f"{_passage(memory.content, start, stop)}\n{labels}"
        return _packed([*terms_of(text), *(concept for concept, _ in concepts_in(text))])

    if keep_vectors:
        chunks = store.query("SELECT id, start, stop FROM chunks WHERE memory_id = ?", [memory.id])
        store.execute_many(
            "UPDATE chunks SET subject_terms = ?, terms = ? WHERE id = ?",
            [(subject, terms(start, stop), chunk_id) for chunk_id, start, stop in chunks],
        )
        return
    store.execute("DELETE FROM chunks WHERE memory_id = ?", [memory.id])
    for start, stop in chunk_spans(memory.content):
        text = memory.content[start:stop]
        english, asks = is_english(text), text.rstrip().endswith(("?", "？"))
        store.execute(
            "INSERT INTO chunks (memory_id, start, stop, english, asks, subject_terms, terms)"
            " VALUES (?, ?, ?, ?, ?, ?, ?)",
            [memory.id, start, stop, int(english), int(asks), subject, terms(start, stop)],
        )


def _subject_terms(memory: Memory) -> bytes:
    """Of its subject, or of the label that it opens with, repeated if need be to fill the places."""
    label = _LABEL.match(memory.content)
    terms = terms_of(memory.subject or (label[1] if label else "")) or [""]
    return _packed((terms * SUBJECT_TERMS)[-SUBJECT_TERMS:])


def _packed(terms: list[str]) -> bytes:
    return np.array(hash_terms(terms), TERM_HASH).tobytes()


def read_chunks(store: Store, column: str, keys: Iterable[object]) -> list[Chunk]:
    """By their own `id` or by `memory_id`."""
    with store.reader() as reader:
        sql = (
            f"SELECT id, memory_id, start, stop, english FROM chunks WHERE {column} IN ({{keys}}) ORDER BY id"
        )
        rows = list(reader.rows_in(sql, keys))
        contents: dict[str, str] = dict(
            reader.rows_in("SELECT id, content FROM memories WHERE id IN ({keys})", {r[1] for r in rows})
        )
    return [
        Chunk(chunk_id, memory_id, _passage(contents[memory_id], start, stop), bool(english))
        for chunk_id, memory_id, start, stop, english in rows
    ]


def pack(encoder: Encoder, chunk: Chunk, encoded: Encoded) -> Vectors:
    vector, token_ids = quantise(encoded.vector), np.unique(encoded.token_ids).astype(TOKEN_ID)
    return Vectors(
        encoder.model.key,
        chunk.id,
        vector.tobytes(),
        token_ids.tobytes(),
        token_bits(encoded),
        chunk.memory_id,
    )


def write_vectors(store: Store, made: Collection[Vectors]) -> None:
    """A chunk that was deleted while it was being encoded is passed over."""
    its_chunk = "FROM chunks WHERE id = ? AND memory_id = ? ON CONFLICT DO NOTHING"
    with store.transaction(durable=False):
        store.execute_many(
            f"INSERT INTO vectors SELECT id, ?, ?, ? {its_chunk}",
            [(each.model, each.vector, each.token_ids, each.chunk_id, each.memory_id) for each in made],
        )
        store.execute_many(
            f"INSERT INTO token_vectors SELECT id, ?, ? {its_chunk}",
            [(each.model, each.bits, each.chunk_id, each.memory_id) for each in made],
        )


def read_token_bits(store: Store, model: str, chunk_ids: Iterable[int]) -> dict[int, bytes]:
    sql = "SELECT chunk_id, bits FROM token_vectors WHERE model = ? AND chunk_id IN ({keys})"
    return dict(store.query_in(sql, chunk_ids, [model]))


def delete_vectors_except(store: Store, models: Sequence[str]) -> None:
    for table in ("vectors", "token_vectors"):
        store.execute(f"DELETE FROM {table} WHERE model NOT IN ({','.join('?' * len(models))})", models)
