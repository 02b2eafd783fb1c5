"""How the daemon is doing."""

import os
import shlex
import sys
import time
from collections.abc import Iterator
from dataclasses import asdict
from typing import Any, NotRequired, TypedDict

from byheart.core.app import App
from byheart.core.call import Call
from byheart.core.extensions import health_checks
from byheart.core.operation import operation
from byheart.errors import ByheartError
from byheart.health import Check
from byheart.memories.dates import utc_text
from byheart.search.embedder import Embedder
from byheart.search.filter import Filter
from byheart.search.finding import count
from byheart.store.clock import LONGEST_HOLD_SECONDS
from byheart.store.records import TABLES
from byheart.store.sqlite import damaged, read_through
from byheart.version import VERSION


class DaemonStatus(TypedDict):
    pid: int
    url: str | None
    version: str
    model: str
    model_ready: bool
    memories: int
    pending: int
    team_store: NotRequired[str | None]
    member: NotRequired[str | None]
    notice: NotRequired[str]


class Health(TypedDict):
    checks: list[dict[str, Any]]


@operation("read")
def daemon_status(call: Call) -> DaemonStatus:
    """Say whether the model is ready, and how many notes there are and await their vectors."""
    embedder = call.app.service(Embedder)
    return DaemonStatus(
        pid=os.getpid(),
        url=call.app.url,
        version=VERSION,
        model=embedder.model_name,
        model_ready=embedder.is_ready,
        memories=count(call.app, Filter()),
        pending=embedder.pending(),
        team_store=call.store.member and call.store.place,
        member=call.store.member,
        notice=embedder.caveat(),
    )


@operation("read")
def health(call: Call) -> Health:
    """Run the daemon's checks. One that fails names its cure."""
    checks: list[Check] = []
    for run_checks in health_checks:
        try:
            checks += run_checks(call.app)
        except ByheartError as error:
            if not any(check.detail == str(error) for check in checks):
                checks.append(Check(run_checks.__name__.strip("_").removeprefix("check_"), False, str(error)))
    return Health(checks=[asdict(check) for check in checks])


@health_checks
def _check_store(app: App) -> Iterator[Check]:
    store = app.store
    if store.member:
        store.set_meta("checked_at", time.time())
        yield Check("store", True, f"the team store {store.place} answers, and you are {store.member}")
        return
    [(verdict,)] = store.query("PRAGMA quick_check(1)")
    if verdict != "ok":
        raise damaged(store.path, verdict)
    with store.snapshot() as reader:
        read_through(reader.connection, TABLES)
    store.set_meta("checked_at", time.time())
    yield Check("store", True, f"{store.path} is sound and writable")
    if sys.platform != "win32":
        private = not (store.path.stat().st_mode & 0o077 and store.path.parent.stat().st_mode & 0o011)
        detail = "only you can read the store" if private else "other users can read the store"
        yield Check(
            "privacy",
            private,
            detail,
            "" if private else f"Run: chmod 700 {shlex.quote(str(store.path.parent))}",
        )


@health_checks
def _check_clock(app: App) -> Iterator[Check]:
    future = time.time() + LONGEST_HOLD_SECONDS
    [(count, last)] = app.store.query(
        "SELECT COUNT(*), MAX(stated_at) FROM memories WHERE state = 'live' AND stated_at > ?", [future]
    )
    if count:
        detail = f"notes dated as late as {utc_text(last)} ({count} of them) pass for newer than today's"
        cure = (
            "Set the computer's clock right. If it is right, save those notes again, which dates them anew."
        )
        yield Check("clock", False, detail, cure)


@health_checks
def _check_port(app: App) -> Iterator[Check]:
    port = app.settings.port
    if port == 0 or str(app.url).endswith(f":{port}"):
        yield Check("http", True, str(app.url))
    else:
        cure = (
            "Free the port or set `port` in config.toml, then run `byheart stop`. Only URL clients need it."
        )
        yield Check("http", False, f"port {port} is taken, so HTTP is at {app.url}", cure)
