"""Real processes that use every feature: what other users, web pages and the network get to see."""

import os
import re
import shutil
import socket
import stat
import subprocess
import sys

import httpx2
import psutil
import pytest

from byheart.core.operation import all_operations
from byheart.doors.http.peer import is_another_users
from tests.install.scratch import save
from tests.machine import Machine, git

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="it reads modes, and traces system calls")
NOTE = "The quokka service is deployed from `app.py` on Fridays."
PUBLIC = ("/", "/docs", "/openapi.json", "/sign-in", "/assets/console.js")
GUARDED = ("/import", "/export", "/clients", "/sign-out", "/mcp", "/mcp/sse", "/mcp/messages/", "/assets")
# Everything that sends or connects, in every thread and child.
STRACE = [
    "strace",
    "-f",
    "--seccomp-bpf",
    "-qq",
    "-e",
    "trace=connect,sendto,sendmsg,sendmmsg,execve",
    "-s",
    "200",
]
COMMANDS = """
byheart install --client claude-code --client cursor --yes
echo "$NOTE" | byheart remember -
byheart model pull
byheart recall 服务什么时候部署
echo '{"prompt": "When is it deployed? From now on, use pnpm."}' | byheart hook prompt
byheart issue create Bug
byheart graph build
byheart audit
byheart readme
byheart import CLAUDE.md
byheart pack add CLAUDE.md
for format in jsonl md csv; do byheart export "$HOME/out/notes.$format"; done
byheart backup create
byheart backup restore latest
byheart token
byheart web --no-open
byheart doctor || true
echo "$NOTE" | byheart remember - --tags again
byheart stop
"""


@pytest.fixture(scope="module")
def used(tmp_path_factory, model_dir):
    """Without the hub's offline switch, with a umask that hides nothing and a data folder open to all."""
    machine = Machine(tmp_path_factory.mktemp("used"), model_dir)
    machine.data.mkdir()
    machine.data.chmod(0o755)
    save(machine.project / "app.py", "def serve(): pass\n")
    save(machine.project / "CLAUDE.md", "# Rules\n\n- Deploy only from the main branch.\n")
    save(machine.project / ".cursor" / "mcp.json", '{"mcpServers": {}}')
    git(machine.project, "add", "app.py")
    git(machine.project, "commit", "-m", "start")
    machine.trace = machine.folder / "trace"
    tracer = [*STRACE, "-o", machine.trace] if shutil.which("strace") else []
    # Whatever tried to reach out would get no further than a port of ours, which does not listen.
    dead_end = socket.socket()
    dead_end.bind(("127.0.0.1", 0))
    ways_out = ("HF_ENDPOINT", "http_proxy", "https_proxy", "HTTP_PROXY", "HTTPS_PROXY")
    env = {name: value for name, value in machine.env.items() if not name.startswith("HF_")}
    env |= {"NOTE": NOTE, **dict.fromkeys(ways_out, f"http://127.0.0.1:{dead_end.getsockname()[1]}")}
    script = f'umask 0; byheart() {{ "{sys.executable}" -m byheart "$@"; }}; {COMMANDS}'
    try:
        done = subprocess.run(
            [*tracer, "sh", "-ec", script],
            cwd=machine.project,
            env=env,
            capture_output=True,
            text=True,
            input="",
            timeout=240,
        )
        assert done.returncode == 0, done.stdout + done.stderr
        yield machine
    finally:
        machine.stop()
        dead_end.close()


@pytest.fixture(scope="module")
def trace(used):
    if not used.trace.exists():
        pytest.skip("strace is not installed")
    return used.trace.read_text(errors="replace")


@pytest.fixture(scope="module")
def http(used):
    with httpx2.Client(base_url=used.json("start")["url"], timeout=60, trust_env=False) as client:
        yield client


def is_open_to_others(path, top):
    reachable = all(each.stat().st_mode & 0o011 for each in path.parents if each.is_relative_to(top))
    return reachable and bool(stat.S_IMODE(path.stat().st_mode) & (0o022 if path.is_dir() else 0o066))


def test_no_connection_is_opened(trace):
    assert "byheart.daemon" in trace
    assert "AF_UNIX" in trace
    assert not re.findall(r".*AF_INET.*", trace)


def test_no_command_line_holds_a_note_or_a_secret(used, trace):
    started = "\n".join(re.findall(r".*execve\(.*", trace)[1:])
    assert "byheart.graph.worker" in started
    assert "quokka" not in started
    assert (used.data / "token").read_text() not in started


def test_other_users_can_open_no_file(used, http):
    files = [*used.data.rglob("*"), *(used.home / "out").iterdir()]
    assert {"byheart.db", "byheart.log", "token", "socket", "original", "notes.csv"} <= {
        each.name for each in files
    }
    assert not [each for each in files if is_open_to_others(each, used.home)]


def test_it_listens_on_loopback_alone(used, http):
    listening = [each for each in used.daemon().net_connections() if each.status == psutil.CONN_LISTEN]
    assert {each.laddr.ip for each in listening} == {"127.0.0.1"}


def test_no_route_serves_a_stranger_or_another_site(used, http):
    token = {"Authorization": f"Bearer {(used.data / 'token').read_text()}"}
    guarded = [*GUARDED, *(f"/api/{name}" for name in all_operations()), "/assets%2f..%2fapi/recall"]
    for path in guarded[:-1]:
        assert {http.request(method, path).status_code for method in ("GET", "POST", "OPTIONS")} == {401}, (
            path
        )
    assert http.post(guarded[-1]).status_code in (404, 405)
    others = [
        {"Host": "rebound.invalid"},
        *({"Origin": each} for each in ("null", "http://127.0.0.1:1", "http://a.invalid")),
    ]
    for path in (*PUBLIC, *GUARDED, "/api/recall"):
        for method in ("GET", "POST", "OPTIONS"):
            for headers in others:
                response = http.request(method, path, headers=token | headers)
                assert response.status_code == 403, (path, headers)
                assert "access-control-allow-origin" not in response.headers
    for path in PUBLIC:
        assert "quokka" not in http.get(path).text
    for page in ("/", "/docs"):
        assert "frame-ancestors 'none'" in http.get(page).headers["content-security-policy"]


def test_the_cookie_alone_gives_nothing(used, http):
    link = used.json("web", "--no-open")["url"]
    arrival = http.get(link)
    assert {"httponly", "samesite=strict"} <= set(arrival.headers["set-cookie"].lower().split("; "))
    key = {"Byheart-Key": arrival.headers["location"].removeprefix("/#key=")}
    assert [http.post("/api/recall", headers=each).status_code for each in ({}, key)] == [401, 200]
    http.cookies.clear()
    assert http.post("/api/recall", headers=key).status_code == 401
    assert http.get(link).headers["location"] == "/#expired"


def test_a_sign_in_link_is_for_its_own_user(tmp_path):
    def table(owner):
        row = f"0: 0100007F:C350 0100007F:1E25 01 00000000:00000000 00:00000000 00000000 {owner} 0 1"
        return [save(tmp_path / "tcp", f"heading\n{row}\n")]

    assert is_another_users(50_000, 7717, table(os.geteuid() + 1))
    assert not is_another_users(50_001, 7717, table(os.geteuid() + 1))
    assert not is_another_users(50_000, 7717, table(os.geteuid()))
