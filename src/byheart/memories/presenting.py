"""How a memory appears in a reply, and fitting replies to a budget."""

from collections.abc import Sequence
from typing import Any, Required, TypedDict, cast

from byheart.core.call import Call
from byheart.core.dispatch import without_empties
from byheart.memories.dates import local_day, utc_text
from byheart.search.hit import Hit
from byheart.store.memory import Memory
from byheart.text.compact import compact_json
from byheart.text.size import CUT, count_tokens, shorten, title_of

LONG_TOKENS = 400
BRIEF_TOKENS = 50
LEAST_USEFUL_TOKENS = 12


class Shown(TypedDict, total=False):
    id: Required[str]
    content: Required[str]
    tags: list[str]
    date: str
    score: float
    weak: bool
    outdated_by: str
    partial: bool  # `recall` with its id gives the whole text
    pinned: bool
    project: str | None
    author: str  # on a team store, unless the reader alone wrote it
    edited_by: str
    explain: dict[str, Any]
    # The rest come with `details`.
    scope: str
    type: str
    subject: str | None
    abstract: str | None
    state: str
    source: str
    origin: str | None
    superseded_by: str | None
    application: str | None
    agent: str | None
    user: str | None
    conversation: str | None
    version: str
    created_at: str
    updated_at: str
    updated_by: str | None
    expires_at: str | None


def excerpt(hit: Hit) -> str:
    """A short note whole; of a long one, its title and the matching passage."""
    content = hit.memory.content
    if count_tokens(content) <= LONG_TOKENS:
        return content
    if hit.span is None:
        return shorten(content, LONG_TOKENS // 2)
    start, stop = hit.span
    passage = content[start:stop].strip() + (f" {CUT}" if stop < len(content) else "")
    return f"{title_of(content)}\n{CUT} {passage}" if start else passage


def in_brief(hit: Hit) -> str:
    return hit.memory.abstract or shorten(excerpt(hit), BRIEF_TOKENS)


def show(call: Call, hit: Hit, content: str, *, details: bool) -> Shown:
    memory = hit.memory
    shown = describe(call, memory) if details else _essentials(call, memory)
    shown["content"] = content
    marks = {
        "score": None if hit.score is None else round(hit.score, 2),
        "weak": hit.weak or None,
        "outdated_by": hit.outdated_by,
        "partial": content != memory.content or None,
        **hit.extra,
    }
    return cast(Shown, shown | marks)


def _essentials(call: Call, memory: Memory) -> Shown:
    shown = Shown(
        id=memory.id,
        content=memory.content,
        tags=memory.tags,
        date=local_day(memory.stated_at, call.zone).isoformat(),
    )
    if memory.pinned:
        shown["pinned"] = True
    if memory.project_id and (call.project is None or call.project.id != memory.project_id):
        shown["project"] = _project_name(call, memory)
    return shown


def _project_name(call: Call, memory: Memory) -> str | None:
    return call.project_label(memory.project_id) if memory.project_id else None


def describe(call: Call, memory: Memory) -> Shown:
    """Everything about a memory."""
    return {
        **_essentials(call, memory),
        "project": _project_name(call, memory),
        "scope": "project" if memory.project_id else "user",
        "type": memory.type,
        "subject": memory.subject,
        "abstract": memory.abstract,
        "state": memory.state,
        "source": memory.source,
        "origin": memory.origin,
        "superseded_by": memory.superseded_by,
        "application": memory.application,
        "agent": memory.agent,
        "user": memory.user,
        "conversation": memory.conversation,
        "version": memory.version,
        "created_at": utc_text(memory.created_at),
        "updated_at": utc_text(memory.updated_at),
        "updated_by": memory.updated_by,
        "expires_at": utc_text(memory.expires_at) if memory.expires_at else None,
    }


def within_budget(memories: Sequence[Shown], tokens: int) -> list[Shown]:
    """The first ones that fit as JSON. The one at the edge is cut, unless too little of it would be left."""
    fitting: list[Shown] = []
    tidy: list[Shown] = without_empties(list(memories))
    for shown in tidy:
        size = count_tokens(compact_json(shown))
        if size > tokens:
            cut: Shown = {**shown, "content": "", "partial": True}
            room = tokens - count_tokens(compact_json(cut))
            if room >= LEAST_USEFUL_TOKENS or not fitting:
                fitting.append(
                    {**cut, "content": shorten(shown["content"], max(room, min(tokens, LEAST_USEFUL_TOKENS)))}
                )
            break
        fitting.append(shown)
        tokens -= size
    return fitting
