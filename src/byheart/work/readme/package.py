"""What a manifest says, in the same terms for every language."""

import re
from dataclasses import dataclass, field

from byheart.projects.needs import Need


@dataclass(kw_only=True)
class Package:
    language: str
    folder: str  # empty for the root, else it ends in a slash
    name: str = ""
    version: str = ""
    description: str = ""
    license: str = ""
    runtime: str = ""  # the versions of the language that it needs
    install: list[str] = field(default_factory=list)
    test: list[str] = field(default_factory=list)
    scripts: dict[str, str] = field(default_factory=dict)  # what to type, and what that runs
    declared: list[Need] = field(default_factory=list)

    @property
    def dependencies(self) -> list[Need]:
        """Those that its users get."""
        return [each for kind in ("required", "optional") for each in self.declared if each.kind == kind]

    def needs(self) -> set[str]:
        return {spelling(each.name) for each in self.declared}


def spelling(name: str) -> str:
    """Registries take a hyphen and an underscore as one, in any letter case."""
    return name.lower().replace("_", "-")


def first_sentence(text: str) -> str:
    paragraph = " ".join(re.split(r"\n\s*\n", text.strip())[0].split())
    return re.split(r"(?<=[.!?])(?<!e\.g\.)(?<!i\.e\.)\s+(?=[A-Z])|(?<=。)", paragraph)[0]
