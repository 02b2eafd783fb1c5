"""Who owns the other end of a loopback connection."""

import os
import sys
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

SOCKET_TABLES = (Path("/proc/net/tcp"), Path("/proc/net/tcp6"))


def is_another_users(their_port: int, our_port: int, tables: Iterable[Path] = SOCKET_TABLES) -> bool:
    """Linux shows everyone the link on a browser's command line, and also who owns each socket.

    Root passes: it can read the store anyway, and relays connections in WSL and containers.
    """
    if sys.platform != "linux":
        return False
    for table in tables:
        with suppress(OSError):
            for line in table.read_text(encoding="ascii").splitlines()[1:]:
                _, local, remote, *_, owner = line.split()[:8]
                is_theirs = local.endswith(f":{their_port:04X}") and remote.endswith(f":{our_port:04X}")
                if is_theirs and int(owner) not in (0, os.geteuid()):
                    return True
    return False
