"""The rules as claims, and what they say about a note."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import Any, NamedTuple

from byheart.governance.claims.comparing import agree, clash
from byheart.governance.claims.cues import AREAS
from byheart.governance.claims.reading import Claim, claims_of, keys_of, telling, topic_of
from byheart.governance.rules.files import RulesFile
from byheart.store.memory import NEVER_MERGED, Memory
from byheart.text.abstracts import sentences_of
from byheart.text.secrets import mask_secrets
from byheart.text.size import shorten

RULE_TOKENS = 40
JUDGED_CHARACTERS = 4000
_HEADING = re.compile(r"\s*#{1,6} ")
_OPENS_BLOCK = re.compile(r"\s*(?:[-*+>|#]|\d+[.)、])")


@dataclass(frozen=True)
class Rule:
    """One sentence of a rules file. Its claims are read when a note first comes near it."""

    file: RulesFile
    line: int
    text: str
    areas: frozenset[str]  # that its heading names

    @cached_property
    def claims(self) -> list[Claim]:
        return claims_of(self.text)

    @cached_property
    def cited(self) -> dict[str, Any]:
        return {
            "file": self.file.name,
            "line": self.line,
            "rule": shorten(mask_secrets(self.text)[0], RULE_TOKENS),
        }


class Override(NamedTuple):
    rule: Rule
    sentence: str  # of the note


class Rulebook:
    def __init__(self, files: Sequence[RulesFile]) -> None:
        self.files = files
        self._rules = [rule for file in files for rule in _rules_in(file)]
        # For each word, the clauses that have it: their rule, their place in it, and their number of words.
        self._having: defaultdict[object, list[tuple[int, int, int]]] = defaultdict(list)
        for at, rule in enumerate(self._rules):
            for place, keys in enumerate(topic_of(each) for each in re.split("[,;，；]", rule.text)):
                for key in keys:
                    self._having[key].append((at, place, len(keys)))

    def _near(self, text: str) -> list[Rule]:
        """The rules with a clause that shares most of its words, or of the text's, with the text."""
        keys = topic_of(text)
        if self._having.keys().isdisjoint(keys):
            return []
        shared = Counter(chain.from_iterable(self._having.get(key, ()) for key in keys))
        near = {at for (at, _, size), count in shared.items() if count * 2 > min(size, len(keys))}
        return [self._rules[at] for at in sorted(near)]

    def override_of(self, note: Memory) -> Override | None:
        """A rule that contradicts the note, unless one of the same or a higher rank agrees with it."""
        if note.source == "pack" or note.type in NEVER_MERGED or not self._rules:
            return None
        text = note.content[:JUDGED_CHARACTERS]
        near = {each: rules for each in sentences_of(text) if (rules := self._near(each))}
        for claim in claims_of(text) if near else ():
            rules = [rule for rule in near.get(claim.sentence, ()) if _reaches(rule, claim)]
            against = next((rule for rule in rules if any(clash(claim, each) for each in rule.claims)), None)
            if against and not any(
                rule.file.rank <= against.file.rank and _says(rule, claim) for rule in rules
            ):
                return Override(against, claim.sentence)
        return None

    def repeated_by(self, note: Memory) -> Rule | None:
        """The rule that the note repeats, if it says nothing but what the rules say."""
        if len(note.content) > JUDGED_CHARACTERS:
            return None
        is_imported = note.source == "imported" and any(_came_from(note, file) for file in self.files)
        sentences = sentences_of(note.content)
        if "```" in note.content and not is_imported:
            return None
        repeated = []
        for sentence in sentences:
            rule = self._repeated(sentence, note)
            if rule is None and not is_imported:
                return None
            repeated += [rule] if rule else []
        # An import adds headings to its notes, and joins lines in its own way.
        return repeated[0] if repeated and len(repeated) * 2 >= len(sentences) - 1 else None

    def _repeated(self, sentence: str, note: Memory) -> Rule | None:
        # One project's rules do not make a note of user scope needless in the others.
        rules = [rule for rule in self._near(sentence) if note.project_id or rule.file.is_users]
        if verbatim := [
            rule
            for rule in rules
            if sentence.rstrip(".。").endswith(rule.text.rstrip(".。"))
            and (note.source == "imported" or len(sentence) <= len(rule.text) + 1)
        ]:
            return verbatim[0]
        claims = claims_of(sentence) if rules else []
        saying = [next((rule for rule in rules if _says(rule, claim)), None) for claim in claims]
        adds_words = telling(keys_of(sentence)).difference(*(keys_of(rule.text) for rule in saying if rule))
        return saying[0] if saying and all(saying) and len(adds_words) < 2 else None


def _came_from(note: Memory, file: RulesFile) -> bool:
    return file.path.name in re.split(r"[/\\:#]", note.origin or "")


def _says(rule: Rule, claim: Claim) -> bool:
    return any(agree(claim, each) for each in rule.claims)


def _reaches(rule: Rule, claim: Claim) -> bool:
    """A rule under "Frontend" says nothing of the backend."""
    areas = AREAS.intersection({*claim.topic, *claim.context})
    return not (rule.areas and areas) or not rule.areas.isdisjoint(areas)


def _rules_in(file: RulesFile) -> Iterator[Rule]:
    areas: frozenset[str] = frozenset()
    for line, text in _unwrapped(file.text):
        if _HEADING.match(text):
            areas = AREAS.intersection(keys_of(text))
        elif text.startswith("|"):
            text = ": ".join(cell.strip() for cell in text.strip("| ").split("|"))
        for sentence in sentences_of(text):
            yield Rule(file, line, sentence, areas)


def _unwrapped(text: str) -> list[tuple[int, str]]:
    """Lines with their numbers. One that opens in lower case continues a sentence that was wrapped."""
    lines: list[tuple[int, str]] = []
    previous = ""
    for number, line in enumerate(map(str.strip, text.split("\n")), 1):
        if len(previous) > 60 and line and not line[0].isupper() and not _OPENS_BLOCK.match(line):
            lines[-1] = lines[-1][0], f"{lines[-1][1]} {line}"
        elif line:
            lines.append((number, line))
        previous = line
    return lines
