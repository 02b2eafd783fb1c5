"""Choosing the model."""

import os
import time
from collections.abc import Iterator
from typing import Annotated, NotRequired, TypedDict

from byheart.config import variable_of
from byheart.core.app import App
from byheart.core.arguments import Arg
from byheart.core.call import Call
from byheart.core.extensions import health_checks
from byheart.core.operation import operation
from byheart.embedding.apart import pull_apart
from byheart.embedding.catalog import MODELS, Model, find
from byheart.embedding.pull import is_ready
from byheart.errors import InvalidInput, Unavailable
from byheart.health import Check
from byheart.search.embedder import Embedder
from byheart.search.lineup import full_name, models_for
from byheart.settings import save_setting

POLL_SECONDS = 0.05


class Listed(TypedDict):
    number: int
    name: str
    size_mb: int
    languages: str
    window: int
    downloaded: bool
    current: bool


class Models(TypedDict):
    models: list[Listed]


class Current(TypedDict):
    model: str
    model_ready: bool
    pending: int
    beside: NotRequired[str | None]
    switching_to: NotRequired[str | None]
    notice: NotRequired[str]


@operation("read", commands=["model list"])
def model_list(call: Call) -> Models:
    """List the embedding models on offer."""
    current = call.app.service(Embedder).model_name
    return Models(
        models=[
            Listed(
                number=number,
                name=model.name,
                size_mb=model.size_mb,
                languages=model.languages,
                window=model.window,
                downloaded=is_ready(model, call.app.settings.model_dir),
                current=current in (model.name, model.repo),
            )
            for number, model in enumerate(MODELS, 1)
        ]
    )


@operation("read", commands=["model current"])
def model_current(call: Call) -> Current:
    """Show the model in use, and how far a switch has come."""
    embedder = call.app.service(Embedder)
    lineup = embedder.lineup()
    return Current(
        model=embedder.model_name,
        model_ready=embedder.is_ready,
        pending=embedder.pending(),
        beside=lineup.english.model.name if lineup and lineup.english else None,
        switching_to=embedder.wanted if lineup and lineup.main.model.repo != embedder.wanted else None,
        notice=embedder.problem or embedder.caveat(),
    )


@operation("write", atomic=False, commands=["model pull"], positional=["name"])
def model_pull(
    call: Call,
    name: Annotated[str | None, Arg("A name, number or folder; none is all that is in use")] = None,
) -> Current:
    """Download and prepare a model, and return when it is ready."""
    embedder = call.app.service(Embedder)
    _pull(call, find(name or embedder.wanted))
    embedder.want()
    while not (embedder.is_ready or embedder.problem):
        time.sleep(POLL_SECONDS)
    return model_current(call)


@operation("write", atomic=False, commands=["model switch"], positional=["name"])
def model_switch(
    call: Call,
    name: Annotated[str, Arg("A name or number from `model list`, or a folder")],
    wait: Annotated[bool | None, Arg("Until every note is embedded again; the default in a terminal")] = None,
) -> Current:
    """Change the model. Search answers from the old vectors until the new ones are complete."""
    model, embedder = find(name), call.app.service(Embedder)
    if full_name(os.environ.get(variable_of("model")) or model.repo) != model.repo:
        raise InvalidInput(
            f"name: {variable_of('model')} fixes the model. Unset it and run `byheart stop` first."
        )
    _pull(call, model)
    save_setting(call.app.settings.home, "model", model.repo)
    embedder.want(model)
    if call.caller.interactive if wait is None else wait:
        _follow(call, embedder)
    return model_current(call)


def _pull(call: Call, chosen: Model) -> None:
    for model in models_for(chosen):
        if not is_ready(model, call.app.settings.model_dir):
            pull_apart(model, call.app.settings.model_dir, call.progress)


def _follow(call: Call, embedder: Embedder) -> None:
    most = 0
    while not embedder.is_settled:
        most = max(most, pending := embedder.pending())
        call.progress("Embedding", most - pending, most)
        time.sleep(4 * POLL_SECONDS)
    if embedder.problem:
        raise Unavailable(embedder.problem)


@health_checks
def _check_model(app: App) -> Iterator[Check]:
    embedder = app.service(Embedder)
    embedder.lineup()
    if embedder.is_ready and not embedder.problem:
        yield Check("model", True, f"{embedder.model_name}; {embedder.pending()} notes await their vectors")
    else:
        yield Check("model", False, embedder.problem or embedder.caveat(), "Run `byheart model pull`.")
