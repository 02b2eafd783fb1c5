"""The store meets another model, another SQLite, or a migration that fails."""

import shutil
import sqlite3
from functools import partial

import pytest

from byheart import Unavailable
from byheart.embedding.catalog import ENGLISH
from byheart.embedding.layout import folder_of
from byheart.store.migrate import MIGRATIONS, migrate
from tests.conftest import InProcess
from tests.embedding.conftest import WIDTH, tiny_folder  # noqa: F401 (a fixture)
from tests.faults.doors import NO_MODEL
from tests.machine import contents, wait_for

pytestmark = pytest.mark.sqlite_only
NOTE = "The espresso machine must be descaled every month"


def test_a_model_of_another_width_is_noticed_at_the_start(open_app, tiny_folder, model_dir, tmp_path):  # noqa: F811
    def widths(memory):
        return {width for (width,) in memory.app.store.query("SELECT LENGTH(vector) FROM vectors")}

    own_models, home = tmp_path / "models", tmp_path / "data"
    shutil.copytree(folder_of(ENGLISH, model_dir), folder_of(ENGLISH, own_models))
    first = InProcess(open_app(home, model=str(tiny_folder), model_dir=own_models), None)
    first.remember(NOTE)
    wait_for(lambda: WIDTH in widths(first))
    first.app.close()

    second = InProcess(open_app(home, model=ENGLISH.name, model_dir=own_models), None)
    assert contents(second.recall("espresso")) == [NOTE]
    wait_for(lambda: widths(second) == {384} and second.model_current()["model"] == ENGLISH.name)
    second.remember("Deploys restart the workers")
    assert contents(second.recall("coffee maker limescale"))[0] == NOTE


def test_search_by_meaning_needs_no_sqlite_extension(open_app, tmp_path, monkeypatch):
    class WithoutExtensions(sqlite3.Connection):
        enable_load_extension = load_extension = None

    monkeypatch.setattr(sqlite3, "connect", partial(sqlite3.connect, factory=WithoutExtensions))
    memory = InProcess(open_app(tmp_path / "data"), None)
    memory.remember_many([{"content": NOTE}, {"content": "Deploys restart the workers"}])
    assert contents(memory.recall("coffee maker limescale"))[0] == NOTE
    assert memory.app.store.query("SELECT name FROM sqlite_master WHERE sql LIKE '%VIRTUAL TABLE%'") == []


def test_a_failed_migration_is_never_healthy_and_piles_up_no_backups(open_app, tmp_path, monkeypatch):
    home, scripts = tmp_path / "data", shutil.copytree(MIGRATIONS, tmp_path / "migrations")
    app = open_app(home, model=NO_MODEL)
    InProcess(app, None).remember(NOTE)
    app.close()
    (scripts / "0999_bad.sql").write_text("DELETE FROM memories; SELECT * FROM nowhere;")
    with monkeypatch.context() as patch:
        patch.setattr("byheart.store.database.migrate", partial(migrate, folder=scripts))
        upgraded = InProcess(open_app(home, model=NO_MODEL), None)
        with pytest.raises(Unavailable, match="failed and was undone"):
            upgraded.recall()
        [store] = [each for each in upgraded.health()["checks"] if "undone" in each["detail"]]
        assert not store["ok"]
        assert upgraded.backup_list() == {}
    assert contents(upgraded.recall()) == [NOTE]
