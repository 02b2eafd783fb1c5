"""Restoring a backup. It is prepared aside, so the store changes in one step or not at all."""

import shutil
import sqlite3
import tempfile
from collections.abc import Iterable
from contextlib import closing, suppress
from pathlib import Path
from typing import Annotated, TypedDict

from byheart.core.app import App
from byheart.core.arguments import Arg
from byheart.core.call import Call
from byheart.core.operation import operation
from byheart.errors import InvalidInput, NotFound, Unavailable
from byheart.exchange.backups import (
    BEFORE_RESTORE,
    OWN_STAGING,
    backups_in,
    damaged_folder,
    fault_in,
    keep_safe,
    read_only,
)
from byheart.exchange.batches import await_vectors
from byheart.search.embedder import IN_USE
from byheart.search.indexes import index_of
from byheart.store.changes import log_change
from byheart.store.clock import now
from byheart.store.database import STORE_FILE, Store, new_id
from byheart.store.memory import LIVE_MEMORIES
from byheart.store.records import TABLES
from byheart.store.scrub import ADD_TOMBSTONE, scrub
from byheart.store.sqlite import backups_of, connect, explained, is_damage

Receipt = dict[str, str | None]
NEWEST = "latest"
DAMAGED_IN_USE = "The store was damaged while it was open. Run `byheart stop`, then restore again."
LAST_RESTORE = "last_restore"


class Restored(TypedDict):
    restored: str
    memories: int
    replaced: str  # where the store that was replaced is kept


@operation("delete", atomic=False, commands=["backup restore"], positional=["backup"])
def backup_restore(
    call: Call, backup: Annotated[str, Arg(f"A name from `backup list`, a file, or {NEWEST}", masked=False)]
) -> Restored:
    """Replace the store with a backup, after backing up what it replaces. Purged notes stay purged."""
    if call.app.settings.database_url:
        call.store.require_file("Restoring a backup")
    store = _open_unless_damaged(call.app)
    if not (store and _is_done(store, call.key)):
        _restore(call, store, _chosen(call, backup))
    await_vectors(call)  # the backup may be older than its notes' vectors, or than the model
    last = call.store.meta(LAST_RESTORE)
    [(memories,)] = call.store.query(LIVE_MEMORIES, [now()])
    return Restored(restored=last["restored"], memories=memories, replaced=last["replaced"])


def _is_done(store: Store, key: str | None) -> bool:
    """Whether the request was carried out by a daemon that died before it could say so."""
    with suppress(Unavailable):  # a damaged store may not know
        return bool(key) and (store.meta(LAST_RESTORE) or {}).get("key") == key
    return False


def _restore(call: Call, store: Store | None, source: Path) -> None:
    home, receipt = call.app.settings.home, {"key": call.key, "restored": str(source)}
    if fault := fault_in(source):
        raise InvalidInput(
            f"backup: {source} cannot be restored ({fault}), and nothing was changed. "
            "Choose another from `byheart backup list`."
        )
    with (
        tempfile.TemporaryDirectory(dir=home, prefix=OWN_STAGING) as folder,
        closing(_stage(source, Path(folder, STORE_FILE))) as staged,
    ):
        _honour_purges(staged, (each.path for each in backups_in(home)))
        if store:
            _replace_open(call.app, store, staged, receipt)
        else:
            _replace_unreadable(home / STORE_FILE, staged, receipt)


def _chosen(call: Call, name: str) -> Path:
    """The newest is never what a restore set aside, or restoring twice would undo the first time."""
    for each in backups_in(call.app.settings.home):
        if name in (each.path.name, each.path.stem) or (name == NEWEST and each.reason != BEFORE_RESTORE):
            return each.path
    if name != NEWEST and (path := call.path(Path(name), "backup")).is_file():
        return path
    raise NotFound(f"backup: there is no backup {name!r}. `byheart backup list` shows those that exist.")


def _stage(source: Path, path: Path) -> Store:
    """A copy of the backup, opened and so migrated."""
    try:
        with explained(path), read_only(source) as backup, closing(connect(path)) as copy:
            backup.backup(copy)
        return Store(path)
    except Unavailable as error:
        raise Unavailable(str(error).replace(str(path), str(source))) from error


def _open_unless_damaged(app: App) -> Store | None:
    try:
        return app.store
    except Unavailable as error:
        if is_damage(error):
            return None
        raise


def _replace_open(app: App, store: Store, staged: Store, receipt: Receipt) -> None:
    with store.exclusive() as live:
        try:
            replaced = keep_safe(store, BEFORE_RESTORE)
        except Unavailable as error:
            if is_damage(error):
                raise Unavailable(DAMAGED_IN_USE) from error
            raise
        _honour_purges(staged, [replaced])
        if replaced.parent == backups_of(store.path) and _is_ancestor(staged, store):
            _continue_log(staged, replaced)
        else:  # how far the backup's device numbered its changes is unknown, and none may be used twice
            staged.become_new_device()
        _mark_restored(staged, receipt, replaced)
        with staged.snapshot() as reader:
            reader.connection.backup(live)
        store.device = staged.device
        store.commits += 1
        index_of(app).rebuild()


def _replace_unreadable(path: Path, staged: Store, receipt: Receipt) -> None:
    """Nothing has the file open. It is copied, not moved, or a call meanwhile would make an empty store."""
    kept = damaged_folder(path) / f"{new_id()}-{STORE_FILE}"
    staged.become_new_device()
    _mark_restored(staged, receipt, kept)
    staged.close()
    shutil.copyfile(path, kept)
    for suffix in ("-wal", "-shm"):
        with suppress(FileNotFoundError):
            Path(f"{path}{suffix}").replace(f"{kept}{suffix}")
    staged.path.chmod(0o600)
    staged.path.replace(path)


def _mark_restored(staged: Store, receipt: Receipt, replaced: Path) -> None:
    """Before it takes the store's place, so that no crash can leave a restore that sync does not know of."""
    staged.set_meta("restored_at", now())
    staged.set_meta(LAST_RESTORE, {**receipt, "replaced": str(replaced)})


def _honour_purges(staged: Store, copies: Iterable[Path]) -> None:
    """Wipe whatever another copy of the store knows to be purged. A damaged copy may know nothing."""
    for copy in copies:
        with suppress(sqlite3.DatabaseError), read_only(copy) as connection:
            tombstones = connection.execute("SELECT entity_id, entity FROM tombstones").fetchall()
            staged.execute_many(
                ADD_TOMBSTONE,
                [row for row in tombstones if row[1] in TABLES],
            )
    scrub(staged)


def _is_ancestor(staged: Store, store: Store) -> bool:
    """False for a backup from another machine, or from before the data folder was lost."""
    change = "SELECT position, device, sequence FROM changes"
    last = staged.query(f"{change} ORDER BY position DESC LIMIT 1")
    return not last or store.query(f"{change} WHERE position = ?", [last[0][0]]) == last


def _continue_log(staged: Store, replaced: Path) -> None:
    """Keep the present change log and add the restore to it, so that whatever follows the log sees it."""
    with staged.exclusive() as connection:
        connection.execute("ATTACH ? AS present", [str(replaced)])
        with staged.transaction():
            for table in ("changes", "devices", "receipts"):
                staged.execute(f"DELETE FROM {table}")
                staged.execute(f"INSERT INTO {table} SELECT * FROM present.{table}")
            staged.execute(
                "REPLACE INTO meta SELECT * FROM present.meta WHERE name IN ('device', ?)", [IN_USE]
            )
            staged.device = staged.meta("device")
            # A vector that is being computed names its chunk by id, so no id may be given out again.
            staged.execute(
                "UPDATE sqlite_sequence SET seq = (SELECT MAX(p.seq, sqlite_sequence.seq)"
                " FROM present.sqlite_sequence p WHERE p.name = sqlite_sequence.name)"
                " WHERE name IN (SELECT name FROM present.sqlite_sequence)"
            )
            for table in TABLES:
                _log_differences(staged, table)
        connection.execute("DETACH present")


def _log_differences(staged: Store, table: str) -> None:
    differences = staged.query(
        f"SELECT old.id, old.version, new.version FROM main.{table} old"
        f" LEFT JOIN present.{table} new ON new.id = old.id WHERE new.version IS NOT old.version"
        f" UNION ALL SELECT id, NULL, version FROM present.{table}"
        f" WHERE id NOT IN (SELECT id FROM main.{table})"
    )
    for record_id, version, parent in differences:
        log_change(staged, table, record_id, version, parent)
