"""Stored turns of conversations. Their source keeps them from the notes, and `user` from one another."""

from typing import Annotated, NotRequired, TypedDict, get_args

from pydantic import BaseModel, ConfigDict, Field

from byheart.compaction.storing import MAX_TOP_K
from byheart.core.arguments import Arg
from byheart.core.call import Call
from byheart.core.operation import operation
from byheart.memories.dates import expiry
from byheart.memories.fields import MAX_BATCH, MAX_LABEL, Content, Label
from byheart.memories.forgetting import Forgotten, forget
from byheart.memories.presenting import Shown, excerpt, show
from byheart.memories.saving import put, with_same_words
from byheart.search.embedder import Embedder
from byheart.search.filter import Filter
from byheart.search.finding import newest_ids, search
from byheart.search.hit import Hit
from byheart.search.query import Query
from byheart.store.clock import now
from byheart.store.memory import Memory, State
from byheart.text.size import shorten

TURN = "turn"
QUERY_TOKENS = 256
TURN_TOKENS = 200
# Neither masked nor tidied, either of which could make two people's ids one.
Id = Annotated[str, Field(max_length=MAX_LABEL)]
User = Annotated[Id, Arg("The end user's id, matched exactly; empty for your own", masked=False)]
Part = Annotated[Id | None, Arg(masked=False)]


class Turn(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)

    role: Label
    content: Content


class SavedTurns(TypedDict):
    ids: list[str]


class RecalledTurns(TypedDict):
    memories: list[Shown]
    text: NotRequired[str]  # the sure ones, wrapped for a model


@operation("write", positional=["turns"])
def save_turns(
    call: Call,
    turns: Annotated[list[Turn], Field(max_length=MAX_BATCH)],
    user: User = "",
    application: Part = None,
    agent: Part = None,
    conversation: Part = None,
    ttl: Label | None = None,
    skip_known: Annotated[bool, Arg("Pass over those that this conversation holds already")] = False,
) -> SavedTurns:
    """Store messages of a conversation, where `recall_turns` finds them and `recall` does not."""
    expires_at, saved = expiry(ttl), []
    for turn in turns:
        written = now()
        new = Memory(
            content=turn.content,
            type=TURN,
            subject=turn.role,
            source="conversation",
            application=application,
            agent=agent,
            user=user,
            conversation=conversation,
            created_at=written,
            stated_at=written,
            updated_at=written,
            expires_at=expires_at,
        )
        if not (skip_known and _is_known(call, new)):
            saved.append(put(call, new).id)
    call.app.service(Embedder).embed_soon(saved)
    return SavedTurns(ids=saved)


def _is_known(call: Call, new: Memory) -> bool:
    def identity(turn: Memory) -> object:
        return turn.content, turn.subject, turn.application, turn.conversation

    clauses = "AND source = 'conversation' AND state = 'live' AND \"user\" = ?"
    twins = with_same_words(call.store, new.content, clauses, [new.user])
    return any(identity(old) == identity(new) and not old.is_expired(new.created_at) for old in twins)


@operation("read", positional=["query"])
def recall_turns(
    call: Call,
    query: str,
    user: User = "",
    application: Part = None,
    agent: Part = None,
    conversation: Part = None,
    top_k: Annotated[int, Field(ge=1, le=MAX_TOP_K)] = 5,
    with_notes: Annotated[bool, Arg("Add your own notes that matter for the query")] = False,
) -> RecalledTurns:
    """Find one user's stored messages. An application, agent or conversation that is left out may be any."""
    from byheart.hooks.questions import hits_for_prompt
    from byheart.hooks.selecting import own_notes
    from byheart.hooks.wrapping import Context, note_entry

    if not query.strip():
        return RecalledTurns(memories=[])
    wanted = _turns(user, application, agent, conversation)
    found = search(call.app, Query.of(call.app, shorten(query, QUERY_TOKENS)), wanted, 2 * top_k)
    hits = _distinct(found, query)[:top_k]
    hits += hits_for_prompt(call, query, own_notes(call), always=True)[:top_k] if with_notes else []
    sure = {hit.memory.id: hit for hit in hits if not (hit.weak or hit.outdated_by)}
    return RecalledTurns(
        memories=[show(call, hit, excerpt(hit), details=False) for hit in hits],
        text=Context([note_entry(call, hit, TURN_TOKENS) for hit in sure.values()]).text,
    )


def _distinct(hits: list[Hit], query: str) -> list[Hit]:
    """People repeat themselves, and the last time that they asked this is no answer to it."""
    first: dict[str, Hit] = {}
    for hit in hits:
        first.setdefault(hit.memory.content, hit)
    return [hit for text, hit in first.items() if text != query or not text.rstrip().endswith(("?", "？"))]


@operation("delete")
def forget_turns(
    call: Call,
    user: User,
    application: Part = None,
    agent: Part = None,
    conversation: Part = None,
    purge: Annotated[bool, Arg("Erase for good, backups too")] = False,
) -> Forgotten:
    """Move one user's stored messages to the trash."""
    ids = newest_ids(call.app, _turns(user, application, agent, conversation, get_args(State)))
    return forget(call, memory_ids=ids, purge=purge) if ids else Forgotten(forgotten=[], missing=[])


def _turns(
    user: str,
    application: str | None,
    agent: str | None,
    conversation: str | None,
    states: tuple[State, ...] = ("live",),
) -> Filter:
    return Filter(
        sources=["conversation"],
        states=states,
        type=TURN,
        user=user,
        application=application,
        agent=agent,
        conversation=conversation,
    )
