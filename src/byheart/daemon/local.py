"""The socket for this user's relays, commands and programs: a thread for each connection."""

import json
import logging
import os
import secrets
import socket
import sys
import threading
import time
from contextlib import closing, suppress
from dataclasses import fields
from pathlib import Path
from typing import Any

import psutil

from byheart.core.app import App
from byheart.core.call import Caller
from byheart.daemon.activity import Activity
from byheart.daemon.network import Network
from byheart.doors.calls import serve_calls
from byheart.doors.loopback import listen_on_loopback
from byheart.files import write_private
from byheart.paths import run_file
from byheart.version import VERSION
from byheart.wire.channel import Channel, encode
from byheart.wire.connect import CARD, GREETING_SECONDS, read_card

log = logging.getLogger(__name__)


class LocalServer:
    def __init__(self, app: App, network: Network, activity: Activity, stop: threading.Event) -> None:
        self._app, self._network, self._activity, self._stop = app, network, activity, stop
        self._home = str(app.settings.home)
        self._listener, address = _listen(run_file(self._home, "socket"))
        self._card: dict[str, Any] = {
            "pid": os.getpid(),
            "started": psutil.Process().create_time(),
            "version": VERSION,
            "home": self._home,
            "address": address,
            "secret": secrets.token_hex(16),
            "proof": secrets.token_hex(16),
        }
        write_private(Path(run_file(self._home, CARD)), json.dumps(self._card), durable=False)
        threading.Thread(target=self._accept, daemon=True).start()

    def is_published(self) -> bool:
        """False once the data folder has been deleted or moved, when no client can find us."""
        return read_card(self._home) == self._card

    def withdraw(self) -> None:
        if self.is_published():
            # Many tools refuse to copy a folder that holds a socket.
            Path(run_file(self._home, "socket")).unlink(missing_ok=True)
            os.unlink(run_file(self._home, CARD))

    def _accept(self) -> None:
        while True:
            try:
                link, _ = self._listener.accept()
            except OSError as error:  # out of file descriptors, say
                log.warning("Cannot accept a client: %s", error)
                time.sleep(1)
                continue
            threading.Thread(target=self._serve, args=[Channel(link)], daemon=True).start()

    def _serve(self, channel: Channel) -> None:
        with self._activity.visit(), closing(channel), suppress(OSError, ValueError):
            channel.socket.settimeout(GREETING_SECONDS)
            if not secrets.compare_digest(channel.receive_line(), encode({"secret": self._card["secret"]})):
                return
            channel.socket.settimeout(None)
            channel.send({"proof": self._card["proof"]})
            hello = channel.receive()
            # A client of another version may describe itself with fields that this one lacks.
            known = {field.name for field in fields(Caller)}
            caller = Caller(
                **{name: value for name, value in hello.get("caller", {}).items() if name in known}
            )
            match hello["door"]:
                case "call":
                    serve_calls(self._app, channel, caller)
                case "mcp":
                    channel.send({"door": "open"})
                    self._network.serve_mcp(channel.socket, caller)
                case "stop":
                    self._stop.set()


def _listen(path: str) -> tuple[socket.socket, str | int]:
    """A Unix socket where there can be one, which a very long path forbids; else a loopback port."""
    if sys.platform != "win32":
        with suppress(OSError):
            Path(path).unlink(missing_ok=True)
            return socket.create_server(path, family=socket.AF_UNIX), path
    listener = listen_on_loopback(0)
    return listener, listener.getsockname()[1]
