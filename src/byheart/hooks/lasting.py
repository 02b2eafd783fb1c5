"""Telling what is meant to last from an ordinary request. In doubt, it is not."""

from dataclasses import dataclass
from typing import Literal

from byheart.hooks import lasting_cues as cues
from byheart.memories.fields import WriteScope
from byheart.text.prose import own_sentences, sentences_of, unquoted, without_blocks
from byheart.text.secrets import mask_secrets
from byheart.text.size import count_tokens, shorten

LEAST_TOKENS = 4
MOST_TOKENS = 100
MOST_STATEMENTS = 5
TYPED_SENTENCES = 12  # a longer message may be a pasted document or a specification
SUMMARY_TOKENS = 200
MASK = "[redacted:"
Strength = Literal["explicit", "implied", "doubtful"]


@dataclass(frozen=True)
class Lasting:
    text: str
    type: str | None  # None leaves it to be guessed
    is_sure: bool
    scope: WriteScope = "project"


def lasting_statements(message: str) -> list[Lasting]:
    """The preferences, corrections and decisions in a user's message, in the user's own words."""
    sentences = own_sentences(message)
    statements = []
    follows_correction = follows_commission = False
    for sentence in sentences:
        sentence, corrections = cues.CORRECTS.subn("", cues.FILLER.sub("", sentence))
        text, requests = cues.ASKS_TO_REMEMBER.subn("", sentence)
        words = unquoted(text)
        verdict = _verdict(words, bool(requests), follows_correction or bool(corrections))
        if verdict and LEAST_TOKENS <= count_tokens(text) <= MOST_TOKENS and not _holds_secret(text):
            kind, strength = verdict
            is_typed = len(sentences) <= TYPED_SENTENCES
            is_sure = strength == "explicit" or (strength == "implied" and not follows_commission)
            statements.append(Lasting(text, kind, is_sure and is_typed, _scope(words)))
        follows_correction = bool(corrections) and not sentence
        follows_commission |= bool(cues.COMMISSION.search(words))
    return statements[:MOST_STATEMENTS]


def _holds_secret(text: str) -> bool:
    return MASK in mask_secrets(text)[0]


def _scope(words: str) -> WriteScope:
    is_personal = cues.PERSONAL.search(words) or cues.EVERYWHERE.search(words)
    return "user" if is_personal and not cues.THIS_PROJECT.search(words) else "project"


def _verdict(words: str, asked: bool, corrects: bool) -> tuple[str | None, Strength] | None:
    """The type of a lasting statement, and how plainly it is one."""
    if cues.NOT_A_RULE.search(words) or cues.POINTS_AWAY.search(words):
        return None
    from_now_on = cues.FROM_NOW_ON.search(words)
    if cues.TASK.search(words) and not asked:
        # "Write commit messages in English from now on", but not "Write that from now on we meet at ten".
        closes = from_now_on and not words[from_now_on.end() :].strip(" .!。")
        return ("preference", "explicit") if closes else None
    if from_now_on:
        return "preference", "explicit"
    if cues.IN_HAND.search(words):
        return None
    if cues.DECISION.search(words):
        return "decision", "explicit"
    if cues.PERSONAL.search(words):
        return "preference", "explicit"
    if asked and cues.STATES.search(words):
        return "preference" if cues.RULE.search(words) else None, "explicit"
    return _implied(words, corrects)


def _implied(words: str, corrects: bool) -> tuple[str | None, Strength] | None:
    is_symptom = cues.SYMPTOM.search(words)
    if cues.RULE.search(words):
        return "preference", "doubtful" if is_symptom else "implied"
    if is_symptom:
        return None
    if corrects and cues.CORRECTION.search(words):
        return None, "implied"
    if cues.DOUBTFUL.search(words) or (corrects and cues.DOUBTFUL_CORRECTION.search(words)):
        return None, "doubtful"
    return None


def closing_summary(message: str) -> list[Lasting]:
    """The assistant's account of a fix with its cause, or of a decision, if its last message is one."""
    sentences = [each for each in sentences_of(without_blocks(message)) if not each.endswith(("?", "？"))]
    sentences = [each for each in sentences if not _holds_secret(each)]
    whole = " ".join(sentences)
    is_fix = bool(cues.FIX.search(whole) and cues.CAUSE.search(whole))
    wanted = (cues.FIX, cues.CAUSE) if is_fix else (cues.CHOICE,)
    first = next((at for at, each in enumerate(sentences) if any(cue.search(each) for cue in wanted)), None)
    if first is None:
        return []
    return [
        Lasting(shorten(" ".join(sentences[first:]), SUMMARY_TOKENS), "case" if is_fix else "decision", True)
    ]
