"""Counts for the charts, the feed of changes, and the pulse that keeps an open console current."""

import json
import os
import time
from collections import Counter
from datetime import date, datetime, timedelta, tzinfo
from itertools import repeat
from typing import Annotated, NotRequired, TypedDict

from pydantic import Field

from byheart.core.app import App
from byheart.core.arguments import Arg
from byheart.core.call import Call
from byheart.core.operation import operation
from byheart.governance.audit.ledger import counts_by_kind
from byheart.governance.census import QUARTER_HOUR, LiveNotes
from byheart.governance.notes import marks
from byheart.governance.tags import Counted, list_tags, tally
from byheart.memories.dates import local_day, utc_text
from byheart.memories.fields import Label, ReadScope
from byheart.memories.scope import projects_to_read
from byheart.projects.registry import PROJECTS
from byheart.search.filter import Filter
from byheart.search.finding import count
from byheart.store.memory import IS_NOTE, State
from byheart.text.size import title_of

CHARTED_DAYS = 60
COUNTED_STATES: tuple[State, ...] = ("live", "waiting", "archived", "trashed")


class Statistics(TypedDict):
    states: dict[str, int]
    days: list[Counted]
    types: list[Counted]
    agents: list[Counted]
    tags: list[Counted]
    subjects: list[Counted]


class Change(TypedDict):
    id: str
    version: str
    at: str
    action: str  # saved, changed, or the state that the note is left in
    by: str | None
    title: str
    project: str | None


class Changes(TypedDict):
    changes: list[Change]


class Job(TypedDict):
    label: str
    done: int
    total: int


class Pulse(TypedDict):
    revision: str
    jobs: dict[str, Job]
    projects: NotRequired[list[dict[str, str]]]
    to_review: NotRequired[int]


def running_jobs(app: App) -> dict[str, Job]:
    """A service: the progress of the operations that were called over HTTP, by name."""
    return {}


@operation("read")
def pulse(
    call: Call,
    since: Annotated[str | None, Arg("An earlier revision")] = None,
    project_id: Annotated[Label | None, Arg("Whose review to count; it may be gone")] = None,
) -> Pulse:
    """Say whether anything has changed, and how far long operations have come."""
    revision = f"{os.getpid()}.{call.store.commits}.{project_id or ''}"
    reply = Pulse(revision=revision, jobs=dict(call.app.service(running_jobs)))
    if revision == since:
        return reply
    scopes = [project_id, None] if project_id else None
    findings = sum(number for kind, number in counts_by_kind(call.app, scopes).items() if kind != "waiting")
    projects = PROJECTS.select(call.store, "ORDER BY LOWER(name), id")
    return {
        **reply,
        "projects": [{"id": each.id, "name": each.name} for each in projects],
        "to_review": findings + count(call.app, Filter(projects=scopes, states=["waiting"], user=call.user)),
    }


@operation("read")
def memory_statistics(call: Call, scope: ReadScope = "all") -> Statistics:
    """Count the notes by state, and the live ones by day, type, assistant, tag and subject."""
    projects = projects_to_read(call, scope)
    notes = call.app.service(LiveNotes)
    return Statistics(
        states={
            state: count(call.app, Filter(projects=projects, states=[state])) for state in COUNTED_STATES
        },
        days=_by_day(call, projects),
        types=tally(notes.total("type", projects)),
        agents=tally(notes.total("agent", projects)),
        **list_tags(call, scope),
    )


def _by_day(call: Call, projects: list[str | None] | None) -> list[Counted]:
    today = local_day(time.time(), call.zone)
    days = [today - timedelta(ago) for ago in reversed(range(CHARTED_DAYS))]
    with call.app.service(LiveNotes).current(projects) as by_project:
        counts = [its["quarter"] for its in by_project.values()]
        return [Counted(name=day.isoformat(), count=_on_day(counts, day, call.zone)) for day in days]


def _on_day(counts: list[Counter[int]], day: date, zone: tzinfo | None) -> int:
    midnights = (datetime.combine(each, datetime.min.time(), zone) for each in (day, day + timedelta(1)))
    quarters = range(*(int(each.timestamp()) // QUARTER_HOUR for each in midnights))
    return sum(sum(map(its.get, quarters, repeat(0))) for its in counts)


@operation("read")
def recent_changes(
    call: Call,
    scope: ReadScope = "all",
    limit: Annotated[int, Field(ge=1, le=1000)] = 50,
    offset: Annotated[int, Field(ge=0, le=2**31)] = 0,
) -> Changes:
    """List who saved or changed which note, newest first."""
    scopes = [each or "" for each in projects_to_read(call, scope) or ()]
    rows = call.store.query(
        "SELECT v.body, c.parent FROM changes c"
        " JOIN versions v ON v.entity_id = c.entity_id AND v.version = c.version"
        f" JOIN memories m ON m.id = c.entity_id WHERE m.{IS_NOTE}"
        + (f" AND COALESCE(m.project_id, '') IN {marks(scopes)}" if scopes else "")
        + " ORDER BY c.position DESC LIMIT ? OFFSET ?",
        [*scopes, limit, offset],
    )
    names = {each.id: each.name for each in PROJECTS.select(call.store)}
    return Changes(changes=[_change(body, parent, names) for body, parent in rows])


def _change(body: str, parent: str | None, project_names: dict[str, str]) -> Change:
    note = json.loads(body)
    return Change(
        id=note["id"],
        version=note["version"],
        at=utc_text(note["updated_at"]),
        action=note["state"] if note["state"] != "live" else "changed" if parent else "saved",
        by=note.get("updated_by") or note.get("agent"),
        title=title_of(note["content"]),
        project=project_names.get(note.get("project_id")),
    )
