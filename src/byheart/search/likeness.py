"""Finding the notes that say nearly what a new one says."""

import numpy as np

from byheart.core.app import App
from byheart.search.arrays import best
from byheart.search.arrears import Arrears
from byheart.search.filter import Filter
from byheart.search.finding import in_order
from byheart.search.indexes import index_of
from byheart.search.lineup import Lineup
from byheart.search.meaning import above, quantise
from byheart.search.outdating import CLOSE, replaces
from byheart.store.members import share_notes
from byheart.store.memory import Memory
from byheart.text.chunks import chunk_spans
from byheart.text.language import is_english

SIMILAR = 0.7
CHUNKS_LOOKED_AT = 50


class Likeness:
    """Made before the note is saved, so that the model runs while the disk is written."""

    def __init__(self, app: App, lineup: Lineup, text: str) -> None:
        opening = text[slice(*chunk_spans(text)[0])]
        self._app = app
        self._encoder = lineup.comparers(is_english(opening), index_of(app))[0]
        self._floor = lineup.floors[self._encoder].vector
        self._encoded = self._encoder.start(opening)
        self.started = {(self._encoder, opening): self._encoded}
        app.service(Arrears).make_findable(only=self._encoder)  # the notes before this one

    def similar_to(self, note: Memory, limit: int) -> list[Memory]:
        """Once it is saved: the notes around it that are very like it, or that it outdates. Nearest first."""
        index_of(self._app).catch_up()  # while the model runs
        vector, wanted = quantise(self._encoded.result().vector), Filter(projects={note.project_id, None})
        with index_of(self._app).near(self._encoder, vector, wanted) as index:
            slots = np.flatnonzero(index.slots.matching(wanted))
            closeness = above(index.space_of(self._encoder).similarities(vector, slots), self._floor)
            near = np.flatnonzero(closeness >= CLOSE)
            nearest: dict[str, float] = {}
            for at in near[best(closeness[near], CHUNKS_LOOKED_AT)].tolist():
                nearest.setdefault(index.slots.memory_ids[slots[at]], float(closeness[at]))
        nearest.pop(note.id, None)
        store = self._app.store
        return [
            each
            for each in in_order(self._app, list(nearest)[:limit])
            if nearest[each.id] >= SIMILAR or replaces(store, note, each, nearest[each.id])
            if share_notes(store, each.user, note.user)  # one end user's notes are never shown to another
        ]
