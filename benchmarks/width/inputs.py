"""Fresh arguments for each timed call, and the untimed steps that some of them need first."""

import json
import random
from itertools import count, cycle
from typing import Any

from benchmarks.width.furnishing import Furnished
from byheart import Byheart

ADDED = "timed"  # the tag of the notes that are taken out again, so that the store keeps its size
SAMPLED = 1000
COMMON_TAGS = 20
COMMANDS = ("npm run build", "git push origin main", "pytest tests/api", "alembic upgrade head", "make lint")


class Inputs:
    def __init__(self, byheart: Furnished, memory: Byheart) -> None:
        self.memory, self.project = memory, byheart.project
        self.chance, self._numbers = random.Random(0), count(1)
        self._queries, self._texts = cycle(byheart.corpus.queries), cycle(byheart.corpus.unstored_notes())
        self._functions = cycle(byheart.functions())
        self._files = sorted(self.project.rglob("*.py"))
        self._ids = cycle(self._sample_of_ids())
        self._handed_out: list[str] = []

    def _sample_of_ids(self) -> list[str]:
        notes = self.memory.browse_memories(scope="project", sort="oldest", limit=SAMPLED)["memories"]
        ids = [each["id"] for each in notes if each["type"] not in ("event", "case")]
        return self.chance.sample(ids, len(ids))

    def query(self) -> str:
        return next(self._queries)

    def name(self) -> str:
        return f"name-{next(self._numbers)}"

    def text(self) -> str:
        """One that the store does not hold."""
        return f"{next(self._texts).content} ({next(self._numbers)})"

    def title(self) -> str:
        return f"{' '.join(self.query()[:100].split())} ({next(self._numbers)})"

    def tag(self) -> str:
        return f"tag-{self.chance.randint(1, COMMON_TAGS)}"

    def function(self) -> str:
        return next(self._functions)

    def note(self) -> str:
        """A live one, which `put_back` revives whatever is done to it."""
        self._handed_out.append(memory_id := next(self._ids))
        return self.memory.restore(memory_id)["id"]

    def added_note(self) -> str:
        return self.memory.remember(self.text(), tags=[ADDED], type="note")["id"]

    def rare_tag(self) -> str:
        self.memory.change_memories([self.note(), self.note()], add_tags=[tag := self.name()])
        return tag

    def forgotten_note(self) -> str:
        return self.memory.forget(self.note())["forgotten"][0]

    def version(self) -> dict[str, str]:
        memory_id = self.note()
        return {"memory_id": memory_id, "version": self.memory.history(memory_id)["versions"][-1]["version"]}

    def issue(self) -> int:
        return self.memory.track("create", title=self.title(), tags=[ADDED])["issue_id"]

    def task(self) -> dict[str, Any]:
        """One that has a line in a tasks.md, with the status that it has not."""
        task = self.chance.choice(self.memory.task("list", feature_id="feature-0")["tasks"])
        status = "pending" if task["status"] == "completed" else "completed"
        return {"task_id": task["task_id"], "status": status}

    def event(self, kind: str, *, edits: bool = False) -> dict[str, Any]:
        """Of a conversation that has begun. Each has its own, since a note is given only once."""
        event: dict[str, Any] = {"session_id": self.name(), "cwd": str(self.project)}
        if kind != "session-start":
            self.memory.hook("session-start", "claude-code", json.dumps(event))
        if kind == "prompt":
            event["prompt"] = self.query()
        elif kind == "pre-tool" and edits:
            event |= {"tool_name": "Edit", "tool_input": {"file_path": str(self.chance.choice(self._files))}}
        elif kind == "pre-tool":
            event |= {"tool_name": "Bash", "tool_input": {"command": self.chance.choice(COMMANDS)}}
        elif kind != "session-start":
            self.memory.hook("prompt", "claude-code", json.dumps(event | {"prompt": self.query()}))
        return {"kind": kind, "client": "claude-code", "input": json.dumps(event)}

    def put_back(self) -> None:
        self.memory.forget(tags=[ADDED])
        for memory_id in self._handed_out:
            self.memory.restore(memory_id)
        self._handed_out.clear()
