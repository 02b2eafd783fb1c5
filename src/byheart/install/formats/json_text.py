"""Edits JSON, JSONC and JSON5 in place."""

import json
import math
import re
from functools import lru_cache
from typing import Any, NamedTuple

from byheart.install.formats import Keys, indented, line_end, line_start, nested

_BLANK = re.compile(r"(?:\s+|//[^\r\n]*|/\*.*?\*/)*+", re.DOTALL)
_STRING = re.compile(r""""(?:[^"\\\n]|\\\r?.)*+"|'(?:[^'\\\n]|\\\r?.)*+'""", re.DOTALL)
_ESCAPE = re.compile(r"\\(u[0-9a-fA-F]{4}|x[0-9a-fA-F]{2}|\r?.)", re.DOTALL)
_ESCAPED = dict(zip("bfnrtv0", "\b\f\n\r\t\v\0", strict=True)) | {"\n": "", "\r\n": ""}
_NAME = re.compile(r"[\w$]+")
_NUMBER = re.compile(r"[+-]?(?:0[xX][0-9a-fA-F]+|(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?|Infinity|NaN)")
_MARGIN = re.compile(r"[ \t]*")
_STRICT = json.JSONDecoder()


class _Entry(NamedTuple):
    key: str | int
    value: Any
    start: int
    value_start: int
    end: int
    comma: int | None


class _Container(NamedTuple):
    opening: int
    closing: int
    entries: list[_Entry]

    def find(self, key: str | int) -> _Entry | None:
        return next((entry for entry in reversed(self.entries) if entry.key == key), None)


def load(text: str) -> Any:
    start = _skip(text, 0)
    if start == len(text):
        return {}
    value, end = _value(text, start)
    if _skip(text, end) < len(text):
        raise _expected("the end of the file", text, _skip(text, end))
    return value


def put(text: str, keys: Keys, value: Any) -> str:
    if _skip(text, 0) == len(text):
        comments = text.rstrip() + "\n" if text.strip() else ""
        return comments + _render(nested(keys, value), "  ", "") + "\n"
    parent = _parent(text, keys)
    unit = _indent_unit(text)
    if entry := parent.find(keys[-1]):
        on_own_line = _starts_line(text, entry.start)
        rendered = _render(value, unit if on_own_line else None, _margin(text, entry.start))
        return text[: entry.value_start] + rendered + text[entry.end :]
    label = "" if isinstance(keys[-1], int) else _render(keys[-1], None, "") + ": "
    return _append(text, parent, label, value, unit)


def remove(text: str, keys: Keys) -> str:
    parent = _parent(text, keys)
    entry = parent.find(keys[-1])
    assert entry is not None
    head, tail = text[: entry.start], text[entry.end :]
    if entry.comma is not None:
        tail = text[entry.end : entry.comma] + text[entry.comma + 1 :]
    elif len(parent.entries) > 1 and (comma := parent.entries[-2].comma) is not None:
        head = head[:comma] + head[comma + 1 :]
    if not _starts_line(text, entry.start):
        head = head.rstrip(" ")
    elif not tail[: line_end(tail, 0)].strip():
        head, tail = head[: line_start(head, len(head))], tail[line_end(tail, 0) :]
    if len(parent.entries) == 1 and len(head.rstrip()) == parent.opening + 1 and tail.lstrip()[0] in "]}":
        return head.rstrip() + tail.lstrip()
    return head + tail


def _append(text: str, parent: _Container, label: str, value: Any, unit: str) -> str:
    last = parent.entries[-1] if parent.entries else None
    if last and not any(_starts_line(text, entry.start) for entry in parent.entries):
        return f"{text[: last.end]}, {label}{_render(value, None, '')}{text[last.end :]}"
    outer = _margin(text, parent.opening)
    margin = _margin(text, last.start) if last else outer + unit
    head = text[: parent.closing].rstrip()
    gap = text[len(head) : parent.closing]
    new = f"\n{margin}{label}{_render(value, unit, margin)}"
    if last is None:
        gap = gap if "\n" in gap else "\n" + outer
    elif last.comma is None:
        head = f"{head[: last.end]},{head[last.end :]}"
    else:
        new += ","
    rest_of_line = gap[: max(gap.find("\n"), 0)]
    return head + rest_of_line + new + gap[len(rest_of_line) :] + text[parent.closing :]


def _render(value: Any, unit: str | None, margin: str) -> str:
    return indented(json.dumps(value, indent=unit, ensure_ascii=False), margin)


def _indent_unit(text: str) -> str:
    first = re.search(r"^[ \t]+(?=[^\s*])", text, re.MULTILINE)
    return first[0] if first else "  "


def _margin(text: str, position: int) -> str:
    start = line_start(text, position)
    return text[start : _end_of(_MARGIN, text, start)]


def _starts_line(text: str, position: int) -> bool:
    return _end_of(_MARGIN, text, line_start(text, position)) == position


def _parent(text: str, keys: Keys) -> _Container:
    container = _container(text, _skip(text, 0))
    for key in keys[:-1]:
        entry = container.find(key)
        assert entry is not None
        container = _container(text, entry.value_start)
    return container


def _container(text: str, opening: int) -> _Container:
    closer = "}" if text[opening] == "{" else "]"
    entries: list[_Entry] = []
    position = _skip(text, opening + 1)
    while not text.startswith(closer, position):
        if entries and entries[-1].comma is None:
            raise _expected(f"a comma or {closer}", text, position)
        key, value_start = _key(text, position) if closer == "}" else (len(entries), position)
        value, end = _value(text, value_start)
        after = _skip(text, end)
        comma = after if text.startswith(",", after) else None
        entries.append(_Entry(key, value, position, value_start, end, comma))
        position = after if comma is None else _skip(text, after + 1)
    return _Container(opening, position, entries)


def _key(text: str, position: int) -> tuple[str | int, int]:
    """The name of a member, and where its value starts."""
    if quoted := _STRING.match(text, position):
        name, end = _unquote(quoted[0]), quoted.end()
    elif bare := _NAME.match(text, position):
        name, end = bare[0], bare.end()
    else:
        raise _expected("a name", text, position)
    colon = _skip(text, end)
    if not text.startswith(":", colon):
        raise _expected("a colon", text, colon)
    return name, _skip(text, colon + 1)


def _value(text: str, position: int) -> tuple[Any, int]:
    if number := _NUMBER.match(text, position):
        return _number(number[0]), number.end()
    if quoted := _STRING.match(text, position):
        return _unquote(quoted[0]), quoted.end()
    if not text.startswith(("{", "["), position) or _is_plain(text):
        try:
            return _STRICT.raw_decode(text, position)
        except json.JSONDecodeError:
            raise _expected("a value", text, position) from None
    _, closing, entries = _container(text, position)
    if text[position] == "[":
        return [entry.value for entry in entries], closing + 1
    return {entry.key: entry.value for entry in entries}, closing + 1


@lru_cache(maxsize=1)
def _is_plain(text: str) -> bool:
    """The C decoder is far faster, but each time that it fails it counts the lines of the whole text."""
    try:
        json.loads(text)
    except json.JSONDecodeError:
        return False
    return True


def _number(literal: str) -> float:
    if "x" in literal.lower():
        return int(literal, 16)
    if literal.endswith("NaN"):
        return math.nan
    return int(literal) if literal.lstrip("+-").isdigit() else float(literal)


def _unquote(literal: str) -> str:
    def character(escape: re.Match[str]) -> str:
        code = escape[1]
        return chr(int(code[1:], 16)) if len(code) > 2 else _ESCAPED.get(code, code)

    utf16 = _ESCAPE.sub(character, literal[1:-1]).encode("utf-16-le", "surrogatepass")
    return utf16.decode("utf-16-le", "surrogatepass")


def _skip(text: str, position: int) -> int:
    return _end_of(_BLANK, text, position)


def _end_of(pattern: re.Pattern[str], text: str, position: int) -> int:
    match = pattern.match(text, position)
    return match.end() if match else position


def _expected(what: str, text: str, position: int) -> ValueError:
    line = text.count("\n", 0, position) + 1
    return ValueError(f"expected {what} on line {line}")
