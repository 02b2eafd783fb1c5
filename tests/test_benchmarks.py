"""The benchmarks' arithmetic and data."""

from xml.etree import ElementTree

import pytest

from benchmarks import chart, report, results
from benchmarks.corpus import Corpus
from benchmarks.datasets import developer_set
from benchmarks.figures import Figure
from benchmarks.quality import Answer, summary
from benchmarks.timing import interleaved
from benchmarks.width.__main__ import unaccounted


def test_developer_questions_point_at_notes_that_exist():
    [collection] = developer_set()
    ids = [document["id"] for document in collection["documents"]]
    assert len(ids) == len(set(ids))
    for query in collection["queries"]:
        assert set(query["relevant"]) <= set(ids)
        assert query["category"].startswith("off-topic") == (not query["relevant"])


def test_the_corpus_grows_past_its_data_without_repeating_a_note():
    corpus = Corpus()
    notes = corpus.notes(2_000)
    texts = [note.content for note in notes + corpus.unstored_notes()]
    assert len(notes) == 2_000
    assert len(texts) == len(set(texts))
    assert Corpus().notes(100) == notes[:100]


def test_scores_count_folded_documents_and_leave_out_off_topic_questions():
    misses = [{"other"}] * 5
    figures = summary(
        [
            Answer(["a", "b"], [{"a"}, *misses, {"b"}]),
            Answer(["c"], [{"other"}, {"c", "copy of c"}]),
            Answer([], misses, confident=False),
            Answer([], misses),
        ]
    )
    assert (figures["hit@1"], figures["recall@5"], figures["recall@10"]) == (0.5, 0.75, 1)
    assert figures["off_topic_declined"] == 0.5


@pytest.mark.parametrize(("ours", "met"), [(5, True), (6, False)])
def test_a_target_is_judged_against_the_best_peer(ours, met):
    assert Figure("Recall", "ms", {"byheart": ours, "quick": 10, "slow": 99}, times_better=2).met is met


def test_a_ratio_target_is_not_judged_without_a_peer():
    assert Figure("Recall", "ms", {"byheart": 1}, times_better=2).met is None


def test_every_system_gets_every_input():
    seen = {"a": [], "b": []}
    samples = interleaved({name: inputs.append for name, inputs in seen.items()}, [1, 2])
    assert seen == {"a": [1, 2], "b": [1, 2]}
    assert [len(times) for times in samples.values()] == [2, 2]


def test_runs_add_up_in_the_report(tmp_path, capsys):
    results.add(tmp_path, "quality-byheart", {"first": summary([Answer(["a"], [{"a"}])])})
    results.add(tmp_path, "quality-byheart", {"second": summary([Answer(["a"], [{"b"}])])})
    results.add(tmp_path, "quality-mempalace", {"first": summary([Answer(["a"], [])])})
    report.main(["--work", str(tmp_path)])
    printed = capsys.readouterr().out
    assert "| first | **1.000** | 0.000 |\n| second | 0.000 | – |" in printed
    assert (tmp_path / "results" / "benchmarks.svg").exists()


def test_the_chart_keeps_names_as_text():
    drawing = ElementTree.fromstring(chart.draw([chart.Panel("A & B", "ms", {"<peer>": 2}, ".0f")]))
    assert {"A & B", "<peer>", "2"} <= {element.text for element in drawing}


def test_every_operation_is_timed_or_has_a_reason_not_to_be():
    assert not unaccounted()
