"""Replacing several notes by one, and giving a long note an abstract."""

from collections import Counter
from collections.abc import Sequence
from typing import Annotated, NotRequired, TypedDict

from byheart.core.arguments import Arg
from byheart.core.call import Call
from byheart.core.operation import operation
from byheart.errors import InvalidInput
from byheart.governance.notes import changeable_notes, notes_in
from byheart.governance.undoing import undoable
from byheart.memories.fields import MAX_CONTENT, MAX_TAGS, Abstract, Content, Ids, Label, distinct_tags
from byheart.memories.presenting import LONG_TOKENS
from byheart.memories.saving import put, revise, supersede
from byheart.memories.scope import projects_to_read
from byheart.search.embedder import Embedder
from byheart.store.clock import now
from byheart.store.database import Store
from byheart.store.members import share_notes
from byheart.store.memory import MEMORIES, NEVER_MERGED, Memory
from byheart.text.abstracts import ABSTRACT_TOKENS, abstract_of
from byheart.text.restatement import fingerprint
from byheart.text.size import count_tokens

MERGED = "merge"
SHOWN_ABSTRACTS = 20


class Merged(TypedDict):
    id: str
    superseded: list[str]
    undo: NotRequired[str | None]


class Compressed(TypedDict):
    ids: list[str]
    abstracts: dict[str, str]
    undo: NotRequired[str | None]


@operation("write", commands=["merge"], positional=["ids"])
def merge_memories(
    call: Call,
    ids: Ids,
    content: Annotated[Content | None, Arg("The merged text; else theirs, joined", stdin=True)] = None,
    type: Label | None = None,
) -> Merged:
    """Replace several notes by one. The originals stay in its history."""
    if len(ids) < 2:
        raise InvalidInput("ids: a merge needs at least two notes. Give their ids.")
    with undoable(call.store, f"merge {len(ids)} notes") as change:
        merged = _made_of(call, ids, content) or merge(
            call, changeable_notes(call, ids, ("live", "waiting", "archived")), content, type
        )
    return Merged(id=merged.id, superseded=ids, undo=change.id)


def _made_of(call: Call, ids: list[str], content: str | None) -> Memory | None:
    """The note that this very merge has made already, when a call is sent again."""
    successors = {each.superseded_by for each in changeable_notes(call, ids)}
    made = MEMORIES.get(call.store, successors.pop() or "") if len(successors) == 1 else None
    return made if made and made.origin == MERGED and content in (None, made.content) else None


def merge(call: Call, notes: Sequence[Memory], content: str | None, type: str | None = None) -> Memory:
    notes = sorted(notes, key=lambda note: note.stated_at)
    _check_mergeable(call.store, notes, type)
    text = content or _joined(notes)
    if len(text) > MAX_CONTENT:
        raise InvalidInput(
            f"Together they pass the limit of {MAX_CONTENT:,} characters. Give shorter content."
        )
    types = Counter(each.type for each in reversed(notes) if each.type != "note").most_common(1)
    ends = [each.expires_at for each in notes if each.expires_at]
    written, states = now(), {each.state for each in notes}
    merged = Memory(
        project_id=notes[0].project_id,
        content=text,
        tags=distinct_tags([tag for each in notes for tag in each.tags])[:MAX_TAGS],
        type=type.lower() if type else types[0][0] if types else "note",
        subject=next((each.subject for each in reversed(notes) if each.subject), None),
        pinned=any(each.pinned for each in notes),
        state="archived" if states == {"archived"} else "live",
        origin=MERGED,
        application=call.caller.application,
        agent=call.agent,
        user=notes[0].user,
        created_at=min(each.created_at for each in notes),
        # Merging says nothing new, so it must not put old values ahead of a note that outdates them.
        stated_at=notes[-1].stated_at,
        updated_at=written,
        expires_at=max(ends) if len(ends) == len(notes) else None,
    )
    merged = put(call, merged)
    supersede(call, [each.id for each in notes], merged)
    call.app.service(Embedder).embed_soon([merged.id])
    return merged


def _check_mergeable(store: Store, notes: Sequence[Memory], type: str | None) -> None:
    if len({each.project_id for each in notes}) > 1:
        raise InvalidInput("ids: the notes are in different scopes or projects. Move them into one first.")
    if not share_notes(store, *(each.user for each in notes)):
        raise InvalidInput("ids: the notes belong to different users. Merge each user's apart.")
    for note in notes:
        if note.type in NEVER_MERGED and not type:
            raise InvalidInput(
                f"ids: {note.id} has the type {note.type}, and events and cases are never merged. "
                "Leave it out or, if its type is wrong, give the right one as `type`."
            )


def _joined(notes: Sequence[Memory]) -> str:
    texts = {fingerprint(each.content): each.content.strip() for each in notes}.values()
    return ("\n\n" if any("\n" in each for each in texts) else "\n").join(texts)


def originals_of(store: Store, note: Memory) -> list[Memory]:
    if note.origin != MERGED:
        return []
    return MEMORIES.select(store, "WHERE superseded_by = ? AND state = 'superseded'", [note.id])


def lacks_abstract(note: Memory) -> bool:
    return not note.abstract and len(note.content) > LONG_TOKENS and count_tokens(note.content) > LONG_TOKENS


@operation("write", commands=["compress"], positional=["ids"])
def compress(
    call: Call,
    ids: Annotated[Ids | None, Arg("Every long note that lacks one, if absent")] = None,
    abstract: Annotated[Abstract | None, Arg("Your own, for one note")] = None,
) -> Compressed:
    """Give long notes a short abstract, for `brief` and the hooks. Their text stays as it is."""
    if abstract and len(ids or ()) != 1:
        raise InvalidInput("ids: an abstract is for one note. Give that note's id alone.")
    made = {}
    with undoable(call.store, "write abstracts") as change:
        if ids:
            notes = changeable_notes(call, ids, ("live", "waiting", "archived"))
        else:
            notes = list(filter(lacks_abstract, notes_in(call.store, projects_to_read(call))))
        for note in notes:
            if abstract or count_tokens(note.content) > ABSTRACT_TOKENS:
                made[note.id] = " ".join((abstract or note.abstract or abstract_of(note.content)).split())
                revise(call, note, abstract=made[note.id])
    return Compressed(ids=list(made), abstracts=dict(list(made.items())[:SHOWN_ABSTRACTS]), undo=change.id)
