"""With this folder on PYTHONPATH, a daemon kills itself just before the statements that a file lists.

The file holds [pattern, count] pairs. Each is used once and struck out, so the next daemon gets further.
"""

import json
import os
import re
import sqlite3
import sys
from pathlib import Path

import psutil

_real_connect = sqlite3.connect


def _watch(statement):
    if _wires and re.search(_wires[0][0], statement):
        _wires[0][1] -= 1
        if not _wires[0][1]:
            _file.write_text(json.dumps(_wires[1:]), encoding="utf-8")
            psutil.Process().kill()


def _connect(*arguments, **options):
    connection = _real_connect(*arguments, **options)
    connection.set_trace_callback(_watch)
    return connection


if "byheart.daemon" in sys.orig_argv:
    _file = Path(os.environ["TRIPWIRES"])
    _wires = json.loads(_file.read_bytes())
    sqlite3.connect = _connect
