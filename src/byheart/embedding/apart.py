"""Pulling a model in a process of its own, since preparing one takes memory that is never given back."""

import json
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

from byheart.embedding.catalog import Model
from byheart.errors import Unavailable


def pull_apart(model: Model, model_dir: Path, progress: Callable[[str, int, int], None]) -> None:
    command = [sys.executable, "-P", "-X", "utf8", "-m", "byheart.embedding.pull", str(model_dir), model.repo]
    complaint = ""
    with subprocess.Popen(
        command,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    ) as process:
        for line in process.stdout or ():
            if line.startswith('{"label"'):
                progress(*json.loads(line).values())
            else:
                complaint = line.strip() or complaint
    if process.returncode:
        raise Unavailable(complaint or f"Preparing {model.name} was cut short. Run `byheart model pull`.")
