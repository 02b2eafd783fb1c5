"""What a README states wrongly, and what it lacks."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator

from byheart.projects.needs import versions_agree
from byheart.text.size import shorten
from byheart.text.terms import terms_of
from byheart.work.readme.facts import Facts
from byheart.work.readme.package import spelling
from byheart.work.readme.statements import Entry, Readme
from byheart.work.readme.words import in_any_language

_NUMBER = r"v?(\d+(?:\.\d+)*)"
_DOTTED = r"v?(\d+(?:\.\d+)+)"
_PIN = (  # what lies between a name and its version: ==, @, Cargo's = and package.json's colon
    r"""[`*]*(?:\[[\w,-]*\])?\s*(?:(?:[=~>]=|@|\^|~|=\s*(?:\{\s*version\s*=\s*)?)\s*["'`]*[\^~]?"""
    r"""|["']:\s*["'][\^~]?)"""
)
_PAST = re.compile(r"(?i)\b(?:since|before|prior|until|from|added|removed|deprecated|as of|was|older)\b")
_NEEDS = re.compile(rf"(?i)^\W*(?:(?:it )?depends on|(?:{in_any_language('dependencies')})\W{{0,2}}[:：])")
_RUNTIMES = {"Python": "python", "Node.js": r"node(?:\.?js)?", "Go": "go(?:lang)?", "Rust": "rustc?"}
_AT_LEAST = r"\+|(?:\.x)? (?:or|and) (?:later|higher|newer|above|greater|up)|\s*(?:或更高|以上)"
_RUN = re.compile(r"\b(?:(?:npm|pnpm|yarn|bun) run(?:-script)?|cargo run --bin) ([\w:][\w:.-]*(?<![.:]))")
_MAKE = re.compile(r"(?:^\s*(?:\$ )?|`)make ([a-z][\w-]*)\s*(?:$|`|#)")
_INSTALLS = re.compile(
    r"(?i)\b(?:pipx?3?|uv|npm|pnpm|yarn|bun|cargo|go|poetry|pdm) "
    r"(?:pip |tool )?(?:install|i|add|sync|get|build)\b|\b(?:uvx|npx) "
)
_TESTS = re.compile(
    r"pytest|unittest|\btox\b|\bnox\b|\b(?:npm|pnpm|yarn|bun|cargo|go|make|manage\.py) (?:run )?test"
)
_REQUIREMENT = re.compile(r"([@\w][\w./-]*)((?:\[[\w,-]*\])?(?:\s*[<>=~^@].*| v?\d.*)?)")
NAMES_SHOWN = 30
TOLD = 0.8  # the share of a decision's words that a README must have


def differences(facts: Facts, readme: Readme, sections: Collection[str]) -> list[str]:
    """Wrong statements first."""
    found = [line for name, check in _CHECKS.items() if name in sections for line in check(facts, readme)]
    return sorted(dict.fromkeys(found), key=lambda line: line.startswith("Missing"))


def _wrong(line: int, text: str) -> str:
    return f"Wrong, line {line}: {text}"


def _missing(kind: str, names: Iterable[str]) -> list[str]:
    listed = list(names)
    more = f" and {len(listed) - NAMES_SHOWN} more" if len(listed) > NAMES_SHOWN else ""
    return [f"Missing {kind}: {', '.join(listed[:NAMES_SHOWN])}{more}"] if listed else []


def _agrees(stated: str, actual: str) -> bool:
    """As far as both go: 1.2 agrees with 1.2.7, and with the range >=1.2,<2."""
    number = re.search(_NUMBER, actual)
    return not number or versions_agree(stated, number[1])


def _stated(readme: Readme, pattern: str) -> Iterator[tuple[int, str]]:
    search = re.compile(pattern, re.IGNORECASE).finditer
    return ((at, match[match.lastindex or 0]) for at, line in readme.lines.items() for match in search(line))


def _named(name: str) -> str:
    return r"(?<![\w/@.-])" + re.sub(r"\\-|_", "[-_]", re.escape(name))


def _header(facts: Facts, readme: Readme) -> Iterator[str]:
    label = rf"(?:{in_any_language('version')})\W{{0,8}}?(?:is )?{_DOTTED}"
    own = (
        rf"^\W*{label}|(?:current|latest|当前|最新) ?{label}|badge/(?:version|release)-{_DOTTED}"
        rf"|{_named(facts.name)}{_PIN}{_NUMBER}|{_named(facts.name)}[\s`*(,]+(?:version )?{_DOTTED}"
        r"|^\W*v(\d+\.\d+\.\d+)\W*$|(?:this is|[.(]) ?version (\d+\.\d+\.\d+)"
    )
    for at, version in _stated(readme, own):
        is_example = readme.lines[at].lstrip().startswith(('"', "version ="))
        if not (is_example or _PAST.search(readme.lines[at])) and not _agrees(version, facts.main.version):
            yield _wrong(at, f"the version is {facts.main.version}, not {version}")
    for package in facts.built_apart:
        name = rf"\b{_RUNTIMES[package.language]}(?:\]\([^)]*\))?[\s`*]*(?:version )?"
        least = (
            rf"{name}(?:>=|≥|\^)\s*{_NUMBER}|{name}{_NUMBER}[`*]*(?:{_AT_LEAST})|requires:? {name}{_NUMBER}"
        )
        for at, version in _stated(readme, least):
            if not _agrees(version, package.runtime):
                yield _wrong(at, f"it needs {package.language} {package.runtime}, not {version}")


def _install(facts: Facts, readme: Readme) -> list[str]:
    is_told = _INSTALLS.search(readme.text) or readme.has_section("install")
    return [] if is_told else _missing("how to install", facts.install)


def _test(facts: Facts, readme: Readme) -> list[str]:
    return [] if _TESTS.search(readme.text) else _missing("how to run the tests", facts.test)


def _script_name(command: str) -> str:
    return command.rstrip(")").split()[-1]


def _scripts(facts: Facts, readme: Readme) -> Iterator[str]:
    every = [name for package in facts.packages for name in package.scripts if name.strip()]
    known = {*map(_script_name, every), *facts.make_targets}
    called = (
        [*_stated(readme, _RUN.pattern)] if {"Node.js", "Rust"} & {e.language for e in facts.packages} else []
    )
    called += _stated(readme, _MAKE.pattern) if facts.make_targets else []
    for entry in readme.entries("scripts"):
        if (
            entry.is_code
            and entry.name.strip()
            and (" " not in entry.name or entry.name.startswith("go run"))
        ):
            called.append((entry.line, _script_name(entry.name)))
        runs, actual = (
            re.fullmatch(r": `([^`]+)`", entry.rest),
            " ".join(facts.scripts.get(entry.name, "").split()),
        )
        if runs and actual and runs[1] != actual:
            yield _wrong(entry.line, f"{entry.name} now runs {actual}")
    yield from (
        _wrong(at, f"there is no script {name}")
        for at, name in called
        if name not in known and not facts.tree.has(name)
    )
    yield from _missing("scripts", (name for name in facts.scripts if not _shows_script(readme, name)))


def _shows_script(readme: Readme, command: str) -> bool:
    """A script's name is often a plain word, such as build, so it counts only as code."""
    name = re.escape(_script_name(command))
    is_program = " " not in command and readme.mentions(command)
    return is_program or bool(
        re.search(rf"(?:`|(?:run|npm|pnpm|yarn|bun|make|--bin) ){name}(?![\w:-])", readme.text)
    )


def _tools(facts: Facts, readme: Readme) -> Iterator[str]:
    # Where we find no tool at all, they may be made in a way that we cannot read.
    for entry in readme.entries("tools") if facts.tools else []:
        name = entry.name.partition("(")[0]
        looks_like_one = re.fullmatch(r"[\w.-]+", name) and (entry.is_code or "_" in name)
        if looks_like_one and name not in facts.tools:
            yield _wrong(entry.line, f"there is no tool {name}")
    yield from _missing("tools", (name for name in facts.tools if not readme.mentions(name)))


def _dependencies(facts: Facts, readme: Readme) -> Iterator[str]:
    versions = {spelling(each.name): each for each in facts.dependencies}
    known = {name for package in facts.packages for name in (*package.needs(), spelling(package.name))}
    known |= {name.rpartition("/")[2] for name in known} | {"python", "node", "node.js", "go", "rust"}
    stated = [
        (at, each, version)
        for each in facts.dependencies
        if readme.mentions(each.name)
        for at, version in _stated(readme, _named(each.name) + _PIN + _NUMBER)
    ]
    in_prose = [
        Entry(at, name, "", is_code=True)
        for at, line in readme.lines.items()
        if _NEEDS.match(line)
        for name in re.findall("`([^`]+)`", line)
    ]
    for entry in [*readme.entries("dependencies"), *in_prose]:
        if not (parts := _REQUIREMENT.fullmatch(entry.name)):
            continue
        name, version = spelling(parts[1]), re.match(rf"[\s`*|:(=>~^]*{_NUMBER}", parts[2] + entry.rest)
        if name not in known:
            yield _wrong(entry.line, f"{parts[1]} is not a dependency")
        elif version and name in versions:
            stated.append((entry.line, versions[name], version[1]))
    for at, each, number in stated:
        if not _agrees(number, each.version):
            yield _wrong(at, f"{each.name} is {each.version}, not {number}")
    required = [each.name for each in facts.dependencies if each.kind != "optional"]
    yield from _missing("dependencies", (name for name in required if not readme.mentions(name)))


def _layout(facts: Facts, readme: Readme) -> Iterator[str]:
    for entry in readme.entries("layout"):
        is_there = facts.tree.has(entry.name) or any(f"/{entry.name}" in path for path in facts.tree.files)
        if entry.name.endswith("/") and not is_there:
            yield _wrong(entry.line, f"there is no folder {entry.name}")


def _decisions(facts: Facts, readme: Readme) -> list[str]:
    words = set(terms_of(readme.text))
    terms = {decision: set(terms_of(decision)) for decision in facts.decisions}
    untold = [decision for decision, its in terms.items() if len(its & words) < TOLD * len(its)]
    return [f"Missing decision: {shorten(' '.join(decision.split()), 40)}" for decision in untold]


def _license(facts: Facts, readme: Readme) -> list[str]:
    is_told = readme.has_section("license") or re.search("(?i)licen[cs]e", readme.text)
    return [] if is_told else _missing("license", filter(None, [shorten(facts.main.license, 20)]))


_CHECKS: dict[str, Callable[[Facts, Readme], Iterable[str]]] = {
    "header": _header,
    "install": _install,
    "test": _test,
    "scripts": _scripts,
    "tools": _tools,
    "dependencies": _dependencies,
    "layout": _layout,
    "decisions": _decisions,
    "license": _license,
}
