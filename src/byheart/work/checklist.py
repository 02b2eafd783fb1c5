"""The check boxes of a Markdown file, and where each lies in its bytes."""

import re
from codecs import BOM_UTF8
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from byheart.errors import InvalidInput
from byheart.memories.fields import MAX_BATCH
from byheart.text.secrets import mask_secrets
from byheart.work.board import MAX_DEPTH
from byheart.work.fields import MAX_TITLE
from byheart.work.records import TaskStatus
from byheart.work.titles import label_of

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

MAX_LINES = 50_000
_STRUCTURE = ("html_block", "fence", "code_block", "heading_open")
_SPACE = rb"(?:[ \t]|\xc2\xa0)"  # text copied from a web page has no-break spaces
_BOX = re.compile(rb"(%b*+)(?:[-*+]|\d{1,9}[.)])%b++\[([xX/~-]|%b)\]\*?(?!\()(.*)" % ((_SPACE,) * 3))
_MARKS: dict[bytes, TaskStatus] = {
    b"x": "completed",
    b"X": "completed",
    b"-": "in_progress",
    b"/": "in_progress",
}


class Box(NamedTuple):
    title: str
    status: TaskStatus
    offset: int  # of the mark between the brackets
    section: int  # how many headings come before it
    parent: int | None  # the place in the list of the box that it lies under
    task_id: str = ""


def read_boxes(data: bytes) -> list[Box]:
    """Raises UnicodeDecodeError, or InvalidInput past the limit."""
    if len(re.findall(rb"\[(?:[ xX/~-]|\xc2\xa0)\]", data)) > MAX_BATCH:
        raise InvalidInput(f"it has over {MAX_BATCH:,} tasks. Split it by feature")
    if max(data.count(b"\n"), data.count(b"\r")) > MAX_LINES:
        raise InvalidInput(f"it has over {MAX_LINES:,} lines. Split it by feature")
    quoted, headings = _structure(data.decode("utf-8-sig"))
    boxes: list[Box] = []
    above: list[tuple[int, int]] = []  # the indent and place of each box that the next may lie under
    offset, section = len(BOM_UTF8) if data.startswith(BOM_UTF8) else 0, 0
    for number, line in enumerate(data[offset:].splitlines(keepends=True)):
        if number in headings:
            section, above = section + 1, []
        match = None if number in quoted else _BOX.match(line)
        if match and (title := " ".join(mask_secrets(match[3].decode())[0].split())[:MAX_TITLE]):
            indent = len(match[1].decode().expandtabs(4))
            while above and not _lies_under(indent, title, above[-1][0], boxes[above[-1][1]].title):
                above.pop()
            parent = above[:MAX_DEPTH][-1][1] if above else None
            above.append((indent, len(boxes)))
            boxes.append(
                Box(title, _MARKS.get(match[2], "pending"), offset + match.start(2), section, parent)
            )
        offset += len(line)
    return boxes


def _lies_under(indent: int, title: str, outer_indent: int, outer_title: str) -> bool:
    """By its indent, or, as Kiro writes it, by its number alone: 2.1 under 2."""
    label = label_of(outer_title)
    by_number = indent == outer_indent and bool(label) and label_of(title).startswith(f"{label}.")
    return indent > outer_indent + 1 or by_number


def _structure(text: str) -> tuple[set[int], set[int]]:
    """The lines that are code or comments, and those that are headings."""
    from byheart.text.markdown_blocks import block_tokens

    quoted: set[int] = set()
    headings: set[int] = set()
    for token in block_tokens(_parser(), text, lambda token: token.type in _STRUCTURE):
        if token.map is None:
            continue
        is_comment = token.type == "html_block" and token.content.lstrip().startswith("<!--")
        if token.type in ("fence", "code_block") or is_comment:
            quoted.update(range(*token.map))
        elif token.type == "heading_open" and token.markup.startswith("#"):
            headings.add(token.map[0])
    return quoted, headings


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    return MarkdownIt("commonmark", {"maxNesting": 4 * MAX_DEPTH}).disable("reference")
