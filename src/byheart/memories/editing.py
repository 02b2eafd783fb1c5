"""`update_memory`, and the history that it leaves."""

import time
from typing import Annotated, Any, Literal, NotRequired, TypedDict

from byheart.core.arguments import Arg
from byheart.core.call import Call
from byheart.core.operation import operation
from byheart.errors import InvalidInput
from byheart.memories.dates import expiry
from byheart.memories.fields import Abstract, Content, Ids, Label, MemoryId, Tags, Unlisted, WriteScope
from byheart.memories.presenting import Shown, describe
from byheart.memories.saving import find_all, revise, supersede
from byheart.memories.scope import project_id_to_move_to
from byheart.search.embedder import Embedder
from byheart.store.memory import MEMORIES, Memory
from byheart.text.kinds import guess_type


class Updated(TypedDict):
    id: str
    redacted: NotRequired[list[str]]


class History(TypedDict):
    id: str
    versions: list[Shown]
    supersedes: NotRequired[list[Shown]]


@operation("write", tool="memory", commands=["update", "update_memory"], positional=["memory_id", "content"])
def update_memory(
    call: Call,
    memory_id: MemoryId,
    content: Annotated[Content | None, Arg(stdin=True)] = None,
    tags: Tags | None = None,
    scope: WriteScope | None = None,
    type: Label | None = None,
    subject: Label | None = None,
    ttl: Annotated[Label | None, Arg("Such as 7d, or never")] = None,
    pinned: bool | None = None,
    supersedes: Ids | None = None,
    state: Annotated[
        Literal["live", "archived"] | None, Arg("An archived note leaves recall", listed=False)
    ] = None,
    abstract: Annotated[Abstract | None, Arg(listed=False)] = None,
    application: Unlisted = None,
    agent: Unlisted = None,
    user: Unlisted = None,
    conversation: Unlisted = None,
) -> Updated:
    """Correct a note. Only the given fields change, and the old version stays in its history."""
    memory = _editable(call, memory_id)
    if ttl is None and memory.is_expired(time.time()):
        raise InvalidInput(
            f"memory_id: {memory_id} has expired. Give a new `ttl`, or 'never', to bring it back."
        )
    texts = {
        "subject": subject,
        "abstract": abstract,
        "application": application,
        "agent": agent,
        "user": user,
    }
    changes: dict[str, Any] = {
        name: value or None
        for name, value in (texts | {"conversation": conversation}).items()
        if value is not None
    }
    plain = {"content": content, "tags": tags, "pinned": pinned, "state": state}
    changes |= {name: value for name, value in plain.items() if value is not None}
    if type is not None:
        changes["type"] = type.lower() or guess_type(content or memory.content)
    if ttl is not None:
        changes["expires_at"] = expiry(ttl)
    # "project" leaves a note in its own project, unless the call names another.
    if scope == "user" or (scope and (memory.project_id is None or call.names_project)):
        changes["project_id"] = project_id_to_move_to(call, scope)
    if not changes and not supersedes and not scope:
        raise InvalidInput("There is nothing to change. Give content, tags, or another field of `remember`.")
    supersede(call, supersedes or [], revise(call, memory, **changes))
    if content not in (None, memory.content):
        call.app.service(Embedder).embed_soon([memory.id])
    return Updated(id=memory.id)


def _editable(call: Call, memory_id: str) -> Memory:
    [memory] = find_all(call.store, [memory_id], "memory_id")
    if memory.source == "pack":
        raise InvalidInput(
            f"memory_id: {memory_id} belongs to a pack, which is read-only. Save a note of your own."
        )
    if memory.state == "superseded":
        raise InvalidInput(
            f"memory_id: {memory_id} was superseded by {memory.superseded_by}. Update that one."
        )
    if memory.state == "trashed":
        raise InvalidInput(
            f"memory_id: {memory_id} is in the trash. Run `byheart restore {memory_id}` first."
        )
    return memory


@operation("read", commands=["history"], positional=["memory_id"])
def history(call: Call, memory_id: MemoryId) -> History:
    """Show every version of a note, oldest first, and the notes that it superseded."""
    find_all(call.store, [memory_id], "memory_id")
    replaced = MEMORIES.select(call.store, "WHERE superseded_by = ? ORDER BY stated_at", [memory_id])
    return History(
        id=memory_id,
        versions=[describe(call, version) for version in MEMORIES.history(call.store, memory_id)],
        supersedes=[describe(call, memory) for memory in replaced],
    )
