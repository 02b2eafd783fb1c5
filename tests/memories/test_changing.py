import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from byheart import InvalidInput, NotFound
from byheart.core.call import Caller
from byheart.core.dispatch import dispatch
from byheart.core.operation import find_operation
from byheart.memories.dates import DAY
from byheart.memories.forgetting import tend_trash
from byheart.store import scrub
from byheart.store.sqlite import back_up
from tests.machine import contents, make_repository


def test_an_update_changes_only_what_is_given_and_can_be_undone(memory):
    saved = memory.remember("Logs go to Loki", tags=["ops"], subject="logging", ttl="7d")["id"]
    assert memory.update_memory(saved, content="Errors go to Sentry", ttl="never") == {"id": saved}
    memory.update_memory(saved, tags=["alerts"], subject="", scope="user")
    [now] = memory.recall(ids=[saved])["memories"]
    assert (now["content"], now["tags"], now["scope"]) == ("Errors go to Sentry", ["alerts"], "user")
    assert not now.keys() & {"expires_at", "subject"}
    assert "weak" not in memory.recall("错误发送到哪里 Sentry")["memories"][0]
    assert memory.recall("Loki")["memories"][0]["weak"]
    assert contents(memory.recall(tags="ops")) == []
    versions = memory.history(saved)["versions"]
    assert [each["content"] for each in versions] == ["Logs go to Loki", *["Errors go to Sentry"] * 2]
    memory.restore(saved, version=versions[0]["version"])
    assert contents(memory.recall("Loki", tags="ops", scope="project")) == ["Logs go to Loki"]


def test_an_update_that_cannot_apply_says_why(memory):
    saved = memory.remember("Logs go to Loki", scope="user")["id"]
    with pytest.raises(NotFound, match="memory_id: no memory has the id"):
        memory.update_memory("nothing", content="x")
    with pytest.raises(InvalidInput, match="nothing to change"):
        memory.update_memory(saved)
    with pytest.raises(InvalidInput, match="no project is known"):
        memory.at(None).update_memory(saved, scope="project")
    memory.forget(saved)
    with pytest.raises(InvalidInput, match="byheart restore"):
        memory.update_memory(saved, content="x")


def test_forget_previews_trashes_and_restores(memory):
    saved = memory.remember("Logs go to Loki")["id"]
    assert memory.forget(saved, dry_run=True)["preview"] == [{"id": saved, "content": "Logs go to Loki"}]
    assert contents(memory.recall())
    assert memory.forget(memory_ids=f"{saved},nothing") == {"forgotten": [saved], "missing": ["nothing"]}
    assert contents(memory.recall("Loki")) == contents(memory.recall(ids=[saved])) == []
    assert contents(memory.recall(state="trashed")) == ["Logs go to Loki"]
    memory.restore(saved)
    assert contents(memory.recall("Loki")) == ["Logs go to Loki"]


@pytest.mark.parametrize(
    "arguments", [{}, {"tags": []}, {"tags": " "}, {"everything": True}, {"id": "a", "tags": "b"}]
)
def test_forget_refuses_to_guess(memory, arguments):
    memory.remember("Keep me")
    with pytest.raises(InvalidInput):
        memory.forget(**arguments)
    assert contents(memory.recall()) == ["Keep me"]


def test_clearing_one_project_leaves_the_others(memory, tmp_path):
    blog = memory.at(make_repository(tmp_path / "blog"))
    for each in (memory, blog):
        each.remember("Uses Postgres", tags=["db", "old"])
        each.remember("Uses Redis", tags=["db"])
    assert memory.at(None).forget(tags="db")["forgotten"] == []
    assert len(memory.forget(tags="db,old")["forgotten"]) == 1
    memory.forget(everything=True, scope="project", purge=True)
    assert contents(memory.recall()) == contents(memory.recall(state="trashed")) == []
    assert contents(blog.recall("Postgres")) == ["Uses Postgres", "Uses Redis"]


@pytest.mark.sqlite_only
def test_purge_leaves_the_text_in_no_file(memory):
    store = memory.app.store
    saved = memory.remember("The staging host is zanzibarquux")["id"]
    memory.update_memory(saved, content="The staging host is now zanzibarquux")
    arguments = {"content": "The staging host is now aardvark"}
    reply = dispatch(memory.app, find_operation("remember"), arguments, memory.caller, key="quotes-it")
    assert "zanzibarquux" in reply["similar"][0]["content"]
    memory.remember_many([{"content": f"Other note {number}"} for number in range(50)])
    with store.exclusive() as connection:
        back_up(connection, store.path, "test")
    assert memory.forget(saved, purge=True)["forgotten"] == [saved]
    files = [path for path in memory.app.settings.home.rglob("*") if path.is_file()]
    assert any(path.parent.name == "backups" for path in files)
    assert [path for path in files if b"zanzibarquux" in path.read_bytes()] == []
    assert store.query("SELECT entity_id, scrubbed FROM tombstones") == [(saved, 1)]
    with pytest.raises(NotFound):
        memory.history(saved)
    assert memory.daemon_status()["memories"] == 51


def test_the_trash_takes_expired_notes_and_empties_after_thirty_days(memory, monkeypatch):
    passing = memory.remember("The runner is down", ttl="1d")["id"]
    forgotten = memory.forget(memory.remember("Old news")["id"])["forgotten"][0]
    start = time.time()
    for days, trashed in [(29, {passing, forgotten}), (31, {passing})]:
        monkeypatch.setattr(time, "time", lambda days=days: start + days * DAY)
        tend_trash(memory.app)
        assert {each["id"] for each in memory.recall(state="trashed")["memories"]} == trashed
    memory.restore(passing)
    assert contents(memory.recall()) == ["The runner is down"]


def test_a_write_sent_twice_is_applied_once(memory):
    arguments = {"content": "Deployed to production", "type": "event"}
    replies = [
        dispatch(memory.app, find_operation("remember"), arguments, Caller(), key="k") for _ in range(2)
    ]
    assert replies[0] == replies[1]
    assert len(memory.recall()["memories"]) == 1


def test_one_project_cannot_take_a_note_from_the_others(memory, tmp_path):
    blog = memory.at(make_repository(tmp_path / "blog"))
    everywhere = memory.remember("Indent code with tabs", scope="user")["id"]
    with pytest.raises(InvalidInput, match="holds outside this project"):
        blog.remember("Indent code with spaces", supersedes=[everywhere])
    saved = memory.remember("Logs go to Loki")["id"]
    blog.update_memory(saved, content="Logs go to files", scope="project")
    assert contents(memory.recall()) == ["Logs go to files", "Indent code with tabs"]
    blog.update_memory(saved, scope="project", project="blog")
    assert contents(blog.recall(scope="project")) == ["Logs go to files"]


def test_a_note_is_superseded_once(memory):
    first = memory.remember("Sessions live in Redis")["id"]
    second = memory.remember("Sessions are cookies", supersedes=first)["id"]
    with pytest.raises(InvalidInput, match=f"Give {second} instead"):
        memory.remember("Sessions are tokens", supersedes=first)


def test_a_filter_does_not_hide_that_a_value_is_outdated(memory):
    memory.remember("The staging database listens on port 5433", tags=["db"])
    new = memory.remember("The staging database listens on port 6543")["id"]
    for reply in (memory.recall("staging port", tags="db"), memory.recall(tags="db")):
        assert [hit["outdated_by"] for hit in reply["memories"]] == [new]


@pytest.mark.sqlite_only
def test_a_write_need_not_wait_while_a_purge_rewrites_the_backups(memory, monkeypatch):
    memory_id = memory.remember("The vault code is walrus")["id"]
    memory.backup_create()
    scrub_backup, saved = scrub._scrub_backup, []

    def with_a_write_meanwhile(*arguments):
        saved.append(threads.submit(memory.remember, "Deploys are on Tuesdays").result(timeout=20))
        scrub_backup(*arguments)

    monkeypatch.setattr(scrub, "_scrub_backup", with_a_write_meanwhile)
    with ThreadPoolExecutor(1) as threads:
        memory.forget(memory_id, purge=True)
    assert [each["outcome"] for each in saved] == ["created"]
