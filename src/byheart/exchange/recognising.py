"""Which files a path stands for, the format of each, and whose notes they are."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from byheart.errors import InvalidInput, NotFound
from byheart.exchange import aivectormemory, archive, memory_server
from byheart.exchange.formats import assistants, hermes, notebook, table
from byheart.exchange.formats.source import (
    MARKDOWN_SUFFIXES,
    Entry,
    Problem,
    TextFile,
    files_under,
    refuse_planted_link,
)
from byheart.exchange.formats.spreadsheet import Sheet, is_sheet
from byheart.exchange.formats.values import json_object
from byheart.exchange.intake import Found, Intake
from byheart.projects.registry import ALIASES

SQLITE = b"SQLite format 3\0"
JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")
SAMPLED_LINES = 20
# In a repository or an assistant's home, these are the memory and everything else is not.
MEMORY_FILES = (
    *("CLAUDE.md", "CLAUDE.local.md", "AGENTS.md", "GEMINI.md", "MEMORY.md", "USER.md", "memory.db"),
    *(".claude/CLAUDE.md", ".claude/rules/**/*.md", "memory/**/*.md", "memories/*.md"),
    *("projects/*/memory/*.md", "workspace/MEMORY.md", "workspace/USER.md", "workspace/memory/**/*.md"),
)
ASSISTANT_HOMES = (".claude", ".codex", ".gemini", ".hermes", ".openclaw")
_FORMATS = "Markdown, CSV, a byheart export, or the files of Hermes, AIVectorMemory or the MCP memory server"


class Hints(NamedTuple):
    column: str | None = None
    day_first: bool | None = None


class Source(NamedTuple):
    format: str
    length: int
    found: Iterable[Found]


def files_at(path: Path) -> list[Path]:
    if path.is_file():
        is_index = path.name.lower() == "memory.md"
        return list(dict.fromkeys([path, *(assistants.companions(path) if is_index else ())]))
    if not path.is_dir():
        raise NotFound(f"path: there is no file or folder {path}.")
    files = [each for pattern in MEMORY_FILES for each in sorted(path.glob(pattern)) if each.is_file()]
    if path.name in ("memory", "memories") or not (files or (path / ".git").exists()):
        files += files_under(path, (*MARKDOWN_SUFFIXES, *table.SUFFIXES, ".jsonl"))
    elif (path / "MEMORY.md").is_file():
        files += assistants.companions(path / "MEMORY.md")
    if not files:
        raise NotFound(f"path: {path} holds no notes to import. Name a file: {_FORMATS}.")
    return list(dict.fromkeys(files))


@contextmanager
def open_source(intake: Intake, path: Path, hints: Hints) -> Iterator[Source]:
    refuse_planted_link(path)
    # Closing the store's own file would release this process's locks on it.
    if path.resolve().parent == intake.call.store.path.resolve().parent and path.name.startswith(
        "byheart.db"
    ):
        raise InvalidInput(f"{path} is the store itself. Import an export, or use `byheart backup restore`.")
    with path.open("rb") as file:
        is_database = file.read(len(SQLITE)) == SQLITE
    if is_database:
        with aivectormemory.opened(intake, path) as database:
            yield Source("AIVectorMemory database", database.length, database.read())
    else:
        text = TextFile(path)
        name, found = _read(intake, text, hints)
        yield Source(name, text.length, found)


def _read(intake: Intake, file: TextFile, hints: Hints) -> tuple[str, Iterable[Found]]:
    suffix, opening, zone = file.path.suffix.lower(), file.opening(), intake.call.zone
    if not opening:
        return "empty", ()
    if suffix in table.SUFFIXES or hints.column or (suffix == ".txt" and is_sheet(file)):
        sheet = Sheet(file, hints.column, zone, hints.day_first)
        if sheet.unread:
            intake.notices[f"These columns were not imported: {', '.join(sheet.unread)[:300]}."] = None
        return "CSV", sheet.entries()
    if suffix in JSON_SUFFIXES or opening.startswith('{"'):
        return _read_json(intake, file)
    if suffix not in (*MARKDOWN_SUFFIXES, ".txt", ""):
        raise InvalidInput(f"{file.path} is in no format that byheart imports: {_FORMATS}.")
    if notebook.is_notebook(file):
        return "byheart Markdown", notebook.read(file)
    file.check_whole(file.path.stat().st_size, 0)
    if hermes.is_hermes(file):
        return "Hermes", hermes.read(file)
    return "Markdown", _placed(intake, file.path, assistants.read(file, zone))


def _read_json(intake: Intake, file: TextFile) -> tuple[str, Iterable[Found]]:
    for line in islice(file.early_lines(), SAMPLED_LINES):
        with suppress(ValueError):
            item = json_object(line)
            if archive.MARK in item:
                return "byheart export", archive.Archive(intake, file, item).read()
            if item.get("type") in ("entity", "relation"):
                return "MCP memory server", memory_server.read(intake, file)
    if file.path.stat().st_size > aivectormemory.MAX_EXPORT:
        raise InvalidInput(
            f"{file.path} is over the limit for one JSON document, {aivectormemory.MAX_EXPORT >> 20} MB. "
            "Split it, or import AIVectorMemory's memory.db, which has no limit."
        )
    try:
        memories = json_object("".join(file.lines())).get("memories")
    except ValueError as error:
        raise InvalidInput(f"{file.path} cannot be read: {error}. byheart imports {_FORMATS}.") from None
    if not isinstance(memories, list):
        raise InvalidInput(f"{file.path} is JSON in no format that byheart imports: {_FORMATS}.")
    file.length = len(memories)
    return "AIVectorMemory export", aivectormemory.exported(memories, intake.call.zone)


def _placed(intake: Intake, path: Path, found: Iterable[Entry | Problem]) -> Iterator[Found]:
    """What an assistant keeps in the home folder is about the user, apart from Claude Code's projects."""
    is_per_project = path.parent.name == "memory" and path.parent.parent.parent.name == "projects"
    folder = _claude_project(intake, path) if is_per_project else None
    is_at_home = any(path.is_relative_to(Path.home() / each) for each in ASSISTANT_HOMES)
    is_personal = path.name == hermes.USER or (is_at_home and not is_per_project)
    for each in found:
        if isinstance(each, Entry):
            each = replace(
                each, fields=each.fields | ({"scope": "user"} if is_personal else {}), folder=folder
            )
        yield each


def _claude_project(intake: Intake, path: Path) -> str | None:
    """The folder's name spells its project's path, though not reversibly; a transcript states the path."""
    home = path.parent.parent
    known = [each.value for each in ALIASES.select(intake.call.store, "WHERE kind = 'folder'")]
    for folder in chain([str(intake.call.root)], known, _working_folders(home)):
        if _slug(folder) == _slug(home.name):
            return folder
    if intake.scope is None:
        raise InvalidInput(
            f"{path} belongs to the project {home.name}, which byheart does not know. "
            "Import it from that project's folder, or into this one with --scope project."
        )
    return None


def _working_folders(home: Path) -> Iterator[str]:
    for transcript in islice(home.glob("*.jsonl"), SAMPLED_LINES):
        with transcript.open(encoding="utf-8", errors="replace") as file:
            for line in islice(file, SAMPLED_LINES):
                with suppress(ValueError):
                    yield str(json_object(line).get("cwd"))


def _slug(folder: str) -> str:
    return re.sub("[^a-z0-9]", "-", folder.lower())
