"""What every reader shares: the file as lines, and the things that a reader finds in it."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Any

from byheart.errors import InvalidInput
from byheart.projects.checkout import inspect
from byheart.store.memory import State

MAX_LINE = 64 * 2**20
MAX_WHOLE = 16 * 2**20
MAX_WHOLE_LINES = 250_000
MAX_FILES = 10_000
MARKDOWN_SUFFIXES = (".md", ".markdown", ".mdc")


@dataclass(frozen=True)
class Problem:
    """A part of a file that was not read, and why."""

    line: int
    reason: str


@dataclass(frozen=True)
class Entry:
    """A note as a file states it, not yet checked."""

    line: int
    fields: dict[str, Any]  # those of `memories.saving.Note`
    id: str | None = None  # what names it in its source, so that an edit there updates it
    stated_at: float | None = None
    expires_at: float | None = None
    state: State = "live"
    folder: str | None = None  # of its project, where the file names one
    is_unscoped: bool = False  # its format has no projects, so it may be a project's note coming back
    label: str = ""  # finds it in a file that has no lines to speak of


@dataclass
class TextFile:
    path: Path

    def __post_init__(self) -> None:
        if "\0" in next(self.lines(), ""):
            raise InvalidInput(f"{self.path} is not UTF-8 text. Save it as UTF-8.")

    @cached_property
    def length(self) -> int:
        """In lines. An import asks before it stores, so a file that cannot be decoded stores nothing."""
        return sum(1 for _ in self.lines())

    def lines(self) -> Iterator[str]:
        """Every kind of line end arrives as a line feed."""
        try:
            with self.path.open(encoding="utf-8-sig") as file:
                while line := file.readline(MAX_LINE):
                    if len(line) == MAX_LINE:
                        raise InvalidInput(f"{self.path} has a line of over {MAX_LINE >> 20} MB. Split it.")
                    yield line
        except UnicodeDecodeError as error:
            raise InvalidInput(f"{self.path} is not UTF-8 ({error.reason}). Save it as UTF-8.") from None

    def opening(self) -> str:
        return next((line.strip() for line in self.lines() if line.strip()), "")

    def early_lines(self) -> Iterator[str]:
        """Enough to tell its format by, however large it is."""
        size = 0
        for line in islice(self.lines(), MAX_WHOLE_LINES):
            yield line
            if (size := size + len(line)) > MAX_WHOLE:
                return

    def check_whole(self, size: int, lines: int) -> None:
        if size > MAX_WHOLE or lines > MAX_WHOLE_LINES:
            raise InvalidInput(
                f"{self.path} is over the limit for its format, {MAX_WHOLE >> 20} MB or "
                f"{MAX_WHOLE_LINES:,} lines. Split it."
            )

    def whole(self) -> str:
        self.check_whole(self.path.stat().st_size, 0)
        self.check_whole(0, self.length)
        return "".join(self.lines())


def refuse_planted_link(file: Path) -> None:
    """A link that came with a repository must not bring in the user's other files."""
    links = [each for each in (file, *file.parents) if each.is_symlink()]
    for checkout in filter(None, (inspect(each.parent) for each in links)):
        is_users = any(part.startswith(".") for part in checkout.root.parts[-2:])  # such as ~/.claude
        if checkout.in_git and not is_users and not file.resolve().is_relative_to(checkout.root):
            raise InvalidInput(
                f"{file} is a link out of its project, to {file.resolve()}. Name that file to read it."
            )


def files_under(folder: Path, suffixes: tuple[str, ...]) -> list[Path]:
    """In a fixed order, without hidden folders and installed packages."""
    files: list[Path] = []
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(each for each in folders if not each.startswith(".") and each != "node_modules")
        wanted = (name for name in sorted(names) if name.lower().endswith(suffixes) and name[0] != ".")
        files += filter(Path.is_file, (Path(parent, name) for name in wanted))
        if len(files) > MAX_FILES:
            raise InvalidInput(
                f"path: {folder} holds over {MAX_FILES:,} files to read. Name a smaller folder."
            )
    return files
