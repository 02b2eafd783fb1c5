"""What each release wrote opens whole: its store, backup, exports and sync folder."""

import json
import sqlite3
import tarfile
from contextlib import closing
from pathlib import Path

import pytest

from byheart.errors import NotFound
from byheart.store.memory import NOTE_SOURCES
from tests.conftest import InProcess
from tests.machine import contents, make_repository, wait_for
from tests.released.write_sample import LONG, PURGED, REMOTE, SOURCES, STATES, write_files

SAMPLES = sorted(Path(__file__).parent.glob("*.tar.xz"))
pytestmark = pytest.mark.sqlite_only


@pytest.fixture(params=SAMPLES, ids=lambda path: path.name.removesuffix(".tar.xz"))
def sample(request, tmp_path, monkeypatch):
    monkeypatch.setenv("BYHEART_SYNC_SECONDS", "0")
    with tarfile.open(request.param) as archive:
        archive.extractall(tmp_path / "sample", filter="data")
    return tmp_path / "sample"


@pytest.fixture
def facts(sample):
    return json.loads((sample / "facts.json").read_text(encoding="utf-8"))


@pytest.fixture
def shop(tmp_path):
    folder = make_repository(tmp_path / "shop", REMOTE)
    write_files(folder)
    return folder


@pytest.fixture
def empty(open_app, tmp_path, shop):
    return InProcess(open_app(tmp_path / "new"), shop, user="owner", utc_offset=0)


@pytest.fixture
def upgraded(open_app, sample, shop):
    """The data folder as the release left it, but for the two paths that a test cannot have."""
    with closing(sqlite3.connect(sample / "data" / "byheart.db")) as database, database:
        database.execute("UPDATE work_status SET root = ?", [str(shop.resolve())])
    link = sample / "data" / "sync.json"
    moved = json.loads(link.read_text(encoding="utf-8")) | {"place": str(sample / "sync")}
    link.write_text(json.dumps(moved), encoding="utf-8")
    return InProcess(open_app(sample / "data"), shop, user="owner", utc_offset=0)


def as_far_as(old, new):
    """`new` without the fields that a later version has added."""
    if isinstance(old, dict) and isinstance(new, dict):
        return {name: as_far_as(old[name], value) for name, value in new.items() if name in old}
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        return list(map(as_far_as, old, new))
    return new


def without(names, value):
    if isinstance(value, dict):
        return {name: without(names, each) for name, each in value.items() if name not in names}
    return [without(names, each) for each in value] if isinstance(value, list) else value


def assert_same_replies(memory, readings, ignored=()):
    for reading in readings:
        old = without(ignored, reading["reply"])
        new = getattr(memory, reading["operation"])(**reading["given"])
        assert as_far_as(old, new) == old, reading["given"]


def assert_searches(memory):
    wait_for(lambda: not memory.daemon_status()["pending"])
    for query, words in {
        "which database keeps the bills": "Invoices are stored in PostgreSQL",
        "数据库迁移": "部署之前",
        "must I migrate the database before deploying": "部署之前",
        "lighthouse beacon is amber": "rotate the signing certificate",
    }.items():
        assert words in contents(memory.recall(query))[0]
    assert LONG in contents(memory.recall(ids=[memory.recall("lighthouse beacon")["memories"][0]["id"]]))


def assert_stays_purged(memory, facts, tmp_path):
    with pytest.raises(NotFound):
        memory.history(facts["purged"])
    older = tmp_path / "older.csv"
    older.write_text(f"content,id\n{PURGED},m-{facts['purged']}\n", encoding="utf-8")
    assert memory.import_file(str(older))["left_out"] == 1


def test_the_sample_has_notes_of_every_state_and_source(facts):
    held = [each["given"] for each in facts["everywhere"] if each["reply"].get("memories")]
    assert {each["state"] for each in held} == set(STATES)
    assert {each["source"] for each in held} == set(SOURCES)


def test_the_store_opens_whole(upgraded, facts, tmp_path):
    assert_same_replies(upgraded, facts["everywhere"] + facts["here"])
    assert_searches(upgraded)
    assert_stays_purged(upgraded, facts, tmp_path)
    assert "Harbour" in contents(upgraded.recall("navy for finance", source="pack"))[0]
    assert contents(upgraded.recall_turns("parcel", user="customer")) == [
        "My parcel goes to the harbour office"
    ]
    assert contents(upgraded.recall(project="blog", scope="project")) == ["Posts are written in Markdown"]


def test_work_goes_on_in_the_store(upgraded):
    assert upgraded.remember("Releases are tagged on Thursdays")["outcome"] == "duplicate"
    assert upgraded.track("create", title="Another")["issue_id"] == 4
    assert "worker pool" not in json.dumps(upgraded.audit(kind="conflict"))  # it was dismissed
    upgraded.restore(upgraded.recall("午饭", state="trashed")["memories"][0]["id"])
    assert contents(upgraded.recall("午饭"))[0] == "午饭时间是十二点"
    synced = upgraded.sync(verify=True)
    assert synced["sent"] and not synced.get("problems")


def test_the_backup_restores_whole(empty, sample, facts, tmp_path):
    empty.backup_restore(str(sample / "backup.db"))
    assert_same_replies(empty, facts["everywhere"])
    assert_searches(empty)
    assert_stays_purged(empty, facts, tmp_path)


def test_the_lossless_export_imports_whole(empty, sample, facts, tmp_path):
    assert empty.import_file(str(sample / "export.jsonl"))["unread"] == 0
    assert_same_replies(empty, facts["everywhere"])
    assert_searches(empty)
    assert_stays_purged(empty, facts, tmp_path)


def test_a_new_device_joins_the_sync_folder(empty, sample, facts, tmp_path):
    assert not empty.sync_join(str(sample / "sync"), facts["sync_key"]).get("problems")
    travelling = [each for each in facts["everywhere"] if '"pack' not in json.dumps(each["reply"])]
    assert_same_replies(empty, travelling, ignored=["user"])  # the login name becomes this machine's
    assert_searches(empty)
    assert_stays_purged(empty, facts, tmp_path)


@pytest.mark.parametrize("name", ["export.md", "export.csv"])
def test_a_readable_export_imports_whole(empty, sample, facts, name):
    assert empty.import_file(str(sample / name))["unread"] == 0
    live = [each for each in facts["everywhere"] if each["operation"] == "recall"][: len(NOTE_SOURCES)]
    wanted = [note for each in live for note in each["reply"]["memories"] if note.get("project") == "shop"]
    arrived = {
        each["id"]: each for each in empty.recall(scope="project", top_k=100, details=True)["memories"]
    }
    kept = ("content", "tags", "type", "subject", "abstract", "pinned", "date", "expires_at")
    assert {each["id"]: list(map(each.get, kept)) for each in wanted} == {
        key: list(map(each.get, kept)) for key, each in arrived.items()
    }
