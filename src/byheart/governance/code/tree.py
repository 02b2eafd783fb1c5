"""A working copy as it is now, committed or not."""

import hashlib
import os
import posixpath
import re
import stat
import string
from collections import defaultdict
from collections.abc import Collection, Iterable, Set
from functools import cached_property
from pathlib import Path

from byheart.governance.code import git
from byheart.governance.code.definitions import SOURCE_SUFFIXES, Definition, definitions_in, without_prose
from byheart.governance.code.manifests import declared_in
from byheart.projects.needs import is_manifest

MAX_FILE_BYTES = 1_000_000
SETTINGS_SUFFIXES = (".yml", ".yaml", ".toml", ".ini", ".cfg", ".properties", ".example", ".tf", "Dockerfile")
_NOT_OURS = re.compile(r"(?:^|/)(?:node_modules|\.?venv|site-packages|vendor)/|[.-]min\.js$|lock\.yaml$")
_IN_WORDS = (string.ascii_letters + string.digits + "_$").encode()
_ONLY_WORDS = bytes(each if each in _IN_WORDS else 32 for each in range(256))


def is_source(path: str) -> bool:
    return path.endswith(SOURCE_SUFFIXES) and not _NOT_OURS.search(path)


def is_read(path: str) -> bool:
    return (path.endswith(SOURCE_SUFFIXES + SETTINGS_SUFFIXES) or is_manifest(path)) and not _NOT_OURS.search(
        path
    )


class Paths:
    """Files and their folders, found by any ending of their path."""

    def __init__(self, files: Iterable[str]) -> None:
        self._by_name: defaultdict[str, set[str]] = defaultdict(set)
        for path in files:
            while path and path not in (named := self._by_name[path.rpartition("/")[2]]):
                named.add(path)
                path = path.rpartition("/")[0]

    def ending(self, ending: str) -> list[str]:
        named = self._by_name.get(posixpath.basename(ending), set())
        if ending in named:
            return [ending]
        return sorted(path for path in named if path.endswith(f"/{ending}"))


class Tree:
    def __init__(self, root: Path) -> None:
        self.root = root
        listed = git.run(root, "ls-files", "-z", "-t", "--cached", "--others", "--exclude-standard").split(
            "\0"
        )
        self.sparse = {each[2:] for each in listed if each.startswith("S")}
        self.files = {
            each[2:] for each in listed if each and os.path.lexists(f"{root}/{each[2:]}")
        } | self.sparse
        self.paths = Paths(self.files)
        self._naming: defaultdict[str, list[str]] = defaultdict(list)
        self._definitions: dict[str, list[Definition]] = {}

    def read(self, path: str) -> bytes:
        """Nothing of a link, which may lead out of the project, or of what is too large to be handwritten."""
        try:
            status = os.lstat(full := f"{self.root}/{path}")
            if not stat.S_ISREG(status.st_mode) or status.st_size > MAX_FILE_BYTES:
                return b""
            with open(full, "rb", buffering=0) as file:
                return file.readall()
        except OSError:
            return b""

    def text(self, path: str) -> str:
        return self.read(path).decode("utf-8-sig", errors="replace")

    def differs_from(self, path: str, blob: str) -> bool:
        content = self.read(path)
        spellings = (content, content.replace(b"\r\n", b"\n")) if b"\r" in content else (content,)
        algorithm = "sha1" if len(blob) == 40 else "sha256"
        digests = (
            hashlib.new(algorithm, b"blob %d\0%b" % (len(each), each)).hexdigest() for each in spellings
        )
        return bool(content) and blob not in digests

    def look_for(self, names: Set[str]) -> None:
        """One pass over the code, after which `definitions` and `uses` answer for these names."""
        wanted = {name.encode() for name in names}
        for path in sorted(filter(is_read, self.files)) if wanted else ():
            for word in wanted.intersection(self.read(path).translate(_ONLY_WORDS).split()):
                self._naming[word.decode()].append(path)

    def definitions(self, name: str) -> list[tuple[str, Definition]]:
        paths = filter(is_source, self._naming.get(name, ()))
        return [(path, each) for path in paths for each in self.definitions_of(path) if each.name == name]

    def definitions_of(self, path: str) -> list[Definition]:
        if path not in self._definitions:
            self._definitions[path] = definitions_in(self.text(path))
        return self._definitions[path]

    def uses(self, name: str, pattern: str = "{}", paths: Collection[str] | None = None) -> bool:
        """Whether code, outside its comments, has the name where the pattern has `{}`."""
        use = re.compile(pattern.replace("{}", rf"(?<![\w$]){re.escape(name)}(?![\w$])"), re.MULTILINE)
        naming = (path for path in self._naming.get(name, ()) if paths is None or path in paths)
        return any(use.search(without_prose(self.text(path))) for path in naming)

    @cached_property
    def manifests(self) -> dict[str, dict[str, set[str]] | None]:
        paths = sorted(path for path in self.files if is_manifest(path) and is_read(path))
        return {path: None if path in self.sparse else declared_in(path, self.text(path)) for path in paths}
