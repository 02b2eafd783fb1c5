"""At a limit a call works. Past it, the refusal names the limit, and nothing is stored."""

import functools
import json
import tracemalloc

import pytest

from byheart.errors import MAX_MESSAGE, InvalidInput
from byheart.exchange.formats.markdown import passages
from byheart.exchange.formats.source import MAX_WHOLE, MAX_WHOLE_LINES
from tests.machine import contents

pytestmark = pytest.mark.sqlite_only


def nested(levels):
    return functools.reduce(lambda inner, _: [inner], range(levels), "a")


def names(count):
    return [f"n{number}" for number in range(count)]


@pytest.mark.parametrize(
    ("limit", "call"),
    [
        (200_000, lambda memory, size: memory.remember("a" + " " * (size - 1))),
        (1000, lambda memory, size: memory.remember("One", abstract="a" * size)),
        (200, lambda memory, size: memory.remember("One", tags=["a" * size])),
        (50, lambda memory, size: memory.remember("One", tags=names(size))),
        (20_000, lambda memory, size: memory.recall("a" * size)),
        (1000, lambda memory, size: memory.recall("a", top_k=size)),
        (10_000, lambda memory, size: memory.forget(memory_ids=names(size))),
        (2000, lambda memory, size: memory.track("create", target="a" * size)),
        (40_000, lambda memory, size: memory.track("create", title="One", content="a" * size)),
        (200, lambda memory, size: memory.status(pending=names(size))),
        (1000, lambda memory, size: memory.graph("batch", nodes=[{"name": "a"}] * size)),
        (10, lambda memory, size: memory.graph("export", max_depth=size)),
    ],
)
def test_an_argument_at_its_limit_and_past_it(memory, limit, call):
    with pytest.raises(InvalidInput, match=rf"over the limit of .*\b{limit:,}\b.*\. \w+"):
        call(memory, limit + 1)
    assert memory.app.store.query("SELECT * FROM changes") == []
    call(memory, limit)


@pytest.mark.parametrize(
    ("operation", "arguments", "message"),
    [
        ("task", {"tasks": names(10_001)}, "tasks: 10,001 items is over the limit"),
        ("task", {"tasks": [{"title": "a", "children": ["b"] * 5000}] * 5000}, "over 1,000,000 values"),
        ("status", {"clear_fields": "a," * 10_001}, "clear_fields: 10,001 items"),
        ("status", {"state": dict.fromkeys(names(10_001))}, "state: 10,001 items"),
        ("recall", {"tags": nested(65)}, "tags: it is nested over 64 levels"),
        ("recall", dict.fromkeys(names(101), 1), "Too many arguments"),
        ("recall", {"tags": "[" + "a, " * 300_000}, "tags: 300,000 items"),
        ("recall", {"project": "a " * 100_000}, "Give the project's folder"),
    ],
)
def test_a_huge_argument_gets_a_short_refusal(memory, operation, arguments, message):
    with pytest.raises(InvalidInput, match=message) as refusal:
        getattr(memory, operation)(**arguments)
    assert len(str(refusal.value)) <= MAX_MESSAGE


@pytest.mark.parametrize(
    ("name", "opening", "size", "message"),
    [
        ("CLAUDE.md", "Port\n" * (MAX_WHOLE_LINES + 1), 0, "250,000 lines"),
        ("CLAUDE.md", "Port\n" * (MAX_WHOLE_LINES + 1), 2**27, "16 MB"),
        ("MEMORY.md", "Port\n§\n", MAX_WHOLE + 1, "16 MB"),
        ("USER.md", "Port\n§\n", MAX_WHOLE + 1, "16 MB"),
        ("team.md", "<!-- byheart notes. -->\n", MAX_WHOLE + 100, "16 MB"),
        ("export.json", '{\n"memories": [\n' + "{},\n" * 20, 2**26 + 1, "64 MB.*memory.db"),
    ],
    ids=range(6),
)
def test_a_file_that_is_parsed_whole_has_a_limit(memory, name, opening, size, message):
    with open(memory.folder / name, "wb") as file:
        file.write(opening.encode())
        file.truncate(size or None)
    with pytest.raises(InvalidInput, match=message):
        memory.import_file(name)
    assert memory.recall(scope="everywhere")["memories"] == []


def test_restating_a_note_never_takes_it_past_the_limit_of_tags(memory):
    memory.remember_many([{"content": "Use tabs", "tags": [name]} for name in names(60)])
    assert [each["tags"] for each in memory.recall()["memories"]] == [names(60)[50:], names(50)]


def test_a_row_past_a_limit_costs_only_itself(memory):
    memory.remember("HUGE")
    export = memory.folder / "all.jsonl"
    memory.export_file(str(export))
    memory.forget(tags=[], scope="project", everything=True)
    export.write_text(export.read_text("utf-8").replace("HUGE", "a" * 1_000_001), "utf-8")
    (memory.folder / "notes.csv").write_text(f"content\n{'a' * 200_001}\nPort 5433\n", "utf-8")
    details = json.dumps({"tags": '["a'})
    (memory.folder / "team.md").write_text(f"<!-- note {details} -->\nA\n<!-- /note -->\nPort 80\n", "utf-8")
    for name, reason in (("all.jsonl", "1,000,000"), ("notes.csv", "200,000"), ("team.md", "JSON list")):
        [problem] = memory.import_file(name)["problems"]
        assert reason in problem["reason"]
    assert sorted(contents(memory.recall())) == ["Port 5433", "Port 80"]


@pytest.mark.parametrize(
    ("text", "reason"),
    [("- [-] Pay\n" * 10_001, "10,000 tasks"), ("-\n" * 50_001, "50,000 lines")],
    ids=range(2),
)
def test_too_long_a_task_file_is_named_and_left_unread(memory, text, reason):
    (memory.folder / "specs" / "pay").mkdir(parents=True)
    (memory.folder / "specs" / "pay" / "tasks.md").write_text(text, encoding="utf-8")
    reply = memory.task(feature_id="pay")
    assert reason in reply["notice"] and reply["tasks"] == []


def test_a_table_takes_little_more_memory_than_its_text():
    table = "|a" * 50 + "\n" + "|-" * 50 + "\n" + ("|1" * 50 + "\n") * 300
    tracemalloc.start()
    [passage] = passages(table)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert passage.text == table.strip() and peak < 100 * len(table)
