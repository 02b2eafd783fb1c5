"""Backups, restoring and repair."""

import shutil
import sqlite3
import threading
from contextlib import closing
from pathlib import Path
from types import SimpleNamespace

import pytest

from byheart.errors import InvalidInput, Unavailable
from byheart.exchange import backups
from byheart.memories.dates import DAY
from byheart.store.changes import changed_since, last_position
from byheart.store.clock import now
from tests.conftest import InProcess
from tests.machine import contents

pytestmark = pytest.mark.sqlite_only

KEPT = "The espresso machine must be descaled every month"
SECRET = "The zanzibar merger closes in March"


def found(memory, query=None):
    return contents(memory.recall(query=query, top_k=50))


def files_holding(home, word):
    return [each for each in home.rglob("*") if each.is_file() and word.encode() in each.read_bytes()]


def spoil(path, offset):
    with open(path, "r+b") as file:
        file.seek(offset)
        file.write(b"\xff" * 3000)


def test_restore_goes_back_and_can_itself_be_undone(memory):
    first = memory.remember(KEPT)["id"]
    backup = memory.backup_create()
    memory.update_memory(first, content="The kettle is new")
    memory.remember("Deploys happen on Tuesdays")

    restored = memory.backup_restore(backup["name"])

    assert restored["memories"] == 1
    assert found(memory, "coffee maker limescale") == [KEPT]
    memory.remember("Written after the restore")
    assert len(found(memory)) == 2
    memory.backup_restore(restored["replaced"])
    assert set(found(memory)) == {"The kettle is new", "Deploys happen on Tuesdays"}


def test_restore_continues_the_change_log(memory):
    store = memory.app.store
    memory.remember(KEPT)
    memory.backup_create()
    later, device = memory.remember("A later note")["id"], store.device
    with store.snapshot() as reader:
        position = last_position(reader)

    memory.backup_restore("latest")

    with store.snapshot() as reader:
        assert changed_since(reader, "memories", position)[0] == [later]
    memory.remember("Another note")
    numbers = [row[0] for row in store.query("SELECT sequence FROM changes WHERE device = ?", [device])]
    assert store.device == device
    assert numbers == list(range(1, position + 3))


def test_a_backup_restored_on_another_machine_is_a_new_device(memory, other):
    memory.remember(KEPT, scope="user")
    other.remember("Replaced")

    other.backup_restore(memory.backup_create()["path"])

    assert found(other, "coffee maker limescale") == [KEPT]
    assert other.app.store.device != memory.app.store.device


def test_a_copy_kept_elsewhere_does_not_bring_purged_text_back(memory, tmp_path):
    memory.remember(KEPT)
    secret = memory.remember(SECRET)["id"]
    elsewhere = shutil.move(memory.backup_create()["path"], tmp_path / "usb.db")
    memory.forget(secret, purge=True)

    memory.backup_restore(str(elsewhere))

    assert found(memory) == [KEPT]
    memory.app.close()
    assert files_holding(memory.app.settings.home, "zanzibar") == []


@pytest.mark.parametrize("harm", ["header", "page", "cut", "empty", "foreign"])
def test_a_damaged_backup_is_refused(memory, harm):
    memory.remember(KEPT)
    path = Path(memory.backup_create()["path"])
    if harm in ("header", "page"):
        spoil(path, 0 if harm == "header" else 4096 * 3)
    else:
        path.write_bytes(path.read_bytes()[: 20_000 if harm == "cut" else 0])
    if harm == "foreign":
        with closing(sqlite3.connect(path)) as connection:
            connection.execute("CREATE TABLE memories (id)")

    with pytest.raises(InvalidInput, match="nothing was changed"):
        memory.backup_restore(path.name)

    assert found(memory) == [KEPT]
    [check] = [each for each in backups._check_backups(memory.app) if each.name == "backups"]
    assert not check.ok


@pytest.mark.parametrize("offset", [0, 4096 * 2])
def test_a_damaged_store_is_restored_and_kept(memory, open_app, tmp_path, offset):
    memory.remember(KEPT)
    secret = memory.remember(SECRET)["id"]
    elsewhere = shutil.copy(memory.backup_create()["path"], tmp_path / "usb.db")
    memory.forget(secret, purge=True)
    path, device = memory.app.store.path, memory.app.store.device
    memory.app.close()
    spoil(path, offset)
    again = InProcess(open_app(path.parent), memory.folder)
    with pytest.raises(Unavailable, match="damaged"):
        again.remember("Anything")

    restored = again.backup_restore(str(elsewhere))

    assert found(again, "coffee maker limescale") == [KEPT]
    assert b"\xff" * 3000 in Path(restored["replaced"]).read_bytes()
    assert again.app.store.device != device
    assert again.remember("Works again")["outcome"] == "created"


@pytest.mark.parametrize("offset", [0, 4096 * 2])
def test_a_store_that_is_damaged_while_in_use_is_restored(memory, open_app, offset):
    memory.remember(KEPT)
    memory.backup_create()
    with memory.app.store.exclusive() as connection:
        connection.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    spoil(memory.app.store.path, offset)
    if offset == 0:
        with pytest.raises(Unavailable, match="byheart stop"):
            memory.backup_restore("latest")
        memory.app.close()
        memory = InProcess(open_app(memory.app.settings.home), memory.folder)

    memory.backup_restore("latest")

    assert found(memory, "coffee maker limescale") == [KEPT]
    assert backups.fault_in(Path(memory.backup_create()["path"])) is None


def test_an_older_backup_is_migrated_and_a_newer_one_refused(memory):
    memory.remember(KEPT)
    path = memory.backup_create()["path"]
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript("DROP TABLE packs; DELETE FROM migrations WHERE number = 6")
    memory.backup_restore(path)
    assert memory.pack_list() == {}
    assert found(memory) == [KEPT]

    with closing(sqlite3.connect(path)) as connection:
        connection.executescript("INSERT INTO migrations VALUES (9999)")
    with pytest.raises(Unavailable, match="newer byheart"):
        memory.backup_restore(path)


def test_a_backup_made_during_writes_holds_whole_transactions(memory):
    def write():
        for round_ in range(15):
            memory.remember_many([{"content": f"Note {round_}.{each}"} for each in range(4)])

    writer = threading.Thread(target=write)
    writer.start()
    paths = [memory.backup_create()["path"] for _ in range(5)]
    writer.join()

    for path in paths:
        with closing(sqlite3.connect(path)) as connection:
            assert connection.execute("SELECT COUNT(*) % 4 FROM memories").fetchone() == (0,)


def test_daily_backups_follow_changes_and_are_rotated(memory, monkeypatch):
    def reasons():
        backups.back_up_daily(memory.app)
        return sorted(each["reason"] for each in memory.backup_list().get("backups", []))

    assert reasons() == []
    memory.remember("First")
    memory.backup_create()
    assert reasons() == ["daily", "manual"]
    memory.remember("On the same day")
    assert reasons() == ["daily", "manual"]
    monkeypatch.setattr(backups, "time", SimpleNamespace(time=lambda: now() + DAY + 1))
    assert reasons() == reasons() == ["daily", "daily", "manual"]
    for day in range(8):
        memory.remember(f"Day {day}")
        kept = reasons()
    assert kept == ["daily"] * 7 + ["manual"]


def test_repair_rebuilds_every_index_past_one_batch(memory, stored):
    memory.remember_many([{"content": KEPT}, *({"content": f"Note {each}"} for each in range(130))])
    before = stored(memory)
    memory.app.store.execute("DELETE FROM chunks")
    memory.app.store.execute("UPDATE fingerprints SET fingerprint = 'wrong'")

    reply = memory.repair()

    assert reply["repaired"] == 131
    assert Path(reply["backup"]).exists()
    assert stored(memory) == before
    assert found(memory, "coffee maker limescale")[0] == KEPT
    assert memory.remember("Note 129")["outcome"] == "duplicate"


def test_the_commands_rescue_a_store_whose_first_bytes_are_garbage(machine):
    machine.run("remember", KEPT)
    assert "verified" in machine.run("backup", "create").stdout
    machine.run("stop")
    spoil(machine.data / "byheart.db", 0)
    assert "damaged" in machine.run("recall", check=False).stderr
    assert "manual" in machine.run("backup", "list").stdout

    assert "Restored 1 note" in machine.run("backup", "restore", "latest").stdout

    assert contents(machine.json("recall", "coffee maker limescale")) == [KEPT]
