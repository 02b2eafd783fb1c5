"""`track`: a project's issues, from the first symptom to the fix."""

import datetime
from dataclasses import replace
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, Field

from byheart.core.arguments import Arg
from byheart.core.call import Call
from byheart.core.operation import operation
from byheart.errors import InvalidInput
from byheart.memories.dates import local_day
from byheart.memories.fields import Tags, Unlisted
from byheart.store.clock import now
from byheart.store.memory import MEMORIES
from byheart.work.board import IN_FEATURE, Board, feature_status
from byheart.work.cases import changed_case, offer_similar_cases
from byheart.work.fields import (
    Feature,
    Limit,
    Number,
    Offset,
    Text,
    Title,
    as_choice,
    parsed,
    project_id_of,
    refuse_unused,
)
from byheart.work.issue_replies import TEXTS, Tracked, issue_reply, shown_issues
from byheart.work.items import amend, next_offset, numbered, refuse_cycle
from byheart.work.records import ISSUES, Issue, IssueStatus, State, next_number
from byheart.work.syncing import Sync

Action = Literal["create", "update", "archive", "delete", "list", "restore"]
MAX_FILES = 1000
FILTERS = ("status", "date", "feature_id", "parent_id")
STATES: dict[str, State] = {"archive": "archived", "delete": "trashed", "restore": "live"}


def _day(text: str) -> str:
    try:
        return datetime.date.fromisoformat(text.strip()).isoformat()
    except ValueError:
        raise ValueError(f"{text[:40]!r} is not a date. Write it like 2027-01-31") from None


def _action(text: Any) -> Any:
    return "list" if text in ("show", "get") else text


def _file(entry: Any) -> Any:
    """Models also describe a change as an object, such as {"path": …, "change": …}."""
    return ": ".join(map(str, entry.values())) if isinstance(entry, dict) else entry


@operation(
    "write",
    reads_when=lambda arguments: arguments["action"] == "list",
    tool="extra",
    commands=["issue"],
    positional=["action", "target"],
)
def track(
    call: Call,
    action: Annotated[Action, BeforeValidator(_action)] = "list",
    issue_id: Number | None = None,
    title: Title | None = None,
    content: Annotated[Text | None, Arg(stdin=True)] = None,
    status: Annotated[IssueStatus | None, BeforeValidator(as_choice)] = None,
    investigation: Text | None = None,
    root_cause: Text | None = None,
    solution: Text | None = None,
    files_changed: Annotated[
        list[Annotated[str, Field(max_length=1000), BeforeValidator(_file)]] | None,
        Field(max_length=MAX_FILES),
    ] = None,
    test_result: Text | None = None,
    parent_id: Number | None = None,
    feature_id: Annotated[Feature | None, Arg(aliases=["feature"])] = None,
    description: Annotated[Text | None, Arg(listed=False)] = None,
    notes: Annotated[Text | None, Arg(listed=False)] = None,
    date: Annotated[
        Annotated[str, AfterValidator(_day)] | None, Arg("Such as 2027-01-31", listed=False)
    ] = None,
    tags: Annotated[Tags | None, Arg(listed=False)] = None,
    memory_id: Unlisted = None,
    state: State = "live",
    brief: Annotated[bool, Arg("List without the texts", listed=False)] = True,
    limit: Limit = 50,
    offset: Offset = 0,
    purge: Annotated[bool, Arg("Delete for good, backups too", listed=False)] = False,
    target: Annotated[str | None, Arg("The title to create, else an issue's number", listed=False)] = None,
) -> Tracked:
    """Track issues. create returns similar past fixes; archive with a solution makes it recallable."""
    if target and action == "create":
        title = parsed(Title, target, "title")
    elif target:
        issue_id = parsed(Number, target, "issue_id")
    fields = {
        "title": title,
        "content": content,
        "status": status,
        "investigation": investigation,
        "root_cause": root_cause,
        "solution": solution,
        "files_changed": files_changed,
        "test_result": test_result,
        "parent_id": parent_id,
        "feature_id": feature_id,
        "description": description,
        "notes": notes,
        "date": date,
        "tags": tags,
        "memory_id": memory_id,
    }
    given: dict[str, Any] = {name: value for name, value in fields.items() if value is not None}
    if action == "list":
        filters = {name: value for name in FILTERS if (value := given.pop(name, None))}
        refuse_unused(action, given, "Give the action create or update.")
        return _one(call, issue_id) if issue_id else _list(call, state, filters, brief, offset, limit)
    refuse_unused(action, {"state": state != "live"}, "Give the action archive, delete or restore.")
    if action == "create":
        refuse_unused(action, {"issue_id": issue_id}, "Give the action update.")
        return _create(call, given)
    if action == "update" and not given:
        raise InvalidInput("There is nothing to change. Give status, solution or another field.")
    is_undoing = action == "restore" or (action == "delete" and purge)
    issue = numbered(call.store, ISSUES, project_id_of(call), issue_id, "issue_id", trashed=is_undoing)
    if action == "delete" and purge:
        return _purge(call, issue)
    return _change(call, issue, given, STATES.get(action, issue.state))


def _create(call: Call, given: dict[str, Any]) -> Tracked:
    if "title" not in given:
        raise InvalidInput("title: this argument is required. Say in one line what is wrong.")
    project_id, written = project_id_of(call, create=True), now()
    same = "WHERE project_id = ? AND state = 'live' AND LOWER(title) = LOWER(?)"
    if twins := ISSUES.select(call.store, same, [project_id, given["title"]]):
        return _add_to(call, twins[0], given)
    issue = Issue(
        project_id=project_id,
        number=next_number(call.store, ISSUES, project_id),
        created_at=written,
        updated_at=written,
        updated_by=call.agent,
        **{"date": local_day(written, call.zone).isoformat(), **_as_stored(call, project_id, None, given)},
    )
    offer_similar_cases(call, issue)
    ISSUES.save(call.store, issue)
    return {**issue_reply(call, issue), "outcome": "created"}


def _add_to(call: Call, issue: Issue, given: dict[str, Any]) -> Tracked:
    """An open issue has this title. It gains the new texts and loses none of its own."""
    gains = {name: value for name, value in given.items() if not getattr(issue, name)}
    for name in TEXTS:
        if given.get(name) and (had := getattr(issue, name)) and given[name] not in had:
            gains[name] = parsed(Text, f"{had}\n\n{given[name]}", name)
    for name in {"files_changed", "tags"} & given.keys():
        gains[name] = list(dict.fromkeys(getattr(issue, name) + given[name]))
    issue = amend(call.store, ISSUES, issue, call.agent, **_as_stored(call, issue.project_id, issue, gains))
    offer_similar_cases(call, issue)
    return {**issue_reply(call, issue), "outcome": "duplicate"}


def _as_stored(call: Call, project_id: str, issue: Issue | None, given: dict[str, Any]) -> dict[str, Any]:
    """An empty text clears its field, a parent's number becomes its id, and a feature sets the status."""
    changes = {name: None if value in ("", 0) else value for name, value in given.items()}
    if changes.get("parent_id"):
        parent = numbered(call.store, ISSUES, project_id, changes["parent_id"], "parent_id")
        if issue:
            refuse_cycle(call.store, ISSUES, issue, parent)
        changes["parent_id"] = parent.id
    if changes.get("feature_id") and (status := feature_status(call.store, project_id, given["feature_id"])):
        changes.setdefault("status", status)
    return changes


def _change(call: Call, before: Issue, given: dict[str, Any], state: State) -> Tracked:
    changes = {**_as_stored(call, before.project_id, before, given), "state": state}
    is_archiving = state == "archived" and before.state != "archived"
    if is_archiving:
        changes["status"] = given.get("status", "completed")
    elif state == "live" and before.state == "archived":
        changes["status"] = given.get("status", "in_progress")
    after = replace(before, **changes, updated_at=now())
    issue = amend(
        call.store, ISSUES, before, call.agent, **changes, case_id=changed_case(call, before, after)
    )
    if is_archiving and issue.feature_id:
        _archive_tasks_after_last_issue(call, issue.project_id, issue.feature_id)
    reply = issue_reply(call, issue)
    if is_archiving and not issue.solution:
        reply["notice"] = "It has no solution, so `recall` will not find it. The action update can add one."
    return reply


def _archive_tasks_after_last_issue(call: Call, project_id: str, feature: str) -> None:
    if not call.store.query(f"SELECT 1 FROM issues {IN_FEATURE} LIMIT 1", [project_id, "live", feature]):
        Sync(call, [feature]).read()
        Board(call, project_id).archive(feature)


def _purge(call: Call, issue: Issue) -> Tracked:
    if issue.case_id and (case := MEMORIES.get(call.store, issue.case_id)):
        MEMORIES.purge(call.store, case)
    ISSUES.purge(call.store, issue)
    return Tracked(issue_id=issue.number, outcome="purged")


def _one(call: Call, number: int) -> Tracked:
    issue = numbered(call.store, ISSUES, project_id_of(call), number, "issue_id")
    if issue.feature_id and Sync(call, [issue.feature_id]).read():
        issue = ISSUES.get(call.store, issue.id) or issue
    return Tracked(issues=shown_issues(call, [issue], whole=True))


def _list(call: Call, state: State, filters: dict[str, Any], brief: bool, offset: int, limit: int) -> Tracked:
    """Newest first."""
    project_id = project_id_of(call)
    linked = (
        "SELECT DISTINCT feature_id FROM issues"
        " WHERE project_id = ? AND state = 'live' AND feature_id IS NOT NULL"
    )
    sync = Sync(call, {feature for (feature,) in call.store.query(linked, [project_id])})
    sync.read()
    if "parent_id" in filters:
        filters["parent_id"] = numbered(call.store, ISSUES, project_id, filters["parent_id"], "parent_id").id
    wanted = {"project_id": project_id, "state": state, **filters}
    where, values = "WHERE " + " AND ".join(f"{name} = ?" for name in wanted), list(wanted.values())
    [(total,)] = call.store.query(f"SELECT COUNT(*) FROM issues {where}", values)
    issues = ISSUES.select(
        call.store, f"{where} ORDER BY number DESC LIMIT ? OFFSET ?", [*values, limit, offset]
    )
    return {
        "issues": shown_issues(call, issues, whole=not brief),
        "total": total,
        "next_offset": next_offset(total, offset, limit),
        "notice": sync.notice,
    }
