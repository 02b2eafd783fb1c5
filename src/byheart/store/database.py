"""The store: one writer at a time, and readers that never wait for it."""

import json
import secrets
import sqlite3
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import Any, TypeVar

from byheart.errors import Unavailable
from byheart.store.migrate import migrate
from byheart.store.sqlite import connect, explained, refuse_if_emptied, syncing

T = TypeVar("T")
Row = tuple[Any, ...]
STORE_FILE = "byheart.db"
IDLE_READERS = 3
KEYS_PER_QUERY = 500


def new_id() -> str:
    return secrets.token_hex(8)


def batched(items: Iterable[T], size: int) -> Iterator[list[T]]:
    remaining = iter(items)
    while batch := list(islice(remaining, size)):
        yield batch


class Reader:
    """Queries on one connection."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self.connection = connection

    def rows(self, sql: str, parameters: Sequence[Any] = ()) -> Iterator[Row]:
        return self.connection.execute(sql, parameters)

    def rows_in(self, sql: str, keys: Iterable[Any], parameters: Sequence[Any] = ()) -> Iterator[Row]:
        """`IN ({keys})` in the query stands for any number of keys, which follow its other parameters."""
        for batch in batched(keys, KEYS_PER_QUERY):
            yield from self.rows(sql.replace("{keys}", ",".join("?" * len(batch))), [*parameters, *batch])

    def run_many(self, sql: str, rows: Iterable[Sequence[Any]]) -> None:
        self.connection.executemany(sql, rows)


class Store:
    """On SQLite. `store.postgres` changes how it connects, and nothing else."""

    member: str | None = None  # on a team store, whose view of it this is

    def __init__(self, path: Path) -> None:
        self.path = path
        self.commits = 0  # while it stands still, nothing has changed
        self.on_news: list[Callable[[], object]] = []  # called when another member's daemon has written
        self._readers: list[Reader] = []
        self._keeps_readers = True
        self._turn = threading.RLock()
        self._writing_thread: int | None = None
        self._after_commit: list[Callable[[], object]] = []
        self._open()

    @property
    def place(self) -> str:
        """Where it is, fit to show."""
        return str(self.path)

    def _open(self) -> None:
        if self.path.exists():
            refuse_if_emptied(self.path)
        else:
            self.path.touch(mode=0o600)
        self._opened_file = self._file_id()
        with explained(self.path):
            self._writer = Reader(connect(self.path))
        try:
            with self.exclusive() as connection:
                connection.execute("PRAGMA journal_mode = WAL")
                migrate(connection, self.path)
            self.device: str = self.meta("device") or self.become_new_device()
        except BaseException:
            self.close()
            raise

    def _file_id(self) -> int | None:
        try:
            return self.path.stat().st_ino
        except FileNotFoundError:
            return None

    def become_new_device(self) -> str:
        """Number changes under a new name, from one."""
        self.device = new_id()
        with self.transaction():
            self.set_meta("device", self.device)
            self.execute("INSERT INTO devices VALUES (?, 0, 0)", [self.device])
        return self.device

    @contextmanager
    def transaction(self, *, durable: bool = True) -> Iterator[None]:
        """All or nothing. One opened inside another joins it. Only derived rows need not be `durable`."""
        if self._writing_thread == threading.get_ident():
            yield
            return
        follow_ups: list[Callable[[], object]] = []
        with self._turn:
            with self._writing(durable):
                self._writing_thread, self._after_commit = threading.get_ident(), follow_ups
                try:
                    yield
                finally:
                    self._writing_thread = None
            self.commits += 1
        for follow_up in follow_ups:
            follow_up()

    @contextmanager
    def _writing(self, durable: bool) -> Iterator[None]:
        if self._file_id() != self._opened_file:  # the write would be acknowledged, and reach no file
            raise Unavailable(
                f"The store {self.path} was removed or replaced while in use. Run `byheart stop` to use "
                "what is there now, or `byheart backup create` first to keep what was."
            )
        with explained(self.path), syncing(self._writer.connection, durable) as connection, connection:
            connection.execute("BEGIN IMMEDIATE")
            yield

    def require_file(self, what: str) -> None:
        """Refuse, on a team store, what only makes sense for a file of one's own."""
        if self.member:
            raise Unavailable(
                f"{what} does not apply to a team store, which its administrator looks after with "
                "PostgreSQL's own tools. `byheart export` saves a copy of all that you can read."
            )

    def after_commit(self, follow_up: Callable[[], object]) -> None:
        if follow_up not in self._after_commit:
            self._after_commit.append(follow_up)

    @contextmanager
    def exclusive(self) -> Iterator[sqlite3.Connection]:
        """The writer's connection, for maintenance that cannot run in a transaction."""
        self.require_file("Work on the store's file")
        with self._turn, explained(self.path):
            yield self._writer.connection

    @contextmanager
    def snapshot(self) -> Iterator[Reader]:
        """Committed data at one instant, even when this thread has a transaction open."""
        with explained(self.path):
            try:
                reader = self._readers.pop()
            except IndexError:
                reader = Reader(connect(self.path))
            try:
                reader.connection.execute("BEGIN")
                yield reader
            finally:
                reader.connection.rollback()
                if self._keeps_readers and len(self._readers) < IDLE_READERS:
                    self._readers.append(reader)
                else:
                    reader.connection.close()

    @contextmanager
    def reader(self) -> Iterator[Reader]:
        """Like `snapshot`, but sees the writes of this thread's open transaction."""
        if self._writing_thread == threading.get_ident():
            yield self._writer
        else:
            with self.snapshot() as reader:
                yield reader

    def query(self, sql: str, parameters: Sequence[Any] = ()) -> list[Row]:
        with self.reader() as reader:
            return list(reader.rows(sql, parameters))

    def query_in(self, sql: str, keys: Iterable[Any], parameters: Sequence[Any] = ()) -> list[Row]:
        with self.reader() as reader:
            return list(reader.rows_in(sql, keys, parameters))

    def execute(self, sql: str, parameters: Sequence[Any] = ()) -> list[Row]:
        with self.transaction():
            return list(self._writer.rows(sql, parameters))

    def execute_many(self, sql: str, rows: Iterable[Sequence[Any]]) -> None:
        with self.transaction():
            self._writer.run_many(sql, rows)

    def meta(self, name: str) -> Any:
        """A small fact about this copy of the store, or None. It is neither logged nor synced."""
        rows = self.query("SELECT value FROM meta WHERE name = ?", [name])
        return json.loads(rows[0][0]) if rows else None

    def set_meta(self, name: str, value: Any) -> None:
        self.execute(
            "INSERT INTO meta VALUES (?, ?) ON CONFLICT (name) DO UPDATE SET value = excluded.value",
            [name, json.dumps(value)],
        )

    def close(self, finally_: Callable[[], object] = lambda: None) -> None:
        """`finally_` runs before a waiting write can find the store closed."""
        with self._turn:
            self._keeps_readers = False
            self._disconnect()
            finally_()

    def _disconnect(self) -> None:
        idle, self._readers = self._readers, []
        for reader in [*idle, self._writer]:
            reader.connection.close()
