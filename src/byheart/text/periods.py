"""The days that a question names, in English or Chinese: "last week", "in March", "5月3日"."""

import re
from calendar import monthrange
from contextlib import suppress
from datetime import date, timedelta

Days = tuple[date, date]  # the first and the last

_MONTHS = "january february march april may june july august september october november december".split()  # noqa: SIM905
_MONTH = f"(?P<month>{'|'.join(_MONTHS)})"
_DAY, _YEAR = r"(?P<day>\d\d?)(?:st|nd|rd|th)?", r"(?:,? (?P<year>20\d\d))?"
_CALENDAR = [
    re.compile(pattern, re.ASCII)
    for pattern in (
        r"(?<![\w./-])(?P<year>20\d\d)-(?P<month>\d\d)-(?P<day>\d\d)\b",
        rf"\b{_MONTH} {_DAY}\b{_YEAR}",
        rf"\bon (?:the )?{_DAY} (?:of )?{_MONTH}\b{_YEAR}",
        rf"\b(?:in|during|of|last) {_MONTH}\b{_YEAR}",
        r"(?<!\d)(?:(?P<year>\d{4}) ?年 ?)?(?P<month>\d\d?) ?月(?: ?(?P<day>\d\d?) ?[日号])?",
    )
]
_UNITS = {"day": "day", "week": "week", "month": "month", "天": "day", "周": "week", "个月": "month"}
_NUMBERS = {"a": 1, "one": 1, "two": 2, "three": 3, "four": 4, "一": 1, "两": 2, "三": 3, "四": 4}
_AGO = re.compile(rf"(?<![a-z\d])(\d\d?|{'|'.join(_NUMBERS)}) ?({'|'.join(_UNITS)})(?:s? ago\b|前)", re.ASCII)
_RELATIVE = {
    phrase: back
    for phrases, back in {
        "today|this morning|今天": ("day", 0),
        "day before yesterday|前天": ("day", 2),
        "yesterday|last night|昨天|昨晚": ("day", 1),
        "this week|本周|这周": ("week", 0),
        "last week|上周|上星期|上个星期": ("week", 1),
        "this month|本月|这个月": ("month", 0),
        "last month|上个月|上月": ("month", 1),
    }.items()
    for phrase in phrases.split("|")
}
_NAMED = re.compile(
    "|".join(rf"(?<![\w.]){each}(?![\w(])" if each.isascii() else each for each in _RELATIVE), re.ASCII
)
_MAY_NAME_DAYS = re.compile(r"\d|day|week|month|night|morning|[天周月晚期]|" + "|".join(_MONTHS))


def days_named(text: str, today: date) -> Days | None:
    """With no year given, the latest such days that have begun."""
    text = text.lower()
    if not _MAY_NAME_DAYS.search(text):
        return None
    for pattern in _CALENDAR:
        if match := pattern.search(text):
            with suppress(ValueError):  # there is no such day
                return _on_calendar(match.groupdict(), today)
    if match := _AGO.search(text):
        return _back(today, _UNITS[match[2]], _NUMBERS.get(match[1]) or int(match[1]))
    match = _NAMED.search(text)
    return _back(today, *_RELATIVE[match[0]]) if match else None


def _on_calendar(parts: dict[str, str], today: date) -> Days:
    month = _MONTHS.index(parts["month"]) + 1 if parts["month"] in _MONTHS else int(parts["month"])
    day = int(parts.get("day") or 0)
    year = int(parts["year"] or today.year - ((month, day) > (today.month, today.day)))
    return (date(year, month, day),) * 2 if day else _whole_month(year, month)


def _back(today: date, unit: str, count: int) -> Days:
    if unit == "month":
        year, month = divmod(today.year * 12 + today.month - 1 - count, 12)
        return _whole_month(year, month + 1)
    if unit == "week":
        monday = today - timedelta(days=today.weekday(), weeks=count)
        return monday, monday + timedelta(days=6)
    return (today - timedelta(days=count),) * 2


def _whole_month(year: int, month: int) -> Days:
    return date(year, month, 1), date(year, month, monthrange(year, month)[1])
