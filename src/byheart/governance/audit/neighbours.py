"""The pairs of notes that lie close in meaning, at a cost that grows as n log n."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from byheart.core.app import App
from byheart.search.arrays import Slots
from byheart.search.embedder import Embedder
from byheart.search.indexes import index_of
from byheart.search.meaning import above
from byheart.search.space import cosines

CLOSE = 0.3
NEAREST = 4
EXACT_UP_TO = 2000
LEAF = 800
TREES = 6


class Pair(NamedTuple):
    older: int  # places in the given ids
    newer: int
    closeness: float


def close_pairs(app: App, ids: Sequence[str]) -> list[Pair]:
    """Each note with its nearest few, closest first. A note with no vector yet is left out."""
    lineup = app.service(Embedder).lineup()
    if lineup is None or len(ids) < 2:
        return []
    with index_of(app).holding(ids, lineup.main) as index:
        space = index.space_of(lineup.main)
        slots = np.array([index.slots.of_memory.get(each, [-1])[0] for each in ids])
        places = np.flatnonzero((slots >= 0) & space.filled[slots])
        vectors = space.vectors[slots[places]]
    floor = lineup.floors[lineup.main].vector
    rows, columns, scores = nearest(vectors, floor + CLOSE * (1 - floor))
    closeness = above(scores, floor)
    return list(map(Pair, places[rows].tolist(), places[columns].tolist(), closeness.tolist()))


def nearest(vectors: NDArray[np.int8], least: float) -> tuple[Slots, Slots, NDArray[np.float32]]:
    """Compares all pairs within the leaves of several random trees. Each pair has its lower row first."""
    size, chance = len(vectors), np.random.default_rng(0)
    if size < 2:
        return np.zeros(0, np.intp), np.zeros(0, np.intp), np.zeros(0, np.float32)
    every = np.arange(size)
    leaves = (
        [every]
        if size <= EXACT_UP_TO
        else [leaf for _ in range(TREES) for leaf in _leaves(vectors, every, chance)]
    )
    found = [each for leaf in leaves for each in _nearest_within(vectors, leaf, least)]
    rows, columns, scores = map(np.concatenate, zip(*found, strict=True))
    # The best few of each row, over all the trees, and then each pair once.
    once = np.unique(rows * size + columns, return_index=True)[1]
    order = once[np.lexsort((-scores[once], rows[once]))]
    best = order[np.arange(len(order)) - np.searchsorted(rows[order], rows[order]) < NEAREST]
    lower, higher = np.minimum(rows, columns), np.maximum(rows, columns)
    kept = best[np.unique(lower[best] * size + higher[best], return_index=True)[1]]
    kept = kept[np.argsort(-scores[kept], kind="stable")]
    return lower[kept], higher[kept], scores[kept]


def _leaves(vectors: NDArray[np.int8], rows: Slots, chance: np.random.Generator) -> Iterator[Slots]:
    """Halves the rows along a direction in which a sample of them spreads widely."""
    if len(rows) <= LEAF:
        yield rows
        return
    sample = vectors[chance.choice(rows, 32, replace=False)].astype(np.float32)
    sample -= sample.mean(axis=0)
    direction = (sample @ sample[0]) @ sample
    scaled = (direction * 127 / max(np.abs(direction).max(), 1)).astype(np.int8)
    order = np.argpartition(cosines(vectors[rows], scaled[None])[:, 0], len(rows) // 2)
    for half in np.split(rows[order], [len(rows) // 2]):
        yield from _leaves(vectors, half, chance)


def _nearest_within(
    vectors: NDArray[np.int8], rows: Slots, least: float
) -> Iterator[tuple[Slots, Slots, NDArray[np.float32]]]:
    scores = cosines(vectors[rows], vectors[rows])
    np.fill_diagonal(scores, -1)
    places = np.arange(len(rows))
    for _ in range(NEAREST):
        best = scores.argmax(axis=1)
        top = scores[places, best]
        scores[places, best] = -1
        yield rows[top >= least], rows[best[top >= least]], top[top >= least]
