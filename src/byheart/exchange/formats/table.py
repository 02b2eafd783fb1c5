"""Tables as people save them: any common separator, and title rows or empty rows anywhere."""

import csv
import re
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import islice
from typing import NamedTuple

from byheart.exchange.formats.source import MAX_LINE, Problem, TextFile

SUFFIXES = (".csv", ".tsv")
SEPARATORS = ",;\t|"
SAMPLED_ROWS = 50
TITLE_ROWS = 3
# A spreadsheet runs a cell that starts like this. An apostrophe in front makes it text.
_FORMULA = re.compile(r"'*(?:[\t\r\n]|\s*[=+\-@＝＋－＠])")
_NOT_A_ROW = re.compile(r"sep=.|```\w*", re.IGNORECASE)


class Row(NamedTuple):
    line: int
    cells: list[str]  # without the empty ones at the end


def harmless(cell: str) -> str:
    return f"'{cell}" if _FORMULA.match(cell) else cell


def _as_meant(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


class Table:
    """The header is the row in which `known` counts names of columns, or else the first of full width."""

    def __init__(self, file: TextFile, known: Callable[[list[str]], int] = lambda cells: 0) -> None:
        csv.field_size_limit(MAX_LINE)
        self._file = file
        samples = {separator: self._sample(separator) for separator in SEPARATORS}
        headers = {separator: _named_header(rows, known) for separator, rows in samples.items()}
        choices = [separator for separator in SEPARATORS if headers[separator]] or list(SEPARATORS)
        self._separator = max(choices, key=lambda separator: _regularity(samples[separator]))
        self.header = headers[self._separator] or _first_full(samples[self._separator])
        if len(self.header.cells) == 1 and headers[self._separator]:
            self._separator = self._separator_of_one_column()

    def rows(self) -> Iterator[Row | Problem]:
        for row in self._rows(self._separator):
            if row.line > self.header.line and (isinstance(row, Problem) or row.cells != self.header.cells):
                yield row

    def _separator_of_one_column(self) -> str:
        """With one column, a comma in a line is part of its text."""
        header = next(islice(self._file.lines(), self.header.line - 1, None))
        return self._separator if self._separator in header else "\x1f"

    def _sample(self, separator: str) -> list[Row]:
        return [row for row in islice(self._rows(separator), SAMPLED_ROWS) if isinstance(row, Row)]

    def _rows(self, separator: str) -> Iterator[Row | Problem]:
        reader = csv.reader(self._file.lines(), delimiter=separator, skipinitialspace=True, strict=True)
        while True:
            line = reader.line_num + 1
            try:
                cells = [_as_meant(cell.strip()) for cell in next(reader)]
            except StopIteration:
                return
            except csv.Error:
                reach = f", up to line {reader.line_num}" if reader.line_num > line else ""
                yield Problem(line, f'a quotation mark is unpaired{reach}. Write one inside a cell as ""')
                continue
            while cells and not cells[-1]:
                cells.pop()
            if cells and not _NOT_A_ROW.fullmatch(separator.join(cells) + separator * (cells == ["sep="])):
                yield Row(line, cells)


def _named_header(rows: list[Row], known: Callable[[list[str]], int]) -> Row | None:
    """A title such as "Notes" is a column's name too, so a lone cell gives way to a header below it."""
    named = [at for at, row in enumerate(rows) if known(row.cells) > _may_be_data(row, rows[:at])]
    if not named:
        return None
    first, *others = named
    if others and _filled(rows[first]) == 1:
        reach = TITLE_ROWS if len(rows[others[0]].cells) > 1 else 1
        if others[0] - first <= reach:
            return rows[others[0]]
    return rows[first]


def _may_be_data(row: Row, above: list[Row]) -> bool:
    """Under a row as full as it is, one cell that says "note" does not make a header."""
    return any(_filled(each) >= _filled(row) > 1 for each in above)


def _filled(row: Row) -> int:
    return sum(map(bool, row.cells))


def _regularity(rows: list[Row]) -> tuple[int, int]:
    """The right separator cuts the most rows, and into the most cells."""
    widths = [len(row.cells) for row in rows if len(row.cells) > 1]
    return len(widths), sum(widths)


def _first_full(rows: list[Row]) -> Row:
    if not rows:
        return Row(0, [])
    filled = list(map(_filled, rows))
    usual = max(Counter(filled).items(), key=lambda pair: (pair[1], pair[0]))[0]
    return next(row for row, count in zip(rows, filled, strict=True) if count >= usual)
