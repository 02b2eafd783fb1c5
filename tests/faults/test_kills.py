"""The daemon dies in the middle of long work. The command's user never learns of it."""

import json
import shutil
import sqlite3
from contextlib import closing, contextmanager
from pathlib import Path

import pytest

from byheart.core.dispatch import dispatch
from byheart.core.operation import find_operation
from byheart.embedding.catalog import ENGLISH
from byheart.store.database import STORE_FILE
from byheart.store.migrate import MIGRATIONS, migrate, scripts_in
from byheart.store.sqlite import backup_files, connect
from tests.conftest import InProcess
from tests.faults.doors import NO_MODEL
from tests.machine import contents

pytestmark = pytest.mark.sqlite_only
NOTES = [f"Worker {number} drains its own queue" for number in range(120)]


@contextmanager
def killed_at(machine, *wires):
    """Each wire is a pattern of SQL, and at which of its matches the next daemon dies."""
    file = machine.folder / "tripwires.json"
    file.write_text(json.dumps(wires), encoding="utf-8")
    machine.env |= {"PYTHONPATH": str(Path(__file__).with_name("tripwire")), "TRIPWIRES": str(file)}
    yield
    assert json.loads(file.read_bytes()) == [], "these kills never happened"


def everything(machine):
    return sorted(contents(machine.json("recall", "--scope", "everywhere", "--limit", 999)))


def query(machine, sql):
    with closing(sqlite3.connect(machine.data / STORE_FILE)) as connection:
        return connection.execute(sql).fetchall()


def test_a_migration(machine, tmp_path):
    shutil.copy(MIGRATIONS / "0001_memories.sql", tmp_path)
    machine.data.mkdir()
    path = machine.data / STORE_FILE
    with closing(connect(path)) as connection:
        migrate(connection, path, tmp_path)
        connection.execute("INSERT INTO meta VALUES ('kept', '1')")
    with killed_at(machine, (r"INSERT INTO migrations VALUES \(5", 1)):
        machine.run("remember", "After the upgrade")
    assert everything(machine) == ["After the upgrade"]
    assert query(machine, "SELECT value FROM meta WHERE name = 'kept'") == [("1",)]
    assert {number for (number,) in query(machine, "SELECT * FROM migrations")} == set(scripts_in(MIGRATIONS))
    for backup in backup_files(path):
        with closing(sqlite3.connect(backup)) as connection:
            assert connection.execute("SELECT * FROM migrations").fetchall() == [(1,)]


def test_an_import(machine):
    sheet = machine.folder / "notes.csv"
    sheet.write_text("content,type\n" + "".join(f"{each},event\n" for each in NOTES), encoding="utf-8")
    with killed_at(machine, ("^INSERT INTO memories", 110)):
        reply = machine.json("import", sheet)
    assert reply["imported"] + reply["known"] == len(NOTES)
    assert everything(machine) == sorted(NOTES)


def test_a_restore_before_and_after_it_takes_effect(machine, at_rest):
    memory = at_rest(model=NO_MODEL)
    memory.remember("In the backup")
    memory.backup_create()
    memory.remember("After the backup")
    memory.app.close()
    with killed_at(machine, ("^ATTACH", 1), (r"^SELECT COUNT\(\*\) FROM memories", 1)):
        restored = machine.json("backup", "restore", "latest")
    assert everything(machine) == ["In the backup"]
    machine.run("backup", "restore", restored["replaced"])
    assert everything(machine) == ["After the backup", "In the backup"]
    machine.run("doctor", check=False)
    assert list(machine.data.glob("restoring-*")) == []


def test_a_review_action_that_is_sent_again_gets_its_first_reply(memory):
    ids = memory.remember_many([{"content": each} for each in NOTES[:2]])["ids"]
    arguments = {"action": "merge", "ids": ids, "content": "Each worker drains its own queue"}
    first, again = (
        dispatch(memory.app, find_operation("review"), arguments, memory.caller, key="one") for _ in range(2)
    )
    assert first == again
    assert contents(memory.recall()) == [arguments["content"]]


def test_a_model_switch(machine, at_rest):
    del machine.env["BYHEART_MODEL"]
    memory = at_rest(model=ENGLISH.name)
    memory.model_pull()
    memory.remember_many([{"content": each} for each in (*NOTES[:5], "Invoices are paid by card")])
    memory.app.close()
    (machine.data / "config.toml").write_text(f'model = "{ENGLISH.name}"', encoding="utf-8")
    with killed_at(machine, ("^INSERT INTO token_vectors", 3)):
        assert machine.json("model", "switch", "1", "--wait")["pending"] == 0
    assert contents(machine.json("recall", "客户怎么付款"))[0] == "Invoices are paid by card"
    for table in ("vectors", "token_vectors"):
        assert query(machine, f"SELECT COUNT(*) FROM {table} GROUP BY model") == [(6,), (6,)]


def test_a_first_sync_and_a_later_one(machine, at_rest, open_app, tmp_path, monkeypatch):
    monkeypatch.setenv("BYHEART_SYNC_SECONDS", "0")
    machine.env["BYHEART_SYNC_SECONDS"] = "0"
    memory, other = at_rest(model=NO_MODEL), InProcess(open_app(tmp_path / "other", model=NO_MODEL), None)
    memory.remember("From the laptop", scope="user")
    memory.app.close()
    with killed_at(machine, ("^INSERT INTO sync_files", 1), ("^INSERT INTO memories", 110)):
        key = machine.run("sync", "init", tmp_path / "cloud").stdout.strip()
        other.remember_many([{"content": each} for each in NOTES])
        other.sync_join(str(tmp_path / "cloud"), key)
        assert "problems" not in machine.json("sync")
    assert (
        everything(machine)
        == sorted(contents(other.recall(top_k=999)))
        == sorted(["From the laptop", *NOTES])
    )
    assert not other.sync_conflicts().get("conflicts")
