"""Pages of notes for a person to look through. Unlike `recall`, looking does not count as a use."""

import re
from functools import lru_cache
from itertools import filterfalse
from typing import Annotated, Literal, NotRequired, TypedDict, cast

from pydantic import Field

from byheart.core.app import App
from byheart.core.arguments import Arg
from byheart.core.call import Call
from byheart.core.operation import operation
from byheart.memories.dates import period, period_named, utc_text
from byheart.memories.fields import Label, MemoryId, ReadScope, Tags
from byheart.memories.presenting import Shown, describe, excerpt, show
from byheart.memories.recalling import MAX_QUERY
from byheart.memories.saving import find_all
from byheart.memories.scope import projects_to_read
from byheart.search.embedder import Embedder
from byheart.search.filter import Filter
from byheart.search.finding import admitted, count, in_order, newest, newest_ids, search
from byheart.search.hit import Hit
from byheart.search.query import Query
from byheart.search.uses import Uses
from byheart.store.memory import State
from byheart.text.terms import CJK, terms_of

Sort = Literal["newest", "oldest", "most_used", "least_used"]
SPARE = 20  # of the most used notes, so many are tried for each that a filter must let through
_WORD = rf"(?=([{CJK}]{{2}}))|([^\W{CJK}]+(?:\+\+|#)?)"  # slow to compile, so that waits for its first use


class Row(Shown, total=False):
    uses: int
    used_at: str | None
    words: list[str]  # as the note spells them


class Page(TypedDict):
    memories: list[Row]
    total: int
    notice: NotRequired[str]


@operation("read")
def browse_memories(
    call: Call,
    query: Annotated[str | None, Field(max_length=MAX_QUERY)] = None,
    scope: ReadScope = "all",
    state: State = "live",
    tags: Annotated[Tags | None, Arg("Notes that have all of these")] = None,
    type: Label | None = None,
    subject: Label | None = None,
    agent: Label | None = None,
    pinned: bool | None = None,
    after: Label | None = None,
    before: Label | None = None,
    sort: Annotated[Sort, Arg("Of a list. A query gives one page, best first")] = "newest",
    limit: Annotated[int, Field(ge=1, le=1000)] = 50,
    offset: Annotated[int, Field(ge=0, le=2**31)] = 0,
) -> Page:
    """List or search notes with their use counts and why they match, without counting a use."""
    start, stop = period(after, before, call.zone)
    wanted = Filter(
        projects=projects_to_read(call, scope),
        states=[state],
        tags=tags or (),
        all_tags=True,
        type=type or None,
        subject=subject or None,
        agent=agent or None,
        pinned=pinned,
        after=start,
        before=stop,
    )
    if query := (query or "").strip():
        hits = search(
            call.app, Query.of(call.app, query, period_named(query, call.zone)), wanted, limit, explain=True
        )
        rows = [_row(call, hit, query) for hit in hits]
        return Page(memories=rows, total=len(rows), notice=call.app.service(Embedder).caveat())
    hits = _listed(call, wanted, sort, limit, offset)
    return Page(memories=[_row(call, hit) for hit in hits], total=count(call.app, wanted))


@operation("read")
def read_memory(call: Call, memory_id: MemoryId) -> Row:
    """Show one note whole, in any state, without counting a use."""
    [memory] = find_all(call.store, [memory_id], "memory_id")
    return _with_use(call, describe(call, memory))


def matching_words(query: str, text: str) -> list[str]:
    """The words of a text that share a term with the query. Of Chinese, pairs of characters."""
    asked, words = _terms(query), dict.fromkeys(re.findall(_WORD, text))
    return [pair or word for pair, word in words if pair in asked or (word and asked & _terms(word))]


@lru_cache(maxsize=4096)
def _terms(text: str) -> frozenset[str]:
    return frozenset(terms_of(text))


def _listed(call: Call, wanted: Filter, sort: Sort, limit: int, offset: int) -> list[Hit]:
    if sort == "newest":
        return newest(call.app, wanted, limit, offset)
    page = _first_ids(call.app, wanted, sort, offset + limit)[offset:]
    return [Hit(memory) for memory in in_order(call.app, page)]


def _first_ids(app: App, wanted: Filter, sort: Sort, number: int) -> list[str]:
    """Among notes that were never used, the newer counts as the more used."""
    uses = app.service(Uses)
    if sort == "most_used" and len(top := admitted(app, uses.most_used(SPARE * number), wanted)) >= number:
        return top[:number]
    used = [] if sort == "oldest" else admitted(app, uses.most_used(), wanted)
    ids = [*used, *filterfalse(set(used).__contains__, newest_ids(app, wanted))]
    return (ids if sort == "most_used" else ids[::-1])[:number]


def _row(call: Call, hit: Hit, query: str = "") -> Row:
    text = excerpt(hit)
    row = _with_use(call, show(call, hit, text, details=True))
    if query:
        row["words"] = matching_words(query, text)
    return row


def _with_use(call: Call, shown: Shown) -> Row:
    use = call.app.service(Uses).of(shown["id"])
    return cast(Row, {**shown, "uses": use.times, "used_at": utc_text(use.at) if use.times else None})
