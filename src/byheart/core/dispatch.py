"""Running an operation, the same way for every door."""

import json
import logging
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from byheart.core.app import App, guarded
from byheart.core.call import Call, Caller, Progress, no_progress
from byheart.core.extensions import hourly
from byheart.core.masking import masked
from byheart.core.operation import Operation
from byheart.errors import ByheartError, InvalidInput, with_cure
from byheart.paths import LOG_FILE
from byheart.store.database import Store
from byheart.text.compact import compact_json

Reply = dict[str, Any]
ALWAYS_LISTED = frozenset(
    {"memories", "forgotten", "missing", "issues", "tasks", "nodes", "edges", "findings", "ids"}
)
RECEIPT_SECONDS = 3600
log = logging.getLogger(__name__)


def dispatch(
    app: App,
    operation: Operation,
    given: Mapping[str, Any],
    caller: Caller,
    *,
    positional: Sequence[Any] = (),
    key: str | None = None,
    progress: Progress = no_progress,
) -> Reply:
    """Raises only ByheartError. A write sent again under the same key returns its first reply."""
    given = dict(given)
    if project := given.pop("project", None):
        if not isinstance(project, str) or "\0" in project:
            raise InvalidInput("project: give a folder or the name of a known project, as text.")
        caller = replace(caller, project=project)
    try:
        call = Call(app, caller, progress, names_project=bool(project), key=key)
        arguments = operation.arguments.check(given, positional)
        run = _prepared(operation, call, arguments)
        is_write = operation.atomic and not operation.reads_when(arguments)
        reply = _once(app.store, key, run) if is_write else run()
        guarded(partial(_add_advice, call, reply))  # the write stands, whatever happens here
        return reply
    except ByheartError as error:
        error.args = (masked(str(error), []),)  # it may quote a file, and clients keep errors in their logs
        raise
    except OSError as error:
        raise ByheartError(masked(f"{operation.name} failed: {with_cure(error)}", [])) from error
    except Exception as error:
        log.exception("%s failed", operation.name)
        raise ByheartError(
            f"{operation.name} failed on a fault in byheart ({type(error).__name__}). "
            f"Please report it with the end of {app.settings.home / LOG_FILE}."
        ) from error


def _prepared(operation: Operation, call: Call, arguments: dict[str, Any]) -> Callable[[], Reply]:
    secrets: list[str] = []
    for name, value in arguments.items():
        if isinstance(value, Path):
            arguments[name] = call.path(value, name)
        elif operation.effect != "read" and operation.arguments.notes[name].masked:
            arguments[name] = masked(value, secrets)

    def run() -> Reply:
        reply = operation.function(call, **arguments)
        kinds = sorted({*secrets, *reply.get("redacted", ())})
        tidy: Reply = without_empties({**reply, "redacted": kinds})
        return tidy

    return run


def _add_advice(call: Call, reply: Reply) -> None:
    for addition in call.additions:
        reply.update(without_empties(addition()))


def _once(store: Store, key: str | None, run: Callable[[], Reply]) -> Reply:
    with store.transaction():
        if key and (receipts := store.query("SELECT reply FROM receipts WHERE key = ?", [key])):
            first: Reply = json.loads(receipts[0][0])
            return first
        reply = run()
        if key:
            store.execute("INSERT INTO receipts VALUES (?, ?, ?)", [key, compact_json(reply), time.time()])
        return reply


@hourly
def drop_old_receipts(app: App) -> None:
    app.store.execute("DELETE FROM receipts WHERE created_at < ?", [time.time() - RECEIPT_SECONDS])


def without_empties(value: Any) -> Any:
    """Empty optional fields cost tokens and say nothing."""
    if isinstance(value, list):
        return [without_empties(each) for each in value]
    if isinstance(value, dict):
        return {
            name: without_empties(each)
            for name, each in value.items()
            if each not in (None, "", [], {}) or (name in ALWAYS_LISTED and each == [])
        }
    return value
