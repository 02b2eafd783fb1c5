"""A question, prepared once for every search that it drives."""

from dataclasses import dataclass

from byheart.core.app import App
from byheart.embedding.encoder import Encoded, Encoder
from byheart.search.embedder import Embedder
from byheart.search.indexes import index_of
from byheart.search.keywords import Words
from byheart.search.lineup import Lineup, start_encoding
from byheart.text.language import is_english


@dataclass(frozen=True)
class Query:
    text: str
    words: Words
    is_english: bool
    lineup: Lineup | None  # None while there is no model
    encoded: dict[Encoder, Encoded]

    @classmethod
    def of(cls, app: App, text: str) -> "Query":
        lineup, english = app.service(Embedder).lineup(), is_english(text)
        encoders = lineup.readers(english) if lineup else []
        if len(encoders) > 1 and index_of(app).is_all_english():
            encoders = encoders[1:]
        encodings = [(encoder, start_encoding(encoder, [text], query=True)) for encoder in encoders]
        # A word that the model's vocabulary holds whole is no typo.
        words = Words.of(text, lambda word: bool(encoders) and encoders[-1].count_tokens(word) == 1)
        return cls(text, words, english, lineup, {encoder: each.result()[0] for encoder, each in encodings})
