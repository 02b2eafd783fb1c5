"""Dates, tags and flags as files spell them. Each raises ValueError with the cause and the cure."""

import json
import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import datetime, tzinfo
from typing import Any

_NUMERIC = re.compile(r"(\d{1,4}) ?[-/.年] ?(\d{1,2}) ?[-/.月] ?(\d{1,4})日?(?:[ T,]+(.+))?")
_WORDED = ("%d %b %Y", "%d %B %Y", "%b %d %Y", "%B %d %Y", "%d-%b-%Y", "%d-%b-%y")
_TIMES = ("%H:%M:%S", "%H:%M", "%I:%M:%S %p", "%I:%M %p")
LATEST = 2**33  # the year 2242, which every system can show
_YEARS = range(1971, 2200)
_FLAGS = {
    **dict.fromkeys(["true", "yes", "y", "1", "1.0", "x", "✓", "是"], True),
    **dict.fromkeys(["false", "no", "n", "0", "0.0", "", "否"], False),
}


def instant(value: object, zone: tzinfo | None = None, day_first: bool | None = None) -> float | None:
    """Seconds since 1970. A time without an offset is in the caller's zone."""
    text = " ".join(str(value or "").split())
    if not text:
        return None
    moment = _moment(text, day_first)
    if moment is None or moment.year not in _YEARS:
        raise ValueError(f"{text[:40]!r} is not a date. Write it like 2027-01-31")
    return (moment if moment.tzinfo else moment.replace(tzinfo=zone)).timestamp()


def _moment(text: str, day_first: bool | None) -> datetime | None:
    with suppress(ValueError):
        return datetime.fromisoformat(text.replace(" UTC", "Z"))
    days: tuple[str, ...] = _WORDED
    if numeric := _NUMERIC.fullmatch(text):
        text = f"{'-'.join(numeric.groups()[:3])} {numeric[4] or ''}".strip()
        days = (_order(numeric, day_first),)
    for form in [f"{day} {time}" for day in days for time in _TIMES] if ":" in text else days:
        with suppress(ValueError):
            return datetime.strptime(text.replace(",", ""), form)  # noqa: DTZ007
    return None


def _order(numeric: re.Match[str], day_first: bool | None) -> str:
    if len(numeric[1]) == 4:
        return "%Y-%m-%d"
    first, second = int(numeric[1]), int(numeric[2])
    if day_first is None and first != second and max(first, second) <= 12:
        raise ValueError(
            f"{numeric[0]!r} may have the day or the month first. Add --day-first or --no-day-first"
        )
    year = "%Y" if len(numeric[3]) == 4 else "%y"
    return f"%d-%m-{year}" if (first > 12 if day_first is None else day_first) else f"%m-%d-{year}"


def is_day_first(dates: Iterable[str]) -> bool | None:
    """What the dates of one column show by a number above 12, if they agree."""
    pairs = (
        (int(each[1]), int(each[2])) for each in map(_NUMERIC.fullmatch, dates) if each and len(each[1]) < 3
    )
    shown = {first > 12 for first, second in pairs if max(first, second) > 12}
    return shown.pop() if len(shown) == 1 else None


def listed(value: Any) -> list[Any]:
    """A list, JSON text of one, or words between separators."""
    if isinstance(value, list):
        return value
    text = str(value or "")
    with suppress(ValueError, RecursionError):
        if isinstance(parsed := json.loads(text), list):
            return parsed
    return [part.strip() for part in re.split("[,，;；|、\n]", text) if part.strip()]


def flag(text: str) -> bool:
    if text.lower() not in _FLAGS:
        raise ValueError(f"{text[:40]!r} is neither yes nor no. Write one of them")
    return _FLAGS[text.lower()]


def json_object(text: str) -> dict[str, Any]:
    try:
        parsed = json.loads(text)
    except RecursionError:
        raise ValueError("its JSON is nested too deeply") from None
    except json.JSONDecodeError as error:
        line = f"line {error.lineno}, " if error.lineno > 1 and error.pos < len(text.rstrip()) else ""
        raise ValueError(f"it is not valid JSON ({error.msg}, {line}column {error.colno})") from None
    if not isinstance(parsed, dict):
        raise ValueError("it is not a JSON object")
    return parsed
