"""Backups: made while the store is in use, verified, and rotated."""

import os
import shutil
import sqlite3
import threading
import time
from collections.abc import Iterator
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import NamedTuple, TypedDict
from urllib.parse import quote

from pydantic import Field

from byheart.core.app import App, guarded
from byheart.core.call import Call
from byheart.core.extensions import health_checks, hourly
from byheart.core.operation import operation
from byheart.health import Check
from byheart.memories.dates import DAY, utc_text
from byheart.settings import Options
from byheart.store.changes import last_position
from byheart.store.database import STORE_FILE, Reader, Store
from byheart.store.records import TABLES
from byheart.store.sqlite import (
    GARBLED,
    back_up,
    backup_files,
    backups_of,
    damaged,
    is_garbled,
    read_through,
    stamp_and_reason,
)

MANUAL, DAILY, BEFORE_RESTORE = "manual", "daily", "before-restore"
SAFETY_COPIES_KEPT = 5
QUIET_START_SECONDS = 60
DRAFT_SECONDS = 3600
STAGING = "restoring-"
OWN_STAGING = f"{STAGING}{os.getpid()}-"


class BackupOptions(Options):
    daily_backups: int = Field(default=7, ge=0, description="How many daily backups are kept; 0 makes none")


class Backup(NamedTuple):
    path: Path
    rank: float  # later backups have higher ones
    made_at: float
    reason: str


class Described(TypedDict):
    name: str
    path: str
    made_at: str
    reason: str
    bytes: int


class Listed(TypedDict):
    backups: list[Described]


@operation("write", atomic=False, commands=["backup create"])
def backup_create(call: Call) -> Described:
    """Back the store up now, and verify the copy. It is kept until you delete it."""
    return _described(_backup_at(make_backup(call.store, MANUAL)))


@operation("read", commands=["backup list"])
def backup_list(call: Call) -> Listed:
    """List the backups, newest first."""
    return Listed(backups=[_described(each) for each in backups_in(call.app.settings.home)])


def backups_in(home: Path) -> list[Backup]:
    """Newest first. It needs no store, which may be damaged."""
    found = map(_backup_at, backup_files(home / STORE_FILE))
    return sorted(found, key=lambda backup: backup.rank, reverse=True)


def _backup_at(path: Path) -> Backup:
    """A stamp runs ahead after the clock was set back, and a file's time after a purge has rewritten it."""
    modified = path.stat().st_mtime
    stamp, reason = stamp_and_reason(path) or (modified, MANUAL)
    return Backup(path, stamp, min(stamp, modified), reason)


def _described(backup: Backup) -> Described:
    return Described(
        name=backup.path.name,
        path=str(backup.path),
        made_at=utc_text(backup.made_at),
        reason=backup.reason,
        bytes=backup.path.stat().st_size,
    )


def read_only(path: Path) -> "closing[sqlite3.Connection]":
    # Not `as_uri`, which gives a network share a host, and SQLite refuses that.
    address = f"file:{quote(os.fsencode(path), safe='')}?mode=ro"
    return closing(sqlite3.connect(address, uri=True, isolation_level=None))


def fault_in(path: Path) -> str | None:
    """What is wrong with a copy of the store, if anything."""
    try:
        with read_only(path) as connection:
            [(verdict,)] = connection.execute("PRAGMA integrity_check(1)")
            tables = {name for (name,) in connection.execute("SELECT name FROM sqlite_master")}
            if verdict == "ok":
                read_through(connection, tables & TABLES.keys())
    except (sqlite3.Error, UnicodeDecodeError) as error:
        return GARBLED if is_garbled(error) else str(error)
    if verdict != "ok":
        return " ".join(verdict.split())
    return None if tables >= {"migrations", "memories", "changes"} else "it is not a byheart store"


def make_backup(store: Store, reason: str) -> Path:
    """A verified copy. It is read from a snapshot, so writers do not wait for it."""
    store.require_file("A backup")
    with store.snapshot() as reader:
        copy = back_up(reader.connection, store.path, reason)
    if fault := fault_in(copy):
        copy.unlink()
        raise damaged(store.path, fault)
    return copy


def keep_safe(store: Store, reason: str) -> Path:
    """A copy before a restore or a repair, which goes ahead even if the store is damaged."""
    with store.snapshot() as reader:
        copy = back_up(reader.connection, store.path, reason)
    return copy.replace(damaged_folder(store.path) / copy.name) if fault_in(copy) else copy


def damaged_folder(store_file: Path) -> Path:
    """Apart from the backups, every one of which a purge must be able to rewrite."""
    folder = store_file.with_name("damaged")
    folder.mkdir(mode=0o700, exist_ok=True)
    return folder


@hourly
def _back_up_when_quiet(app: App) -> None:
    timer = threading.Timer(QUIET_START_SECONDS, guarded, [partial(back_up_daily, app)])
    timer.daemon = True
    timer.start()


def back_up_daily(app: App) -> None:
    _drop_drafts(app.settings.home)
    kept = BackupOptions.load(app.settings.home).daily_backups
    if kept and not app.store.member and _is_due(app):
        make_backup(app.store, DAILY)
    backups = backups_in(app.settings.home)
    for reason in {each.reason for each in backups} - {MANUAL}:
        if count := kept if reason == DAILY else SAFETY_COPIES_KEPT:
            for old in [each for each in backups if each.reason == reason][count:]:
                old.path.unlink()


def _drop_drafts(home: Path) -> None:
    """What a crash left of a backup or a restore."""
    for folder in home.glob(f"{STAGING}*"):
        if not folder.name.startswith(OWN_STAGING):
            shutil.rmtree(folder)
    for draft in backups_of(home / STORE_FILE).glob("*.partial*"):
        if abs(time.time() - draft.stat().st_mtime) > DRAFT_SECONDS:
            draft.unlink()


def _is_due(app: App) -> bool:
    """A store that has not changed gets no new backup, which would only push out an older one."""
    last = next((each for each in backups_in(app.settings.home) if each.reason == DAILY), None)
    if last and 0 <= time.time() - last.made_at < DAY:
        return False
    with app.store.snapshot() as reader:
        return last_position(reader) != (_position_of(last.path) if last else 0)


def _position_of(backup: Path) -> int | None:
    try:
        with read_only(backup) as connection:
            return last_position(Reader(connection))
    except sqlite3.Error:
        return None


@health_checks
def _check_backups(app: App) -> Iterator[Check]:
    home = app.settings.home
    on_server = Check("backups", True, "a team store is backed up by its administrator")
    yield on_server if app.settings.database_url else _check_newest(app)
    if any(home.glob("damaged/*")):
        detail = f"{home / 'damaged'} holds a store that a purge cannot wipe; delete it when you can"
        yield Check("damaged copy", True, detail)


def _check_newest(app: App) -> Check:
    """A backup that is due is made now, which shows whether it can be."""
    for newest in backups_in(app.settings.home)[:1]:
        if fault := fault_in(newest.path):
            cure = "Delete it, and run `byheart backup create`."
            return Check("backups", False, f"{newest.path} is damaged: {fault}", cure)
    try:
        back_up_daily(app)
    except OSError as error:
        return Check("backups", False, str(error), "Free some disk space, and make the data folder writable.")
    if not (backups := backups_in(app.settings.home)):
        return Check("backups", True, "none yet")
    return Check(
        "backups", True, f"{len(backups)} kept; the newest, of {utc_text(backups[0].made_at)}, is sound"
    )
