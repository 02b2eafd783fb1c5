"""Turns rows of the client table into the edits that this machine and project need."""

import os
from collections.abc import Sequence
from pathlib import Path

from byheart.install import hook_edits
from byheart.install.bundles import LAUNCHER_FILE, bundle_edits, displaced_by, path_of, shipped
from byheart.install.client import MCP_MODE, Candidates, Hooks, Mode, Part, Plugin, Rules, Server
from byheart.install.clients import CLIENTS
from byheart.install.edits import Block, Edit, Item, Line, WholeFile, without_block
from byheart.install.launcher import PORTABLE, Launcher
from byheart.install.ledger import Claim, Ledger, Setup
from byheart.install.machine import Machine
from byheart.install.plan import Plan
from byheart.install.rules import rules_text
from byheart.install.server_entry import server_entry
from byheart.install.workspace import Workspace

IGNORE_LIST = "ignore list"


class Planner:
    """With a workspace, each part goes into the project, unless the client reads it only at user level."""

    def __init__(
        self, machine: Machine, ledger: Ledger, launcher: Launcher, workspace: Workspace | None
    ) -> None:
        self._machine = machine
        self._ledger = ledger
        self._launcher = launcher
        self._workspace = workspace
        self._wanted: dict[Path, list[Claim]] = {}
        self._coming: list[Path] = []
        self.notes: list[str] = []

    def plan(self, setups: Sequence[Setup]) -> Plan:
        # A rules file made for one client may become the first match of another.
        rows = [CLIENTS[setup.client].rules for setup in setups if setup.mode == MCP_MODE]
        self._coming = [path for rules in rows if rules and (path := self._choose(rules))]
        for setup in setups:
            client = CLIENTS[setup.client]
            if setup.mode != MCP_MODE:
                self._add_mode(setup, client.modes[setup.mode])
                continue
            self._add_server(setup, client.server)
            if client.rules:
                self._add_rules(setup, client.rules)
            if isinstance(client.hooks, Plugin):
                self._add_plugin(setup, client.hooks)
            elif client.hooks:
                self._add_hooks(setup, client.hooks)
        return Plan(self._ledger, lambda old: any(_replaces(new, old) for new in setups), self._wanted)

    def _add_mode(self, setup: Setup, mode: Mode) -> None:
        client = CLIENTS[setup.client]
        words = ["call", "--client", client.name, "--no-project"]
        for bundle in mode.bundles:
            folder = path_of(bundle.folder, self._machine)
            launcher = self._launcher if bundle.config else self._hook_call(setup, folder).launcher
            command = launcher.shell_line(words, self._machine.windows)
            for path, edit in bundle_edits(bundle, command, launcher, self._machine):
                self._claim(path, setup, bundle.part, edit, launcher if path.name == LAUNCHER_FILE else None)
            if bundle.note:
                self._note(bundle.note)
            for holder in displaced_by(bundle, self._machine):
                self._note(
                    f"byheart takes {client.title}'s memory slot from {holder}; uninstalling gives it back."
                )
        if mode.has_rules and client.rules:
            self._add_rules(setup, client.rules)

    def _add_server(self, setup: Setup, server: Server) -> None:
        if (path := self._choose(server)) is None:
            return
        launcher = self._launcher_for(setup, path)
        root = setup.project if server.project else None
        pinned = root if launcher is not PORTABLE else None
        is_foreign = bool(self._workspace and self._workspace.may_be_foreign(path))
        entry = server_entry(server, launcher, pinned, self._machine.windows, is_foreign=is_foreign)
        self._claim(path, setup, "server", entry, launcher)
        if root and server.approval:
            file, name = server.approval
            self._claim(root / file, setup, "server", Item((name,), "byheart", "^byheart$"))

    def _add_rules(self, setup: Setup, rules: Rules) -> None:
        if (path := self._choose(rules)) is None:
            cure = "inside a project" if rules.project else "again after its first start"
            self._note(f"{CLIENTS[setup.client].title} has no rules file here: run `byheart install` {cure}.")
            return
        if setup.mode != MCP_MODE:
            self._claim(path, setup, "rules", Block(shipped("skills/rules.md")))
            return
        text = rules_text(setup.workflow, setup.language, self._hidden_by(path))
        has_front_matter = rules.front_matter and path.name.startswith("byheart")
        heading = f"---\n{rules.front_matter}\n---\n\n" if has_front_matter else ""
        self._claim(path, setup, "rules", Block(text, heading))

    def _add_plugin(self, setup: Setup, plugin: Plugin) -> None:
        if path := self._choose(plugin):
            launcher = self._launcher_for(setup, path)
            call = hook_edits.HookCall(launcher, setup.client, setup.workflow, self._machine.windows)
            self._claim(path, setup, "hooks", hook_edits.plugin(plugin, call), launcher)

    def _add_hooks(self, setup: Setup, hooks: Hooks) -> None:
        if hooks.shape == "scripts":
            for event, name in hooks.events.items():
                if path := self._choose(hooks, f"/{name}.ps1" if self._machine.windows else f"/{name}"):
                    call = self._hook_call(setup, path)
                    self._claim(path, setup, "hooks", hook_edits.script(call, event), call.launcher)
        elif path := self._choose(hooks):
            call = self._hook_call(setup, path)
            for edit in hook_edits.settings_edits(hooks, call, path.name):
                self._claim(path, setup, "hooks", edit, call.launcher)
            if hooks.manifest:
                self._claim(
                    Path(os.path.normpath(path.parent / hooks.manifest)), setup, "hooks", hook_edits.MANIFEST
                )

    def _hook_call(self, setup: Setup, path: Path) -> hook_edits.HookCall:
        launcher = self._launcher_for(setup, path)
        if self._machine.windows and launcher.env:
            script = self._ledger.folder / "run-byheart.py"
            launcher, text = launcher.through_script(script)
            self._claim(script, setup, "hooks", WholeFile(text))
        return hook_edits.HookCall(launcher, setup.client, setup.workflow, self._machine.windows)

    def _launcher_for(self, setup: Setup, path: Path) -> Launcher:
        """Paths of this machine go only into a file that git will not share, and git is told so."""
        workspace = self._workspace
        if workspace is None or not path.resolve().is_relative_to(workspace.root):
            return self._launcher
        if workspace.is_shared(path):
            needs = " and ".join(["byheart on its PATH", *self._launcher.env])
            self._note(
                f"{path.relative_to(workspace.root)} is shared through git, so it gets no path of this "
                f"machine: the client needs {needs}. `byheart install --user` has no such need."
            )
            return PORTABLE
        if workspace.exclude_file:
            self._note("Files that get paths of this machine are kept out of git, by .git/info/exclude.")
            self._claim(workspace.exclude_file, setup, IGNORE_LIST, Line(workspace.exclude_pattern(path)))
        return self._launcher

    def _hidden_by(self, path: Path) -> list[str]:
        """The user's rules files that some client would stop reading, now that this one is there."""
        if self._workspace is None or _holds_users_rules(path):
            return []
        root, hidden = self._workspace.root, set()
        for client in CLIENTS.values():
            order = [root / name.lstrip("+?") for name in (client.rules.project if client.rules else ())]
            first = next(filter(_holds_users_rules, order), None)
            if first and path in order[: order.index(first)]:
                hidden.add(first.relative_to(root).as_posix())
        return sorted(hidden)

    def _choose(self, part: Part, ending: str = "") -> Path | None:
        def with_ending(candidates: Candidates) -> Candidates:
            return tuple(candidate + ending for candidate in candidates)

        if self._workspace and part.project:
            return self._machine.choose(with_ending(part.project), self._workspace.root, self._coming)
        return self._machine.choose(with_ending(part.user), Path.cwd(), self._coming)

    def _claim(
        self, path: Path, setup: Setup, part: str, edit: Edit, launcher: Launcher | None = None
    ) -> None:
        if self._workspace and self._workspace.is_planted(path):
            self._note(f"{path} is left alone: a link in the repository leads it out of the project.")
            return
        claim = Claim(setup, part, edit, launcher.program[0] if launcher else "", path.suffix)
        claims = self._wanted.setdefault(path.resolve(), [])
        if claim not in claims:
            claims.append(claim)

    def _note(self, text: str) -> None:
        if text not in self.notes:
            self.notes.append(text)


def _replaces(new: Setup, old: Setup) -> bool:
    """A plugin serves all projects, so it has no other set-up of its client beside it."""
    return new.client == old.client and (new.project == old.project or {new.mode, old.mode} != {MCP_MODE})


def _holds_users_rules(path: Path) -> bool:
    readable = path.is_file() and os.access(path, os.R_OK)
    return readable and bool(without_block(path.read_text("utf-8-sig", errors="replace")).strip())
