"""How often each memory was recalled. Counts are local, unlogged, and saved late to keep recall quick."""

import heapq
import threading
import time
from collections.abc import Iterable
from typing import NamedTuple

from byheart.core.app import App, guarded

SAVE_AFTER_SECONDS = 30


class Use(NamedTuple):
    times: int = 0
    at: float = 0


class Uses:
    def __init__(self, app: App) -> None:
        self._store = app.store
        self._uses = {row[0]: Use(*row[1:]) for row in app.store.query("SELECT * FROM memory_uses")}
        self._unsaved: set[str] = set()
        self._turn = threading.Lock()

    def of(self, memory_id: str) -> Use:
        return self._uses.get(memory_id) or Use()

    def most_used(self, limit: int | None = None) -> list[str]:
        with self._turn:
            return heapq.nlargest(limit or len(self._uses), self._uses, key=self._uses.__getitem__)

    def record(self, memory_ids: Iterable[str]) -> None:
        with self._turn:
            was_saved = not self._unsaved
            for memory_id in memory_ids:
                self._uses[memory_id] = Use(self.of(memory_id).times + 1, time.time())
                self._unsaved.add(memory_id)
            if was_saved and self._unsaved:
                timer = threading.Timer(SAVE_AFTER_SECONDS, guarded, [self.save])
                timer.daemon = True
                timer.start()

    def save(self) -> None:
        with self._turn:
            unsaved, self._unsaved = self._unsaved, set()
        if unsaved:
            self._store.execute_many(
                "INSERT INTO memory_uses SELECT id, ?, ? FROM memories WHERE id = ?"
                " ON CONFLICT (memory_id) DO UPDATE SET uses = excluded.uses, used_at = excluded.used_at",
                [(*self._uses[memory_id], memory_id) for memory_id in unsaved],
            )

    close = save
