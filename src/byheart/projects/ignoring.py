"""Which files of a working copy git ignores, told without running git."""

import os
import re
from contextlib import suppress
from pathlib import Path
from typing import Any

from pathspec import GitIgnoreSpec

MAX_CHARACTERS = 1_000_000
# The ignore files in force, outermost first, each with the folder that its patterns are relative to.
Rules = tuple[tuple[str, GitIgnoreSpec], ...]


def outer_ignore_files(root: Path) -> list[str]:
    """The user's and the clone's own, which hold at the root before its .gitignore."""
    settings = os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config"
    return [os.path.join(settings, "git", "ignore"), os.path.join(root, ".git", "info", "exclude")]


def with_rules(inherited: Rules, folder: str, files: list[str]) -> Rules:
    """`folder` is relative to the root, and ends in a slash unless it is empty."""
    patterns: list[Any] = []
    for path in filter(os.path.isfile, files):
        with open(path, encoding="utf-8-sig", errors="replace") as file:
            for line in file.read(MAX_CHARACTERS).splitlines():
                with suppress(ValueError, re.error):  # git also passes over a pattern that it cannot read
                    patterns += GitIgnoreSpec.from_lines([line]).patterns
    return (*inherited, (folder, GitIgnoreSpec(patterns))) if patterns else inherited


def is_ignored(path: str, rules: Rules) -> bool:
    for folder, spec in reversed(rules):
        verdict = spec.check_file(path[len(folder) :]).include
        if verdict is not None:
            return verdict
    return False
