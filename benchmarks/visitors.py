"""Clients of each kind, with one face, for the trials of reliability."""

import json
import os
from collections.abc import Iterator
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from typing import Any, Protocol
from unittest.mock import patch

from benchmarks.client import HANDSHAKE, BenchmarkError, Client, ToolError, compact
from benchmarks.ours import Ours
from benchmarks.system import Server
from byheart import Byheart


class Visitor(Protocol):
    def __init__(self, byheart: Ours, server: Server) -> None: ...

    def call(self, tool: str, **arguments: object) -> Any: ...

    def leave(self, *, abruptly: bool = False) -> None: ...


class OverStdio:
    def __init__(self, byheart: Ours, server: Server) -> None:
        self._client = Client(byheart.command(server.store), byheart.environment(server.store), server.folder)

    def call(self, tool: str, **arguments: object) -> Any:
        return json.loads(self._client.call(tool, **arguments))

    def leave(self, *, abruptly: bool = False) -> None:
        if abruptly:
            self._client.process.kill()
        self._client.close()


class OverPython:
    """Use it within `scratch_environment`, since it starts a daemon with this process's variables."""

    def __init__(self, byheart: Ours, server: Server) -> None:
        self._memory = Byheart(byheart.project, home=server.store)

    def call(self, tool: str, **arguments: object) -> Any:
        return self._memory.call(tool, **arguments)

    def leave(self, *, abruptly: bool = False) -> None:
        self._memory.close()


class OverHttp:
    """A session of Streamable HTTP. One that leaves abruptly does not end it."""

    def __init__(self, byheart: Ours, server: Server) -> None:
        with Byheart(home=server.store) as memory:
            self._address = memory.daemon_status()["url"].removeprefix("http://")
        self._project = str(byheart.project)
        self._headers = {
            "Authorization": f"Bearer {byheart.run(server.store, 'token').strip()}",
            "Accept": "application/json, text/event-stream",
            "Content-Type": "application/json",
        }
        self._send("POST", id=0, method="initialize", params=HANDSHAKE)
        self._send("POST", method="notifications/initialized")

    def call(self, tool: str, **arguments: object) -> Any:
        params = {"name": tool, "arguments": {**arguments, "project": self._project}}
        body = self._send("POST", id=1, method="tools/call", params=params)
        result = json.loads(body[body.index(b"{") :])["result"]
        if result.get("isError"):
            raise ToolError(f"{tool}: {result['content'][0]['text']}")
        return json.loads(result["content"][0]["text"])

    def leave(self, *, abruptly: bool = False) -> None:
        if not abruptly and "Mcp-Session-Id" in self._headers:
            self._send("DELETE")

    def _send(self, verb: str, **message: object) -> bytes:
        with closing(HTTPConnection(self._address)) as connection:
            connection.request(verb, "/mcp", compact({"jsonrpc": "2.0", **message}), self._headers)
            response = connection.getresponse()
            body = response.read()
        if response.status >= 400:
            raise BenchmarkError(f"{verb} /mcp answered {response.status}: {body!r}")
        if session := response.getheader("Mcp-Session-Id"):
            self._headers["Mcp-Session-Id"] = session
        return body


@contextmanager
def scratch_environment(byheart: Ours, server: Server) -> Iterator[None]:
    with patch.dict(os.environ, byheart.environment(server.store), clear=True):
        yield
