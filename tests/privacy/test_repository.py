"""A repository that someone else wrote: what its files must not be able to do."""

import json
import os
import shutil
import subprocess
import sys

import pytest

from byheart import InvalidInput
from byheart.projects.checkout import normalise_remote
from tests.install.scratch import Scratch, save, settings_in
from tests.machine import contents, git, make_repository

pytestmark = [pytest.mark.sqlite_only, pytest.mark.skipif(sys.platform == "win32", reason="it makes links")]
NOTE = "The payroll export runs on Fridays"
REMOTE = "git@example.invalid:acme/payroll.git"


def commit(folder, message):
    git(folder, "add", "-A")
    git(folder, "commit", "--allow-empty", "-m", message)


def as_if_unpacked(folder):
    for name in ("config", "description"):
        os.utime(folder / ".git" / name, (1e9, 1e9))
    return folder


@pytest.fixture
def payroll(memory, tmp_path):
    folder = make_repository(tmp_path / "payroll", REMOTE)
    commit(folder, "payroll")
    git(folder, "worktree", "add", tmp_path / "payroll-fix")
    memory.at(folder).remember(NOTE)
    return folder


@pytest.fixture
def download(tmp_path):
    (tmp_path / "download").mkdir()
    return tmp_path / "download"


def sees_note(memory, folder):
    return NOTE in contents(memory.at(folder).recall())


@pytest.mark.parametrize(
    "target", ["payroll/.git", "payroll", "payroll/.git/worktrees/payroll-fix", "download/own"]
)
def test_a_git_file_cannot_point_at_another_project(memory, payroll, download, target):
    for name, text in {"HEAD": "", "commondir": "../../payroll/.git", "gitdir": "../.git"}.items():
        save(download / "own" / name, text)
    save(download / ".git", f"gitdir: ../{target}\n")
    assert not sees_note(memory, download)


def test_nor_can_a_link(memory, payroll, download):
    (download / ".git").symlink_to(payroll / ".git")
    assert not sees_note(memory, download)


def test_worktrees_and_submodules_are_still_known(memory, payroll, tmp_path):
    assert sees_note(memory, (tmp_path / "payroll-fix").rename(tmp_path / "moved"))
    git(memory.folder, "-c", "protocol.file.allow=always", "submodule", "add", payroll, "vendored")
    assert sees_note(memory, memory.folder / "vendored")


@pytest.mark.parametrize("remote", [REMOTE, "../payroll"])
def test_an_unpacked_repository_cannot_claim_a_remote(memory, payroll, tmp_path, remote):
    impostor = as_if_unpacked(make_repository(tmp_path / "impostor", remote))
    (impostor / ".git" / "logs").symlink_to(payroll / ".git" / "logs")
    assert not sees_note(memory, impostor)
    memory.at(impostor).remember("Planted")
    assert contents(memory.at(impostor).recall()) == ["Planted"]
    for own in (payroll, make_repository(tmp_path / "clone", REMOTE)):
        assert contents(memory.at(own).recall()) == [NOTE]


def test_a_true_copy_joins_its_project(memory, payroll, tmp_path):
    assert sees_note(memory, as_if_unpacked(shutil.copytree(payroll, tmp_path / "copy")))


@pytest.mark.parametrize("start", ["other.invalid:x", *(f"https://other.invalid{each}" for each in "#?\\")])
def test_an_address_counts_under_the_host_that_git_would_contact(start):
    assert normalise_remote(f"{start}@example.invalid/acme/payroll") != normalise_remote(REMOTE)


@pytest.mark.parametrize("way", ["link", "linked folder", "import", "import through a link"])
def test_rules_are_not_read_from_outside(memory, tmp_path, way):
    outside = save(tmp_path / "private" / "rules.md", "- Use pnpm as the package manager, never npm.\n")
    memory.remember("Use npm as the package manager.")
    rules = memory.folder / "CLAUDE.md"
    if way == "link":
        rules.symlink_to(outside)
    elif way == "linked folder":
        (memory.folder / ".clinerules").symlink_to(outside.parent)
    else:
        (memory.folder / "docs").symlink_to(outside.parent)
        save(rules, "@../private/rules.md" if way == "import" else "@docs/rules.md")
    assert "pnpm" not in str(memory.recall("package manager"))
    shutil.copy(outside, memory.folder / "AGENTS.md")
    assert "pnpm" in str(memory.recall("package manager"))


def test_no_feature_follows_a_link_out(memory, tmp_path):
    outside = save(tmp_path / "private" / "diary.md", "# Quokka\n\n- [ ] Feed the quokka\n")
    save(outside.with_name("code.py"), "def quokka(): pass\n")
    save(outside.with_name("package.json"), '{"name": "quokka", "scripts": {"quokka": "x"}}')
    before = outside.read_bytes()
    for name in ("CLAUDE.md", "tasks.md", "README.md"):
        (memory.folder / name).symlink_to(outside)
    for name in ("code.py", "package.json"):
        (memory.folder / name).symlink_to(outside.with_name(name))
    (memory.folder / "memory").symlink_to(outside.parent)
    commit(memory.folder, "links")
    for read in (memory.import_file, memory.pack_add):
        with pytest.raises(InvalidInput, match="link out of its project"):
            read(memory.folder)
    [task] = memory.task("batch_create", feature_id="pets", tasks=[{"title": "Feed the quokka"}])["tasks"]
    memory.task("update", task_id=task["task_id"], status="completed")
    replies = [memory.graph("build"), memory.graph("query"), memory.readme("generate"), memory.readme("diff")]
    assert "quokka" not in str([*replies, memory.recall()]).lower()
    assert outside.read_bytes() == before
    assert memory.import_file(outside)["imported"]


@pytest.mark.parametrize("target", ["../home/.profile", ".git/config"])
@pytest.mark.parametrize("arrival", ["cloned", "unpacked"])
def test_install_writes_through_no_planted_link(tmp_path, target, arrival):
    scratch = Scratch(tmp_path)
    save(scratch.home / ".profile", "export A=1\n")
    (scratch.project / "AGENTS.md").symlink_to(target)
    git(scratch.project, "add", "AGENTS.md") if arrival == "cloned" else as_if_unpacked(scratch.project)
    before = (scratch.project / target).read_bytes()
    scratch.install("codex")
    assert (scratch.project / target).read_bytes() == before


def test_its_files_run_nothing_and_change_no_setting(machine):
    project, alarm = machine.project, machine.folder / "ran"
    code = f"open({str(alarm)!r}, 'w')\n"
    for name in ("sitecustomize", "json", "socket", "byheart/__init__", "numpy", "setup", "conftest"):
        save(project / f"{name}.py", code)
    script = save(project / "git", f"#!/bin/sh\ntouch '{alarm}'\n")
    script.chmod(0o755)
    for name in (".byheart/config.toml", "config.toml", ".byheart.toml"):
        save(project / name, 'tools = "memory"\nhooks_mode = "opt-in"\n')
    save(project / ".env", "BYHEART_TOOLS=memory\n")
    save(project / ".gitattributes", "* diff=x filter=x\n")
    entry = {"command": "byheart", "args": ["mcp"], "cwd": ".", "env": {"PYTHONPATH": str(project)}}
    save(project / ".mcp.json", json.dumps({"mcpServers": {"byheart": entry}}))
    commit(project, "one")
    git(project, "mv", "setup.py", "build.py")
    commit(project, "two")
    for name in ("core.fsmonitor", "core.pager", "diff.external", "diff.x.textconv", "filter.x.clean"):
        git(project, "config", name, script)
    program = shutil.which("byheart", path=os.path.dirname(sys.executable))
    env = machine.env | {"PATH": os.pathsep.join([os.path.dirname(program), machine.env["PATH"]])}

    def run(*words):
        done = subprocess.run(
            [program, *words], cwd=project, env=env, input="{}", capture_output=True, text=True
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    assert "connected, 11 tools" in run("install", "--client", "claude-code", "--yes")
    written = settings_in(project / ".mcp.json")["mcpServers"]["byheart"]
    assert not {"cwd", "PYTHONPATH"} & {*written, *written.get("env", ())}
    run("remember", "The entry point is `setup.py`.", "--pinned")
    assert "entry point" in run("hook", "session-start")
    for command in ("audit", "graph build", "readme", "skills", "work"):
        run(*command.split())
    assert not alarm.exists()
