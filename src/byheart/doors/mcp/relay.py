"""The stdio relay. It passes MCP messages to the daemon, and hides the daemon's restarts from its client."""

from __future__ import annotations

import json
import os
import re
import sys
import threading
import time

from byheart.errors import ByheartError, InvalidInput
from byheart.paths import data_folder
from byheart.wire.channel import MAX_LINE_BYTES, TOO_DEEP, TOO_LARGE, Channel, encode, encode_request
from byheart.wire.connect import connect, describe_caller, replace_if_hung
from byheart.wire.session import ATTEMPTS, KEEPS_STOPPING, PATIENCE_SECONDS, new_key

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, BinaryIO

KEY = "byheart/key"
LAST_REPLIES_SECONDS = 30
PARSE_ERROR, INVALID_REQUEST, INTERNAL_ERROR = -32700, -32600, -32603
EDGE_BYTES = 1024
_PLAIN = rb'(?:0|-?[1-9]\d{0,20}|"[ !#-\[\]-~]*")'
_MEMBER = rb'\s*"\w+"\s*:\s*%b\s*' % _PLAIN
_ID = rb'\s*"id"\s*:\s*(%b)\s*' % _PLAIN


def run_relay(project: str | None) -> int:
    # Only the relay can reach the real standard output, whatever a library may print.
    output = open(os.dup(1), "wb")  # noqa: SIM115
    os.dup2(2, 1)
    if not project or "${" in project:  # a variable that the client did not expand
        project = os.environ.get("CLAUDE_PROJECT_DIR") or None
    relay = Relay(data_folder(), describe_caller(project=project), output)
    while line := sys.stdin.buffer.readline(MAX_LINE_BYTES):
        if len(line) < MAX_LINE_BYTES:
            relay.from_client(line)
        else:
            relay.refuse(_id_at_an_end(line, _end_of_line(line)), INVALID_REQUEST, TOO_LARGE)
    relay.finish()
    return 0


def _end_of_line(start: bytes) -> bytes:
    """Read past the rest of a line, keeping only its end."""
    end = start[-EDGE_BYTES:]
    while not end.endswith(b"\n") and (more := sys.stdin.buffer.readline(2**20)):
        end = (end + more)[-EDGE_BYTES:]
    return end


def _id_at_an_end(start: bytes, end: bytes) -> object:
    """Of a request that cannot be parsed. Its client would otherwise wait for ever."""
    first = re.match(rb"\s*\{(?:%b,)*%b," % (_MEMBER, _ID), start[:EDGE_BYTES])
    found = first or re.search(rb",%b(?:,%b)*\}\s*\Z" % (_ID, _MEMBER), end[-EDGE_BYTES:])
    return json.loads(found[1]) if found else None


class Relay:
    def __init__(self, home: str, caller: dict[str, object], output: BinaryIO) -> None:
        self._home, self._output = home, output
        self._hello: dict[str, object] = {"door": "mcp", "caller": caller}
        self._channel: Channel | None = None
        self._initialize: dict[str, Any] | None = None  # once it has been answered
        self._unanswered: dict[str | int, dict[str, Any]] = {}
        self._attempts = 0  # connections made since the last reply
        self._sending = threading.Lock()
        self._printing = threading.Lock()

    def from_client(self, line: bytes) -> None:
        if not line.strip() or (message := self._readable(line)) is None:
            return
        method, params, request_id = message.get("method"), message.get("params"), message.get("id")
        if (
            method == "tools/call"
            and isinstance(params, dict)
            and isinstance(params.get("_meta") or {}, dict)
        ):
            params["_meta"] = {**(params.get("_meta") or {}), KEY: new_key()}
        if method == "notifications/cancelled" and isinstance(params, dict):
            self._settle(params.get("requestId"))
        try:
            outgoing = encode_request(message)
        except InvalidInput as error:
            self.refuse(request_id, INVALID_REQUEST, str(error))
            return
        with self._sending:
            if method and isinstance(request_id, str | int):
                self._unanswered[request_id] = message
            if self._channel is None:
                self._reconnect()
                return
            try:
                self._channel.socket.sendall(outgoing)
            except OSError:
                self._channel.hang_up()  # the listener notices, and sends what is unanswered again

    def finish(self) -> None:
        deadline = time.monotonic() + LAST_REPLIES_SECONDS
        while self._unanswered and time.monotonic() < deadline:
            time.sleep(0.005)
        self._printing.acquire()

    def _readable(self, line: bytes) -> dict[str, Any] | None:
        try:
            message = json.loads(line.decode("utf-8-sig", "surrogateescape"))
        except RecursionError:
            self.refuse(_id_at_an_end(line, line), INVALID_REQUEST, TOO_DEEP)
            return None
        except ValueError as error:
            self.refuse(None, PARSE_ERROR, f"The message is not JSON: {error}")
            return None
        if not isinstance(message, dict):
            self.refuse(
                None, INVALID_REQUEST, "A message must be one JSON object; batches are not supported."
            )
            return None
        try:
            json.dumps(message, ensure_ascii=False).encode()
        except UnicodeEncodeError:
            self.refuse(message.get("id"), INVALID_REQUEST, "The message holds text that is not valid UTF-8.")
            return None
        return message

    def _reconnect(self) -> None:
        """Only when a request is waiting, so that `byheart stop` is not undone by an idle client."""
        self._channel, problem = None, KEEPS_STOPPING
        while self._unanswered and self._attempts < ATTEMPTS:
            self._attempts += 1
            try:
                channel = self._opened()
            except OSError:
                continue
            except ByheartError as error:
                problem = str(error)
                break
            self._channel = channel
            threading.Thread(target=self._listen, args=[channel], daemon=True).start()
            try:
                for message in list(self._unanswered.values()):
                    channel.send(message)
            except OSError:
                channel.hang_up()
            return
        self._attempts = 0
        for request_id in list(self._unanswered):
            self.refuse(request_id, INTERNAL_ERROR, problem)
            self._settle(request_id)

    def _opened(self) -> Channel:
        channel = connect(self._home, self._hello)
        try:
            channel.socket.settimeout(PATIENCE_SECONDS)
            channel.receive()
            if self._initialize:
                channel.send(self._initialize)
                channel.receive()
                channel.send({"jsonrpc": "2.0", "method": "notifications/initialized"})
        except OSError:
            channel.close()
            raise
        return channel

    def _listen(self, channel: Channel) -> None:
        try:
            while True:
                try:
                    self._from_daemon(channel.receive_line())
                except TimeoutError:
                    if self._unanswered:
                        replace_if_hung(self._home)
        except (OSError, ByheartError):
            channel.hang_up()
        with self._sending:
            channel.close()
            self._reconnect()

    def _from_daemon(self, line: bytes) -> None:
        message = json.loads(line)
        with self._printing:
            if "method" not in message:
                self._attempts = 0
                request = self._settle(message.get("id"))
                if request and request["method"] == "initialize" and "result" in message:
                    self._initialize = request
            self._print(line)

    def _settle(self, request_id: object) -> dict[str, Any] | None:
        return self._unanswered.pop(request_id, None) if isinstance(request_id, str | int) else None

    def refuse(self, request_id: object, code: int, reason: str) -> None:
        with self._printing:
            self._print(
                encode({"jsonrpc": "2.0", "id": request_id, "error": {"code": code, "message": reason}})
            )

    def _print(self, line: bytes) -> None:
        try:
            self._output.write(line)
            self._output.flush()
        except OSError:  # the client has gone
            os._exit(0)
