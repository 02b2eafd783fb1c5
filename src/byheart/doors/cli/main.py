"""The `byheart` command. It starts fast because the daemon parses, runs and renders most commands."""

from __future__ import annotations

import os
import sys

from byheart.errors import ByheartError, InvalidInput, with_cure
from byheart.paths import data_folder

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import ModuleType
    from typing import Any

COMMANDS = os.path.join(os.path.dirname(__file__), "commands")
FLAGS_AS_COMMANDS = {"-h": "help", "--help": "help", "-V": "version", "--version": "version"}


def main() -> int:
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(encoding="utf-8", errors="backslashreplace")  # type: ignore[union-attr]
    try:
        return run_command(sys.argv[1:] or ["help"])
    except ByheartError as error:
        _complain(str(error))
        return 2 if isinstance(error, InvalidInput) else 1
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:  # such as `byheart recall | head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except OSError as error:
        _complain(with_cure(error))
        return 1


def run_command(argv: list[str]) -> int:
    name = FLAGS_AS_COMMANDS.get(argv[0], argv[0])
    if command := local_command(name):
        return int(command.main(argv[1:]))
    return run_in_daemon(argv)


def _complain(message: str) -> None:
    from byheart.doors.cli.terminal import inert

    print(f"byheart: {inert(message)}", file=sys.stderr)


def local_command(name: str) -> ModuleType | None:
    if not (name.isalpha() and name.islower() and os.path.exists(os.path.join(COMMANDS, f"{name}.py"))):
        return None
    return __import__(f"byheart.doors.cli.commands.{name}", fromlist=["main"])


def run_in_daemon(argv: list[str]) -> int:
    """Run the operation that a command line names, and print its reply."""
    from byheart.wire.connect import describe_caller
    from byheart.wire.session import Session

    if {"-h", "--help"} & set(argv[: argv.index("--")] if "--" in argv else argv):
        from byheart.doors.cli.parsing import help_for

        print(help_for(argv))
        return 0
    caller = describe_caller(application="cli", interactive=bool(sys.stdin and sys.stdin.isatty()))
    colour = (
        sys.stdout.isatty()
        and not os.environ.get("NO_COLOR")
        and (os.name != "nt" or "WT_SESSION" in os.environ)
    )
    listener = _Listener()
    try:
        text = Session(data_folder(), caller).ask({"argv": argv, "colour": colour}, listener)
    finally:
        listener.close()
    print(text, flush=True)
    return 0


class _Listener:
    """Serves what the daemon asks for while a command runs."""

    def __init__(self) -> None:
        self._text: str | None = None  # kept, since a retry asks again
        self._bars: Any = None

    def __call__(self, frame: dict[str, Any]) -> object:
        if "stdin" in frame:
            from byheart.wire.channel import read_input

            try:
                self._text = read_input().decode("utf-8-sig") if self._text is None else self._text
            except UnicodeDecodeError as error:
                raise InvalidInput(f"Standard input is not UTF-8 ({error}). Save it as UTF-8.") from None
            return {"text": self._text}
        from byheart.doors.cli.progress import Bars

        self._bars = self._bars or Bars()
        self._bars.update(*frame["progress"])
        return None

    def close(self) -> None:
        if self._bars:
            self._bars.close()
