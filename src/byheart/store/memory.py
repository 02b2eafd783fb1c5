"""A memory, as it is stored."""

from dataclasses import dataclass, field
from typing import Literal

from byheart.store.records import Record, Table

State = Literal["live", "waiting", "archived", "superseded", "trashed"]
Source = Literal["told", "captured", "imported", "pack", "conversation"]
# Packs, and the turns of conversations, which may be an end user's, are found only when asked for.
NOTE_SOURCES: tuple[Source, ...] = ("told", "captured", "imported")
NEVER_MERGED = ("event", "case")  # these record what happened, which stays true
IS_NOTE = f"source IN {NOTE_SOURCES}"


@dataclass(frozen=True, kw_only=True, slots=True)
class Memory(Record):
    project_id: str | None = None  # None is user scope
    content: str
    tags: list[str] = field(default_factory=list)
    type: str = "note"
    subject: str | None = None
    abstract: str | None = None
    pinned: bool = False
    state: State = "live"
    source: Source = "told"
    origin: str | None = None  # the file, pack or event that it came from
    superseded_by: str | None = None
    application: str | None = None
    agent: str | None = None
    user: str | None = None
    conversation: str | None = None
    created_at: float
    stated_at: float  # when its text was last written or said again: its date
    updated_at: float
    updated_by: str | None = None
    expires_at: float | None = None

    def is_expired(self, now: float) -> bool:
        return self.expires_at is not None and self.expires_at <= now


MEMORIES = Table("memories", Memory)
LIVE_MEMORIES = (
    f"SELECT COUNT(*) FROM memories WHERE state = 'live' AND {IS_NOTE}"
    " AND (expires_at IS NULL OR expires_at > ?)"
)
UNEMBEDDED_MEMORIES = (
    "SELECT COUNT(DISTINCT memory_id) FROM chunks"
    " WHERE NOT EXISTS (SELECT 1 FROM vectors WHERE chunk_id = id)"
)
