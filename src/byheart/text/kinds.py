"""Guesses what type of memory a note is, from its tags and its wording.

A small linear model weighs the cues and the words. `python -m training.kinds` fits it.
"""

import json
import math
import re
from collections import Counter
from collections.abc import Sequence
from functools import cache
from itertools import pairwise
from pathlib import Path

from byheart.text.change_reports import speaks_of_change
from byheart.text.kind_cues import CUES, FAULT, MENDED, TAGS

KNOWN_TYPES = (
    "profile",
    "preference",
    "entity",
    "event",
    "case",
    "pattern",
    "tool",
    "skill",
    "pitfall",
    "decision",
    "overview",
    "environment",
    "note",
)

# A note says what it is in its first lines.
_OPENING = 400
_SURE_ENOUGH = 0.5  # the likeliest type must be likelier than all the others together
_MOST_VOTES = 5
WEIGHTS_FILE = Path(__file__).with_name("kind_weights.json")
_TYPE_OF_TAG = {tag: kind for kind, tags in TAGS.items() for tag in tags.split("|")}
_HEADING = re.compile(r"[#*\[【 ]*([\w -]{2,20}?)[*]*(?:[:：\]】\n])")


def _index_cues() -> dict[str, list[tuple[str, int]]]:
    index: dict[str, list[tuple[str, int]]] = {}
    for kind, by_weight in CUES.items():
        for weight, phrases in by_weight.items():
            for phrase in phrases.split("|"):
                index.setdefault(phrase, []).append((kind, weight))
    return index


_VOTES = _index_cues()
_CHINESE_CUES = sorted((cue for cue in _VOTES if not cue.isascii()), key=len, reverse=True)
_CHINESE_CUE = re.compile("|".join(map(re.escape, _CHINESE_CUES)))
_WORD = re.compile(r"[a-z][a-z_]*(?:'[a-z]+)?|\d+")
_UNIT = re.compile(r"[a-z]+(?:'[a-z]+)?|\d+|[\u4e00-\u9fff]|[`:;：；]|[.。](?!\w)|--|//")
_INTRODUCTION = re.compile(r"(?!(?:It|This|That|There) )[A-Z][\w-]+(?: [A-Z]\w+)? is (?:an?|the|our) ")
_DATE = re.compile(
    r"\d{4}-\d\d-\d\d|\d月\d+[日号]|\b(?:jan|feb|mar|apr|may|ju[nl]|aug|sep|oct|nov|dec)[a-z]* \d"
)
_INVOCATION = re.compile(r"(?:run|with|执行|运行|命令是) ?`\w+ ")
_STEPS = re.compile(r"(?:^|\s|[:：])1[.)、] ?\D.*[\s；;，]2[.)、]", re.DOTALL)
_FAULT, _MENDED = re.compile(FAULT, re.ASCII), re.compile(MENDED, re.ASCII)
_VARIABLE = re.compile(r"\b[A-Z]+_[A-Z_]+\b|localhost|\d+\.\d+\.\d+\.\d+|://|(?<!\S)(?:~|/var|/etc|/opt)/")


def guess_type(text: str, tags: Sequence[str] = ()) -> str:
    """One of `KNOWN_TYPES`: what a tag or a heading says, else what the wording makes likely, else "note"."""
    heading = _HEADING.match(text[:_OPENING].lstrip())
    return _labelled([*tags, heading[1] if heading else ""]) or _by_wording(text)


def _by_wording(text: str) -> str:
    """Nothing ever outdates an event or a case, so a fact that may change again must not pass for one."""
    features = features_of(text)
    kind = _likeliest(features)
    is_unfounded = kind in ("event", "case") and f"cues={kind}" not in features
    return "note" if is_unfounded or (kind == "event" and speaks_of_change(text)) else kind


def _labelled(labels: Sequence[str]) -> str | None:
    """A type's own name comes before a word that only suggests it."""
    plain = [each.strip().lower() for each in labels]
    words = [word for each in plain for word in (each, each.removesuffix("s"))]
    named = [word for word in words if word in CUES]
    return next(filter(None, [*named, *map(_TYPE_OF_TAG.get, words)]), None)


def _likeliest(features: dict[str, float]) -> str:
    weights = _weights()
    rows = [
        row if value == 1 else [value * weight for weight in row]
        for name, value in features.items()
        if (row := weights.get(name))
    ]
    odds = [math.exp(sum(column)) for column in zip(*rows, strict=True)]
    return KNOWN_TYPES[odds.index(max(odds))] if max(odds) >= _SURE_ENOUGH * sum(odds) else "note"


@cache
def _weights() -> dict[str, list[float]]:
    weights: dict[str, list[float]] = json.loads(WEIGHTS_FILE.read_bytes())
    return weights


def features_of(text: str) -> dict[str, float]:
    """Words and their pairs, verbs in the past, the length, and the votes of the cues for each type."""
    opening = text[:_OPENING].lstrip()
    lowered = opening.lower().replace("’", "'")
    units = ["^", *("0" if unit.isdigit() else unit for unit in _UNIT.findall(lowered))]
    pairs = list(map(" ".join, pairwise(units)))
    pasts = [f"{before} -ed" for before, unit in pairwise(units) if len(unit) > 4 and unit.endswith("ed")]
    present = [*units, *pairs, *pasts, *["-ed"] * bool(pasts), f"length={min(len(units) // 8, 4)}"]
    votes = {f"cues={kind}": min(count, _MOST_VOTES) / 2 for kind, count in _votes(opening, lowered).items()}
    return dict.fromkeys(present, 1.0) | {name: value for name, value in votes.items() if value}


def _votes(opening: str, lowered: str) -> Counter[str]:
    words = ["^", *_WORD.findall(lowered)]
    pairs = map(" ".join, pairwise(words))
    triples = map(" ".join, zip(words, words[1:], words[2:], strict=False))
    scores: Counter[str] = Counter()
    for phrase in _VOTES.keys() & {*words, *pairs, *triples, *_CHINESE_CUE.findall("^" + lowered)}:
        for kind, weight in _VOTES[phrase]:
            scores[kind] += weight
    if _FAULT.search(lowered):
        is_mended = _MENDED.search(lowered)
        scores["case" if is_mended else "pitfall"] += 4 if is_mended else 2
    scores["event"] += bool(_DATE.search(lowered))
    scores["skill"] += 3 * bool(_STEPS.search(lowered))
    scores["environment"] += bool(_VARIABLE.search(opening))
    scores["tool"] += ("`" in opening or " --" in opening) + bool(_INVOCATION.search(lowered))
    scores["entity"] += 2 * bool(_INTRODUCTION.match(opening))
    return scores
