"""The packages and tool versions that a manifest declares, in the same terms for every language."""

import json
import posixpath
import re
import tomllib
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from typing import Any, Literal, NamedTuple

from packaging.requirements import InvalidRequirement, Requirement

from byheart.projects.setup_files import project_in_setup_cfg, project_in_setup_py

# `shared` is what a workspace offers its members, and `runtime` a language or a tool.
Kind = Literal["required", "optional", "development", "indirect", "shared", "runtime"]

_SECTION = re.compile(r"(?i)\w*[-_]?dependencies|dependency-groups|engines|require(?:-dev)?")
# By the keys that lead to a section, joined by slashes. Any other section is for development.
_KINDS: dict[Kind, re.Pattern[str]] = {
    "required": re.compile(r"(?:project/|tool/poetry/|target/.*/)?dependencies|peerDependencies|require"),
    "optional": re.compile(r"optionalDependencies|project/optional-dependencies/(?!dev|test|doc|lint).*"),
    "shared": re.compile("workspace/dependencies"),
    "runtime": re.compile("engines"),
}
_RUNTIME_KEYS = {"requires-python": "python", "rust-version": "rust"}
_REQUIREMENTS_FILE = re.compile(r"(?:.*/)?(?:requirements/[^/]+|[^/]*requirements[^/]*)\.(?:txt|in)")
_GO_MODULE = re.compile(r'(?m)^module\s+"?([^\s"]+)')
_GO_NEED = re.compile(r"(?m)^(?:require[ \t(]*+|[ \t]*+)(?:go (\d\S*)|(\S+)[ \t]+(v\d\S*+)(?!.*=>)(.*))")


class Need(NamedTuple):
    name: str
    version: str = ""  # as the manifest writes it
    kind: Kind = "required"
    alias: str = ""  # what the code calls it, where the manifest renames it


Reader = Callable[[str], Iterable[Need]]


def is_manifest(path: str) -> bool:
    return _reader_of(path) is not None


def needs_in(path: str, text: str) -> list[Need]:
    """Raises ValueError or RecursionError if the text cannot be read, as in the middle of a merge."""
    return list(reader(text)) if (reader := _reader_of(path)) else []


def go_module(text: str) -> str:
    return "".join(_GO_MODULE.findall(text)[:1])


def go_name(module: str) -> str:
    """`chi`, of github.com/go-chi/chi/v5."""
    return re.sub(r"/v\d+$", "", module).rpartition("/")[2]


def versions_agree(one: str, other: str) -> bool:
    """As far as both go: 18 is true of 18.2.0."""
    return all(part == its for part, its in zip(one.split("."), other.split("."), strict=False))


def _reader_of(path: str) -> Reader | None:
    if path.endswith((".txt", ".in")) and _REQUIREMENTS_FILE.fullmatch(path):
        return lambda text: _requirements(text.splitlines(), "required")
    return _READERS.get(posixpath.basename(path))


def _tables(table: Any, above: tuple[str, ...] = ()) -> Iterator[Need]:
    """JSON and TOML manifests all keep theirs under keys such as `devDependencies`."""
    is_listing = bool(above and _SECTION.fullmatch(above[-1]))
    for key, value in table.items() if isinstance(table, dict) else ():
        if isinstance(value, list) and (is_listing or _SECTION.fullmatch(key)):
            yield from _requirements(value, _kind((*above, key)))
        elif is_listing:
            yield _entry(key, value, "runtime" if key == "python" else _kind(above))
        elif key in _RUNTIME_KEYS:
            yield _entry(_RUNTIME_KEYS[key], value, "runtime")
        elif key == "packageManager":
            name, _, version = str(value).partition("@")
            yield Need(name, version, "runtime")
        else:
            yield from _tables(value, (*above, key))


def _kind(keys: tuple[str, ...]) -> Kind:
    return next((kind for kind, place in _KINDS.items() if place.fullmatch("/".join(keys))), "development")


def _entry(key: str, wanted: Any, kind: Kind) -> Need:
    if not isinstance(wanted, dict):
        return Need(key, str(wanted), kind)
    kind = "optional" if kind == "required" and wanted.get("optional") else kind
    name = str(wanted.get("package", key))
    return Need(name, str(wanted.get("version", "")), kind, alias="" if name == key else key)


def _requirements(lines: Iterable[Any], kind: Kind) -> Iterator[Need]:
    for line in lines:
        with suppress(InvalidRequirement):  # an option, a path or a comment
            requirement = Requirement(re.split(r"\s(?:#|\\|--)", str(line))[0].strip())
            bounds = sorted(map(str, requirement.specifier), key=lambda bound: bound[0] in "<!")
            yield Need(requirement.name, ",".join(bounds), kind)


def _go(text: str) -> Iterator[Need]:
    for language, module, version, rest in _GO_NEED.findall(text):
        if language:
            yield Need("go", language, "runtime")
        elif module not in ("require", "retract"):
            yield Need(module, version, "indirect" if "indirect" in rest else "required")


def _matches(pattern: str, kind: Kind = "required") -> Reader:
    return lambda text: (Need(name, version, kind) for name, version in re.findall(pattern, text, re.M))


def _pin(name: str) -> Reader:
    return lambda text: [Need(name, text.strip(), "runtime")]


_GRADLE = _matches(r"""["'][\w.-]+:([\w.-]+):?([\w.-]*)["']""")
_IMAGES = _matches(r"""^[ \t]*+(?:FROM|image:)\s+["']?(?:[\w.-]+/)*([\w.-]+):([\w.-]+)""", "runtime")
_READERS: dict[str, Reader] = {
    **dict.fromkeys(["package.json", "composer.json"], lambda text: _tables(json.loads(text))),
    **dict.fromkeys(["pyproject.toml", "Cargo.toml"], lambda text: _tables(tomllib.loads(text))),
    **dict.fromkeys(["build.gradle", "build.gradle.kts"], _GRADLE),
    **dict.fromkeys(["Dockerfile", "docker-compose.yml", "docker-compose.yaml", "compose.yaml"], _IMAGES),
    **dict.fromkeys([".nvmrc", ".node-version"], _pin("node")),
    ".python-version": _pin("python"),
    ".tool-versions": _matches(r"^(\w[\w-]*) +(\S+)", "runtime"),
    "setup.py": lambda text: _tables({"project": project_in_setup_py(text)}),
    "setup.cfg": lambda text: _tables({"project": project_in_setup_cfg(text)}),
    "go.mod": _go,
    "pom.xml": _matches(
        r"<(?:artifactId>|(?=java\.version))([\w.-]+?)(?:</artifactId>\s*(?:<version>)?|\.version>)([\d.]*)"
    ),
    "Gemfile": _matches(r"""^[ \t]*+gem ["']([\w-]+)["'](?:, ["']([^"']*))?"""),
    "pubspec.yaml": _matches(r"""^  (\w+): ["']?([\^>=]*\d.*)"""),
}
