"""Listing, renaming and merging projects."""

import os
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any, NotRequired, TypedDict

from byheart.core.arguments import Arg
from byheart.core.call import Call
from byheart.core.operation import operation
from byheart.errors import InvalidInput, NotFound
from byheart.governance.census import LiveNotes
from byheart.governance.undoing import undoable
from byheart.memories.dates import utc_text
from byheart.memories.fields import Label
from byheart.projects.registry import ALIASES, PROJECTS, Project
from byheart.search.filter import Filter
from byheart.search.finding import newest_ids
from byheart.store.database import Store
from byheart.store.memory import MEMORIES
from byheart.store.records import Table, project_tables
from byheart.work.records import Item, next_number

Which = Annotated[str, Arg("A project's name, id or folder")]
# Kept for each working copy, outside the change log. They are copied, so that an undo finds the old rows.
LOCAL_TABLES = {"work_status": "root, body", "task_files": "path, digest, lines"}


class Listed(TypedDict):
    id: str
    name: str
    memories: int
    folders: list[str]
    remotes: list[str]
    last_saved: str | None
    current: NotRequired[bool | None]


class Projects(TypedDict):
    projects: list[Listed]
    user_memories: int


class ProjectChanged(TypedDict):
    id: str
    name: str
    moved: NotRequired[dict[str, int]]  # records, by table
    renumbered: NotRequired[dict[str, dict[str, int]]]  # by table, the new number of each old one
    undo: NotRequired[str | None]


@operation("read", commands=["project list", "projects"])
def list_projects(call: Call) -> Projects:
    """List the known projects, with their folders and how many notes each has."""
    with call.app.service(LiveNotes).current(None) as counts:
        held = {project_id: its["type"].total() for project_id, its in counts.items()}
    places: dict[tuple[str, str], list[str]] = {}
    for alias in ALIASES.select(call.store, "ORDER BY value"):
        places.setdefault((alias.project_id, alias.kind), []).append(alias.value)
    projects = [
        Listed(
            id=each.id,
            name=each.name,
            memories=held.get(each.id, 0),
            folders=places.get((each.id, "folder"), []),
            remotes=places.get((each.id, "remote"), []),
            last_saved=_last_saved(call, each),
            current=(call.project and call.project.id == each.id) or None,
        )
        for each in PROJECTS.select(call.store, "ORDER BY LOWER(name), id")
    ]
    return Projects(projects=projects, user_memories=held.get(None, 0))


def _last_saved(call: Call, project: Project) -> str | None:
    newest = MEMORIES.get_many(call.store, newest_ids(call.app, Filter(projects=[project.id]), 1))
    return next((utc_text(note.stated_at) for note in newest.values()), None)


@operation("write", commands=["project rename"], positional=["old", "new"])
def rename_project(call: Call, old: Which, new: Label) -> ProjectChanged:
    """Give a project another name. Its folder is not touched."""
    project = _known(call, old, "old")
    if not new or new != Path(new).name or new in ("..", "~"):
        raise InvalidInput(f"new: {new!r} is empty or reads as a path. Give a plain name.")
    if any(
        each.id != project.id and each.name.casefold() == new.casefold()
        for each in PROJECTS.select(call.store)
    ):
        raise InvalidInput(f"new: another project is named {new!r}. Choose another name, or merge the two.")
    with undoable(call.store, "rename a project") as change:
        PROJECTS.save(call.store, replace(project, name=new))
    return ProjectChanged(id=project.id, name=new, undo=change.id)


@operation("write", commands=["project merge"], positional=["source", "into"])
def merge_projects(call: Call, source: Which, into: Which) -> ProjectChanged:
    """Move all that a project has, its folders too, into another."""
    store = call.store
    leaving, staying = _known(call, source, "source"), _known(call, into, "into")
    if leaving.id == staying.id:
        raise InvalidInput(f"source and into are both {staying.name}. Give two different projects.")
    reply = ProjectChanged(id=staying.id, name=staying.name, moved={}, renumbered={})
    with undoable(store, "merge projects") as change:
        for table in project_tables():
            _move(store, table, leaving, staying, reply)
        for name, columns in LOCAL_TABLES.items():
            store.execute(
                f"INSERT INTO {name} (project_id, {columns}) SELECT ?, {columns} FROM {name}"
                " WHERE project_id = ? ON CONFLICT DO NOTHING",
                [staying.id, leaving.id],
            )
        change.erase(PROJECTS, leaving)
    return {**reply, "undo": change.id}


def _move(store: Store, table: Table[Any], leaving: Project, staying: Project, reply: ProjectChanged) -> None:
    records = table.select(store, "WHERE project_id = ?", [leaving.id])
    if not records:
        return
    reply["moved"][table.name] = len(records)
    if issubclass(table.kind, Item):
        numbers = _free_numbers(store, table, leaving, staying)
        reply["renumbered"][table.name] = {str(old): new for old, new in numbers.items()}
        records = [replace(each, number=numbers.get(each.number, each.number)) for each in records]
    for record in records:
        table.save(store, replace(record, project_id=staying.id))


def _free_numbers(store: Store, table: Table[Any], leaving: Project, staying: Project) -> dict[int, int]:
    """A new number for each issue or task whose own is taken in the other project."""
    select = f"SELECT number FROM {table.name} WHERE project_id = ?"
    taken = store.query(f"{select} INTERSECT {select} ORDER BY number", [leaving.id, staying.id])
    first = max(next_number(store, table, each.id) for each in (leaving, staying))
    return {number: new for new, (number,) in enumerate(taken, first)}


def _known(call: Call, which: str, argument: str) -> Project:
    # A folder that has been moved or deleted still names its project.
    gone = ALIASES.select(call.store, "WHERE value = ?", [which]) if not os.path.isdir(which) else []
    named = gone[0].project_id if gone else which
    project = Call(call.app, replace(call.caller, project=named)).project if named else None
    if project is None or not project.is_saved:
        raise NotFound(f"{argument}: {which!r} is not a known project. `byheart projects` lists them.")
    return project
