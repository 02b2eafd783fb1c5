"""`remember`, for one note or many, and `auto_save`."""

import re
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Annotated, Any, NotRequired, TypedDict, cast

from pydantic import Field

from byheart.core.arguments import Arg
from byheart.core.call import Call
from byheart.core.operation import operation
from byheart.memories.fields import (
    MAX_BATCH,
    Abstract,
    Content,
    Ids,
    Label,
    Tags,
    Unlisted,
    WriteScope,
    distinct_tags,
)
from byheart.memories.saving import Note, Outcome, Saved, save
from byheart.search.embedder import Embedder
from byheart.search.likeness import Likeness
from byheart.store.memory import Memory
from byheart.text.size import shorten

if TYPE_CHECKING:  # what a program sends; checking turns each into a Note
    NoteList = Sequence[Mapping[str, Any]]
else:
    NoteList = list[Note]

SIMILAR_SHOWN = 3
SIMILAR_TOKENS = 120
SAVED_FOR_USER = (
    "No project is known here, so this was saved in user scope. Give `project` to save it in one."
)
_CONDITION = re.compile(
    r"\s*(?:(?:when|whenever|if|while|for|in|on|with|before|after|unless)\b|如果|当)", re.IGNORECASE
)
_NEXT_STATEMENT = re.compile(
    r",\s*(?=(?:prefers?|likes?|dislikes?|wants?|uses?|avoids?|always|never|keep|write|answer|reply|respond|run"
    r"|do not|don't|no|I|the user)\s|喜欢|偏好|使用|不要|总是|回答|回复)",
    re.IGNORECASE,
)


class Similar(TypedDict):
    id: str
    content: str


class Remembered(TypedDict):
    id: str
    outcome: Outcome
    similar: NotRequired[list[Similar]]
    superseded: NotRequired[list[str]]
    redacted: NotRequired[list[str]]
    scope: NotRequired[str]
    notice: NotRequired[str]


class RememberedMany(TypedDict):
    ids: list[str]
    saved: int
    known: int
    redacted: NotRequired[list[str]]
    notice: NotRequired[str]


@operation("write", tool="memory", commands=["remember"], positional=["content"])
def remember(
    call: Call,
    content: Annotated[Content, Arg("One fact that stands alone, in Markdown", stdin=True)],
    tags: Tags | None = None,
    scope: Annotated[WriteScope, Arg("user: holds in every project")] = "project",
    type: Annotated[Label | None, Arg("decision, pitfall, preference…; guessed if absent")] = None,
    subject: Label | None = None,
    ttl: Annotated[Label | None, Arg("Such as 12h or 7d")] = None,
    pinned: bool = False,
    supersedes: Annotated[Ids | None, Arg("Ids of notes that this replaces")] = None,
    abstract: Annotated[Abstract | None, Arg("One line that `brief` shows", listed=False)] = None,
    application: Unlisted = None,
    agent: Unlisted = None,
    user: Unlisted = None,
    conversation: Unlisted = None,
) -> Remembered:
    """Save a lasting decision, pitfall, preference or fact. Supersede a `similar` note that it outdates."""
    note = Note.model_construct(
        content=content,
        tags=tags or [],
        scope=scope,
        type=type,
        subject=subject,
        abstract=abstract,
        ttl=ttl,
        pinned=pinned,
        supersedes=supersedes or [],
        application=application,
        agent=agent,
        user=user,
        conversation=conversation,
    )
    embedder = call.app.service(Embedder)
    lineup = embedder.loaded()
    likeness = Likeness(call.app, lineup, content) if lineup else None
    memory, outcome = save(call, note)
    if likeness and outcome == "created":
        embedder.embed_soon([memory.id], likeness.started)
        call.add_to_reply(lambda: {"similar": _similar(memory, likeness)})
    replaced = [each for each in note.supersedes if each != memory.id]
    reply = Remembered(id=memory.id, outcome=outcome, superseded=replaced)
    if scope == "project" and memory.project_id is None:
        reply.update({"scope": "user", "notice": SAVED_FOR_USER})
    return reply


def _similar(memory: Memory, likeness: Likeness) -> list[Similar]:
    found = likeness.similar_to(memory, SIMILAR_SHOWN)
    return [Similar(id=each.id, content=shorten(each.content, SIMILAR_TOKENS)) for each in found]


@operation("write")
def remember_many(call: Call, notes: Annotated[NoteList, Field(max_length=MAX_BATCH)]) -> RememberedMany:
    """Save many notes, all or none. Each has the arguments of `remember`; `ids` is in their order."""
    return _save_all(call, cast(list[Note], notes))


def _split_statements(text: str) -> list[str]:
    """A comma parts two preferences only where another plainly begins: "Use tabs, not spaces" is one."""
    parts = _NEXT_STATEMENT.split(text)
    return [text] if any(map(_CONDITION.match, parts)) else parts


@operation("write", tool="memory", commands=["auto-save"], positional=["preferences"])
def auto_save(
    call: Call,
    preferences: Annotated[list[Content] | None, Field(max_length=100), Arg(split=_split_statements)] = None,
    extra_tags: Tags | None = None,
) -> RememberedMany:
    """Before a conversation ends, save the lasting preferences that the user stated, for every project."""
    tags = distinct_tags(["preference", *(extra_tags or [])])
    notes = [
        Note.model_construct(content=each, tags=tags, scope="user", type="preference")
        for each in preferences or []
    ]
    return _save_all(call, notes)


def _save_all(call: Call, notes: Sequence[Note]) -> RememberedMany:
    saved: list[Saved] = [save(call, note) for note in notes]
    created = [memory.id for memory, outcome in saved if outcome == "created"]
    call.app.service(Embedder).embed_soon(created)
    reply = RememberedMany(
        ids=[each.memory.id for each in saved], saved=len(created), known=len(saved) - len(created)
    )
    if any(note.scope == "project" for note in notes) and call.project is None:
        reply["notice"] = SAVED_FOR_USER
    return reply
