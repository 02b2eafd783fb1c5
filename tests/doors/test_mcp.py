import json
import subprocess

import pytest
from mcp_types import ListRootsResult, Root

from tests.machine import BYHEART, ToolError, contents

GATEWAY = "API网关设置了5秒超时，但下游服务处理需要8秒"
JWT = "The JWT signing key is read from the variable JWT_SECRET"
MEMORY_TOOLS = {"remember", "recall", "update_memory", "forget", "auto_save"}


def size_of(tools):
    dumped = [tool.model_dump(by_alias=True, exclude_none=True) for tool in tools]
    return len(json.dumps({"tools": dumped}, separators=(",", ":"), ensure_ascii=False).encode())


def shapes_in(schema):
    yield schema
    for inner in [*schema.get("properties", {}).values(), *filter(None, [schema.get("items")])]:
        yield from shapes_in(inner)


def test_one_assistant_saves_and_another_finds_it_in_another_language(machine):
    with machine.mcp(name="cursor", mode="legacy") as cursor, machine.mcp(name="codex") as codex:
        assert (cursor.client.protocol_version, codex.client.protocol_version) == ("2025-11-25", "2026-07-28")
        for text in (GATEWAY, JWT):
            cursor.call("remember", content=text)
        for query, expected in [("backend service times out", GATEWAY), ("认证相关的密钥在哪里", JWT)]:
            first = codex.call("recall", query=query, agent="cursor")["memories"][0]
            assert (first["content"], first.get("weak")) == (expected, None)
        with pytest.raises(ToolError, match="Did you mean query"):
            codex.call("recall", querry="x")
        assert len(codex.call("recall")["memories"]) == 2
    with machine.mcp(cwd=machine.repository("blog")) as elsewhere:
        assert elsewhere.call("recall", query="backend service times out") == {"memories": []}
    with machine.mcp(cwd=machine.home) as desktop:
        assert {each["project"] for each in desktop.call("recall", query="JWT 超时")["memories"]} == {"shop"}


def test_the_tool_list_is_flat_small_and_annotated(machine):
    with machine.mcp() as assistant:
        tools = assistant.tools()
        assert len(assistant.client.instructions) <= 512
    for tool in tools:
        assert "project" in tool.input_schema["properties"]
        for shape in shapes_in(tool.input_schema):
            assert shape.keys() <= {
                "type",
                "properties",
                "required",
                "items",
                "enum",
                "default",
                "description",
            }
            assert isinstance(shape["type"], str)
            assert shape["type"] != "array" or "items" in shape
    hints = {tool.name: tool.annotations for tool in tools}
    assert (hints["recall"].read_only_hint, hints["forget"].destructive_hint) == (True, True)
    assert hints["remember"].destructive_hint is False
    assert size_of(tools) <= 9000
    machine.stop()
    with machine.mcp(env={"BYHEART_TOOLS": "memory"}) as assistant:
        assert {tool.name for tool in assistant.tools()} == MEMORY_TOOLS
        assert size_of(assistant.tools()) <= 4500


def test_the_project_is_found_as_each_client_allows(machine):
    project = machine.repository("with space 项目")
    machine.run("remember", "Found it", cwd=project)

    async def roots(context):
        return ListRootsResult(roots=[Root(uri=project.as_uri())])

    (install_folder := machine.folder / "editor").mkdir()
    for argv, options in [
        (["--project", project], {}),
        (["--project", "${workspaceFolder}"], {"cwd": project}),
        ([], {"env": {"CLAUDE_PROJECT_DIR": str(project)}}),
        ([], {"mode": "legacy", "list_roots_callback": roots}),
        ([], {"cwd": install_folder, "list_roots_callback": roots}),
    ]:
        with machine.mcp(*argv, **options) as assistant:
            assert contents(assistant.call("recall")) == ["Found it"], (argv, options)
    with machine.mcp(cwd=install_folder, name="kiro") as assistant:
        assert assistant.call("remember", content="No project")["scope"] == "user"
        assert contents(assistant.call("recall", project=str(project), scope="project")) == ["Found it"]
        meta = {"agent-working-dir": str(project)}
        result = assistant.portal.call(
            lambda: assistant.client.call_tool("recall", {"scope": "project"}, meta=meta)
        )
        assert "Found it" in result.content[0].text


def test_every_line_gets_a_reply_in_utf8_whatever_the_code_page(machine):
    def call(number, tool, arguments):
        params = {"name": tool, "arguments": arguments}
        return json.dumps(
            {"jsonrpc": "2.0", "id": number, "method": "tools/call", "params": params}, ensure_ascii=False
        )

    opening = {
        "protocolVersion": "2024-11-05",
        "capabilities": {},
        "clientInfo": {"name": "raw", "version": "1"},
    }
    exchanges = [
        (
            json.dumps({"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": opening}).encode(),
            1,
            "2024-11-05",
        ),
        (b"not json", None, "not JSON"),
        (b"[" * 100_000, None, "nested too deeply"),
        (b"[]", None, "one JSON object"),
        (call(2, "remember", {"content": "Đà Nẵng → 東京 ✓"}).encode() + b"\r", 2, "created"),
        (call(3, "remember", {"content": "café"}).encode("cp1252"), 3, "not valid UTF-8"),
        (call(4, "remember", {"content": "x" * 5_000_000}).encode(), 4, "over the limit"),
        (call(5, "nothing", {}).encode(), 5, "no tool"),
        (call(6, "recall", "text").encode(), 6, "error"),
        (call(7, "recall", {"tags": json.loads("[" * 300 + "]" * 300)}).encode(), 7, "rror"),
        (call(8, "recall", {}).encode(), 8, "Đà Nẵng → 東京 ✓"),
    ]
    env = machine.env | {"PYTHONIOENCODING": "cp1252", "LC_ALL": "C", "PYTHONUTF8": "0"}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([*BYHEART, "start", "--stdio"], env=env, cwd=machine.project, **pipes) as relay:
        for line, request_id, expected in exchanges:
            relay.stdin.write(line + b"\n")
            relay.stdin.flush()
            reply = relay.stdout.readline().decode()
            assert json.loads(reply)["id"] == request_id
            assert expected in reply
        assert relay.communicate()[0] == b""
    assert machine.json("status")["memories"] == 1
