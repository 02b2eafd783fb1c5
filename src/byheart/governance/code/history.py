"""What a repository has lost: the files that commits removed or changed, and the definitions in them."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cached_property

from byheart.governance.code import git
from byheart.governance.code.definitions import SOURCE_SUFFIXES, Definition, definitions_in, names_defined
from byheart.governance.code.tree import MAX_FILE_BYTES, Paths, Tree, is_read, is_source
from byheart.projects.needs import is_manifest
from byheart.text.secrets import mask_secrets
from byheart.text.size import shorten

LEAST_COMMITS = 200
MOST_COMMITS = 5_000
_RAW = re.compile(r"(?::\d+ \d+ (\w+) (\w+) (?:[MD]\0([^\0]*)|R\d+\0([^\0]*)\0([^\0]*))|(\w+))\0")
_FILE_HEADER = re.compile(r"\nindex (\w+)\.\.(\w+)")
_REMOVED_LINE = re.compile(r"\n-([^\n]{0,400})")
_SETTING = re.compile(r"""["'.]([A-Z][A-Z0-9]*+(?:_[A-Z0-9]++)++)\b""")


@dataclass(frozen=True)
class Commit:
    id: str  # empty for what is not committed yet
    time: float
    subject: str

    def __str__(self) -> str:
        if not self.id:
            return "in the working copy (not committed yet)"
        day = datetime.fromtimestamp(self.time, UTC).date()
        return f"in {self.id[:10]} ({day}, “{shorten(mask_secrets(self.subject)[0], 20)}”)"


UNCOMMITTED = Commit("", float("inf"), "")


@dataclass(frozen=True)
class FileChange:
    commit: Commit
    path: str
    new_path: str | None  # None: removed
    blob: str
    new_blob: str


class History:
    """The first-parent line of HEAD, then the working copy. Lists are newest first."""

    def __init__(self, tree: Tree, since: float) -> None:
        self.tree = tree
        self.commits, self._steps = _commits(tree, since)
        self.changes = [*self._uncommitted(), *self._committed()] if self.commits else []
        self._texts: dict[str, str] = {}
        self._definitions: dict[str, list[Definition]] = {}
        self.departures: dict[str, FileChange] = {}
        for change in self.changes:
            if change.new_path != change.path:
                self.departures.setdefault(change.path, change)
        self.departed = Paths(self.departures)

    def _uncommitted(self) -> Iterator[FileChange]:
        tree = self.tree
        entries = (
            each.partition("\t") for each in git.run(tree.root, "ls-tree", "-r", "-z", "HEAD").split("\0")
        )
        head = {path: about.split()[2] for about, _, path in entries if " blob " in about}
        added = {path.rpartition("/")[2]: path for path in sorted(tree.files - head.keys())}
        for path, blob in head.items():
            if path not in tree.files:
                yield FileChange(UNCOMMITTED, path, added.get(path.rpartition("/")[2]), blob, "")
            elif is_read(path) and tree.differs_from(path, blob):
                yield FileChange(UNCOMMITTED, path, path, blob, "")

    def _committed(self) -> Iterator[FileChange]:
        commit = UNCOMMITTED
        raw = git.run(self.tree.root, *git.DIFF, "--diff-filter=MDR", "--raw", "-z", lines=self._steps)
        for blob, new_blob, path, old_path, new_path, commit_id in _RAW.findall(raw):
            if commit_id:
                commit = self.commits[commit_id]
            else:
                stays = new_path or (path if new_blob.strip("0") else None)
                yield FileChange(commit, path or old_path, stays, blob, new_blob)

    def now_at(self, path: str) -> str | None:
        """Where a file is today, after any number of renames."""
        seen = set()
        while path not in self.tree.files:
            change = self.departures.get(path)
            if path in seen or change is None or change.new_path is None:
                return None
            seen.add(path)
            path = change.new_path
        return path

    @cached_property
    def touching(self) -> dict[str, list[FileChange]]:
        """By name, the changes that may have taken away a line that defines it or reads it."""
        changes = [each for each in self.changes if is_source(each.path)]
        self.load(each for each in changes if each.commit is UNCOMMITTED)
        names = self._names_by_blobs() if changes else {}
        touching = defaultdict(list)
        for change in changes:
            if change.commit is UNCOMMITTED:
                its = _names_in(self.before(change).splitlines())
            else:
                its = names.get((change.blob, change.new_blob), set())
            for name in its:
                touching[name].append(change)
        return dict(touching)

    def _names_by_blobs(self) -> dict[tuple[str, str], set[str]]:
        options = [
            "--diff-filter=MDR",
            "-p",
            "-U0",
            "--full-index",
            "--",
            *(f"*{each}" for each in SOURCE_SUFFIXES),
        ]
        names: defaultdict[tuple[str, str], set[str]] = defaultdict(set)
        blobs: tuple[str, ...] = ("", "")
        for block in git.stream(self.tree.root, [*git.DIFF, *options], self._steps):
            parts = [*blobs, *_FILE_HEADER.split("\n" + block.decode(errors="replace"))]
            for old, new, patch in zip(parts[::3], parts[1::3], parts[2::3], strict=True):
                names[old, new] |= _names_in(_REMOVED_LINE.findall(patch[:MAX_FILE_BYTES]))
                blobs = old, new
        return names

    @property
    def manifest_changes(self) -> list[FileChange]:
        return [each for each in self.changes if is_manifest(each.path) and is_read(each.path)]

    def load(self, changes: Iterable[FileChange]) -> None:
        """Read both sides of these changes in one go."""
        blobs = {blob for each in changes for blob in (each.blob, each.new_blob) if blob.strip("0")}
        if lacking := blobs - self._texts.keys():
            texts = git.read_blobs(self.tree.root, lacking)
            self._texts |= {blob: texts.get(blob, "")[:MAX_FILE_BYTES] for blob in lacking}

    def before(self, change: FileChange) -> str:
        self.load([change])
        return self._texts[change.blob]

    def after(self, change: FileChange) -> str:
        if change.commit is UNCOMMITTED:
            return self.tree.text(change.new_path) if change.new_path else ""
        self.load([change])
        return self._texts.get(change.new_blob, "")

    def definitions(self, change: FileChange) -> tuple[list[Definition], list[Definition]]:
        """Before and after."""
        new_key = change.new_blob or f"now:{change.new_path}"
        for key, read in ((change.blob, self.before), (new_key, self.after)):
            if key not in self._definitions:
                self._definitions[key] = definitions_in(read(change))
        return self._definitions[change.blob], self._definitions[new_key]


def _names_in(lines: Iterable[str]) -> set[str]:
    text = "\n".join(["", *lines, ""])
    return {*names_defined(text), *_SETTING.findall(text)}


def _commits(tree: Tree, since: float) -> tuple[dict[str, Commit], list[str]]:
    """The commits that may have come after the oldest note, and each with its parent, for `diff-tree`.

    A pull brings in commits with older dates, so the reflog is asked too.
    """
    listing = ("rev-list", "--first-parent", f"-n{MOST_COMMITS}", "--ignore-missing", "--encoding=UTF-8")
    lines = git.run(tree.root, *listing, "--format=%x00%H%x00%ct%x00%P%x00%s", "HEAD", "--").split("\n")
    rows = [line.split("\0")[1:5] for line in lines if line.startswith("\0")]
    visited = _checked_out_since(tree, since) if len(rows) > LEAST_COMMITS else set()
    recent = [at for at, (key, time, *_) in enumerate(rows, 1) if int(time) >= since or key in visited]
    rows = rows[: max([LEAST_COMMITS, *recent])]
    commits = {key: Commit(key, int(time), subject) for key, time, _, subject in rows}
    return commits, [f"{key} {parents.split()[0]}" for key, _, parents, _ in rows if parents]


def _checked_out_since(tree: Tree, since: float) -> set[str]:
    reflog = tree.root / git.run(tree.root, "rev-parse", "--git-path", "logs/HEAD").strip()
    text = reflog.read_text(encoding="utf-8", errors="replace") if reflog.is_file() else ""
    moves = re.findall(r"(?m)^(\w+) \w+ [^\t\n]*> (\d+) ", text)
    return {left for left, time in moves if int(time) >= int(since)}
