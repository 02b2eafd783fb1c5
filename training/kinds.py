"""`python -m training.kinds` fits the weights by which a note's type is guessed, and measures the guess."""

import json
from collections import Counter
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from byheart.text.kinds import KNOWN_TYPES, WEIGHTS_FILE, features_of, guess_type

ROOT = Path(__file__).parents[1]
LEAST_NOTES = 3  # that have a feature
PENALTY = 2.0  # on the squares of the weights
STEPS, RATE, MOMENTUM = 300, 0.5, 0.9

Labelled = list[tuple[str, str]]  # type and text


def _rows(path: str) -> list[list[str]]:
    return [line.split("\t") for line in (ROOT / path).read_text(encoding="utf-8").splitlines()[1:]]


def developer_notes(half: str, collection: str = "*") -> Labelled:
    """Written for the tests of search, with no type in mind, and labelled later."""
    files = sorted((ROOT / "tests" / "data").glob(f"{collection}developer_notes.json"))
    collections = (json.loads(each.read_text(encoding="utf-8"))["documents"] for each in files)
    texts = {note["id"]: note["text"] for notes in collections for note in notes}
    labels = _rows("tests/text/data/typed_developer_notes.tsv")
    return [(kind, texts[key]) for its_half, kind, key in labels if its_half == half and key in texts]


def training_notes() -> Labelled:
    written = _rows("training/typed_notes.tsv") + _rows("tests/text/data/typed_notes.tsv")
    return [(row[-2], row[-1]) for row in written] + developer_notes("tune")


def fit(notes: Labelled) -> dict[str, list[float]]:
    """Logistic regression: for each feature, a weight for each of the known types."""
    features = [features_of(text) for _, text in notes]
    counts = Counter(name for each in features for name in each)
    names = sorted(name for name, count in counts.items() if count >= LEAST_NOTES)
    inputs = np.array([[each.get(name, 0) for name in names] for each in features], np.float64)
    wanted = np.eye(len(KNOWN_TYPES))[[KNOWN_TYPES.index(kind) for kind, _ in notes]]
    weights = velocity = np.zeros((len(names), len(KNOWN_TYPES)))
    for _ in range(STEPS):
        ahead = weights + MOMENTUM * velocity
        slope = inputs.T @ (_chances(inputs @ ahead) - wanted) + PENALTY * ahead
        velocity = MOMENTUM * velocity - RATE * slope / len(notes)
        weights = weights + velocity
    return dict(zip(names, (weights.round(2) + 0.0).tolist(), strict=True))


def _chances(scores: NDArray[np.float64]) -> NDArray[np.float64]:
    odds = np.exp(scores - scores.max(axis=1, keepdims=True))
    return np.asarray(odds / odds.sum(axis=1, keepdims=True))


def measure(notes: Labelled) -> dict[str, float]:
    """`coverage` is the share typed as other than "note", and `precision` how much of that is right."""
    pairs = [(kind, guess_type(text)) for kind, text in notes]
    typed = [kind == guess for kind, guess in pairs if guess != "note"]
    return {
        "precision": sum(typed) / len(typed),
        "coverage": len(typed) / len(notes),
        "accuracy": sum(kind == guess for kind, guess in pairs) / len(notes),
    }


def main() -> None:
    lines = (
        f"{json.dumps(name, ensure_ascii=False)}:{json.dumps(row, separators=(',', ':'))}"
        for name, row in fit(training_notes()).items()
    )
    WEIGHTS_FILE.write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8", newline="\n")
    held_out = developer_notes("check")
    figures = ", ".join(f"{name} {share:.0%}" for name, share in measure(held_out).items())
    print(f"{len(held_out)} notes held out: {figures}")


if __name__ == "__main__":
    main()
