"""Proves an install: starts the command that a client's file now holds, and speaks MCP with it."""

import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import TextIO, cast

import anyio
from mcp import Client, MCPError, StdioServerParameters
from mcp.client.stdio import stdio_client

from byheart.health import Check
from byheart.install.bundles import LAUNCHER_FILE
from byheart.install.client import MCP_MODE
from byheart.install.clients import CLIENTS
from byheart.install.document import Document
from byheart.install.edits import Entry
from byheart.install.launcher import PORTABLE, Launcher
from byheart.install.ledger import Claim, read
from byheart.install.machine import Machine
from byheart.install.plan import Outcome, Plan
from byheart.install.server_entry import written_command

WAIT_SECONDS = 60


def handshakes(plan: Plan, outcome: Outcome, machine: Machine, folder: Path) -> Iterator[Check]:
    """A check for each client. Clients that were given the same command share one handshake."""
    results: dict[str, tuple[bool, str]] = {}
    unfinished = {claim.setup.client for path in outcome.refused for claim in plan.wanted.get(path, [])}
    for path, claims in plan.wanted.items():
        for claim in claims:
            if path in outcome.refused or (command := _command_in(path, claim)) is None:
                continue
            client = CLIENTS[claim.setup.client]
            if claim.setup.mode != MCP_MODE:
                if client.name not in unfinished:
                    yield Check(client.name, *_greeting(command, machine), "Run `byheart doctor`.")
                continue
            if repr(command) not in results:
                results[repr(command)] = _handshake(command, machine, folder)
            cure = "Run `byheart doctor`."
            if command.program[0] == PORTABLE.program[0] and not machine.which(command.program[0]):
                cure = "Put byheart on the PATH (`uv tool update-shell`), or run `byheart install --user`."
            yield Check(client.name, *results[repr(command)], cure)


def _command_in(path: Path, claim: Claim) -> Launcher | None:
    if claim.part == "server" and isinstance(claim.edit, Entry):
        entry = Document(read(path), claim.suffix).get(claim.edit.keys)
        return written_command(CLIENTS[claim.setup.client].server, entry)
    if claim.part == "plugin" and path.name == LAUNCHER_FILE:
        written = Document(read(path), claim.suffix).get()
        return Launcher(tuple(written["program"]), written["env"])
    return None


def _greeting(command: Launcher, machine: Machine) -> tuple[bool, str]:
    """Calls byheart as a platform's plugin does."""
    words, env = [*command.program, "call", "recall"], {**machine.environ, **command.env}
    try:
        done = subprocess.run(
            words, input="{}", env=env, capture_output=True, encoding="utf-8", timeout=WAIT_SECONDS
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        return False, f"its plugin cannot run byheart: {error}"
    if done.returncode:
        return False, f"its plugin cannot run byheart: {done.stderr.strip()}"
    return True, "byheart is in its memory slot, and answers"


def _handshake(command: Launcher, machine: Machine, folder: Path) -> tuple[bool, str]:
    # The server is started with a client's bare environment, and the user's own settings for byheart.
    settings = {
        name: value for name, value in machine.environ.items() if name.startswith(("BYHEART_", "HF_"))
    }
    server = StdioServerParameters(
        command=command.program[0],
        args=list(command.program[1:]),
        env={**settings, **command.env},
        cwd=folder,
    )
    with tempfile.TemporaryFile("w+", encoding="utf-8", errors="replace") as log:
        try:
            tools = anyio.run(_list_tools, server, cast(TextIO, log))
        except* (OSError, MCPError) as failures:
            log.seek(0)
            last_words = log.read().strip().rpartition("\n")[2]
            failure = last_words or _first_cause(failures)
        else:
            if "recall" in tools:
                return True, f"connected, {len(tools)} tools"
            failure = "it has no recall tool"
    return False, f"`{' '.join(command.program)}` does not answer as byheart: {failure}"


async def _list_tools(server: StdioServerParameters, log: TextIO) -> list[str]:
    with anyio.fail_after(WAIT_SECONDS):
        async with Client(stdio_client(server, errlog=log)) as client:
            return [tool.name for tool in (await client.list_tools()).tools]


def _first_cause(error: BaseException) -> str:
    while isinstance(error, BaseExceptionGroup):
        error = error.exceptions[0]
    return str(error) or f"no reply within {WAIT_SECONDS} seconds"
