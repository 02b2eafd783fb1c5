"""Vectors that are being made for text just written. No write waits for them, and the next search does."""

import logging
from collections.abc import Collection, Mapping
from concurrent.futures import Future
from functools import partial

from byheart.core.app import App
from byheart.embedding.encoder import Encoded, Encoder
from byheart.search.chunks import Chunk, write_vectors
from byheart.search.indexes import index_of

Debt = tuple[Encoder, Chunk]
log = logging.getLogger(__name__)


class Arrears:
    """It needs no lock: paying twice does no harm, and a debt stays until its payment is committed."""

    def __init__(self, app: App) -> None:
        self._app = app
        self._owed: dict[Debt, Future[Encoded]] = {}

    def add(self, started: Mapping[Debt, Future[Encoded]]) -> None:
        self._owed.update(started)

    def pay(self, awaited: Collection[Encoder]) -> None:
        """Store and index what these models still owe."""
        due = {debt: future for debt, future in self._owed.copy().items() if debt[0] in awaited}
        if not due:
            return
        try:
            encoded = [(*debt, future.result()) for debt, future in due.items()]
            with self._app.store.transaction(durable=False):
                write_vectors(self._app.store, encoded)
                index_of(self._app).read_vectors_of({chunk.memory_id for _, chunk in due})
                self._app.store.after_commit(partial(self._strike, due))
        except Exception:  # a search must answer whatever the model or the disk does
            log.exception("Embedding failed, and is left to the background")
            self._strike(due)

    def _strike(self, paid: Collection[Debt]) -> None:
        for debt in paid:
            self._owed.pop(debt, None)
