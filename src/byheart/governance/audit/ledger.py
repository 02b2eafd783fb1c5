"""The last audits' findings, and the verdicts on them. One is open while its notes stay as they were."""

import json
import time
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from byheart.core.app import App
from byheart.governance.audit.finding import KINDS, Finding
from byheart.governance.census import Census
from byheart.governance.notes import marks
from byheart.store.changes import changed_since
from byheart.store.database import Reader, Row, Store, batched, new_id
from byheart.store.memory import MEMORIES, Memory
from byheart.store.records import Record, Table
from byheart.text.compact import compact_json

Projects = Collection[str | None] | None


@dataclass(frozen=True, kw_only=True, slots=True)
class Verdict(Record):
    outcome: Literal["dismissed", "accepted"]


VERDICTS = Table("verdicts", Verdict)
_OPEN = (
    "FROM findings f CROSS JOIN memories m ON m.id = f.memory_id CROSS JOIN memories o ON o.id = f.other_id"
    " WHERE m.state = f.state AND o.state = f.state"
    " AND m.stated_at = f.stated_at AND o.stated_at = f.other_stated_at"
    " AND (f.kind != 'long' OR m.abstract IS NULL)"
    " AND NOT EXISTS (SELECT 1 FROM verdicts v WHERE v.id = f.id)"
)
RECORDED_AT_ONCE = 500
_RECORDED = "findings_recorded"


class _OpenAfterAudits(Census):
    facets = ("kind",)
    _SELECT = f"SELECT f.id, f.project_id, f.kind {_OPEN} AND f.place >= 0"

    def _outside_the_log(self) -> list[object]:
        return [*super()._outside_the_log(), self._store.meta(_RECORDED)]

    def _read_all(self, reader: Reader) -> Iterable[Row]:
        self._of_note: defaultdict[str, list[str]] = defaultdict(list)
        for finding_id, *notes in reader.rows("SELECT id, memory_id, other_id FROM findings"):
            for note in set(notes):
                self._of_note[note].append(finding_id)
        return reader.rows(self._SELECT)

    def _read_changed(self, reader: Reader, position: int) -> tuple[Collection[str], Iterable[Row]]:
        notes, settled = (changed_since(reader, table.name, position)[0] for table in (MEMORIES, VERDICTS))
        ids = {*settled, *(each for note in notes for each in self._of_note.get(note, ()))}
        return ids, reader.rows_in(f"{self._SELECT} AND f.id IN ({{keys}})", ids)


def record(
    store: Store, projects: Collection[str | None], findings: Iterable[Finding], notes: Mapping[str, Memory]
) -> None:
    """Replace the findings of these projects, in short transactions, so that no write waits long."""
    scopes = [each or "" for each in projects]
    # A negative place marks a finding that no audit made, such as two edits that met in a sync.
    audited = f"FROM findings WHERE place >= 0 AND project_id IN {marks(scopes)}"
    earlier = {finding_id for (finding_id,) in store.query(f"SELECT id {audited}", scopes)}
    for some in batched(_rows(findings, notes), RECORDED_AT_ONCE):
        replaced = earlier.intersection(row[0] for row in some)
        _replace(store, replaced, some)
        earlier -= replaced
    for gone in batched(earlier, RECORDED_AT_ONCE):
        _replace(store, gone, [])
    with store.transaction():
        for scope in scopes:
            store.set_meta(f"audited:{scope}", time.time())


def _rows(findings: Iterable[Finding], notes: Mapping[str, Memory]) -> Iterator[Row]:
    for at, finding in enumerate(findings):
        first, other = notes[finding.ids[0]], notes[finding.ids[:2][-1]]
        place = KINDS.index(finding.kind) << 32 | at
        seen = (first.state, first.stated_at, other.stated_at, compact_json(vars(finding)))
        yield (finding.id, finding.project_id or "", finding.kind, place, *seen, first.id, other.id)


def _replace(store: Store, ids: Iterable[str], rows: Iterable[Row]) -> None:
    """A finding whose note was erased meanwhile is passed over."""
    with store.transaction(durable=False):
        store.execute_many("DELETE FROM findings WHERE id = ?", [(each,) for each in ids])
        store.execute_many(
            "INSERT INTO findings SELECT ?, ?, ?, ?, m.id, o.id, ?, ?, ?, ? FROM memories m, memories o"
            " WHERE m.id = ? AND o.id = ? ON CONFLICT DO NOTHING",
            rows,
        )
        store.set_meta(_RECORDED, new_id())


def last_audit(store: Store, project_id: str | None) -> float | None:
    audited_at: float | None = store.meta(f"audited:{project_id or ''}")
    return audited_at


def counts_by_kind(app: App, projects: Projects) -> dict[str, int]:
    counts = app.service(_OpenAfterAudits).total("kind", projects)
    clause, parameters = _open_in(projects)
    counts.update(kind for (kind,) in app.store.query(f"SELECT f.kind {clause} AND f.place < 0", parameters))
    return {kind: counts[kind] for kind in KINDS if counts[kind]}


def count_open(app: App, projects: Projects) -> int:
    return sum(counts_by_kind(app, projects).values())


def open_findings(
    store: Store, projects: Projects, kind: str | None = None, limit: int = 2**31, offset: int = 0
) -> list[Finding]:
    clause, parameters = _open_in(projects)
    sql = f"SELECT f.body {clause} AND f.kind = COALESCE(?, f.kind) ORDER BY f.place, f.id LIMIT ? OFFSET ?"
    return [Finding(**json.loads(body)) for (body,) in store.query(sql, [*parameters, kind, limit, offset])]


def stored(store: Store, ids: Sequence[str]) -> dict[str, Finding]:
    rows = store.query_in("SELECT id, body FROM findings WHERE id IN ({keys})", ids)
    return {key: Finding(**json.loads(body)) for key, body in rows}


def is_open(store: Store, finding: Finding) -> bool:
    return bool(store.query(f"SELECT 1 {_OPEN} AND f.id = ?", [finding.id]))


def _open_in(projects: Projects) -> tuple[str, list[Any]]:
    if projects is None:
        return _OPEN, []
    return f"{_OPEN} AND f.project_id IN {marks(projects)}", [each or "" for each in projects]
