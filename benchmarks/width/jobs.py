"""The jobs: how long each takes, and how long it keeps another client's `recall` and `remember` waiting."""

import shutil
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

from benchmarks.timing import milliseconds_since
from benchmarks.width.calls import Arguments
from benchmarks.width.inputs import Inputs
from byheart import Byheart

IMPORTED = 200
PROBE_PAUSE_SECONDS = 0.1


class Job(NamedTuple):
    operation: str
    variant: str = ""
    arguments: Callable[[Inputs, Path], Arguments] = lambda new, folder: {}

    @property
    def label(self) -> str:
        return f"`{self.operation}` {self.variant}".strip()


class Took(NamedTuple):
    seconds: float
    slowest_recall: float  # these two in milliseconds
    slowest_remember: float


def _new_notes(new: Inputs, folder: Path) -> Arguments:
    path = folder / "new.md"
    path.write_text("".join(f"- {new.title()}\n" for _ in range(IMPORTED)), encoding="utf-8")
    return {"path": str(path)}


def _unread_code(new: Inputs, folder: Path) -> Arguments:
    return {"action": "build", "project": str(shutil.copytree(new.project, folder / "copy"))}


# In this order: each of the later ones needs, or is slowed by, what an earlier one leaves.
JOBS = [
    Job("audit"),
    Job("health", "(doctor)"),
    Job("readme", "generate", lambda new, folder: {"action": "generate"}),
    Job("graph", "build", _unread_code),
    Job("graph", "stats", lambda new, folder: {"action": "stats"}),
    Job("graph", "export", lambda new, folder: {"action": "export"}),
    Job("memory_network", "whole"),
    Job("export_file", "", lambda new, folder: {"path": str(folder / "all.json"), "scope": "everywhere"}),
    Job("import_file", "that export, all known", lambda new, folder: {"path": str(folder / "all.json")}),
    Job("backup_create"),
    Job(
        "forget", "purge, with one backup", lambda new, folder: {"memory_id": new.added_note(), "purge": True}
    ),
    Job(
        "merge_projects",
        "a hundredth of the notes",
        lambda new, folder: {"source": "scripts", "into": "site"},
    ),
    Job("sync_init", "", lambda new, folder: {"place": str(folder / "remote")}),
    Job("sync", "after that"),
    Job("import_file", f"{IMPORTED} new notes", _new_notes),
    Job(
        "remember_many",
        f"{IMPORTED} notes",
        lambda new, folder: {"notes": [{"content": new.title()} for _ in range(IMPORTED)]},
    ),
]


def run_job(job: Job, new: Inputs, home: Path) -> Took:
    arguments, has_ended = job.arguments(new, home.parent), threading.Event()

    def waits(call: Callable[[Byheart], object]) -> Iterator[float]:
        with Byheart(new.project, home=home) as other:
            while True:
                started = time.perf_counter()
                call(other)
                yield milliseconds_since(started)
                if has_ended.wait(PROBE_PAUSE_SECONDS):
                    return

    probes = (lambda other: other.recall(new.query()), lambda other: other.remember(new.title()))
    with ThreadPoolExecutor(len(probes)) as threads:
        slowest = [threads.submit(max, waits(probe)) for probe in probes]
        started = time.perf_counter()
        try:
            new.memory.call(job.operation, **arguments)
            seconds = time.perf_counter() - started
        finally:
            has_ended.set()
        return Took(seconds, *(each.result() for each in slowest))
