"""Which notes may be put before a model unasked."""

from collections.abc import Iterable
from typing import Any

from byheart.core.call import Call
from byheart.hooks.switches import projects_left_on
from byheart.memories.recalling import Asked, recall_steps
from byheart.search.filter import Filter
from byheart.search.finding import newest, search
from byheart.search.hit import Hit
from byheart.search.query import Query
from byheart.text.statements import read_statement

SURE_SCORE = 0.7
LONGEST_COMPARED = 1000
LEAST_SHARED = 0.6


def own_notes(call: Call, **narrower: Any) -> Filter:
    """The notes for this project and for all. Outside a project, never those of one."""
    return Filter(**{"projects": [*call.project_ids, None], **narrower})


def notes_everywhere(call: Call) -> Filter:
    """For a personal agent, which works in no project: the notes of each one whose hooks are on."""
    if call.project:
        return own_notes(call)
    return Filter(projects=[None, *projects_left_on(call)])


def found(call: Call, query: Query | None, wanted: Filter, limit: int) -> list[Hit]:
    """What `recall` would give, less what is outdated or overridden by a rule."""
    hits = search(call.app, query, wanted, limit) if query else newest(call.app, wanted, limit)
    for step in recall_steps:
        hits = step(call, Asked(query, wanted, limit, related=False), hits)
    return [hit for hit in hits if not (hit.outdated_by or hit.extra.get("overridden_by"))]


def passage_of(hit: Hit) -> str:
    start, stop = hit.span or (0, None)
    return hit.memory.content[start:stop]


def collapsed(hits: Iterable[Hit]) -> list[Hit]:
    """Of notes that say the same, the fullest stays, in the place of the first."""
    kept: list[Hit] = []
    for hit in hits:
        text = hit.memory.content
        if any(says_no_more(text, each.memory.content) for each in kept):
            continue
        lesser = (at for at, each in enumerate(kept) if says_no_more(each.memory.content, text))
        place = next(lesser, len(kept))
        kept[place : place + 1] = [hit]
    return kept


def says_no_more(text: str, other: str) -> bool:
    """The other has every word that matters, and few more. A changed name, number or negation is news."""
    if text == other or max(len(text), len(other)) > LONGEST_COMPARED:
        return text == other
    mine, theirs = read_statement(text), read_statement(other)
    if not mine.words.keys() <= theirs.words.keys():
        return False
    their_order = [key for key in theirs.words if key in mine.words]
    moved = sum(map(str.__ne__, mine.words, their_order))
    return (
        len(mine.words) >= max(2, LEAST_SHARED * len(theirs.words))
        and mine.negated == theirs.negated
        and moved != 2  # two words that trade places, as in "A calls B"
    )
