"""Spotting an old and a new value of one fact among hits. It is done on reading, so it is never stale."""

from dataclasses import replace

import numpy as np

from byheart.core.app import App
from byheart.search.arrays import Scores, best
from byheart.search.embedder import Embedder
from byheart.search.filter import Filter
from byheart.search.hit import Hit
from byheart.search.indexes import index_of
from byheart.search.meaning import above
from byheart.search.space import cosines
from byheart.store.database import Store
from byheart.store.members import share_notes
from byheart.store.memory import MEMORIES, NEVER_MERGED, Memory
from byheart.text.change_reports import reports_change, speaks_of_change
from byheart.text.updates import differ_in_few_words, is_update

CLOSE = 0.35
CLOSE_WITHOUT_SAYING = 0.55  # for a note that does not say that something changed
LONGEST_FACT = 1000
RIVALS = 8
MOST_SCANNED = 10_000


def mark_outdated(app: App, hits: list[Hit], first: int, wanted: Filter | None = None) -> None:
    """Set `outdated_by` on the first so many hits, from the other hits and what `wanted` kept out."""
    memories = [hit.memory for hit in hits]
    memories += _filtered_out(app, memories[: min(first, RIVALS)], wanted) if wanted else []
    if len(memories) < 2:
        return
    for hit, row in zip(hits[:first], _closeness(app, memories, first), strict=False):
        rivals = [
            (memories[at], row[at]) for at in best(row, RIVALS + 1).tolist() if row[at] >= np.float32(CLOSE)
        ]
        newer = [rival for rival, cosine in rivals if replaces(app.store, rival, hit.memory, cosine)]
        if newer:
            hit.outdated_by = max(newer, key=lambda memory: memory.stated_at).id


def _filtered_out(app: App, found: list[Memory], wanted: Filter) -> list[Memory]:
    """For each, the nearest later note that a tag or the like kept out of the search."""
    wide = replace(wanted, tags=(), type=None, pinned=None, application=None, agent=None, conversation=None)
    if (
        not found
        or replace(wanted, tags=wanted.tags or ()) == wide
        or not (lineup := app.service(Embedder).lineup())
    ):
        return []
    since = replace(wide, after=min(memory.stated_at for memory in found))
    with index_of(app).holding([each.id for each in found], lineup.main, and_nearest=since) as index:
        table, space = index.slots, index.space_of(lineup.main)
        others = np.flatnonzero(table.matching(since) & ~table.matching(wanted))[-MOST_SCANNED:]
        if not len(others):
            return []
        own = [table.of_memory.get(memory.id, [0])[0] for memory in found]
        nearest = others[cosines(space.vectors[others], space.vectors[own]).argmax(axis=0)]
        ids = table.distinct_memories(nearest)
    return list(MEMORIES.get_many(app.store, ids).values())


def newer_first(hits: list[Hit]) -> list[Hit]:
    """A newer value takes the place and the standing of the hit that it outdates, which follows it."""
    by_id = {hit.memory.id: hit for hit in hits}
    ordered: dict[str, Hit] = {}

    def place(hit: Hit) -> None:
        if hit.outdated_by and hit.outdated_by in by_id and hit.outdated_by not in ordered:
            newer = by_id[hit.outdated_by]
            newer.score, newer.weak = hit.score, newer.weak and hit.weak
            place(newer)
        ordered.setdefault(hit.memory.id, hit)

    for hit in hits:
        place(hit)
    return list(ordered.values())


def _closeness(app: App, memories: list[Memory], first: int) -> Scores:
    """Cosines between the first ones and all of them; just close enough where no vector tells."""
    lineup = app.service(Embedder).lineup()
    if lineup is None:
        return np.full((min(first, len(memories)), len(memories)), CLOSE_WITHOUT_SAYING, np.float32)
    with index_of(app).holding([each.id for each in memories], lineup.main) as index:
        space = index.space_of(lineup.main)
        slots = [index.slots.of_memory.get(memory.id, [0])[0] for memory in memories]
        vectors, filled = space.vectors[slots], space.filled[slots]
    closeness = above(cosines(vectors[:first], vectors), lineup.floors[lineup.main].vector)
    return np.where(filled[:first, None] & filled, closeness, np.float32(CLOSE_WITHOUT_SAYING))


def replaces(store: Store, new: Memory, old: Memory, cosine: float) -> bool:
    if new.stated_at <= old.stated_at or max(len(new.content), len(old.content)) > LONGEST_FACT:
        return False
    if not speaks_of_change(new.content) and (
        cosine < np.float32(CLOSE_WITHOUT_SAYING) or not differ_in_few_words(old.content, new.content)
    ):
        return False
    same_owner = new.project_id == old.project_id and share_notes(store, new.user, old.user)
    same_subject = len({each.casefold() for each in (new.subject, old.subject) if each}) < 2
    stays_true = old.type in NEVER_MERGED or "pack" in (old.source, new.source)
    if stays_true or not same_owner or not same_subject:
        return False
    return is_update(old.content, new.content) or reports_change(old.content, new.content, cosine)
