"""Vectors of text just written. No write waits for them to be made, and no search for them to be stored."""

import logging
from collections.abc import Mapping
from concurrent.futures import Future

from byheart.core.app import App
from byheart.embedding.encoder import Encoded, Encoder
from byheart.search.chunks import Chunk, Vectors, pack, write_vectors
from byheart.search.indexes import index_of

Debt = tuple[Encoder, Chunk]
log = logging.getLogger(__name__)


class Arrears:
    """It needs no lock: each step may run twice, and a debt leaves one stage only when the next has it."""

    def __init__(self, app: App) -> None:
        self._app = app
        self._started: dict[Debt, Future[Encoded]] = {}
        self._unstored: dict[tuple[str, int], Vectors] = {}

    def add(self, started: Mapping[Debt, Future[Encoded]]) -> None:
        self._started.update(started)

    def make_findable(self, only: Encoder | None = None) -> None:
        self._collect(only)
        if made := self._unstored.copy().values():
            index_of(self._app).add_vectors(made)

    def store(self) -> None:
        """Outside any transaction, whose rollback would take them along."""
        self._collect()
        if made := list(self._unstored.copy().values()):
            write_vectors(self._app.store, made)
            index_of(self._app).add_vectors(made)
            for each in made:
                self._unstored.pop((each.model, each.chunk_id), None)

    def token_bits(self, model: str) -> dict[int, bytes]:
        """Ask before asking the store, to which they may move at any moment."""
        return {each.chunk_id: each.bits for each in self._unstored.copy().values() if each.model == model}

    def _collect(self, only: Encoder | None = None) -> None:
        for (encoder, chunk), future in self._started.copy().items():
            if only in (None, encoder):
                if failure := future.exception():
                    log.warning("Embedding failed, and is left to the background", exc_info=failure)
                else:
                    self._unstored[encoder.model.key, chunk.id] = pack(encoder, chunk, future.result())
                self._started.pop((encoder, chunk), None)
