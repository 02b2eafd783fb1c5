"""Issues, and the cases that they leave."""

import time

import pytest

from byheart.errors import InvalidInput, NotFound
from byheart.memories.dates import DAY
from byheart.work.items import empty_trash
from tests.machine import contents, make_repository

SOLVED = {
    "Users are logged out after five minutes": ("The session cookie expired early", "Set max_age to 30 days"),
    "Thumbnails are upside down": ("EXIF orientation was ignored", "Transpose before resizing"),
    "Invoice totals are a cent off": ("Floats were summed", "Use Decimal"),
}


def solve(memory, title, root_cause, solution):
    number = memory.track("create", title=title)["issue_id"]
    memory.track("update", number, root_cause=root_cause)
    return memory.track("archive", number, solution=solution)


def numbers(reply):
    return [each["issue_id"] for each in reply["issues"]]


def test_issues_are_numbered_per_project_and_a_number_is_not_reused(memory, tmp_path):
    assert [memory.track("create", title=title)["issue_id"] for title in "abc"] == [1, 2, 3]
    memory.track("archive", 2)
    memory.track("delete", "#3")
    assert memory.track("create", title="d")["issue_id"] == 4
    assert memory.at(make_repository(tmp_path / "blog")).track("create", title="a")["issue_id"] == 1
    assert numbers(memory.track("list")) == [4, 1]
    assert numbers(memory.track("list", state="archived")) == [2]


def test_every_field_is_kept(memory):
    memory.track("create", title="Parent")
    texts = ["content", "description", "investigation", "root_cause", "solution", "test_result", "notes"]
    fields = {name: f"the {name}" for name in texts} | {"parent_id": 1, "feature_id": "cart", "tags": ["db"]}
    memory.track("create", title="Child", date="2026-05-01")
    memory.track("update", 2, files_changed='["a.py", "b.py"]', status="In progress", **fields)
    [issue] = memory.track("list", 2)["issues"]
    assert issue.items() >= {**fields, "files_changed": ["a.py", "b.py"], "status": "in_progress"}.items()
    assert "solution" not in memory.track("list")["issues"][0]
    assert (
        numbers(memory.track("list", date="2026-05-01")) == numbers(memory.track("list", parent_id=1)) == [2]
    )
    assert numbers(memory.track("list", status="pending")) == [1]
    assert not {"parent_id", "notes"} & memory.track("update", 2, parent_id=0, notes="").keys()


def test_a_repeated_title_returns_the_open_issue_and_loses_no_text(memory):
    memory.track("create", title="Cart is empty", content="On Safari")
    again = memory.track("create", title="cart is  empty", content="On Firefox too")
    assert (again["issue_id"], again["outcome"]) == (1, "duplicate")
    assert again["content"] == "On Safari\n\nOn Firefox too"


def test_a_solved_issue_is_found_by_meaning_and_offered_to_the_next_like_it(memory, tmp_path):
    for title, fix in SOLVED.items():
        solve(memory, title, *fix)
    assert "Transpose" in contents(memory.recall("photo previews appear rotated", type="case"))[0]
    assert len(memory.recall(source="experience")["memories"]) == 3
    first = memory.track("create", title="People get signed out after a few minutes")["similar"][0]
    assert (first["issue_id"], first["solution"]) == (1, "Set max_age to 30 days")
    assert "similar" not in memory.track("create", title="Translate README into Korean")
    elsewhere = memory.at(make_repository(tmp_path / "blog"))
    assert "similar" not in elsewhere.track("create", title="Thumbnails are upside down")


def test_the_case_follows_its_issue(memory):
    memory.track("create", title="Slow start")
    assert "no solution" in memory.track("archive", 1)["notice"]
    assert contents(memory.recall()) == []
    memory.track("update", 1, solution="Import late")
    memory.track("update", 1, solution="Cache the index")
    memory.track("archive", 1)
    assert contents(memory.recall()) == ["Slow start\nSolution: Cache the index"]
    assert memory.track("restore", 1)["status"] == "in_progress"
    assert contents(memory.recall()) == []
    memory.track("archive", 1)
    memory.track("delete", 1)
    assert contents(memory.recall()) == []


def test_a_forgotten_case_stays_forgotten_when_other_fields_change(memory):
    memory.forget(solve(memory, "Slow start", "Imports", "Import late")["case_id"])
    memory.track("update", 1, notes="Seen again")
    assert contents(memory.recall()) == []


def test_a_deleted_issue_waits_in_the_trash_for_thirty_days(memory, monkeypatch):
    memory.track("create", title="Oops", content="Details")
    memory.track("delete", 1)
    with pytest.raises(NotFound, match="restore"):
        memory.track("update", 1, title="x")
    empty_trash(memory.app)
    assert memory.track("restore", 1)["content"] == "Details"
    memory.track("delete", 1)
    later = time.time() + 31 * DAY
    monkeypatch.setattr(time, "time", lambda: later)
    empty_trash(memory.app)
    assert memory.track("list", state="trashed")["issues"] == []


@pytest.mark.sqlite_only
def test_a_purge_leaves_no_text_in_the_files(memory):
    solve(memory, "Zanzibar customer data", "Quokka", "Wombat")
    memory.track("delete", 1, purge=True)
    files = list(memory.app.settings.home.glob("byheart.db*"))
    assert files and not any(b"Zanzibar" in file.read_bytes() for file in files)


def test_the_number_of_a_purged_or_erased_item_is_not_given_again(memory, monkeypatch):
    memory.track("create", title="First")
    memory.track("delete", 1, purge=True)
    assert memory.track("create", title="Second")["issue_id"] == 2
    memory.track("delete", 2)
    memory.task("batch_create", feature_id="cart", tasks=["Draw"])
    memory.task("delete", task_id=1)
    monkeypatch.setattr("byheart.work.items.TRASH_DAYS", -1)
    empty_trash(memory.app)
    assert memory.track(state="trashed")["total"] == 0
    assert memory.track("create", title="Third")["issue_id"] == 3
    assert memory.task("batch_create", feature_id="cart", tasks=["Pay"])["tasks"][0]["task_id"] == 2


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"action": "update", "issue_id": 9, "title": "x"}, "issue_id: this project has no issue 9"),
        ({"action": "update", "title": "x"}, "issue_id: this argument is required"),
        ({"action": "update", "issue_id": 1}, "nothing to change"),
        ({"action": "update", "issue_id": 1, "status": "fixed"}, "status: .*'in_progress'"),
        ({"action": "update", "issue_id": 1, "title": "x", "parent_id": 2}, "cycle"),
        ({"action": "update", "issue_id": 1, "parent_id": 1}, "cycle"),
        ({"action": "update", "issue_id": 10**30, "title": "x"}, "issue_id"),
        ({"action": "create", "title": "x", "parent_id": 9}, "parent_id"),
        ({"action": "create", "title": " "}, "title"),
        ({"action": "create"}, "title"),
        ({"action": "create", "title": "x", "date": "2027-13-01"}, "not a date"),
        ({"title": "x"}, "Give the action create"),
        ({"action": "close", "issue_id": 1}, "action"),
    ],
)
def test_bad_input_is_named_and_changes_nothing(memory, arguments, message):
    memory.track("create", title="Parent")
    memory.track("create", title="Child", parent_id=1)
    before = memory.track("list", brief=False)
    with pytest.raises(InvalidInput, match=message):
        memory.track(**arguments)
    assert memory.track("list", brief=False) == before


def test_lists_are_paged(memory):
    for number in range(5):
        memory.track("create", title=f"Issue {number}")
    first, last = memory.track("list", limit=3), memory.track("list", limit=3, offset=3)
    assert (numbers(first), first["total"], first["next_offset"]) == ([5, 4, 3], 5, 3)
    assert numbers(last) == [2, 1] and "next_offset" not in last


def test_changed_files_may_be_objects_and_show_gives_one_issue(memory):
    memory.track("create", title="Slow", files_changed='[{"path": "db.py", "change": "index"}, "api.py"]')
    [issue] = memory.track("show", "1")["issues"]
    assert issue["files_changed"] == ["db.py: index", "api.py"]


def test_a_purged_issue_leaves_no_text_in_the_replies_kept_for_retries(machine):
    with machine.mcp() as assistant:
        assistant.call("track", action="create", title="Wombatron crashes")
        assistant.call("track", action="archive", issue_id=1, solution="Feed the wombatron")
        assistant.call("track", action="delete", issue_id=1, purge=True)
    machine.stop()
    files = [each for each in machine.data.rglob("*") if each.is_file()]
    assert not [each for each in files if b"wombatron" in each.read_bytes().lower()]
