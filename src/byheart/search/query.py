"""A question, prepared once for every search that it drives."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from byheart.core.app import App
from byheart.embedding.encoder import Encoded, Encoder
from byheart.search.embedder import Embedder
from byheart.search.indexes import index_of
from byheart.search.keywords import Words
from byheart.search.lineup import Lineup
from byheart.text.language import is_english


class Readings(Mapping[Encoder, Encoded]):
    """A question as each model reads it. The slowest runs beside the search, until the search needs it."""

    def __init__(self, encoders: Sequence[Encoder], text: str) -> None:
        self._encoders, self._text = encoders, text
        self._started = {encoder: encoder.start(text, query=True) for encoder in encoders[:1]}
        self._read: dict[Encoder, Encoded] = {}

    def __getitem__(self, encoder: Encoder) -> Encoded:
        if encoder in self._started:
            return self._started[encoder].result()
        if encoder not in self._read:
            [self._read[encoder]] = encoder.encode([self._text], query=True)
        return self._read[encoder]

    def __iter__(self) -> Iterator[Encoder]:
        return iter(self._encoders)

    def __len__(self) -> int:
        return len(self._encoders)


@dataclass(frozen=True)
class Query:
    text: str
    words: Words
    is_english: bool
    lineup: Lineup | None  # None while there is no model
    encoded: Readings
    period: tuple[float, float] | None  # of the days that it names

    @classmethod
    def of(cls, app: App, text: str, period: tuple[float, float] | None = None) -> "Query":
        lineup, english = app.service(Embedder).lineup(), is_english(text)
        encoders = lineup.comparers(english, index_of(app)) if lineup else []
        encoded = Readings(encoders, text)
        # A word that the model's vocabulary holds whole is no typo.
        words = Words.of(text, lambda word: bool(encoders) and encoders[-1].count_tokens(word) == 1)
        return cls(text, words, english, lineup, encoded, period)
