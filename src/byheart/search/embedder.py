"""Keeping vectors up with the text: loading models, filling in what is missing, and switching models."""

import logging
import os
import threading
import time
from collections.abc import Mapping, Sequence
from concurrent.futures import Future
from itertools import repeat

import numpy as np

from byheart.core.app import App, guarded
from byheart.embedding.apart import pull_apart
from byheart.embedding.catalog import DEFAULT, Model, find
from byheart.embedding.encoder import Encoded, Encoder
from byheart.embedding.pull import is_ready
from byheart.errors import ByheartError, InvalidInput
from byheart.search.arrears import Arrears
from byheart.search.chunks import Chunk, Vectors, delete_vectors_except, pack, read_chunks, write_vectors
from byheart.search.indexes import index_of
from byheart.search.lineup import Lineup, full_name, models_for
from byheart.search.meaning import measure_floors
from byheart.store.database import batched

IN_USE = "model"
INLINE_CHUNKS = 64
BATCH_CHUNKS = 128
LOAD_SECONDS = 10
LULL_SECONDS = 0.02
RETRY_SECONDS = 300
THREADS = max(2, min(4, (os.cpu_count() or 1) // 2))
log = logging.getLogger(__name__)


class Embedder:
    """One thread works towards the wanted model; searches use the lineup whose vectors are complete."""

    def __init__(self, app: App) -> None:
        self._app = app
        self.wanted = full_name(app.settings.model)
        self._in_use: str = app.store.meta(IN_USE) or ""
        self._encoders: dict[str, Encoder] = {}
        self._lineup: Lineup | None = None
        self._arrears = app.service(Arrears)
        self._download = ""
        self.problem = ""
        self._retry_at = 0.0
        self._loaded_or_absent = threading.Event()
        self._has_work = threading.Event()
        app.store.on_news.append(self.wake)
        threading.Thread(target=self._work, daemon=True).start()

    def lineup(self) -> Lineup | None:
        """For a search, which must find by meaning what was just written."""
        self._arrears.make_findable()
        return self.loaded()

    def loaded(self) -> Lineup | None:
        """Waits a moment for a model that is on disk, and never for a download."""
        self._loaded_or_absent.wait(LOAD_SECONDS)
        return self._lineup

    def close(self) -> None:
        self._arrears.store()

    @property
    def model_name(self) -> str:
        return self._lineup.main.model.name if self._lineup else self.wanted

    @property
    def is_ready(self) -> bool:
        lineup = self._lineup
        return lineup is not None and len(lineup.readers()) == len(models_for(lineup.main.model))

    @property
    def is_settled(self) -> bool:
        """The wanted model is in use, or cannot be had."""
        return bool(self.problem) or (self.is_ready and self._in_use == self.wanted)

    def wake(self) -> None:
        """There may be new text to embed."""
        self._has_work.set()

    def want(self, model: Model | None = None) -> None:
        """Switch to a model, or try again for the wanted one."""
        self.wanted = model.repo if model else self.wanted
        self._retry_at, self.problem = 0.0, ""
        self._has_work.set()

    def pending(self) -> int:
        """How many memories lack a vector of the wanted model."""
        self._arrears.make_findable()
        try:
            models = models_for(find(self.wanted))
        except InvalidInput:
            models = models_for(self._lineup.main.model if self._lineup else DEFAULT)
        with index_of(self._app).current() as index:
            return len(index.slots.distinct_memories(np.flatnonzero(index.lacking(models))))

    def caveat(self) -> str:
        """Why a search may miss what it would find by meaning."""
        if self._lineup is None:
            reason = self.problem or self._download or "The model is loading."
            return f"Keyword search only, until the model is ready. {reason}"
        self._arrears.make_findable()
        with index_of(self._app).current() as index:
            behind = index.lacking([self._lineup.main.model]).any()
        return "Some notes are still being embedded, and are found by keywords only." if behind else ""

    def embed_soon(
        self, memory_ids: Sequence[str], started: Mapping[tuple[Encoder, str], Future[Encoded]] | None = None
    ) -> None:
        """Within a write, so that the next call finds it by meaning. `started` is work in hand, by text."""
        lineup = self.loaded()
        if lineup is None or len(memory_ids) > INLINE_CHUNKS:
            return
        chunks = read_chunks(self._app.store, "memory_id", memory_ids)[:INLINE_CHUNKS]

        def start() -> None:
            in_hand = started or {}
            self._arrears.add(
                {
                    (encoder, chunk): in_hand.get((encoder, chunk.text)) or encoder.start(chunk.text)
                    for chunk in chunks
                    for encoder in lineup.readers(chunk.english)
                }
            )
            if self._app.store.member:  # teammates and the server can search only what is stored
                guarded(self._arrears.store)

        self._app.store.after_commit(start)  # before it, they would take the commit's core

    def _work(self) -> None:
        while not self._app.closing.is_set():
            self._has_work.clear()
            try:
                self._advance()
            except Exception as error:
                if self._app.closing.is_set():
                    return
                self.problem = str(error)
                log.warning("Embedding is held up: %s", error, exc_info=not isinstance(error, ByheartError))
                self._retry_at = time.monotonic() + RETRY_SECONDS
            self._download = ""
            self._loaded_or_absent.set()
            self._has_work.wait(RETRY_SECONDS if self.problem else None)
            time.sleep(LULL_SECONDS)  # the reply to the write that woke us goes first

    def _advance(self) -> None:
        if not self._loaded_or_absent.is_set():
            self._lineup = self._load_in_use()
            self._loaded_or_absent.set()
        if self._lineup:
            self._fill(self._lineup)
        wanted = self.wanted
        if self.is_ready and wanted == self._in_use:
            self.problem = ""
            return
        if time.monotonic() < self._retry_at:
            return
        coming = self._fetch(find(wanted))
        if self._lineup:
            self._fill(coming, while_wanted=wanted)
        if wanted == self.wanted:
            self._adopt(coming)
        self.problem = ""
        self._has_work.set()

    def _load_in_use(self) -> Lineup | None:
        try:
            return self._load(find(self._in_use or self.wanted))
        except ByheartError as error:
            log.warning("%s", error)
            return None

    def _fetch(self, chosen: Model) -> Lineup:
        def report(label: str, done: int, total: int) -> None:
            self._download = f"{label}: {done / max(total, 1):.0%}."

        model_dir = self._app.settings.model_dir
        for model in models_for(chosen):
            if not is_ready(model, model_dir):
                report(f"Downloading {model.name}", 0, 1)
                pull_apart(model, model_dir, report)
            if self._lineup is None:  # the main model alone is far better than none
                self._adopt(self._load(chosen))
        return self._load(chosen)

    def _load(self, chosen: Model) -> Lineup:
        model_dir = self._app.settings.model_dir
        present = [model for model in models_for(chosen) if model == chosen or is_ready(model, model_dir)]
        for model in present:
            self._encoders[model.key] = self._encoders.get(model.key) or Encoder(model, model_dir)
        main, *english = (self._encoders[model.key] for model in present)
        return Lineup(
            main, english[0] if english else None, {each: measure_floors(each) for each in (main, *english)}
        )

    def _adopt(self, lineup: Lineup) -> None:
        model = lineup.main.model
        keys = [each.key for each in models_for(model)]
        self._arrears.store()
        with self._app.store.transaction():
            self._app.store.set_meta(IN_USE, model.repo)
            self._lineup, self._in_use = lineup, model.repo
            delete_vectors_except(self._app.store, keys)
        self._encoders = {key: encoder for key, encoder in self._encoders.items() if key in keys}
        index_of(self._app).keep_spaces(keys)

    def _fill(self, lineup: Lineup, while_wanted: str | None = None) -> None:
        self._arrears.store()
        index = index_of(self._app)
        with index.current():
            lacking = np.flatnonzero(index.lacking([each.model for each in lineup.readers()]))
            newest_first = index.slots.chunk[lacking[::-1]].tolist()
        for chunk_ids in batched(newest_first, BATCH_CHUNKS):
            if self._app.closing.is_set() or while_wanted not in (None, self.wanted):
                return
            chunks = read_chunks(self._app.store, "id", chunk_ids)
            made = _encode(lineup, chunks)
            write_vectors(self._app.store, made)
            index.add_vectors(made)
            self._arrears.store()


def _encode(lineup: Lineup, chunks: list[Chunk]) -> list[Vectors]:
    """On threads of its own, so that no question queues behind it."""
    made: list[Vectors] = []
    for encoder in lineup.readers():
        its = [chunk for chunk in chunks if encoder in lineup.readers(chunk.english)]
        made += map(
            pack, repeat(encoder), its, encoder.encode([chunk.text for chunk in its], threads=THREADS)
        )
    return made


def warm_up(app: App) -> None:
    app.service(Embedder)
    index_of(app)
