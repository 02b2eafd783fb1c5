"""The days that a question names."""

from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from byheart.text.periods import days_named

TODAY = date(2027, 1, 13)  # a Wednesday


@pytest.mark.parametrize(
    ("question", "first", "last"),
    [
        ("What did we decide yesterday?", "2027-01-12", "2027-01-12"),
        ("the bug from the day before yesterday", "2027-01-11", "2027-01-11"),
        ("昨天CI为什么挂了", "2027-01-12", "2027-01-12"),
        ("last week's outage", "2027-01-04", "2027-01-10"),
        ("上个月的迁移", "2026-12-01", "2026-12-31"),
        ("two weeks ago", "2026-12-28", "2027-01-03"),
        ("3天前改了什么", "2027-01-10", "2027-01-10"),
        ("the incident in February", "2026-02-01", "2026-02-28"),
        ("on January 5th", "2027-01-05", "2027-01-05"),
        ("on 9 November, 2022", "2022-11-09", "2022-11-09"),
        ("2026年5月3日的会", "2026-05-03", "2026-05-03"),
        ("release of 2026-12-24", "2026-12-24", "2026-12-24"),
    ],
)
def test_named_days(question, first, last):
    assert days_named(question, TODAY) == (date.fromisoformat(first), date.fromisoformat(last))


@pytest.mark.parametrize(
    "question",
    [
        "why does date.today() fail",
        "what may break",
        "gpt-4o-2024-08-06 limits",
        "on February 30",
        "13月",
        "每周发布",
    ],
)
def test_these_name_none(question):
    assert days_named(question, TODAY) is None


PIECES = [
    "on",
    "in",
    "may",
    "0",
    "31",
    "99",
    "0000",
    "2026",
    "-",
    "年",
    "月",
    "日",
    "ago",
    "days",
    "个月",
    "前",
]


@given(st.lists(st.sampled_from(PIECES)), st.booleans())
def test_any_wording_gives_days_in_order_or_none(words, spaced):
    days = days_named((" " * spaced).join(words), TODAY)
    assert days is None or days[0] <= days[1]
