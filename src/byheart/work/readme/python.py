"""Python's manifests: pyproject.toml, setup.cfg, setup.py and requirements.txt. None is ever run."""

import ast
import re
import tomllib
from contextlib import suppress
from typing import Any

from byheart.projects.needs import Need, needs_in
from byheart.projects.setup_files import parse_python, project_in_setup_cfg, project_in_setup_py
from byheart.work.readme.package import Package
from byheart.work.readme.tree import Tree

_VERSION = re.compile(r"""(?m)^(?:__version__|VERSION)\b[^=\n]*=\s*["'](\d[^"']*)["']""")
_VERSION_FILES = ("__init__.py", "__version__.py", "_version.py", "version.py", "__about__.py")


def read_python(tree: Tree, folder: str) -> Package:
    manifest = tomllib.loads(tree.text(f"{folder}pyproject.toml"))
    tools = manifest.get("tool", {})
    poetry = tools.get("poetry", {})
    project = (
        project_in_setup_cfg(tree.text(f"{folder}setup.cfg"))
        | project_in_setup_py(_setup_py(tree, folder))
        | _from_poetry(poetry)
        | manifest.get("project", {})
    )
    licence = project.get("license", "")
    package = Package(
        language="Python",
        folder=folder,
        name=project.get("name", ""),
        description=project.get("description", ""),
        license=licence.get("text", "") if isinstance(licence, dict) else licence,
        runtime=project.get("requires-python", ""),
        scripts=project.get("scripts", {}) | project.get("gui-scripts", {}),
        declared=_declared(tree, folder),
    )
    package.version = str(project.get("version") or _version_in_source(tree, package, tools))
    package.install, prefix = _installer(tree, package, is_poetry=bool(poetry))
    package.test = [prefix + each for each in _test_command(tree, package, tools)]
    return package


def parse_source(source: str) -> ast.Module:
    """Empty if this Python cannot read it."""
    with suppress(ValueError):
        return parse_python(source)
    return ast.Module([], [])


def _setup_py(tree: Tree, folder: str) -> str:
    """One for Python 2 says nothing, and is no fault."""
    source = tree.source(f"{folder}setup.py")
    return source if parse_source(source).body else ""


def _declared(tree: Tree, folder: str) -> list[Need]:
    """The first file that requires anything says what is required. Later ones often only pin that."""
    names = ("pyproject.toml", "setup.py", "setup.cfg", "requirements.txt", "requirements-dev.txt")
    declared: list[Need] = []
    for name in names:
        needs = needs_in(name, _setup_py(tree, folder) if name == "setup.py" else tree.source(folder + name))
        is_aside = name == names[-1] or any(each.kind == "required" for each in declared)
        declared += [each._replace(kind="development") for each in needs] if is_aside else needs
    return declared


def _from_poetry(poetry: dict[str, Any]) -> dict[str, Any]:
    same = {
        key: poetry[key] for key in ("name", "version", "description", "license", "scripts") if key in poetry
    }
    python = poetry.get("dependencies", {}).get("python")
    return same | ({"requires-python": python} if python else {})


def _version_in_source(tree: Tree, package: Package, tools: dict[str, Any]) -> str:
    module = package.name.lower().replace("-", "_")
    paths = [tools.get("hatch", {}).get("version", {}).get("path", "")]
    paths += [f"{base}{module}/{name}" for base in ("src/", "") for name in _VERSION_FILES if module]
    matches = (_VERSION.search(tree.source(package.folder + path)) for path in paths)
    return next((match[1] for match in matches if match), "")


def _installer(tree: Tree, package: Package, *, is_poetry: bool) -> tuple[list[str], str]:
    """The commands that install it, and the prefix that runs a program in its environment."""
    if tree.has(f"{package.folder}uv.lock"):
        return ["uv sync"], "uv run "
    if is_poetry or tree.has(f"{package.folder}poetry.lock"):
        return ["poetry install"], "poetry run "
    if tree.has(f"{package.folder}pdm.lock"):
        return ["pdm install"], "pdm run "
    if package.name or tree.has(f"{package.folder}setup.py"):
        return ["pip install ."], ""
    return ["pip install -r requirements.txt"] * tree.has(f"{package.folder}requirements.txt"), ""


def _test_command(tree: Tree, package: Package, tools: dict[str, Any]) -> list[str]:
    own = [path for path in tree.files if path.startswith(package.folder)]
    tests = [path for path in own if re.search(r"(?:^|/)(?:test_\w*|\w*_test|tests?)\.py$", path)]
    is_configured = "pytest" in tools or any(path.endswith(("conftest.py", "pytest.ini")) for path in own)
    if is_configured or "pytest" in package.needs():
        return ["pytest"]
    if tree.has(f"{package.folder}manage.py"):
        return ["python manage.py test"] if tests else []
    if tests and "import unittest" in tree.source(tests[0]):
        start = tests[0].removeprefix(package.folder).rpartition("/")[0]
        return ["python -m unittest discover" + f" -s {start}" * bool(start)]
    return ["pytest"] if tests else []
