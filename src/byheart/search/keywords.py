"""The keyword side of a search: BM25, with stand-ins for words that a note says in another way."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from itertools import compress
from string import ascii_lowercase

import numpy as np
from numpy.typing import NDArray

from byheart.search.arrays import Mask, Scores, Slots
from byheart.search.chunks import hash_terms
from byheart.search.shelf import Shelf
from byheart.text.glossary import concepts_in
from byheart.text.terms import is_code, stem, terms_of

K1, B = 0.9, 0.5
MAX_TERMS = 128
MAX_CORRECTED = 3
_MAY_BE_TYPO = re.compile(r"(?<![a-z0-9])[a-z]{4,20}(?![a-z0-9])")
_COMMIT = re.compile(r"\b[0-9a-f]{40,64}\b")
SHORT_COMMITS = range(7, 13)
# Rarity is reckoned as if so many more notes existed, so that a nearly empty store scores like a full one.
UNSEEN_NOTES = 30


@dataclass(frozen=True)
class Words:
    """A question's terms, and the glossary's concepts with the positions of the terms that spell each."""

    terms: list[str]
    concepts: dict[str, list[int]]
    suspects: list[str]  # terms that may be typos
    shortenings: list[str]  # of commit hashes, as notes often give them

    @classmethod
    def of(cls, text: str, is_a_word: Callable[[str], bool]) -> "Words":
        terms = list(dict.fromkeys(terms_of(text)))[:MAX_TERMS]
        position = {term: at for at, term in enumerate(terms)}
        spelled = list(dict(concepts_in(text)).items())[:MAX_TERMS]
        concepts = {name: [position[unit] for unit in units if unit in position] for name, units in spelled}
        long_words = list(dict.fromkeys(_MAY_BE_TYPO.findall(text.lower())))[:MAX_TERMS]
        suspects = [stem(word) for word in long_words if not is_a_word(word)]
        commits = _COMMIT.findall(text)[:MAX_CORRECTED]
        return cls(terms, concepts, suspects, [each[:size] for each in commits for size in SHORT_COMMITS])


@dataclass(frozen=True)
class KeywordSignals:
    keywords: Scores
    coverage: Scores  # the share of the question's words, by rarity, that the chunk holds
    stand_ins: Scores  # translations, abbreviations and corrected typos, where the word itself is absent
    codes: Scores  # error codes, paths and identifiers
    context: Scores  # the words that it lacks and its neighbours hold
    subject: Scores  # the question names its subject


class KeywordMatch:
    """Every posting of a question's words within the field."""

    def __init__(self, index: Shelf, words: Words, mask: Mask, field: Slots) -> None:
        self._table, self._words, self._field = index.slots, words, field
        self._hashes = hash_terms([*words.terms, *words.concepts])
        self._hashes += _corrections(index, words.suspects, self._hashes) + hash_terms(words.shortenings)
        which, slots, counts = index.postings.find(self._hashes)
        inside = mask[slots]
        self._which, self._slots, counts = which[inside], slots[inside], counts[inside].astype(np.float32)
        notes = index.field_size(len(field)) + UNSEEN_NOTES
        holders = index.chunks_with(self._hashes, np.bincount(self._which, minlength=len(self._hashes)))
        rarity = np.log(notes / (holders + 0.5)) / np.log(notes)
        self._rarity = rarity.astype(np.float32)
        self._total = max(float(rarity[: len(words.terms)].sum()), 0.1)
        length = self._table.length[self._slots] / np.float32(max(self._table.mean_length, 1))
        self._weights = self._rarity[self._which] * counts * (K1 + 1) / (counts + K1 * (1 - B + B * length))

    def rough(self) -> Scores:
        """A score for each slot of the field, good enough to choose candidates."""
        share = np.full(len(self._hashes), 0.4 / self._total, np.float32)
        share[: len(self._words.terms)] = 1 / self._total
        totals = np.bincount(self._slots, self._weights * share[self._which], len(self._table))
        return totals[self._field].astype(np.float32)

    def signals(self, slots: Slots, neighbours: NDArray[np.intp]) -> KeywordSignals:
        """`neighbours` has a row of slots for each of `slots`."""
        weights = self._weights_in(np.column_stack([slots, neighbours]))
        count, scale = len(self._words.terms), np.float32(self._total**-0.5)
        own, literal = weights[:, :, 0], weights[:count, :, 0]
        for at, spelling in enumerate(self._words.concepts.values(), count):
            own[at] *= ~literal[spelling].all(axis=0) if spelling else 1
        named = self._table.subject_terms[slots, :, None] == self._hashes[:count]
        return KeywordSignals(
            keywords=literal.sum(axis=0) * scale,
            coverage=self._rarity[:count] @ (literal > 0) / np.float32(self._total),
            stand_ins=own[count:].sum(axis=0) * scale,
            codes=literal[[at for at, term in enumerate(self._words.terms) if is_code(term)]].sum(axis=0),
            context=(weights[:count].max(axis=2) - literal).sum(axis=0) / np.float32(self._total),
            subject=named.any(axis=2).all(axis=1).astype(np.float32),
        )

    def _weights_in(self, slots: NDArray[np.intp]) -> NDArray[np.float32]:
        """Of each term in each of these slots."""
        column_of = np.zeros(len(self._table), np.int32)
        column_of[slots.ravel()] = np.arange(1, slots.size + 1)
        columns = column_of[self._slots]
        wanted = np.flatnonzero(columns)
        weights = np.zeros((len(self._hashes), slots.size + 1), np.float32)
        weights[self._which[wanted], columns[wanted]] = self._weights[wanted]
        return weights[:, column_of[slots]]


def _corrections(index: Shelf, suspects: list[str], asked: list[int]) -> list[int]:
    """The known terms that are one slip away from a word that no note has."""
    if not suspects:
        return []
    typos = list(compress(suspects, ~index.postings.has(hash_terms(suspects))))[:MAX_CORRECTED]
    guesses = hash_terms(slip for typo in typos for slip in _slips(typo))
    return sorted(set(compress(guesses, index.postings.has(guesses).tolist())) - set(asked))


def _slips(word: str) -> list[str]:
    """A letter dropped, swapped or added after the first. Short words differ by a changed one too often."""
    slips = []
    for at in range(1, len(word) + 1):
        head, tail = word[:at], word[at:]
        slips += [head + tail[1:], head + tail[1:2] + tail[:1] + tail[2:]]
        slips += [head + letter + tail for letter in ascii_lowercase]
        if len(word) > 5:
            slips += [head + letter + tail[1:] for letter in ascii_lowercase]
    return slips
