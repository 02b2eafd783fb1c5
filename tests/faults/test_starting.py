"""Starting with no network, with part of a model, and against a daemon that does not go."""

import json
import shutil
import socket

from byheart.doors.cli.commands import status
from byheart.embedding.catalog import ENGLISH
from byheart.embedding.layout import GRAPH, folder_of
from tests.daemon.test_daemon import daemons_of, pretend_version
from tests.faults.doors import command_refusal
from tests.machine import contents, wait_for


def test_a_first_start_answers_while_the_hub_is_silent_and_names_the_cure_once_it_is_gone(machine, model_dir):
    """The model's folder holds a file that was cut short, as after a copy that was interrupted."""
    half = folder_of(ENGLISH, machine.folder / "models")
    half.mkdir(parents=True)
    for file in folder_of(ENGLISH, model_dir).iterdir():
        (half / file.name).write_bytes(file.read_bytes()[: 1000 if file.name == GRAPH else None])
    del machine.env["HF_HUB_OFFLINE"]
    machine.env |= {"BYHEART_MODEL": ENGLISH.name, "BYHEART_MODEL_DIR": str(half.parent), "NO_PROXY": "*"}
    hub = socket.create_server(("127.0.0.1", 0))
    hub.settimeout(60)
    machine.env["HF_ENDPOINT"] = f"http://127.0.0.1:{hub.getsockname()[1]}"
    with machine.mcp() as assistant:
        with hub, hub.accept()[0]:
            assert "recall" in [tool.name for tool in assistant.tools()]
            assistant.call("remember", content="Deploys restart the workers")
            reply = assistant.call("recall", query="deploying")
            assert contents(reply) == ["Deploys restart the workers"]
            assert "Keyword search only" in reply["notice"]
            assert "Downloading" in reply["notice"]
        wait_for(lambda: "HF_ENDPOINT" in assistant.call("recall", query="deploying")["notice"])
    assert "Check the connection" in command_refusal(machine, "model", "pull")


def test_an_older_daemon_that_hangs_gives_up_its_port(machine):
    with socket.create_server(("127.0.0.1", 0)) as free:
        machine.env["BYHEART_PORT"] = str(free.getsockname()[1])
    machine.run("remember", "Before the upgrade")
    url = machine.json("status")["url"]
    machine.daemon().suspend()
    pretend_version(machine, "0.0.1")
    with machine.mcp() as assistant:
        assert contents(assistant.call("recall")) == ["Before the upgrade"]
    assert machine.json("status")["url"] == url
    assert len(daemons_of(machine)) == 1


def test_a_daemon_that_hangs_before_it_has_a_card_is_replaced_or_stopped(machine):
    def hang_unlisted():
        machine.run("start")
        machine.daemon().suspend()
        (machine.data / "run" / "daemon.json").unlink()

    hang_unlisted()
    hang_unlisted()
    assert len(daemons_of(machine)) == 1
    assert machine.json("stop") == {"stopped": True}
    assert daemons_of(machine) == []


def test_status_tells_a_hung_daemon_from_none(machine, monkeypatch, capsys):
    machine.run("start")
    machine.daemon().suspend()
    monkeypatch.setenv("BYHEART_HOME", str(machine.data))
    monkeypatch.setattr(status, "WAIT_SECONDS", 0.1)
    status.main([])
    assert "not answering" in capsys.readouterr().out
    machine.kill_daemon()
    wait_for(lambda: status.main([]) == 0 and "not running" in capsys.readouterr().out)


def test_a_copy_of_a_folder_in_use_gets_its_own_daemon(machine):
    machine.run("remember", "In both")
    copy = shutil.copytree(machine.data, machine.folder / "copy", ignore=shutil.ignore_patterns("socket"))
    original, there = machine.daemon(), {"BYHEART_HOME": str(copy)}
    machine.run("remember", "In the copy", env=there)
    assert machine.json("stop", env=there) == {"stopped": True}
    assert contents(machine.json("recall")) == ["In both"]
    assert machine.daemon() == original


def test_what_native_code_prints_never_reaches_the_client(machine):
    """The relay and the daemon each write to descriptor 1 whenever they open a socket."""
    noise = "lambda event, _: event == 'socket.__new__' and os.write(1, b'A warning from C\\n')"
    (machine.folder / "sitecustomize.py").write_text(f"import os, sys; sys.addaudithook({noise})")
    ping = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "ping"})
    done = machine.run("mcp", input=f"{ping}\n", env={"PYTHONPATH": str(machine.folder)})
    assert json.loads(done.stdout)["id"] == 1
    assert "A warning from C" in done.stderr
