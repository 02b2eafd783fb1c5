"""The official MCP conformance suite. docs/clients.md says why some of its scenarios do not apply."""

import json
import re
import subprocess
from fnmatch import fnmatch

import pytest

from tests.machine import BYHEART

STABLE = "node_modules/@modelcontextprotocol/conformance/dist/index.js"
NEXT = "node_modules/conformance-next/dist/index.js"  # the first to know 2026-07-28
NOT_OFFERED = [
    *("logging-*", "completion-*", "resources-*subscribe", "resources-templates-read"),
    *("*-image", "*-audio", "*-binary", "*-embedded-resource", "*-mixed-content", "prompts-get-with-args"),
    *("tools-call-with-*", "*-sampling", "*elicitation*", "input-required-result-*"),
    *("json-schema-2020-12", "http-custom-header-*", "server-sse-polling", "tasks-*", "sep-2640-skills-*"),
]
NEED_A_SAMPLE_TOOL = [
    "*-undeclared-capability",
    "*-missing-capability-*",
    "*-no-independent-requests-*",
    "*-no-log-without-*",
]
ABOUT_HTTP = ["server-sse-*", "server-session-*", "server-stateless", "dns-rebinding-*", "http-*"]
ALWAYS_RUN = {"tools-list", "tools-call-simple-text", "tools-call-error", "resources-read-text"}


def among(name, patterns):
    return any(fnmatch(name, pattern) for pattern in patterns)


def checks_in(folder):
    for report in folder.glob("*/checks.json"):
        scenario = re.fullmatch(r"server-(.+)-\d{4}-\d\d-\d\dT.*", report.parent.name)[1]
        yield from (check | {"scenario": scenario} for check in json.loads(report.read_bytes()))


@pytest.mark.parametrize(
    ("suite", "revision", "transport"),
    [
        (STABLE, "2025-11-25", "http"),
        *[(NEXT, revision, each) for revision in ("2025-11-25", "2026-07-28") for each in ("http", "stdio")],
    ],
    ids={STABLE: "stable", NEXT: "next"}.get,
)
def test_every_scenario_that_applies_passes(node, served, tmp_path, suite, revision, transport):
    served.run("remember", "Works on payments", "--scope", "user", "--type", "profile")
    url = served.json("start")["url"]
    target = {
        "http": {"url": f"{url}/mcp?project=shop", "token": served.token},
        "stdio": {"command": [*BYHEART, "mcp", "--project", str(served.project)]},
    }[transport]
    served.run("remember", "The shop exists")
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(node("bridge.js", target), env=served.env, **pipes) as bridge:
        options = ["--url", bridge.stdout.readline().strip(), "--suite", "all", "--spec-version", revision]
        subprocess.run(node(suite, "server", *options, "-o", tmp_path), env=served.env, timeout=200)

    left_out = NOT_OFFERED + (ABOUT_HTTP if transport == "stdio" else [])
    checks = [each for each in checks_in(tmp_path) if not among(each["scenario"], left_out)]
    passed = [each["scenario"] for each in checks if each["status"] == "SUCCESS"]
    faults = [each for each in checks if each["status"] in ("FAILURE", "WARNING")]
    faults = [each for each in faults if not among(each["id"], NEED_A_SAMPLE_TOOL)]
    assert not faults, "\n".join(f"{each['id']}: {each.get('errorMessage')}" for each in faults)
    assert set(passed) >= ALWAYS_RUN
    print(f"{len(passed)} checks of {len(set(passed))} scenarios passed")
