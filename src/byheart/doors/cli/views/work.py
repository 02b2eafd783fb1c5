"""Status, issues, tasks and README drafts in a terminal."""

from collections.abc import Iterator

from byheart.doors.cli.rendering import Reply, Style, counted, indented, outline, view

_BOXES = {"pending": "[ ]", "in_progress": "[>]", "completed": "[x]", "skipped": "[-]"}
_MOVES = {"archived": "Archived", "trashed": "Deleted", "live": "Restored"}


@view("status", "approve")
def _standing(reply: Reply, style: Style) -> Iterator[str]:
    if reply["is_blocked"]:
        yield style.warning(f"Blocked: {reply.get('block_reason', 'no reason given')}")
        yield style.dim("`byheart work approve` clears it.")
    else:
        yield "Not blocked."
    for name in ("current_task", "next_step", "progress", "pending", "recent_changes"):
        if isinstance(value := reply.get(name), list):
            yield style.dim(f"{name.replace('_', ' ')}:")
            yield from indented(f"- {each}" for each in value)
        elif value:
            yield from outline({name: value}, style)
    for feature, each in reply.get("task_progress", {}).items():
        upcoming = f", next: {each['next']}" if "next" in each else ""
        yield f"{style.bold(feature)} {each['done']}/{each['total']} done{upcoming}"
    if "updated_at" in reply:
        yield style.dim(f"Left by {reply.get('updated_by', 'an assistant')} at {reply['updated_at']}.")


@view("track")
def _tracked(reply: Reply, style: Style) -> Iterator[str]:
    if "issues" in reply:
        yield "\n".join(line for each in reply["issues"] for line in _issue(each, style)) or "No issues."
        yield from _more(reply, style)
        return
    outcome, similar = reply.pop("outcome", None), reply.pop("similar", [])
    if outcome == "purged":
        yield f"Erased issue {reply['issue_id']} for good."
        return
    if outcome == "duplicate":
        yield style.warning("An open issue has this title already:")
    yield from _issue(reply, style)
    if similar:
        yield style.bold("Solved before:")
    for case in similar:
        yield from indented([f"#{case['issue_id']} {case['title']}" if "title" in case else case["content"]])
        fix = {name: case[name] for name in ("root_cause", "solution") if name in case}
        yield from indented(indented(outline(fix, style)))


def _issue(issue: Reply, style: Style) -> Iterator[str]:
    hidden = ("updated_at", "updated_by", "record_id")
    rest = {name: value for name, value in issue.items() if name not in hidden}
    heading = [style.bold(f"#{rest.pop('issue_id')}"), _BOXES[rest.pop("status")], rest.pop("title")]
    heading += [style.dim(rest.pop(name)) for name in ("date", "feature_id") if name in rest]
    if "parent_id" in rest:
        heading.append(style.dim(f"under #{rest.pop('parent_id')}"))
    if "state" in rest:
        heading.append(style.warning(_MOVES[rest.pop("state")].lower()))
    yield "  ".join(heading)
    yield from indented(outline(rest, style))


@view("task")
def _tasks(reply: Reply, style: Style) -> Iterator[str]:
    if "state" in reply:
        yield f"{_MOVES[reply['state']]} {counted(len(reply['tasks']), 'task')}."
    elif not reply["tasks"]:
        yield "No tasks."
    depths: dict[int, int] = {}
    feature = None
    for each in reply["tasks"]:
        if feature != (feature := each.get("feature_id", reply.get("feature_id"))):
            yield style.bold(feature)
        depth = depths[each["task_id"]] = depths.get(each.get("parent_id"), 0) + 1
        number = style.dim(f"#{each['task_id']}")
        yield f"{'  ' * depth}{_BOXES[each['status']]} {number} {each['title']}"
    yield from _more(reply, style)


def _more(reply: Reply, style: Style) -> Iterator[str]:
    if "next_offset" in reply:
        yield style.dim(f"{reply['total']:,} in all. The next page: --offset {reply['next_offset']}")


@view("readme")
def _readme(reply: Reply, style: Style) -> Iterator[str]:
    yield (reply.get("content") or reply.get("diff", "")).rstrip("\n")
