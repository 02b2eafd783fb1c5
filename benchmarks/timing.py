"""What the rows of the speed table share: loaded servers, unused queries and interleaved timing."""

import random
import statistics
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from itertools import islice
from typing import TypeVar

from benchmarks.client import BenchmarkError
from benchmarks.corpus import Corpus
from benchmarks.stores import loaded_store
from benchmarks.system import Server, System, scratch_server

Input = TypeVar("Input")
Samples = Mapping[str, Sequence[float]]

WARM_UP_CALLS = 3
# An ONNX thread pool spins for a while after its work, which would be charged to the next system.
PAUSE_SECONDS = 0.05


@dataclass
class Run:
    systems: Sequence[System]
    corpus: Corpus
    sizes: Sequence[int]
    largest: int
    rounds: int
    launches: int
    _unused_queries: Iterator[str] = field(init=False)

    def __post_init__(self) -> None:
        self._unused_queries = iter(self.corpus.queries)

    def queries(self, count: int) -> list[str]:
        """Queries that this run has not asked before, so that no cache can answer."""
        queries = list(islice(self._unused_queries, count))
        if len(queries) < count:
            raise BenchmarkError("The data folder has too few distinct queries. Lower --rounds.")
        return queries

    @contextmanager
    def server(self, system: System, size: int) -> Iterator[Server]:
        """A warmed-up server on a copy of the kept store."""
        with scratch_server(system, loaded_store(system, self.corpus, size)[0]) as server:
            if size in self.sizes:  # in the largest store, recombined sentences crowd the probe out
                server.await_meaning()
            for query in self.queries(WARM_UP_CALLS):
                server.recall(query)
            system.settle(server.store)
            yield server

    @contextmanager
    def servers(self, size: int) -> Iterator[dict[str, Server]]:
        with ExitStack() as stack:
            yield {system.title: stack.enter_context(self.server(system, size)) for system in self.systems}


def milliseconds_since(started: float) -> float:
    return (time.perf_counter() - started) * 1000


def interleaved(
    calls: Mapping[str, Callable[[Input], object]], inputs: Sequence[Input], pause: float = PAUSE_SECONDS
) -> Samples:
    """Give each input to every call, in a new order each time, and collect the milliseconds taken."""
    samples: dict[str, list[float]] = {name: [] for name in calls}
    chance = random.Random(0)
    for value in inputs:
        for name in chance.sample(list(calls), len(calls)):
            time.sleep(pause)
            started = time.perf_counter()
            calls[name](value)
            samples[name].append(milliseconds_since(started))
    return samples


def medians(samples: Samples) -> dict[str, float]:
    return {name: statistics.median(values) for name, values in samples.items()}


def slow_ends(samples: Samples) -> dict[str, float]:
    """The 95th percentiles."""
    return {
        name: statistics.quantiles(values, n=20, method="inclusive")[-1] for name, values in samples.items()
    }
