"""What a shell command line does, as far as its words say. It catches slips, and is no sandbox."""

import os
import posixpath
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

MAX_NESTING = 4
MAX_PATH = 1024


def _words(listed: str) -> frozenset[str]:
    return frozenset(listed.split())


_TOKEN = re.compile(
    r"""(?P<comment>\#[^\n]*) | (?P<redirect>[\d&]?>>?[&|]?|<+) | (?P<end>[;&|()\n`]|\$\()
    | (?P<word>(?:"(?:\\.|[^"\\])*+"|'[^']*+'|\\[^\n]?|\$(?!\()|[^\s;&|()<>`"'\\$])++)""",
    re.VERBOSE | re.DOTALL,
)
_HERE_DOCUMENT = re.compile(
    r"""(?<!<)<<-?\s*['"]?([A-Za-z_]\w*)['"]?([^\n]*+\n?).*?(?:^[ \t]*\1\r?$|\Z)""", re.M | re.S
)
_QUOTED = re.compile(r"""(?<!\\)"((?:\\.|[^"\\])*+)"|'([^']*+)'""", re.DOTALL)
_SHELLS = {"sh", "bash", "zsh", "dash", "fish", "pwsh", "powershell", "cmd"}
_PREFIXES = _words(
    "sudo doas env command exec time timeout nice nohup xargs busybox if then else do while { ! npx bunx "
    "uvx xvfb-run"
)
_RUNS = {"uv run", "poetry run", "pdm run", "pipenv run", "pipx run", "bundle exec", "pnpm exec", "npm exec"}
_TAKES_A_VALUE = _words("-u -g --with --extra --group --python --project --directory --from")
_HOME = re.compile(r"^(?:~|\$home\b|\$\{home(?::?\?[^}]*)?\}|\$env:userprofile|%userprofile%)(?=/|$)", re.I)
_REMOVERS = {"rm", "remove-item", "ri", "rmdir", "rd", "del"}
_RECURSIVE = re.compile(r"-[dfivIP]*[rR][a-zA-Z]*|--r[a-z]*|/[sS]")
_TEST_PROGRAMS = re.compile(
    r"py\.?test|unittest|tox|nox|jest|vitest|mocha|ava|tap|karma|cypress|rspec|phpunit|pest|ctest|gotestsum|bats"
    r"|ginkgo|behave|invoke-pester|(?:.*[-_.])?(?:run)?(?:tests?|spec)(?:[-_.].*)?"
)
_TEST_TARGETS = re.compile(r"(?:.*[-_:.])?(?:nextest|tests?|spec|check|verify|e2e)(?:[-_:A-Z].*)?|--test")
_TASK_RUNNERS = _words(
    "npm pnpm yarn bun deno node go cargo make just task mvn mvnw gradle gradlew dotnet swift mix rake "
    "rails composer flutter dart bazel sbt zig playwright hatch poe ng nx turbo xcodebuild stack cabal "
    "meson run"
)
_INTERPRETERS = re.compile(r"python[\d.]*|py|coverage|ruby|php|node|tsx|sh|bash")
_WRITERS = _words("mv cp rm touch patch apply_patch truncate set-content add-content out-file")
_GIT_WRITERS = _words("apply am commit merge rebase reset restore revert cherry-pick rm mv")
_SCRATCH = re.compile(r"/dev/|/tmp/|\$null$|nul$|\$\{?tmpdir", re.IGNORECASE)


class Command(NamedTuple):
    program: str  # in lower case, without its folder
    arguments: list[str]
    outputs: list[str]  # the files that it is redirected to


def commands_in(line: str, depth: int = 0) -> Iterator[Command]:
    words: list[str] = []
    outputs: list[str] = []
    redirect = ""
    for token in _TOKEN.finditer(_HERE_DOCUMENT.sub(r"\2", line).replace("\\\n", " ") + "\n"):
        if token["word"]:
            word = _QUOTED.sub(lambda match: match[2] or (match[1] or "").replace('\\"', '"'), token["word"])
            if not redirect:
                words.append(word)
            elif ">" in redirect and not redirect.endswith("&"):
                outputs.append(word)
        elif token["end"] and (words or outputs):
            yield from _unwrapped(words, outputs, depth)
            words, outputs = [], []
        redirect = token["redirect"] or ""


def _unwrapped(words: list[str], outputs: list[str], depth: int) -> Iterator[Command]:
    """The command behind `sudo`, `uv run` and their like, and those of a script given to `sh -c`."""
    start = 0
    while start < len(words):
        if " ".join(words[start : start + 2]) in _RUNS or words[start] in _TAKES_A_VALUE:
            start += 2
        elif _name(words[start]) in _PREFIXES or re.match(r"-|\w+=|[\d.]+[smh]?$", words[start]):
            start += 1
        else:
            break
    program, *arguments = words[start:] or [""]
    yield Command(_name(program), arguments, outputs)
    if depth < MAX_NESTING and _name(program) in {*_SHELLS, "eval"}:
        flags = [at for at, each in enumerate(arguments) if re.fullmatch(r"(?i)-[a-z]*c|-command|/c", each)]
        if flags or program == "eval":
            yield from commands_in(" ".join(arguments[flags[0] + 1 if flags else 0 :]), depth + 1)


def _name(program: str) -> str:
    return program.replace("\\", "/").rpartition("/")[2].lower().removesuffix(".exe")


def wiped_folder(commands: list[Command], folder: str) -> str | None:
    """The target of a recursive deletion that takes in the root or the home folder."""
    home, here = _resolved(str(Path.home()), "/"), _resolved(folder, "/")
    for command in commands:
        if command.program in ("cd", "pushd", "set-location"):
            here = _resolved(next((each for each in command.arguments if each[:1] != "-"), "~"), here)[
                :MAX_PATH
            ]
        for target in _deleted(command):
            path = _resolved(re.sub(r"(^|[/\\])(?:\*+|\.\*|\*\.\*)[/\\]?$", r"\1.", target), here)
            if re.fullmatch("/|[a-z]:", path) or f"{home}/".startswith(f"{path}/"):
                return target
    return None


def _deleted(command: Command) -> list[str]:
    paths = [each for each in command.arguments if each and not each.startswith("-")]
    if command.program in _REMOVERS and any(map(_RECURSIVE.fullmatch, command.arguments)):
        return paths
    flags = {each for each in command.arguments if each.startswith("-")}
    is_unfiltered = flags <= {"-delete", "-depth", "-mindepth", "-xdev", "-type"}
    return paths[:1] if command.program == "find" and "-delete" in flags and is_unfiltered else []


def _resolved(path: str, here: str) -> str:
    path = _HOME.sub(lambda _: Path.home().as_posix(), path.replace("\\ ", " ").replace("\\", "/"))
    path = os.path.expanduser(path.replace("$PWD", here))
    whole = path if re.match("/|[A-Za-z]:", path) else f"{here}/{path}"
    return posixpath.normpath(re.sub("/+", "/", whole)).lower()


def runs_tests(command: Command) -> bool:
    program, arguments = command.program, command.arguments
    if program in _TASK_RUNNERS:
        if arguments[:1] in (["install"], ["add"], ["remove"], ["i"]) or (program, arguments[:1]) == (
            "cargo",
            ["check"],
        ):
            return False
        if (program, arguments) == ("npm", ["t"]) or any(map(_TEST_TARGETS.fullmatch, arguments)):
            return True
    if program in _TASK_RUNNERS or _INTERPRETERS.fullmatch(program):
        return (
            any(_TEST_PROGRAMS.fullmatch(_name(each)) for each in arguments[:3] if " " not in each)
            and "pip" not in arguments
        )
    return program != "test" and bool(_TEST_PROGRAMS.fullmatch(program))


def written_files(command: Command) -> list[str]:
    """Those that it plainly writes by a redirection, `tee` or an edit in place."""
    paths = [each for each in command.arguments if not each.startswith("-")]
    in_place = command.program in ("sed", "perl") and any(
        re.match(r"-[nEpr]*i|--in-place", each) for each in command.arguments
    )
    written = command.outputs + (paths if command.program == "tee" else paths[-1:] if in_place else [])
    return [each for each in written if not _SCRATCH.match(each)]


def changes_files(command: Command) -> bool:
    is_git_change = command.program == "git" and bool(_GIT_WRITERS.intersection(command.arguments[:1]))
    return bool(written_files(command)) or command.program in _WRITERS or is_git_change
