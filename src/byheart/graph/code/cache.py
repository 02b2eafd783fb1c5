"""Files' facts on disk, in a database of its own that never takes the store's lock. It is safe to delete."""

from __future__ import annotations

import hashlib
import pickle
import sqlite3
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from byheart.graph.code.facts import FileFacts
from byheart.projects import needs
from byheart.stamps import Stamp


class Entry(NamedTuple):
    stamp: Stamp
    digest: bytes
    facts: FileFacts | None  # None for a file that was read and left out


class Cache:
    def __init__(self, file: Path) -> None:
        try:
            self._open(file)
        except sqlite3.DatabaseError:
            self._db.close()
            file.unlink()
            self._open(file)

    def _open(self, file: Path) -> None:
        self._db = sqlite3.connect(file, check_same_thread=False)
        self._db.execute("PRAGMA synchronous = OFF")
        self._db.execute(
            "CREATE TABLE IF NOT EXISTS files (path TEXT PRIMARY KEY, checksum BLOB, entry BLOB)"
        )
        if self._db.execute("PRAGMA quick_check").fetchone() != ("ok",):
            raise sqlite3.DatabaseError("the cache is damaged")
        if self._db.execute("PRAGMA user_version").fetchone()[0] != (version := _reader_version()):
            self._db.executescript(f"DELETE FROM files; PRAGMA user_version = {version}")

    def load(self) -> Iterator[tuple[str, Entry]]:
        for path, checksum, entry in self._db.execute("SELECT * FROM files"):
            if checksum == hashlib.sha256(entry).digest():
                yield path, pickle.loads(entry)

    def save(self, entries: dict[str, Entry | None]) -> None:
        with self._db:
            for path, entry in entries.items():
                if entry is None:
                    self._db.execute("DELETE FROM files WHERE path = ?", [path])
                else:
                    data = pickle.dumps(entry)
                    self._db.execute(
                        "REPLACE INTO files VALUES (?, ?, ?)", [path, hashlib.sha256(data).digest(), data]
                    )


def _reader_version() -> int:
    """Changes with the code and queries that make the facts, so that an upgrade reads every file again."""
    here = Path(__file__).parent
    sources = sorted([*here.glob("*.py"), *here.glob("queries/*.scm"), Path(needs.__file__)])
    return int.from_bytes(hashlib.sha256(b"".join(file.read_bytes() for file in sources)).digest()[:3])
