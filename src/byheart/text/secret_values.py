"""Tells a secret value from what is written in its place: a name, a path, a placeholder, a word."""

import re

_STAND_IN = re.compile(
    r"""
      \$[{(] | \$[A-Z_][A-Z0-9_]*$ | \$[a-z_]+$ | \$[A-Za-z]+$ | \$env: | \$\d$ | %\w+%$
    | %s(?![a-z0-9]) | %\( | \#\{
    | [{<\[(] | [\W_]+$ | [a-z_-]+[-_]$ | .*(?:\.\.\.|…|\*\*\*|\$\{|\{\{|\[redacted)
    | (?i: .*(?:xxxx|placeholder|redacted) | x+$ | (?:your|insert|replace|enter)[-_ ]
         | .*[-_]here$ | change[-_]?(?:me|this)(?![a-z0-9]) )
    | (?:~|\.\.?)?/[a-z.][a-z0-9_.-]*(?:/|$) | ~/ | /Users/ | [A-Za-z]:\\ | [a-z]+:// | arn: | vault:
    | [\w./-]+\.(?:json|ya?ml|toml|txt|pem|key|env|conf|ini|py|js|ts|md|pub|p12|jks|gpg)$
    """,
    re.VERBOSE | re.ASCII,
)
_CODE = re.compile(
    r"""
      [A-Z][A-Z0-9]*(?:_[A-Z0-9]+)+$
    | [A-Za-z_][A-Za-z_.:>-]*\d{0,3}[A-Za-z_.]*[(\[]
    | [A-Za-z_]+(?:[?!]?\.[A-Za-z_]+\d?)+!?$
    | [a-z_-]+(?:/[a-z_-]+\d?)+$
    """,
    re.VERBOSE | re.ASCII,
)
# Code however jumbled it looks, such as `base64.b32encode(key)` or the type `Ed25519PrivateKey`.
_SURELY_CODE = re.compile(
    r"[a-z_][a-z0-9_]+(?:\.[a-z_][a-z0-9_]+)+(?:\(|$)|[\w.]*(?:Private|Public|Secret)(?:Key|Str|Bytes)"
)
_TERM = re.compile(
    r"(?:(?:sha|md|aes|rsa|utf|base|argon|pbkdf|hs|rs|es|ed|oauth|uuid|u?int|v|x)-?v?\d+(?:id?)?(?:-[a-z0-9]+)*"
    r"|\d+\+?-?(?:bits?|bytes?|char(?:acter)?s?|digits?|days?)|\d{1,3}[-~]\d{1,3}|\d{4}-\d\d-\d\d|\d+(?:\.\d+)+"
    r"|1password|k8s|auth0|[\w.+-]+@[a-z-]+\.[a-z.]+)$",
    re.IGNORECASE,
)
_NOT_A_VALUE = re.compile(
    r"(?:str|string|text|bytes|int|bool|boolean|any|none|null|nil|undefined|true|false|yes|no|on|off|empty|blank"
    r"|required|optional|unset|unknown|same|todo|tbd|n/a|vault|keychain|bitwarden|lastpass|keepass|bcrypt|scrypt"
    r"|varchar|await|new|pass|pw|include|omit|same-origin|[a-z_-]*(?:password|passwd|pwd|_pass|token|_key))\??$",
    re.IGNORECASE,
)
_FAMOUS_PASSWORDS = re.compile(
    r"(?:admin|root|postgres|guest|letmein|qwerty\w*|swordfish|changeit|iloveyou)$"
)
_WORD_PIECE = re.compile(r"[A-Z]?[a-z]+|[A-Z]+|\d+")
_HEX = re.compile(r"(?:0x)?[0-9a-fA-F-]+$")
_TOKEN_CHARACTERS = re.compile(r"[\w+/=.~%-]+$", re.ASCII)


def is_stand_in(value: str) -> bool:
    """Whether the value only points at a secret, or shows where one would go."""
    return bool(_STAND_IN.match(value) or _NOT_A_VALUE.match(value))


def is_name(value: str) -> bool:
    """Whether the value reads as code or as a technical term."""
    if _SURELY_CODE.match(value):
        return True
    return bool(_CODE.match(value) or _TERM.match(value)) and not is_jumbled(value)


def is_generated(value: str, shortest: int) -> bool:
    """Whether the value looks made by a random generator."""
    if len(value) < shortest or not _TOKEN_CHARACTERS.match(value):
        return False
    return bool(_HEX.match(value)) or is_jumbled(value) or any(map(_is_long_mix, re.split(r"[\W_]", value)))


def is_unlike_a_word(value: str) -> bool:
    """Whether the value could not be the next word of a sentence about a password."""
    if value.isdigit():
        return len(value) >= 4
    if _FAMOUS_PASSWORDS.match(value) or is_jumbled(value):
        return True
    if re.fullmatch(r"[a-z]{20,}|[a-z]{3,}(?:-[a-z]{3,}){3,}", value):
        return True
    if len(value) >= 8 and re.search(r"[a-z][A-Z]{2,}[a-z]|[b-df-hj-np-tv-xz]{6}", value) and value.isalpha():
        return True
    return len(value) >= 5 and bool(re.search(r"[\d!@#$%^&*]", value))


def is_jumbled(value: str) -> bool:
    """Names are made of words; random text changes between cases and digits every two or three characters."""
    pieces = _WORD_PIECE.findall(value)
    inner_breaks = len(pieces) - len(re.findall(r"[A-Za-z0-9]+", value))
    return inner_breaks >= 4 and sum(map(len, pieces)) < 3.1 * len(pieces)


def _is_long_mix(run: str) -> bool:
    if len(run) < 12 or run.isalpha():
        return False
    in_words = sum(map(len, re.findall(r"[A-Z][a-z]{3,}", run)))
    return in_words < 0.6 * len(run)
