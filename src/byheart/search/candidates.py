"""Choosing the chunks worth a close look, and gathering the evidence on each."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from byheart.core.app import App
from byheart.embedding.encoder import Encoder
from byheart.search.arrays import Mask, Scores, Slots, best
from byheart.search.arrears import Arrears
from byheart.search.chunks import read_token_bits
from byheart.search.filter import Filter
from byheart.search.indexes import index_of
from byheart.search.keywords import KeywordMatch
from byheart.search.meaning import above, late_interaction, quantise
from byheart.search.query import Query
from byheart.search.shelf import Shelf
from byheart.search.slots import SlotTable

CHUNKS_PER_MEMORY = 3
SITTING_SECONDS = 1800
TIMELY_LIFT = np.float32(0.3)
NEIGHBOURS = np.array([-1, 1, -2, 2])


@dataclass(frozen=True)
class Candidates:
    field_size: int
    memory_ids: list[str]
    spans: NDArray[np.int32]
    stated_at: NDArray[np.float64]
    pinned: Mask
    signals: dict[str, Scores]


def gather(app: App, query: Query, wanted: Filter, count: int) -> Candidates | None:
    with index_of(app).for_question(query.words, query.encoded, wanted, count) as index:
        table = index.slots
        mask = table.matching(wanted)
        field = np.flatnonzero(mask)
        if not len(field):
            return None
        keywords = KeywordMatch(index, query.words, mask, field)
        judges = _judges(index, query, field)
        timely = _stated_within(table, field, query.period)
        cosines = _cosines(index, query, field, judges)
        foreign = table.english[field] != query.is_english
        rough = keywords.rough() + cosines
        chosen = _choose(table, field, rough + TIMELY_LIFT * timely, foreign, count)
        slots = field[chosen]
        if not len(slots):
            return None
        around = _neighbours(table, field, chosen)
        signals = vars(keywords.signals(slots, field[around]))
        # A chunk that has no vector yet is judged by its words alone.
        tokens = signals["coverage"].copy()
        for encoder, judged in judges.items():
            its = judged[chosen]
            tokens[its] = _token_matches(app, index, query, encoder, slots[its])
        asked = table.asks[field[around[:, 0]]] & (around[:, 0] != chosen)
        memory_ids = [table.memory_ids[slot] for slot in slots.tolist()]
        signals |= {
            "vector": cosines[chosen],
            "tokens": tokens,
            "date": timely[chosen],
            "foreign": foreign[chosen].astype(np.float32),
            # A word or two finds a fair match in almost any text.
            "foreign_tokens": foreign[chosen] * tokens * np.float32(1 - 1 / max(len(query.words.terms), 1)),
            "reply": asked * (rough[around[:, 0]] - rough.mean()),
            "question": table.asks[slots].astype(np.float32),
            "length": np.log(np.array([len(table.of_memory[each]) for each in memory_ids], np.float32)),
        }
        return Candidates(
            index.field_size(len(field)),
            memory_ids,
            table.span[slots],
            table.stated_at[slots],
            table.is_pinned(slots),
            signals,
        )


def _stated_within(table: SlotTable, field: Slots, period: tuple[float, float] | None) -> Scores:
    if period is None:
        return np.zeros(len(field), np.float32)
    stated_at = table.stated_at[field]
    within: Scores = ((period[0] <= stated_at) & (stated_at < period[1])).astype(np.float32)
    return within


def _judges(index: Shelf, query: Query, field: Slots) -> dict[Encoder, Mask]:
    """Which part of the field each model reads: the English one what it can, the main one the rest."""
    judges: dict[Encoder, Mask] = {}
    unjudged = np.ones(len(field), np.bool_)
    for encoder in reversed(list(query.encoded)):
        if (judged := unjudged & index.space_of(encoder).filled[field]).any():
            judges[encoder] = judged
            unjudged &= ~judged
    return judges


def _cosines(index: Shelf, query: Query, field: Slots, judges: dict[Encoder, Mask]) -> Scores:
    cosines = np.zeros(len(field), np.float32)
    for encoder, judged in judges.items():
        assert query.lineup is not None
        found = index.space_of(encoder).similarities(quantise(query.encoded[encoder].vector), field[judged])
        cosines[judged] = above(found, query.lineup.floors[encoder].vector)
    return cosines


def _choose(table: SlotTable, field: Slots, rough: Scores, foreign: Mask, count: int) -> Slots:
    """Positions in the field. A note gains from a good neighbour."""
    lifted = rough.copy()
    excess = np.maximum(rough - rough.mean(), 0)
    lifted[1:] += 0.3 * excess[:-1]
    lifted[:-1] += 0.15 * excess[1:]
    comparable = rough != 0  # else it has no vector and shares no word
    native, others = np.flatnonzero(comparable & ~foreign), np.flatnonzero(comparable & foreign)
    # Scores across languages are on another scale, so each side has places of its own.
    places = min(len(others), max(count // 2, count - len(native)))
    return np.concatenate(
        [
            _best_of(table, field, lifted, native, count - places),
            _best_of(table, field, lifted, others, places),
        ]
    )


def _best_of(table: SlotTable, field: Slots, scores: Scores, among: Slots, count: int) -> Slots:
    """No document takes every place."""
    looked_at, its_scores = count, scores[among]
    while True:
        top = among[best(its_scores, looked_at)]
        taken: dict[str, int] = {}
        kept = []
        for position, slot in zip(top.tolist(), field[top].tolist(), strict=True):
            taken[table.memory_ids[slot]] = times = taken.get(table.memory_ids[slot], 0) + 1
            if times <= CHUNKS_PER_MEMORY:
                kept.append(position)
        if len(taken) * 4 >= count * 3 or len(top) < looked_at:
            return np.array(kept, np.intp)
        looked_at *= 2


def _neighbours(table: SlotTable, field: Slots, chosen: Slots) -> NDArray[np.intp]:
    """The positions written just before and after, in one sitting. Where there is none, the chunk's own."""
    around = chosen[:, None] + NEIGHBOURS
    around = np.where((around >= 0) & (around < len(field)), around, chosen[:, None])
    gaps = np.abs(table.stated_at[field[around]] - table.stated_at[field[chosen], None])
    return np.where(gaps < SITTING_SECONDS, around, chosen[:, None])


def _token_matches(app: App, index: Shelf, query: Query, encoder: Encoder, slots: Slots) -> Scores:
    assert query.lineup is not None
    encoded, chunk_ids = query.encoded[encoder], index.slots.chunk[slots].tolist()
    bits = app.service(Arrears).token_bits(encoder.model.key)
    bits |= read_token_bits(app.store, encoder.model.key, chunk_ids)
    rarity = index.token_rarity(encoder, encoded.token_ids)
    matches = late_interaction(encoded, rarity, [bits.get(each, b"") for each in chunk_ids])
    return above(matches, query.lineup.floors[encoder].tokens)
