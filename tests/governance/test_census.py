"""The counts that follow the change log agree with counting afresh, whatever has happened."""

import random
import time
from collections import Counter

import pytest

from byheart.governance.audit import ledger
from byheart.memories.dates import local_day
from byheart.store.memory import MEMORIES
from tests.machine import make_repository

TAGS = ["db", "ops", "ui"]


def counted(entries):
    return {each["name"]: each["count"] for each in entries or ()}


def assert_counts_are_true(memory):
    project_ids = [*memory.new_call().project_ids, None]
    every = [each for each in MEMORIES.select(memory.app.store) if each.state == "live"]
    live = [each for each in every if each.project_id in project_ids]
    statistics = memory.memory_statistics()
    assert counted(statistics.get("tags")) == Counter(tag for each in live for tag in each.tags)
    assert counted(statistics.get("subjects")) == Counter(each.subject for each in live if each.subject)
    assert counted(statistics.get("types")) == Counter(each.type for each in live)
    assert sum(counted(statistics["days"]).values()) == memory.overview()["total"] == len(live)
    listed = memory.list_projects()
    assert sum(each["memories"] for each in listed["projects"]) + listed["user_memories"] == len(every)
    findings = ledger.open_findings(memory.app.store, project_ids)
    assert memory.list_findings().get("counts", {}) == Counter(each.kind for each in findings)


def test_counts_stay_true_through_any_changes(memory, tmp_path):
    chance, other = random.Random(1), memory.at(make_repository(tmp_path / "other"))
    notes = [{"content": f"Queue {n} holds {n * 7} jobs", "tags": chance.sample(TAGS, 2)} for n in range(12)]
    memory.remember_many(notes[:8]), other.remember_many(notes[8:])
    memory.audit(unused_days=0)
    steps = [
        lambda note: memory.change_memories([note], add_tags=[chance.choice(TAGS)], remove_tags=["db"]),
        lambda note: memory.change_memories([note], state=chance.choice(["live", "archived", "trashed"])),
        lambda note: memory.change_memories([note], scope=chance.choice(["user", "project"]), type="tool"),
        lambda note: memory.restore(note),
        lambda note: memory.remember(f"Replaces {note}", subject="queues", tags=["ui"]),
        lambda note: [
            memory.dismiss_findings([each["id"]]) for each in memory.list_findings(limit=1)["findings"]
        ],
        lambda note: memory.undo(memory.archive([memory.restore(note)["id"]])["undo"]),
        lambda note: memory.audit(unused_days=0),
        lambda note: memory.forget(note, purge=True),
    ]
    for step in chance.sample(steps * 4, len(steps) * 4):
        step(chance.choice(MEMORIES.select(memory.app.store, "ORDER BY created_at")).id)
        assert_counts_are_true(memory)


def test_a_note_leaves_the_counts_as_it_expires(memory, monkeypatch):
    memory.remember("The freeze lasts an hour", tags=["ops"], ttl="1h")
    assert counted(memory.list_tags()["tags"]) == {"ops": 1}
    later = time.time() + 7200
    monkeypatch.setattr(time, "time", lambda: later)
    assert memory.list_tags() == {}


def test_a_note_is_charted_on_its_own_day(memory):
    memory.remember("Deploys are on Tuesdays")
    [note] = MEMORIES.select(memory.app.store)
    days = counted(memory.memory_statistics()["days"])
    assert days[local_day(note.stated_at, None).isoformat()] == 1


@pytest.mark.sqlite_only
def test_counts_follow_a_restored_backup(memory):
    memory.remember("Vacuum runs at night", tags=["db"])
    memory.backup_create()
    memory.remember("Pods restart nightly", tags=["ops"])
    memory.audit(unused_days=0)
    assert_counts_are_true(memory)
    memory.backup_restore("latest")
    assert_counts_are_true(memory)


def test_a_second_audit_replaces_findings_batch_by_batch(memory, monkeypatch):
    monkeypatch.setattr(ledger, "RECORDED_AT_ONCE", 2)
    ids = [memory.remember(f"Release {n} went out", type="event")["id"] for n in range(7)]
    assert memory.audit(unused_days=0)["counts"] == {"unused": 7}
    memory.change_memories(ids[:3], pinned=True)
    assert [each["ids"][0] for each in memory.audit(unused_days=0)["findings"]] == ids[3:]
    assert_counts_are_true(memory)
