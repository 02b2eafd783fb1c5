"""Storing what a reader finds: in short transactions, once only, and counted."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, Literal, NamedTuple, TypedDict

from pydantic import ValidationError

from byheart.core.arguments import reason_of
from byheart.core.call import Call
from byheart.core.masking import masked
from byheart.errors import InvalidInput
from byheart.exchange.batches import BATCH, batch, derived_id
from byheart.exchange.formats.source import Entry, Problem
from byheart.memories.fields import WriteScope, distinct_tags
from byheart.memories.saving import SAME_WORDS, Note, revise, revival, save
from byheart.memories.scope import project_id_to_write
from byheart.projects.checkout import Checkout, inspect
from byheart.projects.registry import project_of
from byheart.store.clock import now
from byheart.store.database import Row, batched
from byheart.store.memory import IS_NOTE, MEMORIES, Memory
from byheart.store.scrub import is_purged
from byheart.text.restatement import fingerprint
from byheart.text.size import shorten

Outcome = Literal["new", "updated", "known", "left_out"]
PROBLEMS_LISTED = 1000
PREVIEWED = 20
PREVIEW_TOKENS = 30
USER_SCOPE = "user scope"
_ALIKE = (
    f"SELECT project_id, state, MAX(stated_at) FROM memories WHERE {SAME_WORDS} AND {IS_NOTE}"
    " GROUP BY project_id, state"
)
_RETIRED = ("trashed", "superseded")
_EDITABLE = ("content", "tags", "type", "subject", "abstract", "pinned")


class Write(NamedTuple):
    """Something checked and masked, to be stored within a transaction."""

    line: int
    table: str
    apply: Callable[[], Outcome]


Found = Entry | Write | Problem


class Reported(TypedDict):
    file: str
    line: int
    reason: str


def explanation(error: Exception) -> str:
    if not isinstance(error, ValidationError):
        return str(error).rstrip(".")
    problem = error.errors()[0]
    place = ".".join(str(part)[:60] for part in problem["loc"])
    return f"{place}: {reason_of(problem)}"


class Intake:
    def __init__(self, call: Call, scope: WriteScope | None, *, dry_run: bool, again: bool) -> None:
        self.call, self.scope, self._dry_run, self._again = call, scope, dry_run, again
        self.counts: Counter[tuple[str, Outcome]] = Counter()
        self.places: Counter[str] = Counter()
        self.problems: list[Reported] = []
        self.unread = 0
        self.preview: list[str] = []
        self.notices: dict[str, None] = {}
        self._secrets: set[str] = set()
        self._calls: dict[str, Call] = {}
        self._rehearsed: set[str] = set()

    @property
    def secrets(self) -> list[str]:
        return sorted(self._secrets)

    def masked(self, value: Any) -> Any:
        found: list[str] = []
        value = masked(value, found)
        self._secrets.update(found)
        return value

    def take(self, path: Path, length: int, found: Iterable[Found]) -> None:
        modified = path.stat().st_mtime
        for some in batched(found, BATCH):
            steps = [
                self._checked(each, path, modified) if isinstance(each, Entry) else each for each in some
            ]
            with batch(self.call.store, dry_run=self._dry_run):
                for step in steps:
                    if isinstance(step, Write):
                        self.counts[step.table, step.apply()] += 1
                    else:
                        self.report(path, step)
            self.call.progress(f"Importing {path.name}", some[-1].line, length)

    def report(self, path: Path, problem: Problem) -> None:
        self.unread += 1
        if len(self.problems) < PROBLEMS_LISTED:
            self.problems.append(Reported(file=str(path), line=problem.line, reason=problem.reason))

    def call_in(self, folder: str | None) -> Call:
        """The call as if it came from the project that a file names, unless the user chose this one."""
        if not folder or self.scope == "project":
            return self.call
        if folder not in self._calls:
            path = Path(folder)
            checkout = inspect(path) if path.is_absolute() else Checkout(path, path)
            there = Call(self.call.app, replace(self.call.caller, folder=None, project=None))
            there.project = project_of(self.call.store, checkout, create=True) if checkout else None
            self._calls[folder] = there
        return self._calls[folder]

    def _checked(self, entry: Entry, path: Path, modified: float) -> Write | Problem:
        try:
            note = Note.model_validate(entry.fields | ({"scope": self.scope} if self.scope else {}))
        except (ValueError, InvalidInput) as error:
            return Problem(entry.line, entry.label + explanation(error))
        if note.supersedes or note.ttl:
            return Problem(entry.line, "a file cannot give supersedes or ttl. Remove that")
        return Write(
            entry.line, MEMORIES.name, partial(self._store, entry, self.masked(note), path, modified)
        )

    def _store(self, entry: Entry, note: Note, path: Path, modified: float) -> Outcome:
        call = self.call_in(entry.folder if note.scope == "project" else None)
        project_id = project_id_to_write(call, note.scope)
        digest = fingerprint(note.content)
        memory_id = self._id_for(entry, project_id, (digest, note.subject, entry.stated_at))
        if old := MEMORIES.get(call.store, memory_id):
            return self._reconcile(old, note, is_editable=entry.id is not None)
        if memory_id in self._rehearsed:
            return "known"
        alike = call.store.query(_ALIKE, [digest])
        if entry.is_unscoped and self._is_in_this_project(alike):
            return "known"
        twins = {state: latest for project, state, latest in alike if project == project_id}
        is_retired = bool(twins) and all(state in _RETIRED for state in twins)
        if is_purged(call.store, memory_id) or (is_retired and not self._again):
            return "left_out"
        memory, outcome = save(
            call,
            note,
            source="imported",
            state=entry.state,
            origin=str(path),
            # Without a date, an event that is known already must not look as if it had happened again.
            stated_at=min(entry.stated_at or max(twins.values(), default=modified), now()),
            memory_id=memory_id,
        )
        if outcome != "created":
            return "updated" if outcome == "merged" else "known"
        if entry.expires_at:
            revise(call, memory, expires_at=entry.expires_at)
        self._count_new(memory, call.project.name if call.project and project_id else USER_SCOPE)
        return "new"

    def _is_in_this_project(self, alike: list[Row]) -> bool:
        here = None if self.scope else self.call.project
        return bool(here and any(row[:2] == (here.id, "live") for row in alike))

    def _id_for(self, entry: Entry, project_id: str | None, identity: object) -> str:
        """The id that the file gives, unless that is a note elsewhere; else one that its text determines."""
        store = self.call.store
        memory_id = derived_id(project_id or store.member, entry.id or identity)
        if (
            entry.id
            and entry.id.isalnum()
            and len(entry.id) == len(memory_id)
            and not MEMORIES.get(store, memory_id)
        ):
            holder = MEMORIES.get(store, entry.id)
            if holder is None or (holder.project_id == project_id and holder.source != "pack"):
                memory_id = entry.id
        while self._again and is_purged(store, memory_id):
            memory_id = derived_id(memory_id)
        return memory_id

    def _reconcile(self, old: Memory, note: Note, *, is_editable: bool) -> Outcome:
        """What the file says is news only if no version of the note has said it."""
        if old.state in _RETIRED:
            if not self._again:
                return "left_out"
            revise(self.call, old, **revival(old))
            return "updated"
        history = MEMORIES.history(self.call.store, old.id)
        stated = {name: getattr(note, name) for name in _EDITABLE if name in note.model_fields_set}
        if note.type:
            stated["type"] = note.type.lower()
        changes = {
            name: value
            for name, value in stated.items()
            if is_editable and value and all(_plain(getattr(each, name)) != _plain(value) for each in history)
        }
        had = {tag for each in history for tag in each.tags}
        if not is_editable and (added := [tag for tag in note.tags if tag not in had]):
            changes["tags"] = distinct_tags(old.tags + added)
        return "known" if revise(self.call, old, **changes) is old else "updated"

    def _count_new(self, memory: Memory, place: str) -> None:
        self.places[place] += 1
        if self._dry_run:
            self._rehearsed.add(memory.id)
            if len(self.preview) < PREVIEWED:
                self.preview.append(shorten(" ".join(memory.content.split()), PREVIEW_TOKENS))


def _plain(value: object) -> object:
    """Editors change line ends, and the spaces before them."""
    return [line.rstrip() for line in value.strip().splitlines()] if isinstance(value, str) else value
