"""Everything that a README can truly say about a project."""

import ast
import re
import shlex
from functools import cached_property
from pathlib import Path

from byheart.projects.needs import Need
from byheart.text.size import CUT
from byheart.work.readme.manifests import go_summary, read_packages
from byheart.work.readme.package import Package, first_sentence
from byheart.work.readme.python import parse_source
from byheart.work.readme.tools import find_tools
from byheart.work.readme.tree import Tree

MAX_FOLDERS = 40
FILES_NAMED = 5
_CONTAINERS = ("src", "packages", "crates", "apps", "cmd", "internal", "pkg", "services")
_MAKE_TARGET = re.compile(r"(?m)^([A-Za-z][\w-]*)[ \t]*::?(?![:=])(?:[^\n#]*##[ \t]*(.*))?")


class Facts:
    def __init__(self, root: Path, decisions: list[str]) -> None:
        self.tree = Tree(root)
        self.decisions = decisions
        self.packages, self.problems = read_packages(self.tree)
        at_root = [each for each in self.packages if not each.folder]
        self.main = at_root[0] if at_root else Package(language="", folder="")
        self.name = self.main.name or root.name
        # The root's commands cover the members of its workspace.
        covered = {each.language for each in at_root}
        self.built_apart = at_root + [each for each in self.packages if each.language not in covered]

    @cached_property
    def tools(self) -> dict[str, str]:
        return find_tools(self.tree)

    @cached_property
    def make_targets(self) -> dict[str, str]:
        return dict(_MAKE_TARGET.findall(self.tree.source("Makefile")))

    @property
    def install(self) -> list[str]:
        return [_within(package, each) for package in self.built_apart for each in package.install]

    @property
    def test(self) -> list[str]:
        commands = [_within(package, each) for package in self.built_apart for each in package.test]
        return commands or ["make test"] * ("test" in self.make_targets)

    @property
    def scripts(self) -> dict[str, str]:
        own = {_within(each, name): body for each in self.built_apart for name, body in each.scripts.items()}
        return own | {f"make {target}": remark for target, remark in self.make_targets.items()}

    @property
    def dependencies(self) -> list[Need]:
        own = {each.name for each in self.packages}
        found: dict[str, Need] = {}
        for each in (each for package in self.packages for each in package.dependencies):
            if each.name not in own:
                found.setdefault(each.name, each)
        return list(found.values())

    def layout(self) -> list[tuple[str, str]]:
        """Each main folder, and what it says of itself."""
        paths = [path.split("/")[:-1] for path in self.tree.files]
        top = {f"{parts[0]}/" for parts in paths if parts}
        inner = {f"{parts[0]}/{parts[1]}/" for parts in paths if parts[1:] and parts[0] in _CONTAINERS}
        shown = [*sorted(top), *sorted(inner)][:MAX_FOLDERS]
        return [(folder, self._summary(folder)) for folder in sorted(shown)]

    def _summary(self, folder: str) -> str:
        stated = next((each.description for each in self.packages if each.folder == folder), "")
        docstring = ast.get_docstring(parse_source(self.tree.source(f"{folder}__init__.py"))) or ""
        # An underlined title is no summary.
        docstring = re.sub(r"\A.*\n[~=-]{3,}\n", "", docstring)
        module = self.tree.source(f"{folder}mod.rs") or self.tree.source(f"{folder}lib.rs")
        comment = "\n".join(re.findall(r"(?m)^//![ #>]*+(?!\[!)(.*)", module))
        said = first_sentence(stated or docstring or comment) or go_summary(self.tree, folder)
        return said or self._file_names(folder)

    def _file_names(self, folder: str) -> str:
        inside = (path.removeprefix(folder) for path in self.tree.files if path.startswith(folder))
        names = [name for name in inside if "/" not in name and not name.startswith((".", "__"))]
        return ", ".join(names[:FILES_NAMED] + [CUT] * (len(names) > FILES_NAMED))


def _within(package: Package, command: str) -> str:
    return f"(cd {shlex.quote(package.folder[:-1])} && {command})" if package.folder else command
