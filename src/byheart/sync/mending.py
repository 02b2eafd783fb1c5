"""What merging single records cannot settle: two projects for one repository, twins, and numbers given twice.

Each repair is an ordinary edit, so two devices that both make it still converge.
"""

from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import replace
from typing import Any

from byheart.core.call import Call
from byheart.governance.projects import merge_projects
from byheart.projects.evidence import may_be_one
from byheart.projects.registry import ALIASES, PROJECTS, Project
from byheart.store.changes import last_position
from byheart.store.database import Store
from byheart.store.records import TABLES, Table, project_tables
from byheart.sync.holdings import precedence
from byheart.sync.journal import tell
from byheart.sync.replica import Replica
from byheart.sync.twins import LIKENESSES, fold_twins
from byheart.work.records import Item, next_number

MENDED = "sync:mended"
RECOVERED = "recovered-"  # names a project that was erased, but still has records and no known heir
_ERASED = (
    "SELECT id FROM sync_records WHERE entity = 'projects' AND shown IS NULL"
    f" UNION SELECT id FROM projects WHERE name = '{RECOVERED}' || SUBSTR(id, 1, 6)"
)
# The project of a folder here whose remote another device named first.
_CLONES_APART = (
    "SELECT f.project_id FROM project_aliases r JOIN project_aliases f ON f.remote = r.value WHERE r.id = ?"
    " AND f.project_id NOT IN (SELECT project_id FROM project_aliases WHERE kind = 'remote')"
    " AND r.project_id NOT IN (SELECT project_id FROM project_aliases WHERE kind = 'folder')"
)
_ERASED_BUT_USED = (
    "SELECT DISTINCT p.id FROM changes c CROSS JOIN sync_records r CROSS JOIN sync_records p"
    " WHERE c.position > ? AND r.id = c.entity_id AND p.id = r.project_id AND p.shown IS NULL"
)


def mend(call: Call, excluded: Collection[str]) -> None:
    """Only what changed since the last time is looked at."""
    store = call.store
    start = store.meta(MENDED) or 0
    with store.snapshot() as reader:
        stop = last_position(reader)
    if start == stop:
        return
    projects_changed = _changed(store, PROJECTS, start) or _changed(store, ALIASES, start)
    if projects_changed:
        for alias in ALIASES.select(store, "WHERE kind != 'folder' ORDER BY id"):
            _unite_projects(call, alias.id, excluded)
    for (project_id,) in store.query(_ERASED) if projects_changed else store.query(_ERASED_BUT_USED, [start]):
        if project_id not in excluded:
            _house_strays(call, project_id)
    for likeness in LIKENESSES:
        while fold_twins(store, likeness, _changed(store, likeness.table, start)):
            pass
    for table in TABLES.values():
        if issubclass(table.kind, Item):
            _renumber(store, table, _changed(store, table, start))
    store.set_meta(MENDED, stop)


def _changed(store: Store, table: Table[Any], start: int) -> set[str]:
    rows = store.query("SELECT entity_id FROM changes WHERE position > ? AND entity = ?", [start, table.name])
    return {record_id for (record_id,) in rows}


def _unite_projects(call: Call, alias_id: str, excluded: Collection[str]) -> None:
    store = call.store
    with store.transaction():
        replica = Replica(store, ALIASES, alias_id)
        replica.capture()
        traits = replica.record and replica.record.birthmark  # unrelated folders may stand at one path
        heads = [head for head in replica.lineage.living if may_be_one(head.value("birthmark"), traits)]
        claimed = {head.value("project_id") for head in heads}
        claimed |= {each for (each,) in store.query(_CLONES_APART, [alias_id])}
        present = PROJECTS.get_many(store, claimed - set(excluded))
        if replica.record and len(present) > 1:
            staying, *leaving = sorted(present, key=lambda each: precedence(store, each))
            for each in leaving:
                _merge(call, each, staying)
            ALIASES.save(store, replace(replica.record, project_id=staying))


def _house_strays(call: Call, project_id: str) -> None:
    """Records that were added to a project while another device merged it away follow the rest."""
    store = call.store
    with store.transaction():
        query = "SELECT 1 FROM {} WHERE project_id = ? LIMIT 1"
        left = [table for table in project_tables() if store.query(query.format(table.name), [project_id])]
        revived = PROJECTS.get(store, project_id)
        if not (revived.name.startswith(RECOVERED) if revived else left):
            return
        heir = _heir_of(store, project_id)
        is_awaited = heir and not PROJECTS.get(store, heir)
        if is_awaited or (not heir and left == [ALIASES]):
            return
        if not revived:
            PROJECTS.save(store, Project(id=project_id, name=RECOVERED + project_id[:6]))
        if heir:
            _merge(call, project_id, heir)


def _heir_of(store: Store, project_id: str) -> str | None:
    """The project that most of its records went to."""
    moved: Counter[str] = Counter()
    for table in project_tables():
        rows = store.query(
            f"SELECT t.project_id FROM {table.name} t WHERE t.project_id NOT IN ({_ERASED}) AND EXISTS"
            " (SELECT 1 FROM versions v WHERE v.entity_id = t.id AND v.body LIKE ?)",
            [f'%"project_id":"{project_id}"%'],
        )
        moved.update(heir for (heir,) in rows if heir)
    return max(sorted(moved), key=moved.__getitem__, default=None)


def _merge(call: Call, leaving: str, staying: str) -> None:
    reply = merge_projects(call, leaving, staying)
    # `byheart undo` takes back the user's last change, and this is not theirs.
    call.store.execute("DELETE FROM undoable WHERE id = ?", [reply.get("undo")])
    for table, numbers in reply.get("renumbered", {}).items():
        _tell_of_numbers(call.store, table, staying, numbers.items())


def _renumber(store: Store, table: Table[Any], ids: Collection[str]) -> None:
    shared = store.query_in(
        f"SELECT DISTINCT a.project_id, a.number FROM {table.name} a JOIN {table.name} b"
        " ON b.project_id = a.project_id AND b.number = a.number AND b.id != a.id WHERE a.id IN ({keys})",
        ids,
    )
    for project_id in {project_id for project_id, _ in shared}:
        with store.transaction():
            moves = []
            for number in sorted({number for each, number in shared if each == project_id}):
                rivals = table.select(store, "WHERE project_id = ? AND number = ?", [project_id, number])
                for item in sorted(rivals, key=lambda each: precedence(store, each.id))[1:]:
                    moves.append((number, next_number(store, table, project_id)))
                    table.save(store, replace(item, number=moves[-1][1]))
            _tell_of_numbers(store, table.name, project_id, moves)


def _tell_of_numbers(store: Store, table: str, project_id: str, moves: Iterable[tuple[object, int]]) -> None:
    project = PROJECTS.get(store, project_id)
    if project and (listed := [f"{old} is now {new}" for old, new in moves]):
        shown = ", ".join(listed[:10]) + (", …" if listed[10:] else "")
        tell(store, f"Two devices gave out the same numbers for {table} in {project.name}: {shown}.")
