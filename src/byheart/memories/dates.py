"""Durations and dates as people write them. A bare date is the caller's local day."""

import re
import time
from datetime import UTC, date, datetime, timedelta, tzinfo

from byheart.errors import InvalidInput
from byheart.text.periods import days_named

DAY = 86_400
LONGEST = 36_500 * DAY
NEVER = "never"
_UNITS = {
    **dict.fromkeys(["s", "sec", "second"], 1),
    **dict.fromkeys(["m", "min", "minute"], 60),
    **dict.fromkeys(["h", "hr", "hour"], 3600),
    **dict.fromkeys(["d", "day"], DAY),
    **dict.fromkeys(["w", "week"], 7 * DAY),
    **dict.fromkeys(["mo", "month"], 30 * DAY),
    **dict.fromkeys(["y", "year"], 365 * DAY),
}
_DURATION = re.compile(r"(\d{1,12}(?:\.\d+)?) ?([a-z]{2,}(?<!m)(?=s$)|[a-z]+)s?")
_DAYS_AGO = {"today": 0, "yesterday": 1}


def _seconds(text: str) -> float | None:
    if text.strip().endswith("M"):  # minutes or months
        return None
    match = _DURATION.fullmatch(text.strip().lower())
    return float(match[1]) * _UNITS[match[2]] if match and match[2] in _UNITS else None


def expiry(ttl: str | None) -> float | None:
    if ttl is None or ttl.strip().lower() in ("", NEVER):
        return None
    seconds = _seconds(ttl)
    if not seconds or seconds > LONGEST:
        raise InvalidInput(
            f"ttl: {ttl!r} is not a duration of up to 100 years. Write it like 30m, 7d, 6mo or {NEVER}."
        )
    return time.time() + seconds


def period(after: str | None, before: str | None, zone: tzinfo | None) -> tuple[float | None, float | None]:
    """Both ends count as inside: a bare date means that whole day."""
    start = _instant("after", after, zone, days_later=0) if after else None
    stop = _instant("before", before, zone, days_later=1) if before else None
    if start is not None and stop is not None and start >= stop:
        raise InvalidInput(f"after: {after!r} is later than before, {before!r}. Swap them.")
    return start, stop


def period_named(question: str, zone: tzinfo | None) -> tuple[float, float] | None:
    """The start and end of the days that a question speaks of."""
    if not (days := days_named(question, datetime.now(zone).date())):
        return None
    first, last = (day.isoformat() for day in days)
    return _instant("query", first, zone, days_later=0), _instant("query", last, zone, days_later=1)


def _instant(argument: str, text: str, zone: tzinfo | None, days_later: int) -> float:
    text = text.strip()
    if (seconds := _seconds(text)) is not None:
        return time.time() - seconds
    if text.lower() in _DAYS_AGO:
        text = (datetime.now(zone).date() - timedelta(_DAYS_AGO[text.lower()])).isoformat()
    try:
        moment = datetime.fromisoformat(text)
        if not 1971 <= moment.year < 3000:  # beyond what every system can convert, and beyond any note
            return 0 if moment.year < 1971 else float("inf")
        if len(text) <= len("2027-01-31"):
            moment += timedelta(days_later)
        return (moment if moment.tzinfo else moment.replace(tzinfo=zone)).timestamp()
    except (ValueError, OverflowError, OSError):
        raise InvalidInput(
            f"{argument}: {text!r} is not a date. Write it like 2027-01-31, 2027-01-31T09:00, today or 7d."
        ) from None


def local_day(instant: float, zone: tzinfo | None) -> date:
    return datetime.fromtimestamp(instant, zone).date()


def utc_text(instant: float) -> str:
    return datetime.fromtimestamp(instant, UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
