"""The TypeScript SDK's client, which most assistants use, on each transport."""

import subprocess

import pytest

from tests.machine import BYHEART, contents


@pytest.mark.parametrize(
    ("sdk", "revision", "transport"),
    [
        *[(1, "2025-11-25", each) for each in ("http", "http-without-stream", "sse", "stdio")],
        *[(2, "2025-11-25", each) for each in ("http", "sse", "stdio")],
        *[(2, "2026-07-28", each) for each in ("http", "stdio")],
    ],
)
def test_a_conversation_in_the_projects_that_the_roots_name(node, served, sdk, revision, transport):
    first, second = (served.repository(f"{name} {sdk} {revision} {transport}") for name in ("项目", "second"))
    plan = {
        "sdk": sdk,
        "revision": revision,
        "transport": transport,
        "url": served.json("start")["url"],
        "token": served.token,
        "command": [*BYHEART, "mcp"],
        "roots": [first.as_uri(), second.as_uri()],
    }
    subprocess.run(node("client.js", plan), cwd=served.home, env=served.env, check=True, timeout=120)
    own = ("recall", "--scope", "project", "--agent", "typescript", "--limit", "20")
    assert len(contents(served.json(*own, cwd=first))) == 9
    assert contents(served.json(*own, cwd=second)) == ["In the second project"]
