"""Runs a prepared model: one vector for each text, and one for each of its tokens."""

import contextlib
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from byheart.embedding.catalog import Model
from byheart.embedding.layout import GRAPH, MANIFEST, WORDS, folder_of, is_whole
from byheart.embedding.runtime import open_session, release_freed_memory
from byheart.embedding.tokenizer import load_tokenizer
from byheart.embedding.words import WordTable
from byheart.errors import Unavailable

_OUTPUTS = ["vector", "tokens"]
_helpers = ThreadPoolExecutor(4, "encoder")


@dataclass(frozen=True, slots=True, eq=False)
class Encoded:
    """`vector` and the rows of `tokens` have unit length. Special and prefix tokens are left out."""

    vector: NDArray[np.float32]
    tokens: NDArray[np.float32]
    token_ids: NDArray[np.int32]


class Encoder:
    """A loaded model. Any number of threads may use it at once, and it runs outside the GIL."""

    def __init__(self, model: Model, model_dir: Path) -> None:
        folder = folder_of(model, model_dir)
        self._words = _open_checked(model, folder)
        self.model = model
        self._tokenizer = load_tokenizer(folder / model.vocabulary)
        self._session = open_session(folder / GRAPH)
        self.dimensions = self._words.width
        self._query_opening = [self._tokenizer.start, *self._ids(model.query_prefix)]
        self._passage_opening = [self._tokenizer.start, *self._ids(model.passage_prefix)]
        release_freed_memory()

    def encode(self, texts: Sequence[str], *, query: bool = False, threads: int = 1) -> list[Encoded]:
        """One result for each text, which is cut at the model's window. `threads` share out the texts."""
        if threads == 1 or len(texts) < 2:
            return [self._prepare(text, query)() for text in texts]
        with ThreadPoolExecutor(threads) as pool:
            return list(pool.map(lambda text: self._prepare(text, query)(), texts))

    def start(self, text: str, *, query: bool = False) -> "Future[Encoded]":
        """On another thread, which then needs the GIL only to begin and to end, so the caller can work on."""
        try:
            return _helpers.submit(self._prepare(text, query))
        except Exception as error:  # noqa: BLE001  (whoever asks for the result gets it)
            failed: Future[Encoded] = Future()
            failed.set_exception(error)
            return failed

    def count_tokens(self, text: str) -> int:
        """The tokens of the whole text, even past the window, without special or prefix tokens."""
        return len(self._ids(text))

    def _ids(self, text: str) -> list[int]:
        return self._tokenizer.ids(text.lower() if self.model.lowercase else text)

    def _prepare(self, text: str, query: bool) -> Callable[[], Encoded]:
        opening = self._query_opening if query else self._passage_opening
        kept = self._ids(text)[: self.model.window - len(opening) - 1]
        ids = np.array([*opening, *kept, self._tokenizer.end], dtype=np.int32)
        words, own = self._words.look_up(ids), slice(len(opening), -1)

        def run() -> Encoded:
            vector, tokens = self._session.run(_OUTPUTS, {"words": words})
            return Encoded(vector[0], tokens[0, own], ids[own])

        return run


def _open_checked(model: Model, folder: Path) -> WordTable:
    """Checks the files and opens the word table, which is too large to read through at every start."""
    if is_whole(folder):
        if is_whole(folder, read=(GRAPH, model.vocabulary)):
            with contextlib.suppress(ValueError):
                return WordTable(folder / WORDS)
        # Without its manifest the model no longer counts as ready, so whoever looks next pulls it again.
        with contextlib.suppress(OSError):
            (folder / MANIFEST).unlink()
    state = "damaged" if folder.exists() else "not there yet"
    name = f'"{model.repo}"' if model.is_local else model.name
    raise Unavailable(
        f"The model {model.name} in {folder.parent} is {state}. Run `byheart model pull {name}`."
    )
