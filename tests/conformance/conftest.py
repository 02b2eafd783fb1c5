"""Node, the pinned packages of package.json, and a daemon for them to talk to."""

import hashlib
import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest
from filelock import FileLock

from tests.machine import Machine
from tests.programs import CACHE, ENVIRONMENT, conda_program

HERE = Path(__file__).parent


@pytest.fixture(scope="package")
def node():
    """Gives the command that runs a script of this folder, or of a package."""
    program = conda_program(["nodejs=22"], "node", from_path=False)
    pins = hashlib.sha256((HERE / "package-lock.json").read_bytes()).hexdigest()[:12]
    installed = CACHE / "programs" / f"mcp-clients-{pins}"
    with FileLock(f"{installed}.lock"):
        shutil.copytree(HERE, installed, dirs_exist_ok=True, ignore=shutil.ignore_patterns("*.py*", "node_*"))
        if not (installed / "complete").exists():
            npm = [shutil.which("npm", path=program.parent), "ci", "--ignore-scripts", "--no-audit"]
            path = f"{program.parent}{os.pathsep}{ENVIRONMENT['PATH']}"
            subprocess.run(npm, cwd=installed, env=ENVIRONMENT | {"PATH": path}, check=True)
            (installed / "complete").touch()

    def command(script, *arguments):
        words = [json.dumps(each) if isinstance(each, dict) else str(each) for each in arguments]
        return [program, installed / script, *words]

    return command


@pytest.fixture(scope="package")
def served(tmp_path_factory, model_dir):
    machine = Machine(tmp_path_factory.mktemp("served"), model_dir)
    machine.token = machine.run("token").stdout.strip()
    yield machine
    machine.stop()
