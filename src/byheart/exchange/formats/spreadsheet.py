"""Notes as CSV, one to a row."""

import csv
import re
from collections.abc import Iterable, Iterator
from datetime import tzinfo
from itertools import islice
from typing import Any, TextIO

from byheart.errors import InvalidInput
from byheart.exchange.formats.source import Entry, Problem, TextFile
from byheart.exchange.formats.table import SEPARATORS, TITLE_ROWS, Row, Table, harmless
from byheart.exchange.formats.values import flag, instant, is_day_first, listed
from byheart.memories.dates import utc_text
from byheart.store.memory import Memory
from byheart.text.compact import compact_json

# The first name is the one that we write; where a file has two, the earlier wins.
COLUMNS = {
    "content": "content|memory|text|note|body|fact|observation|notes|description|内容|记忆|笔记|正文",
    "tags": "tags|tag|labels|keywords|标签",
    "type": "type|kind|category|memory type|类型|分类",
    "subject": "subject|title|topic|主题|标题",
    "abstract": "abstract|summary|摘要",
    "scope": "scope|范围",
    "pinned": "pinned|置顶",
    "date": "date|stated at|created at|created|updated at|timestamp|日期|时间",
    "expires": "expires|expires at",
    "id": "id",
}
OPENING = '"content","tags","type","subject","abstract"'
_OUR_ID = re.compile("m-([0-9a-f]{16})")  # with no prefix, a spreadsheet would take some ids for numbers


def write(file: TextIO, memories: Iterable[Memory]) -> None:
    file.write("\ufeff")  # or Excel takes it for the local code page
    writer = csv.writer(file, quoting=csv.QUOTE_ALL)
    writer.writerow(COLUMNS)
    writer.writerows(map(harmless, _cells(memory)) for memory in memories)


def _cells(memory: Memory) -> list[str]:
    tags = ", ".join(memory.tags)
    return [
        memory.content,
        tags if listed(tags) == memory.tags else compact_json(memory.tags),
        memory.type,
        memory.subject or "",
        memory.abstract or "",
        "project" if memory.project_id else "user",
        "yes" if memory.pinned else "no",
        utc_text(memory.stated_at),
        utc_text(memory.expires_at) if memory.expires_at else "",
        f"m-{memory.id}",
    ]


def is_sheet(file: TextFile) -> bool:
    """Spreadsheets save their tab-separated files as .txt."""
    for line in islice(filter(str.strip, file.lines()), TITLE_ROWS + 1):
        names = {_plain(cell.strip().strip('"')) for cell in re.split(f"[{SEPARATORS}]", line)}
        fields = [field for field, known in COLUMNS.items() if names & set(known.split("|"))]
        if "content" in fields and (len(fields) > 1 or "\t" in line.strip()):
            return True
    return False


class Sheet:
    def __init__(
        self, file: TextFile, column: str | None, zone: tzinfo | None, day_first: bool | None
    ) -> None:
        self._zone, self._day_first = zone, day_first
        self._names = {field: names.split("|") for field, names in COLUMNS.items()}
        if column:
            self._names["content"] = [_plain(column)]
        self._table = Table(file, self._known_names)
        header = self._table.header.cells
        self._places = self._places_in(header)
        if "content" not in self._places:
            raise InvalidInput(
                f"{file.path} has no column named {column or 'content'!r}, only: {', '.join(header)[:300]}. "
                "Name the one that holds the notes with --column, or add a reference table with `pack add`."
            )
        self.unread = [name for at, name in enumerate(header) if name and at not in self._places.values()]
        if day_first is None and (at := self._places.get("date")) is not None:
            rows = (row for row in self._table.rows() if isinstance(row, Row))
            self._day_first = is_day_first(cell for row in rows for cell in row.cells[at : at + 1])

    def entries(self) -> Iterator[Entry | Problem]:
        for row in self._table.rows():
            try:
                yield self._entry(row) if isinstance(row, Row) else row
            except ValueError as error:
                yield Problem(row.line, str(error))

    def _known_names(self, cells: list[str]) -> int:
        places = self._places_in(cells)
        return len(places) if "content" in places else 0

    def _places_in(self, header: list[str]) -> dict[str, int]:
        names = list(map(_plain, header))
        places: dict[str, int] = {}
        for field, known in self._names.items():
            free = [names.index(name) for name in known if name in names]
            if free := [at for at in free if at not in places.values()]:
                places[field] = free[0]
        return places

    def _entry(self, row: Row) -> Entry:
        if len(row.cells) > (width := len(self._table.header.cells)):
            raise ValueError(
                f"{len(row.cells)} cells under {width} columns. Quote text that holds the separator"
            )
        cells = {field: row.cells[at] for field, at in self._places.items() if row.cells[at : at + 1] > [""]}
        fields: dict[str, Any] = {"content": "", **cells}
        ours = _OUR_ID.fullmatch(fields.pop("id", ""))
        date, expires = (
            instant(fields.pop(name, ""), self._zone, self._day_first) for name in ("date", "expires")
        )
        fields |= {"tags": listed(cells.get("tags")), "pinned": flag(cells.get("pinned", ""))}
        if "scope" in cells:
            fields["scope"] = cells["scope"].lower()
        return Entry(row.line, fields, ours[1] if ours else None, date, expires)


def _plain(name: str) -> str:
    return " ".join(re.sub("[_-]|(?<=[a-z])(?=[A-Z])", " ", name).casefold().split())
