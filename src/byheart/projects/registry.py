"""Projects: a random id, known by aliases, so that it outlives a move or a new remote."""

import hashlib
import os
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from byheart.errors import InvalidInput, NotFound
from byheart.projects.checkout import Checkout, inspect
from byheart.projects.evidence import commits_of, may_be_one, traits_of
from byheart.store.database import Store
from byheart.store.members import shared_projects_at
from byheart.store.records import Record, Table

# A place stands in for a hosted remote: a path by which the user's other devices know the project.
AliasKind = Literal["folder", "remote", "place"]


@dataclass(frozen=True, kw_only=True, slots=True)
class Project(Record):
    name: str

    @property
    def is_saved(self) -> bool:
        return bool(self.version)


@dataclass(frozen=True, kw_only=True, slots=True)
class Alias(Record):
    project_id: str
    kind: AliasKind
    value: str
    birthmark: str | None = None  # these two describe a folder as it was last seen; a place has its traits
    remote: str | None = None


PROJECTS = Table("projects", Project)
ALIASES = Table("project_aliases", Alias)


def project_of(store: Store, checkout: Checkout, *, create: bool) -> Project:
    """The checkout's project. One that is unknown is saved only with `create`: reading leaves no litter."""
    checkout = _without_false_claims(store, checkout)
    shared = shared_projects_at(store, checkout.remote)
    own = _own_project(store, checkout, create=create and not shared)
    if not shared or own.id in shared or not (project := PROJECTS.get(store, shared[0])):
        return own
    if not own.is_saved:
        with store.transaction():
            _record_aliases(store, checkout, project)
    return project


def own_project_of(store: Store, checkout: Checkout, *, create: bool) -> Project:
    """The project that this user's own aliases lead to, whatever teammates have shared."""
    return _own_project(store, _without_false_claims(store, checkout), create=create)


def _own_project(store: Store, checkout: Checkout, *, create: bool) -> Project:
    seen = _alias(store, "folder", checkout.main)
    unchanged = seen and (seen.birthmark, seen.remote) == (checkout.birthmark, checkout.remote)
    if seen and unchanged and (project := PROJECTS.get(store, seen.project_id)):
        return project
    if not create and not PROJECTS.get(store, _recognise(store, checkout) or ""):
        return Project(name=_storable(checkout.main.name))
    with store.transaction():
        project_id = _recognise(store, checkout)
        known = PROJECTS.get(store, project_id) if project_id else None
        project = known or PROJECTS.save(store, Project(name=_storable(checkout.main.name)))
        _record_aliases(store, checkout, project)
    return project


def project_named(store: Store, name: str) -> Project:
    projects = PROJECTS.select(store)
    matches = [each for each in projects if name.casefold() in (each.name.casefold(), each.id)]
    if len(matches) > 1:
        choices = ", ".join(str(folder_of(store, each) or each.id) for each in matches)
        raise InvalidInput(f"project: several projects are named {name!r}. Give one of: {choices}.")
    if not matches:
        known = ", ".join(sorted({each.name for each in projects})[:30]) or "none yet"
        raise NotFound(
            f"project: {name!r} is neither a folder nor a known project ({known}). "
            "Give the project's folder as an absolute path."
        )
    return matches[0]


def label_of(store: Store, project: Project) -> str:
    """Its name or, where another project has that too, its folder: either is accepted as `project`."""
    if len(store.query("SELECT id FROM projects WHERE name = ?", [project.name])) < 2:
        return project.name
    return str(folder_of(store, project) or project.name)


def folder_of(store: Store, project: Project) -> Path | None:
    """A working copy of the project on this machine."""
    aliases = ALIASES.select(store, "WHERE project_id = ? AND kind = 'folder'", [project.id])
    return next((Path(alias.value) for alias in aliases if os.path.isdir(alias.value)), None)


def _without_false_claims(store: Store, checkout: Checkout) -> Checkout:
    """A downloaded `.git` can name any remote. It joins a project by sharing a commit with a copy here."""
    if not (checkout.is_unpacked and (checkout.remote or checkout.cloned_from)):
        return checkout
    seen = _alias(store, "folder", checkout.main)
    if seen and seen.remote == checkout.remote and (checkout.remote or seen.birthmark == checkout.birthmark):
        return checkout
    known = ALIASES.select(
        store, "WHERE project_id = ? AND kind = 'folder'", [_claimed(store, checkout) or ""]
    )
    copies = [there for each in known if (there := _as_it_is_now(each)) and there.main != checkout.main]
    commits = {commit for each in copies for commit in commits_of(each)}
    if commits and commits.isdisjoint(commits_of(checkout)):
        return replace(checkout, remote=None, cloned_from=None)
    return checkout


def _recognise(store: Store, checkout: Checkout) -> str | None:
    seen = _alias(store, "folder", checkout.main)
    if seen and not _is_replaced(seen, checkout):
        return seen.project_id
    return _claimed(store, checkout)


def _claimed(store: Store, checkout: Checkout) -> str | None:
    """The project of a checkout at a new path, by what its `.git` says and by where it lies."""
    folders = ALIASES.select(store, "WHERE kind = 'folder'") if checkout.in_git else []
    if checkout.remote and (alias := _alias(store, "remote", checkout.remote)):
        users = [
            each for each in folders if (each.project_id, each.remote) == (alias.project_id, alias.value)
        ]
        if not users or not all(map(_has_left_its_remote, users)):
            return alias.project_id
    if checkout.cloned_from and (alias := _alias(store, "folder", checkout.cloned_from)):
        return alias.project_id
    if same := next((alias for alias in folders if _is_same_repository(alias, checkout)), None):
        return same.project_id
    # `git init` was run above the one plain folder that holds notes.
    inside = [each for each in folders if checkout.main in Path(each.value).parents]
    if len(inside) == 1 and inside[0].birthmark is None:
        return inside[0].project_id
    return None if checkout.remote else _from_another_device(store, checkout)


def _from_another_device(store: Store, checkout: Checkout) -> str | None:
    """A project that is known by its place alone. Its folders here, or a remote, would be better evidence."""
    place = _alias(store, "place", _place_of(checkout))
    if place is None or ALIASES.select(store, "WHERE project_id = ? AND kind != 'place'", [place.project_id]):
        return None
    return place.project_id if may_be_one(place.birthmark, traits_of(checkout)) else None


def _place_of(checkout: Checkout) -> Path:
    return checkout.cloned_from or checkout.main


def _as_it_is_now(known: Alias) -> Checkout | None:
    """None if the repository that was seen there has gone."""
    there = inspect(Path(known.value)) if os.path.isdir(known.value) else None
    return there if there and known.birthmark in (None, there.birthmark) else None


def _has_left_its_remote(known: Alias) -> bool:
    there = _as_it_is_now(known)
    return there is not None and there.remote != known.remote


def _is_replaced(seen: Alias, checkout: Checkout) -> bool:
    """Another repository now stands where the known one was."""
    return checkout.remote not in (None, seen.remote) and seen.birthmark not in (None, checkout.birthmark)


def _is_same_repository(known: Alias, checkout: Checkout) -> bool:
    """A known folder has moved here, or has gained this checkout's remote since it was last used."""
    if (there := _as_it_is_now(known)) is None:
        return checkout.birthmark is not None and known.birthmark == checkout.birthmark
    if checkout.remote:
        return there.remote == checkout.remote
    return there.cloned_from is not None and there.cloned_from in (checkout.cloned_from, checkout.main)


def _record_aliases(store: Store, checkout: Checkout, project: Project) -> None:
    seen = _alias(store, "folder", checkout.main)
    if seen and seen.remote and seen.remote != checkout.remote and seen.project_id == project.id:
        # The remote that it has left may be a template, whose next clone is another project.
        left = _alias(store, "remote", seen.remote)
        if left and left.project_id == project.id:
            ALIASES.erase(store, left)
    if seen and seen.project_id != project.id:  # what stood here may turn up elsewhere
        former = f"{seen.value} (replaced, {seen.birthmark})"
        ALIASES.save(store, replace(seen, id=_alias_id("folder", former), value=former))
    folder = _new_alias("folder", checkout.main, project)
    ALIASES.save(store, replace(folder, birthmark=checkout.birthmark, remote=checkout.remote))
    holder = _alias(store, "remote", checkout.remote) if checkout.remote else None
    if checkout.remote and (holder is None or (seen is None and holder.project_id != project.id)):
        ALIASES.save(store, _new_alias("remote", checkout.remote, project))
    if not checkout.remote and not _alias(store, "place", _place_of(checkout)):
        place = _new_alias("place", _place_of(checkout), project)
        ALIASES.save(store, replace(place, birthmark=traits_of(checkout)))


def _new_alias(kind: AliasKind, value: str | Path, project: Project) -> Alias:
    return Alias(id=_alias_id(kind, value), project_id=project.id, kind=kind, value=_storable(value))


def _storable(name: str | Path) -> str:
    """A folder's name need not be valid UTF-8."""
    return os.fsencode(name).decode("utf-8", "replace")


def _alias(store: Store, kind: AliasKind, value: str | Path) -> Alias | None:
    return ALIASES.get(store, _alias_id(kind, value))


def _alias_id(kind: AliasKind, value: str | Path) -> str:
    """A digest, since ids appear in the change log and that holds no text."""
    spelling = os.path.normcase(value) if kind != "remote" else value
    return hashlib.blake2b(os.fsencode(f"{kind}:{spelling}"), digest_size=12).hexdigest()
