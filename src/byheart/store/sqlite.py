"""What is particular to SQLite: connecting, and explaining its failures."""

import os
import re
import sqlite3
import sys
import time
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path

from byheart.errors import Unavailable

LOCK_WAIT_SECONDS = 20
_DAMAGED = (sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_CORRUPT)
_CURES = {
    sqlite3.SQLITE_BUSY: "Another program holds its lock: close that program and try again.",
    sqlite3.SQLITE_FULL: "Free some disk space and try again.",
    sqlite3.SQLITE_IOERR: "Check that the disk is sound and has free space.",
    # SQLite gives its side files the store's permissions, and a connection stays as it was opened.
    sqlite3.SQLITE_READONLY: "Make its folder and every file there writable, then run `byheart stop`.",
    sqlite3.SQLITE_CANTOPEN: "Make its folder and every file there readable and writable.",
}
GARBLED = "some of its text is garbled"
_IS_DAMAGED = "The store is damaged"
_STAMP = "%Y%m%d-%H%M%S.%f"
_BACKUP_NAME = re.compile(r"(\d{8}-\d{6}\.\d{3})-([a-z-]+?)(?:-\d+)?\.db")
# SQLite's own limit on a path, less the longest name that we add to the data folder.
LONGEST_FOLDER_BYTES = (260 if sys.platform == "win32" else 512) - 72


def connect(path: Path) -> sqlite3.Connection:
    connection = sqlite3.connect(
        path, timeout=LOCK_WAIT_SECONDS, isolation_level=None, check_same_thread=False
    )
    try:
        connection.executescript(
            "PRAGMA synchronous = FULL; PRAGMA fullfsync = ON; PRAGMA foreign_keys = ON;"
            "PRAGMA journal_size_limit = 8388608;"
        )
    except sqlite3.Error:
        connection.close()
        raise
    return connection


@contextmanager
def syncing(connection: sqlite3.Connection, durable: bool) -> Iterator[sqlite3.Connection]:
    """A commit that is not durable may be undone by a power cut, but never damages the store."""
    if durable:
        yield connection
        return
    connection.execute("PRAGMA synchronous = NORMAL")
    try:
        yield connection
    finally:
        connection.execute("PRAGMA synchronous = FULL")


def backups_of(store_file: Path) -> Path:
    return store_file.with_name("backups")


def backup_files(store_file: Path) -> list[Path]:
    return list(backups_of(store_file).glob("*.db"))


def stamp_and_reason(backup: Path) -> tuple[float, str] | None:
    """What the name of a backup says, unless the user has named it."""
    if not (name := _BACKUP_NAME.fullmatch(backup.name)):
        return None
    return datetime.strptime(name[1], _STAMP).replace(tzinfo=UTC).timestamp(), name[2]


def back_up(connection: sqlite3.Connection, store_file: Path, reason: str) -> Path:
    """A consistent copy of the open store, which has its final name only when it is complete."""
    folder = backups_of(store_file)
    folder.mkdir(mode=0o700, exist_ok=True)
    draft = folder / f"{_next_stamp(store_file)}-{reason}.partial"
    draft.touch(mode=0o600)
    try:
        with closing(connect(draft)) as copy:
            connection.backup(copy)
            copy.execute("PRAGMA journal_mode = DELETE")
        return draft.replace(draft.with_suffix(".db"))
    finally:
        for leftover in folder.glob(f"{draft.name}*"):  # on a disk that it has just filled, say
            leftover.unlink(missing_ok=True)


def _next_stamp(store_file: Path) -> str:
    """Later than every other, even if the clock has been set back: the stamps give the backups' order."""
    taken = [named[0] + 0.0015 for named in map(stamp_and_reason, backup_files(store_file)) if named]
    return datetime.fromtimestamp(max([time.time(), *taken]), UTC).strftime(_STAMP)[:-3]


def refuse_if_emptied(path: Path) -> None:
    """SQLite takes an empty file for a new store, and deletes the log beside it."""
    log = Path(f"{path}-wal")
    if not path.stat().st_size and (backup_files(path) or (log.exists() and log.stat().st_size)):
        raise damaged(path, "the file is empty")


def damaged(path: Path, symptom: str) -> Unavailable:
    last_resort = (
        "run `byheart backup restore latest`, which keeps the damaged file."
        if backup_files(path)
        else "run `byheart backup restore FILE` with a copy from elsewhere, for there is no backup here. "
        "Or run `byheart stop` and move the file away; SQLite's `.recover` may rescue its notes."
    )
    return Unavailable(
        f"{_IS_DAMAGED} ({path}: {symptom}) and has been left as it is. `byheart doctor --repair` "
        f"mends it if only an index is hit. If not, {last_resort}"
    )


def read_through(connection: sqlite3.Connection, tables: Iterable[str]) -> None:
    """SQLite's own checks do not look at text, which fails only when it is decoded."""
    for table in tables:
        deque(connection.execute(f"SELECT * FROM {table}"), maxlen=0)


def is_garbled(error: Exception) -> bool:
    return str(error).startswith("Could not decode to UTF-8")


def is_damage(error: Unavailable) -> bool:
    return str(error).startswith(_IS_DAMAGED)


@contextmanager
def explained(path: Path) -> Iterator[None]:
    """Turn the failures that a user can cure into errors that say how."""
    try:
        yield
    except sqlite3.DatabaseError as error:
        code = getattr(error, "sqlite_errorcode", 0) & 0xFF
        if is_garbled(error):
            raise damaged(path, GARBLED) from None  # its message quotes the text
        if code in _DAMAGED:
            raise damaged(path, str(error)) from error
        if code == sqlite3.SQLITE_CANTOPEN and len(os.fsencode(path.parent)) > LONGEST_FOLDER_BYTES:
            raise Unavailable(
                f"The path of {path.parent} is too long for SQLite. Move that folder, and set BYHEART_HOME "
                f"to its new path, of at most {LONGEST_FOLDER_BYTES} bytes."
            ) from error
        if code in _CURES:
            raise Unavailable(f"The store {path} cannot be used: {error}. {_CURES[code]}") from error
        raise
