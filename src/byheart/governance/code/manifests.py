"""A manifest's dependencies and tool versions, as a note would name them."""

import re

from byheart.projects.needs import Need, go_name, needs_in

_LOWEST = re.compile(r"(?<![<\d.=])(?<!< )(?:[>~=]?=)?(\d+(?:\.\d+)*)")
_RUNTIMES = {"nodejs": "node", "golang": "go", "postgresql": "postgres"}


def declared_in(path: str, text: str) -> dict[str, set[str]] | None:
    """Each name with its lowest versions. None if the file cannot be read, as in the middle of a merge."""
    try:
        needs = needs_in(path, text)
    except (ValueError, RecursionError):
        return None
    declared: dict[str, set[str]] = {}
    for need in needs:
        if need.kind != "indirect":
            declared.setdefault(_spoken(path, need), set()).update(_LOWEST.findall(need.version)[:1])
    return declared


def plain_name(name: str) -> str:
    name = name.lower()
    return _RUNTIMES.get(name, name).replace("_", "-").removesuffix(".js")


def _spoken(path: str, need: Need) -> str:
    return plain_name(go_name(need.name) if path.endswith("go.mod") else need.alias or need.name)
