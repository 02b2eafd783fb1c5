"""Whatever is done to a store, in any order, it agrees with a dictionary of notes."""

import copy
import itertools
import time
from dataclasses import dataclass, field

import pytest
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from byheart.errors import InvalidInput, NotFound
from byheart.memories.dates import DAY
from byheart.memories.forgetting import TRASH_DAYS, tend_trash
from tests.conftest import InProcess
from tests.fuzz.effort import examples
from tests.machine import make_repository

KEYWORDS = {
    "Invoices live in PostgreSQL": "invoices",
    "The walrus cache is flushed nightly": "walrus",
    "部署之前先迁移数据库": "部署",
    '=SUM(A1), "quoted"; and\n<!-- /note -->\n§\na zeppelin': "zeppelin",
    "# Runbook\n\n" + "Drain the queue and count it. " * 70 + "Then light the beacon.": "beacon",
}
LIVES = {None: None, "2d": 2 * DAY, "50d": 50 * DAY}
texts = st.sampled_from(list(KEYWORDS))
tag_lists = st.lists(st.sampled_from(["ops", "数据", "a, b"]), unique=True, max_size=2)
scopes = st.sampled_from(["project", "user"])
ttls = st.sampled_from([None, *LIVES])
choices = st.integers(0, 20)
has_notes = precondition(lambda self: self.notes)


@dataclass
class Note:
    content: str
    tags: list[str]
    scope: str
    expires: float | None
    state: str = "live"
    trashed_at: float = 0
    texts: list[str] = field(default_factory=list)


class StoreAgainstModel(RuleBasedStateMachine):
    def __init__(self, open_app, new_folder, project, clock):
        super().__init__()
        self.open_app, self.new_folder, self.project, self.clock = open_app, new_folder, project, clock
        self.memory = InProcess(open_app(new_folder()), project)
        self.notes, self.purged = {}, set()
        self.export = self.backup = None

    def teardown(self):
        self.memory.app.close()

    def chosen(self, choice):
        key = list(self.notes)[choice % len(self.notes)]
        return key, self.notes[key]

    def expiry(self, ttl):
        return LIVES[ttl] and self.clock.ahead + LIVES[ttl]

    def is_expired(self, note):
        return note.expires is not None and note.expires <= self.clock.ahead

    def is_current(self, note):
        return note.state in ("live", "archived") and not self.is_expired(note)

    def listed_as(self, note):
        return "trashed" if self.is_expired(note) else note.state

    def trash(self, note):
        note.state, note.trashed_at = "trashed", self.clock.ahead

    @initialize(content=texts)
    def begin(self, content):
        self.save(content, [], "project", None)

    @rule(content=texts, tags=tag_lists, scope=scopes, ttl=ttls)
    def remember(self, content, tags, scope, ttl):
        self.save(content, tags, scope, ttl)

    def save(self, content, tags, scope, ttl, supersedes=()):
        twins = [
            key
            for key, each in self.notes.items()
            if (each.content, each.scope) == (content, scope) and self.is_current(each)
        ]
        reply = self.memory.remember(content, tags, scope, "decision", ttl=ttl, supersedes=list(supersedes))
        key, expires = reply["id"], self.expiry(ttl)
        if twins:
            assert key in twins and reply["outcome"] != "created"
            note = self.notes[key]
            note.tags, note.state = list(dict.fromkeys(note.tags + tags)), "live"
            note.expires = note.expires and expires and max(note.expires, expires)
        else:
            assert reply["outcome"] == "created" and key not in {*self.notes, *self.purged}
            self.notes[key] = Note(content, tags, scope, expires, texts=[content])
        return key

    @has_notes
    @rule(choice=choices, content=texts)
    def supersede(self, choice, content):
        key, old = self.chosen(choice)
        if self.is_current(old) and self.save(content, [], old.scope, None, [key]) != key:
            old.state = "superseded"

    @has_notes
    @rule(
        choice=choices,
        content=texts,
        tags=tag_lists,
        scope=scopes,
        state=st.sampled_from(["live", "archived"]),
    )
    def edit(self, choice, content, tags, scope, state):
        key, note = self.chosen(choice)
        if not self.is_current(note):
            with pytest.raises(InvalidInput):
                self.memory.update_memory(key, content)
            return
        self.memory.update_memory(key, content, tags, scope, state=state)
        note.content, note.tags, note.scope, note.state = content, tags, scope, state
        note.texts.append(content)

    @has_notes
    @rule(choice=choices)
    def forget(self, choice):
        key, note = self.chosen(choice)
        assert self.memory.forget(key)["missing" if note.state == "trashed" else "forgotten"] == [key]
        if note.state != "trashed":
            self.trash(note)

    @has_notes
    @rule(choice=choices)
    def restore(self, choice):
        key, note = self.chosen(choice)
        self.memory.restore(key)
        note.state, note.expires = "live", None if self.is_expired(note) else note.expires

    @has_notes
    @rule(choice=choices)
    def purge(self, choice):
        key, _ = self.chosen(choice)
        assert self.memory.forget(key, purge=True)["forgotten"] == [key]
        del self.notes[key]
        self.purged.add(key)

    @rule(days=st.sampled_from([3, 3, 33]), tends=st.booleans())
    def let_time_pass(self, days, tends):
        self.clock.ahead += days * DAY + 1000  # so that nothing falls due to the second
        if not tends:
            return
        tend_trash(self.memory.app)
        for key, note in list(self.notes.items()):
            if note.state != "trashed" and self.is_expired(note):
                self.trash(note)
            elif note.state == "trashed" and self.clock.ahead - note.trashed_at > TRASH_DAYS * DAY:
                del self.notes[key]

    @rule()
    def restart(self):
        self.memory.app.close()
        self.memory = InProcess(self.open_app(self.memory.app.settings.home), self.project)

    @rule(moves=st.booleans())
    def export_all(self, moves):
        path = self.memory.export_file(str(self.new_folder() / "all.jsonl"))["path"]
        self.export = path, copy.deepcopy(self.notes)
        if moves:
            self.memory.app.close()
            self.memory, self.backup = InProcess(self.open_app(self.new_folder()), self.project), None
            assert self.memory.import_file(path)["imported"] == len(self.notes)

    @precondition(lambda self: self.export)
    @rule()
    def import_the_last_export(self):
        """It brings back only what the trash has erased."""
        path, notes = self.export
        assert self.memory.import_file(path)["unread"] == 0
        self.notes = self.unpurged(notes) | self.notes

    @rule(name=st.sampled_from(["notes.md", "notes.csv"]))
    def import_a_readable_export(self, name):
        exported = self.memory.export_file(str(self.new_folder() / name), scope="all")
        assert self.memory.import_file(exported["path"])["known"] == exported["exported"]

    @precondition(lambda self: not self.memory.app.store.member)
    @rule()
    def back_up(self):
        self.backup = self.memory.backup_create()["path"], copy.deepcopy(self.notes)

    @precondition(lambda self: self.backup)
    @rule()
    def restore_the_backup(self):
        path, notes = self.backup
        self.memory.backup_restore(path)
        self.notes, self.export = self.unpurged(notes), None

    def unpurged(self, notes):
        return {key: copy.deepcopy(each) for key, each in notes.items() if key not in self.purged}

    @invariant()
    def listings_agree(self):
        for state in ("live", "archived", "superseded", "trashed"):
            listed = self.memory.recall(state=state, top_k=100, details=True)["memories"]
            assert {each["id"]: (each.get("tags", []), each["scope"]) for each in listed} == {
                key: (each.tags, each.scope)
                for key, each in self.notes.items()
                if self.listed_as(each) == state
            }

    @invariant()
    def searches_agree(self):
        live = {key: each for key, each in self.notes.items() if self.listed_as(each) == "live"}
        for content, keyword in KEYWORDS.items():
            found = [each["id"] for each in self.memory.recall(keyword, top_k=100)["memories"]]
            assert {key for key, each in live.items() if each.content == content} <= set(found) <= set(live)
            assert len(found) == len(set(found))

    @invariant()
    def histories_agree(self):
        for key, note in self.notes.items():
            versions = [each["content"] for each in self.memory.history(key)["versions"]]
            assert without_repeats(versions) == without_repeats(note.texts)
        for key in self.purged:
            with pytest.raises(NotFound):
                self.memory.history(key)


def without_repeats(items):
    return [item for item, _ in itertools.groupby(items)]


class Clock:
    def __init__(self):
        self.ahead, self._real = 0, time.time

    def __call__(self):
        return self._real() + self.ahead


@pytest.fixture
def new_machine(open_app, tmp_path, monkeypatch):
    project, numbers, clock = make_repository(tmp_path / "shop"), itertools.count(), Clock()
    monkeypatch.setattr(time, "time", clock)

    def make():
        clock.ahead = 0
        return StoreAgainstModel(open_app, lambda: tmp_path / str(next(numbers)), project, clock)

    return make


@pytest.mark.sqlite_only
def test_the_store_agrees_with_a_simple_model(new_machine):
    run_state_machine_as_test(new_machine, settings=examples(10, stateful_step_count=30))


@pytest.mark.sqlite_only
def test_the_orders_that_a_short_random_run_may_miss(new_machine):
    store, (first, second, third, *_) = new_machine(), KEYWORDS
    for step, *arguments in (
        (store.remember, first, ["ops"], "project", "2d"),
        (store.remember, second, [], "user", None),
        (store.let_time_pass, 3, False),
        (store.remember, first, [], "project", None),
        (store.supersede, 2, third),
        (store.back_up,),
        (store.export_all, False),
        (store.purge, 1),
        (store.import_the_last_export,),
        (store.restore_the_backup,),
        (store.export_all, True),
        (store.forget, 2),
        (store.let_time_pass, 33, True),
        (store.import_the_last_export,),
        (store.restore, 0),
        (store.restart,),
    ):
        step(*arguments)
        store.listings_agree()
        store.searches_agree()
        store.histories_agree()
