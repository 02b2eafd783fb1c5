"""A note's type comes from its tags, its heading or its wording."""

import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from byheart.text.kinds import KNOWN_TYPES, WEIGHTS_FILE, guess_type
from training.kinds import developer_notes, fit, measure, training_notes

HERE = Path(__file__).parent


def labelled(name):
    return [row.split("\t") for row in (HERE / "data" / name).read_text(encoding="utf-8").splitlines()[1:]]


@pytest.mark.parametrize(
    ("tag", "kind"), [("Preferences", "preference"), ("踩坑", "pitfall"), ("项目知识", "overview")]
)
def test_a_conventional_tag_beats_the_wording(tag, kind):
    assert guess_type("We decided to keep one repository", ["git", tag]) == kind


def test_a_tag_that_names_a_part_of_the_product_says_nothing_of_the_type():
    assert guess_type("The logo is teal", ["style", "identity", "customer"]) == "note"
    assert guess_type("The logo is teal", ["architecture", "pitfall"]) == "pitfall"


def test_a_heading_names_the_type():
    assert guess_type("## Decision\nOne repository") == "decision"
    assert guess_type("【踩坑】时区") == "pitfall"


def test_unsure_is_a_note():
    assert guess_type("The logo is teal", ["design"]) == "note"


def test_accuracy_on_labelled_notes():
    notes = labelled("typed_notes.tsv")
    assert sum(guess_type(text) == kind for _, kind, text in notes) / len(notes) >= 0.9


def test_the_guess_on_notes_that_it_was_not_fitted_to():
    figures = measure(developer_notes("check"))
    assert figures["precision"] >= 0.65 and figures["coverage"] >= 0.4 and figures["accuracy"] >= 0.45
    assert measure(developer_notes("check", "more_"))["accuracy"] >= 0.4


def test_the_weights_are_those_that_the_training_notes_give():
    shipped, fitted = json.loads(WEIGHTS_FILE.read_bytes()), fit(training_notes())
    assert shipped.keys() == fitted.keys()
    assert all(shipped[name] == pytest.approx(row, abs=0.011) for name, row in fitted.items())


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("The build failed with E0502 because a slice was still held", "case"),
        ("列表卡顿，改成虚拟滚动", "case"),
        ("KeyError in the importer: give every row a name", "pitfall"),
        ("Failed payments are now retried after two days", "note"),
        ("keep_me returns a list", "note"),
    ],
)
def test_a_fault_is_a_case_once_it_is_explained(text, kind):
    assert guess_type(text) == kind


@pytest.mark.parametrize(
    "text",
    [
        "Max upload size was raised to 50 MB",
        "We pin Django to 4.2",
        "Yesterday we migrated the main database from MySQL to PostgreSQL",
    ],
)
def test_a_value_that_may_change_again_is_no_event_or_case(text):
    assert guess_type(text) not in ("event", "case")


@settings(derandomize=True, deadline=None)
@given(st.text(), st.lists(st.text()))
def test_the_guess_is_always_a_known_type(text, tags):
    assert guess_type(text, tags) in KNOWN_TYPES
