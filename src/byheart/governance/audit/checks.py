"""Running every check over the notes of a project."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from byheart.core.call import Call
from byheart.errors import Unavailable
from byheart.governance.audit.finding import Finding, found, quoted
from byheart.governance.audit.pairs import disagreements_and_doubles
from byheart.governance.audit.upkeep import fragments, upkeep
from byheart.governance.claims.reading import clear_caches
from byheart.governance.code.checking import stale_notes
from byheart.governance.rules.book import Override, Rulebook
from byheart.governance.rules.overriding import Shelf
from byheart.search.uses import Uses
from byheart.store.members import circles_of
from byheart.store.memory import Memory
from byheart.text.abstracts import without_sentence

STEPS = 4


def check(
    call: Call, notes: Sequence[Memory], project_id: str | None, root: Path | None, unused_days: int
) -> tuple[list[Finding], list[str]]:
    """The findings about a project's notes and those of user scope, and what could not be checked."""
    live = [note for note in notes if note.state == "live"]
    findings: list[Finding] = []
    notices: list[str] = []
    call.progress("Checking against the code", 0, STEPS)
    try:
        findings += _against_code([note for note in live if note.project_id], root)
    except Unavailable as error:
        notices.append(f"Notes were not checked against the code. {error}")
    call.progress("Checking against the rules", 1, STEPS)
    if book := call.app.service(Shelf).rules_of(root).book:
        findings += _against_rules(book, live, project_id)
    call.progress("Comparing notes", 2, STEPS)
    # An overridden note must not be proposed as the winner of a conflict.
    overridden = {each.ids[0] for each in findings if each.kind == "overridden"}
    owned, circles = defaultdict(list), circles_of(call.store, {note.user for note in live})
    for note in live:
        if note.id not in overridden:
            owned[note.project_id, circles[note.user]].append(note)
    for its in owned.values():
        findings += disagreements_and_doubles(call.app, its)
    call.progress("Looking for clutter", 3, STEPS)
    # A note that may be wrong is settled before it is merged with others.
    flagged = {each for finding in findings for each in finding.ids}
    for its in owned.values():
        findings += fragments([note for note in its if note.id not in flagged])
    uses = call.app.service(Uses)
    findings += filter(None, (upkeep(note, uses, unused_days) for note in notes if note.id not in flagged))
    clear_caches()
    return findings, notices


def _against_code(notes: list[Memory], root: Path | None) -> list[Finding]:
    if not notes:
        return []
    if root is None:
        raise Unavailable("The project's folder is not on this machine.")
    if not (root / ".git").exists():
        raise Unavailable(f"{root} is not a git repository, so it has no history to show what has changed.")
    return list(stale_notes(root, notes))


def _against_rules(book: Rulebook, notes: Sequence[Memory], project_id: str | None) -> Iterator[Finding]:
    for note in notes:
        if override := book.override_of(note):
            yield _overridden(note, override, project_id)
        elif rule := book.repeated_by(note):
            evidence = f"It only repeats {rule.file.name}:{rule.line}, {quoted(rule.cited['rule'])}."
            yield found("redundant", [note], evidence, "archive", **rule.cited)


def _overridden(note: Memory, override: Override, project_id: str | None) -> Finding:
    rule, sentence = override
    place = f"{rule.file.name}:{rule.line}"
    evidence = f"The note says {quoted(sentence)}, but {place} says {quoted(rule.cited['rule'])}."
    if note.project_id is None and not rule.file.is_users:
        evidence += " It is of user scope, and may hold in other projects."
        return found("overridden", [note], evidence, "keep", project_id=project_id, **rule.cited)
    rest = without_sentence(note.content, sentence)
    return found("overridden", [note], evidence, "update" if rest else "archive", content=rest, **rule.cited)
