"""Everything that is known, at a glance, and the profile as one document."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache, partial
from itertools import chain, takewhile, zip_longest
from typing import Annotated, Any, NotRequired, TypedDict, cast

from pydantic import Field

from byheart.core.arguments import Arg
from byheart.core.call import Call
from byheart.core.operation import operation
from byheart.governance.audit.ledger import count_open
from byheart.governance.census import LiveNotes
from byheart.governance.tags import Counted, list_tags
from byheart.memories.fields import Label, ReadScope
from byheart.memories.scope import projects_to_read
from byheart.search.filter import Filter
from byheart.search.finding import count, newest_ids
from byheart.store.memory import MEMORIES, Memory
from byheart.text.abstracts import abstract_of, sentences_of
from byheart.text.compact import compact_json
from byheart.text.size import count_tokens, shorten, title_of
from byheart.text.updates import is_update

OVERVIEW_TOKENS = 1500
LINE_TOKENS = 40
LEAST_ENTRY_TOKENS = 12
PROFILE_NOTES = 200
Budget = Annotated[int, Field(ge=50, le=100_000)]


class Entry(TypedDict):
    id: str
    title: str
    abstract: NotRequired[str]


class Group(TypedDict):
    type: str
    count: int
    notes: list[Entry]


class Overview(TypedDict, total=False):
    total: int
    types: list[Group]
    profile: str
    tags: list[Counted]
    subjects: list[Counted]
    archived: int
    waiting: int
    open_findings: int
    partial: bool  # the budget left something out


class Profile(TypedDict):
    text: str
    ids: list[str]


class _Room:
    def __init__(self, tokens: int) -> None:
        self.tokens, self.overflowed = tokens, False

    def fits(self, value: object, keeping: int = 0) -> bool:
        """Takes room for the value, if that leaves so many tokens."""
        size = count_tokens(compact_json(value)) + 1
        if size > self.tokens - keeping:
            self.overflowed = True
            return False
        self.tokens -= size
        return True


@operation("read", commands=["overview"])
def overview(
    call: Call,
    scope: ReadScope = "all",
    type: Annotated[Label | None, Arg("Only notes of this type")] = None,
    max_tokens: Budget = OVERVIEW_TOKENS,
) -> Overview:
    """Show what is known, by type, with the tags and the subjects."""
    projects = projects_to_read(call, scope)
    types = {
        kind: number
        for kind, number in sorted(call.app.service(LiveNotes).total("type", projects).items())
        if not type or kind == type.lower()
    }
    aside = {
        "waiting": count(call.app, Filter(projects=projects, states=["waiting"], type=type or None)),
        "archived": count(call.app, Filter(projects=projects, states=["archived"], type=type or None)),
        "open_findings": count_open(call.app, projects),
    }
    reply: dict[str, Any] = {"total": sum(types.values()), **{name: n for name, n in aside.items() if n}}
    room = _Room(max_tokens)
    room.fits({**reply, "partial": True, "types": [], "tags": [], "subjects": []})
    every_group = (Group(type=kind, count=number, notes=[]) for kind, number in Counter(types).most_common())
    groups = reply["types"] = [each for each in every_group if room.fits(each)]
    if any(each["type"] == "profile" for each in groups):
        text = shorten(profile(call, scope)["text"], max(room.tokens // 4, 1))
        reply["profile"] = text if room.fits({"profile": text}) else ""
    if not type:
        labels = list_tags(call, scope)
        for name, counted in (("tags", labels["tags"]), ("subjects", labels["subjects"])):
            keeping = room.tokens * 4 // 5
            reply[name] = list(takewhile(partial(room.fits, keeping=keeping), counted))
    _fill(call, projects, groups, room)
    return cast(Overview, {**reply, "partial": room.overflowed or None})


def _fill(call: Call, projects: Sequence[str | None] | None, groups: list[Group], room: _Room) -> None:
    """The types take turns, so that a large one does not crowd out the rest."""
    most = room.tokens // LEAST_ENTRY_TOKENS + 1
    for turn in zip_longest(*(_entries(call, projects, group, most) for group in groups)):
        for group, entry in zip(groups, turn, strict=True):
            if entry:
                if not room.fits(entry):
                    return
                group["notes"].append(entry)


def _entries(call: Call, projects: Sequence[str | None] | None, group: Group, most: int) -> Iterator[Entry]:
    """Pinned notes, then the newest."""
    filters = (Filter(projects=projects, type=group["type"], pinned=pinned) for pinned in (True, False))
    for memory_id in chain.from_iterable(newest_ids(call.app, wanted, most) for wanted in filters):
        if note := MEMORIES.get(call.store, memory_id):
            yield _entry(note)


def _entry(note: Memory) -> Entry:
    first, *rest = sentences_of(note.content[:4000]) or [note.content]
    entry = Entry(id=note.id, title=title_of(first))
    if note.abstract or rest:
        entry["abstract"] = shorten(note.abstract or abstract_of("\n".join(rest), LINE_TOKENS), LINE_TOKENS)
    return entry


@operation("read", context=True, commands=["profile"])
def profile(call: Call, scope: ReadScope = "all") -> Profile:
    """Who the user is, as one document."""
    wanted = Filter(projects=projects_to_read(call, scope), type="profile", user=call.caller.user)
    newest = MEMORIES.get_many(call.store, newest_ids(call.app, wanted, PROFILE_NOTES)).values()
    notes = sorted(newest, key=lambda note: note.stated_at)
    current = [notes[at] for at in _not_outdated(tuple((note.user, note.content) for note in notes))]
    lines = dict.fromkeys("- " + note.content.strip().replace("\n", "\n  ") for note in current)
    return Profile(text="\n".join(lines), ids=[note.id for note in current])


@lru_cache(maxsize=8)  # it compares every pair, and a profile seldom changes
def _not_outdated(said: tuple[tuple[str | None, str], ...]) -> list[int]:
    """The places of those, among each user's texts from the oldest on, that no later one updates."""
    return [
        at
        for at, (user, text) in enumerate(said)
        if not any(other == user and is_update(text, later) for other, later in said[at + 1 :])
    ]
