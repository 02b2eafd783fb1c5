"""Timing `byheart memories` from launch to its first screen of notes. Needs a POSIX terminal."""

import os
import subprocess
import time
from pathlib import Path

from benchmarks.ours import Ours
from benchmarks.timing import milliseconds_since

SHOWN_WITH_THE_LIST = b"this project and user scope"


def first_screen(byheart: Ours, store: Path) -> float:
    ours, theirs = os.openpty()
    environment = byheart.environment(store) | {"COLUMNS": "120", "LINES": "40"}
    command, started = [*byheart.program, "memories"], time.perf_counter()
    with subprocess.Popen(
        command, stdin=theirs, stdout=theirs, stderr=theirs, cwd=byheart.project, env=environment
    ) as process:
        os.close(theirs)
        drawn = b""
        while SHOWN_WITH_THE_LIST not in drawn:
            drawn += os.read(ours, 65_536)
        milliseconds = milliseconds_since(started)
        process.kill()
    os.close(ours)
    return milliseconds
