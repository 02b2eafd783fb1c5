"""A summary made of a conversation's own sentences, with no model."""

import heapq
import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence

from byheart.compaction.messages import Message, TokenCounter, is_summary, text_of
from byheart.text.prose import is_machine_line, sentences_of, without_blocks
from byheart.text.size import count_tokens, shorten

SENTENCE_TOKENS = 70
PADDING_TOKENS = 12  # added to each sentence's cost, so that fragments do not win by being cheap
LEAST_WORDS = 3
USER_WEIGHT, OPENING_WEIGHT, QUESTION_WEIGHT, FACT_WEIGHT = 1.5, 4.0, 0.5, 1.5
_WORD = re.compile(r"[぀-鿿가-힯]|[^\W぀-鿿가-힯]+")
_FACT = re.compile(
    r"\d|\w[_/.]\w|`|\b(?:decid|chose|must|never|always|because|instead|cause|fix|next|todo|remain)"
    r"|决定|必须|不要|因为|原因|修复|下一步",
    re.IGNORECASE,
)


def extract(messages: Sequence[Message], tokens: int, count: TokenCounter = count_tokens) -> list[str]:
    """Lines of "role: sentence", in the order spoken, that cover the most rare words within a budget."""
    lines = list(dict.fromkeys(_lines(messages)))
    words = [set(_WORD.findall(line.partition(": ")[2].lower())) for line in lines]
    worth = _worth_of_words(words)
    opening = next((at for at, line in enumerate(lines) if line.startswith("user: ")), None)
    costs = [count(line + "\n") for line in lines]

    def loss(at: int) -> float:
        weight = _weight(lines[at]) * (OPENING_WEIGHT if at == opening else 1)
        return -weight * math.fsum(worth.get(word, 0) for word in words[at]) / (costs[at] + PADDING_TOKENS)

    # A line only loses worth as others are chosen, so it is scored again only when it comes to the top.
    waiting = sorted((loss(at), at) for at in range(len(lines)) if len(words[at]) >= LEAST_WORDS)
    chosen = []
    while waiting:
        former, at = heapq.heappop(waiting)
        if costs[at] > tokens or not (present := loss(at)):
            continue
        if present > former:
            heapq.heappush(waiting, (present, at))
            continue
        chosen.append(at)
        tokens -= costs[at]
        worth.update(dict.fromkeys(words[at], 0))
    return [lines[at] for at in sorted(chosen)]


def _lines(messages: Sequence[Message]) -> Iterator[str]:
    for message in messages:
        if is_summary(message):
            for line in text_of(message).splitlines()[1:]:
                yield from [line] if line.startswith(("user: ", "assistant: ")) else _said("assistant", line)
        elif message["role"] in ("user", "assistant"):
            yield from _said(message["role"], text_of(message))


def _said(role: str, text: str) -> list[str]:
    prose = "\n".join(line for line in without_blocks(text).splitlines() if not is_machine_line(line))
    return [f"{role}: {shorten(sentence, SENTENCE_TOKENS)}" for sentence in sentences_of(prose)]


def _worth_of_words(lines: Sequence[set[str]]) -> dict[str, float]:
    frequency = Counter(word for words in lines for word in words)
    return {word: math.log((len(lines) + 1) / times) for word, times in frequency.items()}


def _weight(line: str) -> float:
    return (
        (USER_WEIGHT if line.startswith("user: ") else 1)
        * (QUESTION_WEIGHT if line.endswith(("?", "？")) else 1)
        * (FACT_WEIGHT if _FACT.search(line) else 1)
    )
