"""An operation's arguments, read from its signature: their schema, and checking what a caller sent."""

import difflib
import inspect
import json
import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any, get_type_hints

from pydantic import ConfigDict, ValidationError, create_model
from pydantic_core import ErrorDetails

from byheart.core.schema import flatten
from byheart.errors import InvalidInput

PROJECT = {"type": "string", "description": "Folder or name, if not the current project"}
MAX_ITEMS = 10_000
MAX_VALUES = 1_000_000
MAX_NESTING = 64
MAX_ARGUMENTS = 100
_PAST_A_LIMIT = {
    "too_long": "{actual_length:,} items is over the limit of {max_length:,}. Give fewer",
    "string_too_long": "it is over the limit of {max_length:,} characters. Shorten it",
    "less_than_equal": "it is over the limit of {le:,}. Give a smaller number",
}


def reason_of(problem: ErrorDetails) -> str:
    """What is wrong with a value, in our words where it is past a limit."""
    facts = problem.get("ctx", {})
    if problem["type"] in _PAST_A_LIMIT and None not in facts.values():
        return _PAST_A_LIMIT[problem["type"]].format(**facts)
    return problem["msg"].removeprefix("Value error, ").rstrip(".")


def _refuse_excess(name: str, value: list[Any] | dict[str, Any]) -> None:
    """Counting is far cheaper than checking each part, which would explain every one that is wrong."""
    level, total = [value], 0
    for _ in range(MAX_NESTING):
        if (longest := max(map(len, level))) > MAX_ITEMS:
            raise InvalidInput(
                f"{name}: {longest:,} items is over the limit of any list, {MAX_ITEMS:,}. Give fewer."
            )
        if (total := total + sum(map(len, level))) > MAX_VALUES:
            raise InvalidInput(f"{name}: it holds over {MAX_VALUES:,} values. Send it in smaller parts.")
        parts = (part for each in level for part in (each.values() if isinstance(each, dict) else each))
        if not (level := [part for part in parts if isinstance(part, (list, dict))]):
            return
    raise InvalidInput(f"{name}: it is nested over {MAX_NESTING} levels deep. Flatten it.")


def split_at_commas(text: str) -> list[str]:
    return re.split("[,，]", text)


def as_list(name: str, text: str, split: Callable[[str], list[str]] = split_at_commas) -> list[Any]:
    """A list that arrived as JSON text or comma-separated."""
    with suppress(ValueError, RecursionError):
        if isinstance(parsed := json.loads(text), list):
            return parsed
    if re.match(r"""\s*\[(?:\s*["']|[^][,]*,[^][]*]\s*$)""", text):
        raise InvalidInput(f'{name}: this is not a valid JSON list. Write it as ["a", "b"].')
    return [part.strip() for part in split(text) if part.strip()]


@dataclass(frozen=True)
class Arg:
    """Says more about an argument, as in `Annotated[str, Arg("What to save")]`."""

    description: str = ""
    aliases: Sequence[str] = ()  # other names that every door accepts
    listed: bool = True  # in the MCP tool list, which costs tokens in every conversation
    stdin: bool = False  # the command reads it from standard input when it is "-", or required and absent
    masked: bool = True  # off for a credential that the operation needs as it is
    split: Callable[[str], list[str]] = split_at_commas  # for a list that arrives as plain text


class Arguments:
    def __init__(self, function: Callable[..., Any]) -> None:
        parameters = list(inspect.signature(function).parameters.values())[1:]
        hints = get_type_hints(function, include_extras=True)
        self.notes = {each.name: _note(hints[each.name]) for each in parameters}
        self._meant = {alias: name for name, note in self.notes.items() for alias in note.aliases}
        fields: dict[str, Any] = {
            each.name: (hints[each.name], ... if each.default is each.empty else each.default)
            for each in parameters
        }
        # Any limit on length makes pydantic read each text, and so refuse one that is not valid Unicode.
        config = ConfigDict(
            extra="forbid", str_min_length=0, coerce_numbers_to_str=True, protected_namespaces=()
        )
        self._model = create_model(function.__name__, __config__=config, **fields)

    @cached_property
    def schema(self) -> dict[str, Any]:
        """A flat JSON Schema, in the subset that every client accepts."""
        schema = flatten(self._model.model_json_schema())
        for name, note in self.notes.items():
            if note.description:
                schema["properties"][name]["description"] = note.description
        schema["properties"]["project"] = PROJECT
        return schema

    def check(self, given: Mapping[str, Any], positional: Sequence[Any] = ()) -> dict[str, Any]:
        """The arguments as the function takes them. Null counts as left out."""
        if len(positional) > len(self.notes) or len(given) > MAX_ARGUMENTS:
            raise InvalidInput(f"Too many arguments. The arguments are: {', '.join(self.notes) or 'none'}.")
        named: dict[str, Any] = {}
        for name, value in [*zip(self.notes, positional, strict=False), *given.items()]:
            name = self._meant.get(name, name)
            if value is None:
                continue
            if name in named:
                raise InvalidInput(f"{name}: given twice, under two names. Give it once.")
            if isinstance(value, str) and name in self.notes:
                value = self._loosened(name, value)
            if isinstance(value, (list, dict)):
                _refuse_excess(name, value)
            named[name] = value
        try:
            return dict(self._model.model_validate(named))
        except ValidationError as error:
            raise InvalidInput(" ".join(map(self._explain, error.errors()[:5]))) from None

    def _loosened(self, name: str, text: str) -> Any:
        """Some clients send lists and objects as text, and models vary the case of a choice."""
        shape = self.schema["properties"][name]
        if "enum" in shape:
            return next((choice for choice in shape["enum"] if choice.lower() == text.strip().lower()), text)
        if shape.get("type") not in ("array", "object"):
            return text
        if shape["type"] == "array" and shape["items"].get("type") != "object":
            return as_list(name, text, self.notes[name].split)
        with suppress(ValueError, RecursionError):
            return json.loads(text)
        return text

    def _explain(self, problem: ErrorDetails) -> str:
        place = ".".join(str(part)[:60] for part in problem["loc"] if "constrained-" not in str(part))
        if problem["type"] == "extra_forbidden" and len(problem["loc"]) == 1:
            names = [*self.notes, "project"]
            guess = "".join(f" Did you mean {name}?" for name in difflib.get_close_matches(place, names, 1))
            return f"{place}: there is no such argument.{guess} The arguments are: {', '.join(names)}."
        if problem["type"] == "extra_forbidden":
            return f"{place}: there is no such field. Leave it out."
        if problem["type"] == "missing":
            description = self.notes[place].description if place in self.notes else ""
            return f"{place}: this argument is required" + (f" ({description})." if description else ".")
        return f"{place}: {reason_of(problem)}."


def _note(hint: Any) -> Arg:
    """The outermost note of an annotation."""
    notes = [each for each in getattr(hint, "__metadata__", ()) if isinstance(each, Arg)]
    return notes[-1] if notes else Arg()
