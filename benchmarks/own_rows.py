"""The rows of the speed table that concern byheart alone."""

import json
import re
import statistics
import subprocess
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from benchmarks.client import BenchmarkError, compact
from benchmarks.figures import OURS, Figure
from benchmarks.ours import Ours
from benchmarks.system import Server
from benchmarks.timing import Run, interleaved, medians, slow_ends

CORE_TOOLS = {"remember", "recall", "update_memory", "forget", "auto_save"}
CJK = re.compile("[\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]")
FILTERS: dict[str, dict[str, object]] = {
    "no filter": {},
    "one tag in twenty": {"tags": ["topic-7"]},
    "scope and date": {"scope": "project", "after": "2020-01-01"},
}
RECALLS_BETWEEN_CHECKS = 10


def overhead(run: Run, ours: Ours) -> Iterator[Figure]:
    with run.server(ours, run.sizes[0]) as server:
        tools = [tool for tool in server.client.tools if tool["name"] in CORE_TOOLS]
        replies = [server.recall(query) for query in run.queries(run.rounds)]
    texts = [memory["content"] for reply in replies for memory in json.loads(reply)["memories"]]
    beyond_text = len("".join(replies).encode()) - len("".join(texts).encode())
    yield Figure("Tool list, the five memory tools", "bytes", {OURS: len(compact(tools))}, at_most=4_500)
    yield Figure("Reply per memory beyond its text", "bytes", {OURS: beyond_text / len(texts)}, at_most=120)


def scale(run: Run, ours: Ours) -> Iterator[Figure]:
    def recall(server: Server, filters: dict[str, object], query: str) -> None:
        if not ours.ids(server.client.call("recall", query=query, **filters)):
            empty.append(query)

    with run.server(ours, run.sizes[-1]) as usual, run.server(ours, run.largest) as large:
        for name, filters in FILTERS.items():
            empty: list[str] = []
            calls = {"usual": partial(recall, usual, filters), "large": partial(recall, large, filters)}
            times = medians(interleaved(calls, run.queries(run.rounds // 2)))
            if len(empty) > run.rounds // 2:
                raise BenchmarkError(f"Most recalls with {name} found nothing, so their time means nothing.")
            label = f"Recall at {run.largest:,}, {name}, median"
            yield Figure(label, "ms", {OURS: times["large"]}, at_most=3 * times["usual"])


def command(run: Run, ours: Ours) -> Iterator[Figure]:
    with run.server(ours, run.sizes[0]) as server:
        environment, others = ours.environment(server.store), iter(run.queries(run.rounds // 2))
        calls: dict[str, Callable[[str], object]] = {
            "command": lambda query: ours.run(server.store, "recall", "--", query),
            "python": lambda _: subprocess.run([sys.executable, "-c", "pass"], env=environment, check=True),
            "recall": lambda _: server.recall(next(others)),
        }
        times = medians(interleaved(calls, run.queries(run.rounds // 2)))
    allowed = 4 * times["python"] + times["recall"]
    yield Figure("`byheart recall` as a whole process", "ms", {OURS: times["command"]}, at_most=allowed)


def encoder(run: Run, ours: Ours) -> Iterator[Figure]:
    from byheart.embedding.catalog import DEFAULT
    from byheart.embedding.encoder import Encoder

    # The English model runs beside this one, and so adds nothing to the floor.
    multilingual = Encoder(DEFAULT, ours.model_dir)

    def encode(query: str) -> None:
        multilingual.encode([query], query=True)

    encode("warm up")
    for size in run.sizes:
        with run.server(ours, size) as server:
            times = medians(
                interleaved({"encode": encode, "recall": server.recall}, run.queries(run.rounds // 2))
            )
        share = 100 * times["encode"] / times["recall"]
        yield Figure(f"The encoder's share of a recall at {size:,}", "%", {OURS: share}, at_least=50)


def busy(run: Run, ours: Ours) -> Iterator[Figure]:
    """Time recalls while a bulk load is saved and then embedded."""
    stored, added = run.sizes[0], run.sizes[-1]
    notes = run.corpus.notes(stored + added)[stored:]
    samples: list[float] = []
    with run.server(ours, stored) as server, ThreadPoolExecutor(1) as background:
        saving = background.submit(ours.submit, server, notes)
        while not saving.done() or (len(samples) < run.rounds and ours.status(server.store)["pending"]):
            samples += interleaved({OURS: server.recall}, run.queries(RECALLS_BETWEEN_CHECKS))[OURS]
        saving.result()
    label = f"Recall while {added:,} notes load"
    yield Figure(f"{label}, median", "ms", {OURS: statistics.median(samples)})
    yield Figure(f"{label}, 95th percentile", "ms", slow_ends({OURS: samples}))
    yield Figure(f"{label}, slowest", "ms", {OURS: max(samples)})
