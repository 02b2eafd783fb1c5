"""Changing many notes at once: archiving, restoring, pinning, moving and tagging."""

from typing import Annotated, Any, Literal

from byheart.core.arguments import Arg
from byheart.core.call import Call
from byheart.core.operation import operation
from byheart.errors import InvalidInput
from byheart.governance.merging import originals_of
from byheart.governance.notes import changeable_notes
from byheart.governance.tags import with_tags
from byheart.governance.undoing import Changed, undoable
from byheart.memories.fields import Ids, Label, Tags, WriteScope
from byheart.memories.saving import revise, revival
from byheart.memories.scope import project_id_to_move_to


@operation("write", commands=["change"], positional=["ids"])
def change_memories(
    call: Call,
    ids: Ids,
    state: Literal["live", "archived", "trashed"] | None = None,
    pinned: bool | None = None,
    type: Label | None = None,
    scope: Annotated[WriteScope | None, Arg("Move them to this project, or to user scope")] = None,
    add_tags: Tags | None = None,
    remove_tags: Tags | None = None,
) -> Changed:
    """Change many notes in one step that `undo` takes back."""
    given = {"state": state, "pinned": pinned, "type": type.lower() if type else None}
    changes: dict[str, Any] = {name: value for name, value in given.items() if value is not None}
    if scope:
        changes["project_id"] = project_id_to_move_to(call, scope)
    if not (changes or add_tags or remove_tags):
        raise InvalidInput("There is nothing to change. Give state, pinned, type, scope or tags.")
    with undoable(call.store, f"change {len(ids)} notes") as change:
        for note in changeable_notes(call, ids):
            tags = with_tags(note, add_tags or [], remove_tags or [])
            revise(call, note, **changes | (revival(note) if state == "live" else {}), tags=tags)
    return Changed(ids=ids, undo=change.id)


@operation("write", commands=["archive"], positional=["ids"])
def archive(call: Call, ids: Ids) -> Changed:
    """Take notes out of recall. `recall --state archived` still searches them."""
    with undoable(call.store, f"archive {len(ids)} notes") as change:
        for note in changeable_notes(call, ids, ("live", "waiting", "archived")):
            revise(call, note, state="archived")
    return Changed(ids=ids, undo=change.id)


@operation("write")
def restore_memories(call: Call, ids: Ids) -> Changed:
    """Make notes live again. A live note that a merge made gives way to its originals."""
    restored = []
    with undoable(call.store, f"restore {len(ids)} notes") as change:
        for note in changeable_notes(call, ids):
            originals = originals_of(call.store, note) if note.state == "live" else []
            if originals:
                revise(call, note, state="trashed")
            restored += [revise(call, each, **revival(each)).id for each in originals or [note]]
    return Changed(ids=list(dict.fromkeys(restored)), undo=change.id)
