"""What a folder's own files say about its project. No program is run, so a repository cannot run one."""

import os
import re
import stat
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

# Outside git, the nearest folder that holds one of these is the project.
MARKERS = (
    *(".hg", ".svn", ".jj", "AGENTS.md", "CLAUDE.md"),
    *("pyproject.toml", "package.json", "Cargo.toml", "go.mod", "pom.xml"),
)
_REMOTE = re.compile(
    r'^[ \t]*\[remote\s+"([^"\n]+)"\][^\[]*?^[ \t]*url\s*=\s*"?([^"\r\n]{1,2000})',
    re.MULTILINE | re.IGNORECASE,
)
# The host must be the one that git contacts, which in `a.example:x@b.example/c` or `https://a#@b/c` is `a`.
_URL = re.compile(
    r"[a-z+]+://(?:[^/?#\\\[\]]*@)?([^/:?#@\\]{2,})(?::\d+(?=/))?[:/]+([^?#]+).*", re.IGNORECASE
)
_SSH_ADDRESS = re.compile(r"(?:[^/:]*@)?([^/:\\]{2,})(?::\d+(?=/))?[:/]+(.+)")
_WORKTREE = re.compile(r'^[ \t]*worktree ?= ?"?([^"\r\n]+)', re.MULTILINE)
CLOCK_SLACK_SECONDS = 5


@dataclass(frozen=True)
class Checkout:
    root: Path  # this working copy
    main: Path  # the same for every worktree of a repository
    in_git: bool = False
    remote: str | None = None  # "host/owner/name"
    cloned_from: Path | None = None  # a remote that is a folder
    birthmark: str | None = None  # set by `git init` or `git clone`, and kept by a move
    git_folder: Path | None = None
    is_unpacked: bool = False  # `.git` came from elsewhere, so anyone may have written what it says


def inspect(folder: Path) -> Checkout | None:
    """None where there is no project: the home folder and all that is above it."""
    real, lineage = _lineage(str(folder), _identity(folder), os.path.expanduser("~"))
    for root in lineage:
        if git_folder := _common_git_folder(root):
            stamps = (_stamp(os.path.join(git_folder, name)) for name in ("config", "description"))
            return _repository(root, git_folder, *stamps)
    if real not in lineage:
        return None
    return _plain_folder(tuple((each, _stamp(each)) for each in lineage))


@lru_cache(maxsize=256)
def _plain_folder(stamped_lineage: tuple[tuple[str, str | None], ...]) -> Checkout:
    """A folder's stamp changes when a file is added to it."""
    folders = [Path(folder) for folder, _ in stamped_lineage]
    root = next(
        (each for each in folders if any(os.path.exists(each / name) for name in MARKERS)), folders[0]
    )
    return Checkout(root, root)


def _identity(folder: Path) -> int | None:
    try:
        return os.stat(folder).st_ino
    except OSError:
        return None


# Every call is placed anew. What the caches remember is keyed by what would change it.
@lru_cache(maxsize=256)
def _lineage(folder: str, _identity: int | None, home: str) -> tuple[str, list[str]]:
    """The folder's real path, and that with its parents, short of the root and of home."""
    real, real_home = Path(os.path.realpath(folder)), Path(os.path.realpath(home))
    below = [
        each for each in (real, *real.parents) if each.parent != each and not real_home.is_relative_to(each)
    ]
    return str(real), [str(each) for each in below]


@lru_cache(maxsize=256)
def _repository(root: str, git_folder: str, _config_stamp: str | None, birthmark: str | None) -> Checkout:
    main, url = _owner_of(git_folder), _remote_url(Path(git_folder, "config"))
    is_folder = url.startswith(("file://", ".")) or os.path.isabs(url)
    return Checkout(
        Path(root),
        main,
        in_git=True,
        remote=None if is_folder else normalise_remote(url),
        cloned_from=_owner_of(os.path.realpath(main / url.removeprefix("file://"))) if is_folder else None,
        birthmark=birthmark,
        git_folder=Path(os.path.realpath(git_folder)),
        is_unpacked=_is_unpacked(git_folder),
    )


def _owner_of(git_folder: str) -> Path:
    """The working copy that holds it, unless the repository is bare or a submodule."""
    path = Path(git_folder)
    return path.parent if path.name == ".git" else path


def _common_git_folder(root: str) -> str | None:
    """None also where `.git` only points at a repository that does not know this folder."""
    entry = os.path.join(root, ".git")
    if os.path.isdir(entry):
        return None if os.path.islink(entry) and _is_anothers(os.path.realpath(entry), root) else entry
    if not (pointer := read_small(entry).partition("gitdir:")[2].strip()):
        return None
    private = Path(os.path.realpath(os.path.join(root, pointer)))
    if not os.path.isfile(private / "HEAD"):
        return None
    if not os.path.isfile(private / "commondir"):
        return None if _is_anothers(str(private), root) else str(private)
    # A worktree. After a move, git still names the place that it has left.
    named = os.path.join(private, read_small(private / "gitdir").strip())
    is_known = private.parent.name == "worktrees" and _is_here_or_gone(named, entry)
    return str(private.parent.parent) if is_known else None


def _is_anothers(git_folder: str, root: str) -> bool:
    """Whether it is the `.git` of another working copy, or belongs to a submodule elsewhere."""
    stated = _WORKTREE.search(read_small(os.path.join(git_folder, "config")))
    owner = stated[1] if stated else ".." if os.path.basename(git_folder) == ".git" else root
    return not _is_here_or_gone(os.path.join(git_folder, owner), root)


def _is_here_or_gone(path: str, here: str) -> bool:
    return not os.path.exists(path) or os.path.samefile(path, here)


def _is_unpacked(git_folder: str) -> bool:
    """An archive or a copy keeps its files' old times. What git wrote here bears the time it was made."""
    for name in ("config", "description"):
        with suppress(OSError):
            status = os.lstat(os.path.join(git_folder, name))
            if stat.S_ISLNK(status.st_mode) or abs(status.st_ctime - status.st_mtime) > CLOCK_SLACK_SECONDS:
                return True
    return False


def normalise_remote(url: str) -> str | None:
    """One spelling for the SSH and HTTPS addresses of a repository, without credentials."""
    if not (match := (_URL if "://" in url else _SSH_ADDRESS).fullmatch(url.strip())):
        return None
    return f"{match[1]}/{match[2].rstrip('/').removesuffix('.git')}".lower()


def _remote_url(config: Path) -> str:
    """Of `origin`, or of the only remote. Any other may be a template that unrelated projects share."""
    urls: dict[str, str] = dict(_REMOTE.findall(read_small(config)))
    only = next(iter(urls.values())) if len(urls) == 1 and not urls.keys() & {"upstream", "template"} else ""
    return urls.get("origin", only).strip()


def _stamp(path: str) -> str | None:
    try:
        status = os.stat(path)
    except OSError:
        return None
    return f"{status.st_mtime_ns}-{status.st_size}"


def read_small(path: str | Path) -> str:
    if not os.path.isfile(path):
        return ""
    with open(path, encoding="utf-8", errors="surrogateescape") as file:
        return file.read(2**20)
