"""Setting up, outages, versions, and many writers."""

import json
import sys
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from byheart import ByheartError, Unavailable
from byheart.store.postgres import admin, schema
from byheart.store.postgres.server import Server
from tests.conftest import InProcess
from tests.machine import contents, wait_for


def answers(member):
    try:
        return member.recall()
    except Unavailable:
        return None


def test_the_documented_commands_with_real_processes(machine, postgres):
    database = postgres.new_database("template0")
    administrator = {"BYHEART_DATABASE_URL": postgres.url("postgres", database)}
    machine.run("remember", "Saved before there was a team")
    assert "none yet" in machine.run("database", "setup", env=administrator).stdout
    address = machine.run("database", "add", "dave", env=administrator).stdout
    password = address.split(":")[2].partition("@")[0]
    assert "Connected as dave" in machine.run("database", "connect", input=address).stdout
    assert machine.json("status")["memories"] == 0
    assert "memories: 1 of 1" in machine.run("team", "copy", "shop", "--to", "team").stdout
    assert "shared with everyone" in machine.run("team", "share").stdout
    said = [machine.run(name, check=False).stdout for name in ("team", "status", "doctor")]
    assert "you are dave" in said[-1]

    postgres.stop()
    try:
        refused = machine.run("recall", "team", check=False)
        event = json.dumps({"session_id": "s", "cwd": str(machine.project), "prompt": "was there a team?"})
        hook = machine.run("hook", "prompt", "--client", "claude-code", input=event)
        machine.stop()
        at_rest = machine.json("status")
        machine.run("start", check=False)
    finally:
        postgres.start()
    assert refused.returncode == 1 and "resumes by itself" in refused.stderr
    assert (hook.stdout, hook.stderr) == ("", "")
    assert at_rest["pid"] is None and "cannot be used" in at_rest["notice"]
    wait_for(lambda: "Saved before" in machine.run("recall", "team", check=False).stdout)
    log = (machine.data / "byheart.log").read_text(encoding="utf-8")
    assert password not in "".join([*said, refused.stderr, str(at_rest), log])


def test_service_resumes_after_a_restart_with_what_was_missed(alice, bob, postgres):
    alice.team_share()
    bob.recall()
    postgres.stop()
    try:
        with pytest.raises(Unavailable, match="cannot be used"):
            alice.remember("Refused")
    finally:
        postgres.start()
    wait_for(lambda: answers(alice))
    alice.remember("Back again")
    assert contents(wait_for(lambda: (reply := answers(bob)) and reply["memories"] and reply)) == [
        "Back again"
    ]


@pytest.mark.skipif(sys.platform == "win32", reason="it suspends the server's processes")
def test_a_server_that_falls_silent_is_given_up_on(alice, sql, monkeypatch):
    alice.remember("A note")
    monkeypatch.setattr("byheart.store.postgres.store.SILENCE_SECONDS", 1)
    hers = "SELECT pid FROM pg_stat_activity WHERE usename = 'alice' AND datname = current_database()"
    wait_for(lambda: sql("postgres", f"{hers} AND query LIKE 'SELECT require_schema%'"))
    processes = [psutil.Process(pid) for (pid,) in sql("postgres", hers)]
    for process in processes:
        process.suspend()
    try:
        with pytest.raises(Unavailable, match="cannot be used"):
            alice.recall("note")
    finally:
        for process in processes:
            process.resume()
    assert contents(wait_for(lambda: answers(alice))) == ["A note"]


def test_members_of_other_versions_are_told_what_to_do(alice, bob, sql):
    alice.remember("A note")
    sql("postgres", "INSERT INTO byheart.migrations VALUES (9999)")
    for each in (alice, bob):
        with pytest.raises(Unavailable, match="Upgrade byheart"):
            each.remember("From an older version")
    sql("postgres", "DELETE FROM byheart.migrations WHERE number IN (1, 9999)")
    with pytest.raises(Unavailable, match="byheart database setup"):
        bob.recall()


def test_an_upgrade_reaches_the_shared_schema_and_every_home(postgres, database, sql, tmp_path, monkeypatch):
    script = tmp_path / "0900_later.sql"
    script.write_text("ALTER TABLE memories ADD mood TEXT; CREATE TABLE moods (name TEXT);", encoding="utf-8")
    monkeypatch.setitem(schema.PORTABLE, 900, script)
    monkeypatch.setattr(admin, "NUMBERS", [*schema.NUMBERS, 900])
    assert admin.set_up(Server(postgres.url("postgres", database))) == ["alice", "bob", "carol"]
    assert sql("bob", "SELECT mood FROM byheart.memories") == []
    assert sql("postgres", "SELECT COUNT(*) FROM pg_policies WHERE tablename = 'moods'") == [(3,)]


def test_an_administrator_need_not_be_a_superuser(postgres, open_app, tmp_path):
    database = postgres.new_database("template0")
    postgres.passwords["keeper"] = "keepers-password"
    postgres.sql("CREATE ROLE keeper LOGIN CREATEROLE PASSWORD 'keepers-password'")
    postgres.sql(f"ALTER DATABASE {database} OWNER TO keeper; CREATE EXTENSION vector", database=database)
    postgres.passwords["erin"] = admin.add_member(Server(postgres.url("keeper", database)), "erin")
    url = postgres.url("erin", database)
    erin = InProcess(open_app(tmp_path / "data", database_url=url, team_index_limit=0), None)
    erin.remember("Invoices are paid by card")
    assert erin.recall("how are customers charged")["memories"]


def test_writers_at_once_lose_nothing(alice, bob, member):
    alice.team_share()
    writers = [alice, bob, member("carol")]

    def write(number):
        writer = writers[number % len(writers)]
        writer.remember(f"Worker {number} drains its own queue")
        return writer.track("create", title=f"Fault {number}")["issue_id"]

    with ThreadPoolExecutor(6) as pool:
        assert sorted(pool.map(write, range(24))) == list(range(1, 25))
    for each in writers:
        wait_for(lambda each=each: len(each.recall(top_k=100)["memories"]) == 24)


@pytest.mark.parametrize(
    "url",
    [
        "postgresql://alice:hunter2@x@127.0.0.1:{port}/{database}",
        "postgresql://alice:hunter2/x@127.0.0.1:{port}/{database}",
        "postgresql://alice:hunter2%zz@127.0.0.1:{port}/{database}",
        "postgresql://alice:hunter2@127.0.0.1:{port}/{database}",
        "mysql://alice:hunter2@127.0.0.1:{port}/{database}",
    ],
)
def test_a_bad_address_is_explained_without_its_password(url, open_app, postgres, database, tmp_path, caplog):
    app = open_app(tmp_path / "data", database_url=url.format(port=postgres.port, database=database))
    with pytest.raises(ByheartError, match="database_url") as raised:
        InProcess(app, None).recall()
    assert "hunter2" not in f"{raised.value} {caplog.text} {app.settings!r}"


def test_what_needs_a_file_is_refused_and_nul_is_shown(alice, tmp_path):
    with pytest.raises(Unavailable, match="Sync does not apply"):
        alice.sync_init(str(tmp_path / "remote"))
    for refused in (alice.backup_create, alice.repair, lambda: alice.backup_restore("latest")):
        with pytest.raises(Unavailable, match="does not apply to a team store"):
            refused()
    alice.remember("before\0after", tags=["a\0b"])
    assert contents(alice.recall(tags=["a\0b"])) == ["before␀after"]


def test_a_missing_driver_is_named_with_its_cure(alice, monkeypatch):
    monkeypatch.setitem(sys.modules, "psycopg", None)
    with pytest.raises(Unavailable, match=r"needs its driver(?s:.*)--extra team"):
        alice.recall()


def test_notes_never_cross_a_network_in_clear_unasked(postgres, database):
    """The name is another machine's, but `hostaddr` leads to the scratch server, which has no TLS."""
    url = postgres.url("alice", database).replace("@127.0.0.1", "@db.example.invalid") + "?hostaddr=127.0.0.1"
    with pytest.raises(Unavailable, match="offers no encryption"):
        Server(url).connect()
    Server(f"{url}&sslmode=disable").connect().close()
