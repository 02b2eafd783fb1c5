"""A solved issue as a memory, so that `recall` and later issues find its fix."""

from typing import TypedDict

from byheart.core.call import Call
from byheart.memories.saving import put, revise
from byheart.search.embedder import Embedder
from byheart.search.filter import Filter
from byheart.search.finding import count, in_order
from byheart.search.query import Query
from byheart.search.ranking import rank
from byheart.store.clock import now
from byheart.store.memory import MEMORIES, Memory, Source
from byheart.text.size import shorten
from byheart.work.records import ISSUES, Issue

SIMILAR_SHOWN = 3
QUERY_TOKENS = 100
FIX_TOKENS = 150


class SimilarCase(TypedDict, total=False):
    id: str  # of the note, which `recall` gives whole
    issue_id: int
    title: str
    root_cause: str
    solution: str
    content: str  # of a case that came from no issue


def keep_case(call: Call, issue: Issue, source: Source = "told") -> str | None:
    """Write or correct the case of an archived issue that has a solution. Returns the issue's `case_id`."""
    known = MEMORIES.get(call.store, issue.case_id) if issue.case_id else None
    if issue.state != "archived" or not issue.solution:
        if known and known.state == "live":
            revise(call, known, state="trashed" if issue.state == "trashed" else "archived")
        return issue.case_id
    if known:
        return revise(call, known, content=_text(issue), tags=issue.tags, state="live", superseded_by=None).id
    case = Memory(
        project_id=issue.project_id,
        content=_text(issue),
        tags=issue.tags,
        type="case",
        source=source,
        origin=f"issue:{issue.id}",
        application=call.caller.application,
        agent=call.agent,
        user=call.user,
        conversation=call.caller.conversation,
        created_at=issue.updated_at,
        stated_at=issue.updated_at,
        updated_at=now(),
    )
    return put(call, case).id


def changed_case(call: Call, before: Issue, after: Issue) -> str | None:
    """The `case_id` that goes with a change to the issue."""
    # No other change may undo what the user did to the note.
    if (before.state, before.tags, _text(before)) == (after.state, after.tags, _text(after)):
        return before.case_id
    case_id = keep_case(call, after)
    if case_id and after.state == "archived":
        call.app.service(Embedder).embed_soon([case_id])
    return case_id


def _text(issue: Issue) -> str:
    parts = {
        "Root cause": issue.root_cause,
        "Solution": issue.solution,
        "Files": ", ".join(issue.files_changed),
    }
    labelled = [f"{label}: {text}" for label, text in parts.items() if text]
    return "\n".join(filter(None, [issue.title, issue.content, issue.description, *labelled]))


def offer_similar_cases(call: Call, issue: Issue) -> None:
    """The model reads the issue while it is being saved, and the search follows the commit."""
    wanted = Filter(projects=[issue.project_id, None], type="case")
    if not count(call.app, wanted):
        return
    text = "\n".join(filter(None, [issue.title, issue.content, issue.description]))
    query = Query.of(call.app, shorten(text, QUERY_TOKENS))

    def similar() -> dict[str, object]:
        # Nothing outdates a case, so the ranking alone will do.
        sure = [each.memory_id for each in rank(call.app, query, wanted, SIMILAR_SHOWN) if not each.weak]
        return {"similar": [_shown(call, case) for case in in_order(call.app, sure)]}

    call.add_to_reply(similar)


def _shown(call: Call, case: Memory) -> SimilarCase:
    issues = ISSUES.select(call.store, "WHERE case_id = ?", [case.id])
    # A note that was corrected since has the better text.
    if not issues or _text(issue := issues[0]) != case.content:
        return SimilarCase(id=case.id, content=shorten(case.content, 2 * FIX_TOKENS))
    return SimilarCase(
        id=case.id,
        issue_id=issue.number,
        title=issue.title,
        root_cause=shorten(issue.root_cause or "", FIX_TOKENS),
        solution=shorten(issue.solution or "", FIX_TOKENS),
    )
