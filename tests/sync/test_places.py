"""Projects with no hosted remote, on two devices."""

import pytest

from tests.conftest import InProcess
from tests.machine import contents
from tests.sync.devices import clone, settle


@pytest.fixture(params=["one plain path", "clones of a shared folder"])
def pair(request, laptop, desktop, tmp_path):
    if request.param == "one plain path":
        (tmp_path / "diary").mkdir()
        folders = [tmp_path / "diary"] * 2
    else:
        origin = (tmp_path / "share" / "diary.git").as_posix()
        folders = [clone(tmp_path / name / "diary", origin) for name in ("here", "there")]
    return InProcess(laptop.app, folders[0]), InProcess(desktop.app, folders[1])


def test_its_notes_are_found_on_the_other_device(pair, desktop):
    first, second = pair
    first.remember("From the laptop")
    settle(first, second)
    assert contents(second.recall()) == ["From the laptop"]
    assert contents(desktop.recall()) == []


def test_projects_that_were_made_apart_become_one(pair):
    for device, text in zip(pair, ("From the laptop", "From the desktop"), strict=True):
        device.remember(text)
    settle(*pair)
    for device in pair:
        assert sorted(contents(device.recall())) == ["From the desktop", "From the laptop"]


@pytest.mark.parametrize("has_synced", [True, False])
@pytest.mark.parametrize(("there", "is_one"), [("taxes.ods", False), ("novel.md", True)])
def test_folders_at_one_path_need_something_in_common(laptop, desktop, tmp_path, has_synced, there, is_one):
    (folder := tmp_path / "scratch").mkdir()
    first, second = InProcess(laptop.app, folder), InProcess(desktop.app, folder)
    (folder / "README.md").touch()
    (folder / "novel.md").touch()
    first.remember("From the laptop")
    if has_synced:
        settle(first, second)
    (folder / "novel.md").rename(folder / there)
    second.remember("From the desktop")
    settle(first, second)
    assert [len(contents(device.recall())) for device in (first, second)] == [2 if is_one else 1] * 2
