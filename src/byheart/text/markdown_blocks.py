"""Parsing the blocks of Markdown, in memory that follows the number of blocks that are wanted."""

import re
from collections.abc import Callable

from markdown_it import MarkdownIt
from markdown_it.token import Token


class _Sieve(list[Token]):
    """A token takes half a kilobyte, and a table or a nested list makes more than one for each byte."""

    def __init__(self, is_wanted: Callable[[Token], bool]) -> None:
        self._is_wanted = is_wanted

    def append(self, token: Token) -> None:
        if token.nesting >= 0 and self._is_wanted(token):
            super().append(token)


def block_tokens(parser: MarkdownIt, text: str, is_wanted: Callable[[Token], bool]) -> list[Token]:
    """Those that open a block. `is_wanted` sees a token when only its type and level are set."""
    tokens = _Sieve(is_wanted)
    parser.block.parse(re.sub("\r\n?", "\n", text).replace("\0", "\ufffd"), parser, {}, tokens)
    return tokens
