"""Reaching the daemon of a data folder, which publishes its address in a card, `run/daemon.json`."""

from __future__ import annotations

import json
import os
import socket
import sys
import time

from byheart.errors import Unavailable
from byheart.paths import run_file
from byheart.version import VERSION
from byheart.wire.channel import Channel

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

CARD = "daemon.json"
GREETING_SECONDS = 5.0


def describe_caller(**known: object) -> dict[str, object]:
    """What the daemon needs to know of this process: the fields of `byheart.core.call.Caller`."""
    try:
        folder = os.getcwd()
    except FileNotFoundError:
        folder = None
    return {"folder": folder, "utc_offset": time.localtime().tm_gmtoff, **known}


def read_card(home: str) -> dict[str, Any] | None:
    try:
        with open(run_file(home, CARD), encoding="utf-8") as file:
            card: dict[str, Any] = json.load(file)
        # A copy of a data folder brings along the card of the original's daemon.
        return card if os.path.samefile(card.get("home", home), home) else None
    except (OSError, ValueError):
        return None


def is_older(card: dict[str, Any]) -> bool:
    def parts(version: str) -> list[int]:
        return [int(part) for part in version.split(".") if part.isdigit()]

    return parts(card["version"]) < parts(VERSION)


def greet(
    card: dict[str, Any], hello: dict[str, object], seconds: float = GREETING_SECONDS
) -> Channel | None:
    """A channel to the card's daemon, or None if that is gone or hung.

    Each side shows a secret from the owner-only card, so a stranger on a reused port gets nothing.
    """
    address = card["address"]
    by_port = isinstance(address, int)
    family = socket.AF_INET
    if sys.platform != "win32" and not by_port:
        family = socket.AF_UNIX
    channel = Channel(socket.socket(family))
    try:
        channel.socket.settimeout(seconds)
        if by_port:
            channel.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        channel.socket.connect(("127.0.0.1", address) if by_port else address)
        channel.send({"secret": card["secret"]})
        if channel.receive() == {"proof": card["proof"]}:
            channel.send({"version": VERSION, **hello})
            return channel
    except PermissionError as error:  # the daemon may be well, so it must not be replaced
        channel.close()
        raise Unavailable(
            f"This program may not connect to the daemon at {address}: {error}. "
            "Let it through its sandbox, or make the data folder and everything in it writable."
        ) from error
    except (OSError, ValueError):
        pass
    channel.close()
    return None


def connect(home: str, hello: dict[str, object]) -> Channel:
    """A channel to a daemon no older than this program, started or replaced if need be."""
    card = read_card(home)
    if card and not is_older(card) and (channel := greet(card, hello)):
        return channel
    from byheart.wire.lifecycle import start_daemon

    return start_daemon(home, hello, failed=card)


def replace_if_hung(home: str) -> None:
    """For a client that has waited long. Replacing a daemon closes its channels, so the client retries."""
    connect(home, {"door": "probe"}).close()
