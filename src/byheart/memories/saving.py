"""The rules of writing: a restatement is folded into its note, and anything else is kept beside it."""

import time
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Literal, NamedTuple

from pydantic import BaseModel, ConfigDict, model_validator

from byheart.core.arguments import as_list
from byheart.core.call import Call
from byheart.errors import InvalidInput, NotFound
from byheart.memories.dates import DAY, expiry
from byheart.memories.fields import MAX_TAGS, Abstract, Content, Ids, Label, Tags, WriteScope, distinct_tags
from byheart.memories.scope import project_id_to_write
from byheart.search.embedder import Embedder
from byheart.store.clock import now
from byheart.store.database import Store, new_id
from byheart.store.members import share_notes
from byheart.store.memory import IS_NOTE, MEMORIES, NEVER_MERGED, Memory, Source, State
from byheart.text.kinds import guess_type
from byheart.text.restatement import fingerprint

Outcome = Literal["created", "duplicate", "merged"]
SAME_WORDS = "id IN (SELECT memory_id FROM fingerprints WHERE fingerprint = ?)"


class Note(BaseModel):
    """What a caller says about a new memory."""

    model_config = ConfigDict(
        extra="forbid", frozen=True, str_min_length=0, coerce_numbers_to_str=True, defer_build=True
    )

    content: Content
    tags: Tags = []
    scope: WriteScope = "project"
    type: Label | None = None
    subject: Label | None = None
    abstract: Abstract | None = None
    ttl: Label | None = None
    pinned: bool = False
    supersedes: Ids = []
    application: Label | None = None
    agent: Label | None = None
    user: Label | None = None
    conversation: Label | None = None

    @model_validator(mode="before")
    @classmethod
    def _as_remember_takes_them(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        return {
            name: as_list(name, value) if name in ("tags", "supersedes") and isinstance(value, str) else value
            for name, value in given.items()
            if value is not None
        }


class Saved(NamedTuple):
    memory: Memory
    outcome: Outcome


def save(
    call: Call,
    note: Note,
    *,
    source: Source = "told",
    state: State = "live",
    origin: str | None = None,
    stated_at: float | None = None,
    memory_id: str | None = None,
) -> Saved:
    """The note's secrets must be masked already. Its vectors follow in the background."""
    written = now()
    with call.store.transaction():
        new = Memory(
            id=memory_id or new_id(),
            project_id=project_id_to_write(call, note.scope),
            content=note.content,
            tags=note.tags,
            type=note.type.lower() if note.type else guess_type(note.content, note.tags),
            subject=note.subject or None,
            abstract=note.abstract or None,
            pinned=note.pinned,
            state=state,
            source=source,
            origin=origin,
            application=note.application or call.caller.application,
            agent=note.agent or call.agent,
            user=note.user or call.user,
            conversation=note.conversation or call.caller.conversation,
            created_at=stated_at or written,
            stated_at=stated_at or written,
            updated_at=written,
            expires_at=expiry(note.ttl),
        )
        old = _restated(call.store, new, type_is_given=bool(note.type))
        saved = _fold(call, old, new, note) if old else Saved(put(call, new), "created")
        supersede(call, note.supersedes, saved.memory)
    return saved


def put(call: Call, memory: Memory) -> Memory:
    """Store a memory as it is, under none of the rules."""
    with call.store.transaction():
        call.store.after_commit(call.app.service(Embedder).wake)
        return MEMORIES.save(call.store, memory)


def revise(call: Call, memory: Memory, **changes: Any) -> Memory:
    """A new version, unless nothing changes. New text gives it a new date and outdates its abstract."""
    if replace(memory, **changes) == memory:
        return memory
    written = now()
    if changes.get("content", memory.content) != memory.content:
        changes = {"stated_at": written, "abstract": None} | changes
    return put(call, replace(memory, **changes, updated_at=written, updated_by=call.agent))


def revival(memory: Memory) -> dict[str, Any]:
    """The changes that bring it back, whatever took it out of recall."""
    expires_at = None if memory.is_expired(time.time()) else memory.expires_at
    return {"state": "live", "superseded_by": None, "expires_at": expires_at}


def supersede(call: Call, ids: Sequence[str], successor: Memory) -> None:
    for old in find_all(call.store, ids, "supersedes"):
        if successor.id in (old.id, old.superseded_by) or old.state == "trashed":
            continue
        if old.source == "pack":
            raise InvalidInput(f"supersedes: {old.id} belongs to a pack, which is read-only. Leave it out.")
        if old.state == "superseded":
            raise InvalidInput(
                f"supersedes: {old.id} was already superseded. Give {old.superseded_by} instead."
            )
        if successor.project_id not in (None, old.project_id):
            raise InvalidInput(
                f"supersedes: {old.id} holds outside this project, where this note would not replace it. "
                "Save this one in the same scope, or leave that id out."
            )
        revise(call, old, state="superseded", superseded_by=successor.id)


def find_all(store: Store, ids: Sequence[str], argument: str) -> list[Memory]:
    found = MEMORIES.get_many(store, ids)
    if unknown := [each for each in ids if each not in found]:
        raise NotFound(f"{argument}: no memory has the id {unknown[0]!r}. Use an id that `recall` returned.")
    return [found[each] for each in ids]


def with_same_words(store: Store, text: str, clauses: str, parameters: Sequence[Any] = ()) -> list[Memory]:
    """The memories that the text restates, narrowed or ordered by further SQL."""
    return MEMORIES.select(store, f"WHERE {SAME_WORDS} {clauses}", [fingerprint(text), *parameters])


def _restated(store: Store, new: Memory, *, type_is_given: bool) -> Memory | None:
    if new.source == "pack" or (new.type in NEVER_MERGED and type_is_given):
        return None
    # Thousands may say the same for other users, subjects or days, so only one is read whole.
    rows = store.query(
        f'SELECT id, "user", subject FROM memories WHERE {SAME_WORDS} AND {IS_NOTE}'
        " AND COALESCE(project_id, '') = ?"
        " AND state IN ('live', 'waiting', 'archived') AND (expires_at IS NULL OR expires_at > ?)"
        # What reads like an event may happen again, though hardly in the same words on the same day.
        f" AND (type NOT IN {NEVER_MERGED} OR ABS(stated_at - ?) <= ?) ORDER BY stated_at DESC",
        [
            fingerprint(new.content),
            new.project_id or "",
            new.updated_at,
            new.stated_at,
            -1 if type_is_given else DAY,
        ],
    )
    subject = new.subject and new.subject.casefold()
    for key, user, its_subject in rows:
        if subject and its_subject and its_subject.casefold() != subject:
            continue
        old = MEMORIES.get(store, key) if share_notes(store, user, new.user) else None
        if old and len(distinct_tags(old.tags + new.tags)) <= max(MAX_TAGS, len(old.tags)):
            return old
    return None


def _fold(call: Call, old: Memory, new: Memory, note: Note) -> Saved:
    """The old note gains what the new one adds, and the longer of their lives."""
    merged = replace(
        old,
        tags=distinct_tags(old.tags + new.tags),
        type=new.type if note.type else old.type,
        subject=old.subject or new.subject,
        abstract=new.abstract or old.abstract,
        pinned=old.pinned or new.pinned,
        state="live" if new.state == "live" and new.source != "imported" else old.state,
        expires_at=max(old.expires_at, new.expires_at) if old.expires_at and new.expires_at else None,
    )
    outcome: Outcome = "duplicate" if merged == old else "merged"
    # Saying it again makes it the newest word on its subject. Reading it from a file again does not.
    if new.source != "imported" and new.state == "live":
        merged = replace(merged, stated_at=new.stated_at)
    if merged != old:
        merged = put(call, replace(merged, updated_at=new.updated_at, updated_by=call.agent))
    return Saved(merged, outcome)


@MEMORIES.on_save
def _keep_fingerprint_true(store: Store, before: Memory | None, after: Memory) -> None:
    if before is None or before.content != after.content:
        write_fingerprint(store, after)


def write_fingerprint(store: Store, memory: Memory) -> None:
    store.execute(
        "INSERT INTO fingerprints VALUES (?, ?)"
        " ON CONFLICT (memory_id) DO UPDATE SET fingerprint = excluded.fingerprint",
        [memory.id, fingerprint(memory.content)],
    )
