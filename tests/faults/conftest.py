import pytest

from tests.conftest import InProcess
from tests.faults.doors import NO_MODEL


@pytest.fixture
def machine(machine):
    """Without a model, whose loading is most of what a daemon's start costs."""
    machine.env["BYHEART_MODEL"] = NO_MODEL
    return machine


@pytest.fixture
def at_rest(machine, open_app):
    """Opens the machine's store in this process, while it has no daemon. Close `app` afterwards."""
    return lambda **options: InProcess(open_app(machine.data, **options), machine.project)
