"""List the files of a working copy that belong in its graph, cheaply enough to do so before every query."""

from __future__ import annotations

import os
import re
import time
from dataclasses import dataclass
from pathlib import Path

from byheart.errors import InvalidInput
from byheart.graph.code.languages import BY_SUFFIX, suffix
from byheart.projects.ignoring import Rules, is_ignored, outer_ignore_files, with_rules
from byheart.stamps import Stamp, is_settled, stamp_of

MAX_FILE_BYTES = 1_000_000
MAX_FILES = 100_000
MAX_FOLDERS = 200_000
MAX_MEAN_LINE_LENGTH = 400

UNSETTLED: Stamp = (0, 0, 0)

_VENDORED = re.compile(
    r"(?i)node_modules|bower_components|_?vendor(ed)?|third[_-]?party|site-packages|__pycache__|"
    r"__generated__|\.(?!github$).*"
)
_BUILD_OUTPUT = frozenset({"build", "dist", "target", "out", "coverage"})
_MANIFESTS = frozenset(
    {
        "package.json",
        "Cargo.toml",
        "pyproject.toml",
        "setup.py",
        "pom.xml",
        "build.gradle",
        "build.gradle.kts",
    }
)
_OTHER_ENDINGS = frozenset({".sql", ".toml", ".yaml", ".yml", ".ini", ".cfg", ".conf", ".properties"})
_CONFIG_NAME = re.compile(
    r"(?i)(.*(config|settings).*|package|\.\w+rc)\.json|"
    r"go\.mod|pom\.xml|build\.gradle(\.kts)?|requirements\.txt|Dockerfile|Makefile|\.env\.(example|sample)"
)
_GENERATED_NAME = re.compile(
    r"([.-]min\.js|\.bundle\.js|_pb2(_grpc)?\.py|\.pb\.go|\.generated\.\w+|\.d\.ts|-lock\.yaml)$"
)
_GENERATED_HEADER = re.compile(
    rb"(?im)^[ \t]*(?:#|//|/?\*|--).*(?:@generated|generated.*do not (?:edit|modify)|do not edit.*generated|"
    rb"(?:file|code) (?:is|was) auto(?:matically |-)?generated)"
)


def is_handwritten(source: bytes) -> bool:
    """False for binary, minified and generated content."""
    minified = len(source) > 5_000 and len(source) > MAX_MEAN_LINE_LENGTH * (source.count(b"\n") + 1)
    return not (minified or b"\0" in source[:8_000] or _GENERATED_HEADER.search(source[:1_000]))


@dataclass(slots=True)
class _Folder:
    stamp: Stamp
    ignore_files: dict[str, Stamp | None]
    inherited: Rules
    rules: Rules
    files: list[str]
    folders: list[str]


class WorkingCopy:
    """Remembers each folder's listing, so that a scan costs one `stat` for each folder and source file."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self._prefix = os.path.join(root, "")
        self._folders: dict[str, _Folder] = {}
        self._now = 0

    def scan(self) -> dict[str, Stamp]:
        """Each file's path, relative and with forward slashes, and a stamp that changes when it does."""
        self._now = time.time_ns()
        stamps: dict[str, Stamp] = {}
        folders: dict[str, _Folder] = {}
        pending: list[tuple[str, Rules]] = [("", ())]
        while pending:
            path, rules = pending.pop()
            folder = folders[path] = self._folder(path, rules)
            for file in folder.files:
                if (stamp := self._stamp(self._prefix + file)) and stamp[2] <= MAX_FILE_BYTES:
                    stamps[file] = stamp
            for child in folder.folders:
                pending.append((child, folder.rules))
            if len(stamps) > MAX_FILES or len(folders) > MAX_FOLDERS:
                raise InvalidInput(
                    f"{self.root} has more than {MAX_FILES:,} source files or {MAX_FOLDERS:,} folders. "
                    "List the folders that need no graph in a .byheartignore file."
                )
        self._folders = folders
        return stamps

    def _stamp(self, path: str) -> Stamp | None:
        try:
            stamp = stamp_of(os.lstat(path))
        except OSError:
            return None
        return stamp if is_settled(stamp, self._now) or stamp[2] > MAX_FILE_BYTES else UNSETTLED

    def _folder(self, path: str, inherited: Rules) -> _Folder:
        stamp = self._stamp(self._prefix + path) or UNSETTLED
        known = self._folders.get(path)
        if known is None or known.inherited is not inherited:
            return self._list(path, stamp, inherited, None)
        for file, was in known.ignore_files.items():
            if was is UNSETTLED or self._stamp(file) != was:
                return self._list(path, stamp, inherited, None)
        if stamp is UNSETTLED or stamp != known.stamp:
            return self._list(path, stamp, inherited, known)
        return known

    def _list(self, path: str, stamp: Stamp, inherited: Rules, known: _Folder | None) -> _Folder:
        try:
            with os.scandir(self._prefix + path) as listing:
                entries = {entry.name: entry for entry in listing if _is_plain(entry)}
        except OSError:
            entries = {}
        sources = [] if path else outer_ignore_files(self.root)
        sources += [entries[name].path for name in (".gitignore", ".byheartignore") if name in entries]
        ignore_files = {file: self._stamp(file) for file in sources}
        if known and known.ignore_files == ignore_files:
            rules = known.rules  # the same object, so that the folders below stay as they were listed
        else:
            rules = with_rules(inherited, path, sources)
        folder = _Folder(stamp, ignore_files, inherited, rules, [], [])
        if path and ("pyvenv.cfg" in entries or _is_worktree(entries.get(".git"))):
            return folder
        builds_here = not path or not _MANIFESTS.isdisjoint(entries)
        for name, entry in entries.items():
            if entry.is_dir():
                is_output = builds_here and name in _BUILD_OUTPUT and not _is_source_package(entry.path)
                if not (is_output or _VENDORED.fullmatch(name) or is_ignored(f"{path}{name}/", rules)):
                    folder.folders.append(f"{path}{name}/")
            elif _is_wanted(name) and not is_ignored(path + name, rules):
                folder.files.append(path + name)
        return folder


def _is_plain(entry: os.DirEntry[str]) -> bool:
    """Links and junctions could lead out of the project, and reading a pipe or a device could hang."""
    if entry.is_dir(follow_symlinks=False):
        return os.name != "nt" or not getattr(entry.stat(follow_symlinks=False), "st_reparse_tag", 0)
    return entry.is_file(follow_symlinks=False)


def _is_worktree(git: os.DirEntry[str] | None) -> bool:
    """Another checkout of the repository, kept inside this one, would double every definition."""
    return git is not None and git.is_file() and b"/worktrees/" in Path(git.path).read_bytes()


def _is_source_package(folder: str) -> bool:
    return any(Path(folder).glob("__init__.py")) or any(Path(folder).glob("*.go"))


def _is_wanted(name: str) -> bool:
    ending = suffix(name)
    known = ending in BY_SUFFIX or ending in _OTHER_ENDINGS or _CONFIG_NAME.fullmatch(name)
    return bool(known) and name.isprintable() and not _GENERATED_NAME.search(name)
