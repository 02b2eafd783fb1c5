"""The notes that a person tends: those in reach of a call, and those named by id."""

import time
from collections.abc import Collection, Sequence
from typing import Any

from byheart.core.call import Call
from byheart.errors import InvalidInput
from byheart.memories.saving import find_all
from byheart.store.database import Store
from byheart.store.memory import IS_NOTE, MEMORIES, Memory, State


def within(projects: Collection[str | None] | None, states: Sequence[State]) -> tuple[str, list[Any]]:
    """A WHERE clause for the unexpired notes of these projects, without those of packs and conversations."""
    clause = f"WHERE {IS_NOTE} AND (expires_at IS NULL OR expires_at > ?) AND state IN {marks(states)}"
    if projects is None:
        return clause, [time.time(), *states]
    scopes = [each or "" for each in projects]
    return f"{clause} AND COALESCE(project_id, '') IN {marks(scopes)}", [time.time(), *states, *scopes]


def marks(values: Collection[object]) -> str:
    return f"({', '.join('?' * len(values))})"


def notes_in(
    store: Store, projects: Collection[str | None] | None, states: Sequence[State] = ("live",)
) -> list[Memory]:
    """Oldest first."""
    clause, parameters = within(projects, states)
    return MEMORIES.select(store, f"{clause} ORDER BY stated_at", parameters)


def changeable_notes(call: Call, ids: Sequence[str], states: Collection[State] | None = None) -> list[Memory]:
    """The notes with these ids, each of which must be the user's to change, and in one of the states."""
    if not ids:
        raise InvalidInput("ids: this argument is required. Give the ids of the notes.")
    notes = find_all(call.store, ids, "ids")
    for note in notes:
        if note.source == "pack":
            raise InvalidInput(f"ids: {note.id} belongs to a pack, which is read-only. Leave it out.")
        if states and note.state not in states:
            raise InvalidInput(f"ids: {note.id} is {note.state}. Restore it first, or leave it out.")
    return notes
