"""A write does not wait for the models, and what it wrote is found by meaning all the same."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from byheart.embedding.encoder import Encoder
from byheart.search.arrears import Arrears
from tests.machine import contents, wait_for

NOTE = "Invoices are paid by card"


@pytest.fixture
def held_models(memory, monkeypatch):
    """The models finish no note until the event is set."""
    memory.remember("The office has two floors")
    memory.app.service(Arrears).store()
    released, prepare = threading.Event(), Encoder._prepare

    def prepare_held(encoder, text, query):
        run = prepare(encoder, text, query)
        return run if query else lambda: released.wait(60) and run()

    monkeypatch.setattr(Encoder, "_prepare", prepare_held)
    yield released
    released.set()


@pytest.mark.sqlite_only
def test_a_write_returns_first_and_the_next_search_waits(memory, held_models):
    assert memory.auto_save([NOTE])["saved"] == 1
    threading.Timer(0.2, held_models.set).start()
    found = memory.recall("客户怎么付款")
    assert (contents(found)[0], found.get("notice")) == (NOTE, None)


def test_the_lock_is_free_while_remember_waits_for_its_vector(memory, held_models):
    waiting = threading.Thread(target=memory.remember, args=[NOTE])
    waiting.start()
    while not memory.app.store.query("SELECT 1 FROM memories WHERE content = ?", [NOTE]):
        assert waiting.is_alive()
    with memory.app.store.transaction():
        assert waiting.is_alive()
    held_models.set()
    waiting.join()


@pytest.mark.sqlite_only
def test_a_search_does_not_wait_for_the_vectors_to_be_stored(memory, held_models):
    memory.auto_save([NOTE])
    with ThreadPoolExecutor() as other, memory.app.store.exclusive():
        held_models.set()
        before = other.submit(memory.recall, "how are customers charged", explain=True).result(60)
    wait_for(lambda: memory.app.store.query("SELECT COUNT(*) FROM token_vectors") == [(4,)])
    after = memory.recall("how are customers charged", explain=True)
    assert before["memories"][0]["explain"]["tokens"] == after["memories"][0]["explain"]["tokens"] > 1


@pytest.mark.parametrize(
    "prepare", [lambda *_: 1 / 0, lambda *_: lambda: 1 / 0], ids=["tokenising", "running"]
)
def test_a_model_that_fails_fails_no_write(memory, monkeypatch, prepare):
    memory.remember("The office has two floors")
    monkeypatch.setattr(Encoder, "_prepare", prepare)
    assert memory.remember(NOTE)["outcome"] == "created"
    assert contents(memory.recall())[0] == NOTE
