"""The lossless export: every record of every table with its history, one to a line of JSON."""

import time
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial
from itertools import groupby
from operator import itemgetter
from typing import Any, TextIO

from pydantic import TypeAdapter

from byheart.core.call import Call
from byheart.errors import InvalidInput
from byheart.exchange.batches import BATCH
from byheart.exchange.formats.source import Problem, TextFile
from byheart.exchange.formats.values import LATEST, json_object
from byheart.exchange.intake import USER_SCOPE, Found, Intake, Outcome, Write, explanation
from byheart.exchange.numbering import with_free_number
from byheart.memories.dates import utc_text
from byheart.memories.scope import project_id_to_write
from byheart.projects.registry import ALIASES, PROJECTS
from byheart.store.database import Reader
from byheart.store.memory import MEMORIES
from byheart.store.records import TABLES, Table
from byheart.store.scrub import is_purged
from byheart.text.compact import compact_json

MARK, FORMAT = "byheart_export", 1
MAX_TEXT = 1_000_000  # more than a new note may have, since masking and merging can lengthen one
TOMBSTONES = "tombstones"
Projects = Collection[str | None] | None


def opening_of(call: Call) -> str:
    """How every export of this store starts."""
    return f'{{"{MARK}":{FORMAT},"device":"{call.store.device}"'


def write(call: Call, file: TextIO, projects: Projects) -> dict[str, int]:
    """The store at one instant. Returns how many records each table gave."""
    counts = dict.fromkeys(TABLES, 0)
    about = compact_json({"user": call.user, "exported_at": utc_text(time.time())})
    file.write(f"{opening_of(call)},{about.removeprefix('{')}\n")
    with call.store.snapshot() as reader:
        for name, table in TABLES.items():
            [(total,)] = reader.rows(f"SELECT COUNT(*) FROM {name}")
            for counts[name], bodies in enumerate(_histories(reader, table, projects), 1):
                history = f',"history":[{",".join(bodies[:-1])}]' if len(bodies) > 1 else ""
                file.write(f'{{"table":"{name}","record":{bodies[-1]}{history}}}\n')
                if counts[name] % BATCH == 0:
                    call.progress(f"Exporting {name}", counts[name], total)
        for record_id, name in (
            reader.rows("SELECT entity_id, entity FROM tombstones") if projects is None else ()
        ):
            file.write(compact_json({"table": name, "purged": record_id}) + "\n")
    file.write('{"end":true}\n')
    return counts


def _histories(reader: Reader, table: Table[Any], projects: Projects) -> Iterator[list[str]]:
    """The saved bodies of each record, the present one last."""
    owner = "t.id" if table is PROJECTS else "t.project_id" if "project_id" in table.fields else "NULL"
    rows = reader.rows(
        f"SELECT t.id, {owner}, v.version = t.version, v.clock, v.body"
        f" FROM {table.name} t CROSS JOIN versions v ON v.entity_id = t.id ORDER BY t.rowid"
    )
    for (_, project_id), versions in groupby(rows, itemgetter(0, 1)):
        if projects is None or project_id in projects:
            yield [row[-1] for row in sorted(versions)]


@cache
def _adapter(table: Table[Any]) -> TypeAdapter[Any]:
    return TypeAdapter(table.kind)


class Archive:
    def __init__(self, intake: Intake, file: TextFile, header: dict[str, Any]) -> None:
        self._intake, self._store, self._file = intake, intake.call.store, file
        if header[MARK] != FORMAT:
            raise InvalidInput(f"{file.path} was exported by a newer byheart. Upgrade byheart to import it.")
        if intake.scope == "user":
            raise InvalidInput("scope: a lossless export keeps its projects. Leave it out, or export as CSV.")
        self._exporter = header.get("user")
        self._local_projects = dict(self._projects_known_here())
        self._project_names: dict[str, str] = {}

    def _projects_known_here(self) -> Iterator[tuple[str, str]]:
        """A repository that both stores know by folder or remote has a different id in each."""
        for line in self._file.lines():
            with suppress(ValueError, KeyError, TypeError):  # `read` reports it
                if f'"{ALIASES.name}"' in line and (item := json_object(line))["table"] == ALIASES.name:
                    theirs = _adapter(ALIASES).validate_python(item["record"])
                    ours = ALIASES.get(self._store, theirs.id)
                    if ours and len({ours.remote, theirs.remote} - {None}) < 2:
                        yield theirs.project_id, ours.project_id

    def read(self) -> Iterator[Found]:
        is_complete = False
        for number, line in enumerate(self._file.lines(), 1):
            try:
                item = json_object(line) if line.strip() else {MARK: FORMAT}
                if "end" in item:
                    is_complete = True
                elif MARK not in item:
                    yield self._write_of(number, item)
            except ValueError as error:
                yield Problem(number, explanation(error))
        if not is_complete:
            yield Problem(self._file.length, "the export is cut short here, so records may be missing")

    def _write_of(self, line: int, item: dict[str, Any]) -> Write:
        table = TABLES.get(str(item.get("table")))
        if table is None:
            raise ValueError(f"this byheart has no table {str(item.get('table'))[:60]!r}")
        if isinstance(item.get("purged"), str) and item["purged"].isalnum():
            return Write(line, TOMBSTONES, partial(self._mark_purged, table, item["purged"]))
        history = item.get("history") or []
        if not isinstance(history, list):
            raise ValueError("its history is not a list")
        versions = [self._record(table, body) for body in [*history, item.get("record")]]
        if len({each.id for each in versions}) > 1 or len({each.version for each in versions}) < len(
            versions
        ):
            raise ValueError("its history is not that of one record")
        return Write(line, table.name, partial(self._merge, table, versions))

    def _record(self, table: Table[Any], body: Any) -> Any:
        if not isinstance(body, dict) or not (body.get("id") and body.get("version")):
            raise ValueError("it holds no record with an id and a version")
        if unknown := body.keys() - table.fields:
            raise ValueError(
                f"this byheart has no field {min(unknown)[:60]!r}. Remove it, or upgrade byheart"
            )
        if long := [name for name, value in body.items() if isinstance(value, str) and len(value) > MAX_TEXT]:
            raise ValueError(f"{long[0]}: it is over the limit of {MAX_TEXT:,} characters. Shorten it")
        compact_json(body).encode()  # half of a surrogate pair cannot be stored
        texts = {name: value for name, value in body.items() if not name.endswith(("id", "version", "_at"))}
        record = _adapter(table).validate_python(body | self._intake.masked(texts))
        for name in body:
            value = getattr(record, name)
            if isinstance(value, int | float) and not -1 <= value <= LATEST:
                raise ValueError(f"{name}: {str(value)[:40]} is out of range")
        return record

    def _merge(self, table: Table[Any], versions: list[Any]) -> Outcome:
        """Versions that are new here join the history. The later of the two present ones stays present."""
        theirs = versions[-1]
        if is_purged(self._store, theirs.id):
            return "left_out"
        ours = table.get(self._store, theirs.id)
        if table in (PROJECTS, ALIASES):
            is_moved = (
                self._intake.scope == "project" or self._local_projects.get(theirs.id, theirs.id) != theirs.id
            )
            if ours or is_moved:
                return "known"
        seen = {each.version for each in table.history(self._store, theirs.id)} if ours else set()
        if theirs.version in seen:
            return "known"
        for version in versions:
            if version.version not in seen:
                saved = table.save(self._store, self._rehomed(version), keep_version=True)
        is_ahead = ours and ours.version not in {each.version for each in versions}
        if is_ahead and getattr(ours, "updated_at", 0) >= getattr(theirs, "updated_at", 0):
            table.save(self._store, ours)
        elif (renumbered := with_free_number(self._intake, table, saved)) is not saved:
            table.save(self._store, renumbered)
        if table is MEMORIES and not ours:
            self._count_place(saved.project_id)
        return "updated" if ours else "new"

    def _count_place(self, project_id: str | None) -> None:
        if project_id and project_id not in self._project_names:
            project = PROJECTS.get(self._store, project_id)
            self._project_names[project_id] = project.name if project else project_id
        self._intake.places[self._project_names[project_id] if project_id else USER_SCOPE] += 1

    def _rehomed(self, record: Any) -> Any:
        """In this store's projects, and under this machine's login name, which the hooks ask for."""
        if self._exporter and getattr(record, "user", None) == self._exporter:
            record = replace(record, user=self._intake.call.user)
        project_id = getattr(record, "project_id", None)
        if project_id and self._intake.scope == "project":
            return replace(record, project_id=project_id_to_write(self._intake.call))
        if project_id in self._local_projects:
            return replace(record, project_id=self._local_projects[project_id])
        return record

    def _mark_purged(self, table: Table[Any], record_id: str) -> Outcome:
        """An import deletes nothing: it only keeps what is absent from coming back."""
        if table.get(self._store, record_id) or is_purged(self._store, record_id):
            return "known"
        self._store.execute("INSERT INTO tombstones VALUES (?, ?, 1)", [record_id, table.name])
        return "new"
