"""Hermes's two memory files: entries between lines that hold a section sign."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from pathlib import Path

from byheart.exchange.formats.source import Entry, TextFile

SIGN = "§"
SEPARATOR = f"\n{SIGN}\n"
USER, MEMORY = "USER.md", "MEMORY.md"
LIMITS = {USER: 1375, MEMORY: 2200}


def is_hermes(file: TextFile) -> bool:
    is_in_place = file.path.parent.name == "memories" and file.path.name in LIMITS
    return is_in_place or any(line.strip() == SIGN for line in file.early_lines())


def read(file: TextFile) -> Iterator[Entry]:
    for is_sign, group in groupby(
        enumerate(file.whole().split("\n"), 1), lambda pair: pair[1].strip() == SIGN
    ):
        numbers, lines = zip(*group, strict=True)
        if not is_sign and (text := "\n".join(line.rstrip() for line in lines).strip()):
            yield Entry(numbers[0], {"content": text, "scope": "user"}, is_unscoped=True)


class Page:
    """One of the two files, filled up to its limit. What Hermes has in it stays."""

    def __init__(self, path: Path) -> None:
        self.path = path
        text = TextFile(path).whole() if path.exists() else ""
        self._entries = [entry.strip() for entry in text.split(SEPARATOR) if entry.strip()]

    @property
    def text(self) -> str:
        return SEPARATOR.join(self._entries)

    def add(self, wordings: Iterable[str]) -> bool:
        """Add the first wording that fits, unless one is there already. A note is never cut."""
        entries = [_as_entry(each) for each in wordings]
        if any(each in self._entries for each in entries):
            return True
        for entry in entries:
            if entry and len(SEPARATOR.join([*self._entries, entry])) <= LIMITS[self.path.name]:
                self._entries.append(entry)
                return True
        return False


def _as_entry(text: str) -> str:
    lines = text.replace("\r\n", "\n").replace("\r", "\n").split("\n")
    return "\n".join(f"({SIGN})" if line.strip() == SIGN else line.rstrip() for line in lines).strip()
