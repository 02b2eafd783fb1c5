"""Whatever a client sends, it gets an answer or a reason, and never a fault."""

import itertools
import json
import subprocess
from contextlib import suppress

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from byheart.core.operation import all_operations
from byheart.errors import InvalidInput
from tests.fuzz.damage import damaged_text, damaged_value, scalars, values
from tests.fuzz.effort import examples
from tests.machine import BYHEART, contents
from tests.sync.devices import files_in

CALLS = [
    ("remember", {"content": "Port 5433", "tags": ["a"]}),
    ("recall", {"query": "port"}),
    ("recall", {}),
    ("update_memory", {"memory_id": "ID", "content": "Port 5434"}),
    ("forget", {"tags": ["a"]}),
    ("auto_save", {"preferences": ["Tabs"]}),
    ("remember_many", {"notes": [{"content": "One", "tags": ["a"], "ttl": "1d"}]}),
    ("save_turns", {"turns": [{"role": "user", "content": "Hello"}]}),
    ("recall_turns", {"query": "hello"}),
    ("status", {"state": {"progress": ["a"], "is_blocked": True}}),
    ("track", {"action": "create", "title": "Slow", "files_changed": ["a.py"]}),
    ("track", {"action": "archive", "issue_id": 1, "solution": "Cache"}),
    ("task", {"action": "batch_create", "feature_id": "a", "tasks": [{"title": "A", "children": ["B"]}]}),
    ("task", {"action": "update", "task_id": 1, "status": "completed"}),
    ("graph", {"action": "batch", "nodes": [{"name": "A"}], "edges": [{"source": "A", "target": "A"}]}),
    ("graph", {"action": "trace", "start": "A"}),
    ("review", {"action": "merge", "ids": ["ID"], "content": "Ports"}),
    ("review", {}),
    *((name, {}) for name in ("audit", "browse_memories", "recent_changes", "waiting", "pulse", "undo")),
]
EVENT = {
    "session_id": "one",
    "source": "user",
    "timestamp": 1,
    "prompt": "From now on, always use port 5433",
    "last_assistant_message": "Fixed the port, because it was taken.",
    "extra": {"is_first_turn": False},
    "tool_name": "Bash",
    "tool_input": {"command": "cd src && rm -rf 'a b' > log; pytest $(ls) <<E", "file_path": "src/db.py"},
}
KINDS = ("session-start", "prompt", "pre-tool", "pre-compact", "stop")
CLIENTS = ("claude-code", "codex", "cursor", "gemini-cli", "antigravity", "hermes", "cline", "unknown")
REQUEST = {
    "jsonrpc": "2.0",
    "id": "fuzzed",
    "method": "tools/call",
    "params": {"name": "recall", "arguments": {"query": "port"}, "_meta": {"progressToken": 1}},
}
HELLO = {"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}


@examples(120)
@given(data=st.data())
def test_any_arguments(fresh, data):
    name, sound = data.draw(st.sampled_from(CALLS))
    names = st.sampled_from([*all_operations()[name].arguments.notes, "project"])
    given = data.draw(st.just(sound) | damaged_value(sound))
    given = given | data.draw(st.dictionaries(names, scalars | values, max_size=2))
    with fresh() as memory:
        key = memory.remember("Staging listens on port 5433")["id"]
        memory.track("create", title="First")
        memory.task("batch_create", feature_id="a", tasks=["First"])
        with suppress(InvalidInput):
            getattr(memory, name)(**json.loads(json.dumps(given).replace('"ID"', f'"{key}"')))
        assert memory.history(key)["versions"][0]["content"] == "Staging listens on port 5433"
        memory.briefing()


def test_half_a_character_is_refused_within_a_list(fresh):
    with fresh() as memory, pytest.raises(InvalidInput, match=r"turns\.0\.content: .*unicode"):
        memory.save_turns([{"role": "user", "content": "\ud800"}])


@examples(40)
@given(client=st.sampled_from(CLIENTS), tool=st.sampled_from(["Bash", "Edit", "Skill"]), data=st.data())
def test_any_hook_event(fresh, client, tool, data):
    with fresh() as memory:
        memory.remember("Never edit src/db.py by hand", type="pitfall")
        memory.status(is_blocked=data.draw(st.booleans()))
        sound = EVENT | {"tool_name": tool}
        event = data.draw(damaged_value(sound).map(json.dumps) | damaged_text(json.dumps(sound)))
        for kind in KINDS:
            reply = memory.hook(kind, client, event, "strict")
            assert reply.get("output", "").encode() is not None


def test_the_relay_answers_again_after_any_line(machine):
    numbers, pipes = itertools.count(), {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}

    def ask(method, params, before=b""):
        request = {"jsonrpc": "2.0", "id": f"sound {next(numbers)}", "method": method, "params": params}
        relay.stdin.write(before + b"\n" + json.dumps(request).encode() + b"\n")
        relay.stdin.flush()
        while (reply := json.loads(relay.stdout.readline())).get("id") != request["id"]:
            assert reply["jsonrpc"] == "2.0"
        return reply["result"]

    @examples(150)
    @given(
        damaged_value(REQUEST).map(json.dumps).map(str.encode)
        | damaged_text(json.dumps(REQUEST)).map(str.encode)
        | st.binary(max_size=20)
    )
    def check(line):
        assert ask("ping", {}, before=line) == {}

    with subprocess.Popen([*BYHEART, "mcp"], env=machine.env, cwd=machine.project, **pipes) as relay:
        ask("initialize", HELLO)
        daemon = machine.daemon()
        check()
        relay.kill()
    assert daemon.is_running()


@examples(15)
@given(start=st.integers(0, 1000), inserted=st.binary(max_size=8))
@example(start=10, inserted=b"")
def test_a_damaged_sync_file_is_named_and_read_once_it_is_whole(fresh, monkeypatch, start, inserted):
    monkeypatch.setenv("BYHEART_SYNC_SECONDS", "0")
    with fresh() as laptop, fresh() as desktop:
        laptop.remember("Port 5433")
        key = laptop.sync_init(str(place := laptop.folder.parent / "cloud"))["key"]
        laptop.sync()
        whole = (file := files_in(place)[-1]).read_bytes()
        file.write_bytes(whole[:start] + inserted + whole[start + 9 :][: start * 2])
        assert file.name in desktop.sync_join(str(place), key)["problems"][0]
        file.write_bytes(whole)
        assert not desktop.sync().get("problems")
        assert contents(desktop.recall()) == ["Port 5433"]
