"""Read what SQL files and config files add to the graph."""

from __future__ import annotations

import json
import posixpath
import re
import tomllib
from collections.abc import Callable
from typing import Any

from byheart.graph.code.facts import PACKAGE, FileFacts, Reference, Scope
from byheart.graph.code.strings import table_references
from byheart.projects.needs import go_module, needs_in

_JSON_EXTRAS = re.compile(r'("(?:\\.|[^"\\])*")|//[^\n]*|/\*.*?\*/|,(?=\s*[}\]])', re.DOTALL)
# As imports spell them.
_SPELLINGS: dict[str, Callable[[str], str]] = {
    **dict.fromkeys(["go.mod", "package.json"], str),
    "Cargo.toml": lambda name: name.replace("-", "_"),
    **dict.fromkeys(["pyproject.toml", "requirements.txt"], lambda name: name.lower().replace("-", "_")),
}


def read_sql(path: str, source: str) -> FileFacts:
    facts = FileFacts("sql", [Scope("module", path, path)])
    for reference in table_references(source, facts.module, 1):
        facts.refer(reference)
    return facts


def read_config(path: str, source: str) -> FileFacts:
    facts = FileFacts("config", [Scope("config", path, path)])
    try:
        _note_names(facts, source)
        if spell := _SPELLINGS.get(posixpath.basename(path)):
            for need in needs_in(path, source):
                if need.kind in ("required", "optional"):
                    name = spell(need.alias or need.name)
                    facts.refer(Reference("depends_on", (PACKAGE, name), facts.module, 0, 0))
    except (ValueError, AttributeError, TypeError, RecursionError):
        # Not the syntax or the shape that a file of this name should have.
        facts.has_errors = True
    return facts


def _note_names(facts: FileFacts, source: str) -> None:
    """The name that a manifest publishes, or the paths by which a tsconfig lets files be imported."""
    folder, name = posixpath.split(facts.module.path)
    if name == "go.mod":
        facts.package = go_module(source)
    elif name == "package.json":
        facts.package = str(json.loads(source).get("name", ""))
    elif name == "Cargo.toml":
        facts.package = _SPELLINGS[name](tomllib.loads(source).get("package", {}).get("name", ""))
    elif name.startswith(("tsconfig", "jsconfig")):
        options = _json(source).get("compilerOptions", {})
        base = posixpath.join(folder, options.get("baseUrl", "."))
        patterns = options.get("paths", {}) | ({"*": ["*"]} if "baseUrl" in options else {})
        facts.path_patterns = {
            pattern: [posixpath.join(base, path) for path in paths] for pattern, paths in patterns.items()
        }


def _json(source: str) -> Any:
    return json.loads(_JSON_EXTRAS.sub(lambda found: found[1] or "", source))
