import shutil
import sqlite3
import sys
import threading
from contextlib import closing

import pytest

from byheart import Unavailable
from byheart.store.database import STORE_FILE, Store
from byheart.store.migrate import MIGRATIONS, migrate
from byheart.store.sqlite import backups_of, connect
from tests.conftest import InProcess
from tests.machine import contents


@pytest.fixture
def old_store(tmp_path):
    """A store at the first migration, and a folder in which a test adds later ones."""
    scripts = tmp_path / "migrations"
    scripts.mkdir()
    shutil.copy(MIGRATIONS / "0001_memories.sql", scripts)
    path = tmp_path / STORE_FILE
    with closing(connect(path)) as connection:
        migrate(connection, path, scripts)
        connection.execute("INSERT INTO meta VALUES ('kept', '1')")
        yield connection, path, scripts


def test_migrations_run_in_order_after_a_backup(old_store):
    connection, path, scripts = old_store
    (scripts / "0010_second.sql").write_text("ALTER TABLE extra ADD COLUMN b TEXT;")
    (scripts / "0002_first.sql").write_text("CREATE TABLE extra (a TEXT);")
    migrate(connection, path, scripts)
    assert connection.execute("SELECT a, b FROM extra").fetchall() == []
    backups = sorted(backups_of(path).iterdir())
    assert [each.stem.rpartition("-")[2] for each in backups] == ["2"]
    with closing(sqlite3.connect(backups[0])) as backup:
        assert backup.execute("SELECT * FROM meta").fetchall() == [("kept", "1")]


def test_a_failed_migration_changes_nothing(old_store):
    connection, path, scripts = old_store
    (scripts / "0002_good.sql").write_text("DELETE FROM meta;")
    (scripts / "0003_bad.sql").write_text("SELECT * FROM nowhere;")
    with pytest.raises(Unavailable, match=r"upgrade .* failed and was undone"):
        migrate(connection, path, scripts)
    assert list(backups_of(path).iterdir()) == []
    assert connection.execute("SELECT * FROM meta").fetchall() == [("kept", "1")]
    assert connection.execute("SELECT * FROM migrations").fetchall() == [(1,)]


def test_a_store_from_a_newer_version_is_refused(old_store):
    connection, path, _ = old_store
    connection.execute("INSERT INTO migrations VALUES (9999)")
    with pytest.raises(Unavailable, match="Upgrade byheart"):
        Store(path)


def test_a_damaged_store_is_reported_and_left_alone(open_app, tmp_path):
    app = open_app(tmp_path / "data")
    InProcess(app, None).remember("Precious")
    app.close()
    path = tmp_path / "data" / STORE_FILE
    damaged = b"garbage!" * 4 + path.read_bytes()[32:]
    path.write_bytes(damaged)
    memory = InProcess(open_app(tmp_path / "data"), None)
    for call in (memory.recall, memory.daemon_status, lambda: memory.remember("More")):
        with pytest.raises(Unavailable, match=r"store is damaged.*restore"):
            call()
    assert not all(check["ok"] for check in memory.health()["checks"])
    assert path.read_bytes() == damaged


def test_a_write_waits_for_a_lock_while_reads_go_on(memory):
    memory.remember("Before")
    with closing(connect(memory.app.store.path)) as other:
        other.execute("BEGIN IMMEDIATE")
        writer = threading.Thread(target=memory.remember, args=["During"])
        writer.start()
        writer.join(3)
        assert writer.is_alive()
        assert contents(memory.recall("Before")) == ["Before"]
    writer.join()
    assert contents(memory.recall()) == ["During", "Before"]


def test_a_lock_that_never_lifts_fails_the_write_and_the_health_report(open_app, tmp_path, monkeypatch):
    monkeypatch.setattr("byheart.store.sqlite.LOCK_WAIT_SECONDS", 0.2)
    memory = InProcess(open_app(tmp_path / "data"), None)
    memory.model_pull()
    with closing(connect(memory.app.store.path)) as other:
        other.execute("BEGIN IMMEDIATE")
        with pytest.raises(Unavailable, match="holds its lock"):
            memory.remember("During")
        assert [check for check in memory.health()["checks"] if check["name"] == "store" and not check["ok"]]


def test_the_change_log_chains_versions_and_holds_no_text(memory):
    saved = memory.remember("Logs go to Loki")["id"]
    memory.update_memory(saved, content="Logs go to files")
    memory.forget(saved, purge=True)
    store = memory.app.store
    first, second, last = store.query("SELECT version, parent FROM changes WHERE entity_id = ?", [saved])
    assert (first[1], second[1], last) == (None, first[0], (None, second[0]))
    log = store.query("SELECT * FROM changes ORDER BY position")
    assert [row[2] for row in log] == list(range(1, len(log) + 1))
    assert not any(word in repr(log) for word in ("Logs", "shop"))


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no permission bits")
def test_only_the_owner_can_read_the_data_folder(machine):
    machine.run("remember", "Private")
    paths = [
        machine.data,
        machine.data / "run",
        *machine.data.glob("*"),
        machine.data / "run" / "daemon.json",
    ]
    assert [path for path in paths if path.stat().st_mode & 0o077] == []
