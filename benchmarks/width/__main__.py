"""Time every feature through every door, at several sizes, and print the tables of docs/speed.md."""

import argparse
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from benchmarks.corpus import Corpus
from benchmarks.figures import markdown_table, number
from benchmarks.options import work_parser
from benchmarks.width.calls import EVERYDAY, NOT_TIMED, RECALL, TIMED_AS
from benchmarks.width.doors import NAMES, open_doors
from benchmarks.width.furnishing import Furnished
from benchmarks.width.inputs import Inputs
from benchmarks.width.jobs import JOBS, Took, run_job
from benchmarks.width.measuring import Times, cold_times, everyday_times, first_times
from byheart.core.operation import all_operations

PARTS = ("everyday", "cold", "jobs")
MOST_RECALLS = 3
COLD_ROUNDS = 3
SLOWEST_FIRSTS = 6


@dataclass
class Measured:
    size: int
    everyday: Times = field(default_factory=dict)
    first: dict[str, float] = field(default_factory=dict)
    cold: dict[str, float] = field(default_factory=dict)
    jobs: dict[str, Took] = field(default_factory=dict)


def unaccounted() -> set[str]:
    """The declared operations that this benchmark neither times nor gives a reason for."""
    timed = {each.operation for each in (*EVERYDAY, *JOBS)}
    return all_operations().keys() - timed - TIMED_AS.keys() - set(" ".join(NOT_TIMED.values()).split())


def measure(byheart: Furnished, options: argparse.Namespace) -> Measured:
    measured = Measured(byheart.size)
    calls, jobs = ([each for each in its if options.match in each.label] for its in (EVERYDAY, JOBS))
    with byheart.running() as (server, memory):
        new = Inputs(byheart, memory)
        if "everyday" in options.only:
            doors = open_doors(byheart, server, memory)
            measured.first = first_times([RECALL, *calls], doors["Python"], new)
            chosen = {name: doors[name] for name in options.doors}
            measured.everyday = everyday_times(calls, chosen, new, options.rounds)
        if "cold" in options.only:
            measured.cold = cold_times(byheart, server, new, COLD_ROUNDS)
        if "jobs" in options.only:
            measured.jobs = {job.label: run_job(job, new, server.store) for job in jobs}
    return measured


def joined(cells: Iterable[str]) -> str:
    return " / ".join(cells)


def everyday_table(runs: Sequence[Measured]) -> str:
    def share(times: dict[str, float], label: str) -> str:
        if label == RECALL.label:
            return number(times[label])
        ratio = times[label] / times[RECALL.label]
        return f"**{ratio:.1f}**" if ratio > MOST_RECALLS else f"{ratio:.1f}"

    doors = runs[0].everyday
    rows = [
        [
            f"{label}, ms" if label == RECALL.label else label,
            *(
                joined(share(run.everyday[door], label) for run in runs if label in doors[door])
                for door in doors
            ),
        ]
        for label in runs[0].first
    ]
    return markdown_table(["Call", *doors], rows)


def waits_table(labels: Iterable[str], by_size: dict[int, dict[str, float]]) -> str:
    rows = [[label, *(number(times[label]) for times in by_size.values())] for label in labels]
    return markdown_table(["Milliseconds", *(f"{size:,} notes" for size in by_size)], rows)


def jobs_table(runs: Sequence[Measured]) -> str:
    rows = [
        [
            label,
            joined(f"{run.jobs[label].seconds:.2f}" for run in runs),
            *(joined(f"{run.jobs[label][at]:,.0f}" for run in runs) for at in (1, 2)),
        ]
        for label in runs[0].jobs
    ]
    return markdown_table(["Job", "Seconds", "Slowest `recall`, ms", "Slowest `remember`, ms"], rows)


def tables(runs: Sequence[Measured]) -> Iterable[str]:
    sizes = f"at {joined(f'{run.size:,}' for run in runs)} notes"
    if first := runs[-1].first:
        yield f"### Everyday calls, in recalls, {sizes}"
        yield everyday_table(runs)
        yield "### The slowest first uses in a running daemon"
        slowest = sorted(first, key=first.__getitem__, reverse=True)[:SLOWEST_FIRSTS]
        yield waits_table(slowest, {run.size: run.first for run in runs})
    if runs[0].cold:
        yield "### From a stopped daemon"
        yield waits_table(runs[0].cold, {run.size: run.cold for run in runs})
    if runs[0].jobs:
        yield f"### Jobs, {sizes}"
        yield jobs_table(runs)
    if missed := unaccounted():
        yield f"Not accounted for: {', '.join(sorted(missed))}"


def main() -> None:
    parser = work_parser(__doc__)
    parser.add_argument("--data", type=Path, help="folder of evaluation sets, for the notes and queries")
    parser.add_argument("--sizes", nargs="+", type=int, default=[100, 10_000, 100_000])
    parser.add_argument("--rounds", type=int, default=7)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--doors", nargs="+", choices=NAMES, default=NAMES)
    parser.add_argument("--match", default="", help="only the calls and jobs whose label has this text")
    options = parser.parse_args()
    corpus = Corpus(options.data)
    runs = [measure(Furnished(options.work, corpus, size), options) for size in options.sizes]
    print(*tables(runs), sep="\n\n")


if __name__ == "__main__":
    main()
