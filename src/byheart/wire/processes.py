"""Telling a data folder's daemon from every other process, and ending it."""

import os
import time
from contextlib import suppress
from typing import Any

import psutil

END_SECONDS = 10


def named_by(card: dict[str, Any], lock: str) -> psutil.Process | None:
    """Its id may have passed to another process, and its start time moves when the clock is set."""
    with suppress(psutil.Error):
        process = psutil.Process(card["pid"])
        is_as_old = abs(process.create_time() - card["started"]) < 2
        if (is_as_old and "byheart" in " ".join(process.cmdline())) or _holds(process, lock):
            return process
    return None


def holding(lock: str) -> list[psutil.Process]:
    return [process for process in psutil.process_iter() if _holds(process, lock)]


def _holds(process: psutil.Process, lock: str) -> bool:
    with suppress(psutil.Error):
        is_daemon = not {"byheart.daemon", "--foreground"}.isdisjoint(process.cmdline())
        return is_daemon and os.path.realpath(lock) in [file.path for file in process.open_files()]
    return False


def await_end(process: psutil.Process) -> None:
    deadline = time.monotonic() + END_SECONDS
    with suppress(psutil.NoSuchProcess):
        while (
            process.is_running() and process.status() != psutil.STATUS_ZOMBIE and time.monotonic() < deadline
        ):
            time.sleep(0.01)


def kill(process: psutil.Process) -> None:
    with suppress(psutil.NoSuchProcess):
        process.kill()
    await_end(process)
