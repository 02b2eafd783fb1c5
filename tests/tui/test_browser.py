"""Textual's pilot drives the terminal browser against a real daemon."""

import asyncio
import functools
import time

import pytest
from hypothesis import given
from hypothesis import strategies as st
from rich.cells import cell_len
from textual.events import Key
from textual.widgets import Input, OptionList, Select, TextArea

from byheart import Byheart
from byheart.doors.cli.terminal import inert
from byheart.doors.tui.app import Browser
from byheart.doors.tui.dialogs import Choice, FilterForm
from byheart.doors.tui.editor import Editor, with_controls
from byheart.doors.tui.listing import PAGE
from byheart.embedding.catalog import DEFAULT, ENGLISH
from tests.machine import Machine, contents

NOTES = [
    {"content": "The espresso machine must be descaled every month.", "tags": ["office"]},
    {"content": "`checkout_service` depends on Redis for its locks.", "tags": ["backend"]},
    {
        "content": "数据库迁移必须在周二上午进行，并且需要提前一天通知值班的同事，否则不能上线。",
        "tags": ["数据库"],
    },
    {"content": "Redis runs with append-only files switched on.", "tags": ["backend"]},
]
NEWEST = NOTES[-1]["content"]


@pytest.fixture(scope="module")
def computer(tmp_path_factory, model_dir):
    scratch = Machine(tmp_path_factory.mktemp("m"), model_dir)
    with scratch.api() as memory:
        memory.model_pull()
    yield scratch
    scratch.stop()


class User:
    """Someone at the browser, in a project of their own."""

    def __init__(self, computer, name):
        self.connect = functools.partial(Byheart, computer.repository(name), home=computer.data)
        self.memory = self.connect()

    def saves(self, notes):
        return [self.memory.remember(**note)["id"] for note in notes]

    def browses(self, steps, size=(120, 36)):
        async def session():
            self.app = Browser(self.connect)
            async with self.app.run_test(size=size) as self.pilot:
                await self.sees("this project and user scope")
                await steps()

        asyncio.run(session())

    def lines(self):
        return [strip.text for strip in self.app.screen._compositor.render_strips()]

    async def press(self, *keys):
        await self.pilot.press(*keys)

    async def until(self, condition):
        deadline = time.monotonic() + 60
        while not condition():
            assert time.monotonic() < deadline, "\n".join(self.lines())
            await asyncio.sleep(0.05)

    async def sees(self, text):
        await self.until(lambda: text in "\n".join(self.lines()))

    async def opens(self, key, dialog):
        await self.press(key)
        await self.until(lambda: isinstance(self.app.screen, dialog) and self.app.screen.focused)
        return self.app.screen

    def selected(self):
        return (self.app.listing.selected or {}).get("content")


@pytest.fixture
def user(computer, request):
    someone = User(computer, request.node.name)
    yield someone
    someone.memory.close()


def test_search_finds_by_meaning_and_counts_no_use(user):
    espresso, *_ = user.saves(NOTES)

    async def steps():
        assert user.selected() == NEWEST
        await user.press("slash", *"coffee", "enter")
        await user.until(lambda: user.selected() == NOTES[0]["content"])
        await user.sees(espresso)
        await user.press("escape")
        await user.sees("4 notes")

    user.browses(steps)
    assert user.memory.read_memory(espresso)["uses"] == 0


@pytest.mark.parametrize("opening", ["slash", "e", "n", "f"])
def test_keys_that_arrive_together_are_text_and_not_commands(user, opening):
    user.saves(NOTES[:1])

    async def steps():
        for key in (opening, *"daqd"):
            user.app.post_message(Key(key, "/" if key == "slash" else key))
        await user.sees("daqd")

    user.browses(steps)
    assert user.memory.recall()["memories"]


def test_filters_narrow_and_a_bad_one_is_explained(user):
    user.saves(NOTES)

    async def steps():
        form = await user.opens("f", FilterForm)
        form.query_one("#tags", Input).value = "backend"
        form.query_one("#after", Input).value = "soonish"
        await user.press("enter")
        await user.sees("after: 'soonish'")
        form.query_one("#after", Input).value = "7d"
        await user.press("enter")
        await user.sees("2 notes")

    user.browses(steps)


def test_forget_undo_and_the_trash(user):
    user.saves(NOTES)

    async def steps():
        await user.press("d")
        await user.sees("Forgotten")
        assert NEWEST not in contents(user.memory.recall())
        await user.press("u")
        await user.until(lambda: user.selected() == NEWEST)
        await user.press("d")
        await user.sees("Forgotten")
        form = await user.opens("f", FilterForm)
        form.query_one("#state", Select).value = "trashed"
        await user.press("enter")
        await user.sees("1 note")
        await user.press("b")
        await user.sees("Brought back")

    user.browses(steps)
    assert NEWEST in contents(user.memory.recall())


def test_a_long_note_is_edited_whole_and_undo_goes_back_step_by_step(user):
    long = "\n".join(f"Step {number} of the release is checked." for number in range(130)) + " \x1b[0m"
    [key] = user.saves([{"content": long}])

    async def steps():
        await user.press("enter")
        await user.until(lambda: "Step 129" in str(user.app.query_one("#body").content))
        editor = await user.opens("e", Editor)
        await user.press("A", "escape")
        await user.sees("not saved")
        editor.query_one("#tags", Input).value = "release, q"
        await user.press("ctrl+s")
        await user.sees("Saved. Press u")
        note = user.memory.read_memory(key)
        assert (note["content"], note["tags"]) == ("A" + long, ["release", "q"])
        await user.press("p")
        await user.sees("Pinned")
        await user.press("u", "u")
        await user.until(lambda: user.memory.read_memory(key)["content"] == long)

    user.browses(steps)
    assert not {"tags", "pinned"} & user.memory.read_memory(key).keys()


def test_an_edit_made_meanwhile_is_not_overwritten_unasked(user):
    [key] = user.saves(NOTES[:1])

    async def steps():
        editor = await user.opens("e", Editor)
        editor.query_one(TextArea).text = "Mine."
        user.memory.update_memory(key, "Theirs.")
        await user.press("ctrl+s")
        await user.sees("changed elsewhere")
        assert user.memory.read_memory(key)["content"] == "Theirs."
        await user.press("ctrl+s")
        await user.sees("Saved. Press u")
        user.memory.update_memory(key, "Theirs again.")
        await user.press("u")
        await user.sees("so it was left")

    user.browses(steps)
    assert user.memory.read_memory(key)["content"] == "Theirs again."


def test_the_first_note_is_written_in_an_empty_project(user):
    async def steps():
        await user.sees("No notes here yet")
        await user.press("d", "e", "r", "enter", "end")
        editor = await user.opens("n", Editor)
        editor.query_one(TextArea).text = " "
        await user.press("ctrl+s")
        await user.sees("it is empty")
        editor.query_one(TextArea).text = NEWEST
        await user.press("ctrl+s")
        await user.until(lambda: user.selected() == NEWEST)

    user.browses(steps)
    assert contents(user.memory.recall()) == [NEWEST]


def test_entities_are_shown_and_lead_to_other_notes(user):
    user.saves(NOTES)

    async def steps():
        await user.press("j", "j")
        await user.sees("checkout_service → depends on → Redis")
        options = (await user.opens("r", Choice)).query_one(OptionList)
        options.highlighted = next(n for n, each in enumerate(options.options) if "Redis" in str(each.prompt))
        await user.press("enter")
        await user.sees("4 results")
        found = {note["content"] for note in user.app.listing.pages[0][:2]}
        assert found == {NOTES[1]["content"], NEWEST}

    user.browses(steps)


def test_a_model_is_picked_from_the_list(user):
    names = [model["name"] for model in user.memory.model_list()["models"]]

    async def steps():
        (await user.opens("m", Choice)).query_one(OptionList).highlighted = names.index(ENGLISH.name)
        await user.press("enter")
        await user.sees(f"{ENGLISH.name} is in use")

    user.browses(steps)
    assert user.memory.model_current()["model"] == ENGLISH.name
    user.memory.model_switch(DEFAULT.name, wait=True)


def test_escapes_and_markup_are_shown_and_chinese_lines_up(user):
    odd = {
        "content": "\x1b[2J [bold]a[/] [@click=app.quit]b\x9b",
        "tags": ["[/x]\x07"],
        "subject": "[/y]\x1b",
    }
    user.saves([*NOTES, odd])

    async def steps():
        await user.sees("[/y]\\x1b")
        assert "\n".join(user.lines()).count("\\x1b[2J [bold]a[/] [@click=app.quit]b\\x9b") == 2
        assert {cell_len(line) for line in user.lines()} == {101}
        assert len({cell_len(line.partition("▏")[0]) for line in user.lines() if "▏" in line}) == 1
        assert all(inert(line) == line for line in user.lines())
        await user.opens("e", Editor)
        await user.sees("Edit note")
        assert all(inert(line) == line for line in user.lines())

    user.browses(steps, size=(101, 30))


def test_a_long_list_is_read_a_page_at_a_time_in_a_narrow_terminal(user):
    user.memory.remember_many([{"content": f"Shelf {number}."} for number in range(4 * PAGE)])

    async def steps():
        assert list(user.app.listing.pages) == [0]
        await user.press("end")
        await user.until(lambda: user.selected() == "Shelf 0.")
        assert sorted(user.app.listing.pages) == [0, 3]
        await user.press("enter")
        await user.sees("Recalled")
        await user.press("escape")
        await user.sees("Shelf 1.")

    user.browses(steps, size=(50, 20))


def test_without_a_terminal_the_command_names_recall(computer):
    done = computer.run("memories", check=False)
    assert done.returncode == 2 and "byheart recall" in done.stderr


@given(st.text("ab\x1b\x07\u202e\n\t中"), st.text("ab\\ "))
def test_editing_keeps_control_characters(original, added):
    assert with_controls(added + inert(original), original) == added + original


def test_a_path_can_be_typed_into_the_search(user):
    async def steps():
        await user.press("/", *"src/fen")
        await user.until(lambda: user.app.search.value == "src/fen")
        await user.sees("To the results")

    user.browses(steps)
