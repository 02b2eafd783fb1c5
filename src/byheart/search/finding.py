"""The ways to find memories: by a question, and by date."""

from collections.abc import Iterable

from byheart.core.app import App
from byheart.search.filter import Filter
from byheart.search.hit import Hit
from byheart.search.indexes import index_of
from byheart.search.outdating import mark_outdated, newer_first
from byheart.search.query import Query
from byheart.search.ranking import rank
from byheart.store.memory import MEMORIES, Memory

SPARE_HITS = 5


def search(app: App, query: Query, wanted: Filter, limit: int, *, explain: bool = False) -> list[Hit]:
    """The best matches, best first."""
    ranked = rank(app, query, wanted, limit + SPARE_HITS, explain=explain)
    memories = MEMORIES.get_many(app.store, [each.memory_id for each in ranked])
    hits = [
        Hit(
            memories[each.memory_id],
            each.span,
            each.score,
            each.weak,
            extra={"explain": each.parts} if explain else {},
            margin=each.margin,
        )
        for each in ranked
        if each.memory_id in memories
    ]
    mark_outdated(app, hits, limit, wanted)
    return newer_first(hits)[:limit]


def newest_ids(app: App, wanted: Filter, limit: int | None = None) -> list[str]:
    return index_of(app).newest_ids(wanted, limit)


def admitted(app: App, ids: Iterable[str], wanted: Filter) -> list[str]:
    """Those of the ids that the filter lets through, in their order."""
    return index_of(app).admitted(ids, wanted)


def count(app: App, wanted: Filter) -> int:
    return index_of(app).count(wanted)


def newest(app: App, wanted: Filter, limit: int, offset: int = 0) -> list[Hit]:
    hits = [Hit(memory) for memory in in_order(app, newest_ids(app, wanted, offset + limit)[offset:])]
    mark_outdated(app, hits, limit, wanted)
    return hits


def in_order(app: App, ids: list[str]) -> list[Memory]:
    memories = MEMORIES.get_many(app.store, ids)
    return [memories[each] for each in ids if each in memories]
