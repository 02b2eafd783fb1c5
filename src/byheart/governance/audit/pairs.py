"""Findings about notes that contradict or repeat each other."""

import re
from collections import defaultdict
from collections.abc import Container, Iterator, Sequence
from functools import cached_property

from byheart.core.app import App
from byheart.governance.audit.finding import Finding, found, quoted
from byheart.governance.audit.neighbours import close_pairs
from byheart.governance.claims.comparing import first_clash, says_all_of
from byheart.governance.claims.cues import AREAS, EMPTY, RIVALRY
from byheart.governance.claims.reading import Claim, claims_of, keys_of, telling, topic_of
from byheart.store.memory import NEVER_MERGED, Memory
from byheart.text.abstracts import sentences_of, without_sentence
from byheart.text.statements import split_words

COMPARED_CHARACTERS = 2000
MOST_SENTENCES = 12
RESTATES = 0.7
PARAPHRASES = 0.88
SYNONYMS = 0.96
MOST_MERGED = 10
_NUMBERED_NAME = re.compile(
    r"[A-Za-z_]{2}[\w./-]*\d[\w./-]*|\b\w+(?:[_/]\w+)+|\b[A-Za-z][a-z]+[A-Z]\w+", re.ASCII
)


class _Read:
    """A note, read no further than its comparisons need."""

    def __init__(self, note: Memory) -> None:
        self.note, self.text = note, note.content[:COMPARED_CHARACTERS]
        self._claims: dict[str, list[Claim]] = {}

    @cached_property
    def names(self) -> set[str]:
        return set(_NUMBERED_NAME.findall(self.text))

    @cached_property
    def keys(self) -> set[str]:
        return telling(keys_of(self.text))

    @cached_property
    def topics(self) -> dict[str, frozenset[object]]:
        """Of each sentence."""
        return {each: topic_of(each) for each in sentences_of(self.text)[:MOST_SENTENCES]}

    @cached_property
    def numbers(self) -> set[str]:
        """Its numbers, each spelled one way."""
        return {key for claim in self.claims for key in claim.statement.words if key[0].isdigit()}

    def claims_in(self, sentences: Container[str]) -> list[Claim]:
        """The first sentence is read too, since it says what the later ones are about."""
        read = "\n".join(each for at, each in enumerate(self.topics) if not at or each in sentences)
        if read not in self._claims:
            self._claims[read] = claims_of(read) if len(self.topics) > 1 else self.claims
        return [claim for claim in self._claims[read] if claim.sentence in sentences]

    @cached_property
    def claims(self) -> list[Claim]:
        return claims_of(self.text)


def disagreements_and_doubles(app: App, notes: Sequence[Memory]) -> Iterator[Finding]:
    """The notes are of one scope and one user, oldest first."""
    read = [_Read(note) for note in notes if note.type not in NEVER_MERGED]
    conflicts: dict[int, tuple[int, Claim, Claim]] = {}
    doubles: list[tuple[int, int]] = []
    for older, newer, closeness in close_pairs(app, [each.note.id for each in read]):
        old, new = read[older], read[newer]
        if _are_about_two_things(old, new):
            continue
        if clashing := _clash_between(old, new, closeness):
            if newer > conflicts.get(older, (-1,))[0]:
                conflicts[older] = (newer, *clashing)
        elif _is_double(old, new, closeness):
            doubles.append((older, newer))
    for older, (newer, *claims) in conflicts.items():
        yield _conflict(read[older], read[newer], *claims)
    for group in _groups([pair for pair in doubles if conflicts.keys().isdisjoint(pair)]):
        yield _duplicate([read[at] for at in sorted(group)])


def _are_about_two_things(old: _Read, new: _Read) -> bool:
    if len(old.names - new.names) > 1 and len(new.names - old.names) > 1:
        return True
    return len({each.casefold() for each in (old.note.subject, new.note.subject) if each}) > 1


def _clash_between(old: _Read, new: _Read, closeness: float) -> tuple[Claim, Claim] | None:
    """Claims are read only where two sentences are on one topic, which few pairs of notes have."""
    are_single = len(old.topics) == len(new.topics) == 1
    near = {
        sentence
        for one, its in old.topics.items()
        for other, theirs in new.topics.items()
        if (are_single or not its.isdisjoint(theirs)) and _on_one_topic(its, theirs, closeness, are_single)
        for sentence in (one, other)
    }
    return first_clash(old.claims_in(near), new.claims_in(near)) if near else None


def _on_one_topic(
    one: frozenset[object], other: frozenset[object], closeness: float, are_single: bool
) -> bool:
    """A note of one sentence is all about its topic, so it needs less in common with another."""
    shared = one & other
    fewer, more = sorted((len(one) - len(shared), len(other) - len(shared)))
    if not shared:
        return closeness >= RESTATES and more <= 2
    if more <= 3 and (are_single or any(isinstance(key, int) for key in shared)):
        return True
    return len(shared) > max(fewer, 1) and fewer <= 4 and (more <= len(shared) * 2 or closeness >= RESTATES)


def _is_double(old: _Read, new: _Read, closeness: float) -> bool:
    if closeness < RESTATES or max(len(old.note.content), len(new.note.content)) > COMPARED_CHARACTERS:
        return False
    gone, came, shared = old.keys - new.keys, new.keys - old.keys, len(old.keys & new.keys)
    if (gone and came and closeness < PARAPHRASES) or (old.names - new.names and new.names - old.names):
        return False
    if (old.numbers - new.numbers and new.numbers - old.numbers) or _swaps_two_words(old.text, new.text):
        return False
    if not (gone and came) and (says_all_of(old.claims, new.claims) or says_all_of(new.claims, old.claims)):
        return True
    denials = {sum(claim.negated for claim in each.claims) for each in (old, new)}
    if (
        len(denials) > 1
        or old.numbers != new.numbers
        or any(key in AREAS or key in RIVALRY for key in gone | came)
    ):
        return False
    if not (gone and came):
        return closeness >= PARAPHRASES or (shared >= 3 and len(gone | came) <= 2)
    # With one word for another, a sibling or an opposite is as likely as a synonym.
    least = SYNONYMS if len(gone) == len(came) == 1 else PARAPHRASES
    are_two_things = _own_names(old, gone) and _own_names(new, came)
    return closeness >= least and shared * 2 >= len(gone | came) and not are_two_things


def _swaps_two_words(one: str, other: str) -> bool:
    """As "A calls B" and "B calls A" do."""
    first, second = split_words(one.lower()), split_words(other.lower())
    differing = [(word, its) for word, its in zip(first, second, strict=False) if word != its]
    return len(differing) == 2 and differing[0] == differing[1][::-1]


def _own_names(note: _Read, keys: set[str]) -> bool:
    capitalised = re.findall(r"\b[A-Z]\w*", note.text[1:])
    return not keys.isdisjoint(keys_of(" ".join(capitalised))) or any(not key.isalpha() for key in keys)


def _groups(pairs: list[tuple[int, int]]) -> list[set[int]]:
    """Closest first. A note joins a group only as a double of its first, so likeness cannot drift."""
    groups: defaultdict[int, set[int]] = defaultdict(set)
    placed: set[int] = set()
    for pair in pairs:
        first, other = pair if pair[1] not in placed else pair[::-1]
        if other not in placed and (first not in placed or 0 < len(groups.get(first, ())) < MOST_MERGED):
            groups[first] |= {first, other}
            placed |= {first, other}
    return list(groups.values())


def _conflict(old: _Read, new: _Read, before: Claim, after: Claim) -> Finding:
    evidence = f"The older note says {quoted(before.sentence)}, and the newer {quoted(after.sentence)}."
    rest = without_sentence(old.note.content, before.sentence)
    if rest and not says_all_of(new.claims, claims_of(rest)):
        return found("conflict", [old.note, new.note], evidence, "update", content=rest)
    return found("conflict", [old.note, new.note], evidence, "supersede")


def _duplicate(group: list[_Read]) -> Finding:
    """One text stands for all only if it has every claim and every word that counts. Else all are kept."""
    fullest = max(reversed(group), key=lambda each: len(each.keys))
    stands_for_all = all(
        keys_of(each.text) - EMPTY <= keys_of(fullest.text)
        and says_all_of(fullest.claims, each.claims)
        and "```" not in each.text
        for each in group
    )
    group.sort(key=lambda each: each is not fullest)
    evidence = f"{quoted(group[0].text)} and {quoted(group[1].text)} say nearly the same."
    content = fullest.note.content if stands_for_all else None
    return found("duplicate", [each.note for each in group], evidence, "merge", content=content)
