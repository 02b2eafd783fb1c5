import json
import os
import re
import shutil
import subprocess
import sys

import pytest

from byheart import NotFound
from byheart.api.generate import STUB, stub_text
from byheart.doors.cli.commands import help as help_command
from byheart.doors.cli.local import all_commands
from tests.machine import contents

HEAVY = {"numpy", "pydantic", "mcp", "sqlite3", "asyncio", "typing", "rich", "pathlib", "subprocess"}


def test_everyday_use(machine):
    saved = machine.json("remember", "--tags", "a,b", "--ttl", "7d", input="\ufeff# Piped\r\n\r\n东京 ✓\n")[
        "id"
    ]
    assert contents(machine.json("recall", "--ids", saved)) == ["# Piped\r\n\r\n东京 ✓"]
    machine.run("update", saved, "--content", "Use", "--pinned")
    machine.run("update_memory", saved, "Use", "tabs")
    assert "Use tabs" in machine.run("recall", "indentation", "--limit", "1", "style").stdout
    assert "Would forget 1 note" in machine.run("forget", "--tags", "a", "--tags", "b", "--dry-run").stdout
    assert machine.json("forget", saved, "nothing") == {"forgotten": [saved], "missing": ["nothing"]}
    assert machine.run("recall").stdout == "No notes found.\n"
    machine.run("restore", saved)
    assert machine.run("history", saved).stdout.count("version") == 5
    assert "Saved" in machine.run("remember", "--", "--force is forbidden").stdout
    assert "ok    model" in machine.run("doctor", check=False).stdout


def test_mistakes_are_named(machine):
    for argv, complaint in [
        (["remember"], "content: it is empty"),
        (["remembr", "x"], "Did you mean remember?"),
        (["instal"], "Did you mean install?"),
        (["search", "x"], "Did you mean recall?"),
        (["graph"], "ACTION is missing (trace | query"),
        (["recall", "--limt", "3"], "Did you mean --limit?"),
        (["recall", "--limit", "x"], "top_k: "),
        (["model"], "model list"),
        (["model", "switch", "nothing"], "No model is called"),
    ]:
        done = machine.run(*argv, check=False)
        assert (done.returncode, done.stdout) == (2, "")
        assert complaint in done.stderr


def test_escape_sequences_in_a_note_are_shown_and_not_run(machine):
    text = "\x1b]0;title\x07 \x9b2J"
    machine.run("remember", input=text)
    assert r"\x1b]0;title\x07 \x9b2J" in machine.run("recall").stdout
    printed = machine.run("recall", "--json").stdout
    assert printed.isascii()
    assert contents(json.loads(printed)) == [text]


def test_help_and_version_start_no_daemon(machine):
    assert "--tags" in machine.run("remember", "--help").stdout
    assert "model switch" in machine.run("help", "all").stdout
    assert "audit dismiss" in machine.run("help", "audit").stdout
    assert machine.json("version")["version"] in machine.run("--version").stdout
    assert not machine.data.exists()


def test_the_help_has_a_place_for_every_command_on_one_screen(capsys):
    help_command.main([])
    screen = capsys.readouterr().out
    other_names = {"help", "init", "projects", "tags", "update_memory"}
    assert {name.split()[0] for name in all_commands()} - set(re.findall(r"[\w-]+", screen)) <= other_names
    assert len(screen.splitlines()) <= 30


@pytest.mark.skipif(not shutil.which("bash"), reason="needs bash")
def test_bash_completes_commands_and_flags(machine):
    script = machine.run("completion", "bash").stdout
    for words, expected in [("reca", "recall"), ("recall --expl", "--explain"), ("model sw", "switch")]:
        typed = (
            f"COMP_WORDS=(byheart {words}); COMP_CWORD={len(words.split())}; _byheart; echo ${{COMPREPLY[*]}}"
        )
        assert subprocess.check_output(["bash", "-c", f"{script}\n{typed}"], text=True).strip() == expected


def test_recall_imports_nothing_heavy(machine):
    machine.run("start")

    def imported(*argv):
        command = [sys.executable, "-X", "importtime", *argv]
        lines = subprocess.run(command, env=machine.env, capture_output=True, text=True, check=True).stderr
        return {line.rpartition("|")[2].strip() for line in lines.splitlines()}

    assert not HEAVY & imported("-m", "byheart", "recall", "x") - imported("-c", "import runpy")


def test_the_python_api_raises_typed_errors_and_outlives_a_kill(machine):
    with machine.api(agent="script") as memory:
        saved = memory.remember_many([{"content": "First"}, {"content": "Second", "tags": ["x"]}])
        with pytest.raises(NotFound, match="memory_id"):
            memory.update_memory("nothing", content="x")
        assert [each["id"] for each in memory.recall(agent="script")["memories"]] == saved["ids"][::-1]
        machine.kill_daemon()
        machine.run("start")
        assert contents(memory.recall("second", top_k=1)) == ["Second"]


def test_the_types_of_the_python_api_are_current():
    assert STUB.read_text(encoding="utf-8") == stub_text(), "run python -m byheart.api.generate"


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_forked_children_get_their_own_replies(machine):
    program = """
import os
from byheart import Byheart
memory = Byheart()
ids = memory.remember_many({"content": f"Note {number}"} for number in range(3))["ids"]
for own in ids:
    if not os.fork():
        os._exit(any(memory.recall(ids=[own])["memories"][0]["id"] != own for _ in range(30)))
print([os.wait()[1] for _ in ids])
"""
    assert (
        subprocess.check_output([sys.executable, "-c", program], env=machine.env, text=True) == "[0, 0, 0]\n"
    )
