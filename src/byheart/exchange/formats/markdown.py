"""Cutting Markdown into notes that each say one thing, under the headings that they stood beneath."""

import re
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from markdown_it import MarkdownIt
from markdown_it.token import Token

from byheart.text.markdown_blocks import block_tokens
from byheart.text.markers import END, START
from byheart.text.size import count_tokens

# A list of items this short, such as the names in a stack, says nothing item by item.
FRAGMENT_TOKENS = 4
WHOLE_LIST_ITEMS = 30
# A heading or a lead-in is repeated in every note under it, so a longer one stands alone.
CONTEXT_CHARACTERS = 300
_PARSER = MarkdownIt("commonmark").enable("table").disable("reference")
_OUR_RULES = re.compile(f"{START}(?:(?!{START}|{END}).)*+{END}", re.DOTALL)
_MARKER = re.compile(r"\s*(?:[-*+]|\d+[.)])\s*")
_SAYS_NOTHING = re.compile(
    r"This file provides guidance to Claude Code \(claude\.ai/code\) "
    r"when working with code in this repository\."
    r"|<!--(?:(?!-->).)*-->",
    re.DOTALL,
)
_FILE_TITLE = re.compile(
    r"(?:claude|agents|gemini|memory|user)(?:\.md\b.*)?|(?:long-term |project )?memory(?: index)?"
    r"|\d{4}-\d\d-\d\d",
    re.IGNORECASE,
)


class Passage(NamedTuple):
    line: int
    headings: tuple[str, ...]
    text: str

    @property
    def in_context(self) -> str:
        if not self.headings:
            return self.text
        context = " > ".join(self.headings)
        return f"{context}:\n{self.text}" if "\n" in self.text else f"{context}: {self.text}"


@dataclass
class _Block:
    kind: str
    line: int
    text: str
    level: int = 0  # of a heading
    items: list["_Block"] = field(default_factory=list)


def passages(text: str, first_line: int = 1) -> Iterator[Passage]:
    for headings, blocks in _sections(text, first_line):
        for line, passage in _statements(blocks):
            yield Passage(line, headings, passage)


def sections(text: str, first_line: int = 1) -> Iterator[Passage]:
    """For reference text, where all that stands under a heading belongs together."""
    for headings, blocks in _sections(text, first_line):
        yield Passage(blocks[0].line, headings, "\n\n".join(block.text for block in blocks))


def _sections(text: str, first_line: int) -> Iterator[tuple[tuple[str, ...], list[_Block]]]:
    above: list[_Block] = []
    body: list[_Block] = []
    for block in [*_blocks(text, first_line), _Block("heading", 0, "")]:
        if block.kind != "heading" or len(block.text) > CONTEXT_CHARACTERS:
            body.append(block)
            continue
        if not body and above and above[-1].level >= block.level and _is_statement(above[-1].text):
            body.append(above.pop())
        if body:
            yield (
                tuple(each.text for each in above if each.text and not _FILE_TITLE.fullmatch(each.text)),
                body,
            )
        above, body = [*(each for each in above if each.level < block.level), block], []


def _is_statement(heading: str) -> bool:
    """Some rules are written as a heading with nothing under it."""
    return count_tokens(heading) > FRAGMENT_TOKENS and not _FILE_TITLE.fullmatch(heading)


def _blocks(text: str, first_line: int) -> Iterator[_Block]:
    text = _OUR_RULES.sub(lambda match: "\n" * match[0].count("\n"), text)
    lines = [line.rstrip() for line in text.replace("\N{NO-BREAK SPACE}", " ").split("\n")]

    def block_of(token: Token) -> _Block:
        start, stop = token.map or (0, 0)
        return _Block(
            token.type.removesuffix("_open"), start + first_line, "\n".join(lines[start:stop]).rstrip()
        )

    blocks: list[_Block] = []
    for token in block_tokens(_PARSER, "\n".join(lines), _is_outer):
        if token.map and token.level == 0:
            blocks.append(block_of(token))
            blocks[-1].level = int(token.tag[1]) if token.type == "heading_open" else 0
        elif token.level == 1 and token.type == "list_item_open":
            blocks[-1].items.append(block_of(token))
        elif token.level == 1 and token.type == "inline" and blocks[-1].kind == "heading":
            blocks[-1].text = token.content.strip().rstrip(":：")
    return (each for each in blocks if each.kind != "hr" and not _SAYS_NOTHING.fullmatch(each.text))


def _is_outer(token: Token) -> bool:
    return token.level == 0 or (token.level == 1 and token.type in ("list_item_open", "inline"))


def _statements(blocks: list[_Block]) -> Iterator[tuple[int, str]]:
    """A paragraph with the code, table or steps that follow it; or one item of a list, with its lead-in."""
    held: list[_Block] = []
    for block in blocks:
        is_led_in = bool(held) and _leads_in(held[-1])
        is_split = block.kind == "bullet_list" and not _is_enumeration(block)
        is_repeated = is_split and is_led_in and len(held[-1].text) <= CONTEXT_CHARACTERS
        lead = f"{held.pop().text}\n" if is_repeated else ""
        if held and (is_split or (block.kind == "paragraph" and not is_led_in)):
            yield _joined(held)
            held = []
        if is_split:
            yield from ((item.line, lead + text) for item in block.items if (text := _item_text(item)))
        else:
            held.append(block)
    if held:
        yield _joined(held)


def _joined(blocks: list[_Block]) -> tuple[int, str]:
    return blocks[0].line, "\n".join(block.text for block in blocks)


def _leads_in(block: _Block) -> bool:
    is_label = re.fullmatch(r"\*\*[^*\n]{1,60}[^.!。！]\*\*", block.text)
    return block.kind == "paragraph" and bool(is_label or block.text.rstrip("*_").endswith((":", "：")))


def _is_enumeration(block: _Block) -> bool:
    words = [_item_text(item) for item in block.items]
    is_terse = all(len(each.split()) <= 2 and count_tokens(each) <= FRAGMENT_TOKENS for each in words)
    return is_terse and 1 < len(words) <= WHOLE_LIST_ITEMS


def _item_text(item: _Block) -> str:
    first, _, rest = item.text.partition("\n")
    return f"{_MARKER.sub('', first, count=1)}\n{textwrap.dedent(rest)}".strip()
