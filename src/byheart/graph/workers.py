"""The daemon's side of the worker processes: one for each working copy in use, and one for notes."""

import hashlib
import json
import os
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from byheart.core.app import App
from byheart.core.extensions import hourly
from byheart.errors import InvalidInput, Unavailable
from byheart.memories.dates import DAY
from byheart.paths import LOG_FILE

CACHE_FOLDER = "graphs"
CACHE_SECONDS = 30 * DAY
MAX_IDLE_WORKERS = 4


class Worker:
    """Starts its process when it is first asked, and again whenever that has ended."""

    def __init__(self, *arguments: Path) -> None:
        self._command = [sys.executable, "-P", "-m", "byheart.graph.worker", *map(str, arguments)]
        self._process: subprocess.Popen[bytes] | None = None
        self.turn = threading.Lock()
        self.is_closed = False

    def ask(self, method: str, *arguments: Any, progress: Callable[[int, int], None] | None = None) -> Any:
        request = json.dumps([method, arguments]).encode() + b"\n"
        with self.turn:
            for _ in range(2):
                try:
                    reply = self._exchange(request, progress)
                except BaseException:
                    self.stop()  # its answer would be taken for the next request's
                    raise
                if reply is None:
                    self.stop()
                elif "refusal" in reply:
                    raise InvalidInput(reply["refusal"])
                else:
                    return reply["result"]
        raise Unavailable(f"The process that reads the graph ended early. The end of {LOG_FILE} says why.")

    def _exchange(self, request: bytes, progress: Callable[[int, int], None] | None) -> dict[str, Any] | None:
        if self.is_closed:
            return None
        process = self._process = self._process or subprocess.Popen(
            self._command,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
        assert process.stdin and process.stdout
        try:
            process.stdin.write(request)
            process.stdin.flush()
        except OSError:
            return None
        while (line := process.stdout.readline()).endswith(b"\n"):
            message: dict[str, Any] = json.loads(line)
            if "progress" not in message:
                return message
            if progress:
                progress(*message["progress"])
        return None

    def stop(self) -> None:
        """Call it in turn."""
        if process := self._process:
            self._process = None
            with suppress(OSError), process:
                process.kill()

    def close(self) -> None:
        self.is_closed = True
        if process := self._process:
            process.kill()
        with self.turn:
            self.stop()


class Workers:
    def __init__(self, app: App) -> None:
        self._folder = app.settings.home / CACHE_FOLDER
        self._by_root: dict[Path, Worker] = {}
        self._turn = threading.Lock()
        self.notes = Worker()

    def for_code(self, root: Path) -> Worker:
        cache_file = self._folder / f"{hashlib.sha256(os.fsencode(root)).hexdigest()[:24]}.db"
        self._folder.mkdir(mode=0o700, exist_ok=True)
        cache_file.touch(mode=0o600)
        with self._turn:
            worker = self._by_root.setdefault(root, Worker(root, cache_file))
            self._by_root[root] = self._by_root.pop(root)
            for least_recent in list(self._by_root.values())[:-MAX_IDLE_WORKERS]:
                if least_recent.turn.acquire(blocking=False):
                    least_recent.stop()
                    least_recent.turn.release()
        return worker

    def close(self) -> None:
        for worker in (self.notes, *self._by_root.values()):
            worker.close()


@hourly
def drop_unused_caches(app: App) -> None:
    for file in (app.settings.home / CACHE_FOLDER).glob("*.db"):
        if time.time() - file.stat().st_mtime > CACHE_SECONDS:
            file.unlink()
