"""The key, as a person copies it, and the sealing of files with libsodium's XChaCha20-Poly1305."""

import base64
import re
import zlib

from nacl.bindings import sodium_pad, sodium_unpad
from nacl.encoding import RawEncoder
from nacl.exceptions import CryptoError
from nacl.hash import blake2b
from nacl.secret import Aead
from nacl.utils import random

from byheart.errors import InvalidInput

PREFIX = "byheart-key-"
CHECK_BYTES = 3
PADDED_TO = 1024
_WRITTEN = re.compile(rf"{PREFIX}([a-z2-7]{{56}})")


class BrokenSeal(Exception):
    """The bytes are not what was sealed under this name with this key."""


class Key:
    def __init__(self, secret: bytes) -> None:
        self._secret = secret
        self._box = Aead(self._derived(b"seal", Aead.KEY_SIZE))
        self.id = self._derived(b"name", 16).hex()[:16]

    @classmethod
    def new(cls) -> "Key":
        return cls(random(Aead.KEY_SIZE))

    @classmethod
    def parse(cls, text: str) -> "Key":
        written = "".join(text.split()).strip("\"'`").lower()
        if match := _WRITTEN.fullmatch(written):
            key = cls(base64.b32decode(match[1].upper())[:-CHECK_BYTES])
            if key.text == written:
                return key
        raise InvalidInput(
            f"key: this is not a sync key, or it has a typing mistake. A key is `{PREFIX}` and 56 letters "
            "and digits, as `byheart sync init` printed it."
        )

    @property
    def text(self) -> str:
        checked = self._secret + self._derived(b"check", 16)[:CHECK_BYTES]
        return PREFIX + base64.b32encode(checked).decode().lower()

    def seal(self, name: str, plain: bytes) -> bytes:
        """The name is authenticated too, so a file cannot stand in for another."""
        return bytes(self._box.encrypt(sodium_pad(zlib.compress(plain), PADDED_TO), name.encode()))

    def unseal(self, name: str, sealed: bytes) -> bytes:
        try:
            return zlib.decompress(sodium_unpad(self._box.decrypt(sealed, name.encode()), PADDED_TO))
        except (CryptoError, ValueError) as error:  # the latter if it is shorter than its own tag
            raise BrokenSeal from error

    def _derived(self, purpose: bytes, size: int) -> bytes:
        return blake2b(purpose, size, key=self._secret, person=b"byheart-sync", encoder=RawEncoder)
