"""What each client is given, and where."""

import json
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from byheart.errors import InvalidInput
from byheart.install.clients import CLIENTS, clients_named
from byheart.install.launcher import Launcher
from byheart.install.machine import Machine
from byheart.install.rules import LANGUAGES, language_named, rules_text
from byheart.text.size import count_tokens
from byheart.version import VERSION
from tests.install.scratch import PROGRAM, save, save_program, settings_in

posix_only = pytest.mark.skipif(os.name == "nt", reason="needs a POSIX shell")


def command(event, client):
    return f"'{PROGRAM}' hook {event} --client {client}"


@pytest.mark.parametrize(
    ("client", "file", "keys", "expected"),
    [
        ("vscode", ".config/Code/User/mcp.json", ["servers", "byheart", "type"], "stdio"),
        (
            "cursor",
            ".cursor/mcp.json",
            ["mcpServers", "byheart", "args"],
            ["mcp", "--project", "${workspaceFolder}"],
        ),
        ("opencode", ".config/opencode/opencode.json", ["mcp", "byheart", "command"], [PROGRAM, "mcp"]),
        ("goose", ".config/goose/config.yaml", ["extensions", "byheart", "cmd"], PROGRAM),
        ("amp", ".config/amp/settings.json", ["amp.mcpServers", "byheart", "command"], PROGRAM),
        ("zed", ".config/zed/settings.json", ["context_servers", "byheart", "command"], PROGRAM),
        (
            "openclaw",
            ".openclaw/openclaw.json",
            ["mcp", "servers", "byheart"],
            {"command": PROGRAM, "args": ["mcp"]},
        ),
        ("trae", ".config/Trae/User/mcp.json", ["mcpServers", "byheart", "command"], "/usr/bin/env"),
        ("cursor", ".cursor/hooks.json", ["hooks", "stop", 0, "command"], command("stop", "cursor")),
        ("gemini-cli", ".gemini/settings.json", ["hooks", "BeforeAgent", 0, "hooks", 0, "timeout"], 10_000),
        (
            "kiro",
            ".kiro/hooks/byheart.json",
            ["hooks", 0, "action", "command"],
            command("session-start", "kiro"),
        ),
        ("antigravity", ".gemini/config/hooks.json", ["byheart", "Stop", 0, "type"], "command"),
        (
            "hermes",
            ".hermes/config.yaml",
            ["hooks", "pre_llm_call", 0, "command"],
            command("prompt", "hermes"),
        ),
        ("goose", ".agents/plugins/byheart/plugin.json", ["name"], "byheart"),
    ],
)
def test_each_format(scratch, client, file, keys, expected):
    scratch.install(client, user=True)
    value = settings_in(scratch.home / file)
    for key in keys:
        value = value[key]
    assert value == expected


@pytest.mark.parametrize(
    ("platform", "variables", "client", "file"),
    [
        ("darwin", {}, "claude-desktop", "Library/Application Support/Claude/claude_desktop_config.json"),
        ("win32", {"APPDATA": "Roaming"}, "claude-desktop", "Roaming/Claude/claude_desktop_config.json"),
        ("win32", {"APPDATA": "Roaming"}, "goose", "Roaming/Block/goose/config/config.yaml"),
        ("win32", {"LOCALAPPDATA": "Local"}, "hermes", "Local/hermes/config.yaml"),
        ("linux", {"APPDATA": "Roaming"}, "zed", ".config/zed/settings.json"),
        ("linux", {"XDG_CONFIG_HOME": "a {b} c"}, "zed", "a {b} c/zed/settings.json"),
        ("linux", {"CLAUDE_CONFIG_DIR": "work"}, "claude-code", "work/.claude.json"),
        ("linux", {"CODEX_HOME": "work"}, "codex", "work/config.toml"),
        ("linux", {"GEMINI_CLI_HOME": "work"}, "gemini-cli", "work/.gemini/settings.json"),
    ],
)
def test_places(scratch, platform, variables, client, file):
    scratch.platform = platform
    scratch.environ |= {name: str(scratch.home / folder) for name, folder in variables.items()}
    scratch.install(client, user=True)
    assert PROGRAM in (scratch.home / file).read_text("utf-8")


@posix_only
def test_a_program_is_never_taken_from_the_working_directory(scratch, monkeypatch):
    save_program(scratch.home / "git", "echo planted")
    monkeypatch.chdir(scratch.home)
    assert Machine(scratch.home, {"PATH": os.curdir}).which("git") is None
    save_program(scratch.bin / "git.EXE", "echo real")
    windows = Machine(scratch.home, {"PATH": str(scratch.bin), "PATHEXT": ".COM;.EXE"}, "win32")
    assert windows.which("git") == str(scratch.bin / "git.EXE")


def test_detection(scratch):
    scratch.environ["PATH"] = str(scratch.bin)
    save_program(scratch.bin / "codex")
    (scratch.home / ".cursor").mkdir()
    (scratch.home / ".gemini/antigravity").mkdir(parents=True)
    assert [name for name, row in CLIENTS.items() if scratch.machine.has(row)] == [
        "antigravity",
        "codex",
        "cursor",
    ]


def test_a_hook_that_only_the_strict_workflow_needs(scratch):
    path = scratch.project / ".agents/hooks.json"
    scratch.install("antigravity", workflow="strict")
    assert settings_in(path)["byheart"]["PreToolUse"][0]["hooks"][0]["command"].endswith("--workflow strict")
    scratch.install("antigravity")
    assert "PreToolUse" not in settings_in(path)["byheart"]


def test_names():
    assert clients_named(["Claude Code,claude_code claude", "VS Code zed"]) == [
        "claude-code",
        "vscode",
        "zed",
    ]
    assert clients_named([client.title for client in CLIENTS.values()]) == clients_named(list(CLIENTS))
    assert clients_named(["all"]) == clients_named(list(CLIENTS)) == list(CLIENTS)
    with pytest.raises(InvalidInput, match="cursor"):
        clients_named(["curser"])


def test_only_a_client_that_cannot_tell_is_given_the_project(scratch):
    scratch.install("claude-code", "kiro", "claude-desktop")

    def arguments(path):
        return settings_in(path)["mcpServers"]["byheart"]["args"]

    assert arguments(scratch.project / ".mcp.json") == ["mcp"]
    assert arguments(scratch.project / ".kiro/settings/mcp.json") == [
        "mcp",
        "--project",
        str(scratch.project),
    ]
    assert arguments(scratch.home / ".config/Claude/claude_desktop_config.json") == ["mcp"]


@pytest.mark.parametrize(
    ("client", "own"),
    [
        ("zed", ".cursorrules"),
        ("zed", "CLAUDE.md"),
        ("opencode", "CLAUDE.md"),
        ("codex", "AGENTS.override.md"),
        ("junie", ".junie/guidelines.md"),
        ("hermes", "CLAUDE.md"),
        ("roo-code", ".roorules"),
        ("cline", ".clinerules"),
    ],
)
def test_rules_join_the_file_that_the_client_reads(scratch, client, own):
    path = save(scratch.project / own, "Use tabs.\n")
    outcome = scratch.install(client)
    assert not outcome.refused
    assert [change.path for change in outcome.changes if change.claims[0].part == "rules"] == [path]
    assert path.read_text("utf-8").startswith("Use tabs.\n\n<!-- byheart:start -->")


def test_a_rules_file_that_must_be_made_points_to_the_one_it_outranks(scratch):
    save(scratch.project / "CLAUDE.md", "Use tabs.\n")
    scratch.install("opencode", "codex")
    assert "@CLAUDE.md" in (scratch.project / "AGENTS.md").read_text("utf-8")
    assert not scratch.install("opencode", "codex").changes


def test_no_file_is_made_that_would_replace_a_built_in_one(scratch):
    save(scratch.home / ".factory/settings.json", '{"hooks": {"Stop": []}}')
    scratch.install("claude-code", "hermes", "factory-droid", user=True)
    for name in (".claude/CLAUDE.md", ".hermes/SOUL.md", ".factory/hooks.json"):
        assert not (scratch.home / name).exists()


@pytest.mark.parametrize("language", LANGUAGES)
def test_rules_say_the_same_in_every_language(language):
    def named(text):
        return set(re.findall(r"`([^`]+)`", text))

    for workflow in ("light", "strict"):
        assert named(rules_text(workflow, language)) == named(rules_text(workflow, "en"))
    assert "AGENTS.md" in rules_text("light", language)
    assert count_tokens(rules_text("light", language)) < 300


def test_language_names():
    tags = ["DE", "de_AT.UTF-8", "zh", "zh_tw", "zh-Hant", "zh-Hans-HK"]
    assert [language_named(tag) for tag in tags] == ["de", "de", "zh-CN", "zh-TW", "zh-TW", "zh-CN"]
    with pytest.raises(InvalidInput, match="zh-CN"):
        language_named("ko")


@posix_only
@pytest.mark.parametrize("folder", ["Sam Example", "it's $HOME `x` & 东京"])
def test_hook_commands_run_from_any_folder(scratch, folder):
    program = save_program(scratch.folder / folder / "byheart", 'echo "$BYHEART_HOME|$*"')
    scratch.launcher = Launcher((str(program),), {"BYHEART_HOME": folder})
    scratch.install("codex", "cline")
    line = settings_in(scratch.project / ".codex/hooks.json")["hooks"]["Stop"][0]["hooks"][0]["command"]
    script = scratch.project / ".clinerules/hooks/TaskComplete"
    assert subprocess.check_output(line, shell=True, text=True) == f"{folder}|hook stop --client codex\n"
    assert subprocess.check_output([script], text=True) == f"{folder}|hook stop --client cline\n"


@given(
    st.lists(st.sampled_from(["Users", "Sam Example", "O'Neil", "a&b", "(x86)", "东京", "new"]), max_size=4)
)
def test_a_windows_path_is_one_word_that_opens_with_no_quote(folders):
    path = "\\".join(["C:", *folders, "byheart.exe"])
    line = Launcher((path,)).shell_line(["hook"], windows=True)
    assert line.startswith("C:/")
    assert shlex.split(line) == [path.replace("\\", "/"), "hook"]


def test_on_windows_hooks_get_their_variables_from_a_script(scratch):
    scratch.platform = "win32"
    scratch.launcher = Launcher((PROGRAM,), {"BYHEART_HOME": str(scratch.folder / "东京 notes")})
    scratch.install("codex", user=True)
    line = settings_in(scratch.home / ".codex/hooks.json")["hooks"]["Stop"][0]["hooks"][0]["command"]
    python, flag, script, *_ = shlex.split(line)
    assert Path(python) == Path(sys.executable)
    status = json.loads(subprocess.check_output([python, flag, script, "status", "--json"]))
    assert (status["home"], status["version"]) == (str(scratch.folder / "东京 notes"), VERSION)


def test_the_manual_lists_every_client():
    manual = (Path(__file__).parents[2] / "docs" / "clients.md").read_text("utf-8")
    assert [name for name in CLIENTS if f"| `{name}` |" not in manual] == []
