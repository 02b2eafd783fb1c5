"""The entity graph in the store: kept up with the memories, and looked up by name."""

import re
import threading
import time
from collections.abc import Collection, Iterable
from typing import Any, NamedTuple

from byheart.core.app import App
from byheart.core.call import Progress, no_progress
from byheart.core.extensions import hourly
from byheart.graph.names import tail_of
from byheart.graph.shapes import Node
from byheart.graph.workers import Workers
from byheart.store.changes import changed_since
from byheart.store.database import Row, Store, batched
from byheart.store.members import sharing_stamp
from byheart.store.memory import IS_NOTE, MEMORIES, Memory

# Raise it when the rules of extraction change, and every memory is read again.
RULES_VERSION = 2
POSITION = f"graph_position_{RULES_VERSION}"
NOTES_AT_ONCE = 100
TOLERATED_BACKLOG = 1_000
MENTIONS_PER_NAME = 300
LESSONS = ("pitfall", "decision", "case")
_IS_LESSON = f"m.type IN {LESSONS}"
_MENTION = 'g.memory_id, g."key", g.name, g.kind'


class Mentioned(NamedTuple):
    memory_id: str
    key: str
    name: str
    kind: str

    @property
    def node(self) -> Node:
        return Node(id=f"entity:{self.key}", name=self.name, entity_type=self.kind)


class Statement(NamedTuple):
    source: Mentioned
    relation: str
    target: Mentioned


class Follower:
    """Reads the memories that have changed just before the graph is used, so a write pays nothing."""

    def __init__(self, app: App) -> None:
        self._app, self._store = app, app.store
        self._turn = threading.Lock()

    def catch_up(self, progress: Progress = no_progress, *, tolerated: int = 0) -> None:
        with self._turn:
            place = POSITION + sharing_stamp(self._store)
            with self._store.snapshot() as reader:
                ids, position = changed_since(reader, MEMORIES.name, self._store.meta(place) or 0)
            if len(ids) <= tolerated:
                return
            for number, batch in enumerate(batched(ids, NOTES_AT_ONCE)):
                self._read(list(MEMORIES.get_many(self._store, batch).values()))
                if len(ids) > NOTES_AT_ONCE:
                    progress("Reading notes", number * NOTES_AT_ONCE + len(batch), len(ids))
            with self._store.transaction(durable=False):
                self._store.set_meta(place, position)

    def _read(self, memories: list[Memory]) -> None:
        memories = [each for each in memories if each.source != "conversation"]
        texts = [(memory.content, memory.subject) for memory in memories]
        readings = self._app.service(Workers).notes.ask("read", *texts)
        with self._store.transaction(durable=False):
            ids = [memory.id for memory in memories]
            not_purged = {
                id_ for (id_,) in self._store.query_in("SELECT id FROM memories WHERE id IN ({keys})", ids)
            }
            for id_, (things, statements) in zip(ids, readings, strict=True):
                if id_ in not_purged:
                    self._replace(id_, things, statements)

    def _replace(self, memory_id: str, things: dict[str, list[str]], statements: list[list[str]]) -> None:
        for table in ("graph_mentions", "graph_statements"):
            self._store.execute(f"DELETE FROM {table} WHERE memory_id = ?", [memory_id])
        mentions = [(memory_id, key, tail_of(name), name, kind) for key, (name, kind) in things.items()]
        self._store.execute_many("INSERT INTO graph_mentions VALUES (?, ?, ?, ?, ?)", mentions)
        self._store.execute_many(
            "INSERT INTO graph_statements VALUES (?, ?, ?, ?)", [(memory_id, *s) for s in statements]
        )


@hourly
def read_backlog(app: App) -> None:
    """After a large import, so that the next question need not wait."""
    app.service(Follower).catch_up(tolerated=TOLERATED_BACKLOG)


def in_projects(column: str, projects: Collection[str | None] | None) -> tuple[str, list[Any]]:
    """A condition, with its parameters, for rows of these projects or of user scope. None allows all."""
    if projects is None:
        return "1 = 1", []
    ids = [each for each in projects if each]
    return f"({column} IS NULL{f' OR {column} = ?' * len(ids)})", ids


class Notes:
    """What the live memories of some projects mention and state."""

    def __init__(self, store: Store, projects: Collection[str | None] | None) -> None:
        self._store = store
        scope, self._parameters = in_projects("m.project_id", projects)
        self._live = f"{scope} AND m.state = 'live' AND m.{IS_NOTE}"
        self._live += " AND (m.expires_at IS NULL OR m.expires_at > ?)"
        self._parameters.append(time.time())
        self._mentions: dict[str, list[Mentioned]] = {}

    def _select(self, columns: str, rest: str, *parameters: Any, table: str = "graph_mentions") -> list[Row]:
        # To SQLite, CROSS means that the left table is read first.
        joined = f"{table} g CROSS JOIN memories m ON m.id = g.memory_id"
        sql = f"SELECT {columns} FROM {joined} WHERE {self._live} {rest}"
        return self._store.query(sql, [*self._parameters, *parameters])

    def mentions(self, name: str) -> list[Mentioned]:
        """Those of any form of the name: first lessons and those that state a relation, the newest first."""
        states = "EXISTS (SELECT 1 FROM graph_statements s WHERE s.memory_id = m.id)"
        rest = f"AND g.tail = ? ORDER BY ({states} OR {_IS_LESSON}) DESC, m.stated_at DESC LIMIT ?"
        if (tail := tail_of(name)) not in self._mentions:
            rows = self._select(_MENTION, rest, tail, MENTIONS_PER_NAME)
            self._mentions[tail] = list(map(Mentioned._make, rows))
        return self._mentions[tail]

    def mentioned_by(self, memory_ids: Iterable[str]) -> list[Mentioned]:
        sql = f"SELECT {_MENTION} FROM graph_mentions g WHERE g.memory_id IN ({{keys}})"
        return [Mentioned(*row) for row in self._store.query_in(sql, set(memory_ids))]

    def statements(self, memory_ids: Collection[str]) -> list[Statement]:
        rows = self._store.query_in("SELECT * FROM graph_statements WHERE memory_id IN ({keys})", memory_ids)
        ends = {(each.memory_id, each.key): each for each in self.mentioned_by(row[0] for row in rows)}
        return [
            Statement(ends[id_, source], relation, ends[id_, target])
            for id_, source, relation, target in rows
            if (id_, source) in ends and (id_, target) in ends  # unless it changed between the two queries
        ]

    def all_statements(self) -> list[Row]:
        """Each with its memory's id, its source's key, its relation and its target's key."""
        return self._select("g.*", "", table="graph_statements")

    def search(self, part_of_key: str, kind: str, limit: int) -> list[Mentioned]:
        """One mention of each thing, the most mentioned things first."""
        rest = (
            "AND g.\"key\" LIKE ? ESCAPE '!' AND ? IN ('', g.kind)"
            ' GROUP BY g."key" ORDER BY COUNT(*) DESC, g."key" LIMIT ?'
        )
        columns = 'MIN(g.memory_id), g."key", MIN(g.name), MAX(g.kind)'
        pattern = "%" + re.sub("[!%_]", r"!\g<0>", part_of_key) + "%"
        return [Mentioned(*row) for row in self._select(columns, rest, pattern, kind, limit)]

    def types_of(self, memory_ids: Iterable[str]) -> dict[str, str]:
        """Of those that are live."""
        sql = f"SELECT m.id, m.type FROM memories m WHERE {self._live} AND m.id IN ({{keys}})"
        return dict(self._store.query_in(sql, memory_ids, self._parameters))

    def lessons_containing(self, word: str) -> list[Row]:
        """The id and text of the newest lessons that have these letters anywhere."""
        sql = (
            f"SELECT m.id, m.content FROM memories m WHERE {self._live} AND {_IS_LESSON} AND m.content LIKE ?"
            " ORDER BY m.stated_at DESC LIMIT 50"
        )
        return self._store.query(sql, [*self._parameters, f"%{word}%"])

    def counts(self) -> tuple[dict[str, int], dict[str, int]]:
        """The things by kind, and the statements by relation."""
        kinds = self._select('g.kind, COUNT(DISTINCT g."key")', "GROUP BY g.kind")
        relations = self._select("g.relation, COUNT(*)", "GROUP BY g.relation", table="graph_statements")
        return dict(kinds), dict(relations)
