"""A reply as a person reads it. An operation with no view of its own is shown as an outline."""

import importlib
import pkgutil
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from byheart.doors.cli.terminal import inert, inert_json
from byheart.text.compact import compact_json


@dataclass(frozen=True)
class Style:
    colour: bool

    def bold(self, text: str) -> str:
        return self._with("1", text)

    def dim(self, text: str) -> str:
        return self._with("2", text)

    def warning(self, text: str) -> str:
        return self._with("33", text)

    def _with(self, code: str, text: str) -> str:
        return f"\x1b[{code}m{text}\x1b[0m" if self.colour else text


Reply = dict[str, Any]
View = Callable[[Reply, Style], Iterable[str]]
_views: dict[str, View] = {}


def view(*operations: str) -> Callable[[View], View]:
    """Declare, in a module of `views`, the lines that show an operation's reply. Its texts arrive inert."""

    def declare(function: View) -> View:
        _views.update(dict.fromkeys(operations, function))
        return function

    return declare


def render(operation: str, reply: Mapping[str, Any], *, as_json: bool = False, colour: bool = False) -> str:
    if as_json:
        return inert_json(compact_json(reply))
    shown, style = inert(dict(reply)), Style(colour)
    notice, redacted = shown.pop("notice", None), shown.pop("redacted", None)
    lines = list(_all_views().get(operation, outline)(shown, style))
    if redacted:
        lines.append(style.warning(f"Masked before saving: {', '.join(redacted)}."))
    if notice:
        lines.append(style.warning(notice))
    return "\n".join(lines)


def outline(reply: dict[str, Any], style: Style) -> Iterator[str]:
    for name, value in reply.items():
        label = style.dim(f"{name.replace('_', ' ')}:")
        if isinstance(value, dict):
            yield label
            yield from indented(outline(value, style))
        elif isinstance(value, list) and any(isinstance(each, dict) for each in value):
            yield label
            for each in value:
                first, *rest = [*outline(each, style)] or [""]
                yield from indented([f"- {first}", *indented(rest)])
        else:
            yield f"{label} {_plain(value)}"


def indented(lines: Iterable[str]) -> list[str]:
    return [f"  {line}".rstrip() for text in lines for line in text.split("\n")]


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def _plain(value: Any) -> str:
    if isinstance(value, list):
        return ", ".join(map(str, value)) or "none"
    return {True: "yes", False: "no"}[value] if isinstance(value, bool) else str(value)


@cache
def _all_views() -> dict[str, View]:
    for module in pkgutil.iter_modules([str(Path(__file__).with_name("views"))]):
        importlib.import_module(f"byheart.doors.cli.views.{module.name}")
    return _views
