import time

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from byheart import InvalidInput
from byheart.memories.fields import MAX_CONTENT
from tests.machine import contents

FAKE_KEY = "sk_" + "live_" + "4eC39HqLyjWDarjtT1zdp7dc"


def test_a_restatement_is_folded(memory):
    first = memory.remember("Use pnpm for the web app.")
    again = memory.remember("use pnpm for the  web app")
    with_tag = memory.remember("Use pnpm for the web app", tags=["tooling"])
    assert [each["outcome"] for each in (first, again, with_tag)] == ["created", "duplicate", "merged"]
    [only] = memory.recall()["memories"]
    assert (only["id"], only["tags"]) == (first["id"], ["tooling"])


@pytest.mark.parametrize(
    ("old", "new", "question"),
    [
        (
            "The staging database listens on port 5433",
            "The staging database listens on port 6543",
            "staging port",
        ),
        (
            "We squash commits before merging",
            "We never squash commits before merging",
            "do we squash commits",
        ),
        ("函数不超过30行", "函数不超过50行", "函数最多多少行"),
    ],
)
def test_a_new_value_is_kept_beside_the_old_and_ranks_first(memory, old, new, question):
    old_id = memory.remember(old)["id"]
    saved = memory.remember(new)
    assert saved["outcome"] == "created"
    assert saved["similar"] == [{"id": old_id, "content": old}]
    for reply in (memory.recall(question), memory.recall(old), memory.recall()):
        assert contents(reply) == [new, old]
        assert [each.get("outdated_by") for each in reply["memories"]] == [None, saved["id"]]
    assert contents(memory.recall(old, top_k=1)) == [new]


def test_going_back_to_an_old_value_makes_it_current_again(memory):
    for port in (5433, 6543, 5433):
        memory.remember(f"The staging database listens on port {port}")
    first, second = memory.recall("staging database port")["memories"]
    assert "5433" in first["content"]
    assert second["outdated_by"] == first["id"]


def test_word_order_that_matters_is_not_folded(memory):
    memory.remember("billing calls ledger")
    assert memory.remember("ledger calls billing")["outcome"] == "created"


def test_events_other_subjects_and_other_users_are_never_folded(memory):
    outcomes = [memory.remember("Deployed to production", type="event")["outcome"] for _ in range(2)]
    outcomes += [
        memory.remember("Listens on 8080", subject=name)["outcome"] for name in ("billing", "ledger")
    ]
    others = [memory.remember("Likes short answers", user=name) for name in ("u1", "u2")]
    assert set(outcomes) == {"created"}
    assert others[1]["outcome"] == "created"
    assert "similar" not in others[1]


def test_folding_never_shortens_a_life(memory):
    lasting = memory.remember("Rotate the certificates")["id"]
    memory.remember("Rotate the certificates", ttl="1h")
    passing = memory.remember("The runner is down", ttl="1h")["id"]
    memory.remember("The runner is down")
    assert all("expires_at" not in each for each in memory.recall(ids=[lasting, passing])["memories"])


def test_a_superseded_note_leaves_recall_and_stays_in_history(memory):
    old = memory.remember("Sessions live in Redis")["id"]
    new = memory.remember("Sessions are signed cookies now", supersedes=[old])
    assert new["superseded"] == [old]
    assert contents(memory.recall("where are sessions kept")) == ["Sessions are signed cookies now"]
    assert memory.history(new["id"])["supersedes"][0]["content"] == "Sessions live in Redis"
    memory.restore(old)
    assert len(memory.recall()["memories"]) == 2


def test_a_secret_reaches_no_file(memory):
    saved = memory.remember(f"Remember that deploys use this key: {FAKE_KEY}", tags=[FAKE_KEY])
    assert saved["redacted"]
    assert memory.update_memory(saved["id"], content=f"Deploys now use {FAKE_KEY} instead")["redacted"]
    assert memory.remember_many([{"content": f"Staging has {FAKE_KEY}"}])["redacted"]
    assert "Deploys now use" in contents(memory.recall("deploys"))[0]
    assert not [
        path for path in memory.app.settings.home.glob("*.*") if FAKE_KEY.encode() in path.read_bytes()
    ]


@pytest.mark.parametrize("tags", ['["db","ops"]', "db, ops", "db，ops", ["db", " ops ", "DB", ""]])
def test_tags_arrive_in_any_form(memory, tags):
    memory.remember("Vacuum weekly", tags=tags)
    assert memory.recall()["memories"][0]["tags"] == ["db", "ops"]


@pytest.mark.parametrize(
    ("preferences", "count"),
    [
        ("prefers short answers, likes dark mode", 2),
        ('["Use tabs, not spaces", "回答用中文"]', 2),
        ("Use tabs, not spaces", 1),
        ("When testing, use pytest", 1),
        ("Likes Python, Rust, Go", 1),
        ("Keep files under 1,000 lines", 1),
        ("Never use tabs, semicolons or trailing commas", 1),
    ],
)
def test_auto_save_keeps_each_preference_whole_and_for_every_project(memory, preferences, count):
    assert memory.auto_save(preferences, extra_tags="style")["saved"] == count
    assert memory.auto_save(preferences)["saved"] == 0
    found = memory.recall(scope="user", type="preference", tags=["preference", "style"])
    assert len(found["memories"]) == count


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        ({}, "content: this argument is required"),
        ({"contents": "x"}, "Did you mean content"),
        ({"content": "  "}, "content: it is empty"),
        ({"content": "x" * (MAX_CONTENT + 1)}, "content: 200,001 characters is over the limit"),
        ({"content": "broken \ud800"}, "content: "),
        ({"content": "x", "ttl": "soon"}, "ttl: 'soon' is not a duration"),
        ({"content": "x", "ttl": "0d"}, "ttl: "),
        ({"content": "x", "ttl": "5ms"}, "ttl: "),
        ({"content": "x", "ttl": "6M"}, "6mo"),
        ({"content": "x", "tags": "[db, ops]"}, "tags: this is not a valid JSON list"),
        ({"content": "x", "scope": "team"}, "scope: Input should be 'project' or 'user'"),
        ({"content": "x", "tags": '["a", "b"'}, "tags: this is not a valid JSON list"),
        ({"content": "x", "tags": [str(number) for number in range(51)]}, "tags: "),
        ({"content": "x", "supersedes": "nothing"}, "supersedes: no memory has the id 'nothing'"),
        (
            {"content": "x", "project": "nowhere"},
            "project: 'nowhere' is neither a folder nor a known project",
        ),
    ],
)
def test_bad_input_is_named_and_stores_nothing(memory, arguments, complaint):
    with pytest.raises(InvalidInput, match=complaint):
        memory.remember(**arguments)
    assert memory.recall(scope="everywhere") == {"memories": []}


def test_a_batch_is_saved_whole_or_not_at_all(memory):
    with pytest.raises(InvalidInput, match="ttl"):
        memory.remember_many([{"content": "first"}, {"content": "second", "ttl": "soon"}])
    with pytest.raises(InvalidInput, match=r"notes\.1\.content"):
        memory.remember_many([{"content": "first"}, {"tags": ["a"]}])
    assert memory.recall()["memories"] == []
    saved = memory.remember_many(
        [{"content": "first", "tags": None}, {"content": "second", "tags": "a,b"}, {"content": "First."}]
    )
    assert (saved["saved"], saved["known"], saved["ids"][0]) == (2, 1, saved["ids"][2])


def test_the_text_is_saved_when_embedding_fails(memory, monkeypatch):
    memory.remember("warm up")
    with monkeypatch.context() as patch:
        patch.setattr("byheart.embedding.encoder.Encoder.encode", lambda *_, **__: 1 / 0)
        saved = memory.remember("The payment service retries three times")
    memory.model_pull()
    deadline = time.monotonic() + 30
    while memory.daemon_status()["pending"] and time.monotonic() < deadline:
        time.sleep(0.02)
    assert memory.recall("支付重试几次")["memories"][0]["id"] == saved["id"]


@settings(max_examples=40, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(text=st.text(min_size=1, max_size=300).filter(str.strip))
def test_any_text_comes_back_as_it_was_given(memory, text):
    saved = memory.remember(text, type="event")
    if "redacted" not in saved:
        assert contents(memory.recall(ids=[saved["id"]])) == [
            text.replace("\0", "␀") if memory.app.store.member else text
        ]
    assert memory.recall(text)["memories"]


def test_a_report_of_a_change_outdates_its_fact_and_no_sibling(memory):
    sibling, old, new = (
        "The search service stores its sessions in Memcached, configured in config/cache.yml.",
        "The billing service stores its sessions in Memcached, configured in config/cache.yml.",
        "The billing service lost carts at each restart, so its sessions moved from Memcached to Redis. "
        "The address is in config/cache.yml.",
    )
    ids = memory.remember_many([{"content": text} for text in (sibling, old, new)])["ids"]
    hits = memory.recall("where does billing store sessions")["memories"]
    assert {hit["id"]: hit.get("outdated_by") for hit in hits} == {ids[0]: None, ids[1]: ids[2], ids[2]: None}
    assert hits[0]["id"] == ids[2]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Standup is at 9:30", "Standup moved to 10:00"),
        ("I live in Berlin", "I moved to Lisbon"),
        ("文档托管在语雀", "文档迁移到飞书了"),
        ("预发数据库的端口是 5433", "The staging database listens on port 5433"),
    ],
)
def test_an_old_value_or_a_translation_comes_back_as_similar(memory, old, new):
    memory.remember("Invoices are paid by card")
    memory.remember(old)
    assert [each["content"] for each in memory.remember(new)["similar"]] == [old]
