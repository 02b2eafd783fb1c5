"""Memories in a terminal."""

from collections.abc import Iterator

from byheart.doors.cli.rendering import Reply, Style, counted, indented, outline, view

_OUTCOMES = {"created": "Saved as", "duplicate": "Already known as", "merged": "Merged into"}


@view("remember")
def _remembered(reply: Reply, style: Style) -> Iterator[str]:
    yield f"{_OUTCOMES[reply['outcome']]} {style.bold(reply['id'])}"
    if "superseded" in reply:
        yield f"It supersedes {', '.join(reply['superseded'])}."
    if "similar" in reply:
        yield style.dim(
            f"Similar notes. If one is now out of date: byheart update {reply['id']} --supersedes ID"
        )
        yield from _listed(reply["similar"], style)


@view("auto_save")
def _saved(reply: Reply, style: Style) -> Iterator[str]:
    yield f"Saved {counted(reply['saved'], 'preference')}; {reply['known']} already known."


@view("recall")
def _recalled(reply: Reply, style: Style) -> Iterator[str]:
    yield "\n\n".join("\n".join(_memory(each, style)) for each in reply["memories"]) or "No notes found."


@view("history")
def _history(reply: Reply, style: Style) -> Iterator[str]:
    before: Reply = {}
    for version in reply["versions"]:
        author = version.get("updated_by") or version.get("agent", "")
        yield f"{style.bold(version['updated_at'])}  {style.dim('version')} {version['version']}  {author}"
        watched = (
            "content",
            "tags",
            "type",
            "subject",
            "scope",
            "pinned",
            "state",
            "superseded_by",
            "expires_at",
        )
        changes = {
            name: version.get(name, "none") for name in watched if version.get(name) != before.get(name)
        }
        yield from indented(outline(changes, style)) or ["  said again"]
        before = version
    if "supersedes" in reply:
        yield style.bold("It superseded:")
        yield from _listed(reply["supersedes"], style)


@view("update_memory", "restore")
def _updated(reply: Reply, style: Style) -> Iterator[str]:
    yield f"Updated {style.bold(reply['id'])}"


@view("forget")
def _forgotten(reply: Reply, style: Style) -> Iterator[str]:
    notes = counted(len(reply["forgotten"]), "note")
    if "dry_run" in reply:
        yield f"Would forget {notes}."
        yield from _listed(reply.get("preview", []), style)
    elif "purged" in reply:
        yield f"Erased {notes} for good."
    else:
        yield f"Moved {notes} to the trash." + (
            " `byheart restore ID` undoes it." if reply["forgotten"] else ""
        )
    if reply["missing"]:
        yield style.warning(f"Not found: {', '.join(reply['missing'])}")


def _listed(memories: list[Reply], style: Style) -> list[str]:
    return indented(f"{style.dim(each['id'])}  {each['content']}" for each in memories)


def _memory(memory: Reply, style: Style) -> Iterator[str]:
    rest = dict(memory)
    heading = [style.bold(rest.pop("id")), style.dim(rest.pop("date", ""))]
    heading += [
        style.dim(f"{name} {rest.pop(name)}") for name in ("score", "project", "author") if name in rest
    ]
    heading += [style.dim(f"#{tag}") for tag in rest.pop("tags", [])]
    heading += [style.warning(name) for name in ("pinned", "weak", "partial") if rest.pop(name, False)]
    if "outdated_by" in rest:
        heading.append(style.warning(f"outdated by {rest.pop('outdated_by')}"))
    yield "  ".join(heading)
    yield from indented([rest.pop("content"), *indented(outline(rest, style))])
