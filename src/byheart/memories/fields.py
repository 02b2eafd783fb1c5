"""The arguments that several operations share, with their limits."""

from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from byheart.core.arguments import MAX_ITEMS, Arg

MAX_CONTENT = 200_000
MAX_TAGS = 50
MAX_LABEL = 200
MAX_ABSTRACT = 1000
MAX_BATCH = MAX_ITEMS


def _content(text: str) -> str:
    if len(text) > MAX_CONTENT:
        raise ValueError(
            f"{len(text):,} characters is over the limit of {MAX_CONTENT:,}. Save it as several notes"
        )
    if not text.strip():
        raise ValueError("it is empty. Give the text to remember")
    return text


def _label(text: str) -> str:
    if len(text) > MAX_LABEL:
        raise ValueError(f"{len(text):,} characters is over the limit of {MAX_LABEL}. Shorten it")
    return " ".join(text.split())


def distinct_tags(tags: list[str]) -> list[str]:
    """The first spelling of each."""
    spellings: dict[str, str] = {}
    for tag in filter(None, tags):
        spellings.setdefault(tag.casefold(), tag)
    return list(spellings.values())


_UNICODE = Field(min_length=0)  # any bound makes pydantic refuse half of a surrogate pair, in any model
Content = Annotated[str, _UNICODE, AfterValidator(_content)]
Label = Annotated[str, _UNICODE, AfterValidator(_label)]
Tags = Annotated[list[Label], Field(max_length=MAX_TAGS), AfterValidator(distinct_tags)]
Ids = Annotated[
    list[Label], Field(max_length=MAX_BATCH), AfterValidator(lambda ids: list(dict.fromkeys(ids)))
]
Abstract = Annotated[str, Field(max_length=MAX_ABSTRACT)]
MemoryId = Annotated[Label, Arg(aliases=["id"])]
Unlisted = Annotated[Label | None, Arg(listed=False)]
WriteScope = Literal["project", "user"]
ReadScope = Literal["all", "project", "user", "everywhere"]
