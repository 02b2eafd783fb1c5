"""MCP over a relay's socket."""

import asyncio
import socket
from collections.abc import AsyncIterator
from contextlib import suppress
from typing import Any

from mcp.server.stdio import stdio_server

from byheart.core.app import App
from byheart.core.call import Caller
from byheart.doors.mcp.server import make_server
from byheart.doors.mcp.whereabouts import Whereabouts
from byheart.wire.channel import MAX_LINE_BYTES


class _TextStream:
    """What the SDK's stdio transport asks of a file, without a thread for each read and write."""

    def __init__(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self._reader, self._writer = reader, writer

    async def __aiter__(self) -> AsyncIterator[str]:
        with suppress(ConnectionError):
            async for line in self._reader:
                yield line.decode()

    async def write(self, text: str) -> None:
        self._writer.write(text.encode())

    async def flush(self) -> None:
        with suppress(ConnectionError):
            await self._writer.drain()


async def serve_stream(app: App, link: socket.socket, caller: Caller) -> None:
    reader, writer = await asyncio.open_connection(sock=link.dup(), limit=MAX_LINE_BYTES)
    stream: Any = _TextStream(reader, writer)
    whereabouts = Whereabouts(caller)
    server = make_server(app, lambda context: whereabouts, has_own_loop=True)
    try:
        async with stdio_server(stream, stream) as (incoming, outgoing):
            await server.run(incoming, outgoing, server.create_initialization_options())
    finally:
        writer.close()
