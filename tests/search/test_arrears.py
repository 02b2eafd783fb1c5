"""A write does not wait for the models, and what it wrote is found by meaning all the same."""

import threading

import pytest

from byheart.embedding.encoder import Encoder
from byheart.errors import NotFound
from byheart.search.embedder import Embedder
from tests.machine import contents

NOTE = "Invoices are paid by card"


@pytest.fixture
def held_models(memory, monkeypatch):
    """The models finish no note until the event is set."""
    memory.remember("The office has two floors")
    memory.app.service(Embedder).catch_up()
    released, prepare = threading.Event(), Encoder._prepare

    def prepare_held(encoder, text, query):
        run = prepare(encoder, text, query)
        return run if query else lambda: released.wait(60) and run()

    monkeypatch.setattr(Encoder, "_prepare", prepare_held)
    yield released
    released.set()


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


def test_vectors_that_were_stored_within_a_failed_write_are_stored_again(memory):
    memory.auto_save([NOTE])
    with pytest.raises(NotFound):
        memory.remember("Refunds take a week", supersedes=["0123456789abcdef"])
    [hit] = memory.recall("how are customers charged", explain=True)["memories"]
    assert hit["explain"]["tokens"] > 1


def test_a_model_that_fails_fails_no_write(memory, monkeypatch):
    memory.remember("The office has two floors")
    monkeypatch.setattr(Encoder, "_prepare", lambda *_: lambda: 1 / 0)
    assert memory.remember(NOTE)["outcome"] == "created"
    assert contents(memory.recall())[0] == NOTE
