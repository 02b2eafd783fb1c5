"""The index in memory. It follows the change log, so no writer has to tell it anything."""

import threading
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager

import numpy as np
from numpy.typing import NDArray

from byheart.core.app import App
from byheart.embedding.catalog import Model
from byheart.embedding.encoder import Encoded, Encoder
from byheart.search.arrays import Mask, Slots, best, with_room
from byheart.search.chunks import Vectors
from byheart.search.filter import Filter
from byheart.search.keywords import Words
from byheart.search.shelf import VECTORS, Shelf
from byheart.search.slots import SELECT
from byheart.store.changes import changed_since, last_position
from byheart.store.database import Reader
from byheart.store.memory import MEMORIES

TOLERATED_DEAD_SLOTS = 5_000


class Index(Shelf):
    def __init__(self, app: App) -> None:
        super().__init__()
        self._store = app.store
        self._turn = threading.RLock()
        self._commits_seen = -1
        self.rebuild()

    def rebuild(self) -> None:
        """Read everything again: needed only when the store changed behind the change log's back."""
        with self._turn, self._store.snapshot() as reader:
            self._position: int | None = None
            self._commits_seen = -1
            self.clear()
            self._read_all(reader)
            self._position = last_position(reader)

    @contextmanager
    def current(self) -> Iterator["Index"]:
        """The index, holding every committed change, for this thread alone."""
        with self._turn:
            self.catch_up()
            yield self

    def catch_up(self) -> None:
        with self._turn:
            if (commits := self._store.commits) != self._commits_seen:
                self._read_changes()
                self._commits_seen = commits

    # Each of these three gives a shelf that holds at least what it names. This one holds everything.
    def for_question(
        self, words: Words, encoded: Mapping[Encoder, Encoded], wanted: Filter, count: int
    ) -> AbstractContextManager[Shelf]:
        return self.current()

    def near(
        self, encoder: Encoder, vector: NDArray[np.int8], wanted: Filter
    ) -> AbstractContextManager[Shelf]:
        return self.current()

    def holding(
        self, memory_ids: Collection[str], encoder: Encoder, *, and_nearest: Filter | None = None
    ) -> AbstractContextManager[Shelf]:
        return self.current()

    def newest_ids(self, wanted: Filter, limit: int | None) -> list[str]:
        with self.current():
            slots = self._first_slots(wanted)
            order = best(self.slots.stated_at[slots], len(slots) if limit is None else limit)
            return [self.slots.memory_ids[slot] for slot in slots[order].tolist()]

    def admitted(self, ids: Iterable[str], wanted: Filter) -> list[str]:
        with self.current():
            inside, slots_of = self.slots.matching(wanted), self.slots.of_memory
            return [each for each in ids if each in slots_of and inside[slots_of[each][0]]]

    def count(self, wanted: Filter) -> int:
        with self.current():
            return len(self._first_slots(wanted))

    def is_all_english(self) -> bool:
        with self.current():
            return self.slots.is_all_english()

    def lacking(self, models: Sequence[Model]) -> Mask:
        """The slots that lack a vector of the first model or, for English text, of the one beside it."""
        size = len(self.slots)
        lacking = np.zeros(size, np.bool_)
        for model, needs in zip(
            models, (self.slots.alive, self.slots.alive & self.slots.english), strict=False
        ):
            space = self._spaces.get(model.key)
            lacking |= needs[:size] & ~with_room(space.filled, size)[:size] if space else needs[:size]
        return lacking

    def keep_spaces(self, models: Collection[str]) -> None:
        with self._turn:
            self._spaces = {model: space for model, space in self._spaces.items() if model in models}

    def add_vectors(self, made: Collection[Vectors]) -> None:
        """Vectors are derived, so the change log does not announce them."""
        with self.current():
            slots = np.array(
                [slot for each in made for slot in self.slots.of_memory.get(each.memory_id, ())], np.intp
            )
            held = set(self.slots.chunk[slots].tolist())
            self._add_vectors(
                [each[:4] for each in made if each.chunk_id in held and self._follows(each.model)], slots
            )

    def _follows(self, model: str) -> bool:
        return self.models is None or model in self.models

    def _first_slots(self, wanted: Filter) -> Slots:
        return np.flatnonzero(self.slots.matching(wanted) & self.slots.first[: len(self.slots)])

    def _read_all(self, reader: Reader) -> None:
        self._add_chunks(reader.rows(f"{SELECT} ORDER BY c.id"))
        self._add_vectors(reader.rows(VECTORS), np.arange(len(self.slots)))

    def _changed_since(self, reader: Reader, position: int) -> tuple[list[str], int]:
        return changed_since(reader, MEMORIES.name, position)

    def _is_overgrown(self) -> bool:
        return len(self.slots) > 2 * int(self.slots.alive.sum()) + TOLERATED_DEAD_SLOTS

    def _read_changes(self) -> None:
        if self._position is None:  # the last attempt was cut short
            self.rebuild()
            return
        with self._store.snapshot() as reader:
            changed, position = self._changed_since(reader, self._position)
            if changed:
                self._position = None
                self.read(reader, changed)
            self._position = position
        if changed and self._is_overgrown():
            self.rebuild()
