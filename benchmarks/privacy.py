"""Masking: how many secrets are caught, how much ordinary text is touched, and what it costs."""

import argparse
import random
import re
import string
import sysconfig
import time
import uuid
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from benchmarks.datasets import developer_set, retrieval_sets
from benchmarks.hooks import share
from byheart.text.secrets import mask_secrets

DATA = Path(__file__).parent.parent / "tests" / "privacy" / "data"
DRAWS = 20
LEAKED_CHARACTERS = 8
ALPHANUMERIC = string.ascii_letters + string.digits
# In a template, «h40» stands for 40 random characters of the alphabet h, and «p» for a person's password.
ALPHABETS = {
    "a": ALPHANUMERIC,
    "b": ALPHANUMERIC + "+/",
    "u": ALPHANUMERIC + "-_",
    "l": string.ascii_letters,
    "w": string.ascii_lowercase + string.digits,
    "U": string.ascii_uppercase + string.digits,
    "B": string.ascii_uppercase + "234567",
    "h": "0123456789abcdef",
    "H": "0123456789ABCDEF",
    "d": string.digits,
    "r": ALPHANUMERIC + "!#%^*_+-",
}
WORDS = ("maple", "Tiger", "Winter", "coffee", "Orbit", "dragon", "Harbor", "pixel")
LENGTHS = (10_000, 100_000, 1_000_000)
REPEATED = (
    *("a", "0", " ", "\n", "a-", "a:", "a.", "password", "password=", "password is ", "key=a ", "token: '"),
    *(
        "://",
        "://a:",
        "a@",
        "sk-",
        "eyJ",
        "eyJaaaaaaaa.",
        "curl ",
        "mysql -",
        "login: a/",
        "x is the ",
        "密码",
    ),
    *("-----BEGIN PRIVATE" + " KEY-----", "Cookie:", "[redacted:", "password=a1b2c3 ", "\\n", "\\nsk-"),
    *("@tcp(name: ", "AKIA" + "A1" * 8 + ": a-"),
)


class Sample(NamedTuple):
    text: str
    values: list[str]

    @property
    def leaks(self) -> bool:
        """Whether any eight characters in a row of a made-up value are left."""
        masked, size = mask_secrets(self.text)[0], LEAKED_CHARACTERS
        return any(
            each[at : at + size] in masked for each in self.values for at in range(len(each) - size + 1)
        )


def samples(name: str, draws: int = DRAWS) -> Iterator[Sample]:
    for template in (DATA / f"{name}.txt").read_text(encoding="utf-8").splitlines():
        chance = random.Random(template)
        for _ in range(draws):
            parts = re.split("«(.+?)»", re.sub(r"(?<!\\)\\n", "\n", template).replace("\\\\n", "\\n"))
            parts[1::2] = [_value(each, chance) for each in parts[1::2]]
            yield Sample("".join(parts), parts[1::2])


def _value(form: str, chance: random.Random) -> str:
    if form == "uuid":
        return str(uuid.UUID(int=chance.getrandbits(128), version=4))
    if form == "p":
        words = chance.choice(["", "_", "-"]).join(chance.sample(WORDS, 2))
        return f"{words}{chance.randrange(10, 2030)}{chance.choice(['', '', '!', '#'])}"
    return "".join(chance.choices(ALPHABETS[form[0]], k=int(form[1:] or 16)))


def is_touched(text: str) -> bool:
    return bool(mask_secrets(text)[1])


def made_up() -> None:
    for part in ("tuning", "unseen"):
        secrets, ordinary = list(samples(f"{part}_secrets")), list(samples(f"{part}_ordinary"))
        caught = share(sum(not each.leaks for each in secrets), len(secrets))
        touched = share(sum(is_touched(each.text) for each in ordinary), len(ordinary))
        print(f"Made up, {part}: {caught} of secrets are masked, and {touched} of look-alikes")


def real(label: str, texts: Sequence[str]) -> None:
    started = time.process_time()
    touched = sum(map(is_touched, texts))
    each = (time.process_time() - started) / len(texts) * 1e6
    print(f"{label}: {touched} of {len(texts):,} are changed; {each:.0f} µs each")


def source_lines() -> list[str]:
    """The distinct lines of the installed packages' Python files."""
    files = sorted(Path(sysconfig.get_path("purelib")).rglob("*.py"))
    lines = (line.strip() for path in files for line in path.read_text("utf-8", "replace").splitlines())
    return list(dict.fromkeys(filter(None, lines)))


def repetitive() -> None:
    for length in LENGTHS:
        took = {}
        for piece in REPEATED:
            started = time.process_time()
            mask_secrets(piece * (length // len(piece)))
            took[piece] = time.process_time() - started
        worst = max(took, key=took.__getitem__)
        print(
            f"Repetitive text of {length:,} characters: at worst {took[worst] * 1000:.0f} ms, for {worst!r}"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, help="folder of evaluation sets, whose notes are ordinary text")
    options = parser.parse_args()
    made_up()
    real("Developer notes", [each["text"] for each in developer_set()[0]["documents"]])
    for name, rows in retrieval_sets(options.data).items() if options.data else ():
        real(name, [each["text"] for row in rows for each in row["documents"]])
    real("Lines of installed packages", source_lines())
    repetitive()


if __name__ == "__main__":
    main()
