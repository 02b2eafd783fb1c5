"""The rows of a knowledge pack, read from its CSV and Markdown files."""

import re
from collections.abc import Iterator
from itertools import zip_longest
from pathlib import Path
from typing import NamedTuple

from byheart.errors import InvalidInput, NotFound
from byheart.exchange.formats.assistants import front_matter
from byheart.exchange.formats.markdown import sections
from byheart.exchange.formats.source import (
    MARKDOWN_SUFFIXES,
    Problem,
    TextFile,
    files_under,
    refuse_planted_link,
)
from byheart.exchange.formats.table import SUFFIXES, Row, Table
from byheart.exchange.intake import Reported
from byheart.memories.fields import MAX_CONTENT

MAX_ROWS = 50_000
TITLE_CHARACTERS = 80
# These say where a pack came from, not what it knows.
_ABOUT_THE_PACK = re.compile(
    r"licen[cs]e.*|changelog|contributing|source|notice|code_of_conduct", re.IGNORECASE
)
# What a row is for goes first, so that it shares a chunk with the row's name.
_DESCRIBES = re.compile(
    "keyword|tags|description|summary|purpose|best for|use case|关键词|描述|适用", re.IGNORECASE
)
_COUNTER = re.compile(r"no\.?|nr\.?|stt|#|id|index|row|序号|编号|", re.IGNORECASE)


class PackRow(NamedTuple):
    content: str
    topic: str  # its file's name


class Contents(NamedTuple):
    rows: list[PackRow]
    problems: list[Reported]


def read_pack(path: Path) -> Contents:
    if not path.exists():
        raise NotFound(f"path: there is no file or folder {path}.")
    suffixes = (*SUFFIXES, *MARKDOWN_SUFFIXES)
    files = files_under(path, suffixes) if path.is_dir() else [path]
    contents = Contents([], [])
    for file in files:
        if file.suffix.lower() not in suffixes or (file != path and _ABOUT_THE_PACK.fullmatch(file.stem)):
            continue
        refuse_planted_link(file)
        for found in (_table if file.suffix.lower() in SUFFIXES else _document)(TextFile(file)):
            if isinstance(found, Problem):
                contents.problems.append(Reported(file=str(file), line=found.line, reason=found.reason))
            else:
                contents.rows.append(PackRow(found, file.stem))
            if len(contents.rows) + len(contents.problems) > MAX_ROWS:
                raise InvalidInput(f"path: {path} has over {MAX_ROWS:,} rows. Add it as several packs.")
    if not contents.rows:
        why = "".join(f" Line {each['line']}: {each['reason']}." for each in contents.problems[:1])
        raise InvalidInput(f"path: {path} holds no rows. A pack is CSV or Markdown files.{why}")
    return contents


def _document(file: TextFile) -> Iterator[str | Problem]:
    _, text, first_line = front_matter(file.whole())
    for section in sections(text, first_line):
        yield _within_limit(
            section.line, f"# {' > '.join(section.headings) or file.path.stem}\n{section.text}"
        )


def _table(file: TextFile) -> Iterator[str | Problem]:
    table = Table(file)
    header = table.header.cells
    for row in table.rows():
        if isinstance(row, Problem):
            yield row
            continue
        if len(row.cells) > len(header):
            yield Problem(
                row.line, f"{len(row.cells)} cells under {len(header)} columns; the row is kept whole"
            )
        yield _within_limit(row.line, _row_text(header, row, file.path.stem))


def _row_text(header: list[str], row: Row, topic: str) -> str:
    """A heading that names the row, which every chunk of it is embedded with, then a line for each cell."""
    cells = [
        (name, cell)
        for name, cell in zip_longest(header, row.cells, fillvalue="")
        if cell and not (_COUNTER.fullmatch(name) and cell.removesuffix(".0").isdigit())
    ]
    title = topic
    if cells and len(cells[0][1]) <= TITLE_CHARACTERS and "\n" not in cells[0][1]:
        name, cell = cells.pop(0)
        title = f"{cell} ({name})" if name else cell
    cells.sort(key=lambda pair: not _DESCRIBES.search(pair[0]))
    return "\n".join([f"# {title}", *(f"{name}: {cell}" if name else cell for name, cell in cells)])


def _within_limit(line: int, text: str) -> str | Problem:
    return (
        text
        if len(text) <= MAX_CONTENT
        else Problem(line, f"it is over {MAX_CONTENT:,} characters. Split it")
    )
