"""`recall`: search by meaning and keywords, list the newest, or fetch by id."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Literal, NotRequired, TypedDict

from pydantic import Field

from byheart.core.arguments import Arg
from byheart.core.call import Call
from byheart.core.extensions import Extensions
from byheart.core.operation import operation
from byheart.errors import InvalidInput
from byheart.memories.dates import period, period_named
from byheart.memories.fields import Ids, Label, ReadScope, Tags, Unlisted
from byheart.memories.presenting import Shown, excerpt, in_brief, show, within_budget
from byheart.memories.saving import find_all
from byheart.memories.scope import projects_to_read
from byheart.search.embedder import Embedder
from byheart.search.filter import Filter
from byheart.search.finding import newest, search
from byheart.search.hit import Hit
from byheart.search.query import Query
from byheart.search.uses import Uses
from byheart.store.memory import Source, State

MAX_QUERY = 20_000
MAX_TOP_K = 1000


@dataclass(frozen=True)
class Asked:
    query: Query | None  # None when listing or fetching
    filter: Filter
    top_k: int
    related: bool


recall_steps: Extensions[Callable[[Call, Asked, list[Hit]], list[Hit]]] = Extensions()
"""Each may add hits, or mark them through `Hit.extra`. They are on the path of every recall."""


class Recalled(TypedDict):
    memories: list[Shown]
    notice: NotRequired[str]


@operation("read", tool="memory", commands=["recall"], positional=["query"])
def recall(
    call: Call,
    query: Annotated[
        str | None, Field(max_length=MAX_QUERY), Arg("In any language; none lists the newest", stdin=True)
    ] = None,
    ids: Annotated[Ids | None, Arg("Fetch these whole")] = None,
    tags: Tags | None = None,
    scope: Annotated[ReadScope, Arg("all: this project and user")] = "all",
    type: Label | None = None,
    subject: Label | None = None,
    agent: Label | None = None,
    after: Annotated[Label | None, Arg("2027-01-31 or 7d")] = None,
    before: Label | None = None,
    top_k: Annotated[int, Field(ge=1, le=MAX_TOP_K), Arg(aliases=["limit"])] = 5,
    max_tokens: Annotated[int | None, Field(ge=1)] = None,
    brief: bool = False,
    related: Annotated[
        bool, Arg("Add notes on the same things", aliases=["expand_relations"], listed=False)
    ] = False,
    tags_mode: Annotated[
        Literal["any", "all"] | None, Arg("any with a query, else all", listed=False)
    ] = None,
    pinned: Annotated[bool | None, Arg(listed=False)] = None,
    state: Annotated[State, Arg("trashed lists the trash", listed=False)] = "live",
    source: Annotated[
        Literal[Source, "experience"] | None, Arg("experience: solved issues", listed=False)
    ] = None,
    application: Unlisted = None,
    user: Unlisted = None,
    conversation: Unlisted = None,
    offset: Annotated[int, Field(ge=0), Arg("Skip so many of a list", listed=False)] = 0,
    details: Annotated[bool, Arg("Show every field", listed=False)] = False,
    explain: Annotated[bool, Arg("Show the parts of each score", listed=False)] = False,
) -> Recalled:
    """Find saved notes by meaning and keywords. `weak` marks a doubtful hit, `outdated_by` an old value."""
    query = query.strip() if query else None
    if query and (ids or offset):
        raise InvalidInput(
            f"{'ids' if ids else 'offset'}: this does not go with a query. Leave one of them out."
        )
    # First, so that the models start at once.
    question = Query.of(call.app, query, period_named(query, call.zone)) if query else None
    start, stop = period(after, before, call.zone)
    wanted = Filter(
        projects=projects_to_read(call, scope),
        states=[state],
        sources=Filter.sources if source is None or source == "experience" else [source],
        tags=tags or (),
        all_tags=tags_mode == "all" if tags_mode else not query,
        type="case" if source == "experience" else type or None,
        subject=subject or None,
        pinned=pinned,
        application=application or None,
        agent=agent or None,
        user=user or None,
        conversation=conversation or None,
        after=start,
        before=stop,
    )
    asked = Asked(question, wanted, top_k, related)
    notice = ""
    if ids:
        hits, notice = _fetch(call, ids, state)
    elif asked.query:
        hits = search(call.app, asked.query, wanted, top_k, explain=explain)
        notice = call.app.service(Embedder).caveat()
    else:
        hits = newest(call.app, wanted, top_k, offset)
    for step in recall_steps:
        hits = step(call, asked, hits)
    if query or ids:
        call.app.service(Uses).record(hit.memory.id for hit in hits if not hit.weak)
    text_of = in_brief if brief else _whole if ids else excerpt
    memories = [show(call, hit, text_of(hit), details=details or bool(ids)) for hit in hits]
    return Recalled(memories=within_budget(memories, max_tokens) if max_tokens else memories, notice=notice)


def _whole(hit: Hit) -> str:
    return hit.memory.content


def _fetch(call: Call, ids: list[str], state: State) -> tuple[list[Hit], str]:
    hits, left_out = [], []
    for memory in find_all(call.store, ids, "ids"):
        its_state = "trashed" if memory.is_expired(time.time()) else memory.state
        if its_state in (state, "live"):
            hits.append(Hit(memory))
        else:
            left_out.append(f"{memory.id} is {its_state}; give state={its_state} to see it.")
    return hits, " ".join(left_out)
