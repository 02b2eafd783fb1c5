"""Issues and tasks, as they are stored."""

from dataclasses import dataclass, field
from functools import partial
from typing import Any, Literal

from byheart.store.database import Store
from byheart.store.records import Record, Table

State = Literal["live", "archived", "trashed"]
IssueStatus = Literal["pending", "in_progress", "completed"]
TaskStatus = Literal["pending", "in_progress", "completed", "skipped"]


@dataclass(frozen=True, kw_only=True, slots=True)
class Item(Record):
    project_id: str
    number: int  # what people call it; links between records use ids
    title: str
    state: State = "live"
    parent_id: str | None = None
    created_at: float
    updated_at: float
    updated_by: str | None = None


@dataclass(frozen=True, kw_only=True, slots=True)
class Issue(Item):
    status: IssueStatus = "pending"
    date: str  # such as 2027-01-31
    feature_id: str | None = None
    content: str | None = None
    description: str | None = None
    investigation: str | None = None
    root_cause: str | None = None
    solution: str | None = None
    test_result: str | None = None
    notes: str | None = None
    files_changed: list[str] = field(default_factory=list)
    tags: list[str] = field(default_factory=list)
    memory_id: str | None = None  # a note that the caller linked
    case_id: str | None = None  # the note that archiving made of it


@dataclass(frozen=True, kw_only=True, slots=True)
class Task(Item):
    status: TaskStatus = "pending"
    feature_id: str
    sort_order: int = 0  # siblings are in this order, then by number
    from_file: bool = False  # a line of tasks.md made it, so it goes when the line goes


ISSUES = Table("issues", Issue)
TASKS = Table("tasks", Task)


def next_number(store: Store, table: Table[Any], project_id: str) -> int:
    """Never that of an erased one, which commits and notes may still name."""
    [(highest,)] = store.query(f"SELECT MAX(number) FROM {table.name} WHERE project_id = ?", [project_id])
    return max(int(highest or 0), store.meta(_highest_erased(table, project_id)) or 0) + 1


def _highest_erased(table: Table[Any], project_id: str) -> str:
    return f"highest erased:{table.name}:{project_id}"


def _retire_number(table: Table[Any], store: Store, item: Item) -> None:
    name = _highest_erased(table, item.project_id)
    store.set_meta(name, max(item.number, store.meta(name) or 0))


ISSUES.on_erase(partial(_retire_number, ISSUES))
TASKS.on_erase(partial(_retire_number, TASKS))
