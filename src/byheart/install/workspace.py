"""The project being set up, and what git would share of it."""

import re
import subprocess
from functools import cached_property
from pathlib import Path

from byheart.install.machine import Machine
from byheart.projects.checkout import inspect


class Workspace:
    def __init__(self, root: Path, machine: Machine) -> None:
        self.root = root
        self._machine = machine

    def is_shared(self, path: Path) -> bool:
        """Whether the file may reach other people, so that it must hold nothing of this machine."""
        path = path.resolve()
        if not path.is_relative_to(self.root):
            return False
        if self.exclude_file is None:
            return (self.root / ".git").exists()  # a repository that git cannot tell us about
        if self._tracks(path):
            return True
        # The user's own new file is probably meant for the next commit.
        awaits_commit = path.exists() and self._git("check-ignore", str(path)) is None
        return awaits_commit and self._machine.which("byheart") is not None

    def may_be_foreign(self, path: Path) -> bool:
        """Whether it may have come with the project. Only in a clone can git tell it from the user's own."""
        if not path.is_relative_to(self.root):
            return False
        checkout = inspect(self.root)
        is_clone = self.exclude_file and checkout and not checkout.is_unpacked
        return not is_clone or self._tracks(path) or self._tracks(path.resolve())

    def is_planted(self, path: Path) -> bool:
        """Whether a link that came with the repository leads this path out of it, or into git's own files."""
        real = path.resolve()
        if real.is_relative_to(self.root) and not real.is_relative_to(self.root / ".git"):
            return False
        links = (p for p in (path, *path.parents) if p.is_relative_to(self.root) and p.is_symlink())
        return any(map(self.may_be_foreign, links))

    @cached_property
    def exclude_file(self) -> Path | None:
        """The list of ignored files that stays with this clone."""
        found = self._git("rev-parse", "--git-path", "info/exclude")
        checkout = inspect(self.root)
        is_forged = (self.root / ".git").exists() and not (checkout and checkout.in_git)
        return self.root / found if found and not is_forged else None

    def exclude_pattern(self, path: Path) -> str:
        name = f"/{self._prefix}{path.resolve().relative_to(self.root).as_posix()}"
        return re.sub(r"[\\*?\[]", r"\\\g<0>", name)

    @cached_property
    def _prefix(self) -> str:
        return self._git("rev-parse", "--show-prefix") or ""

    def _tracks(self, path: Path) -> bool:
        return bool(self._git("--literal-pathspecs", "ls-files", "--", str(path)))

    def _git(self, *arguments: str) -> str | None:
        """What git prints, or None if it fails or is not installed."""
        git = self._machine.which("git")
        if git is None or not Path(git).is_absolute():  # Windows looks in the working directory first
            return None
        done = subprocess.run(
            [git, "-c", "core.fsmonitor=false", *arguments],
            cwd=self.root,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="surrogateescape",
        )
        return done.stdout.rstrip("\n") if done.returncode == 0 else None
