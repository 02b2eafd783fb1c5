"""Starting, replacing and stopping the daemon, one client at a time."""

import os
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from byheart.errors import Unavailable, with_cure
from byheart.paths import make_private_folders, run_file
from byheart.wire.channel import Channel
from byheart.wire.connect import greet, is_older, read_card

DAEMON_LOCK = "daemon.lock"
READY, CANNOT_START = "ready", "The daemon cannot start"
START_SECONDS = 30
TURN_SECONDS = 2 * START_SECONDS
ATTEMPTS = 3


def start_daemon(home: str, hello: dict[str, object], failed: dict[str, Any] | None) -> Channel:
    """`failed` is the card that the caller has just tried, if any."""
    complaint = ""
    with _turn(home):
        for attempt in range(ATTEMPTS):
            card = read_card(home)
            if card and card != failed and not is_older(card) and (channel := greet(card, hello)):
                return channel
            if card:
                _end(home, card, politely=is_older(card))
            if attempt:
                _end_unlisted(home)
            if (complaint := _spawn(home)).startswith(CANNOT_START):
                break
            if (card := read_card(home)) and (channel := greet(card, hello)):
                return channel
    raise Unavailable(complaint or f"The daemon does not answer. See the log in {home}.")


def stop_daemon(home: str) -> bool:
    """Returns once the daemon has gone, and tells whether there was one."""
    if read_card(home) is None:
        return os.path.exists(run_file(home, DAEMON_LOCK)) and _end_unlisted(home)
    with _turn(home):
        card = read_card(home)
        return (card is not None and _end(home, card, politely=True)) or _end_unlisted(home)


def has_daemon(home: str) -> bool:
    """Whether the process that the card names is alive, even if it does not answer."""
    if not (card := read_card(home)):
        return False
    from byheart.wire import processes

    return processes.named_by(card, run_file(home, DAEMON_LOCK)) is not None


@contextmanager
def _turn(home: str) -> Iterator[None]:
    from filelock import FileLock, Timeout

    lock = FileLock(run_file(home, "start.lock"), timeout=TURN_SECONDS, poll_interval=0.01)
    try:
        make_private_folders(home)
        lock.acquire()
    except Timeout as error:
        raise Unavailable(
            f"Another byheart command has been starting or stopping the daemon of {home} for "
            f"{TURN_SECONDS} seconds. Resume or end that command, and try again."
        ) from error
    except OSError as error:
        raise Unavailable(
            f"The data folder {home} cannot be used: {with_cure(error)} BYHEART_HOME can name another."
        ) from error
    try:
        yield
    finally:
        lock.release()


def _end(home: str, card: dict[str, Any], *, politely: bool) -> bool:
    from byheart.wire import processes

    if not (daemon := processes.named_by(card, run_file(home, DAEMON_LOCK))):
        return False
    if politely and (channel := greet(card, {"door": "stop"})):
        processes.await_end(daemon)
        channel.close()
    processes.kill(daemon)
    return True


def _end_unlisted(home: str) -> bool:
    """A daemon that no card names: it hung while starting, or its card was deleted."""
    from byheart.wire import processes

    daemons = processes.holding(run_file(home, DAEMON_LOCK))
    for daemon in daemons:
        processes.kill(daemon)
    return bool(daemons)


def _spawn(home: str) -> str:
    """Run a detached daemon and wait for its first line. Returns its complaint, if it made one."""
    try:
        process = _detached([sys.executable, "-P", "-X", "utf8", "-m", "byheart.daemon"], home)
    except OSError as error:
        return f"{CANNOT_START}: {error}. If byheart was moved or upgraded, restart this program."
    said: list[str] = []

    def listen() -> None:
        assert process.stdout is not None
        with process.stdout:
            for line in process.stdout:
                if line.strip() == READY:
                    said.clear()
                    break
                said.append(line)

    listener = threading.Thread(target=listen, daemon=True)
    listener.start()
    listener.join(START_SECONDS)
    process.poll()
    return "".join(said).strip()


def _detached(command: list[str], home: str) -> "subprocess.Popen[str]":
    """Outside the client's process group or job, which some clients kill as a whole when they close."""
    environment = os.environ | {"BYHEART_HOME": home}
    # uv installs no bytecode, and compiling it anew would make every start take seconds.
    environment.pop("PYTHONDONTWRITEBYTECODE", None)
    if model_dir := environment.get("BYHEART_MODEL_DIR"):
        environment["BYHEART_MODEL_DIR"] = os.path.abspath(os.path.expanduser(model_dir))
    options: dict[str, Any] = {
        "cwd": home,
        "env": environment,
        "stdin": subprocess.DEVNULL,
        "stdout": subprocess.PIPE,
        "stderr": subprocess.STDOUT,
        "encoding": "utf-8",
        "errors": "replace",
    }
    if sys.platform == "win32":
        flags = subprocess.CREATE_NO_WINDOW | subprocess.CREATE_NEW_PROCESS_GROUP
        with suppress(PermissionError):  # a job may forbid leaving it
            return subprocess.Popen(
                command, creationflags=flags | subprocess.CREATE_BREAKAWAY_FROM_JOB, **options
            )
        return subprocess.Popen(command, creationflags=flags, **options)
    return subprocess.Popen(command, start_new_session=True, **options)
