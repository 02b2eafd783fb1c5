"""The models that serve a search: the chosen one, and beside it one for English, unless it is that."""

from dataclasses import dataclass

from byheart.embedding.catalog import ENGLISH, Model, find
from byheart.embedding.encoder import Encoder
from byheart.errors import InvalidInput
from byheart.search.index import Index
from byheart.search.meaning import Floors


def models_for(chosen: Model) -> list[Model]:
    return [chosen] if chosen.languages == "english" else [chosen, ENGLISH]


def full_name(name: str) -> str:
    """One spelling for each model. An unknown name is left for loading to report."""
    try:
        return find(name).repo
    except InvalidInput:
        return name


@dataclass(frozen=True)
class Lineup:
    main: Encoder
    english: Encoder | None
    floors: dict[Encoder, Floors]

    def readers(self, is_english: bool = True) -> list[Encoder]:
        return [self.main, self.english] if self.english and is_english else [self.main]

    def comparers(self, is_english: bool, index: Index) -> list[Encoder]:
        """The readers that it takes to compare a text with every note, the slowest first."""
        readers = self.readers(is_english)
        return readers[1:] if len(readers) > 1 and index.is_all_english() else readers
