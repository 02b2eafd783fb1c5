"""CPU milliseconds at a hundredth, a tenth and all of a large size, on prose and on repetitive text."""

import csv
import json
import logging
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import cycle, islice
from pathlib import Path
from typing import Any, NamedTuple

from benchmarks.datasets import developer_set
from benchmarks.options import work_parser
from benchmarks.ours import Ours
from byheart.core.app import App
from byheart.core.call import Caller
from byheart.core.dispatch import dispatch
from byheart.core.operation import all_operations
from byheart.errors import InvalidInput
from byheart.memories.fields import MAX_BATCH, MAX_CONTENT
from byheart.memories.recalling import MAX_QUERY
from byheart.settings import Settings
from byheart.work.fields import MAX_TEXT

# What makes a regular expression go back over its text: one unit, many times, and then a mismatch.
UNITS = (
    *("a", "A", "1", " ", "\n", ".", "-", "_", "/", "~", "'", "`", "[", "是", "a.", "a-", "A_", "a/", "a, "),
    *("\n ", "- a\n", "> ", "<!--", "a: ", "1. a ", "password=", "a://", "@a", "the ", "(a", "\\", "# a\n"),
)
PROSE = [each["text"] for each in developer_set()[0]["documents"]]


class Scratch:
    """An empty store and a project, in this process."""

    def __init__(self, app: App, project: Path) -> None:
        self.app, self.project = app, project

    def call(self, operation: str, /, **arguments: Any) -> Any:
        return dispatch(self.app, all_operations()[operation], arguments, Caller(folder=str(self.project)))

    def hook(self, kind: str, **event: Any) -> None:
        given = json.dumps({"session_id": "one", "cwd": str(self.project), **event})
        self.call("hook", kind=kind, client="claude-code", workflow="strict", input=given)

    def write(self, name: str, text: str) -> str:
        (self.project / name).write_text(text, encoding="utf-8")
        return str(self.project / name)


class Cost(NamedTuple):
    seconds: float
    is_refused: bool = False

    def __str__(self) -> str:
        return f"{self.seconds * 1000:,.0f}{' (refused)' * self.is_refused}"


class Job(NamedTuple):
    limit: int
    run: Callable[[Scratch, str], object]


def note(scratch: Scratch, text: str) -> None:
    """Saved, and then read by each feature that reads notes."""
    key = scratch.call("remember", content=text, type="pitfall")["id"]
    scratch.call("recall", query="src/app.py", related=True)
    scratch.hook("session-start")
    scratch.hook("pre-tool", tool_name="Edit", tool_input={"file_path": "src/app.py"})
    scratch.call("note_entities", memory_id=key)
    scratch.call("audit")
    scratch.call("compress")
    scratch.call("export_file", path="notes.md")


def query(scratch: Scratch, text: str) -> None:
    scratch.call("remember", content=PROSE[0])
    scratch.call("recall", query=text, related=True)


def prompt(scratch: Scratch, text: str) -> None:
    scratch.call("remember", content=PROSE[0])
    scratch.hook("prompt", prompt=text)
    scratch.hook("stop", last_assistant_message=text)


def command(scratch: Scratch, text: str) -> None:
    scratch.call("remember", content=PROSE[0], type="pitfall")
    scratch.call("status", is_blocked=True, block_reason="Which one?")
    scratch.hook("pre-tool", tool_name="Bash", tool_input={"command": f"npm run {text}"})


def issue(scratch: Scratch, text: str) -> None:
    scratch.call("track", action="create", title="A fault", content=text)
    scratch.call("track", action="archive", issue_id=1, solution=text)


def task_file(scratch: Scratch, text: str) -> None:
    scratch.write("tasks.md", f"- [ ] {text}")
    scratch.call("task", action="batch_create", feature_id="one", tasks=["First"])


def markdown(scratch: Scratch, text: str) -> None:
    scratch.call("import_file", path=scratch.write("notes.md", text))


def table(scratch: Scratch, text: str) -> None:
    with open(path := scratch.write("notes.csv", ""), "w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(
            [("content", "tags", "date"), ("One", text), ("Two", "", text), ("Three",)]
        )
    scratch.call("import_file", path=path)


def rules(scratch: Scratch, text: str) -> None:
    scratch.write("CLAUDE.md", text)
    scratch.write("README.md", text)
    query(scratch, PROSE[0])
    scratch.call("audit")
    scratch.call("readme", action="diff")


JOBS = {
    "A note": Job(MAX_CONTENT, note),
    "A query": Job(MAX_QUERY, query),
    "An issue": Job(MAX_TEXT, issue),
    "A prompt": Job(1_000_000, prompt),
    "A command": Job(1_000_000, command),
    "A tasks.md": Job(190_000, task_file),
    "Rules and README": Job(150_000, rules),
    "A CSV cell": Job(1_000_000, table),
    "Markdown import": Job(900_000, markdown),
}
BATCHES: dict[str, Callable[[Scratch, list[str]], object]] = {
    "A batch of notes": lambda scratch, texts: scratch.call(
        "remember_many", notes=[{"content": each} for each in texts]
    ),
    "A batch of tasks": lambda scratch, texts: scratch.call(
        "task", action="batch_create", feature_id="one", tasks=[each[-200:] for each in texts]
    ),
}


@contextmanager
def scratch_store(settings: dict[str, Any]) -> Iterator[Scratch]:
    with tempfile.TemporaryDirectory() as folder:
        home, project = Path(folder, "data"), Path(folder, "project")
        home.mkdir()
        project.mkdir()
        app = App(Settings(home=home, **settings))
        try:
            yield Scratch(app, project)
        finally:
            app.close()


def numbered_prose(count: int) -> list[str]:
    return [f"{text} ({number})" for number, text in enumerate(islice(cycle(PROSE), count))]


def one_text(count: int) -> list[str]:
    return [PROSE[0]] * count


def prose(size: int) -> str:
    return "\n\n".join(numbered_prose(size // 20 + 1))[:size]


def repeated(unit: str) -> Callable[[int], str]:
    return lambda size: f"x {unit * ((size - 4) // len(unit))}\x01x"


def cost(run: Callable[[Scratch, Any], object], given: Any, settings: dict[str, Any]) -> Cost:
    with scratch_store(settings) as scratch:
        scratch.call("recall", query="start")
        started = time.process_time()
        try:
            run(scratch, given)
        except InvalidInput:  # a refusal has its cost too
            return Cost(time.process_time() - started, is_refused=True)
        return Cost(time.process_time() - started)


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def growth(
    run: Callable[[Scratch, Any], object], make: Callable[[int], Any], limit: int, settings: dict[str, Any]
) -> str:
    return " / ".join(str(cost(run, make(limit // part), settings)) for part in (100, 10, 1))


def main() -> None:
    parser = work_parser(__doc__)
    parser.add_argument("--only", nargs="+", choices=[*JOBS, *BATCHES], default=[*JOBS, *BATCHES])
    parser.add_argument("--model", default="none", help="a model's name, to include the time of embedding")
    options = parser.parse_args()
    settings = {"model": options.model, "model_dir": Ours.models_in(options.work)}
    logging.disable(logging.WARNING)  # that there is no model
    all_operations()
    row("Input", "Largest size", "Prose", "The slowest repetitive input", "What it repeats")
    for name in options.only:
        if name in BATCHES:
            times = (growth(BATCHES[name], make, MAX_BATCH, settings) for make in (numbered_prose, one_text))
            row(name, f"{MAX_BATCH:,}", *times, "one text")
            continue
        limit, run = JOBS[name]
        cost(run, prose(10_000), settings)  # imports, and patterns to compile
        worst = max(UNITS, key=lambda unit: cost(run, repeated(unit)(limit // 10), settings))
        times = (growth(run, make, limit, settings) for make in (prose, repeated(worst)))
        row(name, f"{limit:,}", *times, f"`{worst!r}`")


if __name__ == "__main__":
    main()
