import json
import pickle
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from byheart.embedding.catalog import find
from byheart.embedding.encoder import Encoder
from byheart.embedding.layout import GRAPH, MANIFEST, WORDS, folder_of
from byheart.embedding.pull import is_ready, pull
from byheart.errors import Unavailable


@pytest.fixture
def models(tmp_path):
    return tmp_path / "models"


def works(model, models):
    return is_ready(model, models) and len(Encoder(model, models).encode(["time out"])[0].tokens) == 2


def run_pull(*arguments):
    command = [sys.executable, "-m", "byheart.embedding.pull", *arguments]
    return subprocess.run(command, capture_output=True, encoding="utf-8")


def test_a_pull_reports_progress_and_keeps_only_what_runs(hub, models):
    assert not is_ready(hub.model, models)
    with pytest.raises(Unavailable, match="byheart model pull tiny"):
        Encoder(hub.model, models)
    reports = []
    pull(hub.model, models, lambda *report: reports.append(report))
    size = sum(map(len, hub.files.values()))
    assert ("Downloading tiny", size, size) in reports
    assert reports[-1] == ("Preparing tiny", 1, 1)
    assert works(hub.model, models)
    assert not list(models.rglob("*.safetensors"))
    assert not any("agent/" in seen or "authorization" in seen.lower() for seen in hub.headers_seen)


def test_a_ready_model_needs_no_network_and_writes_nothing(hub, models):
    pull(hub.model, models)
    hub.headers_seen.clear()
    before = {path: path.stat().st_mtime_ns for path in [models, *models.rglob("*")]}
    pull(hub.model, models)
    assert works(hub.model, models)
    assert {path: path.stat().st_mtime_ns for path in [models, *models.rglob("*")]} == before
    assert hub.headers_seen == []


def test_a_pinned_model_refuses_other_weights(hub, models):
    hub.files["model.safetensors"] += b" "
    with pytest.raises(Unavailable, match="does not match its checksum"):
        pull(hub.model, models)
    assert not is_ready(hub.model, models)


def test_an_unpinned_model_is_checked_against_the_hubs_checksum(hub, models):
    hub.garble = True
    with pytest.raises(Unavailable, match="does not match its checksum"):
        pull(hub.unpinned, models)
    hub.garble = False
    pull(hub.unpinned, models)
    assert works(hub.unpinned, models)


@pytest.mark.parametrize("status", [403, 404, 429, 500])
def test_a_refusal_names_the_cure(hub, models, status):
    hub.status = status
    with pytest.raises(Unavailable, match=f"answered {status}.*HF_ENDPOINT.*local folder"):
        pull(hub.model, models)


def test_a_hub_that_is_down_names_the_cure_but_no_password(hub, models, monkeypatch):
    monkeypatch.setenv("HF_ENDPOINT", hub.url.replace("//", "//me:hunter2@"))
    hub.shutdown()
    hub.server_close()
    with pytest.raises(Unavailable, match="HF_ENDPOINT") as failure:
        pull(hub.model, models)
    assert "hunter2" not in str(failure.value)


@pytest.mark.parametrize(("scheme", "cure"), [("socks5", "Check the connection"), ("socks", "socks5://")])
def test_a_socks_proxy_is_used_or_explained(hub, models, monkeypatch, scheme, cure):
    for name in ("NO_PROXY", "no_proxy", "HTTP_PROXY", "http_proxy", "HF_HUB_OFFLINE"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("all_proxy", hub.url.replace("http://", f"{scheme}://me:hunter2@"))
    hub.shutdown()
    hub.server_close()
    (message,) = run_pull(models, "all-MiniLM-L6-v2").stderr.splitlines()
    assert cure in message
    assert "hunter2" not in message


@pytest.mark.parametrize("is_mirror", [True, False])
def test_a_token_goes_only_to_a_mirror(hub, models, monkeypatch, is_mirror):
    monkeypatch.setenv("HF_TOKEN", "mine")
    if not is_mirror:
        monkeypatch.setattr("byheart.embedding.download._HUB", hub.url)
    pull(hub.model, models)
    assert {"Bearer mine" in headers for headers in hub.headers_seen} == {is_mirror}


def test_dropped_connections_are_resumed(hub, models):
    hub.drop_after = 20_000
    pull(hub.model, models)
    assert hub.starts[:3] == [0, 20_000, 40_000]
    assert works(hub.model, models)


def test_a_hub_that_gets_no_further_is_given_up_and_can_start_over(hub, models):
    hub.drop_after, hub.resumes = 20_000, False
    with pytest.raises(Unavailable, match="HF_ENDPOINT"):
        pull(hub.model, models)
    hub.drop_after = None
    pull(hub.model, models)
    assert works(hub.model, models)


def test_a_spoilt_half_download_is_fetched_again(hub, models):
    hub.drop_after, hub.resumes, hub.garble = 20_000, False, True
    with pytest.raises(Unavailable):
        pull(hub.model, models)
    hub.drop_after, hub.resumes, hub.garble = None, True, False
    pull(hub.model, models)
    assert hub.starts[-2:] == [20_000, 0]
    assert works(hub.model, models)


def test_a_killed_pull_is_finished_by_the_next(hub, models):
    hub.carry_on.clear()
    script = (
        "import pickle, sys; from byheart.embedding.pull import pull; pull(*pickle.load(sys.stdin.buffer))"
    )
    with subprocess.Popen([sys.executable, "-c", script], stdin=subprocess.PIPE) as process:
        process.stdin.write(pickle.dumps((hub.model, models)))
        process.stdin.close()
        reached = hub.halfway.wait(60)
        process.kill()
    assert reached
    assert not is_ready(hub.model, models)
    hub.carry_on.set()
    pull(hub.model, models)
    assert works(hub.model, models)


def test_a_second_caller_waits_and_sees_the_progress_of_the_first(hub, models):
    hub.carry_on.clear()
    told = threading.Event()
    with ThreadPoolExecutor() as pool:
        first = pool.submit(pull, hub.model, models)
        hub.halfway.wait(60)
        second = pool.submit(pull, hub.model, models, lambda *report: told.set())
        told_while_waiting = told.wait(60)
        hub.carry_on.set()
        first.result(), second.result()
    assert told_while_waiting
    assert hub.starts == [0]
    assert works(hub.model, models)


@pytest.mark.parametrize("name", [GRAPH, WORDS, MANIFEST, "tokenizer.json"])
@pytest.mark.parametrize("damage", [lambda old: old[:-5], lambda old: bytes(len(old))], ids=["cut", "zeroed"])
def test_damage_is_reported_and_a_pull_repairs_it(tiny_folder, models, name, damage):
    model = find(str(tiny_folder))
    pull(model, models)
    path = folder_of(model, models) / name
    path.write_bytes(damage(path.read_bytes()))
    with pytest.raises(Unavailable, match=r"damaged.*byheart model pull"):
        Encoder(model, models)
    assert not is_ready(model, models)
    pull(model, models)
    assert works(model, models)


@pytest.mark.parametrize("name", ["model.safetensors", "tokenizer.json"])
def test_a_broken_local_folder_is_explained(tiny_folder, models, name):
    (tiny_folder / name).write_bytes(b"version https://git-lfs.github.com/spec/v1\n")
    with pytest.raises(Unavailable, match="not a whole BERT model"):
        pull(find(str(tiny_folder)), models)


def test_a_model_folder_that_cannot_be_written_names_the_cure(tiny_folder, models):
    models.touch()
    with pytest.raises(Unavailable, match="BYHEART_MODEL_DIR"):
        pull(find(str(tiny_folder)), models)


def test_the_command_prints_json_lines_and_leaves_the_source_alone(tiny_folder, models):
    done = run_pull(models, tiny_folder)
    assert (done.returncode, done.stderr) == (0, "")
    last = [json.loads(line) for line in done.stdout.splitlines()][-1]
    assert last == {"label": f"Preparing {tiny_folder.name}", "done": 1, "total": 1}
    assert works(find(str(tiny_folder)), models)


def test_offline_the_command_prints_the_message_alone(hub, models, monkeypatch):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    done = run_pull(models, "all-MiniLM-L6-v2")
    assert (done.returncode, done.stdout, hub.headers_seen) == (1, "", [])
    (message,) = done.stderr.splitlines()
    assert message.startswith("Could not download all-MiniLM-L6-v2")
    assert "HF_HUB_OFFLINE" in message


def test_a_pull_finds_damage_deep_in_the_word_table(tiny_folder, models):
    model = find(str(tiny_folder))
    pull(model, models)
    path = folder_of(model, models) / WORDS
    whole = path.read_bytes()
    path.write_bytes(whole[:-8] + bytes(8))
    pull(model, models)
    assert path.read_bytes() == whole
