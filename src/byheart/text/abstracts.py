"""A note in one line, made of its own sentences."""

import re
from collections import Counter

from byheart.text.size import count_tokens, shorten
from byheart.text.terms import terms_of

ABSTRACT_TOKENS = 60
_CODE_BLOCK = re.compile(r"^ *(```|~~~).*?(?:^ *\1|\Z)", re.MULTILINE | re.DOTALL)
_SENTENCE_END = re.compile(r"(?<=[.!?])(?<!e\.g\.)(?<!i\.e\.)(?<!\d\.\d\.)[ \t]+(?=\D)|(?<=[。！？])|\n")
_LEANS = re.compile(r"(?i)(?:it|this|that|they|these|otherwise|so|because)\b|它|这|因为|否则|.*[:：]$")
_MARKER = re.compile(r"^\s*(?:[#>]+|[-*+](?: \[[ x]\])?|\d{1,3}[.)])\s+")


def sentences_of(text: str) -> list[str]:
    """Each is a piece of the text as it stands, without list and heading marks. Code blocks are left out."""
    prose = _CODE_BLOCK.sub("", text) if "```" in text or "~~~" in text else text
    lines = (_MARKER.sub("", line) for line in prose.splitlines())
    return [piece.strip() for line in lines for piece in _SENTENCE_END.split(line) if piece.strip()]


def abstract_of(text: str, tokens: int = ABSTRACT_TOKENS) -> str:
    """The opening, then the sentences that bring most of the note's recurring words, in their order."""
    sentences = list(dict.fromkeys(sentences_of(text)))[:400] or [" ".join(text.split())]
    terms = [set(terms_of(each)) for each in sentences]
    weights = Counter(term for each in terms for term in each)
    chosen, room = [0], tokens - count_tokens(sentences[0])
    sizes = [count_tokens(each) + 1 for each in sentences]
    while fitting := [at for at, size in enumerate(sizes) if at not in chosen and size <= room]:
        said = set().union(*(terms[at] for at in chosen))
        gains = {
            at: sum(weights[term] ** 0.5 for term in terms[at] - said) / sizes[at] ** 0.5 for at in fitting
        }
        chosen.append(best := max(gains, key=gains.__getitem__))
        room -= sizes[best]
    pieces = [sentences[at] for at in sorted(chosen)]
    closed = [each if each[-1] in ".!?:;。！？：；" else f"{each}." for each in pieces[:-1]]
    return shorten(" ".join([*closed, pieces[-1]]), tokens)


def without_sentence(text: str, sentence: str) -> str | None:
    """The rest of a note, if it can stand without the sentence: a mere heading or "It is…" cannot."""
    rest = re.sub(
        rf"(?m)(?:^[ \t]*(?:[-*+]|\d+[.)]) +{re.escape(sentence)}[ \t\r]*(?:\n|\Z)|{re.escape(sentence)} *)",
        "",
        text,
        count=1,
    )
    says = [each for each in sentences_of(re.sub(r"(?m)^#.*", "", rest)) if not _LEANS.match(each)]
    return rest.strip() if says and rest != text else None
