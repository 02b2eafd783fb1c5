"""Searching for a prompt, which is seldom one tidy question."""

import re

import numpy as np

from byheart.core.call import Call
from byheart.hooks.selecting import SURE_SCORE, found, passage_of
from byheart.search.filter import Filter
from byheart.search.finding import count
from byheart.search.hit import Hit
from byheart.search.query import Query
from byheart.text.prose import is_machine_line, sentences_of, without_blocks
from byheart.text.size import shorten
from byheart.text.terms import terms_of

END_CHARACTERS = 4000  # a request stands before or after what was pasted
QUERY_TOKENS = 128
CANDIDATES = 3
MOST_SENTENCES = 3
MANY_NOTES = 3000  # each search takes longer, so only one sentence is tried
MOST_NAMES = 4
SENTENCE_TERMS = 4
BEHIND_BEST = 0.1
# Nobody asked, so "not weak" is not enough, least of all for the best of many notes.
NOTES = (10, 250)
LEAST_SCORE = (0.3, 0.61)
LEAST_SCORE_OF_PART = (0.5, 0.7)
# A note that only just reaches the least score must make up for it with evidence of its own.
MARGIN_WEIGHT = 0.06
WORTH_OVER_SCORE = 1.23
# Such as ImagePullBackOff, apply_credit_note, TS2532, ECONNRESET or settings.py.
_NAME = re.compile(
    r"\b(?=[A-Za-z])(?:\w*(?:[a-z][A-Z]|[A-Za-z]_|[A-Za-z]-?\d{3})\w+|[A-Z]{7,}|[\w-]{3,}\.[a-z]{2,4})\b",
    re.ASCII,
)
_GOES_ON = frozenset(
    terms_of(
        "yes yeah ok okay sure no thanks thank please go ahead on continue proceed fix try again retry now "
        "next "
        "good great fine looks undo stop wait hi hello 好的 可以 继续 谢谢 是的 对 行 嗯 你好 吧"
    )
)


def hits_for_prompt(call: Call, prompt: str, wanted: Filter, *, always: bool = False) -> list[Hit]:
    """Best first. A long prompt drowns its subject, so its names and fullest sentences are tried alone."""
    if len(prompt) > 2 * END_CHARACTERS:
        prompt = f"{prompt[:END_CHARACTERS]}\n{prompt[-END_CHARACTERS:]}"
    lines = [line for line in without_blocks(prompt).splitlines() if not is_machine_line(line)]
    sentences = sentences_of("\n".join(lines)) or sentences_of(prompt)
    whole = " ".join(sentences)
    size = count(call.app, wanted) + 1
    floor, floor_of_part = (
        float(np.interp(np.log(size), np.log(NOTES), scores)) for scores in (LEAST_SCORE, LEAST_SCORE_OF_PART)
    )
    is_request = bool(set(terms_of(whole)) - _GOES_ON)
    hits = _best(call, whole, wanted, 0 if always else floor) if is_request or (always and whole) else []
    is_found = any((hit.score or 0) >= max(floor_of_part, SURE_SCORE) for hit in hits)
    if not is_found and (len(sentences) > 1 or whole != prompt.strip()):
        hits += _naming(call, prompt, wanted, floor)
        parts = _fullest_first([each for each in sentences_of(prompt) if each != whole])
        for sentence in parts[: MOST_SENTENCES if size < MANY_NOTES else 1]:
            hits += _best(call, sentence, wanted, floor_of_part)[:1]
    return sorted(hits, key=lambda hit: -(hit.score or 0))


def _best(call: Call, text: str, wanted: Filter, floor: float) -> list[Hit]:
    query = Query.of(call.app, shorten(text, QUERY_TOKENS))
    hits = [hit for hit in found(call, query, wanted, CANDIDATES) if not hit.weak]
    least = max([floor, *((hit.score or 0) - BEHIND_BEST for hit in hits)])
    return [hit for hit in hits if hit.score is None or (hit.score >= least and _is_worth_it(hit, floor))]


def _is_worth_it(hit: Hit, floor: float) -> bool:
    """A pack has a row on nearly anything, however few the user's own notes are."""
    worth = (hit.score or 0) + MARGIN_WEIGHT * max(hit.margin, 0)
    return worth >= (SURE_SCORE if floor and hit.memory.source == "pack" else WORTH_OVER_SCORE * floor)


def _naming(call: Call, prompt: str, wanted: Filter, floor: float) -> list[Hit]:
    names = list(dict.fromkeys(_NAME.findall(prompt)))[:MOST_NAMES]
    hits = _best(call, " ".join(names), wanted, floor) if names else []
    return [hit for hit in hits if any(name in passage_of(hit) for name in names)]


def _fullest_first(sentences: list[str]) -> list[str]:
    def fullness(sentence: str) -> int:
        """Chinese has two terms for each character, and a word is about two characters."""
        terms = {term for term in terms_of(sentence) if term.isalpha()}
        return sum(4 if term.isascii() else 1 for term in terms) // 4

    full = [each for each in sentences if fullness(each) >= SENTENCE_TERMS]
    return sorted(full, key=fullness, reverse=True)
