"""Importing AIVectorMemory's database and its JSON export."""

import json
import sqlite3
from contextlib import closing

import pytest

from byheart.errors import InvalidInput
from byheart.graph.records import NODES
from byheart.work.records import ISSUES, TASKS
from tests.machine import contents

TIME = "2026-06-01T08:00:00.5+08:00"


def tables_for(folder):
    here = {"project_dir": str(folder), "created_at": TIME}
    note = {**here, "tags": '["db"]', "scope": "project", "updated_at": TIME}
    issue = {**here, "date": "2026-06-01", "status": "pending", "files_changed": "a.py, b.py", "parent_id": 0}
    task = {**here, "feature_id": "cart", "status": "pending", "sort_order": 0}
    return {
        "schema_version": [{"version": 15}],
        "memories": [
            {**note, "id": "73c84bd2cfa4", "content": "Staging listens on port 5433"},
            {**note, "id": "88cf1350991e", "content": "The blog is static", "project_dir": "C:\\code\\blog"},
            {**note, "id": "f78397553f99", "content": ""},
        ],
        "user_memories": [{"id": "9cb0e7bd4a3f", "content": "Prefers tabs", "tags": '["preference"]'}],
        "memories_archive": [
            {**here, "id": "0a", "content": "Old port", "scope": "project", "archived_at": TIME}
        ],
        "session_state": [
            {
                **here,
                "id": 1,
                "is_blocked": 1,
                "block_reason": "review",
                "pending": '["docs"]',
                "updated_at": TIME,
            }
        ],
        "issues": [{**issue, "id": 8, "issue_number": 2, "title": "Slow cart", "parent_id": 7}],
        "issues_archive": [
            {**issue, "id": 1, "original_issue_id": 7, "issue_number": 1, "title": "Refunds fail"}
            | {"solution": "Use Decimal", "archived_at": TIME}
        ],
        "tasks": [
            {**task, "id": 1, "title": "Model", "parent_id": 0},
            {**task, "id": 2, "title": "Table", "parent_id": 1},
        ],
        "graph_nodes": [
            {**here, "id": "a", "name": "pay", "entity_type": "function", "memory_id": "73c84bd2cfa4"},
            {**here, "id": "b", "name": "orders", "entity_type": "table", "memory_id": ""},
        ],
        "graph_edges": [{"id": 1, "source_id": "a", "target_id": "b", "relation": "writes", "label": ""}],
    }


def make_database(path, tables):
    with closing(sqlite3.connect(path)) as connection, connection:
        for name, rows in tables.items():
            connection.execute(f"CREATE TABLE {name} ({', '.join(rows[0])})")
            connection.executemany(f"INSERT INTO {name} VALUES (:{', :'.join(rows[0])})", rows)
    return path


@pytest.fixture
def database(memory, tmp_path):
    return make_database(tmp_path / "memory.db", tables_for(memory.folder))


def test_everything_arrives_in_its_project_once(memory, database, stored):
    trial = memory.import_file(database, dry_run=True)
    assert not stored(memory)
    reply = memory.import_file(database)

    counts = {"issues": 2, "tasks": 2, "status": 1, "graph_nodes": 2, "graph_edges": 1}
    assert trial["records"] == reply["records"] == counts
    assert reply["imported"] == 4
    assert "memory f78397553f99" in reply["problems"][0]["reason"]
    assert "The blog is static" not in contents(memory.recall())
    assert contents(memory.recall(scope="user")) == ["Prefers tabs"]
    assert contents(memory.recall(state="archived")) == ["Old port"]
    assert "Use Decimal" in contents(memory.recall("refund", source="experience"))[0]
    assert memory.status().items() >= {"is_blocked": True, "pending": ["docs"]}.items()
    store = memory.app.store
    solved, slow = ISSUES.select(store, "ORDER BY number")
    assert (slow.number, slow.parent_id, slow.files_changed) == (2, solved.id, ["a.py", "b.py"])
    model, table = TASKS.select(store, "ORDER BY number")
    assert table.parent_id == model.id
    assert (
        NODES.select(store, "WHERE name = 'pay'")[0].memory_id
        == stored(memory)["Staging listens on port 5433"].id
    )
    assert "orders" in [each["name"] for each in memory.graph(action="trace", start="pay")["nodes"]]

    again = memory.import_file(database)
    assert (again["imported"], again["known"], again.get("records")) == (0, 4, None)


def test_an_issue_number_in_use_is_not_given_twice(memory, database):
    memory.track(action="create", title="Ours")
    assert "new numbers" in memory.import_file(database)["notice"]
    numbers = {each.title: each.number for each in ISSUES.select(memory.app.store)}
    assert numbers == {"Ours": 1, "Slow cart": 2, "Refunds fail": 3}


def test_an_early_database_has_only_memories(memory, tmp_path):
    rows = [{"id": "1", "content": "Prefers tabs", "scope": "user", "project_dir": "", "created_at": TIME}]
    path = make_database(tmp_path / "old.db", {"schema_version": [{"version": 3}], "memories": rows})
    assert memory.import_file(path)["places"] == {"user scope": 1}


def test_its_json_export_names_the_same_notes(memory, database, write):
    rows = [row | {"embedding": [0.1]} for row in tables_for(memory.folder)["memories"][:2]]
    path = write("export.json", json.dumps({"memories": rows, "count": 2}, indent=2))
    assert memory.import_file(path)["imported"] == 2
    assert memory.import_file(database)["known"] == 2


@pytest.mark.sqlite_only
def test_another_database_is_refused(memory):
    with pytest.raises(InvalidInput, match="backup restore"):
        memory.import_file(memory.backup_create()["path"])


def test_a_scope_is_read_in_any_case_and_never_guessed(memory, write):
    memories = [{"content": "Prefers tabs", "scope": " User"}, {"content": "Port 80", "scope": "usr"}]
    reply = memory.import_file(str(write("export.json", json.dumps({"memories": memories}))))
    assert reply["places"] == {"user scope": 1} and "scope" in reply["problems"][0]["reason"]


def test_a_damaged_row_costs_only_itself(memory, tmp_path):
    tables = tables_for(memory.folder)
    tables["tasks"] = [{"title": "It has no id"}]
    tables["session_state"][0]["project_dir"] = 5
    make_database(tmp_path / "memory.db", tables)
    reply = memory.import_file(str(tmp_path / "memory.db"))
    reasons = " ".join(each["reason"] for each in reply["problems"])
    assert reply["imported"] and "it has no 'id'" in reasons and "project_dir is not a path" in reasons
