"""Thirty clients come and go at mixed work, while the daemon's memory, threads, files and WAL are watched."""

import argparse
import json
import random
import subprocess
import sys
import threading
import time
from collections import deque
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from statistics import median
from typing import NamedTuple

import psutil

from benchmarks.consistency import disagreements
from benchmarks.corpus import Corpus
from benchmarks.ours import Ours
from benchmarks.scratch import scratch_byheart
from benchmarks.system import Server
from benchmarks.visitors import OverHttp, OverPython, OverStdio, Visitor, scratch_environment

DOORS: list[type[Visitor]] = [OverStdio, OverStdio, OverStdio, OverPython, OverHttp]
SAMPLES = 60
CODE = "def deploy():\n    return check_{0}()\n\n\ndef check_{0}():\n    return True\n"


class Sample(NamedTuple):
    megabytes: float
    threads: float
    files: float
    wal_megabytes: float


# How far the last quarter of a run may lie above the second. The store itself grows meanwhile.
TOLERATED_GROWTH = Sample(megabytes=25, threads=8, files=12, wal_megabytes=8)


@dataclass(frozen=True)
class Pace:
    seconds: float = 1800
    clients: int = 30
    between_calls: float = 5
    calls_a_visit: int = 12


@dataclass
class Soaked:
    visits: int
    calls: int
    samples: list[Sample]

    def quarter(self, number: int) -> Sample:
        size = len(self.samples) / 4
        some = self.samples[int((number - 1) * size) : int(number * size)]
        return Sample(*map(median, zip(*some, strict=True)))

    def grown(self) -> list[str]:
        rows = zip(Sample._fields, self.quarter(2), self.quarter(4), TOLERATED_GROWTH, strict=True)
        return [
            f"{name} grew from {early:.0f} to {late:.0f}"
            for name, early, late, tolerated in rows
            if late - early > tolerated
        ]


class Work:
    """What one client does, by chance. It changes only the notes that it wrote."""

    def __init__(self, byheart: Ours, server: Server, corpus: Corpus, number: int) -> None:
        self._byheart, self._server, self._queries = byheart, server, corpus.queries
        self._number, self.chance = number, random.Random(number)
        self._texts = [note.content for note in corpus.unstored_notes()]
        self._own: deque[str] = deque()

    def step(self, visitor: Visitor) -> None:
        weights = {self._recall: 40, self._remember: 20, self._change: 15, self._track: 8}
        weights |= {self._hook: 8, self._command: 3, self._trace: 3, self._review: 3}
        [job] = self.chance.choices(list(weights), list(weights.values()))
        job(visitor)

    def _text(self) -> str:
        return f"{self.chance.choice(self._texts)} (build {self.chance.getrandbits(40)})"

    def _recall(self, visitor: Visitor) -> None:
        visitor.call("recall", query=self.chance.choice(self._queries))

    def _remember(self, visitor: Visitor) -> None:
        self._own.append(visitor.call("remember", content=self._text(), tags=[f"by-{self._number}"])["id"])

    def _change(self, visitor: Visitor) -> None:
        if len(self._own) > 10:
            visitor.call("forget", memory_id=self._own.popleft(), purge=self.chance.random() < 0.02)
        elif self._own:
            visitor.call("update_memory", memory_id=self.chance.choice(self._own), content=self._text())

    def _track(self, visitor: Visitor) -> None:
        visitor.call("status", current_task=self._text()[:100])
        visitor.call("track", action="list")

    def _trace(self, visitor: Visitor) -> None:
        module = self._byheart.project / f"client_{self._number}.py"
        module.write_text(CODE.format(self.chance.getrandbits(20)), encoding="utf-8")
        visitor.call("graph", action="stats")

    def _review(self, visitor: Visitor) -> None:
        visitor.call("review", action="audit" if self.chance.random() < 0.1 else "overview")

    def _command(self, visitor: Visitor) -> None:
        self._byheart.run(self._server.store, "recall", "--", self.chance.choice(self._queries))

    def _hook(self, visitor: Visitor) -> None:
        event = {
            "session_id": f"{self._number}-{self.chance.getrandbits(4)}",
            "cwd": str(self._byheart.project),
            "prompt": self.chance.choice(self._queries),
        }
        kind = self.chance.choice(["session-start", "prompt", "prompt", "stop"])
        command = [*self._byheart.program, "hook", kind, "--client", "claude-code"]
        subprocess.run(command, input=json.dumps(event).encode(), stdout=subprocess.DEVNULL, check=True)


def soak(byheart: Ours, server: Server, pace: Pace) -> Soaked:
    """Raises the first error that a client saw. The daemon must be running, and stay the same one."""
    over, corpus = threading.Event(), Corpus()
    daemon = psutil.Process(byheart.status(server.store)["pid"])

    def come_and_go(number: int) -> tuple[int, int]:
        work, visits, calls = Work(byheart, server, corpus, number), 0, 0
        while not over.wait(work.chance.uniform(0, pace.between_calls)):
            visitor, visits = DOORS[number % len(DOORS)](byheart, server), visits + 1
            try:
                for _ in range(work.chance.randint(1, 2 * pace.calls_a_visit)):
                    if over.wait(work.chance.uniform(0, 2 * pace.between_calls)):
                        break
                    work.step(visitor)
                    calls += 1
            finally:
                visitor.leave(abruptly=work.chance.random() < 0.5)
        return visits, calls

    samples = []
    with scratch_environment(byheart, server), ThreadPoolExecutor(pace.clients) as pool:
        clients = [pool.submit(come_and_go, number) for number in range(pace.clients)]
        try:
            while len(samples) < SAMPLES and not any(client.done() for client in clients):
                time.sleep(pace.seconds / SAMPLES)
                samples.append(measure(daemon, server))
        finally:
            over.set()
    visits, calls = map(sum, zip(*(client.result() for client in clients), strict=True))
    return Soaked(visits, calls, samples)


def measure(daemon: psutil.Process, server: Server) -> Sample:
    return Sample(
        megabytes=daemon.memory_info().rss / 1e6,
        threads=daemon.num_threads(),
        files=daemon.num_handles() if sys.platform == "win32" else daemon.num_fds(),
        wal_megabytes=(server.store / "byheart.db-wal").stat().st_size / 1e6,
    )


def idle_cpu_seconds(daemon: psutil.Process, seconds: float) -> float:
    before = sum(daemon.cpu_times()[:2])
    time.sleep(seconds)
    return float(sum(daemon.cpu_times()[:2]) - before)


def _row(label: str, sample: Sample) -> str:
    return f"| {label} | {sample[0]:.0f} | {sample[1]:.0f} | {sample[2]:.0f} | {sample[3]:.1f} |"


def main(argv: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=float, default=30)
    parser.add_argument("--notes", type=int, default=1000, help="in the store at the start")
    options = parser.parse_args(argv)
    with scratch_byheart(Corpus().notes(options.notes)) as (byheart, server):
        daemon = psutil.Process(byheart.status(server.store)["pid"])
        before = measure(daemon, server)
        soaked = soak(byheart, server, Pace(seconds=60 * options.minutes))
        notes = byheart.status(server.store)["memories"]
        print(f"{soaked.visits} visits, {soaked.calls} calls, no error, {notes} notes at the end\n")
        print("| Median | Memory, MB | Threads | Open files | WAL, MB |\n|---|---|---|---|---|")
        print(_row("Before", before))
        for number in range(1, 5):
            print(_row(f"Quarter {number}", soaked.quarter(number)), flush=True)
        time.sleep(40)  # use counts are saved half a minute after the last recall
        idle = idle_cpu_seconds(daemon, 60)
        print(_row("Afterwards", measure(daemon, server)))
        print(f"\nIdle, with one assistant connected: {idle:.2f} s of CPU in 60 s")
        faults = [*soaked.grown(), *disagreements(byheart, server)]
    print("\n".join(faults) or "Growth is within its bounds, and the indexes agree with the text.")
    return bool(faults)


if __name__ == "__main__":
    sys.exit(main())
