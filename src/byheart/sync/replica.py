"""One record in sync: local edits become revisions, and revisions from elsewhere become the record."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from typing import Any

from byheart.core.call import login_name
from byheart.exchange.packs import PACKS
from byheart.projects.registry import PROJECTS, Alias
from byheart.store.database import Store
from byheart.store.memory import Memory
from byheart.store.records import Table
from byheart.store.scrub import ADD_TOMBSTONE, is_purged
from byheart.sync.conflicts import note_losses
from byheart.sync.revisions import PURGE, Body, Lineage, Revision, digest, successor

OWNER = ""  # stands for the login name, which differs between one person's devices


def stays_here(table: Table[Any], record: Any) -> bool:
    """Folders and packs describe this device's own files."""
    is_folder = isinstance(record, Alias) and record.kind == "folder"
    return table is PACKS or is_folder or (isinstance(record, Memory) and record.source == "pack")


def enqueue(store: Store, ids: Iterable[str]) -> None:
    store.execute_many(
        "INSERT INTO sync_outbox (record_id) VALUES (?) ON CONFLICT DO NOTHING", [(each,) for each in ids]
    )


class Replica:
    """Valid within one transaction."""

    def __init__(self, store: Store, table: Table[Any], record_id: str) -> None:
        self._store, self.table, self.id = store, table, record_id
        self.is_purged = is_purged(store, record_id)
        self.record = table.get(store, record_id)
        self._history = {each.version: each for each in table.history(store, record_id)}
        known = store.query("SELECT shown, project_id FROM sync_records WHERE id = ?", [record_id])
        self._shown, self._project_id = known[0] if known else (None, None)
        rows = store.query(
            "SELECT id, parents, depth, changed, version FROM sync_revisions WHERE record_id = ?", [record_id]
        )
        self.lineage = Lineage(
            Revision(key, parents.split(), depth, changed.split(), version, self._body(version))
            for key, parents, depth, changed, version in rows
        )

    def is_in(self, projects: Collection[str], incoming: Sequence[Revision] = ()) -> bool:
        """Now or ever: a record's history travels with it."""
        if self.table is PROJECTS:
            return self.id in projects
        homes = [getattr(each, "project_id", None) for each in self._history.values()]
        homes += [self._project_id, *(each.value("project_id") for each in incoming)]
        return any(each in projects for each in homes)

    def accepts(self, incoming: Sequence[Revision], excluded: Collection[str]) -> bool:
        """A purge is obeyed even in a project that is kept out."""
        is_purge = self.is_purged or any(each.id == PURGE for each in incoming)
        return is_purge or not self.is_in(excluded, incoming)

    def capture(self) -> None:
        """Make a revision of each version that was saved here since sync last looked."""
        if self.is_purged:
            if PURGE not in self.lineage.revisions:
                self._become_purged()
            return
        if (self.record and self.record.version) == self._shown or stays_here(self.table, self.record):
            return
        versions = list(self._history)
        fresh = versions[versions.index(self._shown) + 1 :] if self._shown in versions else versions
        parents, before, made = self.lineage.heads, self._body(self._shown), []
        for version in fresh or [self.record and self.record.version]:
            made.append(successor(parents, before, self._body(version), version))
            parents, before = made[-1:], made[-1].body
        self._add(made)
        self._settle(made_here=True)
        enqueue(self._store, [self.id])

    def merge(self, incoming: Sequence[Revision]) -> bool:
        """Whether anything was new. A purge leaves its tombstone for `scrub` to finish."""
        was_purged = self.is_purged
        if any(each.id == PURGE for each in incoming):
            self._purge()
        self.capture()
        if self.is_purged:
            enqueue(self._store, [self.id])
            return not was_purged
        fresh = [each for each in incoming if self._is_new(each)]
        if fresh:
            self._add([self._kept(each) for each in sorted(fresh, key=lambda each: each.rank)])
            self._show()
            self._settle()
        if self.record is None:
            enqueue(self._store, [self.id])
        return bool(fresh)

    def _is_new(self, revision: Revision) -> bool:
        known = self.lineage.revisions.get(revision.id)
        if known is None:
            return True
        is_wanted = self.record is not None or revision.id not in self.lineage.parents
        return known.body is None and revision.body is not None and is_wanted

    def _kept(self, revision: Revision) -> Revision:
        """Put its body in the history. An import can have given that version's name to another body."""
        if revision.body is None:
            return replace(revision, version=None)
        record = self._record(revision.body, revision.version)
        if self._history.get(record.version, record) != record:
            record = replace(record, version=revision.id)
        self._history[record.version] = record
        self.table.add_to_history(self._store, record)
        return replace(revision, version=record.version)

    def _show(self) -> None:
        body = self.lineage.merged
        if body is None:
            self._erase()
            return
        alike = (head.version for head in self.lineage.living if head.body == body)
        record = self._record(body, next(alike, None) or digest(body))
        self.record = self.table.save(self._store, record, keep_version=True)

    def _erase(self) -> None:
        if self.record:
            self.table.erase(self._store, self.record)
        self._store.execute("DELETE FROM versions WHERE entity_id = ?", [self.id])
        self.record = None

    def _purge(self) -> None:
        self._erase()
        self._store.execute(ADD_TOMBSTONE, [self.id, self.table.name])
        self.is_purged = True

    def _become_purged(self) -> None:
        self._store.execute("DELETE FROM sync_revisions WHERE record_id = ?", [self.id])
        self.lineage = Lineage([])
        self._add([Revision(PURGE)])
        self._settle()
        enqueue(self._store, [self.id])

    def _add(self, revisions: Sequence[Revision]) -> None:
        self._store.execute_many(
            "INSERT INTO sync_revisions VALUES (?, ?, ?, ?, ?, ?)"
            " ON CONFLICT (record_id, id) DO UPDATE SET version = excluded.version",
            [
                (self.id, each.id, " ".join(each.parents), each.depth, " ".join(each.changed), each.version)
                for each in revisions
            ],
        )
        self.lineage = Lineage([*self.lineage.revisions.values(), *revisions])

    def _settle(self, *, made_here: bool = False) -> None:
        """Record that the revisions now amount to the record as it stands."""
        self._shown = self.record and self.record.version
        self._project_id = getattr(self.record, "project_id", self._project_id)
        self._store.execute(
            "INSERT INTO sync_records (id, entity, project_id, shown, made_here) VALUES (?, ?, ?, ?, ?)"
            " ON CONFLICT (id) DO UPDATE SET project_id = excluded.project_id, shown = excluded.shown",
            [self.id, self.table.name, self._project_id, self._shown, int(made_here)],
        )
        note_losses(self._store, self.id, self.record, self.lineage.losses())

    def _body(self, version: str | None) -> Body | None:
        if version not in self._history:
            return None
        body = self.table.body_of(self._history[version])
        del body["version"]
        return body | {"user": OWNER} if body.get("user") == login_name() else body

    def _record(self, body: Body, version: str | None) -> Any:
        own = {"user": login_name()} if body.get("user") == OWNER else {}
        return self.table.kind(**body | own, version=version)
