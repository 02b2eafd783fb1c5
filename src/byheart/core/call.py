"""Who is calling an operation, and from where."""

import getpass
import os
import time
from collections.abc import Callable
from dataclasses import dataclass
from datetime import timedelta, timezone, tzinfo
from functools import cache, cached_property
from pathlib import Path

from byheart.core.app import App
from byheart.errors import InvalidInput
from byheart.projects.checkout import Checkout, inspect
from byheart.projects.registry import (
    PROJECTS,
    Project,
    folder_of,
    label_of,
    own_project_of,
    project_named,
    project_of,
)
from byheart.store.database import Store

Progress = Callable[[str, int, int], None]
Addition = Callable[[], dict[str, object]]


@dataclass(frozen=True)
class Caller:
    folder: str | None = None  # the working directory, where it means something
    project: str | None = None  # a folder or a known name; overrides `folder`
    application: str | None = None
    agent: str | None = None
    user: str | None = None
    conversation: str | None = None
    utc_offset: int | None = None
    interactive: bool = False  # a person at a terminal


def no_progress(label: str, done: int, total: int) -> None:
    pass


class Call:
    """The first argument of every operation."""

    def __init__(
        self,
        app: App,
        caller: Caller,
        progress: Progress = no_progress,
        *,
        names_project: bool = False,
        key: str | None = None,
    ) -> None:
        self.key = key  # the same when the request is sent again
        self.names_project = names_project  # in its own arguments, not by where the caller is
        self.app = app
        self.caller = caller
        self.progress = progress
        self._labels: dict[str, str | None] = {}
        self.additions: list[Addition] = []

    def add_to_reply(self, addition: Addition) -> None:
        """Advice that is worked out after the commit, so as to hold no lock. A repeated reply lacks it."""
        self.additions.append(addition)

    @property
    def store(self) -> Store:
        return self.app.store

    @property
    def agent(self) -> str | None:
        return self.caller.agent or self.caller.application

    @property
    def user(self) -> str:
        return self.caller.user or self.store.member or login_name()

    @cached_property
    def zone(self) -> tzinfo | None:
        """The caller's time zone. None is this machine's own, with its summer time."""
        offset = self.caller.utc_offset
        return (
            None if offset in (None, time.localtime().tm_gmtoff) else timezone(timedelta(seconds=offset or 0))
        )

    @cached_property
    def project(self) -> Project | None:
        """The caller's project, to read from. One that holds nothing yet may not be saved."""
        if isinstance(self._place, Checkout):
            return project_of(self.store, self._place, create=False)
        return self._place

    @cached_property
    def earlier_project(self) -> Project | None:
        """What the caller kept for this repository before a teammate shared theirs. It stays private."""
        if not (self.store.member and isinstance(self._place, Checkout) and self.project):
            return None
        own = own_project_of(self.store, self._place, create=False)
        return own if own.is_saved and own.id != self.project.id else None

    @property
    def project_ids(self) -> list[str]:
        """Of the projects whose notes belong here."""
        return [each.id for each in (self.project, self.earlier_project) if each]

    def project_label(self, project_id: str) -> str | None:
        if project_id not in self._labels:
            project = PROJECTS.get(self.store, project_id)
            self._labels[project_id] = label_of(self.store, project) if project else None
        return self._labels[project_id]

    def project_to_write(self) -> Project | None:
        if isinstance(self._place, Checkout) and not (self.project and self.project.is_saved):
            self.project = project_of(self.store, self._place, create=True)
        return self.project

    @cached_property
    def root(self) -> Path | None:
        """The top folder of the caller's working copy."""
        if isinstance(self._place, Project):
            return folder_of(self.store, self._place)
        return self._place.root if self._place else None

    def path(self, given: Path, argument: str) -> Path:
        """A path as the caller means it: the daemon has another working directory."""
        expanded = Path(os.path.expanduser(given))
        if expanded.is_absolute():
            return expanded
        if self.caller.folder is None:
            raise InvalidInput(f"{argument}: {given} is a relative path. Give an absolute one.")
        return Path(self.caller.folder, expanded)

    @cached_property
    def _place(self) -> Checkout | Project | None:
        named, folder = self.caller.project, self.caller.folder
        if not named:
            return inspect(Path(folder)) if folder else None
        path = os.path.join(folder or "", os.path.expanduser(named))
        is_folder = os.path.isabs(path) and os.path.isdir(path)
        is_bare_name = named == Path(named).name and named not in ("..", "~")
        if is_folder and not is_bare_name:
            return inspect(Path(path))
        if folder and (here := inspect(Path(folder))) and named in (here.root.name, here.main.name):
            return here
        try:
            return project_named(self.store, named)
        except InvalidInput:
            if not is_folder:
                raise
            return inspect(Path(path))


@cache
def login_name() -> str:
    try:
        return getpass.getuser()
    except (OSError, KeyError, ImportError):  # an account with no name, as in some containers
        return "owner"
