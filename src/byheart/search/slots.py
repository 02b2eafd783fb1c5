"""One numbered slot for each chunk, holding what filters ask about."""

import json
import time
from collections import defaultdict
from collections.abc import Collection, Sequence

import numpy as np

from byheart.search.arrays import Mask, Slots, with_room
from byheart.search.chunks import SUBJECT_TERMS, TERM_HASH
from byheart.search.filter import Filter
from byheart.store.database import Row

FACETS = (
    *("project_id", "state", "source", "pinned", "type", "subject"),
    *("application", "agent", "user", "conversation"),
)
KEPT_VIEWS = 32
CASELESS = ("type", "subject", "application", "agent")
SELECT = (
    "SELECT c.id, c.memory_id, c.terms, c.subject_terms, c.english, c.asks, c.start, c.stop, "
    "m.tags, m.stated_at, m.expires_at, "
    + ", ".join(f'm."{name}"' for name in FACETS)
    + " FROM chunks c JOIN memories m ON m.id = c.memory_id"
)


class SlotTable:
    """Slots are only added: when a memory changes, its old slots are marked dead."""

    def __init__(self) -> None:
        self.memory_ids: list[str] = []
        self.of_memory: dict[str, list[int]] = {}
        self.chunk = np.zeros(0, np.int64)
        self.english = np.zeros(0, np.bool_)
        self.alive = np.zeros(0, np.bool_)
        self.first = np.zeros(0, np.bool_)  # of its memory
        self.asks = np.zeros(0, np.bool_)
        self.span = np.zeros((0, 2), np.int32)
        self.subject_terms = np.zeros((0, SUBJECT_TERMS), np.uint32)
        self.mean_length = 0.0
        self.length = np.zeros(0, np.float32)
        self.stated_at = np.zeros(0, np.float64)
        self.expires_at = np.zeros(0, np.float64)
        self.facets = {name: np.zeros(0, np.int32) for name in FACETS}
        self._codes: dict[object, int] = {}
        self._tagged: defaultdict[str, list[int]] = defaultdict(list)
        self._views: dict[object, Mask] = {}
        self._views_start = self._views_end = 0.0

    def __len__(self) -> int:
        return len(self.memory_ids)

    def add(self, rows: Sequence[Row]) -> range:
        """Rows of SELECT."""
        added = range(len(self), len(self) + len(rows))
        (
            chunks,
            memory_ids,
            terms,
            subjects,
            english,
            asks,
            starts,
            stops,
            tags,
            stated_at,
            expires_at,
            *facets,
        ) = zip(*rows, strict=True)
        columns = {
            "chunk": chunks,
            "english": english,
            "asks": asks,
            "span": list(zip(starts, stops, strict=True)),
            "first": [start == 0 for start in starts],
            "subject_terms": np.frombuffer(b"".join(subjects), TERM_HASH).reshape(-1, SUBJECT_TERMS),
            "alive": True,
            "length": [len(each) // 4 for each in terms],
            "stated_at": stated_at,
            "expires_at": [np.inf if each is None else each for each in expires_at],
        }
        for name, values in columns.items():
            setattr(self, name, column := with_room(getattr(self, name), added.stop))
            column[added.start : added.stop] = values
        for name, values in zip(FACETS, facets, strict=True):
            codes = {
                each: self._codes.setdefault(_folded(name, each), len(self._codes)) for each in set(values)
            }
            self.facets[name] = with_room(self.facets[name], added.stop)
            self.facets[name][added.start : added.stop] = [codes[each] for each in values]
        parsed = {each: json.loads(each) for each in set(tags)}
        for slot, memory_id, its_tags in zip(added, memory_ids, tags, strict=True):
            self.of_memory.setdefault(memory_id, []).append(slot)
            for tag in parsed[its_tags]:
                self._tagged[tag.casefold()].append(slot)
        self.memory_ids += memory_ids
        self._views_end = 0
        self.mean_length += float((self.length[added.start : added.stop] - self.mean_length).sum()) / len(
            self
        )
        return added

    def remove(self, memory_id: str) -> None:
        if slots := self.of_memory.pop(memory_id, None):
            self.alive[slots] = False
            self._views_end = 0

    def matching(self, wanted: Filter) -> Mask:
        size = len(self)
        mask = self._in_view(wanted)
        for name in FACETS[3:]:
            if (value := getattr(wanted, name)) is not None:
                mask &= self._having(name, [value])
        for group in [[tag] for tag in wanted.tags] if wanted.all_tags else [list(wanted.tags)]:
            if group:
                mask &= self._tagged_with_any(group)
        if wanted.after is not None:
            mask &= self.stated_at[:size] >= wanted.after
        if wanted.before is not None:
            mask &= self.stated_at[:size] < wanted.before
        return mask

    def is_all_english(self) -> bool:
        return not (self.alive[: len(self)] & ~self.english[: len(self)]).any()

    def is_pinned(self, slots: Slots) -> Mask:
        pinned: Mask = self.facets["pinned"][slots] == self._codes.get(1, -1)
        return pinned

    def distinct_memories(self, slots: Slots, limit: int | None = None) -> list[str]:
        ids: dict[str, None] = {}
        for slot in slots:
            if len(ids) == limit:
                break
            ids[self.memory_ids[slot]] = None
        return list(ids)

    def _in_view(self, wanted: Filter) -> Mask:
        """The part of a filter that most calls share, kept until a slot changes or expires."""
        if (
            (now := time.time()) >= self._views_end
            or now < self._views_start
            or len(self._views) > KEPT_VIEWS
        ):
            expires_at = self.expires_at[: len(self)]
            self._views, self._views_start = {}, now
            self._views_end = float(expires_at.min(where=expires_at > now, initial=np.inf))
        projects = None if wanted.projects is None else frozenset(wanted.projects)
        key = (projects, tuple(wanted.states), tuple(wanted.sources))
        if key not in self._views:
            is_expired = self.expires_at[: len(self)] <= now
            in_state = self._having("state", wanted.states)
            mask = in_state | is_expired if "trashed" in wanted.states else in_state & ~is_expired
            mask &= self.alive[: len(self)] & self._having("source", wanted.sources)
            self._views[key] = mask if projects is None else mask & self._having("project_id", projects)
        return self._views[key].copy()

    def _having(self, facet: str, values: Collection[object]) -> Mask:
        mask = np.zeros(len(self), np.bool_)
        for value in values:
            if (code := self._codes.get(_folded(facet, value))) is not None:
                mask |= self.facets[facet][: len(self)] == code
        return mask

    def _tagged_with_any(self, tags: Sequence[str]) -> Mask:
        mask = np.zeros(len(self), np.bool_)
        for tag in tags:
            mask[self._tagged.get(tag.casefold(), [])] = True
        return mask


def _folded(facet: str, value: object) -> object:
    return value.casefold() if facet in CASELESS and isinstance(value, str) else value
