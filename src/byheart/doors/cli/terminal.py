"""Text that is safe to print."""

import json
import re
from typing import Any

# The last range draws nothing, yet a model reads it as letters.
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\U000e0000-\U000e007f]")


def inert(value: Any) -> Any:
    """The value with the control characters in its texts spelled out, so that a terminal shows them."""
    if isinstance(value, str):
        return _CONTROL.sub(lambda match: ascii(match[0])[1:-1], value.replace("\r\n", "\n"))
    if isinstance(value, list):
        return [inert(each) for each in value]
    if isinstance(value, dict):
        return {inert(name): inert(each) for name, each in value.items()}
    return value


def inert_json(text: str) -> str:
    """JSON escapes only some of the control characters by itself."""
    return _CONTROL.sub(lambda match: json.dumps(match[0])[1:-1], text)
