"""The index of a team store. It follows sharing too, and past a size leaves the look-up to the server."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import get_args

import numpy as np
from numpy.typing import NDArray

from byheart.core.app import App
from byheart.embedding.catalog import Model
from byheart.embedding.encoder import Encoded, Encoder
from byheart.search.arrays import Mask
from byheart.search.filter import Filter
from byheart.search.index import Index
from byheart.search.keywords import Words
from byheart.search.lookup import Lookup
from byheart.search.shelf import Shelf
from byheart.search.slots import SELECT
from byheart.search.space import Space
from byheart.store.database import Reader
from byheart.store.memory import Source, State

TOLERATED_RECENT_SLOTS = 20_000


class TeamIndex(Index):
    """While it has a `Lookup`, it holds only what changed lately and what awaits its vectors."""

    def __init__(self, app: App) -> None:
        self._limit = app.settings.team_index_limit
        self._lookup: Lookup | None = None
        self._followed: set[tuple[str, bool]] = set()
        super().__init__(app)

    def for_question(
        self, words: Words, encoded: Mapping[Encoder, Encoded], wanted: Filter, count: int
    ) -> AbstractContextManager[Shelf]:
        lookup = self._current_lookup()
        return nullcontext(lookup.for_question(words, encoded, wanted, count)) if lookup else self.current()

    def near(
        self, encoder: Encoder, vector: NDArray[np.int8], wanted: Filter
    ) -> AbstractContextManager[Shelf]:
        lookup = self._current_lookup()
        return nullcontext(lookup.near(encoder, vector, wanted)) if lookup else self.current()

    def holding(
        self, memory_ids: Collection[str], encoder: Encoder, *, and_nearest: Filter | None = None
    ) -> AbstractContextManager[Shelf]:
        lookup = self._current_lookup()
        return nullcontext(lookup.holding(memory_ids, encoder, and_nearest)) if lookup else self.current()

    def newest_ids(self, wanted: Filter, limit: int | None) -> list[str]:
        lookup = self._current_lookup()
        return lookup.newest_ids(wanted, limit) if lookup else super().newest_ids(wanted, limit)

    def admitted(self, ids: Iterable[str], wanted: Filter) -> list[str]:
        if lookup := self._current_lookup():
            return list(filter(set(lookup.newest_ids(wanted, None)).__contains__, ids))
        return super().admitted(ids, wanted)

    def count(self, wanted: Filter) -> int:
        lookup = self._current_lookup()
        return lookup.count(wanted) if lookup else super().count(wanted)

    def is_all_english(self) -> bool:
        return not self._current_lookup() and super().is_all_english()

    # Members choose their own models, so a model's vectors are read only once this member asks for them.
    def space_of(self, encoder: Encoder) -> Space:
        self._follow_model(encoder.model.key, english_only=False)
        return super().space_of(encoder)

    def lacking(self, models: Sequence[Model]) -> Mask:
        for place, model in enumerate(models):
            self._follow_model(model.key, english_only=place > 0)
        return super().lacking(models)

    def keep_spaces(self, models: Collection[str]) -> None:
        with self._turn:
            super().keep_spaces(models)
            self.models = {each for each in self.models or () if each in models}
            self._followed = {each for each in self._followed if each[0] in models}

    def _current_lookup(self) -> Lookup | None:
        with self.current():
            return self._lookup

    def _follow_model(self, model: str, *, english_only: bool) -> None:
        if (model, english_only) in self._followed:
            return
        with self._reading() as reader:
            if model not in (known := self.models or ()):
                self._read_vectors(reader, self.slots.of_memory, [model])
                self.models = {*known, model}
            if self._lookup:
                waiting = reader.rows("SELECT * FROM unembedded(?, ?)", [model, english_only])
                self.read(reader, [memory_id for (memory_id,) in waiting])
                self._backlog = len(self.slots)
        self._followed.add((model, english_only))

    @contextmanager
    def _reading(self) -> Iterator[Reader]:
        """If the reading is cut short, the index is rebuilt at its next use."""
        position, self._position, self._commits_seen = self._position, None, -1
        with self._store.snapshot() as reader:
            yield reader
        self._position = position

    def _read_all(self, reader: Reader) -> None:
        self.models, self._backlog = set(), 0
        self._followed = set()
        [(size, audiences)] = reader.rows("SELECT COUNT(*), audiences() FROM memories")
        self._audiences = set(audiences)
        self._lookup = Lookup(self._store, size) if size > self._limit else None
        if not self._lookup:
            self._add_chunks(reader.rows(f"{SELECT} ORDER BY c.id"))

    def _changed_since(self, reader: Reader, position: int) -> tuple[list[str], int]:
        """With the memories of each project that was shared or unshared since."""
        changed, _ = super()._changed_since(reader, position)
        [(position, audiences)] = reader.rows("SELECT end_of_changes(), audiences()")
        if lost := self._audiences - set(audiences):
            held = Filter(projects=lost, states=get_args(State), sources=get_args(Source))
            changed += self.slots.distinct_memories(self._first_slots(held))
        gained = reader.rows_in(
            "SELECT id FROM memories WHERE audience IN ({keys})", set(audiences) - self._audiences
        )
        changed += [memory_id for (memory_id,) in gained]
        self._position, self._audiences = None, set(audiences)
        if len(changed) > max(self._limit, TOLERATED_RECENT_SLOTS):  # too many to hold
            self.clear()
            self._read_all(reader)
            return [], position
        return list(dict.fromkeys(changed)), position

    def _is_overgrown(self) -> bool:
        if self._lookup:
            return len(self.slots) > self._backlog + min(self._lookup.size, TOLERATED_RECENT_SLOTS)
        return len(self.slots.of_memory) > self._limit or super()._is_overgrown()
