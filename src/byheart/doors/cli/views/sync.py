"""Sync in a terminal."""

from collections.abc import Iterator

from byheart.doors.cli.rendering import Reply, Style, counted, indented, view

_NOUNS = {"memories": "note", "graph_nodes": "node", "graph_edges": "edge"}


@view("sync_init", "sync_rotate")
def _key(reply: Reply, style: Style) -> Iterator[str]:
    yield reply["key"]


@view("sync", "sync_join")
def _synced(reply: Reply, style: Style) -> Iterator[str]:
    if reply["sent"] or reply["received"] or "problems" in reply:
        yield f"Sent {counted(reply['sent'], 'record')} and received {reply['received']:,}."
    else:
        yield f"Up to date with {reply['place']}."
    yield from _warnings(reply, style)


@view("sync_status", "sync_leave", "sync_exclude", "sync_include")
def _status(reply: Reply, style: Style) -> Iterator[str]:
    if "place" in reply:
        yield f"Syncing with {style.bold(reply['place'])}"
        last = f"Last synced at {reply['synced_at']}." if "synced_at" in reply else "No sync since the start."
        yield last + (" There are changes to send." if reply["unsent"] else "")
    else:
        yield "Sync is off. `byheart sync init PLACE` or `byheart sync join PLACE` turns it on."
    if "excluded" in reply:
        yield f"Kept out: {', '.join(reply['excluded'])}"
    yield from _warnings(reply, style)


@view("sync_conflicts")
def _conflicts(reply: Reply, style: Style) -> Iterator[str]:
    for each in reply.get("conflicts", []):
        noun = _NOUNS.get(each["kind"], each["kind"].removesuffix("s"))
        place = f" in {each['project']}" if "project" in each else ""
        yield style.bold(f"{noun} {each.get('number', each['id'])}") + f"{place}, {each['field']}"
        yield from indented([f"{style.dim(f'{name}:')} {each.get(name, '')}" for name in ("kept", "other")])
    yield style.dim("Write the field again to settle one.") if reply else "No conflicts."


def _warnings(reply: Reply, style: Style) -> Iterator[str]:
    yield from map(style.warning, [*reply.get("notices", []), *reply.get("problems", [])])
    if reply.get("conflicts"):
        yield style.warning(
            f"{counted(reply['conflicts'], 'text')} gave way to an edit on another device: "
            "`byheart sync conflicts` shows both."
        )
