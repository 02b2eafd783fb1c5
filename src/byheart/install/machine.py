"""The user's system: where the table's paths lead on it, and which clients it has."""

import os
import re
import shutil
import sys
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from byheart.install.client import XDG, Candidates, Client

_INNERMOST_VARIABLE = re.compile(r"\$\{(\w+)(?::-([^{}]*))?\}")
_UNSET = "\0"


@dataclass(frozen=True)
class Machine:
    home: Path = field(default_factory=Path.home)
    environ: Mapping[str, str] = field(default_factory=lambda: os.environ)
    platform: str = sys.platform

    @property
    def windows(self) -> bool:
        return self.platform == "win32"

    def which(self, program: str) -> str | None:
        """Never from the working directory, which Windows tries first and a stranger may have filled."""
        folders = filter(os.path.isabs, self.environ.get("PATH", "").split(os.pathsep))
        endings = ["", *self.environ.get("PATHEXT", "").split(";")] if self.windows else [""]
        paths = (os.path.join(folder, program + ending) for folder in folders for ending in endings)
        return (
            shutil.which(program)
            if os.path.isabs(program)
            else next(filter(None, map(shutil.which, paths)), None)
        )

    def has(self, client: Client) -> bool:
        traces = filter(None, map(self.expand, client.traces))
        return any(map(self.which, client.programs)) or any(map(os.path.exists, traces))

    def expand(self, template: str) -> Path | None:
        """The path, or None if it needs a variable that is not set."""
        while match := _INNERMOST_VARIABLE.search(template):
            value = self._variable(match[1]) or match[2] or ("" if match[1] == "DOT" else _UNSET)
            # Braces in a value are hidden until the end, so that they are not read as syntax.
            value = value.replace("{", "\1").replace("}", "\2")
            template = template[: match.start()] + value + template[match.end() :]
        text = template.replace("\1", "{").replace("\2", "}")
        if _UNSET in text:
            return None
        return self.home / text[2:] if text.startswith("~") else Path(text)

    def choose(self, candidates: Candidates, base: Path, coming: Collection[Path] = ()) -> Path | None:
        """The file that the client reads, or will read once the `coming` files are there."""
        paths = [(text[0], base / path) for text in candidates if (path := self.expand(text.lstrip("+?")))]
        for _, path in paths:
            if os.path.isfile(path) or path in coming:
                return path
        new = [(mark, path) for mark, path in paths if mark != "?"]
        new.sort(
            key=lambda c: (any(map(os.path.isfile, c[1].parents)), c[0] != "+", not c[1].parent.is_dir())
        )
        return new[0][1] if new else None

    def shorten(self, path: Path) -> str:
        """For showing: from the current folder, or from home."""
        if (
            path.is_relative_to(Path.cwd())
            and not self.home.is_relative_to(Path.cwd())
            and path != Path.cwd()
        ):
            return str(path.relative_to(Path.cwd()))
        return str(Path("~") / path.relative_to(self.home)) if path.is_relative_to(self.home) else str(path)

    def _variable(self, name: str) -> str | None:
        if name == "APP":
            by_platform = {
                "darwin": "~/Library/Application Support",
                "win32": "${APPDATA:-~/AppData/Roaming}",
            }
            return str(self.expand(by_platform.get(self.platform, XDG)))
        if name == "DOT":
            return "" if self.windows else "."
        if name.endswith("APPDATA") and not self.windows:
            return None
        return self.environ.get(name)
