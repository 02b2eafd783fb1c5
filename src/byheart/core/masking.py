"""Masking the secrets in any nested value, before it reaches a file."""

import logging
from typing import Any

from pydantic import BaseModel

from byheart.text.secrets import mask_secrets


def masked(value: Any, found: list[str]) -> Any:
    """The value with every text in it masked. The kinds of secret are added to `found`."""
    if isinstance(value, str):
        text, kinds = mask_secrets(value)
        found += kinds
        return text
    if isinstance(value, list):
        return [masked(each, found) for each in value]
    if isinstance(value, dict):
        return {masked(name, found): masked(each, found) for name, each in value.items()}
    if isinstance(value, BaseModel):
        return value.model_copy(
            update={name: masked(getattr(value, name), found) for name in value.model_fields_set}
        )
    return value


class MaskingFormatter(logging.Formatter):
    """A traceback or a library's warning may quote what it was given."""

    def format(self, record: logging.LogRecord) -> str:
        return mask_secrets(super().format(record))[0]
