"""The folder or bucket, through obstore: list, read, write and delete."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from obstore.exceptions import BaseError, PermissionDeniedError, UnauthenticatedError
from obstore.store import LocalStore, S3Store

from byheart.errors import Unavailable
from byheart.sync.settings import S3, Link

if TYPE_CHECKING:
    from obstore import ObjectMeta
    from obstore.store import S3Credential

ROOT = "byheart-sync"
CREDENTIALS = ("access_key_id", "secret_access_key", "session_token")
# Alibaba, Tencent and Huawei refuse a bucket that is named in the path.
BUCKET_IN_HOST = (".aliyuncs.com", ".myqcloud.com", ".myhuaweicloud.com")


class Remote:
    def __init__(self, link: Link) -> None:
        self._link = link
        if not link.is_bucket and not os.path.isdir(link.place):
            raise Unavailable(f"The sync folder {link.place} is not there. Mount it, or put it back.")
        with self._explained():
            self._store = _bucket(link) if link.is_bucket else LocalStore(link.place)

    def stamps(self) -> dict[str, str]:
        """Every file, with a text that changes when the file does."""
        with self._explained():
            listed = self._store.list(ROOT).collect()
        return {each["path"].removeprefix(f"{ROOT}/"): self._stamp(each) for each in listed}

    def read(self, name: str) -> bytes | None:
        """None if another device has deleted it meanwhile."""
        with self._explained(), suppress(FileNotFoundError):
            return bytes(self._store.get(f"{ROOT}/{name}").bytes())
        return None

    def write(self, name: str, content: bytes) -> str:
        """It appears whole or not at all. Returns its stamp."""
        with self._explained():
            self._store.put(f"{ROOT}/{name}", content, use_multipart=False)
            with suppress(FileNotFoundError):
                return self._stamp(self._store.head(f"{ROOT}/{name}"))
        return ""

    def delete(self, name: str) -> None:
        with self._explained(), suppress(FileNotFoundError):
            self._store.delete(f"{ROOT}/{name}")

    def _stamp(self, file: "ObjectMeta") -> str:
        # A folder's tags hold inode numbers, which network shares do not keep.
        mark = (file["e_tag"] or "").strip('"') if self._link.is_bucket else file["last_modified"].timestamp()
        return f"{file['size']} {mark}"

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (BaseError, OSError, ValueError) as error:
            raise Unavailable(self._explanation(error)) from None

    def _explanation(self, error: Exception) -> str:
        cause = " ".join(str(error).partition("Debug source")[0].split())
        # A server's refusal may quote the credentials.
        for secret in filter(None, map(self._link.bucket.get, CREDENTIALS)):
            cause = cause.replace(secret, "…")
        if not self._link.is_bucket:
            cure = "Check that it is mounted and writable, and has free space."
        elif isinstance(error, PermissionDeniedError | UnauthenticatedError) or "403 Forbidden" in cause:
            cure = "It refuses the credentials: set new ones in the AWS_ variables, and join or init again."
        else:
            cure = "Check the network, the endpoint and region, and that the bucket exists."
        return f"{self._link.place} cannot be used. {cure} ({cause[:400]})"


def _bucket(link: Link) -> S3Store:
    """Everything is explicit, so the daemon's environment and a cloud's metadata service play no part."""
    # obstore reads these whatever it is given, and some outrank its arguments.
    for variable in [each for each in os.environ if each.startswith("AWS_")]:
        os.environ.pop(variable, None)
    name, _, prefix = link.place.removeprefix(S3).partition("/")
    region = link.bucket.get("region", "us-east-1")
    amazon = f"https://s3.{region}.amazonaws.com" + (".cn" if region.startswith("cn-") else "")
    endpoint = urlsplit(link.bucket.get("endpoint", amazon))
    if by_host := endpoint.netloc.endswith(BUCKET_IN_HOST):
        endpoint = endpoint._replace(netloc=f"{name}.{endpoint.netloc.removeprefix(f'{name}.')}")

    def credentials() -> "S3Credential":
        return {
            "access_key_id": link.bucket["access_key_id"],
            "secret_access_key": link.bucket["secret_access_key"],
            "token": link.bucket.get("session_token"),
            "expires_at": None,
        }

    return S3Store(
        name,
        prefix=prefix or None,
        region=region,
        endpoint=endpoint.geturl(),
        virtual_hosted_style_request=by_host,
        credential_provider=credentials,
        client_options={"allow_http": True, "connect_timeout": "5s", "timeout": "120s"},
        retry_config={"max_retries": 2, "retry_timeout": timedelta(seconds=15)},
    )
