"""A team store in a terminal."""

from collections.abc import Iterator

from byheart.doors.cli.rendering import Reply, Style, indented, view


@view("team")
def _team(reply: Reply, style: Style) -> Iterator[str]:
    names = (f"{name} (you)" if name == reply["member"] else name for name in reply["members"])
    yield f"Members: {', '.join(names)}"
    for project in reply.get("projects", []):
        heading = f"{style.bold(project['name'])}  {style.dim(project['id'])}"
        yield f"{heading}  {project['owner']}'s, {_reach(project)}"


@view("team_share", "team_unshare")
def _shared(reply: Reply, style: Style) -> Iterator[str]:
    yield f"{style.bold(reply['name'])} is {_reach(reply)}."


@view("team_join")
def _joined(reply: Reply, style: Style) -> Iterator[str]:
    notes = reply.get("moved", {}).get("memories", 0)
    yield f"This folder belongs to the shared project {style.bold(reply['name'])}. Notes moved in: {notes:,}."
    for table, numbers in reply.get("renumbered", {}).items():
        yield f"Renumbered {table}: {', '.join(f'{old} is now {new}' for old, new in numbers.items())}."


@view("team_copy")
def _copied(reply: Reply, style: Style) -> Iterator[str]:
    yield f"Copied to the {reply['to']} store. The counts agree:"
    yield from indented(
        f"{each['table']}: {each['target']:,} of {each['source']:,}"
        + (f"; {each['purged']:,} had been purged there" if "purged" in each else "")
        for each in reply.get("counts", [])
    )


def _reach(project: Reply) -> str:
    names = project.get("shared_with", [])
    return f"shared with {'everyone' if '*' in names else ', '.join(names)}" if names else "private"
