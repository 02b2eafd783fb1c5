"""Edits TOML in place. Whole tables come and go as lines, since tomlkit moves comments and tables."""

import re
import tomllib
from typing import Any

import tomlkit

from byheart.install.formats import Keys, nested

_HEADER = re.compile(r"^[ \t]*\[.*\][ \t]*(?:#.*)?\r?$", re.MULTILINE)
_STATEMENT = re.compile(r"^[ \t]*+[^#\s].*\n?", re.MULTILINE)


def load(text: str) -> Any:
    return tomllib.loads(text)


def put(text: str, keys: Keys, value: Any) -> str:
    if isinstance(value, dict):
        gap = "" if not text else "\n" if text.endswith("\n") else "\n\n"
        appended = text + gap + tomlkit.dumps(nested(keys, value))
        if _parsed(appended) is not None:
            return appended
        value = _inline(value)
    document = tomlkit.parse(text)
    _parent(document, keys)[keys[-1]] = value
    return document.as_string()


def remove(text: str, keys: Keys) -> str:
    text = _without_tables(text, keys)
    if not _holds(load(text), keys):
        return text
    document = tomlkit.parse(text)
    del _parent(document, keys)[keys[-1]]
    return document.as_string()


def _without_tables(text: str, keys: Keys) -> str:
    headers = [
        (match.start(), table) for match in _HEADER.finditer(text) if (table := _parsed(match[0].strip()))
    ]
    end = len(text)
    for start, table in reversed(headers):
        if _holds(table, keys):
            # The comments after its last statement belong to the next table.
            stop = max(each.end() for each in _STATEMENT.finditer(text, start, end))
            start -= text.endswith("\n\n", 0, start)
            text = text[:start] + text[stop:]
        end = start
    return text


def _parsed(text: str) -> dict[str, Any] | None:
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError:
        return None


def _holds(data: Any, keys: Keys) -> bool:
    return not keys or (isinstance(data, dict) and keys[0] in data and _holds(data[keys[0]], keys[1:]))


def _parent(document: Any, keys: Keys) -> Any:
    for key in keys[:-1]:
        document = document[key]
    return document


def _inline(mapping: dict[str, Any]) -> Any:
    table = tomlkit.inline_table()
    table.update(
        {key: _inline(value) if isinstance(value, dict) else value for key, value in mapping.items()}
    )
    return table
