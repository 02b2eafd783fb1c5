"""README drafts and diffs."""

import json
import os

import pytest
from markdown_it import MarkdownIt

from byheart.errors import InvalidInput
from byheart.work.readme.words import WORDS

PYTHON = {
    "pyproject.toml": """
[project]
name = "shop"
description = "A small shop."
dynamic = ["version"]
license = {text = "MIT"}
requires-python = ">=3.11"
dependencies = ["httpx>=0.27,<1", "mcp"]
scripts = {shop-admin = "shop.cli:main"}
[dependency-groups]
dev = ["pytest"]
""",
    "uv.lock": "",
    "src/shop/__init__.py": '"""Orders and stock."""\n__version__ = "1.4.0"\n',
    "src/shop/server.py": """
from mcp.server.fastmcp import FastMCP
STOCK = "check_stock"
@app.tool()
def place_order(item):
    "Order an item. It is charged at once."
TOOLS = [Tool(name=STOCK, description="Count what is left")]
""",
    "tests/test_server.py": "import mcp\n@app.tool()\ndef only_in_a_test(): ...\n",
}
NODE = {
    "package.json": json.dumps(
        {
            "name": "@acme/shop",
            "version": "2.0.0",
            "engines": {"node": ">=20"},
            "scripts": {"build": "tsc", "test": "vitest run"},
            "dependencies": {"zod": "^4.1.0"},
        }
    ),
    "pnpm-lock.yaml": "",
    "src/index.ts": """
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
server.tool("list_items", "List the items", {}, handler);
// server.tool("retired", "Gone", {}, handler);
server.registerTool("add_item", { title: "Add", description: 'Add an item', inputSchema: {} }, handler);
const tools = [{ name: "drop_item", description: `Drop an item`, inputSchema: { type: "object" } }];
""",
}
RUST = {
    "Cargo.toml": """
[package]
name = "shop"
version.workspace = true
[dependencies]
serde.workspace = true
[workspace]
package.version = "0.3.1"
dependencies.serde = "1.0"
""",
    "src/main.rs": "use rmcp::tool;\n#[tool_router]\nimpl A {\n"
    '#[tool(description = "Add up")]\nasync fn sum() {}\n}',
}
GO = {
    "go.mod": "module example.com/acme/shop/v2\n\ngo 1.22\n\nrequire (\n\texample.com/a v1.2.0\n"
    "\texample.com/b v0.1.0 // indirect\n)\n\nexclude example.com/c v1.0.0\n",
    "doc.go": "// Package shop sells things.\n// It is small.\npackage shop\n",
    "cmd/shopd/main.go": 'package main\nimport "example.com/mcp"\nfunc main() {\n'
    'mcp.NewTool("ping", mcp.WithDescription("Answer"))\n}',
}
SETUPTOOLS = {
    "setup.py": "NEEDS = ['six>=1.16']\nsetup(name='old', version='0.9', install_requires=NEEDS, url=run())",
    "setup.cfg": "[metadata]\ndescription = From the past\n",
}
TWO_PARTS = {
    "api/requirements.txt": "-r base.txt\nflask==3.0.0  # web\n",
    "web/package.json": '{"name": "web"}',
}


def make(memory, files, newline="\n", start=""):
    for path, text in files.items():
        (memory.folder / path).parent.mkdir(parents=True, exist_ok=True)
        (memory.folder / path).write_text(start + text, encoding="utf-8", newline=newline)


def diff(memory, **arguments):
    return memory.readme("diff", **arguments)["diff"]


@pytest.mark.parametrize(("newline", "start"), [("\n", ""), ("\r\n", "\ufeff")])
@pytest.mark.parametrize(
    ("files", "stated", "absent"),
    [
        (
            PYTHON,
            "# shop|A small shop.|Version: 1.4.0|Python `>=3.11`|uv sync|uv run pytest|`shop-admin`|MIT"
            "|`place_order`: Order an item.\n|`check_stock`: Count"
            "|`httpx` `>=0.27,<1`|shop/`: Orders and stock.",
            "only_in_a_test",
        ),
        (
            NODE,
            "pnpm install|pnpm test|`pnpm run build`: `tsc`|`zod` `^4.1.0`|`list_items`: List the items"
            "|`add_item`: Add an item|`drop_item`: Drop an item",
            "retired",
        ),
        (RUST, "0.3.1|cargo install --path .|cargo test --workspace|`serde` `1.0`|`sum`: Add up", "License"),
        (
            GO,
            "# shop\n\nPackage shop sells things.\n|go install ./cmd/shopd"
            "|`example.com/a` `v1.2.0`|`ping`: Answer",
            "example.com/b|example.com/c",
        ),
        (SETUPTOOLS, "# old|From the past|0.9|`six` `>=1.16`", "Tests"),
        (
            TWO_PARTS,
            "(cd api && pip install -r requirements.txt)|(cd web && npm install)|`flask`",
            "base.txt`",
        ),
    ],
)
def test_a_draft_states_the_facts_and_agrees_with_its_own_diff(memory, files, stated, absent, newline, start):
    make(memory, files, newline, start)
    content = memory.readme()["content"]
    assert [each for each in stated.split("|") if each not in content] == []
    assert [each for each in absent.split("|") if each in content] == []
    assert not (memory.folder / "README.md").exists()
    make(memory, {"README.md": content}, newline, start)
    assert memory.readme("diff") == {"diff": "README.md agrees with the project.", "differences": 0}


@pytest.mark.parametrize("lang", WORDS)
def test_the_diff_of_a_draft_in_any_language_names_each_change(memory, lang):
    make(memory, NODE)
    content = memory.readme(lang=lang)["content"]
    assert f"## {WORDS[lang]['dependencies']}\n" in content
    manifest = json.loads(NODE["package.json"]) | {"version": "2.1.0", "engines": {"node": ">=22"}}
    manifest |= {"scripts": {"compile": "tsc", "test": "jest"}, "dependencies": {"valibot": "^1.0.0"}}
    source = NODE["src/index.ts"].replace("drop_item", "remove_item")
    make(memory, {"README.md": content, "package.json": json.dumps(manifest), "src/index.ts": source})
    assert {line.split(": ", 1)[1] for line in diff(memory).splitlines()[1:]} == {
        "the version is 2.1.0, not 2.0.0",
        "it needs Node.js >=22, not 20",
        "there is no script build",
        "pnpm run test now runs jest",
        "there is no tool drop_item",
        "zod is not a dependency",
        "pnpm run compile",
        "remove_item",
        "valibot",
    }
    assert (memory.folder / "README.md").read_text(encoding="utf-8") == content


@pytest.mark.parametrize(
    ("text", "wrong"),
    [
        ("pip install shop==1.3.0", "the version is 1.4.0, not 1.3.0"),
        ("# shop v1.3", "not 1.3"),
        ("**Version:** 1.0.0", "not 1.0.0"),
        ("Needs Python 3.9 or later.", "it needs Python >=3.11, not 3.9"),
        ("We use httpx>=0.20.", "httpx is >=0.27,<1, not 0.20"),
        ("## Dependencies\n| Name | Version |\n|-|-|\n| httpx | 0.20 |", "not 0.20"),
        ("## Dependencies\n* requests\n", "requests is not a dependency"),
        ("Depends on `httpx` and `flask`.", "flask is not a dependency"),
        ("## Tools\n### cancel_order\n- `item`: its id\n", "there is no tool cancel_order"),
        ("## Layout\n- `lib/`: the code\n", "there is no folder lib/"),
        ("pip install shop==1.4", None),
        ("Since shop 1.1 it is fast. Tested on Python 3.13.", None),
        ("# shop\n## Changelog\n### Version 1.0.0\n", None),
        ("## Dependencies\n- pytest\n- See the manifest for more\n", None),
        ("## Tools\n- `place_order`\n  - `item`: its id\n", None),
    ],
)
def test_statements_as_people_write_them(memory, text, wrong):
    make(memory, {**PYTHON, "README.md": text})
    found = [line for line in diff(memory).splitlines() if line.startswith("Wrong")]
    assert (len(found) == 1 and wrong in found[0]) if wrong else found == []


def test_only_the_projects_live_decisions_appear(memory):
    make(memory, PYTHON)
    old = memory.remember("We chose MySQL for orders", type="decision")["id"]
    memory.remember("We chose Postgres for its row locks", type="decision", supersedes=[old])
    memory.remember("I decided to ask for a raise", type="decision", scope="user")
    memory.remember("The linter is slow", type="pitfall")
    assert (
        memory.readme(sections="decisions")["content"]
        == "## Decisions\n\n- We chose Postgres for its row locks\n"
    )
    assert "Missing decision: We chose Postgres" in diff(memory) and "raise" not in diff(memory)


def test_text_stays_text_and_secrets_and_ignored_files_stay_out(memory):
    token = "ghp_" + "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"
    manifest = {
        "name": "x",
        "description": "<script>a</script>\n# Big ![](u)",
        "scripts": {"up": f"`x` {token}"},
    }
    make(memory, {"package.json": json.dumps(manifest), ".gitignore": "private/\n", "private/a.txt": ""})
    content = memory.readme()["content"]
    html = MarkdownIt().render(content)
    assert "&lt;script&gt;" in html and html.count("<h1>") == 1 and "<img" not in html
    assert token not in content and "private" not in content


@pytest.mark.skipif(os.name == "nt", reason="links need a privilege")
def test_a_link_out_of_the_project_is_not_read(memory, tmp_path):
    (tmp_path / "other.json").write_text('{"name": "elsewhere"}', encoding="utf-8")
    (memory.folder / "package.json").symlink_to(tmp_path / "other.json")
    reply = memory.readme()
    assert reply["content"] == "# shop\n" and "No manifest" in reply["notice"]


@pytest.mark.parametrize(
    ("files", "arguments", "message"),
    [
        ({"pyproject.toml": "[project"}, {}, "pyproject.toml cannot be read: .*line 1|end of document"),
        ({"package.json": "[]"}, {}, "package.json has a field of the wrong kind"),
        ({"package.json": '{"version": 1}'}, {}, "wrong kind"),
        ({}, {"lang": "tlh"}, "lang: .*'zh-CN'"),
        ({}, {"sections": ["header", "faq"]}, "no section 'faq'"),
    ],
)
def test_bad_input_is_named(memory, files, arguments, message):
    make(memory, files)
    with pytest.raises(InvalidInput, match=message):
        memory.readme(**arguments)


def test_a_broken_manifest_in_a_subfolder_is_reported_beside_the_draft(memory):
    make(memory, {**NODE, "starter/package.json": "{{ name }}"})
    reply = memory.readme(sections=["deps"])
    assert "zod" in reply["content"] and "starter/package.json cannot be read" in reply["notice"]


def test_ignore_files_are_read_as_git_reads_them(memory):
    files = {
        ".gitignore": "!\n*.txt\n",
        ".git/info/exclude": "clients/\n",
        "clients/a.md": "",
        "data/.gitignore": "!kept.txt\n",
        "data/kept.txt": "",
        "data/other.txt": "",
    }
    make(memory, NODE | files)
    content = memory.readme(sections=["layout"])["content"]
    assert "kept.txt" in content and "other.txt" not in content and "clients" not in content
