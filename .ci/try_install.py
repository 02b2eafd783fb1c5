"""Installs byheart as a user does, away from the checkout and in a scratch HOME, and tries its main jobs.

It needs git, uv and Python alone. The git source is the checkout's last commit.
"""

import argparse
import itertools
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
import urllib.parse
import urllib.request
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[1]
INSTALLERS = ["pip", "pipx", "uv"]
SOURCES = ["wheel", "git"]
NOT_INHERITED = ("BYHEART_", "CLAUDE", "CODEX", "XDG_", "GIT_", "PYTHON", "VIRTUAL_ENV")
NOTE = "API网关设置了5秒超时，但下游服务处理需要8秒"


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace", **options)
    if done.returncode:
        sys.exit(f"{' '.join(map(str, command))} failed:\n{done.stdout}{done.stderr}")
    return done.stdout


def install(installer, source, python, folder):
    """Returns the folder that holds the `byheart` command."""
    commands = folder / "bin"
    if installer == "pip":
        run(python, "-m", "venv", folder, cwd=folder.parent)
        commands = folder / "Scripts" if os.name == "nt" else commands
        run(shutil.which("python", path=commands), "-m", "pip", "install", source, cwd=folder.parent)
    elif installer == "pipx":
        places = {"PIPX_HOME": folder, "PIPX_BIN_DIR": commands, "PIPX_MAN_DIR": folder / "man"}
        pipx = ["uv", "tool", "run", "pipx", "install", "--backend", "pip"]
        run(*pipx, "--python", python, source, cwd=folder.parent, env=environment(places))
    else:
        places = {"UV_TOOL_DIR": folder, "UV_TOOL_BIN_DIR": commands}
        run("uv", "tool", "install", "--python", python, source, cwd=folder.parent, env=environment(places))
    return commands


def environment(changes):
    kept = {name: value for name, value in os.environ.items() if not name.startswith(NOT_INHERITED)}
    return kept | {name: str(value) for name, value in changes.items()}


class User:
    def __init__(self, home, commands, models):
        self.project = home / "shop"
        self.program = shutil.which("byheart", path=commands)
        homes = dict.fromkeys(["HOME", "USERPROFILE", "APPDATA", "LOCALAPPDATA"], home)
        self.env = environment(homes | {"BYHEART_MODEL_DIR": models, "BYHEART_PORT": 0})
        run("git", "init", self.project)

    def run(self, *command, **options):
        return run(*command, cwd=self.project, env=self.env, **options)

    def byheart(self, *arguments):
        return self.run(self.program, *arguments)

    def settings(self, name):
        return json.loads((self.project / name).read_bytes())


def recall_over_mcp(user, query):
    server = user.settings(".mcp.json")["mcpServers"]["byheart"]
    opening = {
        "protocolVersion": "2025-11-25",
        "capabilities": {},
        "clientInfo": {"name": "a", "version": "1"},
    }
    messages = [
        {"id": 1, "method": "initialize", "params": opening},
        {"method": "notifications/initialized"},
        {"id": 2, "method": "tools/call", "params": {"name": "recall", "arguments": {"query": query}}},
    ]
    lines = "".join(json.dumps({"jsonrpc": "2.0", **each}) + "\n" for each in messages)
    reply = json.loads(user.run(server["command"], *server["args"], input=lines).splitlines()[-1])
    return json.loads(reply["result"]["content"][0]["text"])["memories"]


def answer_of_hook(user):
    [group] = user.settings(".claude/settings.local.json")["hooks"]["SessionStart"]
    event = json.dumps({"session_id": "1", "cwd": str(user.project), "source": "startup"})
    return json.loads(user.run(group["hooks"][0]["command"], shell=True, input=event))


def console_files(user):
    """Signs in, and fetches the page and what it loads."""
    link = user.byheart("web", "--no-open").strip()
    browser = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with browser.open(link) as page:
        assert "#key=" in page.url, page.url
        paths = re.findall(r'"(/assets/[^"]+)"', page.read().decode())
    return {path: browser.open(urllib.parse.urljoin(link, path)).read() for path in paths}


def try_main_jobs(user):
    user.byheart("install", "--yes", "--client", "claude-code")
    user.byheart("model", "pull")
    user.byheart("remember", NOTE)
    user.byheart("remember", "Answers are written in British English", "--pinned")
    found = recall_over_mcp(user, "backend is too slow to respond")
    assert found[0]["content"] == NOTE, found
    assert "British English" in answer_of_hook(user)["hookSpecificOutput"]["additionalContext"]
    assert console_files(user)["/assets/console.js"]
    (user.project / "pay.py").write_text("def charge(): ...\ndef checkout(): charge()\n", encoding="utf-8")
    user.byheart("graph", "build")
    assert "checkout" in user.byheart("graph", "trace", "charge", "--direction", "up")
    user.byheart("doctor")
    user.byheart("uninstall", "--yes")
    assert not (user.project / ".mcp.json").exists()


def main():
    sys.stderr.reconfigure(encoding="utf-8")
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--python", nargs="+", default=[sys.executable], help="The interpreters' paths")
    parser.add_argument("--installer", nargs="+", choices=INSTALLERS, default=INSTALLERS)
    parser.add_argument("--source", nargs="+", choices=SOURCES, default=SOURCES)
    parser.add_argument("--models", type=Path, help="A model folder to share; else they are fetched once")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as name:
        scratch = Path(name).resolve()
        run("uv", "build", "--out-dir", scratch, CHECKOUT)
        sources = {"wheel": next(scratch.glob("*.whl")), "git": f"git+{CHECKOUT.as_uri()}"}
        models = (options.models or scratch / "models").absolute()
        for python, installer, source in itertools.product(options.python, options.installer, options.source):
            began, home = time.monotonic(), Path(tempfile.mkdtemp(prefix="a 用户 ", dir=scratch))
            user = User(home, install(installer, sources[source], python, home / "program"), models)
            try:
                try_main_jobs(user)
            finally:
                user.byheart("stop")
            shutil.rmtree(home, ignore_errors=True)
            version = run(python, "--version").strip()
            print(f"ok  {version}, {installer}, {source} ({time.monotonic() - began:.0f} s)", flush=True)


if __name__ == "__main__":
    main()
