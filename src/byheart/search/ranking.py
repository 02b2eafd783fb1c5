"""Weighing the evidence on each candidate. docs/search.md says how the weights were fitted."""

import time
from typing import NamedTuple

import numpy as np

from byheart.core.app import App
from byheart.search.arrays import Scores
from byheart.search.candidates import Candidates, gather
from byheart.search.filter import Filter
from byheart.search.query import Query
from byheart.search.uses import Uses
from byheart.text.chunks import Span
from byheart.text.language import is_question

CANDIDATES = 40
_WEIGHTS = {
    "keywords": 2.8,
    "stand_ins": 6.5,
    "codes": 1.2,
    "date": 3.5,
    "reply": 2.2,
    "question": -0.8,
    "length": -0.6,
    "foreign": -4.8,
    "foreign_tokens": 16.0,
}
# An answer holds the details of its question, perhaps spread over neighbours. A phrase describes a note.
QUESTION_WEIGHTS = {"tokens": 12.0, "vector": 1.2, "context": 4.2, "subject": 2.0, "doubt": 0.0, **_WEIGHTS}
PHRASE_WEIGHTS = {"tokens": 7.0, "vector": 8.0, "context": 1.0, "subject": 1.0, "doubt": -1.4, **_WEIGHTS}
# Whether a note answers at all, by its own evidence. It is weak below a bar, which rises with the number of
# notes searched, since the best of many unrelated notes looks better than the best of few.
CONFIDENCE = {"tokens": 4.0, "vector": 11.3, "coverage": 7.7, "stand_ins": 9.6, "foreign": -1.4}
BAR_BY_NOTES = {1: 4.8, 300: 7.2, 10_000: 7.8}
WEAK_BEHIND_BEST = 6.0
PINNED, TIE_BREAK = 0.3, 0.02
HALF_SCORE_AT, SCORE_SPREAD = 6.0, 4.0
RECENCY_SECONDS = 30 * 86_400


class Ranked(NamedTuple):
    memory_id: str
    span: Span
    score: float
    weak: bool
    parts: dict[str, float]
    margin: float


def rank(app: App, query: Query, wanted: Filter, count: int, *, explain: bool = False) -> list[Ranked]:
    """The best chunk of each of the best memories."""
    found = gather(app, query, wanted, max(CANDIDATES, 2 * count))
    if found is None:
        return []
    recency, frequency = _recency_and_frequency(app, found)
    weights = QUESTION_WEIGHTS if is_question(query.text) else PHRASE_WEIGHTS
    confidence = np.sum([weight * found.signals[name] for name, weight in CONFIDENCE.items()], axis=0)
    bar = np.interp(np.log(found.field_size), np.log(list(BAR_BY_NOTES)), list(BAR_BY_NOTES.values()))
    signals = found.signals | {"doubt": (1 - np.tanh((confidence - bar) / 2)) / 2}
    parts = {name: weight * signals[name] for name, weight in weights.items()}
    parts |= {"pinned": found.pinned * np.float32(PINNED), "freshness": TIE_BREAK * (recency + frequency)}
    total = np.sum(list(parts.values()), axis=0)
    weak = (confidence < bar) | (total < total.max() - WEAK_BEHIND_BEST)
    scores = 1 / (1 + np.exp((HALF_SCORE_AT - total.astype(np.float64)) / SCORE_SPREAD))
    if app.settings.ranking == "recency":
        parts = {"relevance": 0.5 * scores, "recency": 0.3 * recency, "frequency": 0.2 * frequency}
        scores = np.sum(list(parts.values()), axis=0)
    ranked: dict[str, Ranked] = {}
    for at in np.lexsort((-found.stated_at, -scores)).tolist():
        if len(ranked) < count and (memory_id := found.memory_ids[at]) not in ranked:
            its_parts = {
                name: round(float(part[at]), 2) for name, part in parts.items() if explain and part[at]
            }
            start, stop = found.spans[at].tolist()
            ranked[memory_id] = Ranked(
                memory_id,
                (start, stop),
                float(scores[at]),
                bool(weak[at]),
                its_parts,
                float(confidence[at] - bar),
            )
    return list(ranked.values())


def _recency_and_frequency(app: App, found: Candidates) -> tuple[Scores, Scores]:
    """Each from 0 to 1."""
    uses = app.service(Uses)
    times = np.array([uses.of(each).times for each in found.memory_ids], np.float32)
    age = np.maximum(time.time() - found.stated_at, 0)
    return np.exp(-age / RECENCY_SECONDS).astype(np.float32), times / max(times.max(), 1)
