"""What a user is told through the command line and through MCP."""

import json

from benchmarks.client import HANDSHAKE

NO_MODEL = "none"


def command_refusal(machine, *argv):
    done = machine.run(*argv, check=False)
    assert (done.returncode, done.stdout) == (1, "")
    assert "Traceback" not in done.stderr
    return done.stderr


def tool_refusal(machine, tool, **arguments):
    """A tool's error or, where no daemon can start, the protocol's."""
    messages = [
        {"id": 1, "method": "initialize", "params": HANDSHAKE},
        {"method": "notifications/initialized"},
        {"id": 2, "method": "tools/call", "params": {"name": tool, "arguments": arguments}},
    ]
    lines = "".join(json.dumps({"jsonrpc": "2.0", **each}) + "\n" for each in messages)
    reply = json.loads(machine.run("mcp", input=lines).stdout.splitlines()[-1])
    if "error" in reply:
        return reply["error"]["message"]
    assert reply["result"]["isError"]
    return reply["result"]["content"][0]["text"]


def refusals(machine, note="A note that cannot be saved"):
    return [command_refusal(machine, "remember", note), tool_refusal(machine, "remember", content=note)]
