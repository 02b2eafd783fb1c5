"""The draft of a README. Every line comes from a fact, and a section with no facts is left out."""

import re
from collections.abc import Callable, Collection, Iterable

from byheart.text.size import shorten
from byheart.work.readme.facts import Facts
from byheart.work.readme.words import WORDS, Language

SECTIONS = ("header", "install", "test", "scripts", "tools", "dependencies", "layout", "decisions", "license")
SUMMARY_TOKENS = 60
_ACTIVE = re.compile(
    r"(?P<code>(?<!`)(?P<ticks>`++).+?(?<!`)(?P=ticks)(?!`))|[<\\`]|\[(?<=!\[)|^[#>~=+*-](?!\*?\w)"
)


def draft(facts: Facts, language: Language, sections: Collection[str]) -> str:
    words = WORDS[language]
    bodies: dict[str, Callable[[], str]] = {
        "install": lambda: _commands(facts.install),
        "test": lambda: _commands(facts.test),
        "scripts": lambda: _list(_item(name, _code(body)) for name, body in facts.scripts.items()),
        "tools": lambda: _list(_item(name, _summary(text)) for name, text in facts.tools.items()),
        "dependencies": lambda: _list(
            f"{_code(each.name)} {_code(each.version)}".strip()
            + f" ({words['optional']})" * (each.kind == "optional")
            for each in facts.dependencies
        ),
        "layout": lambda: _list(_item(folder, _summary(text)) for folder, text in facts.layout()),
        "decisions": lambda: _list(map(_prose, facts.decisions)),
        "license": lambda: _summary(facts.main.license.strip().partition("\n")[0]),
    }
    parts = _header(facts, words) if "header" in sections else []
    for name, body in bodies.items():
        if name in sections and (text := body()):
            parts += [f"## {words[name]}", text]
    return "".join(f"{part}\n\n" for part in parts)[:-1]


def _header(facts: Facts, words: dict[str, str]) -> list[str]:
    runtimes = dict.fromkeys(
        f"{each.language} {_code(each.runtime)}" for each in facts.built_apart if each.runtime
    )
    labels = {"version": _prose(facts.main.version), "requires": ", ".join(runtimes)}
    stated = _list(f"{words[name]}: {text}" for name, text in labels.items() if text)
    return list(filter(None, [f"# {_prose(facts.name)}", _prose(facts.main.description), stated]))


def _prose(text: str) -> str:
    """On one line, where it can start no heading, HTML or image. Its code spans stay."""
    return _ACTIVE.sub(lambda match: match["code"] or f"\\{match[0]}", " ".join(text.split()))


def _summary(text: str) -> str:
    return _prose(shorten(text, SUMMARY_TOKENS))


def _ticks(text: str, least: int) -> str:
    return "`" * max([least, *(len(run) + 1 for run in re.findall("`+", text))])


def _code(text: str) -> str:
    ticks, space = _ticks(text, 1), " " * ("`" in text)
    return f"{ticks}{space}{' '.join(text.split())}{space}{ticks}" if text.strip() else ""


def _item(name: str, text: str) -> str:
    return f"{_code(name)}: {text}" if text else _code(name)


def _list(items: Iterable[str]) -> str:
    return "\n".join(f"- {item}" for item in items)


def _commands(commands: list[str]) -> str:
    lines = "\n".join(commands)
    return f"{_ticks(lines, 3)}sh\n{lines}\n{_ticks(lines, 3)}" if commands else ""
