"""Finding a project's packages, and reading those of Node, Rust and Go."""

import json
import posixpath
import re
import tomllib
from collections.abc import Callable
from dataclasses import asdict
from typing import Any

from pydantic import TypeAdapter, ValidationError

from byheart.errors import InvalidInput
from byheart.projects.needs import Need, go_module, go_name, needs_in
from byheart.work.readme.package import Package, first_sentence
from byheart.work.readme.python import read_python
from byheart.work.readme.tree import Tree

Reader = Callable[[Tree, str], Package]
MAX_PACKAGES = 200
_PACKAGE = TypeAdapter(Package)
_LOCKS = {"pnpm-lock.yaml": "pnpm", "yarn.lock": "yarn", "bun.lock": "bun", "bun.lockb": "bun"}
_LIFECYCLE = re.compile("prepare|prepublishOnly|install|(?:pre|post)(?:install|publish|pack|version)")
_GO_DOC = re.compile(r"(?m)^(?://|/\*)?[ \t]*((?:Package|Command) \w+ (?:.+\n?){1,6})")


def read_node(tree: Tree, folder: str) -> Package:
    manifest = json.loads(tree.text(f"{folder}package.json"))
    locked = next((name for lock, name in _LOCKS.items() if tree.has(folder + lock) or tree.has(lock)), "npm")
    manager = manifest.get("packageManager", "").partition("@")[0] or locked
    scripts = {
        name: body for name, body in manifest.get("scripts", {}).items() if "no test specified" not in body
    }
    programs = manifest.get("bin", {})
    name, licence = manifest.get("name", ""), manifest.get("license", "")
    return Package(
        language="Node.js",
        folder=folder,
        name=name,
        version=manifest.get("version", ""),
        description=manifest.get("description") or "",
        license=licence.get("type", "") if isinstance(licence, dict) else licence,
        runtime=dict(manifest.get("engines", {})).get("node", ""),
        install=[f"{manager} install"],
        test=["bun run test" if manager == "bun" else f"{manager} test"] * ("test" in scripts),
        scripts=({name.rpartition("/")[2]: programs} if isinstance(programs, str) else programs)
        | {f"{manager} run {name}": body for name, body in scripts.items() if not _LIFECYCLE.fullmatch(name)},
        declared=_declared(tree, f"{folder}package.json"),
    )


def read_rust(tree: Tree, folder: str) -> Package:
    manifest = tomllib.loads(tree.text(f"{folder}Cargo.toml"))
    workspace = tomllib.loads(tree.text("Cargo.toml")).get("workspace", {})
    inherited = workspace.get("package", {})
    own = {key: each for key, each in manifest.get("package", {}).items() if not isinstance(each, dict)}
    about = {key: each for key, each in inherited.items() if not own or key in manifest["package"]} | own
    programs = {each["name"]: each.get("path", "") for each in manifest.get("bin", [])}
    if "name" in about and tree.has(f"{folder}src/main.rs") and not programs:
        programs[about["name"]] = "src/main.rs"
    for path in tree.files:
        if match := re.fullmatch(r"src/bin/([\w-]+)(?:/main)?\.rs", path.removeprefix(folder)):
            programs.setdefault(match[1], match[0])
    everything = " --workspace" * ("workspace" in manifest)
    return Package(
        language="Rust",
        folder=folder,
        name=about.get("name", ""),
        version=about.get("version", ""),
        description=about.get("description", ""),
        license=about.get("license", ""),
        runtime=f">={about['rust-version']}" if "rust-version" in about else "",
        install=[
            "cargo install --path ." if _has_plain_program(manifest, programs) else "cargo build --release"
        ],
        test=[f"cargo test{everything}"],
        scripts={f"cargo run --bin {name}": path for name, path in programs.items()},
        declared=_crates(tree, folder, is_package=bool(own)),
    )


def _has_plain_program(manifest: dict[str, Any], programs: dict[str, str]) -> bool:
    """A library's helper programs are no reason to install it."""
    return manifest.get("package", {}).get("name") in programs or "src/main.rs" in programs.values()


def _crates(tree: Tree, folder: str, *, is_package: bool) -> list[Need]:
    """A member takes its versions from the workspace. A bare workspace needs all that it offers."""
    shared = {each.name: each.version for each in _declared(tree, "Cargo.toml") if each.kind == "shared"}
    return [
        each._replace(
            version=each.version or shared.get(each.name, ""),
            kind="required" if each.kind == "shared" and not is_package else each.kind,
        )
        for each in _declared(tree, f"{folder}Cargo.toml")
    ]


def _declared(tree: Tree, path: str) -> list[Need]:
    return needs_in(path, tree.text(path))


def read_go(tree: Tree, folder: str) -> Package:
    if not (module := go_module(tree.text(f"{folder}go.mod"))):
        raise ValueError("it has no module line")
    declared = _declared(tree, f"{folder}go.mod")
    sources = [path.removeprefix(folder) for path in tree.own_files(".go") if path.startswith(folder)]
    entries = [path for path in sources if re.fullmatch(r"(?:cmd/(?:[^/]+/)?)?[^/]+", path)]
    mains = {
        posixpath.dirname(path): path
        for path in entries
        if re.search(r"(?ms)^package main\b.*^func main\(", text := tree.source(folder + path))
        and "build ignore" not in text
    }
    is_published = "." in module.partition("/")[0]
    library = f"go get {module}" if is_published else "go build ./..."
    return Package(
        language="Go",
        folder=folder,
        name=go_name(module),
        description=go_summary(tree, folder),
        runtime="".join(f">={each.version}" for each in declared if each.kind == "runtime"),
        install=[f"go install ./{each}".rstrip("/") for each in mains] or [library],
        test=["go test ./..."],
        scripts={f"go run ./{each}".rstrip("/"): path for each, path in mains.items()},
        declared=declared,
    )


def go_summary(tree: Tree, folder: str) -> str:
    own = [path for path in tree.files if re.fullmatch(rf"{re.escape(folder)}[^/]+(?<!_test)\.go", path)]
    for path in sorted(own, key=lambda path: not path.endswith("doc.go"))[:50]:
        if match := _GO_DOC.search(tree.source(path).partition("\npackage ")[0]):
            return first_sentence(re.sub(r"(?m)^\s*//|\*/", "", match[1]))
    return ""


_READERS: dict[str, Reader] = {
    **dict.fromkeys(["pyproject.toml", "setup.py", "setup.cfg", "requirements.txt"], read_python),
    "Cargo.toml": read_rust,
    "go.mod": read_go,
    "package.json": read_node,
}


def read_packages(tree: Tree) -> tuple[list[Package], list[str]]:
    """Those of the root first, then those up to two folders down; and why any of these cannot be read."""
    found: dict[tuple[str, Reader], list[str]] = {}
    for path in tree.own_files(*_READERS):
        name = posixpath.basename(path)
        if name in _READERS and path.count("/") <= 2:
            found.setdefault((path.removesuffix(name), _READERS[name]), []).append(path)
    packages, problems = [], []
    for (folder, read), paths in list(found.items())[:MAX_PACKAGES]:
        try:
            packages.append(_checked(read, tree, folder, " or ".join(paths)))
        except InvalidInput as error:
            if not folder:
                raise
            problems.append(str(error))
    named = [each for each in packages if each.name or each.dependencies or each.scripts or not each.folder]
    named.sort(key=lambda each: (each.folder.count("/"), not each.version, not each.description))
    return named, problems


def _checked(read: Reader, tree: Tree, folder: str, files: str) -> Package:
    try:
        return _PACKAGE.validate_python(asdict(read(tree, folder)))
    except (ValidationError, TypeError, AttributeError, KeyError):
        raise InvalidInput(f"{files} has a field of the wrong kind. Correct it.") from None
    except (ValueError, RecursionError) as error:
        raise InvalidInput(f"{files} cannot be read: {error}. Correct it.") from None
