"""Edits YAML in place, at the positions that the parser reports; a load and dump would restyle the file."""

import io
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from ruamel.yaml import YAML, events
from ruamel.yaml.error import YAMLError

from byheart.install.formats import Keys, indented, line_end, line_start, nested


@dataclass
class _Node:
    start: int
    end: int
    flow: bool = False
    name: str = ""
    entries: "dict[str | int, _Entry]" = field(default_factory=dict)


@dataclass
class _Entry:
    start: int  # of its key or dash
    value: _Node
    after_sign: int = 0  # just past its colon or dash


def load(text: str) -> Any:
    try:
        data = _yaml().load(text)
    except (YAMLError, TypeError) as error:  # the latter for a key that holds a table
        mark = getattr(error, "problem_mark", None)
        problem = getattr(error, "problem", None) or str(error).splitlines()[0]
        raise ValueError(f"{problem} on line {mark.line + 1}" if mark else problem) from error
    return {} if data is None else data


def put(text: str, keys: Keys, value: Any) -> str:
    trail = _trail(text, keys[:-1])
    parent, key = trail[-1].value, keys[-1]
    if parent.flow:
        if parent.entries or len(trail) == 1 or trail[-2].value.flow:
            return _put_in_flow(text, parent, key, value)
        return put(text, keys[:-1], nested((key,), value))
    block = _block(nested((key,), value))
    if entry := parent.entries.get(key):
        lines = indented(block, _column(text, entry.start))
        end = _content_end(text, entry.value)
        first, _, rest = lines.partition("\n")
        # A comment on the old value's last line follows the first line of the new one.
        remark = text[end : line_end(text, end)].rstrip("\n")
        return text[: entry.start] + first + remark + (rest and "\n" + rest) + text[end + len(remark) :]
    last = next(reversed(parent.entries.values()), None)
    margin = _column(text, last.start) if last else ""
    position = line_end(text, _content_end(text, last.value)) if last else len(text)
    head = text[:position]
    gap = "\n" if head and not head.endswith("\n") else ""
    return f"{head}{gap}{margin}{indented(block, margin)}\n{text[position:]}"


def remove(text: str, keys: Keys) -> str:
    *above, entry = _trail(text, keys)
    parent = above[-1].value
    siblings = list(parent.entries.values())
    place = siblings.index(entry)
    if parent.flow and place:
        return text[: siblings[place - 1].value.end] + text[entry.value.end :]
    if parent.flow or text[line_start(text, entry.start) : entry.start].strip():
        if len(siblings) > 1:
            return text[: entry.start] + text[siblings[1].start :]
        if parent.flow:
            return text[: entry.start] + text[parent.end - 1 :]
    if len(siblings) == 1 and len(keys) > 1:
        empty = "[]" if isinstance(keys[-1], int) else "{}"
        if text[line_start(text, entry.start) : entry.start].strip():
            return text[: entry.start] + empty + text[_content_end(text, entry.value) :]
        gap = above[-1].after_sign
        return f"{text[:gap]} {empty}{_without_lines(text, entry)[gap:]}"
    return _without_lines(text, entry)


def _without_lines(text: str, entry: _Entry) -> str:
    return text[: line_start(text, entry.start)] + text[line_end(text, _content_end(text, entry.value)) :]


def _put_in_flow(text: str, parent: _Node, key: str | int, value: Any) -> str:
    rendered = json.dumps(value, ensure_ascii=False)
    if entry := parent.entries.get(key):
        return text[: entry.value.start] + rendered + text[entry.value.end :]
    label = "" if isinstance(key, int) else f"{json.dumps(key)}: "
    last = next(reversed(parent.entries.values()), None)
    position, comma = (last.value.end, ", ") if last else (parent.end - 1, "")
    return text[:position] + comma + label + rendered + text[position:]


def _yaml() -> YAML:
    yaml = YAML(typ="safe", pure=True)
    yaml.default_flow_style = False
    yaml.representer.sort_base_mapping_type_on_output = False
    yaml.width = 1_000_000
    yaml.indent(mapping=2, sequence=2, offset=0)
    return yaml


def _block(value: Any) -> str:
    stream = io.StringIO()
    _yaml().dump(value, stream)
    return stream.getvalue().rstrip("\n")


def _column(text: str, position: int) -> str:
    return " " * (position - line_start(text, position))


def _content_end(text: str, node: _Node) -> int:
    """Where a value's text stops: the span of a block scalar runs on over the line breaks after it."""
    end = node.end
    while text[end - 1].isspace():
        end -= 1
    return end


def _trail(text: str, keys: Keys) -> list[_Entry]:
    """The root, and the entry at each key."""
    stream = (event for event in _yaml().parse(text) if not isinstance(event, events.DocumentStartEvent))
    next(stream)
    trail = [_Entry(0, _node(text, next(stream), stream))]
    for key in keys:
        if key not in trail[-1].value.entries:
            raise ValueError(f"{key!r} comes from an alias")
        trail.append(trail[-1].value.entries[key])
    return trail


def _node(text: str, event: Any, stream: Iterator[Any]) -> _Node:
    node = _Node(event.start_mark.index, event.end_mark.index, name=getattr(event, "value", ""))
    if not isinstance(event, events.CollectionStartEvent):
        return node
    node.flow = bool(event.flow_style)
    searched_to = node.start
    while not isinstance(inner := next(stream), events.CollectionEndEvent):
        child = _node(text, inner, stream)
        if isinstance(event, events.MappingStartEvent):
            value = _node(text, next(stream), stream)
            after_colon = text.find(":", child.end) + 1
            if value.start == value.end:
                value.start = value.end = after_colon
            node.entries[child.name] = _Entry(child.start, value, after_colon)
        else:
            value = child
            start = child.start if node.flow else _dash(text, searched_to)
            node.entries[len(node.entries)] = _Entry(start, child, start + 1)
        node.end = searched_to = value.end
    if node.flow:
        node.end = inner.end_mark.index
    return node


def _dash(text: str, position: int) -> int:
    """The next dash of a list, passing over comments."""
    return next(m.start() for m in re.compile(r"#.*|-(?!\S)").finditer(text, position) if m[0] == "-")
