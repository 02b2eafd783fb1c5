"""Dependencies and versions that a note names, and that the manifests no longer have."""

import re
from collections import defaultdict
from collections.abc import Iterator, Set
from typing import NamedTuple

from byheart.governance.code.drift import Drift
from byheart.governance.code.history import FileChange, History
from byheart.governance.code.manifests import declared_in, plain_name
from byheart.projects.needs import versions_agree

_NAME = re.compile(r"@?[A-Za-z][\w./-]*\w|[A-Za-z]", re.ASCII)
_VERSION = re.compile(
    r"(?i)`?\s*(?:(?:is|at|to|on|pinned|locked|version|的|版本|是|为|固定在?|锁定在?|用)\s*){0,4}"
    r"[`(@=:~^v]*(?:>=? ?)?(\d+(?:\.\d+)*)(?![\d%]| ?(?:times|ms|s|seconds|次|秒|个)\b)"
)
_USED = re.compile(
    r"(?i)(?:\b(?:uses?|using|used|with|via|on|needs?|requires?|install|import|library|package)"
    r"|用|依赖|基于|通过|库) ?$"
)
_LIBRARY = re.compile(r"(?i)\s*(?:library|package|crate|gem|dependency|module|库|包|依赖)")
_OLDER = re.compile(r"(?i)\b(?:before|since|until|from|below|than|after) $")
# Names of packages that are everyday words too.
_WORDS = frozenset(
    """requests request click six next moment express black rich path debug mock
    coverage build wheel pytest python node go rust java log time url http config chalk
    commander got open request schedule future typing core common util utils test tests
    api app web server client ms ws uuid events buffer process stream query security
    validation json yaml toml base64 regex bytes rand futures tracing cache redis
    postgres mysql errors text net sys crypto sync tools packaging cryptography arrow
    safety retry colors once async""".split()  # noqa: SIM905
)


class Lost(NamedTuple):
    """What a manifest declared until a change."""

    change: FileChange
    versions: Set[str]


class Dependencies:
    def __init__(self, history: History) -> None:
        self._now: defaultdict[str, set[str]] = defaultdict(set)
        for declared in history.tree.manifests.values():
            for name, versions in (declared or {}).items():
                self._now[name] |= versions
        self._lost: defaultdict[str, list[Lost]] = defaultdict(list)
        changes = [
            each for each in history.manifest_changes if history.tree.manifests.get(each.path, {}) is not None
        ]
        history.load(changes)
        for change in changes:
            after = declared_in(change.path, history.after(change)) or {}
            for name, versions in (declared_in(change.path, history.before(change)) or {}).items():
                if after.get(name) != versions:
                    self._lost[name].append(Lost(change, versions))

    def drifts(self, text: str) -> Iterator[Drift]:
        lowered = text.lower().replace("_", "-")
        if not any(name in lowered for name in self._lost):
            return
        for match in _NAME.finditer(text):
            name = plain_name(match[0])
            if name not in self._lost:
                continue
            version = _VERSION.match(text, match.end())
            if name in self._now:
                is_claim = version and not _OLDER.search(text[: match.start()][-10:])
                if version and is_claim and (drift := self._version_drift(name, match[0], version)):
                    yield drift
            elif _means_package(name, text, match) or (version and "." in version[1]):
                change = self._lost[name][0].change
                yield Drift(match[0], f"was removed from {change.path}", change.commit)

    def _version_drift(self, name: str, written: str, version: re.Match[str]) -> Drift | None:
        said, current = version[1], sorted(self._now[name])
        if not current or any(versions_agree(said, each) for each in current):
            return None
        for change, versions in self._lost[name]:
            if any(versions_agree(said, each) for each in versions):
                new = ".".join(current[-1].split(".")[: said.count(".") + 1])
                phrase = written + version[0]
                what = f"went from {said} to {current[-1]} in {change.path},"
                return Drift(written, what, change.commit, new, (phrase, phrase.removesuffix(said) + new))
        return None


def _means_package(name: str, text: str, match: re.Match[str]) -> bool:
    before = text[max(0, match.start() - 12) : match.start()]
    if name in ("python", "node", "go", "rust", "java"):  # a pin has gone, not the language
        return False
    is_marked = before.endswith("`") or _USED.search(before) or _LIBRARY.match(text, match.end())
    return bool(is_marked) or (name not in _WORDS and len(name) > 2)
