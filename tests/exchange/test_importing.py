"""Importing the files of assistants, other tools and spreadsheets."""

import json
import os
import re
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from byheart.errors import InvalidInput
from byheart.exchange.formats.markdown import passages
from byheart.memories.dates import utc_text
from tests.machine import contents, make_repository

RULES = """# CLAUDE.md

This file provides guidance to Claude Code (claude.ai/code) when working with code in this repository.

## Testing

- Run the suite with `make check`
- Never mock the database
  - use the container instead

To release:

1. Tag the commit
2. Push the tag

```sh
# not a heading
make release
```

### Stack

- Python 3.11
- Redis

<!-- byheart:start -->
Call recall first.
<!-- byheart:end -->

## 规范

函数不超过30行。
"""
SPLIT = [
    "Testing: Run the suite with `make check`",
    "Testing:\nNever mock the database\n- use the container instead",
    "Testing:\nTo release:\n1. Tag the commit\n2. Push the tag\n```sh\n# not a heading\nmake release\n```",
    "Testing > Stack:\n- Python 3.11\n- Redis",
    "规范: 函数不超过30行。",
]
SHEET = 'content,tags,date\n"Use tabs, not spaces","style, editor",2026-03-14\n发布前先备份,,\n'


@pytest.mark.parametrize("saved", [RULES, "\ufeff" + RULES.replace("\n", " \r\n")])
def test_rules_are_split_under_their_headings(memory, write, stored, saved):
    assert memory.import_file(write("CLAUDE.md", saved))["places"] == {"shop": 5}
    assert list(stored(memory)) == SPLIT
    assert contents(memory.recall("发布的步骤"))[0] == SPLIT[2]


@given(
    st.lists(
        st.sampled_from(
            [
                "",
                "- ",
                "  - ",
                "1. ",
                "> ",
                "```\n",
                "\n",
                "\n\n# Title\n\n",
                "| ",
                "\n[a]: ",
                "> " * 30,
                ":\n\n",
            ]
        )
    )
)
def test_splitting_loses_no_word(marks):
    text = "".join(f"{mark}word{number}x\n" for number, mark in enumerate(marks))
    kept = " ".join(each.in_context for each in passages(text))
    assert set(re.findall(r"word\d+x", kept)) == set(re.findall(r"word\d+x", text))


def test_a_dry_run_says_what_would_happen_and_stores_nothing(memory, write):
    path = write("notes.md", "".join(f"- Rule number {each % 150} holds here\n" for each in range(250)))
    trial = memory.import_file(path, dry_run=True)
    assert memory.app.store.query("SELECT COUNT(*) FROM changes") == [(0,)]
    assert trial["preview"][0] == "Rule number 0 holds here"
    done = memory.import_file(path)
    assert (trial["imported"], trial["known"]) == (done["imported"], done["known"]) == (150, 100)


def test_a_second_run_doubles_nothing_and_revives_nothing(memory, write, stored):
    rows = "content,type\nDeployed v2,event\nFixed the crash,case\nUse tabs,\nUse uv,\nUse ruff,\n"
    path = write("notes.csv", rows)
    memory.import_file(path)
    notes = stored(memory)
    memory.forget(notes["Use tabs"].id)
    memory.forget(notes["Use uv"].id, purge=True)
    memory.update_memory(notes["Use ruff"].id, content="Use ruff 0.9")
    os.utime(path, (1e9, 1e9))

    reply = memory.import_file(path)

    assert (reply["imported"], reply["known"], reply["left_out"]) == (0, 3, 2)
    memory.import_file(path, again=True)
    memory.import_file(path, again=True)
    assert len(contents(memory.recall(top_k=20))) == 5


def test_importing_again_brings_back_a_note_that_had_expired_in_the_trash(memory, write):
    path = write("CLAUDE.md", "The staging database is wiped every night.")
    memory.import_file(path)
    [note] = memory.recall()["memories"]
    memory.update_memory(note["id"], ttl="0.001s")
    memory.forget(note["id"])
    memory.import_file(path, again=True)
    assert contents(memory.recall()) == [note["content"]]


def test_a_note_that_the_user_has_is_not_added_beside_it(memory, write, stored):
    told = "Yesterday we deployed version 2 to production"
    memory.remember(told)
    path = write("MEMORY.md", told + ".")
    os.utime(path, (1e9, 1e9))
    assert memory.import_file(path)["known"] == 1
    assert list(stored(memory)) == [told]


def test_secrets_are_masked(memory, write, stored):
    key = "ghp_" + "a1B2c3D4e5" * 3 + "f6G7h8"
    assert memory.import_file(write("AGENTS.md", f"Deploys use {key} as the token"))["redacted"]
    assert key not in "".join(stored(memory))


@pytest.mark.parametrize(
    "saved",
    [
        SHEET,
        "\ufeff" + SHEET.replace("\n", "\r\n"),
        "My notes\n\n" + SHEET + ",,\n\n",
        "sep=;\nDate;Tags;Text\n14.03.2026;style, editor;Use tabs, not spaces\n;;发布前先备份\n",
        "Memory \tLabels\tCreated At\nUse tabs, not spaces\tstyle;editor\t3/14/2026\n\n发布前先备份\n",
    ],
)
def test_a_sheet_reads_the_same_however_it_was_saved(memory, write, stored, saved):
    assert memory.import_file(write("notes.csv", saved))["unread"] == 0
    notes = stored(memory)
    assert list(notes) == ["Use tabs, not spaces", "发布前先备份"]
    assert notes["Use tabs, not spaces"].tags == ["style", "editor"]
    assert memory.recall(tags=["style"])["memories"][0]["date"] == "2026-03-14"


def test_one_clear_date_settles_the_order_of_its_column(memory, write):
    memory.import_file(write("notes.csv", "content,date\nFirst,02/04/2026\nSecond,25/03/2026\n"))
    assert [each["date"] for each in memory.recall()["memories"]] == ["2026-04-02", "2026-03-25"]


def test_with_one_column_a_comma_is_text(memory, write, stored):
    memory.import_file(write("notes.csv", 'note\nUse tabs, not spaces\n"Be brief, please"\n'))
    assert list(stored(memory)) == ["Use tabs, not spaces", "Be brief, please"]


def test_bad_rows_are_reported_by_line_and_the_rest_is_kept(memory, write, stored):
    rows = 'content,date\n"Two\nlines",\n,2026-01-01\nA,soon\nB,01/02/2026\nC,,extra\nGood,\n"Open,\nLost,\n'
    path = write("notes.csv", rows)
    reasons = {each["line"]: each["reason"] for each in memory.import_file(path)["problems"]}
    assert list(reasons) == [4, 5, 6, 7, 9]
    assert "--day-first" in reasons[6]
    assert "up to line 10" in reasons[9]
    assert list(stored(memory)) == ["Two\nlines", "Good"]
    memory.at(memory.folder, utc_offset=0).import_file(path, day_first=True)
    assert utc_text(stored(memory)["B"].stated_at).startswith("2026-02-01")


@pytest.mark.parametrize(
    ("name", "saved", "cause"),
    [
        ("notes.md", "Café rules".encode("cp1252"), "not UTF-8"),
        ("notes.md", "Use tabs".encode("utf-16-le"), "not UTF-8"),
        ("notes.csv", "who,what\nme,Use tabs\n", "--column"),
        ("notes.json", '{"a": 1}', "no format"),
        ("notes.json", "[" * 100_000, "too deeply"),
        ("notes.py", "print(1)", "no format"),
    ],
    ids=range(6),
)
def test_an_unreadable_file_is_refused_with_its_cause(memory, write, stored, name, saved, cause):
    with pytest.raises(InvalidInput, match=cause):
        memory.import_file(write(name, saved))
    assert not stored(memory)


def test_hermes_entries_go_whole_to_user_scope(memory, write, stored):
    write("hermes/memories/USER.md", "Lives in Lisbon.\n\nWorks late.")
    path = write("hermes/memories/MEMORY.md", "Runs Debian\r\n§\r\nSee § 4:\r\n- a\r\n- b\r\n§\r\n")
    assert memory.import_file(path.parents[1])["places"] == {"user scope": 3}
    assert set(stored(memory)) == {"Lives in Lisbon.\n\nWorks late.", "Runs Debian", "See § 4:\n- a\n- b"}


def test_claude_code_memories_go_to_their_own_project(memory, write, stored, tmp_path):
    blog = make_repository(tmp_path / "blog")
    folder = f"claude/projects/{re.sub('[^A-Za-z0-9]', '-', str(blog))}"
    index = write(
        f"{folder}/memory/MEMORY.md", "# Memory\n- [Tests](tests.md) — no mocks\n- CI takes an hour\n"
    )
    head = "---\nname: tests\ndescription: Rule: no mocks\n"
    head += "metadata:\n  type: feedback\n  modified: 2026-05-01T10:00:00Z"
    write(f"{folder}/memory/tests.md", f"{head}\n---\nNever mock.\n\n**Why:** it hid a bug.\n")
    write(f"{folder}/memory/role.md", "---\ntype: user\n---\nIs a data scientist\n")
    with pytest.raises(InvalidInput, match="--scope project"):
        memory.import_file(index.parent)
    write(f"{folder}/talk.jsonl", json.dumps({"cwd": str(blog)}))

    assert memory.import_file(tmp_path / "files" / "claude")["places"] == {"blog": 2, "user scope": 1}

    rule = stored(memory)["Never mock.\n\n**Why:** it hid a bug."]
    assert (rule.type, rule.abstract) == ("preference", "Rule: no mocks")
    assert utc_text(rule.stated_at) == "2026-05-01T10:00:00Z"
    write(f"{folder}/memory/tests.md", f"{head}\n---\nMock only the clock.\n")
    assert memory.import_file(index)["updated"] == 1
    assert set(contents(memory.at(blog).recall(scope="project"))) == {
        "CI takes an hour",
        "Mock only the clock.",
    }


def test_openclaw_daily_notes_keep_their_day(memory, tmp_path, monkeypatch):
    monkeypatch.setattr(Path, "home", lambda: tmp_path / "home")
    workspace = tmp_path / "home" / ".openclaw" / "workspace"
    (workspace / "memory").mkdir(parents=True)
    (workspace / "MEMORY.md").write_text("# MEMORY.md - Long-Term Memory\n\n- Likes green tea\n", "utf-8")
    (workspace / "memory" / "2026-04-02.md").write_text("# 2026-04-02\n- Moved the NAS upstairs\n", "utf-8")

    assert memory.import_file(workspace / "MEMORY.md")["places"] == {"user scope": 2}

    assert contents(memory.recall(before="2026-04-02")) == ["Moved the NAS upstairs"]


def test_a_repository_gives_only_its_memory_files(memory, stored):
    (memory.folder / "README.md").write_text("Not a memory", "utf-8")
    (memory.folder / "CLAUDE.md").write_text("@docs/rules.md\n\nUse uv for everything", "utf-8")
    [problem] = memory.import_file(".")["problems"]
    assert "docs/rules.md" in problem["reason"]
    assert list(stored(memory)) == ["Use uv for everything"]


def test_the_rules_that_install_wrote_are_not_imported(machine):
    machine.run("install", "--client", "claude-code", "--client", "codex", "--client", "cursor", "--yes")
    written = [*machine.project.rglob("*.md"), *machine.project.rglob("*.mdc")]
    rules = [each for each in written if "skills" not in each.parts and "commands" not in each.parts]
    assert rules
    assert [machine.json("import", each)["imported"] for each in rules] == [0] * len(rules)


def test_the_memory_server_gives_a_note_for_each_fact(memory, write, stored):
    lines = [
        '{"type":"entity","name":"billing","entityType":"service","observations":["Retries three times"]}',
        '{"type":"entity","name":"ledger","entityType":"table","observations":[]}',
        "",
        '{"type":"entity","name":',
        '{"type":"relation","from":"billing","to":"ledger","relationType":"writes_to"}',
    ]
    [problem] = memory.import_file(write("memory.json", "\r\n".join(lines)))["problems"]
    assert problem["line"] == 4
    assert list(stored(memory)) == [
        "billing: Retries three times",
        "ledger (table)",
        "billing writes to ledger",
    ]
    assert len(contents(memory.recall(subject="billing"))) == 2
    assert "ledger" in [each["name"] for each in memory.graph(action="trace", start="billing")["nodes"]]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("notes.csv", "Notes\n\ncontent,tags\nDeploy on Tuesdays,ops\n"),
        ("notes.csv", "Notes;\nKept by the team;\n;\nContent;Tags\nDeploy on Tuesdays;ops\n"),
        ("notes.csv", "Memory\ncontent\nDeploy on Tuesdays\n"),
        ("notes.txt", "Notes\ncontent\ttags\nDeploy on Tuesdays\tops\n"),
    ],
)
def test_a_title_that_is_also_a_column_name_is_passed_over(memory, write, name, text):
    assert memory.import_file(write(name, text))["unread"] == 0
    assert contents(memory.recall()) == ["Deploy on Tuesdays"]


def test_the_type_of_a_claude_memory_may_have_capitals(memory, write):
    memory.import_file(
        write("mocks.md", "---\ntype: Feedback\n---\nNo mocks.\n\n**Why:** they hid a fault\n")
    )
    assert contents(memory.recall(type="preference")) == ["No mocks.\n\n**Why:** they hid a fault"]


def test_a_cell_that_names_a_column_does_not_make_its_row_the_header(memory, write):
    path = write("a.csv", "lesson,kind\nUse tabs,note\nPin versions,decision\n")
    with pytest.raises(InvalidInput, match="no column named 'content', only: lesson, kind"):
        memory.import_file(str(path))
    assert memory.import_file(str(path), column="lesson")["imported"] == 2


def test_a_date_with_a_named_month_may_have_a_time(memory, write):
    memory.import_file(str(write("a.csv", "content,date\nUse tabs,14 Mar 2026 12:30\n")))
    assert memory.recall()["memories"][0]["date"] == "2026-03-14"
