"""Starting, joining, re-keying and leaving."""

import re
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from byheart.core.call import Call
from byheart.errors import InvalidInput, Unavailable
from byheart.sync import holdings, journal
from byheart.sync.keys import PREFIX, Key
from byheart.sync.settings import S3, Link, link_file, read_link, write_link
from byheart.sync.syncer import Round, Syncer
from byheart.sync.vault import Unreadable, Vault, is_marker

INIT_REQUEST = "init_request"
_BUCKET = re.compile(r"s3://[a-z0-9][\w.-]*(/[\w.=+ /-]*)?", re.IGNORECASE)


def init(call: Call, place: str, bucket: dict[str, str | None]) -> str:
    syncer, home = call.app.service(Syncer), call.app.settings.home
    with syncer.turn:
        if present := read_link(home):
            if call.key and call.store.meta(INIT_REQUEST) == call.key:  # sent again, after a crash
                return _key_after_a_round(call, present)
            raise InvalidInput(
                f"This device already syncs with {present.place}. `byheart sync rotate` makes a new key; "
                "to use another place, run `byheart sync leave` first."
            )
        link = _link_to(call, place, Key.new(), bucket)
        _require_credentials(link)
        if not link.is_bucket:
            Path(link.place).mkdir(parents=True, exist_ok=True)
        vault = Vault(link)
        if any(map(is_marker, vault.remote.stamps())):
            raise InvalidInput(
                f"place: {link.place} is in use by byheart already. Run `byheart sync join` with its key, "
                "or choose another place."
            )
        call.store.set_meta(INIT_REQUEST, call.key)
        vault.mark()
        _adopt(call, link)
        return _key_after_a_round(call, link)


def _key_after_a_round(call: Call, link: Link) -> str:
    with suppress(Unavailable):  # the key must be shown whatever happens; the round is tried again
        call.app.service(Syncer).run(call)
    return link.key


def join(call: Call, place: str, key: str, bucket: dict[str, str | None]) -> Round:
    syncer = call.app.service(Syncer)
    with syncer.turn:
        present = read_link(call.app.settings.home)
        if not (key := key.strip() or (present.key if present else "")):
            raise InvalidInput("key: give the key that `byheart sync init` printed, on standard input.")
        link = _link_to(call, place, Key.parse(key), bucket)
        if present and present.place == link.place:
            has_credentials = "access_key_id" in link.bucket
            link = replace(link, bucket=link.bucket if has_credentials else present.bucket)
        _require_credentials(link)
        Vault(link).listing()
        _adopt(call, replace(link, retired=present.retired) if present and present.key == link.key else link)
        return syncer.run(call)


def rotate(call: Call) -> str:
    """Seal every file again under a new key. The old files go only once the new key is saved."""
    syncer = call.app.service(Syncer)
    with syncer.turn:
        if problems := syncer.run(call).problems:
            raise Unavailable(f"The key was not rotated, since not everything can be read: {problems[0]}")
        old = syncer.vault()
        new = Vault(replace(old.link, key=Key.new().text, retired=[*old.link.retired, old.key.id]))
        # Retired while it is a draft, so that a rotation which fails is cleared away.
        write_link(call.app.settings.home, replace(old.link, retired=[*old.link.retired, new.key.id]))
        names = list(holdings.known_files(call.store))
        for done, name in enumerate(names):
            call.progress("Sealing", done, len(names))
            with suppress(Unreadable):  # what it held is sent again
                if entries := old.read(name):
                    journal.append(call.store, new, "snapshot", entries)
        new.mark()
        write_link(call.app.settings.home, new.link)
        return _key_after_a_round(call, new.link)


def leave(call: Call) -> None:
    """The revisions stay, so that joining again merges cleanly."""
    syncer = call.app.service(Syncer)
    with syncer.turn:
        link_file(call.app.settings.home).unlink(missing_ok=True)
        syncer.problems, syncer.synced_at = [], None


def _adopt(call: Call, link: Link) -> None:
    journal.take_new_name(call.store)
    write_link(call.app.settings.home, link)
    call.app.service(Syncer).start()


def _link_to(call: Call, place: str, key: Key, bucket: dict[str, str | None]) -> Link:
    call.store.require_file("Sync")
    place = place.strip()
    if PREFIX in place.lower():
        raise InvalidInput("place: this holds a key. Give the place alone, and the key on standard input.")
    if not place or ("://" in place and not _BUCKET.fullmatch(place)):
        raise InvalidInput(
            "place: give a folder, or a bucket as s3://BUCKET/PREFIX with no credentials in it."
        )
    if "://" not in place:
        folder = call.path(Path(place), "place").resolve()
        if folder.is_file():
            raise InvalidInput(f"place: {folder} is a file. Give a folder.")
        return Link(place=str(folder), key=key.text)
    given = {name: value.strip() for name, value in bucket.items() if value and value.strip()}
    _check_bucket(given)
    return Link(place=S3 + place[len(S3) :].rstrip("/"), key=key.text, bucket=given)


def _check_bucket(given: dict[str, str]) -> None:
    for name, value in given.items():
        if not re.fullmatch(r"[\w-]+" if name == "region" else r"[!-~]+", value, re.ASCII):
            raise InvalidInput(f"{name}: it holds a space or another character that cannot be part of it.")
    if "endpoint" in given and not re.fullmatch(r"https?://[\w.:\[\]-]+(/[\w./-]*)?", given["endpoint"]):
        raise InvalidInput("endpoint: give an address such as https://s3.example.com, without credentials.")


def _require_credentials(link: Link) -> None:
    if link.is_bucket and not link.bucket.keys() >= {"access_key_id", "secret_access_key"}:
        raise InvalidInput(
            f"{link.place} needs credentials. Set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, and "
            "AWS_ENDPOINT_URL if it is not on Amazon, and run the command again."
        )
