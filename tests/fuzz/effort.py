"""Seeded and quick. `FUZZ=100 pytest tests/fuzz --timeout 0` tries 100 times as much, at random."""

import os

from hypothesis import HealthCheck, settings

TIMES = int(os.environ.get("FUZZ", "1"))


def examples(count, **more):
    return settings(
        max_examples=count * TIMES, derandomize=TIMES == 1, suppress_health_check=list(HealthCheck), **more
    )
