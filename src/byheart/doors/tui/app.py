"""The browser's one screen: a search box, the list, the reader and a line of status."""

import asyncio
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any, ClassVar

from textual import on, work
from textual.app import App, ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal
from textual.widgets import Footer, Input, Static
from textual.worker import Worker, WorkerState

from byheart.api import Byheart
from byheart.doors.cli.rendering import counted
from byheart.doors.tui import models, themes
from byheart.doors.tui.changes import Changes
from byheart.doors.tui.dialogs import (
    SCOPES,
    SORTS,
    STATES,
    UNFILTERED,
    Choice,
    Dialog,
    FilterForm,
    Filters,
    Keys,
)
from byheart.doors.tui.editor import Editor
from byheart.doors.tui.line import Line, Reply
from byheart.doors.tui.listing import PAGE, Listing
from byheart.doors.tui.reader import Reader
from byheart.doors.tui.texts import dotted, plain
from byheart.errors import ByheartError

REST_SECONDS = 0.05  # so that a held key does not ask for all that it passes
WIDE_COLUMNS = 100


class Browser(App[None]):
    TITLE = "byheart"
    CSS_PATH = "browser.tcss"
    AUTO_FOCUS = "Listing, OptionList, TextArea, VerticalScroll.dialog"
    ENABLE_COMMAND_PALETTE = False
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (WIDE_COLUMNS, "-wide")]  # noqa: RUF012
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("question_mark", "keys", "Keys"),
        # Priority holds back the next keys until there is a field for them, so text never acts as commands.
        Binding("slash", "search", "Search", priority=True),
        Binding("f", "filter", "Filter", priority=True),
        Binding("e", "edit", "Edit", priority=True),
        Binding("n", "new", show=False, priority=True),
        Binding("d,delete", "forget", "Forget"),
        Binding("b", "bring_back", "Bring back"),
        Binding("u", "undo", "Undo"),
        Binding("r", "related", "Related"),
        Binding("m", "model", show=False),
        Binding("q", "quit", "Quit"),
        Binding("p", "pin", show=False),
        Binding("a", "archive", show=False),
        Binding("y", "copy", show=False),
        Binding("t", "turn_theme", show=False),
        Binding("down,enter", "leave_search", "To the results", priority=True),
        Binding("escape", "step_back", show=False),
        Binding("ctrl+r", "reload", show=False),
        Binding("ctrl+c,ctrl+q", "quit", show=False),
    ]

    def __init__(self, connect: Callable[[], Byheart], query: str = "", scope: str = "all") -> None:
        super().__init__()
        # Reading entities after a large import and fetching a model are slow, so each has its own line.
        self._line, self._graph_line, self._model_line = (Line(connect()) for _ in range(3))
        self._changes = Changes(self._line)
        self._narrowing: Filters = UNFILTERED | {"scope": scope}
        self._places = dict(SCOPES)
        self._listed: Reply = {}  # the arguments of what the list holds
        self.search = Input(query, "Search by meaning", id="search", compact=True)
        self.listing, self.reader = Listing(), Reader()
        self.status = Static("Opening…", id="status", markup=False)

    def compose(self) -> ComposeResult:
        yield Horizontal(Static("byheart", id="name"), self.search, id="top")
        yield Horizontal(self.listing, self.reader, id="panes")
        yield self.status
        yield Footer()

    def on_mount(self) -> None:
        themes.apply(self)
        self.load()

    def on_unmount(self) -> None:
        for line in (self._line, self._graph_line, self._model_line):
            line.close()

    def on_worker_state_changed(self, event: Worker.StateChanged) -> None:
        if event.state is WorkerState.ERROR and (error := event.worker.error):
            with self._reporting():
                raise error

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        try:
            yield
        except ByheartError as error:
            self.say(str(error), problem=True)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action in ("search", "filter", "edit", "new") and isinstance(self.screen, Dialog):
            return False
        is_live = self._narrowing["state"] == "live"
        is_trash = self._narrowing["state"] == "trashed"
        offered = {"bring_back": not is_live, "forget": not is_trash, "edit": not is_trash}
        is_typing = self.focused is self.search  # a slash there is part of a path
        return (offered | {"leave_search": is_typing, "search": not is_typing}).get(action, True)

    def say(self, message: str, *, problem: bool = False) -> None:
        self.status.update(plain(message))
        self.status.set_class(problem, "problem")

    # Looking

    @on(Input.Changed, "#search")
    def _search_changed(self) -> None:
        self.load()

    def action_search(self) -> None:
        self.screen.remove_class("reading")
        self.set_focus(self.search)

    def action_reload(self) -> None:
        self.load(stay=True)

    @work(exclusive=True, group="list", exit_on_error=False)
    async def load(self, *, stay: bool = False, follow: str | None = None, message: str = "") -> None:
        """`stay` keeps the cursor's place, and `follow` puts it on that note if it is near."""
        cursor = self.listing.cursor if stay else 0
        page, listed = cursor // PAGE, self._arguments(self._narrowing)
        reply = await self._line.ask("browse_memories", **listed, offset=page * PAGE)
        ids = [note["id"] for note in reply["memories"]]
        self._listed = listed
        cursor = page * PAGE + ids.index(follow) if follow in ids else cursor
        self.listing.start_over(page, reply, cursor, self._why_empty())
        self.say(message or self._describe(reply))

    @on(Listing.PageWanted)
    @work(exclusive=True, group="pages", exit_on_error=False)
    async def _load_pages(self) -> None:
        while missing := self.listing.missing_pages():
            pages = self.listing.pages
            reply = await self._line.ask("browse_memories", **self._listed, offset=missing[0] * PAGE)
            if pages is self.listing.pages:
                self.listing.add_page(missing[0], reply["memories"])

    @on(Listing.Moved)
    @work(exclusive=True, group="note", exit_on_error=False)
    async def _show_note(self) -> None:
        self.reader.show(note := self.listing.selected)
        if note:
            await asyncio.sleep(REST_SECONDS)
            if note.get("partial"):
                self.reader.show(note | await self._whole(note))
            self.reader.show_entities(await self._graph_line.ask("note_entities", memory_id=note["id"]))

    def action_read(self) -> None:
        if self.listing.selected:
            self.screen.add_class("reading")
            self.reader.focus()

    def action_leave_search(self) -> None:
        self._to_list()

    def action_step_back(self) -> None:
        if not self.listing.has_focus:
            self._to_list()
        elif self.search.value:
            self.search.clear()
        else:
            self._filter_by(UNFILTERED | {"scope": self._narrowing["scope"]})

    async def action_filter(self) -> None:
        def check(filters: Filters) -> Awaitable[Reply]:
            return self._line.ask("browse_memories", **self._arguments(filters))

        with self._reporting():
            projects = (await self._line.ask("list_projects")).get("projects", ())
            self._places = SCOPES | {project["id"]: project["name"] for project in projects}
            await self.push_screen(FilterForm(self._narrowing, self._places, check), self._filter_by)

    @work(exclusive=True, group="related", exit_on_error=False)
    async def action_related(self) -> None:
        if not (note := self.listing.selected):
            return
        things = (await self._graph_line.ask("note_entities", memory_id=note["id"]))["nodes"]
        if not things:
            self.say("This note names no file, symbol, tool or other entity.")
            return
        options = [plain(thing["name"]) + plain(f"  {thing['entity_type']}", "dim") for thing in things]
        chosen = await self.push_screen_wait(Choice("Related entities", options, "Enter search · Esc cancel"))
        if chosen is not None:
            self.search.value = plain(things[chosen]["name"]).plain
            self._to_list()

    @work(exit_on_error=False)
    async def action_copy(self) -> None:
        if note := self.listing.selected:
            self.copy_to_clipboard((await self._whole(note))["content"])
            self.say("Copied, if this terminal lets programs do so.")

    def action_keys(self) -> None:
        self.push_screen(Keys())

    def action_turn_theme(self) -> None:
        themes.turn(self)

    # Changing

    def action_forget(self) -> None:
        self._change("Forgotten.", state="trashed")

    def action_archive(self) -> None:
        self._change("Archived.", state="archived")

    def action_bring_back(self) -> None:
        self._change("Brought back.", state="live")

    def action_pin(self) -> None:
        was_pinned = bool((self.listing.selected or {}).get("pinned"))
        self._change("Unpinned." if was_pinned else "Pinned.", pinned=not was_pinned)

    @work(exit_on_error=False)
    async def _change(self, done: str, **fields: Any) -> None:
        if note := self.listing.selected:
            await self._changes.set(note, **fields)
            self.load(stay=True, follow=note["id"], message=f"{done} Press u to undo.")

    @work(exit_on_error=False)
    async def action_undo(self) -> None:
        memory_id, message = await self._changes.undo()
        self.load(stay=True, follow=memory_id, message=message)

    async def action_edit(self) -> None:
        if self.listing.selected:
            with self._reporting():
                note = await self._whole(self.listing.selected)
                await self.push_screen(Editor(note, partial(self._changes.edit, dict(note))), self._edited)

    async def action_new(self) -> None:
        await self.push_screen(Editor({}, self._changes.add), self._edited)

    def _edited(self, reply: Reply | None) -> None:
        if reply:
            self.load(stay="outcome" not in reply, follow=reply["id"], message=_saved(reply))

    @work(exit_on_error=False)
    async def action_model(self) -> None:
        offered = (await self._line.ask("model_list"))["models"]
        chosen = await self.push_screen_wait(models.model_choice(offered))
        if chosen is not None:
            self._switch_model(offered[chosen])

    @work(exclusive=True, group="model", exit_on_error=False)
    async def _switch_model(self, model: Reply) -> None:
        await models.switch(self._model_line, model, self.say)

    async def _whole(self, note: Reply) -> Reply:
        return await self._line.ask("read_memory", memory_id=note["id"])

    def _to_list(self) -> None:
        self.screen_stack[0].remove_class("reading")
        self.listing.focus()

    def _filter_by(self, filters: Filters | None) -> None:
        if filters:
            self._narrowing = filters
            self.refresh_bindings()
            self._to_list()
            self.load()

    def _arguments(self, filters: Filters) -> Reply:
        place = {} if filters["scope"] in SCOPES else {"project": filters["scope"], "scope": "project"}
        return {**filters, **place, "query": self.search.value.strip(), "limit": PAGE}

    def _describe(self, reply: Reply) -> str:
        filters = self._narrowing
        found = counted(reply["total"], "result" if self._is_searching() else "note")
        named = {"state": STATES, "sort": SORTS}
        narrowed = [
            named[name][value] if name in named else f"{name}: {value}"
            for name, value in filters.items()
            if name != "scope" and value != UNFILTERED.get(name)
        ]
        return dotted([found, self._places[filters["scope"]], *narrowed, reply.get("notice")])

    def _is_searching(self) -> bool:
        return bool(self.search.value.strip())

    def _why_empty(self) -> str:
        if self._is_searching() or self._narrowing | {"scope": "all"} != UNFILTERED:
            return "Nothing matches. Esc widens the view."
        return "No notes here yet. n writes one; f looks elsewhere."


def _saved(reply: Reply) -> str:
    masked = f"Masked: {', '.join(reply['redacted'])}." if "redacted" in reply else None
    is_new = reply.get("outcome", "created") == "created"
    words = ["Saved. Press u to undo." if is_new else "That is already known.", masked, reply.get("notice")]
    return " ".join(filter(None, words))
