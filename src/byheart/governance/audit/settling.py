"""Applying a finding's action, or dismissing it for good."""

import math
from typing import Annotated, NotRequired, TypedDict

from byheart.core.arguments import Arg
from byheart.core.call import Call
from byheart.core.operation import operation
from byheart.errors import InvalidInput, NotFound
from byheart.governance.audit import ledger
from byheart.governance.audit.finding import Finding, Kind, finding_id
from byheart.governance.audit.ledger import VERDICTS, Verdict
from byheart.governance.merging import merge
from byheart.governance.undoing import undoable
from byheart.memories.fields import Content, Ids, Label
from byheart.memories.saving import revise, supersede
from byheart.memories.scope import projects_to_read
from byheart.search.embedder import Embedder
from byheart.store.memory import MEMORIES, Memory
from byheart.text.abstracts import abstract_of
from byheart.text.size import shorten

FindingIds = Annotated[Ids | None, Arg("Ids of findings")]
AllOfKind = Annotated[Kind | None, Arg("Every open finding of this kind")]


class Settled(TypedDict):
    settled: list[str]
    ids: list[str]  # the notes that changed or were made
    outdated: NotRequired[list[str]]  # findings that were passed over, since their notes have changed
    undo: NotRequired[str | None]


@operation("write", commands=["audit apply"], positional=["ids"])
def apply_findings(
    call: Call,
    ids: FindingIds = None,
    kind: AllOfKind = None,
    content: Annotated[Content | None, Arg("Your own text for the note", stdin=True)] = None,
    keep: Annotated[Label | None, Arg("In a conflict or among duplicates, the note that stays")] = None,
) -> Settled:
    """Take the action that findings propose. `undo` takes it back."""
    reply = Settled(settled=[], ids=[], outdated=[])
    with undoable(call.store, "apply findings") as change:
        findings = _chosen(call, ids, kind)
        if (content or keep) and len(findings) != 1:
            raise InvalidInput("ids: content and keep are for one finding. Give that one's id alone.")
        for finding in findings:
            notes = _unchanged_notes(call, finding)
            reply["settled" if notes else "outdated"].append(finding.id)
            reply["ids"] += _apply(call, finding, notes, content, keep) if notes else []
    return {**reply, "undo": change.id}


@operation("write", commands=["audit dismiss"], positional=["ids"])
def dismiss_findings(call: Call, ids: FindingIds = None, kind: AllOfKind = None) -> Settled:
    """Close findings for good. One comes back only if its notes change."""
    with undoable(call.store, "dismiss findings") as change:
        findings = _chosen(call, ids, kind)
        for finding in findings:
            VERDICTS.save(call.store, Verdict(id=finding.id, outcome="dismissed"))
    return Settled(settled=[each.id for each in findings], ids=[], undo=change.id)


def _chosen(call: Call, ids: list[str] | None, kind: Kind | None) -> list[Finding]:
    if bool(ids) == bool(kind):
        raise InvalidInput("Give either ids, the ids of findings from an audit, or a kind.")
    if not ids:
        return ledger.open_findings(call.store, projects_to_read(call), kind)
    known = ledger.stored(call.store, ids)
    if unknown := [each for each in ids if each not in known]:
        raise NotFound(
            f"ids: no finding has the id {unknown[0]!r}. Give a finding's `id` from the last audit."
        )
    return [known[each] for each in ids]


def _unchanged_notes(call: Call, finding: Finding) -> list[Memory]:
    by_id = MEMORIES.get_many(call.store, finding.ids)
    notes = [by_id[each] for each in finding.ids if each in by_id]
    is_same = len(notes) == len(finding.ids) and len({note.state for note in notes}) == 1
    is_same = is_same and finding.id == finding_id(finding.kind, notes, finding.project_id)
    return notes if is_same and ledger.is_open(call.store, finding) else []


def _apply(
    call: Call, finding: Finding, notes: list[Memory], content: str | None, keep: str | None
) -> list[str]:
    first = notes[0]
    if keep or (finding.action == "supersede" and not content):
        if len(notes) < 2 or (keep and keep not in finding.ids):
            raise InvalidInput(
                f"keep: give one of a conflict's or a duplicate's notes. This has {', '.join(finding.ids)}."
            )
        kept = next(note for note in notes if note.id == (keep or notes[-1].id))
        supersede(call, finding.ids, revise(call, kept, content=content or kept.content))
    elif finding.action == "merge" or (content and len(notes) > 1):
        return [merge(call, notes, content or finding.content).id]
    elif finding.action == "compress":
        revise(
            call,
            first,
            abstract=shorten(" ".join(content.split()), 250) if content else abstract_of(first.content),
        )
    elif content or finding.action in ("update", "approve"):
        return [_rewrite(call, first, content, finding.content).id]
    elif finding.action == "archive":
        revise(call, first, state="archived")
    else:
        VERDICTS.save(call.store, Verdict(id=finding.id, outcome="accepted"))
        return []
    return finding.ids


def _rewrite(call: Call, note: Memory, given: str | None, proposed: str | None) -> Memory:
    """Cutting or mending a part says nothing new, so the note keeps its place among older and newer ones."""
    date = {"stated_at": math.nextafter(note.stated_at, math.inf)} if proposed and not given else {}
    revised = revise(call, note, state="live", content=given or proposed or note.content, **date)
    if revised.content != note.content:
        call.app.service(Embedder).embed_soon([note.id])
    return revised
