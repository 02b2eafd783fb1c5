"""The hop that `recall` takes with `related`: from its hits to other notes on the same things."""

from collections import Counter

from byheart.core.call import Call
from byheart.graph.notes import Follower, Mentioned, Notes
from byheart.memories.recalling import Asked, recall_steps
from byheart.search.finding import admitted
from byheart.search.hit import Hit
from byheart.search.outdating import mark_outdated
from byheart.store.memory import MEMORIES

MAX_THINGS = 30
MAX_RELATED = 5


@recall_steps
def add_related(call: Call, asked: Asked, hits: list[Hit]) -> list[Hit]:
    if not asked.related or not hits:
        return hits
    call.app.service(Follower).catch_up()
    notes = Notes(call.store, asked.filter.projects)
    ranks = {hit.memory.id: rank for rank, hit in enumerate(hits) if not hit.weak or rank == 0}
    scores: Counter[str] = Counter()
    via: dict[str, Mentioned] = {}
    for thing in sorted(notes.mentioned_by(ranks), key=lambda each: ranks[each.memory_id])[:MAX_THINGS]:
        others = [each for each in notes.mentions(thing.name) if _is_same(thing.key, each.key)]
        for other in others:
            # A rare thing, shared with a good hit, says the most.
            scores[other.memory_id] += 10_000 // (len(others) * (ranks[thing.memory_id] + 1))
            via.setdefault(other.memory_id, thing)
    shown = {hit.memory.id for hit in hits}
    best_first = [id_ for id_, _ in scores.most_common() if id_ not in shown]
    chosen = admitted(call.app, best_first, asked.filter)[:MAX_RELATED]
    memories = MEMORIES.get_many(call.store, notes.types_of(chosen))
    related = [
        Hit(memories[id_], extra={"related_to": via[id_].memory_id, "via": via[id_].name})
        for id_ in chosen
        if id_ in memories
    ]
    mark_outdated(call.app, related, len(related))
    return hits + related


def _is_same(key: str, other: str) -> bool:
    """The same, or one a longer form of the other: `cart.py` and `shop/cart.py`."""
    shorter, longer = sorted((key, other), key=len)
    return shorter == longer or longer.endswith((f"/{shorter}", f".{shorter}", f":{shorter}"))
