"""Where things live in the data folder. Plain strings, because every client imports this at start."""

import os

LOG_FILE = "byheart.log"


def data_folder() -> str:
    return os.path.abspath(
        os.path.expanduser(os.environ.get("BYHEART_HOME") or os.path.join("~", ".byheart"))
    )


def run_file(home: str, name: str) -> str:
    """A file that matters only while a daemon runs."""
    return os.path.join(home, "run", name)


def make_private_folders(home: str) -> None:
    os.makedirs(home, mode=0o700, exist_ok=True)
    os.makedirs(run_file(home, ""), mode=0o700, exist_ok=True)
