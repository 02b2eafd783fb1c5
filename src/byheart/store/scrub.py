"""Wiping purged text from free pages, the write-ahead log and our backups."""

import sqlite3
import threading
from collections.abc import Callable, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any

from byheart.errors import Unavailable
from byheart.store.database import Row, Store
from byheart.store.sqlite import backups_of, connect

ADD_TOMBSTONE = "INSERT INTO tombstones VALUES (?, ?, 0) ON CONFLICT DO NOTHING"
UNSCRUBBED = "SELECT entity, entity_id FROM tombstones WHERE scrubbed = 0"
QUOTING_COLUMNS: list[tuple[str, str]] = []
"""Table and column of each local log whose text may repeat a purged note's. Its feature adds it here."""
_MARK_SCRUBBED = "UPDATE tombstones SET scrubbed = 1 WHERE entity = ? AND entity_id = ?"
_BACKUPS_TURN = threading.Lock()
Execute = Callable[[str, Sequence[Any]], object]


def is_purged(store: Store, record_id: str) -> bool:
    return bool(store.query("SELECT 1 FROM tombstones WHERE entity_id = ?", [record_id]))


def erase_rows(execute: Execute, table: str, record_id: str) -> None:
    execute(f"DELETE FROM {table} WHERE id = ?", [record_id])
    execute("DELETE FROM versions WHERE entity_id = ?", [record_id])


def scrub(store: Store) -> None:
    """Finish every purge. The tombstones say which are unfinished, so a crash only delays this."""
    if store.member:
        _scrub_team_store(store)
        return
    if not (purged := store.query(UNSCRUBBED)):
        return
    # The backups take most of the time, and writers need not wait for them.
    with _BACKUPS_TURN:
        done = set(backups_of(store.path).glob("*.db"))
        for backup in done:
            _scrub_backup(backup, purged)
    with store.exclusive() as connection:
        for abandoned in backups_of(store.path).glob("*.partial*"):
            abandoned.unlink()
        for backup in set(backups_of(store.path).glob("*.db")) - done:
            _scrub_backup(backup, purged)
        _wipe(connection, purged)
        [(busy, _, _)] = connection.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        if busy:
            raise Unavailable(
                "The memories are deleted, but another program is reading the store, so their text is still "
                "in its files. Close that program; byheart finishes the purge at its next start, or hourly."
            )
        store.execute_many(_MARK_SCRUBBED, purged)


def _scrub_team_store(store: Store) -> None:
    """The server's files are beyond a member's reach. The copy that they may still have here is not."""
    if not (purged := store.query(UNSCRUBBED)):
        return
    store.execute("SELECT forget_quotes(?)", [[record_id for _, record_id in purged]])
    for table, column in QUOTING_COLUMNS:
        store.execute(f"UPDATE {table} SET {column} = ''")
    if store.path.exists():
        with closing(Store(store.path)) as local:
            local.execute_many(ADD_TOMBSTONE, [(record_id, table) for table, record_id in purged])
            scrub(local)
    store.execute_many(_MARK_SCRUBBED, purged)


def _scrub_backup(backup: Path, purged: list[Row]) -> None:
    try:
        with closing(connect(backup)) as connection:
            tables = {name for (name,) in connection.execute("SELECT name FROM sqlite_master")}
            _wipe(connection, [(table, record_id) for table, record_id in purged if table in tables])
    except sqlite3.DatabaseError as error:
        raise Unavailable(
            f"The memories are deleted, but the backup {backup} cannot be scrubbed: {error}. Delete it."
        ) from error


def _wipe(connection: sqlite3.Connection, purged: list[Row]) -> None:
    ids = {record_id for _, record_id in purged}
    with connection:
        connection.execute("BEGIN IMMEDIATE")
        for table, record_id in purged:
            erase_rows(connection.execute, table, record_id)
            connection.execute(ADD_TOMBSTONE, [record_id, table])
        for table, column in QUOTING_COLUMNS:
            if connection.execute("SELECT 1 FROM sqlite_master WHERE name = ?", [table]).fetchone():
                connection.execute(f"UPDATE {table} SET {column} = ''")
        # A saved reply may quote a purged note. The receipt itself stays, so a retry is still applied once.
        receipts = connection.execute("SELECT key, reply FROM receipts").fetchall()
        quoting = [(key,) for key, reply in receipts if not ids.isdisjoint(reply.split('"'))]
        connection.executemany("UPDATE receipts SET reply = '{}' WHERE key = ?", quoting)
    connection.execute("VACUUM")
