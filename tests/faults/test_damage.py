"""However the store's file is harmed, the user is told so, and the cure that is named works."""

import random
import shutil
import sys

import pytest

from byheart import Unavailable
from byheart.store.database import STORE_FILE
from tests.conftest import InProcess
from tests.faults.doors import NO_MODEL, command_refusal, refusals
from tests.machine import contents

pytestmark = pytest.mark.sqlite_only
NOTES = [f"Worker {number} drains its own queue, and then it rests" for number in range(150)]
PAGE = 4096


@pytest.fixture
def backed_up(machine, at_rest):
    memory = at_rest(model=NO_MODEL)
    memory.remember_many([{"content": each} for each in NOTES])
    memory.backup_create()
    memory.app.close()
    return machine.data / STORE_FILE


def test_an_emptied_file_is_not_taken_for_a_new_store(machine, backed_up):
    backed_up.write_bytes(b"")
    for said in [command_refusal(machine, "status"), *refusals(machine), command_refusal(machine, "recall")]:
        assert "store is damaged" in said
        assert "byheart backup restore latest" in said
    assert backed_up.read_bytes() == b""
    assert machine.json("backup", "restore", "latest")["memories"] == len(NOTES)


def test_without_a_backup_none_is_promised(machine, backed_up, at_rest):
    shutil.rmtree(machine.data / "backups")
    backed_up.write_bytes(backed_up.read_bytes()[: 10 * PAGE])
    with pytest.raises(Unavailable, match=r"no backup here.*move the file away"):
        at_rest(model=NO_MODEL).recall()


@pytest.mark.skipif(sys.platform == "win32", reason="Windows does not let an open file be replaced")
def test_no_write_is_acknowledged_into_a_file_that_was_replaced(memory, tmp_path):
    memory.remember("Before")
    path = memory.app.store.path
    shutil.copy(memory.backup_create()["path"], tmp_path / "copy.db").replace(path)
    with pytest.raises(Unavailable, match=r"replaced while in use.*byheart stop"):
        memory.remember("It would vanish with the old file")


def test_garbled_text_is_damage_and_pushes_out_no_good_backup(backed_up, at_rest):
    backed_up.write_bytes(backed_up.read_bytes().replace(b"Worker 17 ", b"Worker \xff\xfe "))
    memory = at_rest(model=NO_MODEL)
    for call in (lambda: memory.recall(top_k=999), memory.backup_create):
        with pytest.raises(Unavailable, match=r"store is damaged .*text is garbled"):
            call()
    assert [each["ok"] for each in memory.health()["checks"] if "garbled" in each["detail"]] == [False]
    assert "sound and writable" not in str(memory.health())
    memory.backup_restore("latest")
    assert sorted(contents(memory.recall(top_k=999))) == sorted(NOTES)


def test_any_page_may_be_lost(machine, backed_up, open_app, tmp_path):
    whole, chance = backed_up.read_bytes(), random.Random(0)
    for page in chance.sample(range(len(whole) // PAGE), 8):
        home = shutil.copytree(machine.data, tmp_path / str(page))
        rubbish = chance.choice([bytes(PAGE), chance.randbytes(PAGE)])
        (home / STORE_FILE).write_bytes(whole[: page * PAGE] + rubbish + whole[(page + 1) * PAGE :])
        memory = InProcess(open_app(home, model=NO_MODEL), machine.project)
        try:
            assert sorted(contents(memory.recall("worker", top_k=999))) == sorted(NOTES)
            memory.remember("One more")
        except Unavailable as error:
            assert "store is damaged" in str(error), page
        assert "store is damaged" in str(memory.health()), page
        memory.backup_restore("latest")
        assert sorted(contents(memory.recall(top_k=999))) == sorted(NOTES)
        memory.app.close()
