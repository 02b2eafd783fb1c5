"""Keeping glibc from hoarding the memory that the daemon has freed."""

import ctypes
import sys
import time

from byheart.embedding.runtime import release_freed_memory

_M_ARENA_MAX = -8
ARENAS = 2
BUSY_SECONDS = 0.1


class Heap:
    """Make it before any thread. Each would get an arena, and each arena keeps the most it ever held."""

    def __init__(self) -> None:
        self._trimmed_at = 0.0
        if sys.platform == "linux" and (mallopt := getattr(ctypes.CDLL(None), "mallopt", None)):
            mallopt(_M_ARENA_MAX, ARENAS)

    def trim_after_work(self) -> None:
        if time.process_time() - self._trimmed_at > BUSY_SECONDS:
            release_freed_memory()
            self._trimmed_at = time.process_time()
