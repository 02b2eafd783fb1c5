"""Measures speed and cost on copies of the loaded stores, with calls interleaved across systems."""

import time
from collections.abc import Sequence
from dataclasses import asdict

from benchmarks import compared_rows, own_rows, results
from benchmarks.corpus import Corpus
from benchmarks.figures import Figure, speed_table
from benchmarks.options import comparison_parser, installed
from benchmarks.ours import Ours
from benchmarks.stores import SIZES
from benchmarks.timing import Run

COMPARED_ROWS = {
    "recall": compared_rows.recall,
    "remember": compared_rows.remember,
    "bursts": compared_rows.bursts,
    "launch": compared_rows.launch,
    "bulk": compared_rows.bulk,
    "context": compared_rows.context,
}
OWN_ROWS = {
    "overhead": own_rows.overhead,
    "scale": own_rows.scale,
    "command": own_rows.command,
    "encoder": own_rows.encoder,
    "busy": own_rows.busy,
}
ROWS = [*COMPARED_ROWS, *OWN_ROWS]


def measure(run: Run, row: str) -> list[Figure]:
    if row in COMPARED_ROWS:
        return list(COMPARED_ROWS[row](run))
    return [
        figure for system in run.systems if isinstance(system, Ours) for figure in OWN_ROWS[row](run, system)
    ]


def main(arguments: Sequence[str] | None = None) -> None:
    parser = comparison_parser(__doc__)
    parser.add_argument("--rows", nargs="+", choices=ROWS, default=ROWS)
    parser.add_argument("--sizes", nargs="+", type=int, default=SIZES, help="memories in the compared stores")
    parser.add_argument("--largest", type=int, default=100_000, help="memories in the store of row `scale`")
    parser.add_argument("--rounds", type=int, default=80, help="recalls per system; other rows use half")
    parser.add_argument("--launches", type=int, default=3, help="times that four clients are launched")
    options = parser.parse_args(arguments)
    if options.rounds < 4 or options.launches < 1:
        parser.error("--rounds must be 4 or more, and --launches 1 or more")
    corpus, systems = Corpus(options.data), installed(options.systems, options.work)
    run = Run(systems, corpus, sorted(options.sizes), options.largest, options.rounds, options.launches)
    figures: list[Figure] = []
    for row in options.rows:
        started = time.perf_counter()
        if measured := measure(run, row):
            # A row is replaced whole, so that every ratio comes from one run.
            results.add(options.work, "speed", {row: [asdict(figure) for figure in measured]})
            print(f"Measured {row} in {time.perf_counter() - started:.0f} s", flush=True)
        figures += measured
    print(speed_table(figures))


if __name__ == "__main__":
    main()
