"""Tags: counting, renaming, merging and deleting them, in any letter case."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Annotated, NotRequired, TypedDict

from byheart.core.arguments import Arg
from byheart.core.call import Call
from byheart.core.operation import operation
from byheart.errors import InvalidInput, NotFound
from byheart.governance.census import LiveNotes
from byheart.governance.undoing import undoable
from byheart.memories.fields import MAX_TAGS, Label, ReadScope, Tags, distinct_tags
from byheart.memories.saving import revise
from byheart.memories.scope import projects_to_read
from byheart.search.filter import Filter
from byheart.search.finding import newest_ids
from byheart.store.memory import MEMORIES, Memory


class Counted(TypedDict):
    name: str
    count: int


class Labels(TypedDict):
    tags: list[Counted]
    subjects: list[Counted]


class Retagged(TypedDict):
    changed: int
    undo: NotRequired[str | None]


def tally(uses: Mapping[str | None, int]) -> list[Counted]:
    """Most used first. Spellings that differ only in case count as one."""
    spellings: dict[str, str] = {}
    counts: dict[str, int] = {}
    for name in sorted(sorted(filter(None, uses)), key=uses.__getitem__, reverse=True):
        spelling = spellings.setdefault(name.casefold(), name)
        counts[spelling] = counts.get(spelling, 0) + uses[name]
    return [{"name": name, "count": count} for name, count in Counter(counts).most_common()]


@operation("read", commands=["tag list", "tags"])
def list_tags(call: Call, scope: ReadScope = "all") -> Labels:
    """Count the live notes of each tag and each subject."""
    notes, projects = call.app.service(LiveNotes), projects_to_read(call, scope)
    return Labels(tags=tally(notes.total("tags", projects)), subjects=tally(notes.total("subject", projects)))


@operation("write", commands=["tag rename"], positional=["old", "new"])
def rename_tag(call: Call, old: Label, new: Label, scope: ReadScope = "all") -> Retagged:
    """Rename a tag on every note of the scope."""
    return merge_tags(call, [old], new, scope)


@operation("write", commands=["tag merge"], positional=["tags"])
def merge_tags(
    call: Call, tags: Tags, into: Annotated[Label, Arg("The tag that stays")], scope: ReadScope = "all"
) -> Retagged:
    """Replace several tags by one."""
    if not into:
        raise InvalidInput("The new name is empty. Give one, or delete the tag instead.")
    return _retag(call, tags, [into], scope)


@operation("write", commands=["tag delete"], positional=["tags"])
def delete_tags(call: Call, tags: Tags, scope: ReadScope = "all") -> Retagged:
    """Take tags off every note of the scope. The notes stay."""
    return _retag(call, tags, [], scope)


def with_tags(note: Memory, added: Sequence[str], removed: Sequence[str]) -> list[str]:
    leaving = {tag.casefold() for tag in removed}
    tags = distinct_tags([*(tag for tag in note.tags if tag.casefold() not in leaving), *added])
    if len(tags) > max(MAX_TAGS, len(note.tags)):
        raise InvalidInput(f"{note.id} would have more than {MAX_TAGS} tags. Remove some first.")
    return tags


def _retag(call: Call, old: list[str], new: list[str], scope: ReadScope) -> Retagged:
    if not old:
        raise InvalidInput("tags: this argument is required. Give the tags to change.")
    wanted = Filter(projects=projects_to_read(call, scope), states=["live", "waiting", "archived"], tags=old)
    with undoable(call.store, "rename tags" if new else "delete tags") as change:
        ids = newest_ids(call.app, wanted)
        if not ids:
            raise NotFound(f"No note here has the tag {' or '.join(old)}. `byheart tags` lists them.")
        for note in MEMORIES.get_many(call.store, ids).values():
            revise(call, note, tags=with_tags(note, new, old))
    return Retagged(changed=len(ids), undo=change.id)
