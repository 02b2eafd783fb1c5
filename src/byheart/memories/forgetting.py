"""`forget` and `restore`, and the trash between them."""

import time
from operator import itemgetter
from typing import Annotated, NotRequired, TypedDict, get_args

from byheart.core.app import App
from byheart.core.arguments import Arg
from byheart.core.call import Call, Caller
from byheart.core.extensions import hourly
from byheart.core.operation import operation
from byheart.errors import InvalidInput, NotFound
from byheart.memories.dates import DAY, period
from byheart.memories.editing import Updated
from byheart.memories.fields import Ids, Label, MemoryId, ReadScope, Tags, Unlisted
from byheart.memories.remembering import Similar
from byheart.memories.saving import find_all, revise, revival
from byheart.memories.scope import projects_to_read
from byheart.search.filter import Filter
from byheart.search.finding import newest_ids
from byheart.store.memory import MEMORIES, Memory, State
from byheart.store.scrub import scrub
from byheart.text.size import title_of

TRASH_DAYS = 30
PREVIEWED = 50


class Forgotten(TypedDict):
    forgotten: list[str]
    missing: list[str]
    dry_run: NotRequired[bool]
    purged: NotRequired[bool]
    preview: NotRequired[list[Similar]]
    notice: NotRequired[str]


@operation(
    "delete", reads_when=itemgetter("dry_run"), tool="memory", commands=["forget"], positional=["memory_ids"]
)
def forget(
    call: Call,
    memory_id: Annotated[Label | None, Arg(aliases=["id"])] = None,
    memory_ids: Annotated[Ids | None, Arg(aliases=["ids"])] = None,
    tags: Annotated[Tags | None, Arg("Notes that have all of these")] = None,
    dry_run: bool = False,
    purge: Annotated[bool, Arg("Erase for good, backups too")] = False,
    scope: Annotated[ReadScope, Arg("Where a filter looks", listed=False)] = "all",
    type: Unlisted = None,
    subject: Unlisted = None,
    after: Unlisted = None,
    before: Unlisted = None,
    everything: Annotated[
        bool, Arg("Every note of the scope, which must be project or user", listed=False)
    ] = False,
) -> Forgotten:
    """Move notes to a 30-day trash, by id or by tags."""
    ids = list(dict.fromkeys(filter(None, [memory_id, *(memory_ids or [])])))
    if bool(ids) == any([tags, type, subject, after, before, everything]):
        raise InvalidInput(
            "Give either memory_id or memory_ids, or else tags or another filter, but not both kinds."
        )
    if everything and scope not in ("project", "user"):
        raise InvalidInput("scope: to forget everything, say where: 'project' or 'user'.")
    if not ids:
        start, stop = period(after, before, call.zone)
        wanted = Filter(
            # With no project, reading covers every project. Forgetting must not.
            projects=projects_to_read(call, "user" if scope == "all" and call.project is None else scope),
            states=get_args(State) if purge else ("live", "waiting", "archived"),
            tags=tags or (),
            all_tags=True,
            type=type or None,
            subject=subject or None,
            after=start,
            before=stop,
        )
        ids = newest_ids(call.app, wanted)
    found = {
        key: each
        for key, each in MEMORIES.get_many(call.store, ids).items()
        if purge or each.state != "trashed"
    }
    chosen = [found[each] for each in ids if each in found]
    if row := next((each for each in chosen if each.source == "pack"), None):
        raise InvalidInput(
            f"memory_id: {row.id} belongs to a pack, which is read-only. Take the row out of its file "
            f"and run `byheart pack update`, or remove the pack {row.origin}."
        )
    reply = Forgotten(
        forgotten=[each.id for each in chosen], missing=[each for each in ids if each not in found]
    )
    if dry_run:
        preview = [Similar(id=each.id, content=title_of(each.content)) for each in chosen[:PREVIEWED]]
        return {**reply, "dry_run": True, "preview": preview}
    for memory in chosen:
        if purge:
            MEMORIES.purge(call.store, memory)
        else:
            revise(call, memory, state="trashed")
    if purge and call.store.member:
        reply["notice"] = "The server's free pages, log and backups are its administrator's to clear."
    return {**reply, "purged": True} if purge else reply


@operation("write", commands=["restore"], positional=["memory_id"])
def restore(
    call: Call,
    memory_id: MemoryId,
    version: Annotated[Label | None, Arg("Go back to this version from `history`")] = None,
) -> Updated:
    """Bring back a forgotten, expired, superseded or archived note, or an earlier version of one."""
    [memory] = find_all(call.store, [memory_id], "memory_id")
    wanted = _version_of(call, memory, version) if version else memory
    kept = ("content", "tags", "type", "subject", "abstract", "pinned", "project_id")
    revise(call, memory, **revival(wanted), **{name: getattr(wanted, name) for name in kept})
    return Updated(id=memory.id)


def _version_of(call: Call, memory: Memory, version: str) -> Memory:
    for each in MEMORIES.history(call.store, memory.id):
        if each.version == version:
            return each
    raise NotFound(
        f"version: {memory.id} has no version {version!r}. `byheart history {memory.id}` lists them."
    )


@hourly
def tend_trash(app: App) -> None:
    """Expired notes go to the trash, what has lain there long enough is erased, and purges are finished."""
    call, now = Call(app, Caller(application="byheart")), time.time()
    with app.store.transaction():
        for memory in MEMORIES.select(app.store, "WHERE expires_at <= ? AND state != 'trashed'", [now]):
            revise(call, memory, state="trashed")
        for memory in MEMORIES.select(
            app.store, "WHERE state = 'trashed' AND updated_at < ?", [now - TRASH_DAYS * DAY]
        ):
            MEMORIES.erase(app.store, memory)
    scrub(app.store)
