"""The `review` tool: all of governance behind one short entry in the tool list."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal

from byheart.core.arguments import Arg
from byheart.core.call import Call
from byheart.core.operation import find_operation, operation
from byheart.errors import InvalidInput
from byheart.governance.audit.finding import Kind
from byheart.governance.audit.running import Findings, within_tokens
from byheart.governance.overview import Budget
from byheart.memories.fields import Content, Ids, ReadScope, Tags, Unlisted

Action = Literal[
    "overview",
    "profile",
    "audit",
    "apply",
    "dismiss",
    "merge",
    "compress",
    "archive",
    "restore",
    "retag",
    "skills",
    "undo",
]
REPORTS = ("overview", "profile", "audit", "skills")  # long, and harmless to repeat
AUDIT_TOKENS = 8000


@operation(
    "write",
    reads_when=lambda given: given["action"] in REPORTS,
    tool="extra",
    commands=["review"],
    positional=["action", "ids"],
)
def review(
    call: Call,
    action: Action = "overview",
    ids: Annotated[
        Ids | None, Arg("Of notes, findings or an undo", aliases=["memory_ids", "id", "memory_id"])
    ] = None,
    content: Annotated[Content | None, Arg("New text or tag")] = None,
    tags: Tags | None = None,
    query: Annotated[str | None, Arg("For skills")] = None,
    max_tokens: Budget | None = None,
    skill: Annotated[str | None, Arg("To archive or restore", listed=False)] = None,
    keep: Unlisted = None,
    type: Unlisted = None,
    kind: Annotated[Kind | None, Arg(listed=False)] = None,
    scope: Annotated[ReadScope | None, Arg(listed=False)] = None,
    limit: Annotated[int | None, Arg(listed=False)] = None,
) -> Mapping[str, Any]:
    """See all that is known, audit it for stale notes, and tidy it."""
    given: dict[str, Any] = {
        "ids": ids,
        "content": content,
        "tags": tags,
        "query": query,
        "max_tokens": max_tokens,
        "skill": skill,
    }
    given |= {"keep": keep, "type": type, "kind": kind, "scope": scope, "limit": limit}
    arguments = {name: value for name, value in given.items() if value not in (None, [], "")}
    if action == "audit":
        tokens = arguments.pop("max_tokens", None if limit else AUDIT_TOKENS)
        reply: Findings = _run(call, action, "audit", arguments)
        return within_tokens(reply, tokens) if tokens else reply
    name, renamed = _operation_for(action, arguments)
    if action == "undo" and len(ids or ()) == 1:
        arguments["ids"] = arguments["ids"][0]
    outcome: Mapping[str, Any] = _run(call, action, name, arguments, renamed)
    return outcome


def _operation_for(action: Action, arguments: Mapping[str, Any]) -> tuple[str, dict[str, str]]:
    """Its name, and its own names for the tool's arguments."""
    if action in ("archive", "restore") and "skill" in arguments:
        return f"{action}_skill", {"skill": "name"}
    if action == "retag":
        return ("merge_tags", {"content": "into"}) if "content" in arguments else ("delete_tags", {})
    others = {
        "apply": ("apply_findings", {}),
        "dismiss": ("dismiss_findings", {}),
        "merge": ("merge_memories", {}),
        "compress": ("compress", {"content": "abstract"}),
        "restore": ("restore_memories", {}),
        "undo": ("undo", {"ids": "change"}),
    }
    return others.get(action, (action, {}))


def _run(
    call: Call, action: str, name: str, arguments: Mapping[str, Any], renamed: Mapping[str, str] | None = None
) -> Any:
    chosen, renamed = find_operation(name), renamed or {}
    meant = {renamed.get(key, key): value for key, value in arguments.items()}
    # A budget is a wish, and these replies are short without one.
    if "max_tokens" not in chosen.arguments.notes:
        meant.pop("max_tokens", None)
    if stray := [key for key in meant if key not in chosen.arguments.notes]:
        raise InvalidInput(f"{stray[0]}: this does not go with the action {action}. Leave it out.")
    return chosen.function(call, **chosen.arguments.check(meant))
