"""The overview, tags, projects, merging and bulk changes, and undoing each."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from byheart.errors import InvalidInput, NotFound
from byheart.text.abstracts import abstract_of
from byheart.text.compact import compact_json
from byheart.text.size import count_tokens
from byheart.work.records import ISSUES, Issue
from tests.machine import contents, make_repository

RUNBOOK = "# Failover of the ledger database\n" + " ".join(
    f"Step {n} of the failover checks replica {n} of the ledger database and its lag." for n in range(40)
)


def note(memory, memory_id, **filters):
    return memory.recall(ids=[memory_id], **filters)["memories"][0]


def test_the_overview_counts_types_tags_and_subjects(memory):
    memory.remember(
        "We chose Postgres. It has the indexes we need.", type="decision", tags=["DB"], subject="store"
    )
    memory.remember("Vacuum runs at night", type="environment", tags=["db", "ops"])
    memory.remember("The user is a backend developer", type="profile", scope="user")
    reply = memory.overview()
    assert reply["total"] == 3 and "partial" not in reply
    assert reply["tags"] == [{"name": "DB", "count": 2}, {"name": "ops", "count": 1}]
    assert reply["subjects"] == [{"name": "store", "count": 1}]
    [decision] = next(each for each in reply["types"] if each["type"] == "decision")["notes"]
    assert (decision["title"], decision["abstract"]) == ("We chose Postgres.", "It has the indexes we need.")
    assert reply["profile"] == "- The user is a backend developer"


@pytest.mark.parametrize("budget", [50, 200, 1500])
def test_the_overview_keeps_to_its_budget(memory, budget):
    notes = [{"content": f"第 {n} 条 “note”", "type": f"t{n % 7}", "tags": [f"tag{n}"]} for n in range(150)]
    memory.remember_many([*notes, {"content": RUNBOOK, "type": "profile"}])
    reply = memory.overview(max_tokens=budget)
    assert reply["total"] == 151 and reply["partial"]
    assert count_tokens(compact_json(reply)) <= budget


def test_the_profile_is_one_document_without_outdated_values(memory):
    for text in ("The user lives in Berlin", "用户是后端工程师", "The user lives in Lisbon now"):
        memory.remember(text, type="profile", scope="user")
    assert memory.profile()["text"] == "- 用户是后端工程师\n- The user lives in Lisbon now"


def test_tags_are_renamed_merged_and_deleted_within_the_project(memory, tmp_path):
    other = memory.at(make_repository(tmp_path / "other"))
    theirs = other.remember("Pods restart nightly", tags=["k8s"])["id"]
    ours = memory.remember("Nodes are spot instances", tags=["K8s", "kube", "cost"])["id"]
    assert memory.merge_tags(["k8s", "kube"], "kubernetes")["changed"] == 1
    memory.rename_tag("cost", "money")
    assert note(memory, ours)["tags"] == ["kubernetes", "money"]
    memory.delete_tags(["money"])
    assert contents(memory.recall(tags=["kubernetes"])) == ["Nodes are spot instances"]
    assert note(other, theirs)["tags"] == ["k8s"]
    for _ in range(3):
        memory.undo()
    assert note(memory, ours)["tags"] == ["K8s", "kube", "cost"]
    with pytest.raises(NotFound, match="nothing to undo"):
        memory.undo()
    with pytest.raises(NotFound, match="absent"):
        memory.rename_tag("absent", "x")


def test_undo_keeps_later_edits_and_can_itself_be_undone(memory):
    one, two = memory.remember_many([{"content": "Alpha is first"}, {"content": "Beta is second"}])["ids"]
    change = memory.change_memories([one, two], add_tags=["greek"], pinned=True)["undo"]
    memory.update_memory(one, content="Alpha comes first")
    memory.update_memory(two, tags=["mine"])
    undone = memory.undo(change)
    assert (undone["ids"], undone["kept"]) == ([one], [two])
    assert note(memory, one)["content"] == "Alpha comes first" and "tags" not in note(memory, one)
    with pytest.raises(InvalidInput, match="already"):
        memory.undo(change)
    memory.undo(undone["undo"])
    assert note(memory, one)["tags"] == ["greek"]


def test_undo_takes_back_a_forget_but_not_a_purge(memory):
    one, two = memory.remember_many([{"content": "Alpha is first"}, {"content": "Beta is second"}])["ids"]
    change = memory.archive([two])["undo"]
    memory.forget(one)
    memory.forget(two, purge=True)
    memory.undo(memory_ids=[one])
    assert memory.undo(change)["kept"] == [two]
    assert contents(memory.recall()) == ["Alpha is first"]


def test_an_archived_note_is_searchable_only_on_request(memory):
    memory.archive([memory.remember("The fax gateway needs a modem")["id"]])
    assert contents(memory.recall("fax")) == []
    assert contents(memory.recall("fax", state="archived")) == ["The fax gateway needs a modem"]


def test_a_merge_keeps_all_text_and_its_originals(memory):
    one = memory.remember("Deploys need a tag", tags=["ci"], pinned=True, ttl="7d")["id"]
    two = memory.remember("Deploys need approval", tags=["team"])["id"]
    reply = memory.merge_memories([one, two])
    merged = note(memory, reply["id"])
    assert contents(memory.recall()) == ["Deploys need a tag\nDeploys need approval"]
    assert merged["tags"] == ["ci", "team"] and merged["pinned"] and "expires_at" not in merged
    assert [each["id"] for each in memory.history(reply["id"])["supersedes"]] == [one, two]
    assert memory.merge_memories([one, two])["id"] == reply["id"]
    memory.undo(reply["undo"])
    assert contents(memory.recall()) == ["Deploys need approval", "Deploys need a tag"]


def test_events_and_notes_of_two_scopes_are_not_merged(memory):
    plain = memory.remember("Deploys need a tag")["id"]
    with pytest.raises(InvalidInput, match="never merged"):
        memory.merge_memories([plain, memory.remember("Released 2.0", type="event")["id"]])
    with pytest.raises(InvalidInput, match="different scopes"):
        memory.merge_memories([plain, memory.remember("Tabs are best", scope="user")["id"]])


def test_a_long_note_gets_an_abstract_and_keeps_its_text(memory):
    long = memory.remember(RUNBOOK)["id"]
    memory.remember("A short one")
    assert memory.compress()["ids"] == [long]
    [brief] = contents(memory.recall(ids=[long], brief=True))
    assert brief.startswith("Failover of the ledger database. Step") and count_tokens(brief) <= 60
    memory.compress([long], abstract="How to fail over")
    assert (note(memory, long)["abstract"], note(memory, long)["content"]) == ("How to fail over", RUNBOOK)


@given(st.text(min_size=1).filter(str.strip))
def test_an_abstract_is_one_short_line(text):
    assert count_tokens(abstract := abstract_of(text)) <= 60 and "\n" not in abstract


def test_projects_are_listed_renamed_merged_and_parted_again(memory, tmp_path):
    old = memory.at(make_repository(tmp_path / "old"))
    memory.remember("The shop sells tea")
    old.remember("The old shop sold coffee")
    store = memory.app.store
    for each in (memory, old):
        fields = {"number": 1, "title": "Bug", "date": "2027-01-01", "created_at": 0, "updated_at": 0}
        ISSUES.save(store, Issue(project_id=each.new_call().project.id, **fields))
    with pytest.raises(InvalidInput, match="another project"):
        memory.rename_project("old", "Shop")
    memory.rename_project(str(old.folder), "legacy")
    before = memory.list_projects()
    assert [(each["name"], each["memories"]) for each in before["projects"]] == [("legacy", 1), ("shop", 1)]
    merged = memory.merge_projects("legacy", "shop")
    assert merged["renumbered"] == {"issues": {"1": 2}}
    assert len(contents(memory.recall())) == len(contents(old.recall())) == 2
    assert [each["name"] for each in memory.list_projects()["projects"]] == ["shop"]
    memory.undo(merged["undo"])
    assert memory.list_projects() == before
    assert contents(old.recall()) == ["The old shop sold coffee"]
    assert [each.number for each in ISSUES.select(store)] == [1, 1]
