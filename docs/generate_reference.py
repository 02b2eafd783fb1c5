"""`./run python docs/generate_reference.py` writes reference.md from the operations and the settings."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from byheart.core.operation import Operation, all_operations
from byheart.doors.cli.local import all_commands
from byheart.doors.cli.meanings import meaning_of
from byheart.doors.cli.parsing import operation_commands
from byheart.settings import Options

REFERENCE = Path(__file__).with_name("reference.md")
OPENING = """\
# Reference

Generated from the code by `docs/generate_reference.py`.

Each operation is `POST /api/NAME` and a method of `Byheart`. Some are also MCP tools or commands, where an
argument `top_k` is the flag `--top-k`. Every one takes `project`, a folder or a known name. A list may be
given as JSON text or comma-separated. Commands exit 0, or 2 on bad input and 1 on any other failure;
`--json` prints the reply as it is.
"""


def reference_text() -> str:
    operations = [operation for _, operation in sorted(all_operations().items())]
    lines = [
        OPENING,
        "## MCP tools",
        "",
        "Arguments marked † are accepted, but left out of the tool list.",
        "",
    ]
    lines += [line for each in operations if each.tool for line in _operation(each)]
    lines += ["## Other operations", "", "`*` marks a required argument.", ""]
    lines += ["| Operation | Command | Arguments | What it does |", "|---|---|---|---|"]
    lines += [_summary_row(each) for each in operations if not each.tool]
    lines += ["", "## Other commands", "", "| Command | What it does |", "|---|---|"]
    lines += [
        _row(f"`{name}`", text) for name, text in all_commands().items() if name not in operation_commands()
    ]
    return "\n".join([*lines, "", *_settings(), ""])


def _operation(operation: Operation) -> Iterator[str]:
    commands = ", ".join(f"`byheart {name}`" for name in operation.commands)
    yield from (f"### {operation.name}", "", f"{operation.summary} Command: {commands}.", "")
    yield from ("| Argument | Type | Notes |", "|---|---|---|")
    schema = operation.arguments.schema
    for name, note in operation.arguments.notes.items():
        shape = schema["properties"][name]
        notes = ["required" if name in schema.get("required", ()) else "", meaning_of(name, shape)]
        notes += [f"default `{shape['default']}`"] if "default" in shape else []
        notes += [f"also `{alias}`" for alias in note.aliases]
        yield _row(f"`{name}`{'' if note.listed else ' †'}", _type(shape), "; ".join(filter(None, notes)))
    yield ""


def _summary_row(operation: Operation) -> str:
    required = operation.arguments.schema.get("required", ())
    arguments = ", ".join(name + "\\*" * (name in required) for name in operation.arguments.notes)
    commands = ", ".join(f"`{name}`" for name in operation.commands)
    return _row(f"`{operation.name}`", commands, arguments, operation.summary)


def _settings() -> Iterator[str]:
    yield from ("## Settings", "")
    yield "They live in `config.toml` in the data folder, which is `~/.byheart` or `BYHEART_HOME`."
    yield "Each is also a variable, such as `BYHEART_PORT`, which wins."
    yield "The daemon reads most of them at its start: run `byheart stop` after a change."
    yield from ("", "| Setting | Default | Meaning |", "|---|---|---|")
    fields = {name: field for group in Options.__subclasses__() for name, field in group.model_fields.items()}
    for name, field in sorted(fields.items()):
        if name != "home":
            default = None if field.is_required() else field.get_default(call_default_factory=True)
            yield _row(
                f"`{name}`", "" if default is None else f"`{json.dumps(default)}`", field.description or ""
            )


def _type(shape: dict[str, Any]) -> str:
    return ", ".join(shape.get("enum", ())) or str(shape.get("type", "any"))


def _row(*cells: str) -> str:
    return "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |"


if __name__ == "__main__":
    REFERENCE.write_text(reference_text(), encoding="utf-8", newline="\n")
