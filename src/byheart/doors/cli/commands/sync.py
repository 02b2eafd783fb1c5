"""Sync with your other devices, end-to-end encrypted."""

import getpass
import os
import sys

from byheart.doors.cli.main import run_in_daemon

# The daemon does not have this shell's environment, so these go to it with the command.
VARIABLES = {
    "--endpoint": ("AWS_ENDPOINT_URL_S3", "AWS_ENDPOINT_URL", "AWS_ENDPOINT"),
    "--region": ("AWS_REGION", "AWS_DEFAULT_REGION"),
    "--access-key-id": ("AWS_ACCESS_KEY_ID",),
    "--secret-access-key": ("AWS_SECRET_ACCESS_KEY",),
    "--session-token": ("AWS_SESSION_TOKEN",),
}
KEEP_THE_KEY = (
    "Keep this key in your password manager: it is not shown again, and nobody can recover it.\n"
    "On each other device, run `byheart sync join PLACE` and paste it."
)


def main(argv: list[str]) -> int:
    action, rest = argv[:1], argv[1:]
    if {"-h", "--help"} & set(argv):
        return run_in_daemon(["sync", *argv])
    if action in (["init"], ["join"]) and any(word.lower().startswith("s3://") for word in rest):
        rest = [*_from_environment(), *rest]
    if action == ["join"] and rest and not any(word.startswith("--key") for word in rest):
        rest = [f"--key={getpass.getpass('Sync key: ')}" if sys.stdin.isatty() else "--key=-", *rest]
    code = run_in_daemon(["sync", *action, *rest])
    if action in (["init"], ["rotate"]):
        print(KEEP_THE_KEY, file=sys.stderr)
    return code


def _from_environment() -> list[str]:
    values = {flag: next(filter(None, map(os.environ.get, names)), None) for flag, names in VARIABLES.items()}
    return [f"{flag}={value}" for flag, value in values.items() if value]
