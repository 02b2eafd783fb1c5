"""Imports, exports, packs and backups in a terminal."""

from collections.abc import Iterator

from byheart.doors.cli.rendering import Reply, Style, counted, indented, view

_OTHER_NOTES = {"updated": "updated", "known": "already known", "left_out": "left out"}


@view("import_file")
def _imported(reply: Reply, style: Style) -> Iterator[str]:
    verb = "Would import" if "dry_run" in reply else "Imported"
    others = "".join(f"; {reply[name]:,} {words}" for name, words in _OTHER_NOTES.items() if reply[name])
    source = f"{counted(reply['files'], 'file')} ({', '.join(reply['formats'])})"
    yield f"{verb} {style.bold(counted(reply['imported'], 'note'))} from {source}{others}."
    yield from (f"  {count:,} into {place}" for place, count in reply.get("places", {}).items())
    yield from _records(reply)
    if preview := reply.get("preview"):
        yield style.dim("The first of them:" if len(preview) < reply["imported"] else "They are:")
        yield from indented(preview)
    if reply["unread"]:
        yield style.warning(f"Could not read {counted(reply['unread'], 'part')}:")
        yield from _problems(reply)


@view("export_file")
def _exported(reply: Reply, style: Style) -> Iterator[str]:
    yield f"Exported {style.bold(counted(reply['exported'], 'note'))} to {reply['path']}"
    yield from _records(reply)


@view("pack_add", "pack_update")
def _loaded(reply: Reply, style: Style) -> Iterator[str]:
    yield f"{_pack(reply, style)}; {reply['added']:,} added, {reply['removed']:,} removed."
    if "problems" in reply:
        yield style.warning("Check these lines:")
        yield from _problems(reply)


@view("pack_remove")
def _removed(reply: Reply, style: Style) -> Iterator[str]:
    yield f"Removed {_pack(reply, style)}."


@view("pack_list")
def _packs(reply: Reply, style: Style) -> Iterator[str]:
    lines = [f"{_pack(pack, style)}  {style.dim(pack['path'])}" for pack in reply["packs"]] if reply else []
    yield from lines or ["No packs. `byheart pack add FOLDER` adds one."]


@view("backup_create")
def _backed_up(reply: Reply, style: Style) -> Iterator[str]:
    yield f"Backed up and verified: {style.bold(reply['path'])} ({_size(reply)})"


@view("backup_list")
def _backups(reply: Reply, style: Style) -> Iterator[str]:
    lines = [
        f"{each['made_at']}  {_size(each):>10}  {style.bold(each['name'])}"
        for each in reply.get("backups", [])
    ]
    yield from lines or ["No backups yet. `byheart backup create` makes one."]


@view("backup_restore")
def _restored(reply: Reply, style: Style) -> Iterator[str]:
    yield f"Restored {style.bold(counted(reply['memories'], 'note'))} from {reply['restored']}"
    yield f"What it replaced is kept as {reply['replaced']}"


@view("repair")
def _repaired(reply: Reply, style: Style) -> Iterator[str]:
    yield f"Rebuilt the indexes of {style.bold(counted(reply['repaired'], 'note'))}."
    yield f"The store as it was is kept as {reply['backup']}"


def _pack(pack: Reply, style: Style) -> str:
    return f"{style.bold(pack['name'])} ({pack.get('project', 'user scope')}): {counted(pack['rows'], 'row')}"


def _records(reply: Reply) -> Iterator[str]:
    yield from (f"  {name.replace('_', ' ')}: {count:,}" for name, count in reply.get("records", {}).items())


def _problems(reply: Reply) -> list[str]:
    return indented(f"{each['file']}:{each['line'] or 1}: {each['reason']}." for each in reply["problems"])


def _size(backup: Reply) -> str:
    return f"{backup['bytes'] / 1e6:,.1f} MB"
