"""Findings that need no outside evidence: fragments, and notes that are vague, long, unused or waiting."""

import re
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence

from byheart.governance.audit.finding import Finding, found, quoted
from byheart.governance.claims.reading import keys_of, telling
from byheart.governance.merging import lacks_abstract
from byheart.memories.dates import DAY
from byheart.search.uses import Uses
from byheart.store.memory import NEVER_MERGED, Memory
from byheart.text.size import count_tokens

FRAGMENT_TOKENS = 20
MOST_FRAGMENTS = 8
VAGUE_TOKENS = 16
MERGED_BY_NAME = ("tool", "skill")
# These reach the assistant through the briefing, without being recalled.
ALWAYS_OF_USE = ("profile", "preference")
_NAME = re.compile(
    r"(?:#+ *|(?:tool|skill|工具|技能) *[:：] *)?"
    r"(?:`([\w./-]+)[^`\n]*`|([\w./-]+(?: [\w-]+)?) *(?:[:：]|\n))",
    re.I,
)
_FIRST_WORD = re.compile(r"(?:(?:use|run|the|使用|用) ?)?`?([A-Za-z][\w.+-]*\w)", re.IGNORECASE | re.ASCII)
_SAYS_LITTLE = keys_of(
    """it this that these those thing things stuff something way one other same issue
    problem bug error fix fixed work works working done later tomorrow soon remember
    forget todo check look careful important need needs update updated change changed
    try better good bad ok okay yes right wrong broken weird maybe probably should
    discussed said mentioned earlier above before last time usual approach idea note
    misc sometimes really very like get got go went do did seems finally help so what
    when how he she them there here next first second 这个 那个 这样 那样 这里 那里 它
    东西 事情 事 问题 错误 修复 修 修好 改 改好 改改 修改 好 好了 可以 不行 注意 记得
    记住 别忘了 忘 一下 以后 之后 之前 刚才 上次 回头 稍后 明天 再说 再看 看看 看 说
    说的 那种 这种 方式 方法 方案 办法 处理 搞定 解决 重要 很 有点 有 就 做 弄"""
)
_POINTS = re.compile(
    r"(?i)\b(?:it|this|that|these|those|thing|stuff|above|earlier)\b|[这那][个样里种]|它|刚才|上次"
)


def fragments(notes: Sequence[Memory]) -> Iterator[Finding]:
    """Tools and skills of one name, and several short notes on one subject."""
    groups: defaultdict[tuple[str, str], list[Memory]] = defaultdict(list)
    for note in notes:
        if note.type in MERGED_BY_NAME:
            groups[note.type, _name_of(note)].append(note)
        elif note.subject and note.type not in (*NEVER_MERGED, *ALWAYS_OF_USE) and _is_short(note):
            groups["subject", note.subject.casefold()].append(note)
    for (kind, name), group in groups.items():
        if name and (3 if kind == "subject" else 2) <= len(group) <= MOST_FRAGMENTS:
            yield found("fragments", group, f"{len(group)} notes are on the {kind} {quoted(name)}.", "merge")


def _is_short(note: Memory) -> bool:
    return count_tokens(note.content[:200]) <= FRAGMENT_TOKENS


def _name_of(note: Memory) -> str:
    if note.subject:
        return note.subject.casefold()
    if named := _NAME.match(note.content):
        return (named[1] or named[2]).casefold()
    # A sentence's first word is a tool's name only if it is not spelled as a sentence would have it.
    first = _FIRST_WORD.match(note.content) if note.type == "tool" else None
    return first[1].casefold() if first and not first[1].istitle() and telling(keys_of(first[1])) else ""


def upkeep(note: Memory, uses: Uses, unused_days: int) -> Finding | None:
    if note.state == "waiting":
        return found("waiting", [note], "It was captured from a conversation, and awaits review.", "approve")
    if _is_vague(note):
        return found("vague", [note], f"{quoted(note.content)} names nothing to find it by.", "archive")
    use = uses.of(note.id)
    days = int((time.time() - max(use.at, note.updated_at)) / DAY)
    if days >= unused_days and not note.pinned and note.type not in ALWAYS_OF_USE:
        evidence = f"It has not been recalled or changed for {days} days."
        return found(
            "unused", [note], evidence if use.times else f"{evidence} It was never recalled.", "archive"
        )
    if lacks_abstract(note):
        return found(
            "long", [note], f"It takes {count_tokens(note.content):,} tokens and has no abstract.", "compress"
        )
    return None


def _is_vague(note: Memory) -> bool:
    if len(note.content) > 4 * VAGUE_TOKENS or note.subject or count_tokens(note.content) > VAGUE_TOKENS:
        return False
    if any(each.isalpha() and not (each < "\u0250" or "\u3400" <= each <= "\u9fff") for each in note.content):
        return False  # a script whose words we cannot judge
    keys = keys_of(note.content)
    specific = telling(keys) - _SAYS_LITTLE
    if any(key[0].isdigit() for key in keys) or any(not key.isalpha() for key in specific):
        return False
    is_bare = not specific and (bool(keys & _SAYS_LITTLE) or len(keys) < 2)
    return is_bare or (
        len(specific) == 1 and len(keys & _SAYS_LITTLE) > 2 and bool(_POINTS.search(note.content))
    )
