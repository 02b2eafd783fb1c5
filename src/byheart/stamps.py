"""Telling that a file has changed, without reading it."""

import os
import time

Stamp = tuple[int, int, int]  # when its content changed, when anything about it did, and its size
FINE_TICK_NS, COARSE_TICK_NS = 20_000_000, 2_000_000_000


def stamp_of(status: os.stat_result) -> Stamp:
    return status.st_mtime_ns, status.st_ctime_ns, status.st_size


def stamp_at(path: str | os.PathLike[str]) -> Stamp | None:
    try:
        return stamp_of(os.stat(path))
    except OSError:
        return None


def is_settled(stamp: Stamp, now_ns: int | None = None) -> bool:
    """A second change within one tick of the file system's clock would leave the same stamp."""
    tick = FINE_TICK_NS if stamp[0] % 10**9 else COARSE_TICK_NS
    return abs((now_ns or time.time_ns()) - stamp[0]) >= tick
