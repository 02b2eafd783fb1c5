"""Timing the everyday calls on one store, warm and from a stopped daemon."""

import random
import time
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from statistics import median

from benchmarks.system import Server
from benchmarks.timing import medians, milliseconds_since
from benchmarks.width.calls import RECALL, Everyday
from benchmarks.width.doors import Door, offers
from benchmarks.width.furnishing import Furnished
from benchmarks.width.inputs import Inputs
from benchmarks.width.terminal import first_screen

CALLS_A_RECALL = 6
Times = dict[str, dict[str, float]]  # milliseconds, by door and label


def everyday_times(calls: Sequence[Everyday], doors: Mapping[str, Door], new: Inputs, rounds: int) -> Times:
    """Each round has every call and several recalls in a new order, so reads follow writes as in use."""
    times = {}
    for name, door in doors.items():
        offered = [each for each in calls if offers(name, each.operation)]
        offered += [RECALL] * (len(offered) // CALLS_A_RECALL + 1)
        samples, chance = defaultdict(list), random.Random(0)
        # A process is slow to start and steady, so the commands get fewer rounds.
        for _ in range(rounds // 3 + 1 if name == "Command" else rounds):
            for call in chance.sample(offered, len(offered)):
                samples[call.label].append(timed(partial(door, call.operation, call.arguments(new))))
            new.put_back()
        times[name] = medians(samples)
    return times


def first_times(calls: Sequence[Everyday], door: Door, new: Inputs) -> dict[str, float]:
    """Each call's first use in a daemon, which may import, start or count something."""
    times = {call.label: timed(partial(door, call.operation, call.arguments(new))) for call in calls}
    new.put_back()
    return times


def cold_times(byheart: Furnished, server: Server, new: Inputs, rounds: int) -> dict[str, float]:
    """From a stopped daemon to the end of a command, or to the terminal browser's first screen."""

    def command(*arguments: str) -> float:
        return timed(lambda: byheart.run(server.store, *arguments))

    def after_stop(measure: Callable[[], float]) -> float:
        server.stop()
        return measure()

    screen = partial(first_screen, byheart, server.store)
    measures = {
        "`recall`": lambda: command("recall", "--", new.query()),
        "`remember`": lambda: command("remember", "--", new.title()),
        "`status` read": lambda: command("work"),
        "The terminal browser's first screen": screen,
    }
    times = {name: median(after_stop(each) for _ in range(rounds)) for name, each in measures.items()}
    byheart.settle(server.store)
    return times | {"… with the daemon running": median(screen() for _ in range(rounds))}


def timed(call: Callable[[], object]) -> float:
    started = time.perf_counter()
    call()
    return milliseconds_since(started)
