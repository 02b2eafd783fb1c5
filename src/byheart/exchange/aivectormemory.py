"""AIVectorMemory's database, and the JSON that its console exports. Older versions lack some tables."""

import re
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import tzinfo
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from byheart.errors import InvalidInput
from byheart.exchange.backups import read_only
from byheart.exchange.batches import derived_id
from byheart.exchange.formats.source import Entry, Problem
from byheart.exchange.formats.values import instant, listed
from byheart.exchange.intake import Found, Intake, Outcome, Write, explanation
from byheart.exchange.linking import Graph
from byheart.exchange.numbering import with_free_number
from byheart.graph.editing import NewEdge, NewNode
from byheart.graph.records import EDGES, NODES
from byheart.memories.scope import project_id_to_write
from byheart.projects.checkout import inspect
from byheart.store.clock import now
from byheart.store.memory import MEMORIES
from byheart.store.records import Table
from byheart.store.scrub import is_purged
from byheart.work.cases import keep_case
from byheart.work.records import ISSUES, TASKS, Issue, Task
from byheart.work.working_status import WorkingStatus, load_status, save_status

MAX_EXPORT = 64 * 2**20
NO_PROJECT = "Issues, tasks, status and graph that belong to no project were left out: add --scope project."
Row = dict[str, Any]
_ISSUE_TEXTS = (
    *("feature_id", "content", "description", "investigation"),
    *("root_cause", "solution", "test_result", "notes"),
)
_STATUS_TEXTS = ("block_reason", "current_task", "next_step")
_NODE_FIELDS = ("name", "entity_type", "file_path", "line_number", "description")
_CHECKS: dict[type, TypeAdapter[Any]] = {kind: TypeAdapter(kind) for kind in (Issue, Task, WorkingStatus)}


def exported(memories: list[Any], zone: tzinfo | None) -> Iterator[Entry | Problem]:
    """The export is one long line, so a memory's place in the list stands for its line."""
    for number, row in enumerate(memories, 1):
        try:
            if not isinstance(row, dict):
                raise ValueError("it is not an object")
            yield _entry(number, row, zone)
        except ValueError as error:
            yield Problem(number, f"memory {number}: {error}")


def _entry(number: int, row: Row, zone: tzinfo | None) -> Entry:
    """Its `supersedes` links come from likeness alone and hide nothing there, so both notes stay live."""
    folder = _folder_of(row)
    scope = str(row.get("scope") or ("project" if folder else "user")).strip().lower()
    return Entry(
        number,
        {
            "content": row.get("content"),
            "tags": listed(row.get("tags")),
            "scope": "user" if folder == "@user@" else scope,
        },
        id=str(row["id"]) if row.get("id") else None,
        label=f"memory {row.get('id') or number}: ",
        stated_at=instant(row.get("updated_at") or row.get("created_at"), zone),
        state="archived" if row.get("archived_at") else "live",
        folder=folder,
    )


def _folder_of(row: Row) -> str | None:
    folder = row.get("project_dir") or None
    if folder and (not isinstance(folder, str) or re.search(r"[\0\ud800-\udfff]", folder)):
        raise ValueError("its project_dir is not a path")
    return folder


@contextmanager
def opened(intake: Intake, path: Path) -> Iterator["Database"]:
    with read_only(path) as connection:
        try:
            connection.execute("BEGIN")
            yield Database(intake, connection, path)
        except sqlite3.DatabaseError as error:
            raise InvalidInput(f"{path} cannot be read: {error}. Import a sound copy of it.") from error


class Database:
    def __init__(self, intake: Intake, connection: sqlite3.Connection, path: Path) -> None:
        self._intake, self._connection, self._store = intake, connection, intake.call.store
        connection.row_factory = sqlite3.Row
        self._tables = {name for (name,) in connection.execute("SELECT name FROM sqlite_master")}
        if not self._tables >= {"memories", "schema_version"}:
            raise InvalidInput(
                f"{path} is not AIVectorMemory's database. A byheart backup goes to `byheart backup restore`."
            )
        readers: dict[str, Callable[[int, Row], Found]] = {
            **dict.fromkeys(["user_memories", "memories", "memories_archive"], self._memory),
            **dict.fromkeys(["issues", "issues_archive"], self._issue),
            **dict.fromkeys(["tasks", "tasks_archive"], self._task),
            "session_state": self._status,
            "graph_nodes": self._node,
            "graph_edges": self._edge,
        }
        self._readers = {name: reader for name, reader in readers.items() if name in self._tables}
        self.length = sum(
            connection.execute(f"SELECT COUNT(*) FROM {name}").fetchone()[0] for name in self._readers
        )
        self._issues = self._births("issues", "original_issue_id")
        self._tasks = self._births("tasks", "original_task_id")

    def read(self) -> Iterator[Found]:
        numbers = count(1)
        for name, reader in self._readers.items():
            for row, number in zip(self._rows(name), numbers, strict=False):
                try:
                    yield reader(number, row | {"project_dir": _folder_of(row)})
                except (ValueError, KeyError) as error:
                    reason = explanation(error) if isinstance(error, ValueError) else f"it has no {error}"
                    yield Problem(number, f"row {row.get('id')} of {name}: {reason}")

    def _rows(self, table: str) -> Iterator[Row]:
        if table in self._tables:
            yield from map(dict, self._connection.execute(f"SELECT * FROM {table} ORDER BY rowid"))

    def _births(self, table: str, original: str) -> dict[Any, str]:
        """A row keeps its time of creation when it is archived, and no other database has it."""
        rows = [*self._rows(table), *self._rows(f"{table}_archive")]
        return {row.get(original) or row.get("id"): row.get("created_at", "") for row in reversed(rows)}

    def _memory(self, number: int, row: Row) -> Found:
        return _entry(number, row, self._intake.call.zone)

    def _issue(self, number: int, row: Row) -> Found:
        texts = {name: row.get(name) or None for name in _ISSUE_TEXTS}
        lists = {name: list(map(str, listed(row.get(name)))) for name in ("tags", "files_changed")}
        values = {"number": row["issue_number"], "date": row["date"], **self._intake.masked(texts | lists)}
        if row.get("archived_at"):
            values["status"] = "completed"
        return self._item(number, row, ISSUES, row.get("original_issue_id") or row["id"], values)

    def _task(self, number: int, row: Row) -> Found:
        key = row.get("original_task_id") or row["id"]
        feature = self._intake.masked(row["feature_id"])
        values = {"number": key, "feature_id": feature, "sort_order": row.get("sort_order") or 0}
        return self._item(number, row, TASKS, key, values)

    def _item(self, number: int, row: Row, table: Table[Any], key: int, values: Row) -> Write:
        zone = self._intake.call.zone
        created_at = instant(row.get("created_at"), zone) or now()
        common = {
            "project_id": "",
            "title": self._intake.masked(row["title"]),
            "status": row.get("status") or "pending",
            "state": "archived" if row.get("archived_at") else "live",
            "created_at": created_at,
            "updated_at": instant(row.get("archived_at") or row.get("updated_at"), zone) or created_at,
        }
        item = _CHECKS[table.kind].validate_python(common | values)
        return Write(number, table.name, partial(self._save_item, row, table, key, item))

    def _save_item(self, row: Row, table: Table[Any], key: int, item: Any) -> Outcome:
        if not (project_id := self._project_of(row)):
            return "left_out"
        births, parent = self._issues if table is ISSUES else self._tasks, row.get("parent_id")
        item = replace(
            item,
            id=derived_id(project_id, table.name, key, row.get("created_at", "")),
            project_id=project_id,
            parent_id=derived_id(project_id, table.name, parent, births[parent])
            if parent in births
            else None,
        )
        if is_purged(self._store, item.id):
            return "left_out"
        old = table.get(self._store, item.id)
        if old and old.updated_at >= item.updated_at:
            return "known"
        item = replace(item, number=old.number) if old else with_free_number(self._intake, table, item)
        if table is ISSUES:
            item = replace(item, case_id=old and old.case_id, memory_id=self._note_id(project_id, row))
            item = replace(item, case_id=keep_case(self._intake.call, item, "imported"))
        table.save(self._store, item)
        return "updated" if old else "new"

    def _status(self, number: int, row: Row) -> Found:
        texts = {name: row.get(name) or "" for name in _STATUS_TEXTS}
        lists = {name: list(map(str, listed(row.get(name)))) for name in ("recent_changes", "pending")}
        values = self._intake.masked(texts | lists) | {"is_blocked": bool(row.get("is_blocked"))}
        updated_at = instant(row.get("updated_at"), self._intake.call.zone) if any(values.values()) else None
        status = _CHECKS[WorkingStatus].validate_python(values | {"updated_at": updated_at})
        return Write(number, "status", partial(self._save_status, row, status))

    def _save_status(self, row: Row, status: WorkingStatus) -> Outcome:
        if status.updated_at is None:
            return "known"
        if not (project_id := self._project_of(row)):
            return "left_out"
        folder = Path(row.get("project_dir") or "")
        checkout = inspect(folder) if folder.is_absolute() else None
        is_here = self._intake.call_in(row.get("project_dir")) is self._intake.call
        root = (self._intake.call.root if is_here else checkout and checkout.root) or folder
        if (load_status(self._store, project_id, root).updated_at or 0) >= status.updated_at:
            return "known"
        save_status(self._store, project_id, root, status)
        return "new"

    def _node(self, number: int, row: Row) -> Found:
        node = self._new_node(row)

        def add() -> Outcome:
            project_id = self._project_of(row)
            linked = node.model_copy(update={"memory_id": self._note_id(project_id, row)})
            return Graph(self._store, project_id).add_node(linked) if project_id else "left_out"

        return Write(number, NODES.name, add)

    def _new_node(self, row: Row) -> NewNode:
        given = {name: row.get(name) or None for name in _NODE_FIELDS}
        if path := given["file_path"]:
            given["file_path"] = str(path).replace("\\", "/")
        return NewNode.model_validate(self._intake.masked(given))

    def _edge(self, number: int, row: Row) -> Found:
        ends = [
            dict(end)
            for key in ("source_id", "target_id")
            for end in self._connection.execute("SELECT * FROM graph_nodes WHERE id = ?", [row[key]])
        ]
        if len(ends) != 2:
            raise ValueError("one of its nodes no longer exists")
        source, target = map(self._new_node, ends)
        home = {"project_dir": _folder_of(ends[0])}
        words = self._intake.masked({name: row.get(name) for name in ("relation", "label")})
        edge = NewEdge(source=source.name, target=target.name, **words)

        def add() -> Outcome:
            project_id = self._project_of(home)
            return Graph(self._store, project_id).add_edge(source, target, edge) if project_id else "left_out"

        return Write(number, EDGES.name, add)

    def _note_id(self, project_id: str | None, row: Row) -> str | None:
        """Our id for the memory that a row links to."""
        ids = [
            derived_id(owner, row["memory_id"])
            for owner in (project_id, self._store.member)
            if row.get("memory_id")
        ]
        return next(iter(MEMORIES.get_many(self._store, ids)), None)

    def _project_of(self, row: Row) -> str | None:
        project_id = project_id_to_write(self._intake.call_in(row.get("project_dir")))
        if project_id is None:
            self._intake.notices[NO_PROJECT] = None
        return project_id
