"""Finding a search's candidates on the server, by PostgreSQL's full-text search and pgvector."""

import json
import sys
import threading
import time
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from byheart.embedding.encoder import Encoded, Encoder
from byheart.search.arrays import Scores, best
from byheart.search.chunks import hash_terms
from byheart.search.filter import Filter
from byheart.search.keywords import Words
from byheart.search.meaning import quantise
from byheart.search.shelf import Shelf
from byheart.search.space import cosines
from byheart.store.database import Reader, Store
from byheart.store.postgres.link import without_nul

SAMPLED = 3_000
POSTINGS_READ = 4_000
NEAR_BY_SIGNS = 5  # so many are fetched by their signs for each that is kept by its whole vector
NEAREST = 12
_FIELD = "FROM field(?, (SELECT audiences()))"


class Shortlist(Shelf):
    """A search's candidates, and what is known of the field that they came from."""

    def __init__(self, sample: Shelf, size: int, holders: Mapping[int, int]) -> None:
        super().__init__(sample.models)
        self._sample, self._size, self._holders = sample, size, holders

    def field_size(self, held: int) -> int:
        return max(held, self._size, *self._holders.values())

    def chunks_with(self, terms: Sequence[int], held: NDArray[np.intp]) -> NDArray[np.intp]:
        return np.maximum(held, np.array([self._holders.get(term, 0) for term in terms], np.intp))

    def token_rarity(self, encoder: Encoder, token_ids: NDArray[np.int32]) -> Scores:
        return self._sample.token_rarity(encoder, token_ids)


class Lookup:
    def __init__(self, store: Store, size: int) -> None:
        self._store, self.size = store, size
        self._sample: Shelf | None = None
        self._turn = threading.Lock()

    def newest_ids(self, wanted: Filter, limit: int | None) -> list[str]:
        sql = f"SELECT id {_FIELD} ORDER BY stated_at DESC, id LIMIT ?"
        return [memory_id for (memory_id,) in self._planned_afresh(sql, [as_json(wanted), limit])]

    def count(self, wanted: Filter) -> int:
        [(count,)] = self._planned_afresh(f"SELECT COUNT(*) {_FIELD}", [as_json(wanted)])
        return int(count)

    def for_question(
        self, words: Words, encoded: Mapping[Encoder, Encoded], wanted: Filter, count: int
    ) -> Shelf:
        sample = self._sample_with({encoder.model.key for encoder in encoded})
        terms = list(dict.fromkeys(hash_terms([*words.terms, *words.concepts])))
        size, holders = self._estimate(sample, terms, wanted)
        with self._store.snapshot() as reader:
            ids = _by_words(reader, holders, size, wanted, count)
            # English text and the rest are fetched apart, or the question's own language takes every place.
            for english, encoder in zip((False, True), (*encoded, *encoded), strict=False):
                ids += _by_vector(reader, encoder, quantise(encoded[encoder].vector), wanted, count, english)
            ids += _neighbours(reader, ids)
            found = Shortlist(sample, size, holders)
            found.read(reader, set(ids))
        found.slots.mean_length = sample.slots.mean_length
        return found

    def near(self, encoder: Encoder, vector: NDArray[np.int8], wanted: Filter) -> Shelf:
        found = Shelf([encoder.model.key])
        with self._store.snapshot() as reader:
            found.read(reader, set(_by_vector(reader, encoder, vector, wanted, NEAREST)))
        return found

    def holding(self, memory_ids: Collection[str], encoder: Encoder, and_nearest: Filter | None) -> Shelf:
        found = Shelf([encoder.model.key])
        with self._store.snapshot() as reader:
            found.read(reader, memory_ids)
            if and_nearest:
                vectors = found.space_of(encoder).vectors[
                    [slots[0] for slots in found.slots.of_memory.values()]
                ]
                ids = {
                    key for each in vectors for key in _by_vector(reader, encoder, each, and_nearest, NEAREST)
                }
                found.read(reader, ids.difference(memory_ids))
        return found

    def _planned_afresh(self, sql: str, parameters: Sequence[object]) -> list[tuple[str]]:
        with self._store.snapshot() as reader:
            reader.rows("SET LOCAL plan_cache_mode = force_custom_plan")
            return list(reader.rows(sql, parameters))

    def _sample_with(self, models: set[str]) -> Shelf:
        """Ids are random, so the first ones are a fair sample."""
        with self._turn:
            if self._sample is None or not models.issubset(self._sample.models or ()):
                sample = Shelf(models.union(self._sample.models or ()) if self._sample else models)
                with self._store.snapshot() as reader:
                    ids = reader.rows("SELECT id FROM memories ORDER BY id LIMIT ?", [SAMPLED])
                    sample.read(reader, [memory_id for (memory_id,) in ids])
                self._sample = sample
            return self._sample

    def _estimate(self, sample: Shelf, terms: list[int], wanted: Filter) -> tuple[int, dict[int, int]]:
        """How many chunks the field has, and how many of them hold each term."""
        scale = max(self.size / max(len(sample.slots.of_memory), 1), 1)
        inside = sample.slots.matching(wanted)
        which, slots, _ = sample.postings.find(terms)
        holders = np.bincount(which[inside[slots]], minlength=len(terms)) * scale
        return int(inside.sum() * scale), dict(zip(terms, holders.astype(int).tolist(), strict=True))


def _by_words(reader: Reader, holders: dict[int, int], size: int, wanted: Filter, count: int) -> list[str]:
    """Those that have the most of the question, among all that have one of its rarer terms.

    The estimates in `holders` become exact for those terms. PostgreSQL's own ranking ignores rarity.
    """
    if not holders:
        return []
    rarest_first = sorted(holders, key=holders.__getitem__)
    affordable = np.cumsum([holders[term] for term in rarest_first]) <= POSTINGS_READ
    rare = rarest_first[: max(int(affordable.sum()), 1)]
    lexemes = {term: term.to_bytes(4, "little").hex() for term in holders}
    asked = [" | ".join(lexemes[term] for term in rare), list(lexemes.values())]
    rows = reader.rows(
        "SELECT * FROM chunks_holding(?, ?, ?, ?, ?)", [as_json(wanted), *asked, 5 * POSTINGS_READ, count]
    )
    groups = [
        ([term for term in holders if lexemes[term] not in lacked], chunks, ids)
        for lacked, chunks, ids in rows
    ]
    counted: Counter[int] = Counter()
    for held, chunks, _ in groups:
        counted.update(dict.fromkeys(held, chunks))
    holders.update({term: counted[term] for term in rare if affordable[0]})
    rarity = {term: np.log1p((size + 1) / (holders[term] + 0.5)) for term in holders}
    groups.sort(key=lambda group: -sum(rarity[term] for term in group[0]))
    return _first((memory_id for _, _, ids in groups for memory_id in ids), count)


def _by_vector(
    reader: Reader,
    encoder: Encoder,
    vector: NDArray[np.int8],
    wanted: Filter,
    count: int,
    english: bool | None = None,
) -> list[str]:
    asked = [as_json(wanted), encoder.model.key, vector.tobytes(), english, NEAR_BY_SIGNS * count]
    rows = list(reader.rows("SELECT * FROM chunks_near(?, ?, ?, ?, ?)", asked))
    if not rows:
        return []
    vectors = np.frombuffer(b"".join(row[1] for row in rows), np.int8).reshape(len(rows), -1)
    return _first((rows[at][0] for at in best(cosines(vectors, vector[None])[:, 0], len(rows))), count)


def _neighbours(reader: Reader, memory_ids: list[str]) -> list[str]:
    """In two steps: under row-level security, arithmetic in a join would keep it from its index."""
    chunks = reader.rows_in("SELECT id FROM chunks WHERE memory_id IN ({keys})", set(memory_ids))
    beside = {chunk_id + step for (chunk_id,) in chunks for step in (-2, -1, 1, 2)}
    return [each for (each,) in reader.rows_in("SELECT memory_id FROM chunks WHERE id IN ({keys})", beside)]


def _first(memory_ids: Iterable[str], count: int) -> list[str]:
    return list(dict.fromkeys(memory_ids))[:count]


def as_json(wanted: Filter) -> str:
    given = {
        name: without_nul(value) if isinstance(value, str) else value
        for name, value in vars(wanted).items()
        if value is not None
    }
    given |= {name: min(given[name], sys.float_info.max) for name in ("after", "before") if name in given}
    given["tags"] = [without_nul(tag) for tag in wanted.tags]
    return json.dumps(given | {"now": time.time()}, default=list)
