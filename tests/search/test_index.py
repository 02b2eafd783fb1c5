import itertools
import random
from collections import Counter

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from byheart.search.indexes import index_of
from byheart.search.postings import Postings
from byheart.text.chunks import CHUNK_TOKENS, OVERLAP_TOKENS, chunk_spans
from byheart.text.size import count_tokens, shorten
from byheart.text.terms import terms_of

PROSE = st.lists(
    st.sampled_from(["word ", "句子", ". ", "。", "\n", "\n# Title\n", "x" * 300, " " * 50]), max_size=400
)


@given(PROSE.map("".join))
def test_chunks_cover_the_text_in_order_and_within_their_size(text):
    spans = chunk_spans(text)
    assert (spans[0][0], spans[-1][1]) == (0, len(text))
    for (start, stop), (next_start, next_stop) in itertools.pairwise(spans):
        assert start < next_start <= stop < next_stop
    assert all(count_tokens(text[start:stop]) <= CHUNK_TOKENS + OVERLAP_TOKENS + 1 for start, stop in spans)


@given(st.text(), st.integers(1, 40))
def test_shortened_text_fits(text, tokens):
    assert count_tokens(shorten(text, tokens)) <= tokens


def test_identifiers_are_terms_whole_and_split():
    assert {"getuserbyid", "get", "user", "id"} <= set(terms_of("getUserById"))
    assert {"src/api/errors.py", "errors.py", "api", "error"} <= set(terms_of("see src/api/errors.py."))
    assert terms_of("C++ or C# or C") == ["c++", "c#", "c"]


@given(st.lists(st.lists(st.integers(0, 5), max_size=6), max_size=12))
def test_postings_count_each_term_in_each_slot(texts):
    postings = Postings()
    for slot, terms in enumerate(texts):
        postings.add([slot], [np.array(terms, "<u4").tobytes()])
    found = {(term, slot): count for term, slot, count in zip(*postings.find(range(6)), strict=True)}
    assert found == Counter((term, slot) for slot, terms in enumerate(texts) for term in terms)


def test_an_index_that_followed_every_change_answers_like_a_fresh_one(memory, monkeypatch):
    monkeypatch.setattr("byheart.search.postings.RECENT_LIMIT", 20)
    monkeypatch.setattr("byheart.search.index.TOLERATED_DEAD_SLOTS", 5)
    chance, live = random.Random(7), {}
    for step in range(120):
        chosen = chance.choice(sorted(live)) if live and chance.random() < 0.6 else None
        word, tag = f"code{step + 100}", chance.choice("ab")
        if chosen is None:
            live[memory.remember(f"Mentions {word}", tags=[tag], type="event")["id"]] = (word, tag)
        elif chance.random() < 0.3:
            memory.forget(chosen, purge=chance.random() < 0.2)
            del live[chosen]
        else:
            memory.update_memory(chosen, content=f"Mentions {word}", tags=[tag])
            live[chosen] = (word, tag)
    for _ in range(2):
        for memory_id, (word, tag) in live.items():
            assert memory.recall(word, tags=[tag])["memories"][0]["id"] == memory_id
        listed = {each["id"] for each in memory.recall(tags=["a"], top_k=200)["memories"]}
        assert listed == {memory_id for memory_id, (_, tag) in live.items() if tag == "a"}
        index_of(memory.app).rebuild()
