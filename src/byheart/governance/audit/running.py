"""`audit`, the list of open findings, and the briefing's reminder of them."""

import gc
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any, NotRequired, TypedDict

from pydantic import Field

from byheart.core.arguments import Arg
from byheart.core.call import Call
from byheart.core.operation import operation
from byheart.governance.audit import ledger
from byheart.governance.audit.finding import Finding, Kind
from byheart.governance.notes import notes_in
from byheart.hooks.extensions import REMINDER, Section, briefing_sections
from byheart.memories.dates import DAY, local_day, utc_text
from byheart.memories.fields import ReadScope
from byheart.memories.scope import projects_to_read
from byheart.projects.registry import PROJECTS, folder_of
from byheart.search.embedder import Embedder
from byheart.search.filter import Filter
from byheart.search.finding import count
from byheart.store.memory import MEMORIES, Memory
from byheart.text.compact import compact_json
from byheart.text.size import count_tokens, shorten

QUARTER_DAYS = 91
UNUSED_DAYS = 180
SHOWN = 50
NOTE_TOKENS = 60
Limit = Annotated[int, Field(ge=0, le=1_000_000), Arg("How many findings to show")]
Offset = Annotated[int, Field(ge=0, le=2**31)]
Whole = Annotated[bool, Arg("Show the whole text of each note")]


class Findings(TypedDict):
    findings: list[dict[str, Any]]
    total: int
    counts: dict[str, int]
    audited_at: str | None
    checked: NotRequired[int]
    notice: NotRequired[str]


@operation("write", atomic=False, commands=["audit"])
def audit(
    call: Call,
    scope: ReadScope = "all",
    kind: Annotated[Kind | None, Arg("Show only these")] = None,
    limit: Limit = SHOWN,
    unused_days: Annotated[int, Field(ge=0)] = UNUSED_DAYS,
    whole: Whole = False,
) -> Findings:
    """Check the notes against the code, the rules and each other. It changes none of them."""
    checked = 0
    notices: list[str] = []
    for scopes, root in _rounds(call, scope):
        with _collector_paused():
            notes, missed = _check_and_record(call, scopes, root, unused_days)
        checked, notices = checked + notes, notices + missed
    if checked and call.app.service(Embedder).caveat():
        notices.append(
            "Notes that are not embedded yet were not compared with each other. Audit again later."
        )
    return {
        **list_findings(call, scope, kind, limit, whole=whole),
        "checked": checked,
        "notice": " ".join(dict.fromkeys(notices)),
    }


def _check_and_record(
    call: Call, scopes: list[str | None], root: Path | None, unused_days: int
) -> tuple[int, list[str]]:
    """How many notes were checked, and what could not be."""
    from byheart.governance.audit.checks import check

    notes = notes_in(call.store, scopes, ["live", "waiting"])
    findings, missed = check(call, notes, scopes[0], root, unused_days)
    ledger.record(call.store, scopes, findings, {note.id: note for note in notes})
    return len(notes), missed


@contextmanager
def _collector_paused() -> Iterator[None]:
    """An audit holds millions of objects, and each collection over them would stop every other call."""
    was_running = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_running:
            gc.enable()


def _rounds(call: Call, scope: ReadScope) -> Iterator[tuple[list[str | None], Path | None]]:
    """Scopes to check together, and their folder. User scope goes with the current project and its rules."""
    here = call.project_to_write() if scope != "user" else None
    if projects_to_read(call, scope) is None:
        for project in PROJECTS.select(call.store, "WHERE id != ?", [here.id if here else ""]):
            yield [project.id], folder_of(call.store, project)
    if here is None:
        yield [None], None
    else:
        yield [here.id] if scope == "project" else [here.id, None], call.root


@operation("read", commands=["audit list"])
def list_findings(
    call: Call,
    scope: ReadScope = "all",
    kind: Kind | None = None,
    limit: Limit = SHOWN,
    offset: Offset = 0,
    whole: Whole = False,
) -> Findings:
    """List the findings of the last audit that are still open."""
    projects = projects_to_read(call, scope)
    counts = ledger.counts_by_kind(call.app, projects)
    audited_at = ledger.last_audit(call.store, projects[0] if projects else None)
    page = ledger.open_findings(call.store, projects, kind, limit, offset)
    notes = MEMORIES.get_many(call.store, {note_id for each in page for note_id in each.ids})
    return Findings(
        findings=[_shown(call, each, notes, whole) for each in page],
        total=counts.get(kind, 0) if kind else sum(counts.values()),
        counts=counts,
        audited_at=utc_text(audited_at) if audited_at else None,
    )


def _shown(call: Call, finding: Finding, notes: Mapping[str, Memory], whole: bool) -> dict[str, Any]:
    def cut(text: str) -> str:
        return text if whole else shorten(text, NOTE_TOKENS)

    return {
        **{name: getattr(finding, name) for name in ("id", "kind", "ids", "evidence", "action")},
        "proposed": finding.content and cut(finding.content),
        **finding.details,
        "notes": [
            {
                "id": note.id,
                "content": cut(note.content),
                "date": local_day(note.stated_at, call.zone).isoformat(),
            }
            for note in filter(None, map(notes.get, finding.ids))
        ],
    }


def within_tokens(reply: Findings, tokens: int) -> Findings:
    """With as many findings as fit, and at least one."""
    tokens -= count_tokens(compact_json({**reply, "findings": []}))
    for at, finding in enumerate(reply["findings"]):
        tokens -= count_tokens(compact_json(finding))
        if tokens < 0 and at:
            return {**reply, "findings": reply["findings"][:at]}
    return reply


@briefing_sections
def remind(call: Call) -> Iterator[Section]:
    projects = projects_to_read(call)
    if waiting := ledger.count_open(call.app, projects):
        line = f"{waiting:,} audit {'finding is' if waiting == 1 else 'findings are'} waiting"
    elif _is_due(call, projects):
        line = "These notes have had no audit for three months"
    else:
        return
    yield Section(order=REMINDER, title="Upkeep", lines=[f"{line}: `byheart audit`, or the `review` tool."])


def _is_due(call: Call, projects: list[str | None] | None) -> bool:
    long_ago = time.time() - QUARTER_DAYS * DAY
    if audited_at := ledger.last_audit(call.store, projects[0] if projects else None):
        return audited_at < long_ago
    return count(call.app, Filter(projects=projects, before=long_ago)) > 0
