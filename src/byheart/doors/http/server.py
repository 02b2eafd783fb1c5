"""The HTTP server: its routes, behind the guard."""

import asyncio
import socket
from typing import Literal

import uvicorn
from mcp.server.sse import SseServerTransport
from mcp.server.streamable_http_manager import StreamableHTTPASGIApp, StreamableHTTPSessionManager
from starlette.applications import Starlette
from starlette.requests import Request
from starlette.routing import Mount, Route
from starlette.types import ASGIApp, Receive, Scope, Send

from byheart.console.signin import port_opener
from byheart.core.app import App
from byheart.doors.http.clients import client_routes
from byheart.doors.http.console import console_routes
from byheart.doors.http.files import file_routes
from byheart.doors.http.guard import Guard, Visit
from byheart.doors.http.openapi import openapi_routes
from byheart.doors.http.rest import caller_of, failure, rest_routes
from byheart.doors.loopback import listen_on_loopback
from byheart.doors.mcp.server import make_server
from byheart.doors.mcp.whereabouts import Whereabouts
from byheart.errors import ByheartError, Unavailable
from byheart.wire.channel import MAX_LINE_BYTES

SSE_MESSAGES = "/mcp/messages/"


class _LegacySse:
    def __init__(self, app: App) -> None:
        self._app = app
        self.transport = SseServerTransport(SSE_MESSAGES, max_request_body_size=MAX_LINE_BYTES)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        whereabouts = Whereabouts(caller_of(Request(scope)))
        server = make_server(self._app, lambda context: whereabouts)
        async with self.transport.connect_sse(scope, receive, send) as (incoming, outgoing):
            await server.run(incoming, outgoing, server.create_initialization_options())


async def serve_http(app: App, listener: socket.socket, visit: Visit) -> None:
    mcp = make_server(app, lambda context: Whereabouts(caller_of(context.request)))
    sessions = StreamableHTTPSessionManager(mcp, max_request_body_size=MAX_LINE_BYTES)
    sse = _LegacySse(app)
    routes = [
        Route("/mcp", StreamableHTTPASGIApp(sessions)),
        Route("/mcp/sse", sse, methods=["GET"]),
        Mount(SSE_MESSAGES, sse.transport.handle_post_message),
        *rest_routes(app),
        *openapi_routes(),
        *console_routes(app),
        *file_routes(app),
        *client_routes(app),
    ]
    site = Starlette(
        routes=routes, lifespan=lambda _: sessions.run(), exception_handlers={ByheartError: failure}
    )
    guarded, loop = Guard(site, app, visit), asyncio.get_running_loop()
    ports = {listener.getsockname()[1]}

    def open_port(port: int) -> str:
        if port not in ports:
            asyncio.run_coroutine_threadsafe(_serve(guarded, _listen(port), "off"), loop)
            ports.add(port)
        return f"http://127.0.0.1:{port}"

    app.service(port_opener).set_result(open_port)
    await _serve(guarded, listener, "auto")


def _listen(port: int) -> socket.socket:
    try:
        return listen_on_loopback(port)
    except OSError as error:
        raise Unavailable(f"port: {port} cannot be used ({error}). Choose another.") from None


async def _serve(site: ASGIApp, listener: socket.socket, lifespan: Literal["auto", "off"]) -> None:
    config = uvicorn.Config(
        site, lifespan=lifespan, log_config=None, access_log=False, ws="none", proxy_headers=False
    )
    await _QuietServer(config).serve([listener])


class _QuietServer(uvicorn.Server):
    async def main_loop(self) -> None:
        """Uvicorn's own wakes ten times a second, and an idle daemon should use no CPU."""
        await asyncio.Event().wait()
