"""The rows of the speed table on which byheart is set beside the peers."""

import statistics
import time
from collections.abc import Iterator
from typing import NamedTuple

from benchmarks.client import compact
from benchmarks.figures import Figure
from benchmarks.stores import loaded_store
from benchmarks.system import System, scratch_server
from benchmarks.timing import WARM_UP_CALLS, Run, interleaved, medians, milliseconds_since, slow_ends

CALL_TARGETS = {1_000: 2, 10_000: 3}
CLIENTS = 4
SAMPLED_REPLIES = 15


def recall(run: Run) -> Iterator[Figure]:
    for size in run.sizes:
        with run.servers(size) as servers:
            calls = {title: server.recall for title, server in servers.items()}
            samples = interleaved(calls, run.queries(run.rounds))
        yield Figure(f"Recall at {size:,}, median", "ms", medians(samples), CALL_TARGETS.get(size))
        yield Figure(f"Recall at {size:,}, 95th percentile", "ms", slow_ends(samples), CALL_TARGETS.get(size))


def remember(run: Run) -> Iterator[Figure]:
    notes = run.corpus.unstored_notes()
    for size in run.sizes:
        with run.servers(size) as servers:
            calls = {title: server.remember for title, server in servers.items()}
            interleaved(calls, notes[:WARM_UP_CALLS])
            samples = interleaved(calls, notes[WARM_UP_CALLS:][: run.rounds // 2])
        yield Figure(f"Remember at {size:,}, median", "ms", medians(samples), CALL_TARGETS.get(size))


def bursts(run: Run) -> Iterator[Figure]:
    """Each system alone, with no pause, so that work left for after a reply is paid for too."""
    size, queries, notes = run.sizes[0], run.queries(run.rounds), run.corpus.unstored_notes()[: run.rounds]
    recalls: dict[str, float] = {}
    writes: dict[str, float] = {}
    for system in run.systems:
        with run.server(system, size) as server:
            recalls |= medians(interleaved({system.title: server.recall}, queries, pause=0))
            writes |= medians(interleaved({system.title: server.remember}, notes, pause=0))
    yield Figure(f"Recall at {size:,} with no pause, median", "ms", recalls)
    yield Figure(f"Remember at {size:,} with no pause, median", "ms", writes)


class Launch(NamedTuple):
    first_answer: float
    further_handshake: float
    further_answer: float
    megabytes_alone: float
    megabytes_together: float


def launch(run: Run) -> Iterator[Figure]:
    trials = [
        {system.title: _launch_clients(run, system) for system in run.systems} for _ in range(run.launches)
    ]

    def values(measure: str) -> dict[str, float]:
        return medians({title: [getattr(trial[title], measure) for trial in trials] for title in trials[0]})

    yield Figure("First client, launch to an answer by meaning", "ms", values("first_answer"), 1)
    yield Figure("Further client, handshake and tool list", "ms", values("further_handshake"), 2)
    yield Figure("Further client, launch to first answer", "ms", values("further_answer"), 10)
    yield Figure("Resident memory, one client", "MB", values("megabytes_alone"))
    yield Figure("Resident memory, four clients", "MB", values("megabytes_together"), 2.5)


def _launch_clients(run: Run, system: System) -> Launch:
    with scratch_server(system, loaded_store(system, run.corpus, run.sizes[0])[0]) as server:
        started = time.perf_counter()
        server.await_meaning()
        first_answer = milliseconds_since(started)
        system.settle(server.store)
        alone = server.resident_megabytes()
        handshakes, answers = [], []
        for query in run.queries(CLIENTS - 1):
            started = time.perf_counter()
            client = server.launch()
            handshakes.append(milliseconds_since(started))
            system.recall(client, query, 5)
            answers.append(milliseconds_since(started))
        together = server.resident_megabytes()
    return Launch(first_answer, statistics.median(handshakes), statistics.median(answers), alone, together)


def bulk(run: Run) -> Iterator[Figure]:
    """Read from the kept stores: `python -m benchmarks.stores --again` times the loads anew."""
    size = run.sizes[-1]
    loads = {system.title: loaded_store(system, run.corpus, size)[1] for system in run.systems}
    label = f"Loading {size:,} notes"
    yield Figure(label, "s", {title: load.wall_seconds for title, load in loads.items()}, 5)
    yield Figure(f"{label}, CPU time", "s", {title: load.cpu_seconds for title, load in loads.items()})
    disk = {title: load.disk_bytes / size for title, load in loads.items()}
    yield Figure(f"Disk per memory at {size:,}", "bytes", disk)


def context(run: Run) -> Iterator[Figure]:
    queries = run.queries(SAMPLED_REPLIES)
    with run.servers(run.sizes[0]) as servers:
        tools = {title: float(len(compact(server.client.tools))) for title, server in servers.items()}
        replies = {
            title: [len(server.recall(query).encode()) for query in queries]
            for title, server in servers.items()
        }
    yield Figure("Tool list", "bytes", tools, at_most=9_000)
    yield Figure("Reply to a recall of five, median", "bytes", medians(replies))
