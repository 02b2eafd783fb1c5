"""Findings about notes that the code has left behind."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from byheart.core.masking import masked
from byheart.governance.audit.finding import Finding, found
from byheart.governance.code.dependencies import Dependencies
from byheart.governance.code.drift import Drift, whole
from byheart.governance.code.files import file_drift, relative
from byheart.governance.code.history import History
from byheart.governance.code.mentions import Mentions, mentions_in
from byheart.governance.code.symbols import Symbols
from byheart.governance.code.tree import Tree
from byheart.store.memory import Memory
from byheart.text.abstracts import sentences_of

SHOWN_DRIFTS = 5
# A note that tells of the change, or warns against the old thing, is not wrong for naming it.
_KNOWS = re.compile(
    r"(?i)\b(?:was|were|been|we|is|are) (?:\w+ )?(?:removed|deleted|dropped|renamed|replaced|gone)\b"
    r"|^(?:removed|deleted|dropped|renamed|replaced)\b|\b(?:no longer|formerly|previously|used to be)\b"
    r"|已经?被?(?:删除|移除|废弃|去掉)|(?:删除|移除|去掉|删掉)了|改名|更名|重命名为|不再|原来叫"
)
_REJECTS = (
    r"(?i)(?:(?:never|not|n't|avoid|instead of|rather than|replaces|(?:ed|away) from)|不要再?|禁止|别|不用)"
    r"(?: ?(?:use|call|import|使用|用|调用))? ?`?"
)


def stale_notes(root: Path, notes: Sequence[Memory]) -> Iterator[Finding]:
    history = History(Tree(root), since=min(note.stated_at for note in notes))
    if not history.changes:
        return
    mentions = [mentions_in(note.content, history.touching) for note in notes]
    symbols = Symbols(history, {symbol.name for each in mentions for symbol in each.symbols})
    dependencies = Dependencies(history)
    for note, named in zip(notes, mentions, strict=True):
        drifts = [*_code_drifts(note.content, named, history, symbols), *dependencies.drifts(note.content)]
        if unknown := [each for each in dict.fromkeys(drifts) if not _is_known(each, note)]:
            yield _finding(note, unknown)


def _code_drifts(text: str, named: Mentions, history: History, symbols: Symbols) -> Iterator[Drift]:
    lost = [drift for path in named.paths if (drift := file_drift(path, history))]
    yield from lost
    paths = [relative(path, history) for path in named.paths]
    files = {
        each for path in paths for each in (*history.tree.paths.ending(path), *history.departed.ending(path))
    }
    stems = {path.rpartition("/")[2].partition(".")[0] for path in paths if files and _is_file(path, files)}
    for symbol in named.symbols:
        is_file_name = symbol.name in stems and len(whole(symbol.name).findall(text)) == 1
        if not is_file_name and (drift := symbols.drift(symbol, files, text)):
            yield drift


def _is_file(path: str, files: set[str]) -> bool:
    return any(each.endswith(path) for each in files)


def _is_known(drift: Drift, note: Memory) -> bool:
    if drift.new_name and whole(drift.new_name).search(note.content) and drift.new_name[0].isalpha():
        return True
    sentences = [each for each in sentences_of(note.content) if drift.name in each]
    rejects = re.compile(_REJECTS + re.escape(drift.name))
    if drift.edit is None and sentences and all(rejects.search(each) for each in sentences):
        return True
    # The clock is no guide here: a note is often saved before the commit that it tells of.
    return bool(sentences) and all(_KNOWS.search(each) for each in sentences)


def _finding(note: Memory, drifts: list[Drift]) -> Finding:
    content = note.content
    for old, new in dict.fromkeys(each.edit for each in drifts if each.edit):
        content = new.join(whole(old).split(content))
    can_mend = all(each.edit for each in drifts) and content != note.content
    first = drifts[0]
    more = f" And {len(drifts) - SHOWN_DRIFTS} more." if len(drifts) > SHOWN_DRIFTS else ""
    evidence, mended, new_name = masked(
        [" ".join(map(str, drifts[:SHOWN_DRIFTS])) + more, content, first.new_name], []
    )
    return found(
        "stale",
        [note],
        evidence,
        "update" if can_mend else "archive",
        content=mended if can_mend else None,
        name=first.name,
        commit=first.commit.id,
        new_name=new_name,
    )
