"""`import`: a file or a folder, in any format that can be recognised."""

from collections import Counter
from pathlib import Path
from typing import Annotated, NotRequired, TypedDict

from byheart.core.arguments import Arg
from byheart.core.call import Call
from byheart.core.masking import masked
from byheart.core.operation import operation
from byheart.errors import InvalidInput
from byheart.exchange.batches import await_vectors
from byheart.exchange.formats.source import Problem
from byheart.exchange.intake import USER_SCOPE, Intake, Reported
from byheart.memories.fields import Label, WriteScope
from byheart.memories.scope import NO_PROJECT
from byheart.store.memory import MEMORIES

LEFT_OUT = "Notes that you had forgotten, superseded or purged were left out."
ELSEWHERE = (
    "The notes keep the projects that the file names, and this is not one of them. "
    "If it should be, `byheart project merge` joins two projects."
)
_NOT_SHOWN = (MEMORIES.name, "tombstones", "project_aliases")


class Imported(TypedDict):
    formats: list[str]
    files: int
    imported: int  # this and the next three count notes
    updated: int
    known: int
    left_out: int
    unread: int
    records: NotRequired[dict[str, int]]  # issues, tasks and the like that are new or changed
    places: NotRequired[dict[str, int]]
    problems: NotRequired[list[Reported]]
    dry_run: NotRequired[bool]
    preview: NotRequired[list[str]]
    redacted: NotRequired[list[str]]
    notice: NotRequired[str]


@operation("write", atomic=False, commands=["import"], positional=["path"])
def import_file(
    call: Call,
    path: Annotated[Path, Arg("A file or a folder")],
    dry_run: Annotated[bool, Arg("Only say what would happen")] = False,
    scope: Annotated[WriteScope | None, Arg("Put everything here, whatever the file says")] = None,
    column: Annotated[Label | None, Arg("The CSV column that holds the notes")] = None,
    day_first: Annotated[bool | None, Arg("How to read a CSV date such as 01/02/2027")] = None,
    again: Annotated[bool, Arg("Also the notes that you have forgotten since an earlier import")] = False,
) -> Imported:
    """Bring in notes from CLAUDE.md, another memory tool, CSV or an export. A second run doubles nothing."""
    from byheart.exchange.recognising import Hints, files_at, open_source

    if scope == "project" and call.project is None:
        raise InvalidInput(NO_PROJECT)
    intake, files = Intake(call, scope, dry_run=dry_run, again=again), files_at(path)
    formats: dict[str, None] = {}
    for file in files:
        try:
            with open_source(intake, file, Hints(column, day_first)) as source:
                intake.take(file, source.length, source.found)
                formats[source.format] = None
        except InvalidInput as error:
            if files == [path]:
                raise
            intake.report(file, Problem(0, str(error).removeprefix(f"{file} ").rstrip(".")))
    if intake.problems and not intake.counts:
        listed = (f"{each['file']}, line {each['line']}: {each['reason']}." for each in intake.problems[:5])
        raise InvalidInput(f"Nothing could be imported. {' '.join(listed).replace(', line 0:', '')}")
    if not intake.counts:
        intake.notices[f"{path} holds no notes."] = None
    reply = _summary(intake, list(formats), len(files))
    notices = [*intake.notices, LEFT_OUT * bool(reply["left_out"]), "" if dry_run else await_vectors(call)]
    if _is_all_elsewhere(intake):
        notices.append(ELSEWHERE)
    reply["notice"] = " ".join(filter(None, notices))
    reply.update(masked(reply, []))  # its problems and notices quote the file
    return {**reply, "dry_run": True, "preview": intake.preview} if dry_run else reply


def _is_all_elsewhere(intake: Intake) -> bool:
    here, projects = intake.call.project, intake.places.keys() - {USER_SCOPE}
    return bool(here and projects and here.name not in projects)


def _summary(intake: Intake, formats: list[str], files: int) -> Imported:
    records: Counter[str] = Counter()
    for (table, outcome), count in intake.counts.items():
        if table not in _NOT_SHOWN and outcome in ("new", "updated"):
            records[table] += count
    return Imported(
        formats=formats,
        files=files,
        imported=intake.counts[MEMORIES.name, "new"],
        updated=intake.counts[MEMORIES.name, "updated"],
        known=intake.counts[MEMORIES.name, "known"],
        left_out=intake.counts[MEMORIES.name, "left_out"],
        unread=intake.unread,
        records=dict(records),
        places=dict(intake.places),
        problems=intake.problems,
        redacted=intake.secrets,
    )
