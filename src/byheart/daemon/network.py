"""The event loops that serve MCP and HTTP. The SDK is slow to import, so nothing else waits for it."""

import asyncio
import gc
import logging
import socket
import threading

from byheart.core.app import App
from byheart.core.call import Caller
from byheart.daemon.activity import Activity
from byheart.doors.loopback import listen_on_loopback

log = logging.getLogger(__name__)


class Network:
    def __init__(self, app: App, activity: Activity, stop: threading.Event) -> None:
        self._app, self._activity, self._stop = app, activity, stop
        self._imported = threading.Event()
        try:
            self._listener = listen_on_loopback(app.settings.port)
        except OSError as error:
            log.warning("Port %s cannot be used (%s), so HTTP is on a free one", app.settings.port, error)
            self._listener = listen_on_loopback(0)
        app.url = f"http://127.0.0.1:{self._listener.getsockname()[1]}"

    def start(self) -> None:
        threading.Thread(target=self._run, daemon=True).start()

    def serve_mcp(self, link: socket.socket, caller: Caller) -> None:
        """Returns when the relay has gone. With a loop of its own, it can hold up no other client."""
        self._imported.wait()
        from byheart.doors.mcp.stream import serve_stream

        asyncio.run(serve_stream(self._app, link, caller))

    def _run(self) -> None:
        try:
            asyncio.run(self._serve())
        except Exception:
            log.exception("The event loop failed")
        finally:
            self._stop.set()

    async def _serve(self) -> None:
        from byheart.doors.http.server import serve_http

        # Collecting was off while all this was imported, and need never look at any of it.
        gc.freeze()
        gc.enable()
        self._imported.set()
        await serve_http(self._app, self._listener, self._activity.visit)
