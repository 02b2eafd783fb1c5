"""The kinds of edit that byheart makes to a file. Each can be repeated, and undone among others' changes."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated, Any, Literal

from pydantic import Field

from byheart.install.document import MISSING, Document
from byheart.install.formats import Keys
from byheart.text.markers import END, START

STAMP = "Written by `byheart install`"
_URL_KEYS = {"url", "uri", "httpUrl", "serverUrl"}
# Keys that the user or the client may set otherwise, with no harm.
_USERS_CHOICES = {"type", "enabled", "timeout", "alwaysLoad", "tools", "env_vars"}


@dataclass(frozen=True)
class Entry:
    """Our entry among a client's servers. Settings that the user adds to it are kept."""

    keys: Keys
    value: dict[str, Any]
    stale: tuple[Keys, ...] = ()  # what an earlier install may have put in it, and this one does not
    sealed: tuple[str, ...] = ()  # settings that may hold only what we put there
    kind: Literal["entry"] = "entry"

    @property
    def subject(self) -> object:
        return self.keys

    def apply(self, document: Document) -> None:
        present = document.get(self.keys)
        if not isinstance(present, dict) or present.keys() & _URL_KEYS:
            _replace(document, self.keys, self.value)
            return
        for keys in self.stale:
            document.remove(self.keys + keys)
        for name in self.sealed:
            if present.get(name) and present[name] != self.value.get(name):
                document.remove((*self.keys, name))
        for name, value in self.value.items():
            if isinstance(value, dict):
                for variable, text in value.items():
                    document.put((*self.keys, name, variable), text)
            elif name not in present or name not in _USERS_CHOICES:
                document.put((*self.keys, name), value)

    def undo(self, document: Document, original: Document) -> None:
        if original.get(self.keys) is MISSING:
            _remove_with_empty_parents(document, original, self.keys)
        elif document.get(self.keys) is not MISSING:
            _replace(document, self.keys, original.get(self.keys))


@dataclass(frozen=True)
class Setting:
    """One value that we set. Its former value comes back, unless the user has since chosen another."""

    keys: Keys
    value: str | bool
    overrides: bool = True  # a value that the user has set
    kind: Literal["setting"] = "setting"

    @property
    def subject(self) -> object:
        return self.keys

    def apply(self, document: Document) -> None:
        if self.overrides or document.get(self.keys) is MISSING:
            document.put(self.keys, self.value)

    def undo(self, document: Document, original: Document) -> None:
        if document.get(self.keys) != self.value:
            return
        if original.get(self.keys) is MISSING:
            _remove_with_empty_parents(document, original, self.keys)
        else:
            document.put(self.keys, original.get(self.keys))


@dataclass(frozen=True)
class Default:
    """A top-level setting that the file must have, such as its format's version."""

    name: str
    value: Any
    kind: Literal["default"] = "default"

    @property
    def subject(self) -> object:
        return self.name

    def apply(self, document: Document) -> None:
        if self.name not in document.get():
            document.put((self.name,), self.value)

    def undo(self, document: Document, original: Document) -> None:
        # Whatever the user has added since needs it too.
        if document.get().keys() - original.get().keys() == {self.name}:
            document.remove((self.name,))


@dataclass(frozen=True)
class Item:
    """Our item in a list, known by a string in it that matches `pattern`, however deep."""

    keys: Keys
    value: Any
    pattern: str
    kind: Literal["item"] = "item"

    @property
    def subject(self) -> object:
        return self.keys, self.pattern

    def apply(self, document: Document) -> None:
        if found := self._find(document):
            document.put(found, next(text for _, text in self._matches(self.value, ())))
            return
        items = document.get(self.keys)
        document.put((*self.keys, len(items) if isinstance(items, list) else 0), self.value)

    def undo(self, document: Document, original: Document) -> None:
        if (before := self._find(original)) and (found := self._find(document)):
            document.put(found, original.get(before))
            return
        while found := self._find(document):
            # The user may have put a handler of their own into our group.
            indices = [n for n in range(len(self.keys), len(found)) if isinstance(found[n], int)]
            depth = next((n for n in reversed(indices) if len(document.get(found[:n])) > 1), indices[0])
            _remove_with_empty_parents(document, original, found[: depth + 1])

    def _find(self, document: Document) -> Keys | None:
        items = document.get(self.keys)
        matches = self._matches(items if isinstance(items, list) else [], self.keys)
        return next((keys for keys, _ in matches), None)

    def _matches(self, value: Any, keys: Keys) -> Iterator[tuple[Keys, str]]:
        if isinstance(value, str) and re.search(self.pattern, value):
            yield keys, value
        elif isinstance(value, dict | list):
            for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
                yield from self._matches(inner, (*keys, key))


@dataclass(frozen=True)
class Block:
    """Our passage of a Markdown file, between markers."""

    text: str
    heading: str = ""  # the front matter that a new file starts with
    kind: Literal["block"] = "block"

    @property
    def subject(self) -> object:
        return self.kind

    def apply(self, document: Document) -> None:
        block = f"{START}\n{self.text.strip()}\n{END}\n"
        if span := _block_span(document.text):
            document.text = document.text[: span.start] + block + document.text[span.stop :]
        elif text := document.text:
            document.text = text + ("\n" if text.endswith("\n") else "\n\n") + block
        else:
            document.text = self.heading + block

    def undo(self, document: Document, original: Document) -> None:
        if span := _block_span(document.text):
            earlier = _block_span(original.text)
            before, after = document.text[: span.start], document.text[span.stop :]
            if earlier:
                document.text = before + original.text[earlier] + after
            elif before == self.heading and not after.strip():
                document.text = ""
            else:
                document.text = (before[:-1] if before.endswith("\n\n") else before) + after


@dataclass(frozen=True)
class Line:
    """Our line in a list of patterns."""

    text: str
    kind: Literal["line"] = "line"

    @property
    def subject(self) -> object:
        return self.text

    def apply(self, document: Document) -> None:
        if self.text not in document.text.splitlines():
            gap = "\n" if document.text and not document.text.endswith("\n") else ""
            document.text += f"{gap}{self.text}\n"

    def undo(self, document: Document, original: Document) -> None:
        if self.text not in original.text.splitlines():
            lines = document.text.splitlines(keepends=True)
            document.text = "".join(line for line in lines if line.rstrip("\r\n") != self.text)


@dataclass(frozen=True)
class WholeFile:
    """A file that is all ours, and says so with STAMP."""

    text: str
    executable: bool = False
    kind: Literal["file"] = "file"

    @property
    def subject(self) -> object:
        return self.kind

    def apply(self, document: Document) -> None:
        if document.text.strip() and STAMP not in document.text:
            raise ValueError("it holds something of yours, and byheart needs the whole file")
        document.text = self.text

    def undo(self, document: Document, original: Document) -> None:
        if STAMP in document.text:
            document.text = original.text


Edit = Annotated[Entry | Setting | Default | Item | Block | Line | WholeFile, Field(discriminator="kind")]


def without_block(text: str) -> str:
    return re.sub(f"{START}.*{END}", "", text, flags=re.DOTALL)


def _block_span(text: str) -> slice | None:
    markers = list(re.finditer(rf"^[ \t]*({START}|{END})[ \t\r]*(?:\n|\Z)", text, re.MULTILINE))
    if not markers:
        return None
    if [marker[1] for marker in markers] != [START, END]:
        raise ValueError(f"it should have one line {START} and, after it, one line {END}")
    return slice(markers[0].start(), markers[1].end())


def _replace(document: Document, keys: Keys, value: Any) -> None:
    document.remove(keys)
    document.put(keys, value)


def _remove_with_empty_parents(document: Document, original: Document, keys: Keys) -> None:
    if document.get(keys) is MISSING:
        return
    while len(keys) > 1 and len(document.get(keys[:-1])) == 1 and original.get(keys[:-1]) is MISSING:
        keys = keys[:-1]
    document.remove(keys)
