"""Gives a loaded store what years of use would: projects, tags, trash, history, issues, tasks and code."""

import math
import random
import re
import shutil
import sysconfig
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from benchmarks.audit_support import commit_all, git
from benchmarks.corpus import Corpus
from benchmarks.ours import Ours
from benchmarks.stores import loaded_store
from benchmarks.system import Server, scratch_server
from byheart import Byheart
from byheart.core.operation import all_operations
from byheart.memories.dates import DAY
from byheart.projects.checkout import inspect
from byheart.projects.registry import project_of
from byheart.store.database import STORE_FILE, Store, batched
from byheart.store.memory import MEMORIES, Memory
from byheart.store.sqlite import backups_of

PROJECTS = {"shop": 50, "billing": 15, "mobile": 10, "infra": 8, "search": 4, "site": 2, "scripts": 1}
USER_SCOPE = 10
PACKAGES = ("asyncio", "concurrent", "email", "http", "importlib", "json", "logging", "urllib", "xml")
STATES = {"live": 92, "trashed": 3, "archived": 2, "superseded": 2, "waiting": 1}
TYPES = {"": 76, "decision": 6, "pitfall": 5, "pattern": 4, "preference": 3, "environment": 3, "event": 3}
AGENTS = ("claude-code", "cursor", "codex", "gemini-cli")
DAYS = 365
TASKS_A_FEATURE = 20
FEATURES_WITH_FILES = 5
RULES = "- Use pnpm, never npm.\n- Tests run with pytest.\n- Lines are at most 110 characters.\n"
PROFILE = (
    "I am a backend engineer on the payments team.",
    "I work from Lisbon, and mostly in the morning.",
    "I have written Python for ten years, and am new to Rust.",
    "My editor is Neovim.",
    "I read Chinese, but answer me in English.",
)


class Furnished(Ours):
    """byheart in the largest project of a furnished store. Daily backups would start in mid-measure."""

    def __init__(self, work: Path, corpus: Corpus, size: int) -> None:
        super().__init__(work)
        self.corpus, self.size = corpus, size
        self.kept = self.work / "stores" / f"furnished-{size}-{corpus.fingerprint}"
        self.project = self.kept / "shop"

    def settings(self, store: Path) -> dict[str, str]:
        return super().settings(store) | {"BYHEART_DAILY_BACKUPS": "0"}

    def functions(self) -> list[str]:
        """The names of the project's public functions, shuffled."""
        code = "".join(path.read_text(encoding="utf-8") for path in self.project.rglob("*.py"))
        names = sorted(set(re.findall(r"(?m)^def ([a-z]\w+)", code)))
        return random.Random(0).sample(names, len(names))

    @contextmanager
    def running(self, store: Path | None = None) -> Iterator[tuple[Server, Byheart]]:
        """A daemon on a copy of the store, which is furnished now if none is kept."""
        if store is None and not (self.kept / "store").exists():
            _furnish(self)
        git(self.project, "checkout", "--", ".")
        with scratch_server(self, store or self.kept / "store") as server:
            self.run(server.store, "start")
            self.settle(server.store)
            shutil.rmtree(backups_of(server.store / STORE_FILE), ignore_errors=True)  # as of a migration
            with Byheart(self.project, home=server.store) as memory:
                yield server, memory


def _furnish(byheart: Furnished) -> None:
    loaded = loaded_store(Ours(byheart.work), byheart.corpus, byheart.size)[0]
    print(f"Furnishing the store of {byheart.size:,} notes", flush=True)
    shutil.rmtree(byheart.kept, ignore_errors=True)
    draft = shutil.copytree(loaded, byheart.kept / "draft")
    _write_project(byheart.project)
    _spread(draft, byheart.kept)
    with byheart.running(draft) as (server, memory):
        _add_knowledge(byheart, memory)
        _add_work(byheart, memory)
        byheart.settle(server.store)
        memory.graph("build")
        memory.audit(limit=0)
        server.stop()
        shutil.rmtree(draft)
        server.store.rename(byheart.kept / "store")


def _write_project(folder: Path) -> None:
    """Real code that every machine has: a part of Python's own library."""
    for name in PACKAGES:
        source = Path(sysconfig.get_path("stdlib"), name)
        shutil.copytree(source, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
    (folder / "CLAUDE.md").write_text(RULES, encoding="utf-8")
    (folder / "pyproject.toml").write_text('[project]\nname = "shop"\nversion = "1"\n', encoding="utf-8")
    for feature in range(FEATURES_WITH_FILES):
        file = folder / "docs" / "specs" / f"feature-{feature}" / "tasks.md"
        file.parent.mkdir(parents=True)
        file.write_text("".join(f"- [ ] Step {at}\n" for at in range(TASKS_A_FEATURE)), encoding="utf-8")
    git(folder, "init")
    commit_all(folder, "Start")


def _spread(home: Path, folders: Path) -> None:
    """Each note gets a second version, in the order of its new date."""
    all_operations()  # the features keep their derived rows true
    with closing(Store(home / STORE_FILE)) as store:
        projects: dict[str | None, int] = {None: USER_SCOPE}
        for name, share in PROJECTS.items():
            (folders / name).mkdir(exist_ok=True)
            checkout = inspect(folders / name)
            assert checkout
            projects[project_of(store, checkout, create=True).id] = share
        notes = MEMORIES.select(store, "ORDER BY stated_at")
        for batch in batched(_used(notes, projects), 1000):
            with store.transaction():
                for note in batch:
                    MEMORIES.save(store, note)
        uses = [(note.id, 1 + at % 7, time.time()) for at, note in enumerate(notes[::5])]
        store.execute_many("INSERT INTO memory_uses VALUES (?, ?, ?) ON CONFLICT DO NOTHING", uses)


def _used(notes: list[Memory], projects: dict[str | None, int]) -> Iterator[Memory]:
    chance, now, labels = random.Random(0), time.time(), 3 * math.isqrt(len(notes))

    def one_of(shares: dict[Any, int]) -> Any:
        return chance.choices(list(shares), list(shares.values()))[0]

    def label(kind: str) -> str:
        """A few are common and most are rare."""
        return f"{kind}-{int(labels ** chance.random())}"

    for at, note in enumerate(notes):
        stated, state = now - DAYS * DAY * (1 - at / len(notes)), one_of(STATES)
        yield replace(
            note,
            project_id=one_of(projects),
            tags=list(dict.fromkeys(label("tag") for _ in range(chance.randrange(5)))),
            type=one_of(TYPES) or note.type,
            subject=label("subject") if chance.random() < 0.2 else None,
            agent=chance.choice(AGENTS),
            pinned=chance.random() < 10 / len(notes),
            state=state,
            source="captured" if state == "waiting" else "told",
            superseded_by=chance.choice(notes).id if state == "superseded" else None,
            created_at=stated,
            stated_at=stated,
            updated_at=now if state == "trashed" else stated,
            expires_at=now + (1 + chance.random()) * DAYS * DAY if chance.random() < 0.01 else None,
        )


def _add_knowledge(byheart: Furnished, memory: Byheart) -> None:
    count = byheart.size // 10
    memory.remember_many([{"content": text, "type": "profile", "scope": "user"} for text in PROFILE])
    memory.remember_many(
        [
            {"content": f"{note.content} See `{name}()`.", "type": "pitfall"}
            for name, note in zip(byheart.functions()[:count], Corpus().notes(1000), strict=False)
        ]
    )


def _add_work(byheart: Furnished, memory: Byheart) -> None:
    """As many issues as tasks. Every other issue is solved."""
    count = min(max(byheart.size // 20, 20), 2000)
    memory.task("list")
    for feature in range(FEATURES_WITH_FILES, count // TASKS_A_FEATURE):
        steps = [f"Step {at}" for at in range(TASKS_A_FEATURE)]
        memory.task("batch_create", feature_id=f"feature-{feature}", tasks=steps)
    for number, note in enumerate(Corpus().notes(count), 1):
        half = len(note.content) // 2
        memory.track("create", title=f"{number}: {note.content[:half]}")
        if number % 2:
            memory.track("archive", issue_id=number, solution=note.content[half:])
    memory.status(current_task="Move the checkout to the new payment service", next_step="Retry on timeouts")
