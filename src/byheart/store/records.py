"""Records: dataclasses kept one to a row, with every version saved and every change logged."""

import json
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, fields, replace
from typing import Any, Generic, TypeVar, get_origin, get_type_hints

from byheart.store.changes import log_change, tick
from byheart.store.database import Row, Store, new_id
from byheart.store.scrub import ADD_TOMBSTONE, erase_rows, scrub
from byheart.text.compact import compact_json


@dataclass(frozen=True, kw_only=True, slots=True)
class Record:
    id: str = field(default_factory=new_id)
    version: str = ""


R = TypeVar("R", bound=Record)
Observer = Callable[[Store, R | None, R], None]
TABLES: dict[str, "Table[Any]"] = {}
"""Every table of records, by name, once `all_operations` has imported the features."""


def project_tables() -> "list[Table[Any]]":
    """Those whose records belong to a project."""
    return [table for table in TABLES.values() if "project_id" in table.fields]


class Table(Generic[R]):
    """A table with one column for each field of a record. Lists and dicts are stored as JSON."""

    def __init__(self, name: str, kind: type[R]) -> None:
        self.name = name
        self.kind = kind
        TABLES[name] = self
        self._observers: list[Observer[R]] = []
        self._before_erasing: list[Callable[[Store, R], None]] = []
        self.fields = [each.name for each in fields(kind)]
        hints = get_type_hints(kind)
        self._json_fields = [name for name in self.fields if get_origin(hints[name]) in (list, dict)]
        self._flag_fields = [name for name in self.fields if hints[name] is bool]
        columns = [f'"{name}"' for name in self.fields]
        updates = ", ".join(f"{column} = excluded.{column}" for column in columns[1:])
        self._select = f"SELECT {', '.join(columns)} FROM {name}"
        self._upsert = (
            f"INSERT INTO {name} ({', '.join(columns)}) VALUES ({', '.join('?' * len(columns))})"
            f" ON CONFLICT (id) DO UPDATE SET {updates}"
        )

    def on_save(self, observer: Observer[R]) -> Observer[R]:
        """Call `observer(store, before, after)` within each save, to keep derived rows true."""
        self._observers.append(observer)
        return observer

    def on_erase(self, observer: Callable[[Store, R], None]) -> None:
        """Call `observer(store, record)` within each erasure or purge."""
        self._before_erasing.append(observer)

    def get(self, store: Store, record_id: str) -> R | None:
        found = self.select(store, "WHERE id = ?", [record_id])
        return found[0] if found else None

    def get_many(self, store: Store, ids: Iterable[str]) -> dict[str, R]:
        return {
            row[0]: self._record(row) for row in store.query_in(f"{self._select} WHERE id IN ({{keys}})", ids)
        }

    def select(self, store: Store, clauses: str = "", parameters: Sequence[Any] = ()) -> list[R]:
        return [self._record(row) for row in store.query(f"{self._select} {clauses}", parameters)]

    def save(self, store: Store, record: R, *, keep_version: bool = False) -> R:
        """Write a new version of the record, or replay one that was made elsewhere, and return it."""
        saved = record if keep_version else replace(record, version=new_id())
        values = {name: getattr(saved, name) for name in self.fields}
        values |= {name: compact_json(values[name]) for name in self._json_fields}
        values |= {name: int(values[name]) for name in self._flag_fields}
        with store.transaction():
            before = self.get(store, saved.id)
            store.execute(self._upsert, list(values.values()))
            clock = log_change(store, self.name, saved.id, saved.version, before.version if before else None)
            self._keep_version(store, saved, clock)
            for observer in self._observers:
                observer(store, before, saved)
        return saved

    def add_to_history(self, store: Store, record: R) -> None:
        """Keep a version that was made elsewhere. A `save` must follow, so that the present one is last."""
        self._keep_version(store, record, tick(store))

    def body_of(self, record: R) -> dict[str, Any]:
        """The fields that have a value."""
        return {name: value for name in self.fields if (value := getattr(record, name)) is not None}

    def history(self, store: Store, record_id: str) -> list[R]:
        """Every version, oldest first. A field that may be None needs that as its default."""
        rows = store.query("SELECT body FROM versions WHERE entity_id = ? ORDER BY clock", [record_id])
        return [self.kind(**json.loads(body)) for (body,) in rows]

    def erase(self, store: Store, record: R) -> None:
        """Delete the record, its versions and the rows that cascade from it."""
        with store.transaction():
            for observer in self._before_erasing:
                observer(store, record)
            erase_rows(store.execute, self.name, record.id)
            log_change(store, self.name, record.id, None, record.version)

    def purge(self, store: Store, record: R) -> None:
        """Erase it, leave a tombstone, and wipe its text from the files and the backups."""
        with store.transaction():
            self.erase(store, record)
            store.execute(ADD_TOMBSTONE, [record.id, self.name])
            store.after_commit(lambda: scrub(store))

    def _keep_version(self, store: Store, record: R, clock: int) -> None:
        store.execute(
            "INSERT INTO versions (entity_id, version, clock, body) VALUES (?, ?, ?, ?)"
            " ON CONFLICT (entity_id, version) DO UPDATE SET clock = excluded.clock",
            [record.id, record.version, clock, compact_json(self.body_of(record))],
        )

    def _record(self, row: Row) -> R:
        values = dict(zip(self.fields, row, strict=True))
        for name in self._json_fields:
            values[name] = json.loads(values[name])
        for name in self._flag_fields:
            values[name] = bool(values[name])
        return self.kind(**values)
