"""The ways in, each as a function that turns an operation and its arguments into a call to time."""

import json
import subprocess
from collections.abc import Callable
from functools import partial
from http.client import HTTPConnection
from urllib.parse import quote, urlsplit

from benchmarks.client import BenchmarkError, compact
from benchmarks.system import Server
from benchmarks.width.calls import Arguments
from benchmarks.width.furnishing import Furnished
from byheart import Byheart
from byheart.core.operation import all_operations

Door = Callable[[str, Arguments], object]
NAMES = ("MCP", "Command", "REST", "Python")


def offers(door: str, name: str) -> bool:
    """A hook is a process, so it stands with the commands."""
    operation = all_operations()[name]
    if name == "hook":
        return door == "Command"
    return {"MCP": bool(operation.tool), "Command": bool(operation.commands)}.get(door, True)


def open_doors(byheart: Furnished, server: Server, memory: Byheart) -> dict[str, Door]:
    address = urlsplit(memory.daemon_status()["url"]).netloc
    headers = {
        "Authorization": f"Bearer {byheart.run(server.store, 'token').strip()}",
        "Byheart-Project": quote(str(byheart.project)),
    }
    return {
        "MCP": lambda name, arguments: server.client.call(name, **arguments),
        "Command": partial(_command, byheart, server),
        "REST": partial(_post, address, headers),
        "Python": lambda name, arguments: memory.call(name, **arguments),
    }


def _command(byheart: Furnished, server: Server, name: str, arguments: Arguments) -> str:
    if name == "hook":
        return _hook(byheart, server, arguments)
    flags = (_flag(key.replace("_", "-"), value) for key, value in arguments.items())
    return byheart.run(server.store, *all_operations()[name].commands[0].split(), *flags)


def _flag(name: str, value: object) -> str:
    if value is True:
        return f"--{name}"
    return f"--{name}={value if isinstance(value, str) else json.dumps(value)}"


def _hook(byheart: Furnished, server: Server, arguments: Arguments) -> str:
    done = subprocess.run(
        [*byheart.program, "hook", arguments["kind"], "--client", arguments["client"]],
        input=arguments["input"],
        env=byheart.environment(server.store),
        capture_output=True,
        encoding="utf-8",
    )
    if done.stderr:  # a hook never fails by its status
        raise BenchmarkError(f"byheart hook: {done.stderr}")
    return done.stdout


def _post(address: str, headers: dict[str, str], name: str, arguments: Arguments) -> object:
    connection = HTTPConnection(address)
    try:
        connection.request("POST", f"/api/{name}", compact(arguments), headers)
        response = connection.getresponse()
        reply = json.load(response)
    finally:
        connection.close()
    if response.status != 200:
        raise BenchmarkError(f"{name}: {reply}")
    return reply
