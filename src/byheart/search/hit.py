"""A memory that was found."""

from dataclasses import dataclass, field
from typing import Any

from byheart.store.memory import Memory
from byheart.text.chunks import Span


@dataclass(slots=True)
class Hit:
    memory: Memory
    span: Span | None = None  # the passage that matched
    score: float | None = None  # from 0 to 1
    weak: bool = False
    outdated_by: str | None = None
    extra: dict[str, Any] = field(default_factory=dict)  # further fields for the reply
    margin: float = 0  # by how much its own evidence clears the bar of `weak`
