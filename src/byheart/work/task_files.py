"""Finding the tasks.md files of a working copy, and reading and ticking them without ever leaving it."""

import hashlib
import json
import os
import stat
from collections.abc import Collection, Iterator, Mapping
from functools import lru_cache
from typing import NamedTuple

from byheart.errors import InvalidInput
from byheart.stamps import Stamp, is_settled, stamp_of
from byheart.store.database import Store
from byheart.text.compact import compact_json
from byheart.work.checklist import Box

NAME = "tasks.md"
SPEC_FOLDERS = (
    *(f"{owner}/specs" for owner in (".kiro", ".cursor", ".windsurf", ".trae", ".specify", "docs")),
    "specs",
)
MAX_BYTES = 2_000_000


class TaskFile(NamedTuple):
    root: str
    path: str
    feature: str | None  # None for the one at the root, which any feature may use
    stamp: Stamp

    @property
    def name(self) -> str:
        return os.path.relpath(self.path, self.root).replace(os.sep, "/")

    def read(self) -> bytes:
        if not os.path.realpath(self.path).startswith(os.path.join(self.root, "")):
            raise InvalidInput("it is a link that leads out of the project")
        with open(self.path, "rb") as file:
            data = file.read(MAX_BYTES + 1)
        if len(data) > MAX_BYTES:
            raise InvalidInput(f"it is over the limit of {MAX_BYTES:,} bytes. Split it by feature")
        return data

    def digest(self) -> str:
        return _known_digest(self) if is_settled(self.stamp) else digest_of(self.read())

    def mark(self, marks: Mapping[int, bytes], expected: str) -> str:
        """Write in place, so that all else about the file stays.

        Returns its new digest, or none if its boxes have moved and it must be read again.
        """
        before = self.read()
        if digest_of(before) != expected:
            raise InvalidInput("it is being edited")
        after = bytearray(before)
        for offset in sorted(marks, reverse=True):
            after[offset : before.index(b"]", offset)] = marks[offset]
        with open(self.path, "r+b") as file:
            file.write(after)
            file.truncate()
        return digest_of(after) if len(after) == len(before) else ""


def digest_of(data: bytes | bytearray) -> str:
    return hashlib.blake2b(data, digest_size=16).hexdigest()


@lru_cache(maxsize=4096)
def _known_digest(file: TaskFile) -> str:
    return digest_of(file.read())


def find_files(root: str, features: Collection[str], *, others: bool = False) -> list[TaskFile]:
    """The files of these features, with `others` every spec folder's, and last the one at the root."""
    places = [
        (os.path.join(root, *folder.split("/"), name, NAME), name)
        for folder in (*SPEC_FOLDERS, "")
        for name in _names_in(os.path.join(root, folder), features, others and bool(folder))
    ]
    found = (_file_at(root, path, name) for path, name in [*places, (os.path.join(root, NAME), None)])
    return [each for each in found if each]


def _names_in(folder: str, features: Collection[str], others: bool) -> Iterator[str]:
    try:
        names = set(os.listdir(folder))
    except OSError:
        return
    yield from sorted(filter(str.isprintable, names) if others else names.intersection(features))
    yield from (each for each in features if "/" in each and each.partition("/")[0] in names)


def _file_at(root: str, path: str, feature: str | None) -> TaskFile | None:
    try:
        status = os.stat(path)
    except OSError:
        return None
    return TaskFile(root, path, feature, stamp_of(status)) if stat.S_ISREG(status.st_mode) else None


def last_digests(store: Store, project_id: str, files: Collection[TaskFile]) -> dict[str, str]:
    query = "SELECT path, digest FROM task_files WHERE project_id = ? AND path IN ({keys})"
    return dict(store.query_in(query, [each.path for each in files], [project_id]))


def last_seen(store: Store, project_id: str, file: TaskFile) -> tuple[str, list[Box]]:
    """Its digest and boxes. Both are empty for a file that is new to us."""
    query = "SELECT digest, lines FROM task_files WHERE project_id = ? AND path = ?"
    [(digest, lines)] = store.query(query, [project_id, file.path]) or [("", "[]")]
    return digest, [Box(*each) for each in json.loads(lines)]


def note_seen(store: Store, project_id: str, file: TaskFile, digest: str, boxes: list[Box]) -> None:
    store.execute(
        "INSERT INTO task_files VALUES (?, ?, ?, ?)"
        " ON CONFLICT (project_id, path) DO UPDATE SET digest = excluded.digest, lines = excluded.lines",
        [project_id, file.path, digest, compact_json(boxes)],
    )
