"""Cutting a text into claims: clauses that can each be true or false."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache

from byheart.governance.claims.cues import INCIDENTAL, RIVALRY, SAME, UNTELLING
from byheart.text.abstracts import sentences_of
from byheart.text.statements import Role, Statement, Word, read_statement, split_words, stem

LONGEST_SENTENCE = 600
BOUNDS = frozenset({"max", "min", "default", "默认"})
_CLAUSE_END = re.compile(
    r",(?!\d{3})(?! ?\d+(?:,| and| or))|[;，；]| [-–—]+ | but |"
    r" and (?=never|not|do|(?:is|are) not)"
)
_CONDITION = re.compile(
    r"(?i)\s*(?:(?:in|for|on|when|whenever|if|during|inside|under|within|before|after|while)\b|如果|若|当|对于|在)"
    r"|.*(?:时|时候|中|里|下|的话)$"
)
_ASIDE = re.compile(
    r"(?i)\s*(?:(?:because|since|so|or|otherwise|which|unless|except|as|to|e\.g|for example|such as)\b"
    r"|因为|由于|否则|不然|以免|除非|例如|比如|如(?!果))"
)
_DATED = re.compile(r"\d{4} ?年|年[前后]|\b(?:was|were)\b(?! \w+ed\b| \d)")
_PLACEHOLDER = re.compile(r"(?:(?<!\*)\*|<\w+>)(?=[A-Z][a-z]+\b(?![ \w]*\*))")
_PLAINER = [
    (re.compile(pattern, re.IGNORECASE), replacement)
    for pattern, replacement in (
        (r"[`\"“”]|\*\*|\bmake sure\b|(?<=\d) columns\b", ""),
        (r"\b(?:nobody|no one|nothing|none of)\b|严禁|避免|切勿|请勿|不许|不允许|不应该?(?!超过)", " not "),
        (r"\b(?:not|never)(?: be| go| have)? (?:exceeds?|over|above|(?:longer|more) than)\b", " at most "),
        (r"\b(?:shorter|less|fewer) than\b|不[应要可]?超过|不大于|不多于", " at most "),
        (r"(?<=\w) over (?=[a-z])(?!\w+ \w)", " instead of "),
        (
            r"[ ]?[(（]((?:not|never) use[^()]*|(?:not|never) [\w-]+|不[要用是][^()（）]*)[)）](?=[.。]?$)",
            r", \1",
        ),
        (r"(?:^| )\([^()]*\)?|（[^（）]*）?", " "),
        (r"\bpull requests?\b", "PR"),
    )
]


@dataclass(frozen=True, slots=True)
class Claim:
    sentence: str  # as it stands in the text
    clause: str
    statement: Statement
    negated: bool
    topic: dict[str, Word]  # the words that matter, in order, without the amounts
    amounts: frozenset[str]
    bound: frozenset[str]
    context: frozenset[str]  # what earlier clauses were about

    def within(self, context: frozenset[str]) -> "Claim":
        own = (self.sentence, self.clause, self.statement, self.negated, self.topic, self.amounts, self.bound)
        return Claim(*own, self.context | context)


def claims_of(text: str) -> list[Claim]:
    sentences = [each for each in sentences_of(text) if len(each) <= LONGEST_SENTENCE]
    claims: list[Claim] = []
    opening: frozenset[str] = frozenset()  # what the first claim is about
    for sentence in sentences:
        claims += [each.within(opening) if opening else each for each in _own_claims(sentence)]
        opening = opening or (_subject_of(claims[0]) if claims else opening)
    return claims


def clear_caches() -> None:
    """After an audit, which fills them with sentences that nothing else will ask about."""
    topic_of.cache_clear()
    _own_claims.cache_clear()


def keys_of(text: str) -> set[str]:
    """The words of which a topic could be made, at a fraction of the cost of reading claims."""
    return set(
        map(_key_of, split_words(_PLACEHOLDER.sub("Xxx", text) if "<" in text or "*" in text else text))
    )


def telling(keys: set[str]) -> set[str]:
    """Without numbers, and the words that every note has."""
    return {key for key in keys - UNTELLING if not key[0].isdigit()}


@lru_cache(maxsize=2**15)
def topic_of(sentence: str) -> frozenset[object]:
    """What sentences on one topic share. Rivals have one key, a number, and naming patterns have one too."""
    return frozenset([RIVALRY.get(key, "xxx" if "xxx" in key else key) for key in telling(keys_of(sentence))])


@lru_cache(maxsize=20_000)
def _key_of(word: str) -> str:
    key = stem(word.lower())
    return SAME.get(key, key)


@lru_cache(maxsize=2**15)
def _own_claims(sentence: str) -> tuple[Claim, ...]:
    return tuple(_claims_in(sentence))


def _claims_in(sentence: str) -> Iterator[Claim]:
    context: frozenset[str] = frozenset()
    plain = _PLACEHOLDER.sub("Xxx", sentence)
    for pattern, replacement in _PLAINER:
        plain = pattern.sub(replacement, plain)
    clauses = [each.strip() for each in _CLAUSE_END.split(plain) if each.strip(" .。")]
    conditions: dict[str, Word] = {}
    for at, clause in enumerate(clauses):
        # What follows a reason or a date only explains, or tells what happened.
        if (at and _ASIDE.match(clause)) or _DATED.search(clause):
            return
        statement = read_statement(clause)
        topic = _topic(statement.words.items())
        if at + 1 < len(clauses) and _CONDITION.match(clause):
            conditions |= dict.fromkeys(topic, Word(Role.SCOPE))
            continue
        amounts = frozenset(key for key, word in statement.words.items() if word.is_amount)
        bound = BOUNDS.intersection(statement.words)
        claim = Claim(
            sentence, clause, statement, statement.negated, conditions | topic, amounts, bound, context
        )
        if topic or amounts:
            yield claim
        if statement.retired and (retired := _topic((key, Word(Role.USES)) for key in statement.retired)):
            place = {
                key: word for key, word in claim.topic.items() if word.role in (Role.SUBJECT, Role.SCOPE)
            }
            yield Claim(sentence, "", Statement(), True, place | retired, frozenset(), frozenset(), context)
        context |= _subject_of(claim)


def _topic(words: Iterable[tuple[str, Word]]) -> dict[str, Word]:
    return {
        SAME.get(key, key): word
        for key, word in words
        if not word.is_amount and key not in INCIDENTAL and key not in BOUNDS
    }


def _subject_of(claim: Claim) -> frozenset[str]:
    return frozenset(key for key, word in claim.topic.items() if word.role in (Role.SUBJECT, Role.SCOPE))
