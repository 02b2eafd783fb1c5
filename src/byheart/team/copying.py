"""Copying projects between this machine's own store and the team's: a lossless export, imported at once."""

import json
import tempfile
from collections.abc import Collection
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Literal, NotRequired, TypedDict

from byheart.core.app import App
from byheart.core.arguments import Arg
from byheart.core.call import Call
from byheart.core.operation import operation
from byheart.errors import InvalidInput, NotFound, Unavailable
from byheart.exchange.backups import STAGING
from byheart.exchange.batches import BATCH, batch
from byheart.exchange.formats.source import TextFile
from byheart.exchange.intake import Intake
from byheart.governance.projects import LOCAL_TABLES
from byheart.projects.registry import ALIASES, PROJECTS
from byheart.search.embedder import Embedder
from byheart.search.indexes import index_of
from byheart.store.database import Store, batched
from byheart.store.memory import MEMORIES
from byheart.store.records import project_tables
from byheart.store.scrub import is_purged
from byheart.team.sharing import require_team

Scopes = Collection[str | None]
_CHUNKS = (
    "SELECT m.id, m.version, c.start, c.stop, c.id FROM chunks c JOIN memories m ON m.id = c.memory_id"
    " WHERE m.id IN ({keys})"
)


class Compared(TypedDict):
    table: str
    source: int
    target: int  # how many of those the target now has
    purged: NotRequired[int | None]  # there before, and so left out


class Copied(TypedDict):
    to: str
    counts: list[Compared]
    notice: NotRequired[str]


@operation("write", atomic=False, commands=["team copy"], positional=["projects"])
def team_copy(
    call: Call,
    to: Annotated[Literal["team", "local"], Arg("local is this machine's own file")],
    projects: Annotated[list[str] | None, Arg("Names or folders; this one if absent", masked=False)] = None,
    user_scope: Annotated[bool, Arg("Also the notes that hold in every project")] = False,
) -> Copied:
    """Copy projects to the team store or back, with their history, and compare the counts."""
    require_team(call.store)
    if to == "team" and not call.store.path.exists():
        raise NotFound(f"There is no store at {call.store.path} to copy from.")
    with closing(App(call.app.settings.model_copy(update={"database_url": None}))) as own:
        local = Call(own, call.caller, call.progress)
        source, target = (local, call) if to == "team" else (call, local)
        scopes = _scopes(source, projects, user_scope)
        expected = _ids_by_table(source.store, scopes)
        if to == "team":
            _keep_apart_from_shared(source.store, target.store, scopes)
        intake = _transfer(source, target, scopes)
        _copy_working_state(source.store, target.store, scopes)
        for memory_ids in batched(expected.get(MEMORIES.name, []), BATCH):
            _copy_vectors(source.store, target.store, memory_ids)
        counts = [_compare(target.store, table, ids) for table, ids in expected.items()]
    index_of(call.app).rebuild()
    call.app.service(Embedder).wake()
    for each in counts:
        if each["target"] + (each["purged"] or 0) != each["source"]:
            reason = intake.problems[0]["reason"] if intake.problems else "they changed meanwhile"
            raise Unavailable(
                f"Only {each['target']} of {each['source']} {each['table']} arrived ({reason}). "
                "The source is as it was, and copying again adds only what is missing."
            )
    return Copied(to=to, counts=counts, notice=" ".join(intake.notices))


def _scopes(source: Call, names: list[str] | None, user_scope: bool) -> Scopes:
    scopes: set[str | None] = {None} if user_scope else set()
    for name in names or [source.caller.project or ""]:
        there = Call(source.app, replace(source.caller, project=name))
        if there.project and there.project.is_saved:
            scopes.update(there.project_ids)
        elif names or not user_scope:
            raise InvalidInput(
                f"projects: the source has nothing on {name or 'this folder'}. Name a project."
            )
    return scopes


def _ids_by_table(store: Store, scopes: Scopes) -> dict[str, list[str]]:
    ids = {}
    for table in project_tables():
        query = f"SELECT id FROM {table.name} WHERE COALESCE(project_id, '') IN ({{keys}})"
        if table is not ALIASES and (rows := store.query_in(query, [each or "" for each in scopes])):
            ids[table.name] = [record_id for (record_id,) in rows]
    return ids


def _keep_apart_from_shared(local: Store, team: Store, scopes: Scopes) -> None:
    """An import joins the projects of one repository. Copying must not publish: `team join` does that."""
    for alias in ALIASES.select(local):
        known = ALIASES.get(team, alias.id) if alias.project_id in scopes else None
        is_another = known and known.project_id != alias.project_id
        if known and is_another and not _is_private(team, known.project_id):
            ALIASES.erase(team, known)


def _is_private(team: Store, project_id: str) -> bool:
    is_shared = team.query("SELECT 1 FROM shares WHERE project_id = ?", [project_id])
    return not is_shared and PROJECTS.get(team, project_id) is not None


def _transfer(source: Call, target: Call, scopes: Scopes) -> Intake:
    from byheart.exchange import archive

    with tempfile.TemporaryDirectory(dir=source.app.settings.home, prefix=STAGING) as folder:
        path = Path(folder, "copy.jsonl")
        with path.open("w", encoding="utf-8", newline="") as output:
            archive.write(source, output, scopes)
        intake, file = Intake(target, None, dry_run=False, again=False), TextFile(path)
        header = json.loads(file.opening())
        intake.take(path, file.length, archive.Archive(intake, file, header).read())
    return intake


def _copy_working_state(source: Store, target: Store, scopes: Scopes) -> None:
    for alias in ALIASES.select(source):
        if alias.project_id in scopes and (there := ALIASES.get(target, alias.id)):
            for table, columns in LOCAL_TABLES.items():
                target.execute_many(
                    f"INSERT INTO {table} (project_id, {columns}) VALUES (?, ?{', ?' * columns.count(',')})"
                    " ON CONFLICT DO NOTHING",
                    source.query(
                        f"SELECT ?, {columns} FROM {table} WHERE project_id = ?",
                        [there.project_id, alias.project_id],
                    ),
                )


def _copy_vectors(source: Store, target: Store, memory_ids: list[str]) -> None:
    """So that nothing is embedded again. A chunk is the same where its note's version and its span are."""
    with batch(target):
        there = {row[:-1]: row[-1] for row in target.query_in(_CHUNKS, memory_ids)}
        twins = {
            row[-1]: there[row[:-1]] for row in source.query_in(_CHUNKS, memory_ids) if row[:-1] in there
        }
        for table, marks in (("vectors", "?, ?, ?, ?"), ("token_vectors", "?, ?, ?")):
            rows = source.query_in(f"SELECT * FROM {table} WHERE chunk_id IN ({{keys}})", twins)
            target.execute_many(
                f"INSERT INTO {table} VALUES ({marks}) ON CONFLICT DO NOTHING",
                [(twins[chunk_id], *rest) for chunk_id, *rest in rows],
            )


def _compare(target: Store, table: str, ids: list[str]) -> Compared:
    present = {each for (each,) in target.query_in(f"SELECT id FROM {table} WHERE id IN ({{keys}})", ids)}
    purged = sum(is_purged(target, each) for each in ids if each not in present)
    return Compared(table=table, source=len(ids), target=len(present), purged=purged or None)
