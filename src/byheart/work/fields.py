"""The arguments that the tools of work share, with their limits."""

import re
from pathlib import PureWindowsPath
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, Field, TypeAdapter, ValidationError

from byheart.core.arguments import Arg, reason_of
from byheart.core.call import Call
from byheart.errors import InvalidInput
from byheart.memories.fields import Label

MAX_TITLE = 2000
MAX_TEXT = 40_000
MAX_PAGE = 1000
MAX_NUMBER = 2**53
NO_PROJECT = "project: no project is known for this client. Give `project`, its folder or name."


def _title(text: str) -> str:
    if not text.strip():
        raise ValueError("it is empty. Give a title")
    return " ".join(text.split())


def _feature(name: str) -> str:
    path = PureWindowsPath(name)
    if path.anchor or ".." in path.parts or "\0" in name:
        raise ValueError(f"{name!r} is a path. Give the feature's name, such as user-login")
    return name


def _without_hash(number: Any) -> Any:
    return number.strip().removeprefix("#") if isinstance(number, str) else number


def as_choice(text: Any) -> Any:
    """People and models also write `In progress` and `in-progress`."""
    return re.sub("[ -]", "_", text.strip().lower()) if isinstance(text, str) else text


Title = Annotated[str, Field(max_length=MAX_TITLE), AfterValidator(_title)]
Text = Annotated[str, Field(max_length=MAX_TEXT)]
Feature = Annotated[Label, AfterValidator(_feature)]
Number = Annotated[int, Field(ge=0, le=MAX_NUMBER), BeforeValidator(_without_hash)]
Limit = Annotated[int, Field(ge=1, le=MAX_PAGE), Arg("The size of a page", listed=False)]
Offset = Annotated[int, Field(ge=0, le=MAX_NUMBER)]


def parsed(kind: Any, text: str, argument: str) -> Any:
    """A command's bare word, as the argument that it stands for."""
    try:
        return TypeAdapter(kind).validate_python(text)
    except ValidationError as error:
        raise InvalidInput(f"{argument}: {reason_of(error.errors()[0])}.") from None


def project_id_of(call: Call, *, create: bool = False) -> str:
    project = call.project_to_write() if create else call.project
    if project is None:
        raise InvalidInput(NO_PROJECT)
    return project.id


def refuse_unused(action: str, given: dict[str, Any], cure: str) -> None:
    """What an action would drop in silence is an error."""
    if unused := [name for name, value in given.items() if value]:
        raise InvalidInput(f"{unused[0]}: the action {action} does not use it. {cure}")
