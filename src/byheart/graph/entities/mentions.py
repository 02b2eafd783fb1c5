"""Find the services, technologies, people, files and identifiers in a sentence."""

import re
from collections.abc import Iterator
from functools import cache
from importlib import resources
from typing import NamedTuple

from byheart.graph.names import FILE_ENDINGS
from byheart.text.terms import STOP_WORDS

MAX_NAME = 200


class Mention(NamedTuple):
    start: int
    end: int
    name: str
    kind: str


NOT_A_NAME = STOP_WORDS | frozenset(
    """all also always another any ask avoid both call check each every everyone everything either first
    just keep last make more most must never new next no nobody none not note nothing now old one only
    other own per please run same see set since some someone something start still stop such too until
    use used uses using via while whole without yes after before because once today yesterday tomorrow
    restart deploy add fix fixed update ping prefer remember monday tuesday wednesday thursday friday
    saturday sunday january february march april june july august september october november
    december""".split()  # noqa: SIM905
)

_PATH_PART = r"[\w@.-]{1,80}"
_FILE = re.compile(
    rf"(?<![\w@.-])(?:[A-Za-z]:|~)?[/\\]?(?:{_PATH_PART}[/\\]){{0,20}}"
    rf"(?:[\w.-]{{0,80}}\w\.(?:{FILE_ENDINGS})|Dockerfile|Makefile|\.env(?:\.\w+)?)(?![\w(]|\.\w)",
    re.ASCII,
)
_ROUTE = re.compile(r"\b(?:GET|POST|PUT|PATCH|DELETE) /[\w/{}<>:-]*", re.ASCII)
_DOTTED = r"[A-Za-z_$][\w$]*(?:(?:\.|::|#)[A-Za-z_$][\w$]*)*"
_QUOTED = re.compile(rf"`({_DOTTED})(?:\([^`]{{0,80}}\))?`|`([\w@/-]{{2,60}})`")
_IDENTIFIER = re.compile(rf"(?<![\w@$.])({_DOTTED})(\((?!e?s\))[^()]{{0,80}}\))?(?![\w@])", re.ASCII)
_LOOKS_LIKE_CODE = re.compile(r"[^\W_]_|_[^\W_]|[a-z\d][A-Z]|[A-Z]{2}[a-z]{2}|\w\w(?:\.|::|#)\w\w")
_ROLE = "service|server|api|gateway|worker|queue|database|db|cluster|pipeline|app|daemon|proxy|cache|job|svc"
_SERVICE = re.compile(
    rf"(?i)(?<![\w-])(?=([a-z][\w-]{{0,40}})([ -])({_ROLE}|microservice|team|squad)(?![\w-]))", re.ASCII
)
_ALSO_NOUNS = ("deploy", "update", "check", "call")
_DETERMINED = re.compile(
    r"(?i)(?:^|\b(?:the|our|an?|on|by|with|to|from|and|old|new|legacy|owns|uses|calls) )$"
)
_CODE_ROLE = "function|method|class|module|table|component|hook|endpoint|helper|struct"
_BY_ROLE = re.compile(
    rf"(?:(?:\b[Tt]he |^)([A-Za-z]\w*) (?:{_CODE_ROLE})\b)|(?<!\w)([A-Za-z]\w*) ?(?:函数|方法|类|表|组件)",
    re.ASCII,
)
_CAPITALISED = r"[A-ZÀ-Þ][a-zß-ÿ]+(?:[ -][A-ZÀ-Þ][a-zß-ÿ]+)?"
# An @ alone makes no person: it also opens decorators and annotations.
_WHO = rf"(?<![\w.@])(@[A-Za-z][\w-]+(?![\w/])|{_CAPITALISED})"
_PERSON = re.compile(
    rf"{_WHO}(?= (?:\w+ly |now |also |still )?"
    r"(?:owns|maintains|leads|said|says|wrote|prefers|decided|asked|approved|reviews|is responsible"
    r"|is the owner)\b)"
    rf"|\b(?:[Aa]sk|[Pp]ing|[Cc]ontact|[Tt]ell|(?:owned|maintained|reviewed|written|led) by|[Aa]ccording to)"
    rf" {_WHO}\b"
)
_PROPER_NAME = re.compile(rf"(?<=[a-z,] ){_CAPITALISED}(?: [A-Z]{{2,5}}\b)?(?![\w'’-]*[A-Z\d_])\b")

_HAN = re.compile("[\u4e00-\u9fff]")
_ROLE_ZH = re.compile(r"(?:服务|系统|模块|平台|网关|中心|引擎|队列|数据库|集群|接口|(团队|小组|部门))$")
_NOT_A_NAME_ZH = frozenset(
    """依赖 调用 使用 采用 负责 维护 拥有 取代 替代 替换 代替 迁移 重启 启动 停止 部署 修改 更新
    升级 检查 访问 连接 通过 需要 提供 导致 换成 改用 通知 请求 新版 旧版 整个 现在 目前 已经
    决定 接手 可能 是 用 有 在 说 问 找 到""".split()  # noqa: SIM905
)
_NAME_TAGS_ZH = ("n", "v", "j", "l", "b", "eng")
_PERSON_BEFORE_ZH = re.compile(r"(?:由|找|问|联系|通知|是|给)\s*$")
_PERSON_AFTER_ZH = re.compile(
    r"\s*(?:现在|目前|主要)?(?:负责|维护|说|决定|建议|认为|要求|接手|写的|喜欢|(?:[和与、]\w{2,3}|是\w{1,12})负责)"
)


def mentions_in(sentence: str) -> list[Mention]:
    """In order, and never overlapping: of two readings of the same words, the one found first stands."""
    taken = bytearray(len(sentence))
    found = []
    for mention in _readings(sentence):
        if len(mention.name) <= MAX_NAME and not any(taken[mention.start : mention.end]):
            taken[mention.start : mention.end] = b"\1" * (mention.end - mention.start)
            found.append(mention)
    return sorted(found)


def usual_name(name: str) -> str:
    """`PostgreSQL` for `postgres`; any other name as it is."""
    return _technologies()[1].get(name.casefold(), name)


def _is_technology(name: str) -> bool:
    return name.casefold() in _technologies()[1]


def _readings(sentence: str) -> Iterator[Mention]:
    for match in _FILE.finditer(sentence):
        if not _is_technology(match[0]):  # Node.js is no file
            yield Mention(*match.span(), match[0], "file")
    for match in _ROUTE.finditer(sentence):
        yield Mention(*match.span(), match[0].rstrip(":"), "api")
    for match in _QUOTED.finditer(sentence):
        name = match[1] or match[2]
        if _is_technology(name):
            yield Mention(*match.span(), usual_name(name), "technology")
        else:
            yield Mention(*match.span(), name, "service" if _SERVICE.match(name) else "identifier")
    for match in _IDENTIFIER.finditer(sentence):
        is_code = match[2] is not None or _LOOKS_LIKE_CODE.search(match[1])
        if (
            is_code
            and not _is_technology(match[1])
            and not match[1].endswith((".com", ".org", ".io", ".net"))
        ):
            yield Mention(
                match.start(), match.end() if match[2] == "()" else match.end(1), match[1], "identifier"
            )
    yield from _services(sentence)
    for match in _technologies()[0].finditer(sentence):
        if not (match[0] == "Go" and match.start() == 0):
            yield Mention(*match.span(), usual_name(match[0]), "technology")
    for pattern, kind in ((_BY_ROLE, "identifier"), (_PERSON, "person"), (_PROPER_NAME, "name")):
        for match in pattern.finditer(sentence):
            yield from _trimmed(match, kind)
    if _HAN.search(sentence):
        yield from _chinese(sentence)


def _trimmed(match: re.Match[str], kind: str) -> Iterator[Mention]:
    """The matched name, less an opening word that is capitalised only because it starts the sentence."""
    group = match.lastindex or 0
    name = match[group]
    first, _, rest = name.partition(" ")
    if first.lower() in NOT_A_NAME:
        name = rest
    if name and name.lower() not in NOT_A_NAME:
        yield Mention(match.end(group) - len(name), match.end(group), name.removeprefix("@"), kind)


def _services(sentence: str) -> Iterator[Mention]:
    for match in _SERVICE.finditer(sentence):
        first, joint, role = match.groups()
        is_named = joint == "-" or _DETERMINED.search(sentence[max(0, match.start() - 8) : match.start()])
        # In "the Redis cluster" the thing is Redis.
        is_word = first.lower() in NOT_A_NAME and first.lower() not in _ALSO_NOUNS
        if is_named and not is_word and (joint == "-" or not _is_technology(first)):
            kind = "team" if role.lower() in ("team", "squad") else "service"
            yield Mention(match.start(), match.end(3), first + joint + role, kind)


def _chinese(sentence: str) -> Iterator[Mention]:
    import rjieba  # its dictionary is slow to load, and English never needs it

    position, name_start = 0, None
    for word, tag in rjieba.tag(sentence):
        start, position = position, position + len(word)
        is_person = _PERSON_AFTER_ZH.match(sentence, position) or _PERSON_BEFORE_ZH.search(
            sentence[max(0, start - 4) : start]
        )
        role = _ROLE_ZH.search(word)
        if (
            tag.startswith("nr")
            and is_person
            and not role
            and not _ROLE_ZH.search(sentence[position : position + 2])
        ):
            yield Mention(start, position, word, "person")
            name_start = None
        elif role and (name_start is not None or role.start() > 1):
            start = start if name_start is None else name_start
            yield Mention(start, position, sentence[start:position], "team" if role[1] else "service")
            name_start = None
        elif word in _NOT_A_NAME_ZH or not (tag.startswith(_NAME_TAGS_ZH) or (tag == "x" and word.isalpha())):
            name_start = name_start if word == " " and sentence[start - 1].isascii() else None
        elif name_start is None or start - name_start > 4 or word.isascii():
            name_start = start


@cache
def _technologies() -> tuple[re.Pattern[str], dict[str, str]]:
    """A pattern for all of them, and the usual name for each spelling."""
    listing = (resources.files(__package__) / "technologies.txt").read_text(encoding="utf-8")
    usual, patterns = {}, []
    for line in listing.splitlines():
        spellings = [] if line.startswith("# ") else line.split(", ")
        for spelling in spellings:
            word = spelling.removesuffix("!")
            usual[word.casefold()] = spellings[0].removesuffix("!")
            patterns.append((len(word), re.escape(word) if word != spelling else f"(?i:{re.escape(word)})"))
    alternatives = "|".join(pattern for _, pattern in sorted(patterns, reverse=True))
    return re.compile(rf"(?<![\w.-])(?:{alternatives})(?![\w+#])", re.ASCII), usual
