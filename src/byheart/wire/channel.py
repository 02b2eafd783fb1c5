"""Lines of JSON over a socket."""

from __future__ import annotations

import json
import socket
import sys

from byheart.errors import InvalidInput

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

MAX_LINE_BYTES = 64 * 2**20
TOO_LARGE = f"The request is over the limit of {MAX_LINE_BYTES >> 20} MB. Send it in smaller parts."
TOO_DEEP = "The request is nested too deeply. Flatten it."


def encode(frame: object) -> bytes:
    return json.dumps(frame, separators=(",", ":"), default=_plain).encode() + b"\n"


def encode_request(frame: object) -> bytes:
    """As `encode`, but it refuses what the daemon could not read."""
    try:
        line = encode(frame)
    except RecursionError:
        raise InvalidInput(TOO_DEEP) from None
    except (ValueError, TypeError) as error:
        raise InvalidInput(f"The request cannot be written as JSON: {error}.") from None
    if len(line) >= MAX_LINE_BYTES:
        raise InvalidInput(TOO_LARGE)
    return line


def read_input() -> bytes:
    """Standard input, which may never end."""
    given = sys.stdin.buffer.read(MAX_LINE_BYTES)
    if len(given) == MAX_LINE_BYTES:
        raise InvalidInput(TOO_LARGE)
    return given


def _plain(value: object) -> object:
    """Paths and dates as text, and any collection as a list."""
    if hasattr(value, "__fspath__") or hasattr(value, "isoformat"):
        return str(value)
    if hasattr(value, "__iter__") and not isinstance(value, bytes | bytearray):
        return dict(value) if hasattr(value, "keys") else list(value)
    raise InvalidInput(
        f"A value of type {type(value).__name__} cannot be sent. Give text, a number or a list."
    )


class Channel:
    def __init__(self, link: socket.socket) -> None:
        self.socket = link
        self._unread = bytearray()

    def send(self, frame: object) -> None:
        self.socket.sendall(encode(frame))

    def receive(self) -> dict[str, Any]:
        frame: dict[str, Any] = json.loads(self.receive_line())
        return frame

    def receive_line(self) -> bytes:
        """The next line. After a TimeoutError it can be called again and nothing is lost."""
        searched = 0
        while (end := self._unread.find(b"\n", searched)) < 0:
            searched = len(self._unread)
            if searched > MAX_LINE_BYTES:
                raise ConnectionError("the message is too large")
            if not (received := self.socket.recv(65536)):
                raise ConnectionError("the other side closed the connection")
            self._unread += received
        line = bytes(self._unread[: end + 1])
        del self._unread[: end + 1]
        return line

    def hang_up(self) -> None:
        """Wake a thread that is waiting to receive."""
        try:  # noqa: SIM105 (contextlib is slow to import)
            self.socket.shutdown(socket.SHUT_RDWR)
        except OSError:
            pass

    def close(self) -> None:
        self.socket.close()
