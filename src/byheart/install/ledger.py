"""The record of every file that byheart has edited, with its backups, kept in the data folder."""

import hashlib
import os
import shutil
import stat
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock
from pydantic import TypeAdapter, ValidationError

from byheart.errors import Unavailable
from byheart.hooks.installed import STRICT_FILE, listing
from byheart.install.client import MCP_MODE
from byheart.install.edits import Edit
from byheart.paths import make_private_folders


@dataclass(frozen=True)
class Setup:
    """One client, set up for one project or (with none) for the user."""

    client: str
    project: Path | None
    workflow: str = "light"
    language: str = "en"
    mode: str = MCP_MODE


@dataclass(frozen=True)
class Claim:
    """An edit, and who needs it. It is undone when the last claim to it goes."""

    setup: Setup
    part: str
    edit: Edit
    program: str = ""  # what it has the client run
    suffix: str = ""  # of the name that the client opens, which may be a link to a file named otherwise


@dataclass(frozen=True)
class Record:
    path: Path
    claims: tuple[Claim, ...]
    written: str  # the digest of the file as we left it
    new_folders: tuple[Path, ...]


_RECORD = TypeAdapter(Record)


class Ledger:
    def __init__(self, data_folder: Path) -> None:
        self.folder = data_folder / "install"

    def lock(self) -> FileLock:
        # The backups may hold other tools' tokens.
        make_private_folders(str(self.folder.parent))
        self.folder.mkdir(mode=0o700, exist_ok=True)
        return FileLock(self.folder / "lock")

    def records(self) -> dict[Path, Record]:
        records = [_read_record(file) for file in sorted(self.folder.glob("*/record.json"))]
        return {record.path: record for record in records}

    def setups(self) -> list[Setup]:
        return list(
            dict.fromkeys(claim.setup for record in self.records().values() for claim in record.claims)
        )

    def list_strict_hooks(self) -> None:
        claims = (claim for record in self.records().values() for claim in record.claims)
        strict = [each.setup for each in claims if (each.part, each.setup.workflow) == ("hooks", "strict")]
        write(self.folder / STRICT_FILE, listing((each.client, each.project) for each in strict), 0o600)

    def original(self, path: Path) -> bytes | None:
        """The file without byheart's edits, or None if byheart made it."""
        return read(self._folder_of(path) / "original")

    def save(self, record: Record, original: bytes | None) -> None:
        folder = self._folder_of(record.path)
        write(folder / "original", original, 0o600)
        write(folder / "record.json", _RECORD.dump_json(record, indent=2), 0o600)

    def back_up(self, path: Path, content: bytes | None) -> None:
        write(self._folder_of(path) / "before-last-edit", content, 0o600)

    def drop(self, path: Path) -> None:
        if self._folder_of(path).exists():
            shutil.rmtree(self._folder_of(path))

    def _folder_of(self, path: Path) -> Path:
        return self.folder / f"{path.name.lstrip('.')}-{digest(os.fsencode(path))[:12]}"


def digest(content: bytes | None) -> str:
    return "" if content is None else hashlib.sha256(content).hexdigest()


def read(path: Path) -> bytes | None:
    try:
        if not stat.S_ISREG(path.stat().st_mode):
            raise ValueError("it is not a regular file")
    except FileNotFoundError:
        return None
    return path.read_bytes()


def write(path: Path, content: bytes | None, new_mode: int) -> None:
    """Replaces a file in one step, keeping its permissions and owner. None deletes it."""
    target = path.resolve()
    draft = target.with_name(f".{target.name}.byheart-draft")
    if os.path.lexists(draft):  # a command was killed; the ledger's lock keeps out any other
        draft.unlink()
    if content == read(path):
        return
    if content is None:
        path.unlink()
        return
    path = target
    path.parent.mkdir(parents=True, exist_ok=True)
    old = path.stat() if path.exists() else None
    try:
        with open(
            draft, "xb", opener=lambda name, flags: os.open(name, flags, 0o600 if old else new_mode)
        ) as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        if old:
            _copy_access(old, draft)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def _copy_access(old: os.stat_result, draft: Path) -> None:
    new = draft.stat()
    if (new.st_uid, new.st_gid) != (old.st_uid, old.st_gid):
        shutil.chown(draft, old.st_uid, old.st_gid)
    draft.chmod(stat.S_IMODE(old.st_mode))


def _read_record(file: Path) -> Record:
    try:
        return _RECORD.validate_json(file.read_bytes())
    except ValidationError as error:
        raise Unavailable(
            f"The record of an earlier install, {file}, is damaged. Move its folder away "
            "(it holds a backup of the file it describes) and try again."
        ) from error
