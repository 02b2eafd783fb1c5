"""Eight clients write while the daemon is killed at random. Nothing may be lost, doubled or refused."""

import argparse
import random
import sqlite3
import sys
import threading
import time
from collections import Counter
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing, suppress
from dataclasses import dataclass, field

import psutil

from benchmarks.client import BenchmarkError
from benchmarks.consistency import disagreements
from benchmarks.ours import Ours
from benchmarks.scratch import scratch_byheart
from benchmarks.system import Server
from benchmarks.visitors import OverPython, OverStdio, Visitor, scratch_environment
from byheart.store.database import STORE_FILE
from byheart.wire.connect import read_card

DOORS: list[type[Visitor]] = [OverStdio] * 6 + [OverPython] * 2
PATIENCE_SECONDS = 120
MOST_EARLY_IN_A_ROW = 4  # a client gives up on a request under which eight daemons have died


@dataclass
class Ledger:
    """What one client was told is saved. No write here is harmless to repeat, so a double shows."""

    notes: dict[str, str] = field(default_factory=dict)
    versions: Counter[str] = field(default_factory=Counter)
    forgotten: set[str] = field(default_factory=set)
    writes: int = 0

    def write(self, visitor: Visitor, chance: random.Random) -> None:
        text = f"Deploy {chance.getrandbits(64):x} finished on host {chance.getrandbits(16)}"
        key, roll = next(reversed(self.notes), None), chance.random()
        if key is None or key in self.forgotten or roll < 0.7:
            # Events are never merged, so a request that is applied twice leaves two.
            key = visitor.call("remember", content=text, type="event")["id"]
            self.notes[key] = text
        elif roll < 0.9:
            visitor.call("update_memory", memory_id=key, content=text)
            self.notes[key] = text
        else:
            if visitor.call("forget", memory_id=key)["forgotten"] != [key]:
                raise BenchmarkError(f"forget denies that it found {key}")
            self.forgotten.add(key)
        self.versions[key] += 1
        self.writes += 1


def write_through_kills(byheart: Ours, server: Server, kills: int, seed: int = 0) -> list[Ledger]:
    """Raises the first error that a client saw."""
    over, ledgers = threading.Event(), [Ledger() for _ in DOORS]

    def keep_writing(number: int) -> None:
        visitor, chance = DOORS[number](byheart, server), random.Random(f"{seed} {number}")
        try:
            while not over.wait(chance.uniform(0, 0.02)):
                ledgers[number].write(visitor, chance)
        finally:
            visitor.leave()

    with scratch_environment(byheart, server), ThreadPoolExecutor(len(DOORS)) as pool:
        clients = [pool.submit(keep_writing, number) for number in range(len(DOORS))]
        try:
            _kill_repeatedly(server, kills, random.Random(seed), ledgers, clients)
        finally:
            over.set()
    for client in clients:
        client.result()
    return ledgers


def _kill_repeatedly(
    server: Server, kills: int, chance: random.Random, ledgers: list[Ledger], clients: list[Future[None]]
) -> None:
    """One kill in three falls on a daemon that is starting, and the others among all clients' writes."""
    last, early_in_a_row = None, 0
    for _ in range(kills):
        is_early = chance.random() < 1 / 3 and early_in_a_row < MOST_EARLY_IN_A_ROW
        early_in_a_row, before = early_in_a_row + 1 if is_early else 0, [each.writes for each in ledgers]
        deadline = time.monotonic() + PATIENCE_SECONDS
        while (card := read_card(str(server.store))) in (None, last) or not (
            is_early or all(each.writes > count + 1 for each, count in zip(ledgers, before, strict=True))
        ):
            if any(client.done() for client in clients):
                return
            if time.monotonic() > deadline:
                raise BenchmarkError("The clients are stuck.")
            time.sleep(0.005)
        time.sleep(chance.uniform(0, 0.5 if is_early else 0.1))
        assert card is not None
        with suppress(psutil.NoSuchProcess):
            psutil.Process(card["pid"]).kill()
        last = card


def losses(server: Server, ledgers: Sequence[Ledger]) -> list[str]:
    """How the store differs from what the clients were told."""
    told = {
        (key, text, "trashed" if key in each.forgotten else "live", each.versions[key])
        for each in ledgers
        for key, text in each.notes.items()
    }
    versions = "SELECT COUNT(*) FROM versions WHERE entity_id = id"
    with closing(sqlite3.connect(server.store / STORE_FILE)) as connection:
        held = set(connection.execute(f"SELECT id, content, state, ({versions}) FROM memories"))
    return [*(f"lost: {row}" for row in told - held), *(f"never acknowledged: {row}" for row in held - told)]


def main(argv: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=200)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args(argv)
    with scratch_byheart() as (byheart, server):
        ledgers = write_through_kills(byheart, server, options.kills, options.seed)
        byheart.run(server.store, "start")
        faults = [*losses(server, ledgers), *disagreements(byheart, server)]
    print(f"{options.kills} kills, {sum(each.writes for each in ledgers)} acknowledged writes, no error")
    print("\n".join(faults) or "Each is there exactly once, and the indexes agree with the text.")
    return bool(faults)


if __name__ == "__main__":
    sys.exit(main())
