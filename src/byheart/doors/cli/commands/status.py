"""Show the daemon, the model and the number of notes. It starts nothing."""

import os
import time
from contextlib import closing
from pathlib import Path
from typing import Any

from byheart.config import read_config, variable_of
from byheart.doors.cli.local import parser_of
from byheart.doors.cli.rendering import render
from byheart.errors import ByheartError
from byheart.paths import data_folder
from byheart.version import VERSION
from byheart.wire.lifecycle import has_daemon
from byheart.wire.session import ask_if_running

WAIT_SECONDS = 15
HUNG = "The daemon does not answer. `byheart start`, or any other call, replaces it."


def main(argv: list[str]) -> int:
    options = parser_of(__name__, __doc__, json=True).parse_args(argv)
    home = data_folder()
    status = ask_if_running(home, {}, {"operation": "daemon_status", "arguments": {}}, WAIT_SECONDS)
    daemon = "running"
    if not status:
        status, daemon = _at_rest(home), "not running; it starts on demand"
        if has_daemon(home):
            status["notice"], daemon = HUNG, "not answering"
    status["home"] = home
    if not options.json:
        status = {"daemon": daemon} | {name: value for name, value in status.items() if value is not None}
    print(render("daemon_status", status, as_json=options.json))
    return 0


def _at_rest(home: str) -> dict[str, Any]:
    url = os.environ.get(variable_of("database_url")) or read_config(Path(home)).get("database_url")
    counts = _team_counts(Path(home), str(url)) if url else _own_counts(Path(home))
    return {"pid": None, "url": None, "version": VERSION, "model_ready": False, **counts}


def _own_counts(home: Path) -> dict[str, Any]:
    from byheart.store.database import STORE_FILE
    from byheart.store.memory import LIVE_MEMORIES, UNEMBEDDED_MEMORIES
    from byheart.store.sqlite import connect, explained, refuse_if_emptied

    memories = pending = 0
    path = home / STORE_FILE
    if path.exists():
        refuse_if_emptied(path)
        with explained(path), closing(connect(path)) as connection:
            if connection.execute("SELECT 1 FROM sqlite_master WHERE name = 'memories'").fetchone():
                [(memories,)] = connection.execute(LIVE_MEMORIES, [time.time()])
                [(pending,)] = connection.execute(UNEMBEDDED_MEMORIES)
    return {"memories": memories, "pending": pending}


def _team_counts(home: Path, url: str) -> dict[str, Any]:
    from byheart.store.memory import LIVE_MEMORIES, UNEMBEDDED_MEMORIES
    from byheart.store.opening import open_store

    try:
        home.mkdir(mode=0o700, parents=True, exist_ok=True)
        with closing(open_store(home, url)) as store:
            [(memories,)] = store.query(LIVE_MEMORIES, [time.time()])
            [(pending,)] = store.query(UNEMBEDDED_MEMORIES)
    except ByheartError as error:
        return {"memories": None, "pending": None, "notice": str(error)}
    return {"memories": memories, "pending": pending, "team_store": store.place, "member": store.member}
