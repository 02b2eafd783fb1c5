"""The files of a working copy that a README may speak of: none that git ignores, and no link."""

import os
import re
from collections import deque
from pathlib import Path

from byheart.errors import InvalidInput
from byheart.projects.ignoring import Rules, is_ignored, outer_ignore_files, with_rules

MAX_ENTRIES = 20_000
MAX_BYTES = 2_000_000
_FOREIGN = re.compile(r"\..*|node_modules|vendor|third[_-]party|target|venv|__pycache__|.*\.egg-info")
_ASIDE = re.compile(
    r"(?i)(?:^|/)(?:_*(?:tests?|examples?|samples?|fixtures|testdata|docs?|bench\w*|templates?)_*/"
    r"|test_|[^/]*[._](?:test|spec|min|d)\.\w+$)"
)


class Tree:
    def __init__(self, root: Path) -> None:
        self.root = root
        self.files: dict[str, None] = {}  # relative, with forward slashes; the shallowest first
        waiting: deque[tuple[str, Rules]] = deque([("", with_rules((), "", outer_ignore_files(root)))])
        while waiting and len(self.files) + len(waiting) < MAX_ENTRIES:
            folder, rules = waiting.popleft()
            entries = _entries(root / folder)
            own = [each.path for each in entries if each.name == ".gitignore" and not each.is_symlink()]
            rules = with_rules(rules, folder, own)
            for entry in entries:
                is_folder = entry.is_dir(follow_symlinks=False)
                path = f"{folder}{entry.name}{'/' * is_folder}"
                if is_ignored(path, rules):
                    continue
                if is_folder and not _FOREIGN.fullmatch(entry.name):
                    waiting.append((path, rules))
                elif entry.is_file(follow_symlinks=False):
                    self.files[path] = None

    def has(self, path: str) -> bool:
        return os.path.exists(self.root / path)

    def own_files(self, *endings: str) -> list[str]:
        """Without those of tests, examples and documentation."""
        return [path for path in self.files if path.endswith(endings) and not _ASIDE.search(path)]

    def text(self, path: str, errors: str = "strict") -> str:
        """Empty if there is no such file within the project."""
        file = self.root / path
        if not (os.path.isfile(file) and file.resolve().is_relative_to(self.root)):
            return ""
        if file.stat().st_size > MAX_BYTES:
            if errors == "strict":
                raise InvalidInput(f"{path} is over the limit of {MAX_BYTES:,} bytes.")
            return ""
        try:
            return file.read_text(encoding="utf-8-sig", errors=errors)
        except UnicodeDecodeError:
            raise InvalidInput(f"{path} is not UTF-8. Save it as UTF-8.") from None

    def source(self, path: str) -> str:
        """For files that are only searched, where an odd one must not stop the draft."""
        return self.text(path, errors="replace")


def _entries(folder: Path) -> list[os.DirEntry[str]]:
    try:
        with os.scandir(folder) as entries:
            return sorted((each for each in entries if each.name.isprintable()), key=lambda each: each.name)
    except PermissionError:
        return []
