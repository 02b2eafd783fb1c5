"""Finding the rules files of a working copy and of the user, and noticing when they change."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from byheart.stamps import Stamp, is_settled, stamp_at
from byheart.text.markers import END, START

MAX_FILE_BYTES = 500_000
MAX_FILES = 300
FIRST = ("AGENTS.override.md", "AGENTS.md", "AGENT.md")
# Files, and folders of files.
OF_PROJECT = (
    *("CLAUDE.local.md", "CLAUDE.md", ".claude/CLAUDE.md", ".claude/rules", "GEMINI.md", "QWEN.md"),
    *(".cursor/rules", ".cursorrules", ".github/copilot-instructions.md", ".github/instructions"),
    *(".windsurf/rules", ".windsurfrules", ".clinerules", ".roo/rules", ".roorules", ".kiro/steering"),
    *(".trae/rules", ".continue/rules", ".agents/rules", ".qoder/rules", ".junie/AGENTS.md"),
    *(".junie/guidelines.md", ".rules", ".goosehints", ".hermes.md", "HERMES.md"),
)
OF_USER = (
    *(".codex/AGENTS.md", ".claude/CLAUDE.md", ".claude/rules", ".gemini/GEMINI.md", ".qwen/QWEN.md"),
    *(".config/opencode/AGENTS.md", ".copilot/instructions", ".kiro/steering", ".roo/rules"),
    ".codeium/windsurf/memories/global_rules.md",
)
MOVED_BY = {".claude": "CLAUDE_CONFIG_DIR", ".codex": "CODEX_HOME", ".hermes": "HERMES_HOME"}
_NOT_RULES = re.compile(
    rf"\A---\n.*?\n---\n|{START}.*?(?:{END}|\Z)|<!--.*?(?:-->|\Z)"
    r"|^ *(```|~~~).*?(?:^ *\1|\Z)",
    re.DOTALL | re.MULTILINE,
)
_IMPORT = re.compile(r"(?<!\S)@([\w./~-]+\.md)\b")


@dataclass(frozen=True)
class RulesFile:
    path: Path
    name: str  # as it is shown
    rank: int  # the lowest wins
    is_users: bool
    text: str  # what is no rule is blanked, so that lines keep their numbers


def in_home(place: str) -> Path:
    """A client's path under the home folder, or where its variable has moved it."""
    top, _, rest = place.partition("/")
    moved = os.environ.get(MOVED_BY[top]) if top in MOVED_BY else None
    return Path(moved or Path.home() / top, rest)


class RulesFiles:
    """One reading of them. Only what exists is watched: a new file changes its folder."""

    def __init__(self, root: Path | None) -> None:
        self._watched: dict[str, Stamp | None] = {}
        self._is_settled = True
        self._root = root
        places = (
            [(root / each, 0) for each in FIRST] + [(root / each, 1) for each in OF_PROJECT] if root else []
        )
        found: dict[str, RulesFile] = {}
        for place, rank in [*places, *((in_home(each), 2) for each in OF_USER)]:
            for path in self._files_at(place) if self._may_read(place, rank) else ():
                self._add(found, path, rank)
        self.files = list(found.values())

    def are_current(self) -> bool:
        return self._is_settled and all(stamp_at(path) == stamp for path, stamp in self._watched.items())

    def _may_read(self, path: Path, rank: int) -> bool:
        """A repository must not make us quote files from outside it, by a link or by an import."""
        return rank == 2 or bool(self._root and Path(os.path.realpath(path)).is_relative_to(self._root))

    def _files_at(self, place: Path) -> Iterator[Path]:
        self._watch(next(each for each in (place, *place.parents) if os.path.exists(each)))
        if not os.path.isdir(place):
            yield place
        for folder, _, names in os.walk(place):
            self._watch(Path(folder))
            yield from (Path(folder, name) for name in sorted(names) if name.endswith((".md", ".mdc")))

    def _add(self, found: dict[str, RulesFile], path: Path, rank: int) -> None:
        real = os.path.realpath(path)
        if (
            real in found
            or len(found) >= MAX_FILES
            or not self._may_read(path, rank)
            or not os.path.isfile(real)
            or path.name.startswith("byheart.")
        ):
            return
        self._watch(path)
        if not os.access(path, os.R_OK):
            return
        with open(path, encoding="utf-8-sig", errors="replace") as file:
            text = _NOT_RULES.sub(lambda match: "\n" * match[0].count("\n"), file.read(MAX_FILE_BYTES))
        found[real] = RulesFile(path, self._name(path), rank, rank == 2, text)
        for imported in _IMPORT.findall(text):
            self._add(found, Path(os.path.normpath(path.parent / os.path.expanduser(imported))), rank)

    def _name(self, path: Path) -> str:
        if self._root and path.is_relative_to(self._root):
            return path.relative_to(self._root).as_posix()
        return (
            f"~/{path.relative_to(Path.home()).as_posix()}" if path.is_relative_to(Path.home()) else str(path)
        )

    def _watch(self, path: Path) -> None:
        stamp = self._watched.setdefault(str(path), stamp_at(str(path)))
        if stamp and not is_settled(stamp):
            self._is_settled = False
