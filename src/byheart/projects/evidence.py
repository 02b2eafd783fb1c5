"""Whether two folders hold the same work, where a path or a remote alone must not decide."""

import hashlib
import os
import re
from contextlib import suppress
from itertools import islice
from pathlib import Path

from byheart.projects.checkout import MARKERS, Checkout, read_small

MOST_TRAITS = 24  # of each kind
MOST_REFS = 200
_COMMIT = re.compile(r"\b(?!0{40})[0-9a-f]{40,64}\b")
_USUAL_NAMES = frozenset(
    """readme license changelog makefile dockerfile src lib bin app main index test tests docs scripts
    data build dist target public node_modules venv __pycache__ requirements setup tsconfig package-lock
    uv yarn""".split()  # noqa: SIM905
) | {each.partition(".")[0].lower() for each in MARKERS}


def commits_of(checkout: Checkout) -> list[str]:
    """Those that its logs and branches name, earliest first. A link could borrow another repository's."""
    if (folder := checkout.git_folder) is None:
        return []
    refs = (path for name in ("logs/refs", "refs") for path in _files_under(folder / name))
    files = [folder / "logs" / "HEAD", folder / "packed-refs", *islice(refs, MOST_REFS)]
    own = (each for each in files if Path(os.path.realpath(each)).is_relative_to(folder))
    return list(dict.fromkeys(commit for each in own for commit in _COMMIT.findall(read_small(each))))


def traits_of(checkout: Checkout) -> str | None:
    """Digests of its first commits and of the telling names in it. A clone is known by its source instead."""
    names: list[str] = []
    with suppress(OSError):
        names = sorted(each for each in os.listdir(checkout.main) if _is_telling(each))
    traits = [] if checkout.cloned_from else [*commits_of(checkout)[:MOST_TRAITS], *names[:MOST_TRAITS]]
    return " ".join(hashlib.blake2b(os.fsencode(each), digest_size=5).hexdigest() for each in traits) or None


def may_be_one(traits: str | None, others: str | None) -> bool:
    """Unless each has traits, and they share none."""
    return not (traits and others and set(traits.split()).isdisjoint(others.split()))


def _is_telling(name: str) -> bool:
    return not name.startswith(".") and name.partition(".")[0].lower() not in _USUAL_NAMES


def _files_under(folder: Path) -> list[Path]:
    walked = () if folder.is_symlink() else islice(os.walk(folder), MOST_REFS)
    return [Path(parent, name) for parent, _, names in walked for name in names]
