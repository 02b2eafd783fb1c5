"""Knowledge packs: reference rows that recall finds beside the user's notes, kept as a whole."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, NotRequired, TypedDict

from byheart.core.arguments import Arg
from byheart.core.call import Call
from byheart.core.masking import masked
from byheart.core.operation import operation
from byheart.errors import InvalidInput, NotFound
from byheart.exchange.batches import BATCH, await_vectors, batch, derived_id
from byheart.exchange.intake import PROBLEMS_LISTED, Reported
from byheart.memories.fields import Label, ReadScope, WriteScope
from byheart.memories.saving import put
from byheart.memories.scope import project_id_to_write, projects_to_read
from byheart.projects.registry import PROJECTS
from byheart.store.clock import now
from byheart.store.database import Store, batched
from byheart.store.memory import MEMORIES, Memory
from byheart.store.records import Record, Table
from byheart.store.scrub import is_purged


@dataclass(frozen=True, kw_only=True, slots=True)
class Pack(Record):
    project_id: str | None = None
    name: str
    path: str
    updated_at: float


PACKS = Table("packs", Pack)
Name = Annotated[Label, Arg("A name from `pack list`")]
Where = Annotated[WriteScope | None, Arg("If the project and you both have a pack of that name")]


class Described(TypedDict):
    name: str
    scope: WriteScope
    project: str | None
    path: str
    rows: int


class Loaded(Described):
    added: int
    removed: int
    problems: NotRequired[list[Reported]]
    redacted: NotRequired[list[str]]
    notice: NotRequired[str]


class Listed(TypedDict):
    packs: list[Described]


@operation("write", atomic=False, commands=["pack add"], positional=["path"])
def pack_add(
    call: Call,
    path: Annotated[Path, Arg("A folder of CSV and Markdown files, or one file")],
    name: Annotated[Label | None, Arg("By default the folder's. A pack of this name is replaced")] = None,
    scope: Annotated[WriteScope, Arg("user: for every project")] = "project",
) -> Loaded:
    """Add a knowledge pack, whose rows become read-only notes. Adding it again updates it."""
    path = path.resolve()
    project_id = project_id_to_write(call, scope)
    new = Pack(project_id=project_id, name=name or _name_of(path), path=str(path), updated_at=now())
    old = next((each for each in _named(call.store, new.name) if each.project_id == project_id), None)
    if old and not name and old.path != new.path and Path(old.path).exists():
        raise InvalidInput(
            f"name: the pack {old.name} came from {old.path}. Give another name, or this one to replace it."
        )
    return _load(call, replace(new, id=old.id, name=old.name) if old else new)


@operation("write", atomic=False, commands=["pack update"], positional=["name"])
def pack_update(call: Call, name: Name, scope: Where = None) -> Loaded:
    """Read a pack again from where it was added."""
    return _load(call, replace(_find(call, name, scope), updated_at=now()))


@operation("delete", atomic=False, commands=["pack remove"], positional=["name"])
def pack_remove(call: Call, name: Name, scope: Where = None) -> Described:
    """Remove a pack and all its rows. Its files are left alone."""
    pack = _find(call, name, scope)
    described = _described(call.store, pack)
    _erase_rows(call, list(_row_ids(call.store, pack)))
    PACKS.erase(call.store, pack)
    return described


@operation("read", commands=["pack list"])
def pack_list(call: Call, scope: ReadScope = "all") -> Listed:
    """List the knowledge packs of this project and your own."""
    projects = projects_to_read(call, scope)
    packs = [
        each
        for each in PACKS.select(call.store, "ORDER BY name")
        if projects is None or each.project_id in projects
    ]
    return Listed(packs=[_described(call.store, each) for each in packs])


def _name_of(path: Path) -> str:
    """A skill keeps its tables in a folder named `data`."""
    return path.parent.name if path.name == "data" else path.name if path.is_dir() else path.stem


def _named(store: Store, name: str) -> list[Pack]:
    return [each for each in PACKS.select(store) if each.name.casefold() == name.casefold()]


def _find(call: Call, name: str, scope: WriteScope | None) -> Pack:
    projects = projects_to_read(call, scope or ("all" if call.project else "user")) or []
    packs = [each for each in _named(call.store, name) if each.project_id in projects]
    if not packs:
        raise NotFound(f"name: there is no pack {name!r} here. `byheart pack list` shows those that exist.")
    if len({each.project_id for each in packs}) > 1:
        raise InvalidInput(f"scope: both you and this project have a pack {name!r}. Say user or project.")
    return packs[0]


def _load(call: Call, pack: Pack) -> Loaded:
    """Every file is read before anything changes. Rows that are the same keep their ids and vectors."""
    from byheart.exchange.pack_files import read_pack

    rows, problems = read_pack(Path(pack.path))
    secrets: list[str] = []
    wanted = {}
    for row in rows:
        content = masked(row.content, secrets)
        wanted[derived_id(pack.id, row.topic, content)] = row._replace(content=content)
    PACKS.save(call.store, pack)
    present = _row_ids(call.store, pack)
    added = [each for each in wanted if each not in present and not is_purged(call.store, each)]
    for number, some in enumerate(batched(added, BATCH)):
        call.progress("Adding", number * BATCH, len(added))
        with batch(call.store):
            for row_id in some:
                put(call, _memory(pack, row_id, *wanted[row_id]))
    _erase_rows(call, gone := list(present - wanted.keys()))
    return Loaded(
        **_described(call.store, pack),
        added=len(added),
        removed=len(gone),
        problems=problems[:PROBLEMS_LISTED],
        redacted=sorted(set(secrets)),
        notice=await_vectors(call),
    )


def _memory(pack: Pack, row_id: str, content: str, topic: str) -> Memory:
    return Memory(
        id=row_id,
        project_id=pack.project_id,
        content=content,
        tags=[topic],
        source="pack",
        origin=pack.name,
        created_at=pack.updated_at,
        stated_at=pack.updated_at,
        updated_at=pack.updated_at,
    )


def _row_ids(store: Store, pack: Pack) -> set[str]:
    rows = store.query(
        "SELECT id, project_id FROM memories WHERE source = 'pack' AND origin = ?", [pack.name]
    )
    return {row_id for row_id, project_id in rows if project_id == pack.project_id}


def _erase_rows(call: Call, ids: list[str]) -> None:
    for some in batched(ids, BATCH):
        with batch(call.store):
            for memory in MEMORIES.get_many(call.store, some).values():
                MEMORIES.erase(call.store, memory)


def _described(store: Store, pack: Pack) -> Described:
    project = PROJECTS.get(store, pack.project_id) if pack.project_id else None
    return Described(
        name=pack.name,
        scope="project" if pack.project_id else "user",
        project=project.name if project else None,
        path=pack.path,
        rows=len(_row_ids(store, pack)),
    )
