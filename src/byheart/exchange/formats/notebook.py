"""Notes as Markdown that a team can commit, review, edit and import again."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby
from operator import attrgetter
from typing import TextIO

from byheart.exchange.formats.markdown import passages
from byheart.exchange.formats.source import Entry, Problem, TextFile
from byheart.exchange.formats.values import instant, json_object
from byheart.memories.dates import utc_text
from byheart.store.memory import Memory
from byheart.text.compact import compact_json

OPENING = "<!-- byheart notes."
_HEADER = f"{OPENING} Edit them, or add a paragraph between two, then run `byheart import` on this file. -->"
_END = "<!-- /note -->"
_START = re.compile(r"<!-- note (.*) -->")
_LIKE_A_MARKER = re.compile(r"(?:^|(?<=\r))(?=\\*[^\S\r\n]*<!-- /?note)", re.MULTILINE)
_ESCAPED_MARKER = re.compile(r"^\\(?=\\*[^\S\r\n]*<!-- /?note)", re.MULTILINE)


def write(file: TextIO, memories: Iterable[Memory]) -> None:
    """The memories come in order of type. The same notes give the same file, so a diff shows only changes."""
    file.write(f"{_HEADER}\n\n# Memory\n")
    for kind, group in groupby(memories, attrgetter("type")):
        file.write(f"\n## {kind.capitalize().replace('<', '&lt;')}\n")
        for memory in group:
            content = _LIKE_A_MARKER.sub(r"\\", memory.content.strip("\r\n"))
            file.write(f"\n<!-- note {_details(memory)} -->\n{content}\n{_END}\n")


def _details(memory: Memory) -> str:
    details = {
        "id": memory.id,
        "date": utc_text(memory.stated_at),
        **{name: getattr(memory, name) for name in ("type", "tags", "subject", "abstract", "pinned")},
        "scope": None if memory.project_id else "user",
        "expires": memory.expires_at and utc_text(memory.expires_at),
    }
    return compact_json({name: value for name, value in details.items() if value}).replace(">", r"\u003e")


def is_notebook(file: TextFile) -> bool:
    return any(line.startswith((OPENING, _END)) for line in file.early_lines())


def read(file: TextFile) -> Iterator[Entry | Problem]:
    start, details, size = 1, None, 0
    held: list[str] = []
    for number, line in enumerate(file.lines(), 1):
        opened = _START.fullmatch(line.strip())
        if not opened and line.strip() != _END:
            held.append(line)
            file.check_whole(size := size + len(line), len(held))
            continue
        yield from _read_part(start, details, held, is_closed=not opened)
        start, details, held, size = number + 1, opened[1] if opened else None, [], 0
    yield from _read_part(start, details, held, is_closed=False)


def _read_part(
    start: int, details: str | None, lines: list[str], *, is_closed: bool
) -> Iterator[Entry | Problem]:
    text = "".join(lines)
    if any(line.startswith("<<<<<<< ") for line in lines) and any(
        line.startswith("=======") for line in lines
    ):
        yield Problem(start, "it holds a merge conflict. Settle that")
    elif details is None:
        for passage in passages(text, start) if text.strip() else ():
            yield Entry(passage.line, {"content": passage.in_context})
    elif not is_closed:
        yield Problem(start - 1, f"this note has no end. Put {_END} on a line after it")
    else:
        try:
            fields = json_object(details)
            memory_id, date, expires = (fields.pop(name, None) for name in ("id", "date", "expires"))
            fields["content"] = _ESCAPED_MARKER.sub("", text).lstrip("\n").rstrip()
            yield Entry(start - 1, fields, memory_id and str(memory_id), instant(date), instant(expires))
        except ValueError as error:
            yield Problem(start - 1, str(error))
