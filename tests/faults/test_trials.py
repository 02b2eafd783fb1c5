"""Short runs of the two trials in `benchmarks`, and proof that their checks can fail."""

import sqlite3
from contextlib import closing

import psutil
import pytest

from benchmarks.consistency import disagreements
from benchmarks.kills import Ledger, losses, write_through_kills
from benchmarks.ours import Ours
from benchmarks.soak import Pace, idle_cpu_seconds, measure, soak
from benchmarks.system import scratch_server
from tests.machine import wait_for


@pytest.fixture
def running(tmp_path_factory, model_dir):
    byheart = Ours(tmp_path_factory.mktemp("t"))
    byheart.model_dir = model_dir
    with scratch_server(byheart) as server:
        yield byheart, server


def test_eight_clients_write_through_kills(running):
    byheart, server = running
    ledgers = write_through_kills(byheart, server, kills=2)
    byheart.run(server.store, "start")
    assert losses(server, ledgers) == disagreements(byheart, server) == []

    assert all("never acknowledged" in each for each in losses(server, ledgers[1:]) or [""])
    assert "lost" in losses(server, [*ledgers, Ledger(notes={"1": "Never sent"})])[0]
    with closing(sqlite3.connect(server.store / "byheart.db")) as connection, connection:
        connection.execute("UPDATE memories SET content = 'Something else entirely' WHERE rowid = 1")
    found = " ".join(disagreements(byheart, server))
    assert all(part in found for part in ("vector", "terms", "fingerprints"))


def test_thirty_clients_leave_nothing_behind(running):
    byheart, server = running
    server.recall("start")
    byheart.settle(server.store)
    daemon = psutil.Process(byheart.status(server.store)["pid"])
    before, sockets = measure(daemon, server), len(daemon.net_connections("all"))
    soaked = soak(byheart, server, Pace(seconds=4, between_calls=0.8, calls_a_visit=2))
    assert soaked.visits >= 30

    # Not other files: SQLite keeps the descriptors of closed readers for the next ones.
    wait_for(lambda: len(daemon.net_connections("all")) <= sockets + 2)
    wait_for(lambda: idle_cpu_seconds(daemon, 1) < 0.015)
    after = measure(daemon, server)
    assert after.threads < before.threads + soaked.visits  # pools keep as many as once ran together
    assert after.megabytes < before.megabytes + 120
    assert after.wal_megabytes < 9
