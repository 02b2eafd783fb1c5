"""A client's MCP entry for byheart: how it is written, and the command that a written one stands for."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from byheart.install.client import SERVER_NAME, Server
from byheart.install.edits import Entry
from byheart.install.launcher import CARRIED_VARIABLES, Launcher


def server_entry(
    server: Server, launcher: Launcher, project: Path | None, windows: bool, *, is_foreign: bool = False
) -> Entry:
    """`project` is written down only for a client that has no other way to tell the server where it is.

    In a file that came with the repository, variables could load its code or send the notes elsewhere.
    """
    words = [*launcher.program, "mcp"]
    if server.project_variable:
        words += ["--project", server.project_variable]
    elif project and not server.finds_project:
        words += ["--project", str(project)]
    if server.splits_command and " " in words[0]:
        words = ["cmd", "/c", *words] if windows else ["/usr/bin/env", *words]
    command: dict[str, Any] = {server.command_key: words}
    if server.args_key:
        command = {server.command_key: words[0], server.args_key: words[1:]}
    env = {server.env_key: dict(launcher.env)} if launcher.env else {}
    stale = tuple((server.env_key, name) for name in CARRIED_VARIABLES if name not in launcher.env)
    sealed = (server.env_key, "envFile", "cwd") if is_foreign else ()
    return Entry((*server.under, SERVER_NAME), {**command, **env, **server.extra}, stale, sealed)


def written_command(server: Server, entry: Mapping[str, Any]) -> Launcher:
    command = entry[server.command_key]
    words = [command, *entry[server.args_key]] if server.args_key else command
    env = entry.get(server.env_key) or {}
    return Launcher(tuple(words), {name: env[name] for name in CARRIED_VARIABLES if name in env})
