"""Writing the files of an export."""

from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TextIO

from filelock import FileLock

from byheart.core.call import Call
from byheart.errors import InvalidInput
from byheart.exchange import archive
from byheart.exchange.formats import hermes, notebook, spreadsheet
from byheart.exchange.importing import import_file
from byheart.files import replacing, write_private
from byheart.search.filter import Filter
from byheart.search.finding import in_order, newest_ids
from byheart.search.uses import Uses
from byheart.store.database import KEYS_PER_QUERY, batched
from byheart.store.memory import Memory

OPENINGS = (f'{{"{archive.MARK}"', notebook.OPENING, spreadsheet.OPENING)
ABOUT_THE_USER = ("profile", "preference")
HERMES_LOCK_SECONDS = 10


def to_archive(call: Call, path: Path, projects: archive.Projects) -> dict[str, int]:
    with _replacing(path) as file:
        return archive.write(call, file, projects)


def to_readable(call: Call, path: Path, wanted: Filter, *, as_csv: bool) -> int:
    order = "SELECT type, created_at, id FROM memories WHERE id IN ({keys})"
    ids = [row[-1] for row in sorted(call.store.query_in(order, newest_ids(call.app, wanted)))]
    with _replacing(path) as file:
        (spreadsheet.write if as_csv else notebook.write)(file, _memories(call, ids))
    return len(ids)


def _memories(call: Call, ids: Sequence[str]) -> Iterator[Memory]:
    for number, some in enumerate(batched(ids, KEYS_PER_QUERY)):
        call.progress("Exporting", number * KEYS_PER_QUERY, len(ids))
        yield from in_order(call.app, some)


def check_target(call: Call, path: Path, *, overwrite: bool) -> None:
    """A file is replaced unasked only if it is an export of ours, all of which the store has."""
    if path.exists() and not path.is_file():
        raise InvalidInput(f"path: {path} is not a file. Give the name of a file to write.")
    if overwrite or not path.exists() or not path.stat().st_size:
        return
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        opening = file.read(100)
    if opening.startswith(archive.opening_of(call)):
        return
    if not opening.startswith(OPENINGS):
        raise InvalidInput(
            f"path: {path} exists and is not an export. Choose another name, or add --overwrite."
        )
    trial = import_file(call, path, dry_run=True)
    if news := trial["imported"] + trial["updated"] + trial["unread"] + sum(trial["records"].values()):
        raise InvalidInput(
            f"path: {path} holds {news:,} notes or changes that the store lacks. "
            "Import it first, or add --overwrite."
        )


def _replacing(path: Path) -> AbstractContextManager[TextIO]:
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    return replacing(path)


def to_hermes(call: Call, folder: Path, wanted: Filter) -> tuple[int, int]:
    """Pinned notes first, then the most used, then the newest. Returns how many fit and how many did not."""
    ids, uses = newest_ids(call.app, wanted), call.app.service(Uses)
    pinned = set(newest_ids(call.app, replace(wanted, pinned=True)))
    ids.sort(key=lambda each: (each not in pinned, -uses.of(each).times))
    folder.mkdir(parents=True, exist_ok=True)
    lock = partial(FileLock, timeout=HERMES_LOCK_SECONDS)  # on the files that Hermes itself locks
    with lock(folder / f"{hermes.USER}.lock"), lock(folder / f"{hermes.MEMORY}.lock"):
        user, memory = hermes.Page(folder / hermes.USER), hermes.Page(folder / hermes.MEMORY)
        exported = sum(
            (user if each.type in ABOUT_THE_USER else memory).add(filter(None, [each.content, each.abstract]))
            for each in _memories(call, ids)
        )
        for page in (user, memory):
            write_private(page.path.resolve(), page.text)
    return exported, len(ids) - exported
