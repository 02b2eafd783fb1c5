"""What setup.py and setup.cfg state, as the `[project]` table of a pyproject.toml. Neither is ever run."""

import ast
import configparser
import warnings
from contextlib import suppress
from typing import Any


def parse_python(source: str) -> ast.Module:
    """Raises ValueError if this Python cannot read it."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(source)
    except (SyntaxError, RecursionError, MemoryError) as error:
        raise ValueError(str(error)) from None


def project_in_setup_py(source: str) -> dict[str, Any]:
    """The arguments of `setup` that are constants, names of constants, or sums that start with one."""
    nodes = list(ast.walk(parse_python(source)))
    assigned = {ast.unparse(node.targets[0]): node.value for node in nodes if isinstance(node, ast.Assign)}
    stated: dict[str, Any] = {}
    for call in nodes:
        if isinstance(call, ast.Call) and ast.unparse(call.func) in ("setup", "setuptools.setup"):
            for keyword in call.keywords:
                value = keyword.value
                while isinstance(value, ast.BinOp) and keyword.arg == "install_requires":
                    value = value.left
                with suppress(ValueError, TypeError):
                    stated[str(keyword.arg)] = ast.literal_eval(assigned.get(ast.unparse(value), value))
    return _as_project(stated)


def project_in_setup_cfg(text: str) -> dict[str, Any]:
    config = configparser.ConfigParser(interpolation=None)
    try:
        config.read_string(text, "setup.cfg")
    except configparser.Error as error:
        raise ValueError(str(error)) from None
    stated = {
        key: value
        for name in ("metadata", "options")
        if name in config
        for key, value in config[name].items()
        if not value.startswith(("attr:", "file:"))
    }
    scripts = config.get("options.entry_points", "console_scripts", fallback="").splitlines()
    required = stated.get("install_requires", "").splitlines()
    return _as_project({**stated, "install_requires": required, "entry_points": {"console_scripts": scripts}})


def _as_project(stated: dict[str, Any]) -> dict[str, Any]:
    points, extras = (
        each if isinstance(each := stated.get(name), dict) else {}
        for name in ("entry_points", "extras_require")
    )
    scripts = [each.partition("=") for each in _texts(points.get("console_scripts"))]
    extras = {"test": stated.get("tests_require"), **extras}
    project = {
        **{key: stated.get(key) for key in ("name", "version", "description", "license")},
        "requires-python": stated.get("python_requires"),
        "dependencies": _texts(stated.get("install_requires")),
        "optional-dependencies": {str(name): _texts(group) for name, group in extras.items() if group},
        "scripts": {name.strip(): target.strip() for name, _, target in scripts if target},
    }
    return {key: value for key, value in project.items() if value}


def _texts(listed: Any) -> list[str]:
    """setuptools takes a list, or a text with one on each line."""
    if isinstance(listed, str):
        return listed.splitlines()
    return list(map(str, listed)) if isinstance(listed, list | tuple) else []
