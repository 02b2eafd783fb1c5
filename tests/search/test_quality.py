"""A floor under the search, on model-labelled developer notes."""

import hashlib
import json
from datetime import datetime, timedelta
from pathlib import Path

import pytest

from byheart.memories.saving import Note, save
from byheart.search.candidates import gather
from byheart.search.filter import Filter
from byheart.search.query import Query
from tests.machine import contents, wait_for

DATA = Path(__file__).parents[1] / "data"


@pytest.mark.parametrize("name", ["developer_notes.json", "more_developer_notes.json"])
def test_the_right_note_comes_first_and_off_topic_questions_get_only_weak_hits(memory, name):
    data = json.loads((DATA / name).read_text(encoding="utf-8"))
    notes = [{"content": each["text"], "tags": each.get("tags", [])} for each in data["documents"]]
    name_of = dict(
        zip(memory.remember_many(notes)["ids"], [each["id"] for each in data["documents"]], strict=True)
    )
    wait_for(lambda: not memory.daemon_status()["pending"])
    right, trusted, declined = [], [], []
    for question in data["queries"]:
        hits = memory.recall(question["text"])["memories"]
        if not question["relevant"]:
            declined.append(all(hit.get("weak") for hit in hits))
            continue
        right.append(name_of[hits[0]["id"]] in question["relevant"])
        if right[-1]:
            trusted.append(not hits[0].get("weak"))
    shares = [sum(each) / len(each) for each in (right, declined, trusted)]
    assert all(share >= floor for share, floor in zip(shares, (0.84, 0.88, 0.9), strict=True)), shares


def test_a_question_in_a_third_language_is_read_by_the_multilingual_model(memory):
    notes = [
        "The invoices are sent every Monday",
        "Passwords expire after ninety days",
        "The office cat is grey",
    ]
    memory.remember_many([{"content": text} for text in notes])
    assert contents(memory.recall("Wann werden die Rechnungen verschickt?"))[0] == notes[0]
    assert contents(memory.recall("Quand est-ce que les mots de passe expirent ?"))[0] == notes[1]
    assert contents(memory.recall("請求書はいつ送られますか"))[0] == notes[0]


def test_explain_shows_the_parts_of_a_score(memory):
    memory.remember("Retry ERR_4012 with backoff on Kubernetes", subject="billing")
    parts = memory.recall("billing ERR_4012 k8s", explain=True)["memories"][0]["explain"]
    assert all(parts[name] > 0 for name in ("tokens", "vector", "keywords", "codes", "stand_ins", "subject"))


def test_use_decides_nothing_unless_the_recency_ranking_is_chosen(memory):
    memory.remember("The queue is RabbitMQ")
    popular = memory.remember("The cache is Redis")["id"]
    for _ in range(20):
        memory.recall(ids=[popular])
    assert contents(memory.recall("which message queue"))[0] == "The queue is RabbitMQ"
    memory.app.settings = memory.app.settings.model_copy(update={"ranking": "recency"})
    hits = {hit["id"]: hit for hit in memory.recall("which message queue", explain=True)["memories"]}
    assert (hits[popular]["explain"]["recency"], hits[popular]["explain"]["frequency"]) == (0.3, 0.2)


def test_notes_in_another_language_cannot_take_every_candidates_place(memory):
    wanted = memory.remember("The espresso machine must be descaled every month")["id"]
    memory.remember_many([{"content": f"第{number}台咖啡机的豆子放在{number}号柜"} for number in range(60)])
    assert wanted in gather(memory.app, Query.of(memory.app, "coffee beans cabinet"), Filter(), 40).memory_ids


def test_a_note_of_the_day_that_a_question_names_comes_first(memory):
    notes = {
        0: "The outage came from a full disk",
        1: "The outage came from DNS",
        40: "The outage came from a bad deploy",
    }
    for days_ago, content in notes.items():
        stated_at = (datetime.now().astimezone() - timedelta(days_ago)).timestamp()
        save(memory.new_call(), Note(content=content, type="event"), stated_at=stated_at)
    wait_for(lambda: not memory.daemon_status()["pending"])
    for question, days_ago in [
        ("What caused today's outage?", 0),
        ("what caused the outage yesterday", 1),
        ("outage 40 days ago", 40),
    ]:
        assert contents(memory.recall(question))[0] == notes[days_ago]


def test_a_commit_is_found_by_its_whole_hash_where_the_note_shortens_it(memory):
    commits = [hashlib.sha1(bytes([number])).hexdigest() for number in range(12)]
    memory.remember_many([{"content": f"A regression came with commit {each[:7]}"} for each in commits])
    for each in commits:
        assert contents(memory.recall(f"what broke in {each}"))[0].endswith(each[:7])


def test_a_sure_hit_in_another_language_comes_before_an_unrelated_note(memory):
    memory.remember("API网关设置了5秒超时, but the service needs 8")
    memory.remember("Works on payments")
    [first, second] = memory.recall("backend times out")["memories"]
    assert first["content"].startswith("API") and first["score"] - second["score"] > 0.03


def test_one_word_finds_the_note_that_has_it_before_chance_matches_in_another_language(memory):
    others = [
        "获取超时可以直接重试，不会重复下单。",
        "多实例部署时定时任务会重复执行。",
        "code 只能用一次，重复使用会报错。",
    ]
    wanted = "Failed payment webhooks land in a dead-letter queue until support replays them by hand."
    memory.remember_many([{"content": each} for each in [*others, wanted]])
    [first, *rest] = memory.recall("Replaying")["memories"]
    assert first["content"] == wanted
    assert all(each["score"] < first["score"] - 0.2 for each in rest)
