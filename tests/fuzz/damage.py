"""Strategies that damage a sound input a little, since wholly random input is refused at its first byte."""

import copy

from hypothesis import strategies as st

FRAGMENTS = (
    *"\n\r\t \0\"'`\\,;:|#-*[]{}<>=&!?@%/.0§\ufeff\x85\xa0\u2028²٣İ中😀",
    *(
        "\r\n",
        "---\n",
        "```\n",
        "<!--",
        "-->",
        "- [ ] ",
        "    ",
        "null",
        "1e999",
        "9" * 30,
        "\\ud800",
        "\\u0000",
    ),
    *("//", "/*", '"""', "[[", "&a ", "*a", "<<: ", "!!binary ", "? ", "|\n", "2027-02-30", "0000", "+99:99"),
)
scalars = st.sampled_from(
    [
        *(
            None,
            True,
            False,
            0,
            1,
            -1,
            1.5,
            2**31,
            2**63,
            -(2**63) - 1,
            10**30,
            1e308,
            float("inf"),
            float("nan"),
        ),
        *(
            "",
            " ",
            "x",
            "1",
            "user",
            "中文",
            "\0",
            "a\0b",
            "\ud800",
            "[",
            "[1]",
            "{}",
            "%",
            "a\nb",
            "²",
            "x" * 300,
        ),
    ]
)
values = st.recursive(
    scalars,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(["a", "text", "id"]), inner),
    max_leaves=3,
)


@st.composite
def damaged_text(draw, text):
    for _ in range(draw(st.integers(1, 4))):
        start = draw(st.sampled_from(range(len(text) + 1)))
        stop = start + draw(st.sampled_from([0, 0, 1, 3, 20, len(text)]))
        text = text[:start] + draw(st.sampled_from(["", text[start:stop] * 2, *FRAGMENTS])) + text[stop:]
    return text


@st.composite
def damaged_value(draw, value, replacements=values):
    """With a few of its parts, at any depth, replaced or left out."""
    value = copy.deepcopy(value)
    for _ in range(draw(st.integers(1, 3))):
        if places := list(_places(value)):
            holder, key = draw(st.sampled_from(places))
            if draw(st.integers(0, 5)):
                holder[key] = draw(replacements)
            else:
                del holder[key]
    return value


def _places(value):
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from _places(value[key])
