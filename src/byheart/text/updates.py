"""Tells whether two notes are an old and a new value of one fact.

A wrong yes hides a true note, so every rule asks that the two notes agree on all but the value.
"""

import re
from collections.abc import Set
from dataclasses import replace
from functools import lru_cache
from itertools import takewhile

from byheart.text.statement_cues import ATTRIBUTES, LOOSE_RIVALS, RIVALS, STAGES
from byheart.text.statements import Role, Statement, Word, read_statement, stem

# A longer note holds several facts, and one changed value does not outdate it.
_LONGEST = 600
_EXPLANATION = re.compile(r"(?:[.;!] |, to |[。；！\n]).*", re.DOTALL)
_RIVALRY = {stem(word): line for line, words in enumerate(RIVALS + LOOSE_RIVALS) for word in words.split()}
_LOOSE = frozenset(map(stem, " ".join(LOOSE_RIVALS).split()))
_DIMENSIONS = (
    dict.fromkeys(("kb", "mb", "gb", "tb"), "size")
    | dict.fromkeys(("s", "month", "year"), "duration")
    | dict.fromkeys(("am", "pm", "o'clock"), "time of day")
)
_STAGES = frozenset(map(stem, STAGES))
_ATTRIBUTES = frozenset(map(stem, ATTRIBUTES))
_ADDITIVE_LINKS = frozenset({"use", "uses", "has", "have", "needs", "requires", "使用", "用", "有", "需要"})
_NEVER_A_VALUE = (Role.LISTS, Role.SCOPE)
_WORD = re.compile(r"[a-z]+|[\u3400-\u9fff]")
_FEW_WORDS = 4


def differ_in_few_words(old: str, new: str) -> bool:
    """A quick sign of an update that does not announce itself. Two Chinese characters count as a word."""
    before, after, claim = _words_in(old), _words_in(new), _words_in(_EXPLANATION.sub("", new))
    return any(
        len(words) + sum(map(str.isascii, words)) <= 2 * _FEW_WORDS
        for words in (before - after, claim - before)
    )


@lru_cache(maxsize=100)
def _words_in(text: str) -> frozenset[str]:
    return frozenset(_WORD.findall(text.lower()))


def is_update(old: str, new: str) -> bool:
    """Whether `new` gives another value to the very fact that `old` states."""
    if len(old) > _LONGEST or len(new) > _LONGEST:
        return False
    before, after = read_statement(old), read_statement(new)
    if before.is_record or after.adds:
        return False
    # A note often states the new value and then explains it.
    claim = read_statement(_EXPLANATION.sub("", new))
    if claim is not after:
        claim = replace(claim, announces_change=after.announces_change)
    return any(
        _gives_new_value(before, each) or _announces_new_value(before, each) for each in (after, claim)
    )


def _announces_new_value(before: Statement, after: Statement) -> bool:
    """In other words than the old note's, but of the same subject, and with a value of the same kind."""
    if not after.announces_change or before.negated or after.negated or after.is_record:
        return False
    kept = before.words.keys() & after.words.keys()
    opening = takewhile(lambda item: not item[1].is_amount, before.words.items())
    about = {key for key, word in opening if word.role in (Role.SUBJECT, Role.SCOPE)}
    gone = [word for key, word in before.words.items() if key not in kept]
    came = [(key, word) for key, word in after.words.items() if key not in before.words]
    subject = {key for key, word in came if word.role is Role.SUBJECT and not word.is_amount} - _ATTRIBUTES
    if not about or not about <= kept or subject or any(key in _STAGES for key, _ in came):
        return False
    if after.retired & before.words.keys():
        return True
    return 2 * len(kept) >= len(before.words) and any(
        (old.is_amount and new.is_amount) or (old.is_name and new.is_name and new.role is Role.CHANGED_TO)
        for old in gone
        for _, new in came
    )


def _gives_new_value(before: Statement, after: Statement) -> bool:
    if after.is_record:
        return False
    gone, came = before.words.keys() - after.words.keys(), after.words.keys() - before.words.keys()
    if before.negated != after.negated:
        return _reverses(before, after, gone, came)
    if before.negated or not gone or not came or len(came) > 4:
        return False
    if after.retired & gone:
        return _replaces_by_name(before, after, gone - after.retired, came)
    if not _keeps_order(before, after):
        return False
    return _changes_amount(before, after, gone, came) or _changes_choice(before, after, gone, came)


def _reverses(before: Statement, after: Statement, gone: Set[str], came: Set[str]) -> bool:
    """The same claim, once affirmed and once denied."""
    if came or not after.words:
        return False
    if not gone:
        return list(before.words) == list(after.words) or after.announces_change
    # "We no longer use Redis" also ends "We use Redis for caching".
    is_shortened = list(before.words)[: len(after.words)] == list(after.words)
    only_purpose = all(before.words[word].role is Role.SCOPE or not word.isascii() for word in gone)
    return after.announces_change and after.negated and is_shortened and only_purpose


def _replaces_by_name(before: Statement, after: Statement, gone: Set[str], came: Set[str]) -> bool:
    """The new note names the old value as what it replaces."""
    old_values = [before.words[word] for word in after.retired if word in before.words]
    if any(value.role is Role.SUBJECT and not value.is_amount for value in old_values) and len(gone) > 1:
        return False
    new_subject = [word for word in came if after.words[word].role in (Role.SUBJECT, Role.SCOPE)]
    old_subject = [word for word in gone if before.words[word].role in (Role.SUBJECT, Role.SCOPE)]
    return len(gone) <= 3 and not (old_subject and new_subject)


def _keeps_order(before: Statement, after: Statement) -> bool:
    """Whether two names have not traded places, as in "A calls B" and "B calls A"."""
    old_names = [key for key, word in before.words.items() if word.is_name and key in after.words]
    return len(old_names) < 2 or old_names == [key for key in after.words if key in old_names]


def _changes_amount(before: Statement, after: Statement, gone: Set[str], came: Set[str]) -> bool:
    old_amounts = {word for word in gone if before.words[word].is_amount}
    new_amounts = {word for word in came if after.words[word].is_amount}
    if not old_amounts or not new_amounts or len(before.words) == len(gone):
        return False
    if len({_dimension(amount) for amount in old_amounts | new_amounts} - {""}) > 1:
        return False
    # Two changed numbers are mostly a condition and its result: another row of one table.
    if len(old_amounts) > 1 and not after.announces_change:
        return False
    added = came - new_amounts - _closing_unit(before, after)
    return not added and _may_leave_out(before, after, gone - old_amounts)


def _dimension(amount: str) -> str:
    """What an amount measures, so that a size is never taken for the new value of a duration."""
    unit = amount.lstrip("-0123456789.:/")
    return _DIMENSIONS.get(unit, unit)


def _closing_unit(before: Statement, after: Statement) -> set[str]:
    """What is counted, where only the new note says it: "the limit is 88", "the limit is 120 characters"."""
    last_words = list(after.words.items())[-2:]
    (_, amount), (key, unit) = last_words[0], last_words[-1]
    follows_amount = amount.is_amount and unit.link == amount.link
    return {key} if follows_amount and next(reversed(before.words)).isdigit() else set()


def _may_leave_out(before: Statement, after: Statement, words: Set[str]) -> bool:
    """An announcement may drop the old note's verb or unit, but not the word that says whose value it is."""
    if not words:
        return True
    first = next(iter(before.words))
    return (
        after.announces_change
        and len(words) == 1
        and first not in words
        and all(
            before.words[word].role is not Role.SCOPE and not before.words[word].is_name for word in words
        )
    )


def _changes_choice(before: Statement, after: Statement, gone: Set[str], came: Set[str]) -> bool:
    if len(gone) > 3 or not _is_one_run(before, gone) or not _is_one_run(after, came):
        return False
    old, new = _last_of(before, gone), _last_of(after, came)
    if old.role in _NEVER_A_VALUE or new.role in _NEVER_A_VALUE or not _STAGES.isdisjoint({*gone, *came}):
        return False
    if _are_rivals(gone, came):
        if Role.SUBJECT in (old.role, new.role):
            return after.announces_change and all(w.role is Role.SUBJECT for w in before.words.values())
        can_coexist = old.role is Role.USES and next(reversed(before.words)) in _LOOSE.intersection(gone)
        return after.announces_change or (
            old.role is not Role.AT and old.link == new.link and not can_coexist
        )
    if Role.SUBJECT in (old.role, new.role) or old.is_amount != new.is_amount:
        return False
    if after.announces_change and old.role is Role.PLACED:
        return True
    return (
        len(before.words) > len(gone)
        and _ends_claim(before, gone)
        and _has_one_value(before, after, old, new)
    )


def _has_one_value(before: Statement, after: Statement, old: Word, new: Word) -> bool:
    """Whether the wording leaves room for only one of two values that we know nothing about."""
    are_alike = old.is_name == new.is_name
    if old.role is Role.IS:
        is_choice = before.names_attribute or old.link in ("called", "named", "叫")
        is_choice |= after.announces_change and old.is_name and new.is_name
        return (
            is_choice and (are_alike or after.announces_change) and not (before.describes or after.describes)
        )
    if not after.announces_change:
        return old.role is Role.PLACED and old.link == new.link and are_alike
    # "The app now uses Y" may only add to "The app uses X", unless both give the same purpose.
    has_purpose = any(word.role is Role.SCOPE for word in before.words.values())
    return new.role is Role.CHANGED_TO or has_purpose or old.link not in _ADDITIVE_LINKS


def _last_of(statement: Statement, words: Set[str]) -> Word:
    return next(word for key, word in reversed(statement.words.items()) if key in words)


def _are_rivals(gone: Set[str], came: Set[str]) -> bool:
    if len(gone) > 2 or len(came) > 2:
        return False
    return any(_RIVALRY.get(old, -1) == _RIVALRY.get(new) for old in gone for new in came)


def _is_one_run(statement: Statement, words: Set[str]) -> bool:
    """Whether the words stand together, as the parts of one value do."""
    places = [(place, word.role) for place, (key, word) in enumerate(statement.words.items()) if key in words]
    return places[-1][0] - places[0][0] < len(places) and places[0][1] is places[-1][1]


def _ends_claim(statement: Statement, value: Set[str]) -> bool:
    """Whether no other claim follows the value; if one does, the "value" was part of its subject."""
    keys = list(statement.words)
    last = max(map(keys.index, value))
    role = statement.words[keys[last]].role
    return all(statement.words[key].role in (role, Role.SCOPE) for key in keys[last + 1 :])
