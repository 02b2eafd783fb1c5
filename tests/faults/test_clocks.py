"""The clock is set back."""

import json
import os
import time

import pytest

from byheart.exchange.backups import back_up_daily
from byheart.memories.dates import DAY
from byheart.store import clock
from byheart.wire.connect import read_card
from tests.conftest import InProcess
from tests.faults.doors import NO_MODEL
from tests.machine import contents

pytestmark = pytest.mark.sqlite_only
OLD, NEW, NEWEST = (f"The staging database listens on port {port}" for port in (5433, 6543, 7654))


@pytest.fixture
def set_clock(monkeypatch):
    real = time.time
    yield lambda offset: monkeypatch.setattr(time, "time", lambda: real() + offset)
    clock.resume(0)


def test_the_later_note_stays_the_newer_also_after_a_restart(memory, open_app, set_clock):
    memory.remember(OLD)
    set_clock(-9 * 3600)
    memory.remember(NEW)
    memory.app.close()
    clock.resume(0)
    again = InProcess(open_app(memory.app.settings.home), memory.folder)
    again.remember(NEWEST)
    assert contents(again.recall()) == [NEWEST, NEW, OLD]
    assert contents(again.recall("staging database port"))[0] == NEWEST


def test_a_clock_that_was_years_ahead_is_not_followed_and_doctor_names_the_cure(memory, set_clock):
    def complaints():
        return [each["cure"] for each in memory.health()["checks"] if each["name"] == "clock"]

    set_clock(3650 * DAY)
    memory.remember(OLD)
    set_clock(0)
    memory.remember("Dated today")
    assert contents(memory.recall(after="yesterday", before="today")) == ["Dated today"]
    assert "save those notes again" in complaints()[0]
    memory.remember(OLD)
    assert complaints() == []


def test_the_newest_backup_is_the_one_made_last(open_app, tmp_path, set_clock):
    memory = InProcess(open_app(tmp_path / "data", model=NO_MODEL), None)
    for day in range(7):
        set_clock((100 + day) * DAY)
        memory.remember(f"Day {day}")
        back_up_daily(memory.app)
        os.utime(memory.backup_list()["backups"][0]["path"], (time.time(), time.time()))
    set_clock(0)
    memory.remember("After the clock was set right")
    back_up_daily(memory.app)
    memory.remember("Not due for a backup until tomorrow")
    set_clock(60)
    back_up_daily(memory.app)
    memory.backup_restore("latest")
    assert sorted(contents(memory.recall(top_k=99))) == [
        "After the clock was set right",
        *(f"Day {day}" for day in range(7)),
    ]


def test_the_daemon_can_still_be_stopped(machine):
    """Linux reckons a process's start from the present clock, so it no longer matches the card."""
    machine.run("start")
    card, daemon = read_card(str(machine.data)), machine.daemon()
    moved = card | {"started": card["started"] + 3600}
    (machine.data / "run" / "daemon.json").write_text(json.dumps(moved), encoding="utf-8")
    assert machine.json("stop") == {"stopped": True}
    assert not daemon.is_running() or daemon.status() == "zombie"
