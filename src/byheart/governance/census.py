"""Counts that follow the change log, so that asking for them costs the same in a store of any size."""

import heapq
import json
import sys
import threading
import time
from abc import ABC, abstractmethod
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from itertools import chain
from typing import Any

from byheart.core.app import App
from byheart.governance.notes import within
from byheart.store.changes import changed_since, last_position
from byheart.store.database import Reader, Row
from byheart.store.members import sharing_stamp
from byheart.store.memory import MEMORIES

# Every time zone is a whole number of these from UTC.
QUARTER_HOUR = 900
Counts = dict[str, Counter[Any]]  # by facet, how many rows have each value


class Census(ABC):
    """Counts rows of a key, a project and a value for each facet. The first use reads them all."""

    facets: tuple[str, ...]

    def __init__(self, app: App) -> None:
        self._store = app.store
        self._turn = threading.Lock()
        self._position: int | None = None
        self._stamp: list[object] = []
        self._rows: dict[str, Row] = {}
        self._counts: dict[str | None, Counts] = {}

    @abstractmethod
    def _read_all(self, reader: Reader) -> Iterable[Row]: ...

    @abstractmethod
    def _read_changed(self, reader: Reader, position: int) -> tuple[Collection[str], Iterable[Row]]:
        """The keys whose rows may have changed since, and those of their rows that count now."""

    def _outside_the_log(self) -> list[object]:
        """When this changes, everything is counted again."""
        return [self._store.meta("restored_at"), sharing_stamp(self._store)]

    def _values(self, facet: str, column: Iterable[Any]) -> Iterable[Any]:
        return column

    def total(self, facet: str, projects: Collection[str | None] | None) -> Counter[Any]:
        total: Counter[Any] = Counter()
        with self.current(projects) as by_project:
            for counts in by_project.values():
                total.update(counts[facet])
        return +total

    @contextmanager
    def current(self, projects: Collection[str | None] | None) -> Iterator[dict[str | None, Counts]]:
        """The counts of each project, with every committed change, for this thread alone. Some are 0."""
        with self._turn:
            self._catch_up()
            yield {key: its for key, its in self._counts.items() if projects is None or key in projects}

    def _catch_up(self) -> None:
        stamp, position = self._outside_the_log(), self._position
        self._position = None  # if this is cut short, the next use starts afresh
        with self._store.snapshot() as reader:
            if position is None or stamp != self._stamp:
                self._rows, self._counts = {}, {}
                rows = self._read_all(reader)
            else:
                keys, rows = self._read_changed(reader, position)
                self._count([self._rows.pop(key) for key in keys if key in self._rows], leaving=True)
            added = {row[0]: tuple(map(_shared, row[1:])) for row in rows}
            self._rows |= added
            self._count(added.values())
            self._position, self._stamp = last_position(reader), stamp

    def _count(self, rows: Iterable[Row], *, leaving: bool = False) -> None:
        by_project = defaultdict(list)
        for row in rows:
            by_project[row[0] or None].append(row)
        for project, its in by_project.items():
            counts = self._counts.setdefault(project, defaultdict(Counter))
            for at, facet in enumerate(self.facets, 1):
                values = self._values(facet, [row[at] for row in its])
                (counts[facet].subtract if leaving else counts[facet].update)(values)


def _shared(value: object) -> object:
    return sys.intern(value) if isinstance(value, str) else value


class LiveNotes(Census):
    facets = ("type", "agent", "subject", "tags", "quarter")
    _SELECT = (
        "SELECT expires_at, id, project_id, type, agent, subject, tags,"
        f" CAST(stated_at AS BIGINT) / {QUARTER_HOUR} FROM memories"
    )

    def _read_all(self, reader: Reader) -> Iterable[Row]:
        self._expiring: list[tuple[float, str]] = []
        clause, parameters = within(None, ["live"])
        return self._noting_expiry(reader.rows(f"{self._SELECT} {clause}", parameters))

    def _read_changed(self, reader: Reader, position: int) -> tuple[Collection[str], Iterable[Row]]:
        ids = set(changed_since(reader, MEMORIES.name, position)[0])
        while self._expiring and self._expiring[0][0] <= time.time():
            ids.add(heapq.heappop(self._expiring)[1])
        clause, parameters = within(None, ["live"])
        rows = reader.rows_in(f"{self._SELECT} {clause} AND id IN ({{keys}})", ids, parameters)
        return ids, self._noting_expiry(rows)

    def _noting_expiry(self, rows: Iterable[Row]) -> Iterator[Row]:
        for row in rows:
            if row[0] is not None:
                heapq.heappush(self._expiring, row[:2])
            yield row[1:]

    def _values(self, facet: str, column: Iterable[Any]) -> Iterable[Any]:
        return chain.from_iterable(map(lru_cache(4096)(json.loads), column)) if facet == "tags" else column
