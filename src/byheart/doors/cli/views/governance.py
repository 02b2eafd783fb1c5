"""The overview, findings, skills and projects in a terminal."""

from collections.abc import Iterator

from byheart.doors.cli.rendering import Reply, Style, counted, indented, outline, view

_PROPOSALS = {
    "update": "change the text to",
    "archive": "archive it",
    "supersede": "let the newer note supersede the older",
    "merge": "merge them",
    "approve": "approve it",
    "compress": "give it an abstract",
    "keep": "keep it as it is",
}


@view("review")
def _review(reply: Reply, style: Style) -> Iterator[str]:
    views = {"findings": _findings, "types": _overview, "skills": _skills, "text": _profile}
    yield from next((each for key, each in views.items() if key in reply), outline)(reply, style)


@view("overview")
def _overview(reply: Reply, style: Style) -> Iterator[str]:
    aside = [
        f"{reply[key]:,} {key.replace('_', ' ')}"
        for key in ("archived", "waiting", "open_findings")
        if key in reply
    ]
    yield ", ".join([style.bold(counted(reply["total"], "note")), *aside])
    for group in reply.get("types", []):
        yield f"\n{style.bold(group['type'])} {style.dim(str(group['count']))}"
        if group["type"] == "profile" and "profile" in reply:
            yield from indented([reply["profile"]])
            continue
        for note in group.get("notes", []):
            yield from indented([f"{style.dim(note['id'])}  {note['title']}  {note.get('abstract', '')}"])
    if "tags" in reply or "subjects" in reply:
        yield ""
        yield from _labels(reply, style)
    if "partial" in reply:
        yield style.dim("\nThere is more: raise --max-tokens, or give a --type.")


@view("list_tags")
def _labels(reply: Reply, style: Style) -> Iterator[str]:
    for name in ("tags", "subjects"):
        if name in reply:
            listed = (f"{each['name']} {style.dim(str(each['count']))}" for each in reply[name])
            yield f"{style.bold(name)}  {', '.join(listed)}"
    if not reply:
        yield "No note here has a tag or a subject."


@view("profile")
def _profile(reply: Reply, style: Style) -> Iterator[str]:
    yield reply.get("text", "Nothing is known about the user yet. Save a note with --type profile.")


@view("audit", "list_findings")
def _findings(reply: Reply, style: Style) -> Iterator[str]:
    for finding in reply["findings"]:
        yield f"{style.warning(finding['kind'])}  {style.bold(finding['id'])}"
        notes = [f"{style.dim(each['id'])}  {' '.join(each['content'].split())}" for each in finding["notes"]]
        proposal = _PROPOSALS[finding["action"]] + (
            f": {finding['proposed']}" if "proposed" in finding else "."
        )
        yield from indented([*notes, finding["evidence"], f"{style.dim('Proposed:')} {proposal}", ""])
    checked = f"Checked {counted(reply['checked'], 'note')}. " if "checked" in reply else ""
    if not reply["total"]:
        yield (
            f"{checked}No findings."
            if "audited_at" in reply
            else "There has been no audit. Run `byheart audit`."
        )
        return
    kinds = ", ".join(f"{count:,} {kind}" for kind, count in reply["counts"].items())
    yield f"{checked}{counted(sum(reply['counts'].values()), 'finding')}: {kinds}."
    if reply["total"] > len(reply["findings"]):
        yield style.dim(f"{len(reply['findings'])} are shown. Give a --kind, or raise --limit.")
    yield style.dim("Settle one with `byheart audit apply ID` or `byheart audit dismiss ID`.")


@view("apply_findings", "dismiss_findings")
def _settled(reply: Reply, style: Style) -> Iterator[str]:
    yield f"Settled {counted(len(reply.get('settled', [])), 'finding')}.{_undo_hint(reply, style)}"
    if "outdated" in reply:
        yield style.warning(
            f"Passed over, as settled or changed since the audit: {', '.join(reply['outdated'])}"
        )


@view("archive", "change_memories", "rename_tag", "merge_tags", "delete_tags")
def _changed(reply: Reply, style: Style) -> Iterator[str]:
    number = reply["changed"] if "changed" in reply else len(reply["ids"])
    yield (
        f"Changed {counted(number, 'note')}.{_undo_hint(reply, style)}"
        if "undo" in reply
        else "Nothing changed."
    )


@view("compress")
def _compressed(reply: Reply, style: Style) -> Iterator[str]:
    yield from (f"{style.dim(key)}  {text}" for key, text in reply.get("abstracts", {}).items())
    yield f"Gave {counted(len(reply['ids']), 'note')} an abstract.{_undo_hint(reply, style)}"


@view("merge_memories")
def _merged(reply: Reply, style: Style) -> Iterator[str]:
    yield f"Merged {len(reply['superseded'])} notes into {style.bold(reply['id'])}.{_undo_hint(reply, style)}"


@view("undo")
def _undone(reply: Reply, style: Style) -> Iterator[str]:
    yield f"Undid: {reply['undone']}."
    if "kept" in reply:
        yield style.warning(f"Left as they are, having changed since: {', '.join(reply['kept'])}")


def _undo_hint(reply: Reply, style: Style) -> str:
    return style.dim(f" `byheart undo {reply['undo']}` takes it back.") if "undo" in reply else ""


@view("list_projects")
def _projects(reply: Reply, style: Style) -> Iterator[str]:
    for project in reply.get("projects", []):
        here = "  (current)" if "current" in project else ""
        notes = counted(project["memories"], "note")
        yield f"{style.bold(project['name'])}  {style.dim(project['id'])}  {notes}{here}"
        yield from indented(map(style.dim, [*project.get("folders", []), *project.get("remotes", [])]))
    yield f"User scope has {counted(reply['user_memories'], 'note')}."


@view("rename_project", "merge_projects")
def _project_changed(reply: Reply, style: Style) -> Iterator[str]:
    yield f"The project is now {style.bold(reply['name'])}.{_undo_hint(reply, style)}"
    for table, numbers in reply.get("renumbered", {}).items():
        yield f"Renumbered {table}: {', '.join(f'{old} to {new}' for old, new in numbers.items())}."


@view("skills")
def _skills(reply: Reply, style: Style) -> Iterator[str]:
    for skill in reply.get("skills", []):
        yield from _match(skill, style) if "score" in skill else _skill(skill, style)
    if not reply["total"]:
        yield "No skills are installed."
    elif "tokens" in reply:
        costs = ", ".join(f"{tokens:,} in {client}" for client, tokens in reply["tokens"].items())
        yield f"\n{counted(reply['total'], 'skill')}. Tokens in every conversation: {costs}."
    for pair in reply.get("overlaps", []):
        yield f"{' and '.join(pair['skills'])} overlap {style.dim(str(pair['similarity']))}"
    if "unused" in reply:
        yield f"Unused for three months: {', '.join(reply['unused'])}. See `byheart skills archive`."
    if "archived" in reply:
        yield f"Archived: {', '.join(reply['archived'])}. `byheart skills restore NAME` puts one back."
    if "warning" in reply:
        yield style.warning(reply["warning"])


def _skill(skill: Reply, style: Style) -> Iterator[str]:
    unseen = "no use seen" if skill["use"] == "unused" else "last use unknown"
    use = f"last used {skill['last_used']}" if "last_used" in skill else unseen
    facts = f"{', '.join(skill['clients'])} ({skill['scope']})  {counted(skill['tokens'], 'token')}  {use}"
    yield f"{style.bold(skill['name'])}  {style.dim(facts)}"
    yield from indented([*map(style.warning, skill.get("problems", [])), *skill.get("advice", [])])


def _match(skill: Reply, style: Style) -> Iterator[str]:
    weak = f"  {style.warning('weak')}" if "weak" in skill else ""
    yield f"{style.bold(skill['name'])}  {style.dim(str(skill['score']))}{weak}"
    yield from indented([skill.get("description", ""), style.dim(skill["path"])])


@view("archive_skill", "restore_skill")
def _skill_moved(reply: Reply, style: Style) -> Iterator[str]:
    done = "Archived {} from {}" if reply["archived"] else "Restored {} to {}"
    yield done.format(style.bold(reply["skill"]), ", ".join(reply["paths"]))
