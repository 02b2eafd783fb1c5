"""Each door refuses a request past a limit, and then serves the next one."""

import functools
import json
import subprocess

import httpx2
import pytest

from byheart.errors import InvalidInput
from byheart.wire.channel import MAX_LINE_BYTES
from tests.machine import BYHEART

HELLO = {"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}
START = json.dumps({"jsonrpc": "2.0", "id": 0, "method": "initialize", "params": HELLO})
TOO_LARGE = "a" * (MAX_LINE_BYTES + 2**21)


def exchanges():
    """The arguments of `remember`, and what the reply must hold."""
    yield json.dumps({"content": "a" * 200_001}), "over the limit of 200,000"
    yield f'{{"content": "a", "tags": {"[" * 65}{"]" * 65}}}', "nested over 64 levels"
    yield f'{{"content": "a", "tags": {"[" * 5000}{"]" * 5000}}}', "nested too deeply"
    yield f'{{"content": "{TOO_LARGE}"}}', "smaller parts"
    yield '{"content": "Port 5433"}', '"id'


def tool_call(arguments, before="", after=""):
    parameters = f'{{"name":"remember","arguments":{arguments}}}'
    return f'{{"jsonrpc":"2.0",{before}"method":"tools/call","params":{parameters}{after}}}'


def over_stdio(machine):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "encoding": "utf-8"}
    with subprocess.Popen([*BYHEART, "mcp"], env=machine.env, cwd=machine.project, **pipes) as relay:
        print(START, file=relay.stdin, flush=True)
        relay.stdout.readline()
        for place, request_id in (({"before": '"id": 7, '}, 7), ({"after": ',"id":"last"'}, "last")):
            for arguments, expected in exchanges():
                print(tool_call(arguments, **place), file=relay.stdin, flush=True)
                reply = relay.stdout.readline()
                assert json.loads(reply)["id"] == request_id and expected in reply
        assert relay.communicate()[0] == ""


def over_http(machine):
    headers = {
        "Authorization": f"Bearer {machine.run('token').stdout.strip()}",
        "Accept": "application/json, text/event-stream",
        "Content-Type": "application/json",
    }
    in_the_sdks_words = {"nested too deeply": "Parse error", "smaller parts": "too large"}
    url = machine.json("status")["url"]
    with httpx2.Client(base_url=url, headers=headers, timeout=60, trust_env=False) as client:
        client.headers["mcp-session-id"] = client.post("/mcp", content=START).headers["mcp-session-id"]
        for arguments, expected in exchanges():
            assert expected in client.post("/api/remember", content=arguments).text
            reply = client.post("/mcp", content=tool_call(arguments, after=',"id":1'))
            assert in_the_sdks_words.get(expected, expected) in reply.text


def by_command(machine):
    for arguments, expected in exchanges():
        done = machine.run("call", "remember", input=arguments, check=False)
        assert expected in (done.stderr if done.returncode == 2 else done.stdout)
    for text in (TOO_LARGE, "中" * (MAX_LINE_BYTES // 5)):
        done = machine.run("remember", input=text, check=False)
        assert done.returncode == 2 and "over the limit of 64 MB" in done.stderr


def from_python(machine):
    deep = functools.reduce(lambda inner, _: [inner], range(50_000), [])
    with machine.api() as memory:
        for arguments, expected in (({"tags": deep}, "nested too deeply"), ({"type": TOO_LARGE}, "64 MB")):
            with pytest.raises(InvalidInput, match=expected):
                memory.remember("a", **arguments)
        assert memory.recall()["memories"]


def by_hook(machine):
    for event in (json.dumps({"prompt": TOO_LARGE[: 2**23]}), "[" * 100_000):
        done = machine.run("hook", "prompt", input=event)
        assert (done.stdout, done.stderr) == ("", "")


def test_every_door_refuses_and_carries_on(machine):
    machine.run("start")
    daemon = machine.daemon()
    for door in (over_stdio, over_http, by_command, from_python, by_hook):
        door(machine)
    assert machine.daemon() == daemon
    assert {each["content"] for each in machine.json("recall")["memories"]} == {"Port 5433"}
