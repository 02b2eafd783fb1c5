"""The facts of every file in a working copy, kept fresh, cached on disk and looked up by name."""

from __future__ import annotations

import hashlib
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

from tree_sitter import Parser

from byheart.graph.code import manifests
from byheart.graph.code.cache import Cache, Entry
from byheart.graph.code.extract import extract
from byheart.graph.code.facts import FileFacts, Scope
from byheart.graph.code.files import UNSETTLED, WorkingCopy, is_handwritten
from byheart.graph.code.languages import BY_SUFFIX, grammar, suffix
from byheart.stamps import Stamp

SAVED_AT_ONCE = 20
PARSED_AHEAD = 16

Progress = Callable[[int, int], None]


class Change(NamedTuple):
    files: int
    # Whether an import could now lead elsewhere: a file came or went, or a manifest changed.
    layout: bool


class Index:
    def __init__(self, root: Path, cache_file: Path | None = None) -> None:
        self.root = root
        self.files: dict[str, FileFacts] = {}
        # These two map a name to the files that have it.
        self.definitions: dict[str, dict[str, list[Scope]]] = defaultdict(dict)
        self._mentions: dict[str, dict[str, FileFacts]] = defaultdict(dict)
        self.alias_names: Counter[str] = Counter()
        self._working_copy = WorkingCopy(root)
        self._entries: dict[str, Entry] = {}
        self._cache = Cache(cache_file) if cache_file else None
        self._unsaved: set[str] = set()
        for path, entry in self._cache.load() if self._cache else ():
            self._put(path, entry)

    def defined(self, name: str) -> list[Scope]:
        """The scopes with this name, and the models of the table with this name."""
        by_file = self.definitions.get(name, {})
        return [scope for path in sorted(by_file) for scope in by_file[path]]

    def mentioning(self, name: str) -> list[FileFacts]:
        by_file = self._mentions.get(name, {})
        return [by_file[path] for path in sorted(by_file)]

    def refresh(self, progress: Progress = lambda done, total: None) -> Change:
        stamps, entries = self._working_copy.scan(), self._entries
        suspect: dict[str, Stamp | None] = dict.fromkeys(entries.keys() - stamps.keys())
        for path, stamp in stamps.items():
            if stamp is UNSETTLED or path not in entries or entries[path].stamp != stamp:
                suspect[path] = stamp
        changed, layout = 0, False
        for done, (path, entry) in enumerate(self._read_all(suspect), 1):
            before, after = self.files.get(path), entry and entry.facts
            if entry and after is before:
                entries[path] = entry
            else:
                self._drop(path)
                if entry:
                    self._put(path, entry)
                changed += 1
                layout |= not (
                    before and after and after.language != "config" and before.package == after.package
                )
            progress(done, len(suspect))
        self._unsaved.update(suspect)
        return Change(changed, layout)

    def save_some(self) -> bool:
        """Write a few files' facts to the cache, and say whether there are more."""
        paths = [self._unsaved.pop() for _ in range(min(SAVED_AT_ONCE, len(self._unsaved)))]
        if self._cache:
            self._cache.save({path: self._entries.get(path) for path in paths})
        return bool(self._unsaved)

    def _read_all(self, stamps: dict[str, Stamp | None]) -> Iterator[tuple[str, Entry | None]]:
        """Tree-sitter lets go of the GIL, so a thread parses the next files while this one reads facts."""
        with ThreadPoolExecutor(1) as parsing:
            ahead: deque[tuple[str, Callable[[], Entry | None]]] = deque()
            for number, (path, stamp) in enumerate(stamps.items(), 1):
                ahead.append((path, self._begin(path, stamp, parsing)))
                while len(ahead) > (PARSED_AHEAD if number < len(stamps) else 0):
                    ready, finish = ahead.popleft()
                    yield ready, finish()

    def _begin(
        self, path: str, stamp: Stamp | None, parsing: ThreadPoolExecutor
    ) -> Callable[[], Entry | None]:
        if stamp is None:
            return lambda: None
        try:
            source = (self.root / path).read_bytes()
        except OSError:
            return lambda: None
        digest, known = hashlib.sha256(source).digest(), self._entries.get(path)
        if known and known.digest == digest:
            return lambda: Entry(stamp, digest, known.facts)
        if not is_handwritten(source):
            return lambda: Entry(stamp, digest, None)
        if language := BY_SUFFIX.get(suffix(path)):
            tree = parsing.submit(Parser(grammar(language)).parse, source)
            return lambda: Entry(stamp, digest, extract(path, source, tree.result().root_node, language))
        read = manifests.read_sql if suffix(path) == ".sql" else manifests.read_config
        return lambda: Entry(stamp, digest, read(path, source.decode("utf-8-sig", errors="replace")))

    def _put(self, path: str, entry: Entry) -> None:
        self._entries[path] = entry
        if facts := entry.facts:
            self.files[path] = facts
            for name, scope in _named_scopes(facts):
                self.definitions[name].setdefault(path, []).append(scope)
            for name in facts.references.keys() | facts.aliases.keys():
                self._mentions[name][path] = facts
            self.alias_names.update(_alias_names(facts))

    def _drop(self, path: str) -> None:
        self._entries.pop(path, None)
        if facts := self.files.pop(path, None):
            for name, _ in _named_scopes(facts):
                self.definitions[name].pop(path, None)
            for name in facts.references.keys() | facts.aliases.keys():
                del self._mentions[name][path]
            self.alias_names.subtract(_alias_names(facts))


def _named_scopes(facts: FileFacts) -> Iterator[tuple[str, Scope]]:
    yield facts.module.path.rpartition("/")[2], facts.module
    for scope in facts.scopes[1:]:
        if scope.name:
            yield scope.name, scope
        if scope.table and scope.table != scope.name:
            yield scope.table, scope


def _alias_names(facts: FileFacts) -> list[str]:
    return [alias for aliases in facts.aliases.values() for alias, _ in aliases]
