"""Command lines for operations, derived from their signatures."""

import argparse
import difflib
import pkgutil
import re
from collections.abc import Callable, Iterable
from functools import cache
from typing import Any, NamedTuple, NoReturn

from byheart.core.arguments import as_list
from byheart.core.operation import Operation, all_operations
from byheart.doors.cli.main import COMMANDS
from byheart.doors.cli.meanings import meaning_of
from byheart.errors import InvalidInput

POSITIONAL = "positional "
# What other tools call these.
_MEANT = {
    **dict.fromkeys(["search", "find", "query", "list", "ls", "show", "get"], "recall"),
    **dict.fromkeys(["add", "save", "store", "new"], "remember"),
    **dict.fromkeys(["delete", "remove", "rm"], "forget"),
    **dict.fromkeys(["console", "dashboard", "ui"], "web"),
    "edit": "update",
    "setup": "install",
}


class Command(NamedTuple):
    operation: Operation
    arguments: dict[str, Any]
    as_json: bool


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        guess = ""
        if unknown := re.match(r"unrecognized arguments: .*?(--[\w-]+)", message):
            guess = _guess(unknown[1], self._option_string_actions)
        raise InvalidInput(f"{message}.{guess} See `{self.prog} --help`.")


def _guess(word: str, known: Iterable[str]) -> str:
    return "".join(f" Did you mean {each}?" for each in difflib.get_close_matches(word, list(known), 1, 0.7))


@cache
def operation_commands() -> dict[str, Operation]:
    return {name: operation for operation in all_operations().values() for name in operation.commands}


def parse(argv: list[str], read_stdin: Callable[[], str], *, is_piped: bool) -> Command:
    name = _command_name(argv)
    operation = operation_commands()[name]
    words = argv[len(name.split()) :]
    parser = parser_for(name)
    given = vars(parser.parse_args(words) if "--" in words else parser.parse_intermixed_args(words))
    as_json = given.pop("json", False)
    schema = operation.arguments.schema
    arguments: dict[str, Any] = {}
    for key, value in given.items():
        argument = key.removeprefix(POSITIONAL)
        if argument in arguments:
            parser.error(f"{argument} is given twice")
        arguments[argument] = _joined(argument, value, operation)
    for argument, note in operation.arguments.notes.items():
        is_wanted = is_piped and argument not in arguments and argument in schema.get("required", ())
        if note.stdin and (is_wanted or arguments.get(argument) == "-"):
            arguments[argument] = read_stdin().rstrip("\r\n")
    for argument in operation.positional:
        if argument not in arguments and argument in schema.get("required", ()):
            meaning = _help(argument, schema["properties"][argument])
            parser.error(f"{argument.upper()} is missing" + (f" ({meaning})" if meaning else ""))
    return Command(operation, arguments, as_json)


def _joined(argument: str, value: Any, operation: Operation) -> Any:
    """Several words make one text, or one list."""
    shape = operation.arguments.schema["properties"][argument]
    if not isinstance(value, list):
        return value
    if shape.get("type") != "array":
        return " ".join(value)
    if len(value) == 1 or shape["items"].get("type") == "object":
        return value[0] if len(value) == 1 else value
    split = operation.arguments.notes[argument].split
    return [each for word in value for each in as_list(argument, word, split)]


def help_for(argv: list[str]) -> str:
    commands, members = operation_commands(), _group(argv[0])
    if not members or " ".join(argv[:2]) in members:
        return parser_for(_command_name(argv)).format_help().rstrip()
    own = parser_for(argv[0]).format_help() + "\n" if argv[0] in commands else ""
    return own + "\n".join(f"byheart {name:<18}{commands[name].summary}" for name in members)


def parser_for(name: str) -> argparse.ArgumentParser:
    operation = operation_commands()[name]
    required = operation.arguments.schema.get("required", ())
    words = [each.upper() if each in required else f"[{each.upper()}]" for each in operation.positional]
    parser = _Parser(
        f"byheart {name}",
        usage=" ".join(["%(prog)s", *words, "[options]"]),
        description=operation.summary,
        add_help=False,
        allow_abbrev=False,
        argument_default=argparse.SUPPRESS,
    )
    properties = operation.arguments.schema["properties"]
    for argument in operation.positional:
        shape = properties[argument]
        takes_the_rest = argument == operation.positional[-1] and "enum" not in shape
        parser.add_argument(
            POSITIONAL + argument,
            nargs="*" if takes_the_rest else "?",
            metavar=argument.upper(),
            help=_help(argument, shape),
        )
    for argument, shape in properties.items():
        note = operation.arguments.notes.get(argument)
        flags = [f"--{each.replace('_', '-')}" for each in (argument, *(note.aliases if note else ()))]
        actions: dict[str, Any] = {"boolean": argparse.BooleanOptionalAction, "array": "append"}
        explanation = argparse.SUPPRESS if argument in operation.positional else _help(argument, shape)
        parser.add_argument(*flags, action=actions.get(shape.get("type"), "store"), help=explanation)
    parser.add_argument("--json", action="store_true", help="Print the reply as JSON")
    return parser


def _help(argument: str, shape: dict[str, Any]) -> str:
    parts = [" | ".join(shape.get("enum", ())), meaning_of(argument, shape)]
    if "default" in shape:
        parts.append(f"default {shape['default']}")
    return "; ".join(filter(None, parts)).replace("%", "%%")


def _group(word: str) -> list[str]:
    return [name for name in operation_commands() if name.startswith(f"{word} ")]


def _command_name(argv: list[str]) -> str:
    commands = operation_commands()
    for name in (" ".join(argv[:2]), argv[0]):
        if name in commands:
            return name
    if members := _group(argv[0]):
        raise InvalidInput(f"Say which: {', '.join(members)}.")
    local = [module.name for module in pkgutil.iter_modules([COMMANDS])]
    guess = _guess(_MEANT.get(argv[0], argv[0]), [*commands, *local])
    raise InvalidInput(f"There is no command {argv[0]!r}.{guess} `byheart help` lists them.")
