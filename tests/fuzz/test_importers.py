"""A damaged file is imported in part or refused. It never breaks the store, or doubles a note."""

import json
import tarfile
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from byheart.errors import InvalidInput
from tests.exchange.test_aivectormemory import TIME, make_database, tables_for
from tests.fuzz.damage import damaged_text, damaged_value
from tests.fuzz.effort import examples

TEXTS = {
    "CLAUDE.md": "# Rules\n\nBuild with:\n```sh\nmake\n```\n- Use tabs\n  - 先测试\n\n@other.md\n",
    "fact.md": "---\nname: ports\ntype: project\nmodified: 2027-01-01\nmetadata:\n  a: [1]\n---\nPort\n",
    "MEMORY.md": "- [Ports](fact.md) where things listen\nLikes tea\n§\nUses vim\n",
    "team.md": '<!-- byheart notes. -->\n<!-- note {"id":"0123456789abcdef","date":"2027-01-01T09:00:00Z",'
    '"tags":["a"],"expires":"2100-01-01"} -->\nPort 5433\n<!-- /note -->\nAdded by hand\n',
    "notes.csv": 'content,tags,date,pinned,scope,expires\n"Port, 5433",a;b,31/01/2026 9:00,yes,user,\n'
    '端口,"[""c""]",2026-01-31T09:00+08:00,,,1 Jan 2100\n',
}
with tarfile.open(Path(__file__).parents[1] / "released" / "0.1.0.tar.xz") as sample:
    _exported = [json.loads(line) for line in sample.extractfile("./export.jsonl")]
_edited = next(each for each in _exported if each.get("table") == "memories" and "history" in each)
LINES = {
    "export.jsonl": list({each.get("table", len(each)): each for each in [*_exported, _edited]}.values()),
    "memory.jsonl": [
        {"type": "entity", "name": "Cart", "entityType": "service", "observations": ["Is slow"]},
        {"type": "relation", "from": "Cart", "to": "Stock", "relationType": "calls"},
    ],
    "peer.json": [{"memories": [{"id": "a1", "content": "Tabs", "tags": ["a"], "created_at": TIME}]}],
}
NOTE = {
    "id": "0123456789abcdef",
    "date": TIME,
    "tags": ["a"],
    "type": "note",
    "subject": "a",
    "expires": TIME,
}
storable = st.sampled_from(
    [None, 0, -1, 1.5, 2**62, float("inf"), "", "x", "\0", "[", "[[1]]", b"\xff", "中"]
)


def assert_survives(memory, path):
    with suppress(InvalidInput):
        memory.pack_add(str(path))
    try:
        memory.import_file(str(path))
    except InvalidInput:
        return
    assert memory.import_file(str(path))["imported"] == 0
    for project in memory.list_projects().get("projects", []):
        for state in ("live", "archived", "trashed"):
            memory.track(state=state, brief=False, project=project["id"])
            memory.task(state=state, project=project["id"])
    for note in memory.recall(scope="everywhere", details=True, top_k=50)["memories"]:
        memory.history(note["id"])
    memory.recall("port", scope="everywhere")
    memory.overview(scope="everywhere")
    memory.status()
    for name in ("out.md", "out.csv", "out.jsonl"):
        exported = memory.export_file(str(memory.folder / name), scope="everywhere")
    assert memory.import_file(exported["path"], dry_run=True)["unread"] == 0


def assert_survives_text(fresh, name, text):
    with fresh() as memory:
        (memory.folder / name).write_bytes(text.encode())
        assert_survives(memory, memory.folder / name)


@pytest.mark.parametrize("name", TEXTS)
@examples(12)
@given(data=st.data())
def test_damaged_text(fresh, name, data):
    assert_survives_text(fresh, name, data.draw(damaged_text(TEXTS[name])))


@pytest.mark.parametrize("name", LINES)
@examples(20)
@given(data=st.data())
def test_damaged_json(fresh, name, data):
    assert_survives_text(fresh, name, "\n".join(map(json.dumps, data.draw(damaged_value(LINES[name])))))


@examples(12)
@given(details=damaged_value(NOTE))
def test_damaged_details_of_a_markdown_note(fresh, details):
    assert_survives_text(fresh, "team.md", f"<!-- note {json.dumps(details)} -->\nPort\n<!-- /note -->\n")


@examples(20)
@given(data=st.data())
def test_a_damaged_database(fresh, data):
    with fresh() as memory:
        tables = tables_for(memory.folder)
        for name in data.draw(st.lists(st.sampled_from(list(tables)), min_size=1, max_size=3)):
            tables[name][0] = data.draw(damaged_value(tables[name][0], storable)) or {"id": 1}
        make_database(memory.folder / "memory.db", tables)
        assert_survives(memory, memory.folder / "memory.db")
