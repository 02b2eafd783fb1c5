"""Fetches a model's published files from the hub, resuming and checking each."""

import hashlib
import os
import re
from collections.abc import Callable
from dataclasses import dataclass
from http import HTTPStatus
from pathlib import Path

import httpx2
from huggingface_hub import constants, get_hf_file_metadata, get_session, hf_hub_url
from huggingface_hub.errors import OfflineModeIsEnabled

from byheart.embedding.catalog import Model
from byheart.errors import Unavailable

_HUB = "https://huggingface.co"
_PATIENCE_SECONDS = 10
_FRUITLESS_TRIES = 3
_GIT_HASH_LENGTH = 40


@dataclass(frozen=True)
class _Remote:
    name: str
    url: str
    size: int
    checksum: str


def download(model: Model, folder: Path, report: Callable[[int, int], None]) -> None:
    """Fills `folder` with the model's files, keeping what an earlier try left there."""
    constants.HF_HUB_DISABLE_TELEMETRY = True
    folder.mkdir(parents=True, exist_ok=True)
    try:
        get_session()
    except ValueError as error:  # such as the socks:// that GNOME sets
        raise _failure(model, f"{error}; a proxy's address starts with http:// or socks5://") from error
    try:
        remotes = [_look_up(model, name) for name in model.files]
        total = sum(remote.size for remote in remotes)
        for remote in remotes:
            _fetch(model, remote, folder / remote.name, lambda: report(_bytes_in(folder), total))
    except OfflineModeIsEnabled as error:
        raise _failure(model, "HF_HUB_OFFLINE is set") from error
    except (httpx2.HTTPError, httpx2.InvalidURL) as error:
        response = getattr(error, "response", None)
        cause = f"it answered {response.status_code}" if response else str(error) or type(error).__name__
        raise _failure(model, cause) from error


def _endpoint() -> str:
    return (os.environ.get("HF_ENDPOINT") or _HUB).rstrip("/")


def _token() -> str | bool:
    """The models are public, so a token goes only to a mirror: the hub refuses one that has expired."""
    return (_endpoint() != _HUB and os.environ.get("HF_TOKEN")) or False


def _failure(model: Model, cause: str) -> Unavailable:
    without_password = re.sub(r"//[^/]*@", "//", _endpoint())
    return Unavailable(
        f"Could not download {model.name} from {without_password}: {cause}. Check the connection and run "
        "`byheart model pull`, set HF_ENDPOINT to a mirror, or copy the model to a local folder and run "
        "`byheart model switch FOLDER`."
    )


def _look_up(model: Model, name: str) -> _Remote:
    url = hf_hub_url(model.repo, name, revision=model.revision, endpoint=_endpoint())
    stated = get_hf_file_metadata(url, token=_token(), timeout=_PATIENCE_SECONDS, endpoint=_endpoint())
    checksum = model.checksums.get(name) or stated.etag
    if not checksum or not stated.size:
        raise _failure(model, f"it states no size or checksum for {name}")
    return _Remote(name, url, stated.size, checksum)


def _fetch(model: Model, remote: _Remote, path: Path, advanced: Callable[[], None]) -> None:
    path.touch()
    resumed = path.stat().st_size > 0
    _complete(remote, path, advanced)
    if _matches(path, remote.checksum):
        return
    path.unlink()
    if not resumed:
        raise _failure(model, f"{remote.name} does not match its checksum")
    _fetch(model, remote, path, advanced)


def _complete(remote: _Remote, path: Path, advanced: Callable[[], None]) -> None:
    """Carries on through dropped connections for as long as they bring something new."""
    furthest, fruitless = path.stat().st_size, 0
    advanced()
    while path.stat().st_size < remote.size:
        try:
            _append(remote, path, advanced)
        except httpx2.TransportError:
            fruitless = 0 if path.stat().st_size > furthest else fruitless + 1
            furthest = max(furthest, path.stat().st_size)
            if fruitless == _FRUITLESS_TRIES:
                raise
        else:
            return


def _append(remote: _Remote, path: Path, advanced: Callable[[], None]) -> None:
    headers = {"Accept-Encoding": "identity"}
    if token := _token():
        headers["Authorization"] = f"Bearer {token}"
    if held := path.stat().st_size:
        headers["Range"] = f"bytes={held}-"
    with get_session().stream("GET", remote.url, headers=headers, timeout=_PATIENCE_SECONDS) as response:
        response.raise_for_status()
        with path.open("ab" if response.status_code == HTTPStatus.PARTIAL_CONTENT else "wb") as file:
            for block in response.iter_bytes():
                file.write(block)
                advanced()
    advanced()


def _bytes_in(folder: Path) -> int:
    return sum(path.stat().st_size for path in folder.iterdir())


def _matches(path: Path, checksum: str) -> bool:
    """The hub states SHA-256 for large files, and Git's own hash for small ones."""
    if len(checksum) == _GIT_HASH_LENGTH:
        digest = hashlib.sha1(b"blob %d\0" % path.stat().st_size)
    else:
        digest = hashlib.sha256()
    with path.open("rb") as file:
        return hashlib.file_digest(file, lambda: digest).hexdigest() == checksum
