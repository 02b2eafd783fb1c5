"""The log of which notes were injected for which prompt."""

import json
from collections.abc import Sequence
from typing import Annotated, Literal, NotRequired, TypedDict

from pydantic import Field

from byheart.core.arguments import Arg
from byheart.core.call import Call
from byheart.core.operation import operation
from byheart.hooks.deferred import Deferred
from byheart.memories.dates import utc_text
from byheart.projects.registry import PROJECTS
from byheart.store.clock import now
from byheart.store.memory import MEMORIES
from byheart.store.scrub import QUOTING_COLUMNS
from byheart.text.secrets import mask_secrets
from byheart.text.size import shorten, title_of

KEPT = 1000
PROMPT_TOKENS = 40
MASKED_CHARACTERS = 8000  # far more than is kept, so that no secret is cut before it is recognised

QUOTING_COLUMNS.append(("injections", "prompt"))


class InjectedNote(TypedDict):
    id: str
    title: NotRequired[str]  # absent once the note is erased


class Injection(TypedDict):
    at: str
    event: str
    client: str | None
    conversation: str | None
    project: str | None
    prompt: str
    notes: list[InjectedNote]
    tokens: int


class Injections(TypedDict):
    injections: list[Injection]


def log_injection(call: Call, event: str, prompt: str, ids: Sequence[str], tokens: int) -> None:
    project = call.project.id if call.project and call.project.is_saved else None
    row = [now(), event, call.caller.application, call.user, call.caller.conversation, project]

    def write() -> None:
        shown = shorten(" ".join(mask_secrets(prompt[:MASKED_CHARACTERS])[0].split()), PROMPT_TOKENS)
        with call.store.transaction():
            call.store.execute(
                "INSERT INTO injections VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
                [*row, shown, json.dumps(ids), tokens],
            )
            call.store.execute(
                "DELETE FROM injections WHERE injected_at <="
                " (SELECT injected_at FROM injections ORDER BY injected_at DESC LIMIT 1 OFFSET ?)",
                [KEPT],
            )

    call.app.service(Deferred).do(write)


@operation("read", commands=["hooks log"])
def injections(
    call: Call,
    scope: Annotated[Literal["everywhere", "project"], Arg("project: only this one")] = "everywhere",
    limit: Annotated[int, Field(ge=1, le=KEPT)] = 20,
    offset: Annotated[int, Field(ge=0, le=KEPT)] = 0,
) -> Injections:
    """List which notes the hooks gave for which prompt, newest first."""
    call.app.service(Deferred).wait()
    project = call.project.id if call.project else ""
    rows = call.store.query(
        "SELECT injected_at, event, client, conversation, project_id, prompt, memory_ids, tokens FROM "
        "injections"
        ' WHERE "user" = ? AND (? OR project_id = ?) ORDER BY injected_at DESC LIMIT ? OFFSET ?',
        [call.user, scope == "everywhere", project, limit, offset],
    )
    names = {each.id: each.name for each in PROJECTS.select(call.store)}
    return Injections(
        injections=[
            Injection(
                at=utc_text(at),
                event=event,
                client=client,
                conversation=conversation,
                project=names.get(project_id),
                prompt=prompt,
                notes=_notes(call, json.loads(ids)),
                tokens=tokens,
            )
            for at, event, client, conversation, project_id, prompt, ids, tokens in rows
        ]
    )


def _notes(call: Call, ids: list[str]) -> list[InjectedNote]:
    found = MEMORIES.get_many(call.store, ids)
    return [InjectedNote(id=key, title=title_of(found[key].content) if key in found else "") for key in ids]
