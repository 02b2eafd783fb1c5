import threading

import pytest

from byheart import Unavailable
from byheart.embedding.catalog import DEFAULT, ENGLISH, MODELS
from byheart.embedding.pull import pull
from byheart.search import embedder
from byheart.settings import Settings
from tests.conftest import InProcess
from tests.machine import contents, wait_for

OTHER = MODELS[3]
NOTES = [{"content": f"Worker {number} drains its own queue"} for number in range(20)]
QUESTION, ANSWER = "how are customers charged", "Invoices are paid by card"


@pytest.fixture
def filled(memory, model_dir):
    pull(OTHER, model_dir)
    memory.remember_many([*NOTES, {"content": ANSWER}])
    wait_for(lambda: memory.app.store.query("SELECT COUNT(*) FROM vectors") == [(2 * len(NOTES) + 2,)])
    return memory


def models_stored(memory):
    return {model for (model,) in memory.app.store.query("SELECT DISTINCT model FROM vectors")}


@pytest.mark.sqlite_only
def test_a_switch_answers_from_the_old_vectors_and_resumes_after_a_stop(filled, open_app, monkeypatch):
    real_encode, batches, never = embedder._encode, [], threading.Event()

    def stall_on_the_second_batch(lineup, chunks, *rest):
        batches.append(chunks)
        if len(batches) > 1:
            never.wait()
        return real_encode(lineup, chunks, *rest)

    with monkeypatch.context() as patch:
        patch.setattr(embedder, "BATCH_CHUNKS", 8)
        patch.setattr(embedder, "_encode", stall_on_the_second_batch)
        filled.model_switch("4")
        wait_for(lambda: len(batches) == 2)
        current = filled.model_current()
        assert (current["model"], current["switching_to"], current["pending"]) == (
            DEFAULT.name,
            OTHER.repo,
            13,
        )
        assert contents(filled.recall("客户怎么付款"))[0] == ANSWER
        filled.app.close()
    home = filled.app.settings.home
    resumed = InProcess(open_app(home, model=Settings.load(home).model), filled.folder)
    wait_for(lambda: models_stored(resumed) == {OTHER.key} or not resumed.model_current())
    assert resumed.model_current() == {"model": OTHER.name, "model_ready": True, "pending": 0}
    assert contents(resumed.recall(QUESTION))[0] == ANSWER


@pytest.mark.sqlite_only
def test_switching_there_and_back(filled):
    assert filled.model_switch(OTHER.name, wait=True)["model"] == OTHER.name
    assert [each["name"] for each in filled.model_list()["models"] if each["current"]] == [OTHER.name]
    assert filled.model_switch("1", wait=True)["beside"] == ENGLISH.name
    wait_for(lambda: models_stored(filled) == {DEFAULT.key, ENGLISH.key})
    assert contents(filled.recall("客户怎么付款"))[0] == ANSWER


def test_a_failed_download_leaves_the_current_model_in_place(filled, monkeypatch):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    with pytest.raises(Unavailable, match="HF_ENDPOINT"):
        filled.model_switch("bge-small-zh-v1.5")
    assert filled.model_current()["model"] == DEFAULT.name
    assert not (filled.app.settings.home / "config.toml").exists()
    assert contents(filled.recall(QUESTION))[0] == ANSWER
