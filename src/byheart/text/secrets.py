"""Masks the secrets in a text and leaves every other character as it was."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from byheart.text.secret_formats import PARTNERS, PLACES, PREFIXED, PRIVATE_KEY, TOKEN, TOKEN_KINDS
from byheart.text.secret_values import is_generated, is_jumbled, is_name, is_stand_in, is_unlike_a_word

MOST_PASSES = 5
_LABEL_KINDS = {
    "password": "password passwd passphrase passcode requirepass pass pwd pw credentials creds 密码 口令 "
    "psk storepass keypass 密碼 パスワード 비밀번호 passwort kennwort contraseña senha passe пароль Пароль",
    "secret": "secret",
    "token": "token bearer basic authorization 令牌 凭证",
    "api-key": "key key_base 密钥 秘钥 私钥 金鑰 密鑰",
}
_KIND_OF_LABEL = {label: kind for kind, labels in _LABEL_KINDS.items() for label in labels.split()}
_LABEL = re.compile("(?:" + "|".join(sorted(_KIND_OF_LABEL, key=len, reverse=True)) + ")(?!(?<=[a-z])[a-z])")
# These labels also occur in plain sentences ("tests pass: 1200"), so they need more evidence.
_LOOSE_LABELS = frozenset({"pass", "passe", "pwd", "pw", "credentials", "creds"})

_LINK = re.compile(
    r"""
      (?:_(?:prod|production|staging|dev|test|live|\d))? (?:["'][ ]value(?==))?
      [\\"'`*\]]{0,3}+ (?::[ ]?str(?:ing)?(?=[ ]?=))? [ \t]{0,20}+
      (?P<sign>:=|=>|[=:：＝|]|(?<=["']),)(?![=:])
      (?:\*\*(?=[ ]))? (?:(?:[ \t]{0,20}+\r?\n){1,2}+(?=\S++[ \t]*+(?:\r?\n|$)))?
    | `? (?:[ ](?:for|of|on|to|in|at)(?:[ ][\w@./'-]{1,40}+){1,6}? | [ ]?[(（][^()（）\n]{1,40}[)）])?
      (?: [ ]?[:：=](?!=) | 's(?=[ ])
        | [ ](?:(?:is[ ]|was[ ]|has[ ]been[ ])?(?:changed|set|reset|rotated)[ ]to
              |is|was|are|to|ist|lautet|est?|é|->|→)
          (?:[ ](?:now|still|just|currently))? (?::|(?=[ ])) )
    | [ ]? (?:现在|已经|已|还|就|都|默认|统一){0,2}
      (?:是|为|為|は|[는은]|(?:修改|重置|更新|设置|改|换|设)[成为]了?|用) [:：]?
    | (?=[ ]) | (?<=[^\x00-\x7f])
    """,
    re.VERBOSE | re.IGNORECASE,
)
_VALUE = re.compile(
    r"""
    [ \t]{0,20}+ (?:(?:Bearer|Basic|[Tt]oken)[ ])?
    (?: (?:\*\*|[bur\\]?["'`“‘「]) (?P<quoted>[^\n"'`“”‘’「」]{1,4096}?) (?:\*\*(?!\*)|\\?["'`”’」])
      | (?P<bare>[!#-&(-_a-~]{1,4096}+) )
    """,
    re.VERBOSE,
)
_NEXT_FIELD = re.compile(r"[;&,][A-Za-z_][\w ]{0,30}=|;[A-Z][a-z]+$|\\n")
_NAME_BEFORE = re.compile(r"[\w.-]*$", re.ASCII)
_ACCOUNT = re.compile(r"\b(?:user|username|login):? \S+ $")
_USED_AS = re.compile(
    r"(?<![^\s`])([^\s`]{6,200}+)`? (?:as|is) (?:the|our|my) "
    r"(?:\w+ ){0,2}(password|(?:API|api|secret) key|token)\b(?! (?:field|hash|type|name|format))"
)
_LOGIN = re.compile(
    r"(?i:\blogin|账号)(?: is|是|[:：]) ?[\w.@-]{1,60} ?/ ?([!-~]{6,128})(?<![.,;])", re.ASCII
)
_IN_MASK = re.compile(r"\[redacted:[a-z-]*$")
_OPEN_KEY = re.compile(
    r"(?:cache|primary|foreign|sort|partition|shard|idempotency|public|pub|publishable|row|object|s3|redis|lock"
    r"|dedupe?|routing|hash|gpg|pgp|host|site|issue|project|kms|mon|hot|page|next|cursor|continuation|design"
    r"|publickey|\d{12}:|缓存|幂等)[ _-]?$"
)
_SECRET_KEY = re.compile(r"(?:api|secret|access|auth|app|private|signing|master|encryption|license)[ _-]?$")
_ASCII_LOWER = bytes.maketrans(bytes(range(65, 91)), bytes(range(97, 123)))


class _Secret(NamedTuple):
    start: int
    end: int
    kind: str


def mask_secrets(text: str) -> tuple[str, list[str]]:
    """The text with each secret replaced by `[redacted:KIND]`, and the kinds found, each once."""
    kinds: dict[str, None] = {}
    # Surest first. A mask can uncover another secret's label, so look again: a few times, to stay linear.
    for _ in range(MOST_PASSES):
        unmasked = text
        for find in (_private_keys, _tokens, _placed, _labelled, _implied, _prefixed):
            if secrets := sorted(find(text)):
                text = _mask(text, secrets, kinds)
        if text == unmasked:
            break
    return text, list(kinds)


def _mask(text: str, secrets: list[_Secret], kinds: dict[str, None]) -> str:
    pieces, position = [], 0
    for start, end, kind in secrets:
        touches_mask = _IN_MASK.search(text, max(0, start - 40), start) or "[redacted" in text[start:end]
        if start >= position and not touches_mask:
            pieces += [text[position:start], f"[redacted:{kind}]"]
            position = end
            kinds[kind] = None
    return "".join([*pieces, text[position:]])


def _private_keys(text: str) -> Iterator[_Secret]:
    return (_Secret(*match.span(), "private-key") for match in PRIVATE_KEY.finditer(text))


def _tokens(text: str) -> Iterator[_Secret]:
    kinds = set()
    for match in TOKEN.finditer(text):
        kind = TOKEN_KINDS[(match.lastindex or 1) - 1]
        # Only the bare `sk-` prefix is shared with ordinary names, such as CSS classes.
        if not is_stand_in(match[0]) and (kind != "api-key" or is_generated(match[0], 20)):
            kinds.add(kind)
            yield _Secret(*match.span(), kind)
    for kind in kinds & PARTNERS.keys():
        partner, form = PARTNERS[kind]
        for match in form.finditer(text):
            if not match[0].islower() and not TOKEN.match(match[0]) and is_generated(match[0], 30):
                yield _Secret(*match.span(), partner)


def _prefixed(text: str) -> Iterator[_Secret]:
    for match in PREFIXED.finditer(text) if "_" in text or "-" in text else ():
        if is_jumbled(match[1]) and not (match[1].islower() or match[1].isupper() or is_stand_in(match[0])):
            yield _Secret(*match.span(), "api-key")


def _placed(text: str) -> Iterator[_Secret]:
    for kind, hint, form in PLACES:
        if hint in text:
            for match in form.finditer(text):
                if not is_stand_in(match[1]) and not re.fullmatch(r"[A-Z]+(?:_[A-Z]+)+", match[1]):
                    yield _Secret(*match.span(1), kind)


def _labelled(text: str) -> Iterator[_Secret]:
    # Lower-casing ASCII alone keeps every position; `str.lower` can change a text's length.
    lowered = text.encode(errors="surrogatepass").translate(_ASCII_LOWER).decode(errors="surrogatepass")
    position = 0
    while label := _LABEL.search(lowered, position):
        position = label.end()
        link = _LINK.match(text, position)
        value = link and _VALUE.match(text, link.end())
        if not link or not value:
            continue
        start, end = _value_span(value)
        if _is_secret(text[start:end], label, link, value):
            yield _Secret(start, end, _KIND_OF_LABEL[label[0]])
            position = end
        elif end - start > 200:
            position = end  # Keeps the cost linear on one endless word.


def _implied(text: str) -> Iterator[_Secret]:
    """Secrets with no label before them: "use X as the password", "login: admin / X"."""
    for match in _LOGIN.finditer(text) if "/" in text else ():
        if not is_stand_in(match[1]) and not is_name(match[1]) and is_unlike_a_word(match[1]):
            yield _Secret(*match.span(1), "password")
    for match in _USED_AS.finditer(text) if " as " in text or " is " in text else ():
        value, kind = match[1], _KIND_OF_LABEL[match[2].split()[-1]]
        is_secret = is_unlike_a_word(value) if kind == "password" else is_generated(value, 20)
        if is_secret and not is_stand_in(value) and not is_name(value):
            yield _Secret(*match.span(1), kind)


def _value_span(value: re.Match[str]) -> tuple[int, int]:
    """Where the value is, without the punctuation or the further fields that follow it."""
    if value["quoted"]:
        return value.span("quoted")
    bare = _NEXT_FIELD.split(value["bare"], maxsplit=1)[0].rstrip(".,;:?\\")
    for opening, closing in ("()", "[]", "{}"):
        if opening not in bare:
            bare = bare.rstrip(closing)
    return value.start("bare"), value.start("bare") + len(bare)


def _is_secret(candidate: str, label: re.Match[str], link: re.Match[str], value: re.Match[str]) -> bool:
    if len(candidate) < 3 or is_stand_in(candidate) or is_name(candidate):
        return False
    before = link.string[max(0, label.start() - 40) : label.start()]
    name = _NAME_BEFORE.findall(before)[0] + link.string[label.start() : label.end()]
    is_setting = link["sign"] in ("=", ":", ":=", "=>") and (
        bool(value["quoted"]) or (name.isupper() and link[0] == "=" and value.start("bare") == link.end())
    )
    if _KIND_OF_LABEL[label[0]] == "password":
        return _is_password(candidate, name, is_setting, label, link, value)
    return _is_key(candidate, before.lower(), is_setting, label[0], link)


def _is_password(
    candidate: str,
    name: str,
    is_setting: bool,
    label: re.Match[str],
    link: re.Match[str],
    value: re.Match[str],
) -> bool:
    is_bare_link = not link[0].strip()
    if label[0] in _LOOSE_LABELS and not re.search(r"(?i:[_.-](?:pass|pwd|pw))$|[a-z]P(?:ass|wd)$", name):
        is_verb = (
            label[0] == "pass"
            and not link["sign"]
            and not _ACCOUNT.search(link.string, max(0, label.start() - 40), label.start())
        )
        is_whole_word = name.lower() == label[0] and not is_verb
        return (
            is_whole_word and not candidate.isdigit() and " " not in candidate and is_unlike_a_word(candidate)
        )
    if not candidate.isascii():
        return is_setting and is_unlike_a_word(candidate) and " " not in candidate
    if " " in candidate:
        return label[0] == "passphrase" or (is_setting and name.isupper())
    if is_setting or (value["quoted"] and not is_bare_link and not link["sign"] and "`" not in value[0]):
        return True
    if is_bare_link and not name.startswith("-"):
        return len(candidate) >= 6 and is_unlike_a_word(candidate)
    ends_line = value.string[value.end() : value.end() + 1] in ("", "\n", "\r")
    is_field = name.startswith("--") and link[0] == "="
    is_field |= link[0] in (":", "=") and ends_line and value[0][-1].isalpha()
    return is_unlike_a_word(candidate) or (is_field and candidate.isalpha() and len(candidate) >= 6)


def _is_key(candidate: str, before: str, is_setting: bool, label: str, link: re.Match[str]) -> bool:
    if _OPEN_KEY.search(before):
        return False
    if label in ("basic", "authorization"):
        return is_generated(candidate, 12) and (label == "authorization" or candidate.endswith("="))
    is_surely_secret = label not in ("key", "token") or bool(_SECRET_KEY.search(before))
    if not link[0].strip() and label != "bearer":
        return is_generated(candidate, 20) and (
            is_surely_secret or label == "token" or not candidate.islower()
        )
    if is_generated(candidate, 10 if is_surely_secret else 16):
        return True
    if not is_surely_secret or " " in candidate or not candidate.isascii():
        return False
    if re.fullmatch(r"[a-z]+(?:[-_/.:][a-z]*\d*)+", candidate):  # The name of a secret in some store.
        return is_setting and link[0] == "=" and "/" not in candidate
    return len(candidate) >= 8 and (is_unlike_a_word(candidate) or (is_setting and link[0] == "="))
