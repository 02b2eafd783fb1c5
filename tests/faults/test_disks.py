"""A disk that is full or read-only, and a path that is too long."""

import os
import shutil
import subprocess
import sys
from contextlib import suppress

import psutil
import pytest

from byheart import Unavailable
from byheart.store.database import STORE_FILE
from byheart.store.sqlite import LONGEST_FOLDER_BYTES, backups_of
from tests.conftest import InProcess
from tests.faults.doors import NO_MODEL, command_refusal, refusals
from tests.machine import BYHEART, contents

pytestmark = pytest.mark.sqlite_only
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX permissions and limits")


@pytest.fixture
def small_disk(machine):
    """The data folder, on a disk of its own."""
    machine.data.mkdir()
    mount = ["mount", "-t", "tmpfs", "-o", "size=3m,mode=700", "tmpfs", machine.data]
    if sys.platform != "linux" or subprocess.run(mount, capture_output=True).returncode:
        pytest.skip("needs the right to mount a tmpfs")
    yield machine.data
    machine.stop()
    subprocess.run(["umount", "--lazy", machine.data], check=True)


@pytest.fixture
def unprivileged(monkeypatch):
    """Permissions do not bind root, so its commands give that right up."""
    if os.geteuid() == 0:
        prefix = ["setpriv", "--bounding-set=-dac_override"]
        if not shutil.which("setpriv") or subprocess.run([*prefix, "true"], capture_output=True).returncode:
            pytest.skip("root needs setpriv")
        monkeypatch.setattr("tests.machine.BYHEART", [*prefix, *BYHEART])


def fill(disk, leaving=0):
    with suppress(OSError), open(disk / "filler", "ab", buffering=0) as file:
        while True:
            file.write(bytes(4096))
    os.truncate(disk / "filler", (disk / "filler").stat().st_size - leaving)


def test_a_full_disk(machine, small_disk):
    machine.run("remember", "Before the disk filled")
    machine.run("backup", "create")
    fill(small_disk, leaving=100_000)
    for argv in (["backup", "create"], ["backup", "restore", "latest"]):
        assert "Free some disk space" in command_refusal(machine, *argv)
    machine.run("remember", "They gave the last of the space back")
    fill(small_disk)
    for said in [*refusals(machine), command_refusal(machine, "export", small_disk / "all.jsonl")]:
        assert "Free some disk space" in said
    assert len(contents(machine.json("recall"))) == 2
    machine.stop()
    fill(small_disk)
    assert all("Free some disk space" in said for said in refusals(machine))

    (small_disk / "filler").unlink()
    machine.run("remember", "Afterwards")
    assert len(contents(machine.json("recall"))) == 3


@pytest.mark.skipif(not hasattr(psutil, "RLIMIT_FSIZE"), reason="needs prlimit")
def test_files_that_cannot_grow_for_a_while(machine):
    machine.run("remember", "Before")
    daemon = machine.daemon()
    limits = daemon.rlimit(psutil.RLIMIT_FSIZE)
    daemon.rlimit(psutil.RLIMIT_FSIZE, (4096, limits[1]))
    for said in [*refusals(machine), command_refusal(machine, "backup", "create")]:
        assert "free space" in said
    assert list(backups_of(machine.data / STORE_FILE).iterdir()) == []
    daemon.rlimit(psutil.RLIMIT_FSIZE, limits)
    machine.run("remember", "Afterwards")
    assert contents(machine.json("recall")) == ["Afterwards", "Before"]
    assert machine.daemon() == daemon


def test_a_batch_that_fills_the_store_is_not_half_saved(memory):
    memory.remember("Before")
    with memory.app.store.exclusive() as connection:
        connection.execute("PRAGMA max_page_count = 1")  # SQLite takes it as the present size
    with pytest.raises(Unavailable, match="Free some disk space"):
        memory.remember_many([{"content": f"Note {number} " * 50} for number in range(50)])
    assert contents(memory.recall()) == ["Before"]


@posix_only
def test_a_read_only_folder_and_a_read_only_store(machine, at_rest, unprivileged):
    def allow_writing():
        for path in (machine.data, *machine.data.iterdir()):
            path.chmod(0o700)

    memory = at_rest(model=NO_MODEL)
    memory.remember("Before")
    memory.app.close()
    machine.data.chmod(0o500)
    for said in [
        *refusals(machine),
        machine.run("install", "--yes", "--client", "codex", check=False).stderr,
    ]:
        assert str(machine.data) in said
        assert "writable" in said
        assert "Traceback" not in said
    allow_writing()
    (machine.data / STORE_FILE).chmod(0o400)
    assert all("every file there writable, then run `byheart stop`" in said for said in refusals(machine))
    assert contents(machine.json("recall")) == ["Before"]

    allow_writing()
    machine.run("stop")
    machine.run("remember", "Afterwards")

    (machine.data / "run" / "socket").chmod(0)  # as a sandbox does it
    daemon = machine.daemon()
    assert "may not connect" in command_refusal(machine, "recall")
    assert daemon.is_running()


@posix_only
def test_the_longest_path_works_and_a_longer_one_is_named(open_app, tmp_path):
    def store_at(length):
        parent = tmp_path.resolve() / ("a" * 200)
        while len(str(parent)) < length - 200:
            parent /= "b" * 100
        parent.mkdir(parents=True, exist_ok=True)
        return InProcess(open_app(parent / ("c" * (length - len(str(parent)) - 1)), model=NO_MODEL), None)

    memory = store_at(LONGEST_FOLDER_BYTES)
    memory.remember("Fits")
    memory.backup_create()
    assert memory.backup_restore("latest")["memories"] == 1
    with pytest.raises(Unavailable, match=r"too long for SQLite.*BYHEART_HOME"):
        store_at(600).remember("Does not")
