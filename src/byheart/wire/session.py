"""Asking the daemon, through its crashes and upgrades."""

from __future__ import annotations

import os

from byheart.errors import Unavailable, error_named
from byheart.paths import LOG_FILE
from byheart.wire.channel import Channel, encode, encode_request
from byheart.wire.connect import connect, greet, read_card, replace_if_hung

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    Listener = Callable[[dict[str, Any]], object]

ATTEMPTS = 8
PATIENCE_SECONDS = 10.0
KEEPS_STOPPING = f"The daemon stopped each time it was given this request. See {LOG_FILE} in the data folder."


def new_key() -> str:
    """Names one request, so that a write sent again is applied once."""
    return os.urandom(12).hex()


def exchange(
    channel: Channel, request: bytes, listener: Listener | None, on_silence: Callable[[], None]
) -> Any:
    """Send a request and return its reply. Frames before that go to the listener, which may answer them."""
    channel.socket.sendall(request)
    while True:
        try:
            frame = channel.receive()
        except TimeoutError:
            on_silence()
            continue
        if "reply" in frame:
            return frame["reply"]
        if "error" in frame:
            raise error_named(frame["kind"], frame["error"])
        if listener and (answer := listener(frame)) is not None:
            channel.socket.sendall(encode_request(answer))


def ask_if_running(home: str, caller: dict[str, object], request: dict[str, object], seconds: float) -> Any:
    """The reply of the daemon that is there, or None if none answers in time. Starts and replaces nothing."""

    def give_up() -> None:
        raise TimeoutError

    card = read_card(home)
    if not (channel := card and greet(card, {"door": "call", "caller": caller}, seconds)):
        return None
    try:
        return exchange(channel, encode(request), None, give_up)
    except OSError:
        return None
    finally:
        channel.close()


class Session:
    """One caller's connection, for one thread at a time."""

    def __init__(self, home: str, caller: dict[str, object]) -> None:
        self._home = home
        self._hello: dict[str, object] = {"door": "call", "caller": caller}
        self._channel: Channel | None = None
        self._process = os.getpid()

    def ask(self, request: dict[str, object], listener: Listener | None = None) -> Any:
        """`request` is {"operation", "arguments"}, or {"argv"} for a command line."""
        line = encode_request({**request, "key": new_key()})
        if self._process != os.getpid():  # after a fork, the channel is the parent's
            self._process, self._channel = os.getpid(), None
        for _ in range(ATTEMPTS):
            # The channel is put back only after a whole exchange, so a reply never meets the wrong request.
            channel, self._channel = self._channel or connect(self._home, self._hello), None
            try:
                channel.socket.settimeout(PATIENCE_SECONDS)
                reply = exchange(channel, line, listener, lambda: replace_if_hung(self._home))
                self._channel = channel
                return reply
            except (ConnectionError, TimeoutError):  # sending to a hung daemon times out
                continue
            finally:
                if self._channel is None:
                    channel.close()
        raise Unavailable(KEEPS_STOPPING)

    def close(self) -> None:
        if self._channel:
            self._channel.close()
            self._channel = None
