"""A store for each example. It has no model, which no parser needs."""

import itertools
import shutil
from contextlib import contextmanager

import pytest

from byheart.core.app import App
from byheart.core.operation import all_operations
from byheart.settings import Settings
from tests.conftest import InProcess
from tests.sync.devices import clone


@pytest.fixture
def fresh(tmp_path):
    numbers = itertools.count()
    all_operations()

    @contextmanager
    def open_():
        folder = tmp_path / str(next(numbers))
        (folder / "data").mkdir(parents=True)
        app = App(Settings(home=folder / "data", model="none", model_dir=folder / "models"))
        try:
            yield InProcess(app, clone(folder / "shop"))
        finally:
            app.close()
            shutil.rmtree(folder)

    return open_
