"""Saving what the user said in passing, at the end of the turn."""

import time
from collections.abc import Sequence
from typing import NamedTuple

from byheart.core.app import App, guarded
from byheart.core.call import Call, Caller
from byheart.hooks.conversations import Conversation, conversation_of
from byheart.hooks.event import Event
from byheart.hooks.lasting import Lasting, closing_summary, lasting_statements
from byheart.hooks.selecting import found, own_notes, says_no_more
from byheart.hooks.settings import hook_settings
from byheart.hooks.switches import is_on
from byheart.hooks.transcripts import read_from
from byheart.memories.saving import Note, save
from byheart.search.embedder import Embedder
from byheart.search.finding import search
from byheart.search.query import Query
from byheart.store.memory import Memory
from byheart.text.restatement import fingerprint
from byheart.text.terms import terms_of

USER, ASSISTANT = "the user's message", "the assistant's summary"
NEIGHBOURS = 5
REPEATED_SHARE = 0.6


class _Held(NamedTuple):
    caller: Caller
    conversation: Conversation
    statements: Sequence[Lasting]
    said_at: float


class Overheard:
    """Statements wait here for the turn's end, since the assistant may save them in better words."""

    def __init__(self, app: App) -> None:
        self._app = app
        self._held: dict[int, _Held] = {}

    def hold(self, call: Call, conversation: Conversation, message: str) -> None:
        statements = lasting_statements(message) if hook_settings(call.app).capture else []
        if call.caller.conversation is None:
            _save_new(call, conversation, statements, USER, time.time())
        elif statements:
            held = _Held(call.caller, conversation, statements, time.time())
            self._held[id(held)] = held

    def release(self, conversation: Conversation | None = None) -> None:
        """Save those of one conversation, or of all."""
        for key, held in list(self._held.items()):
            is_due = conversation is None or held.conversation is conversation
            if is_due and self._held.pop(key, None) is held:
                _save_new(
                    Call(self._app, held.caller), held.conversation, held.statements, USER, held.said_at
                )

    def close(self) -> None:
        guarded(self.release)


def capture_from(call: Call, message: str) -> list[Memory]:
    """Save the lasting preferences, corrections and decisions in a user's message. Doubtful ones wait."""
    if not (is_on(call) and hook_settings(call.app).capture):
        return []
    with conversation_of(call) as conversation:
        return _save_new(call, conversation, lasting_statements(message), USER, time.time())


def end_turn(call: Call, conversation: Conversation, event: Event) -> None:
    """The transcript supplies what no prompt hook saw, such as a message typed during the turn."""
    call.app.service(Overheard).release(conversation)
    settings, was_muted = hook_settings(call.app), conversation.was_muted
    messages, conversation.read_to = read_from(event.transcript_path or "", conversation.read_to)
    if was_muted:
        conversation.was_muted, conversation.muted_to = False, conversation.read_to
    if was_muted or not settings.capture:
        return
    said = [each["content"] for each in messages if each["role"] == "user"]
    for message in [*said, *([event.prompt] if event.is_human else [])]:
        _save_new(call, conversation, lasting_statements(message), USER, time.time())
    if settings.capture_summaries and event.kind == "stop":
        last = "".join(each["content"] for each in messages[-1:] if each["role"] == "assistant")
        _save_new(
            call, conversation, closing_summary(event.last_assistant_message or last), ASSISTANT, time.time()
        )


def _save_new(
    call: Call, conversation: Conversation, statements: Sequence[Lasting], origin: str, said_at: float
) -> list[Memory]:
    saved = []
    for statement in statements:
        mark = fingerprint(statement.text)
        if mark not in conversation.heard and not _is_known(call, statement, origin, said_at):
            note = Note(content=statement.text, type=statement.type, scope=statement.scope)
            with call.store.transaction():
                memory, _ = save(
                    call,
                    note,
                    source="captured",
                    state="live" if statement.is_sure else "waiting",
                    origin=origin,
                )
                call.app.service(Embedder).embed_soon([memory.id])
            saved.append(memory)
            if memory.state == "live":
                conversation.give(memory)
        conversation.heard.add(mark)
    return saved


def _is_known(call: Call, statement: Lasting, origin: str, said_at: float) -> bool:
    """Whether a current note says it in other words. The same words are saved, which renews their note."""
    query = Query.of(call.app, statement.text)
    related = [hit.memory for hit in found(call, query, own_notes(call), NEIGHBOURS)]
    if origin == ASSISTANT:
        return any(_covers(each, statement) for each in related)
    saved_this_turn = search(call.app, query, own_notes(call, sources=["told"], after=said_at), 1)
    if any(not hit.weak for hit in saved_this_turn):
        return True
    if fingerprint(statement.text) in {fingerprint(each.content) for each in related}:
        return False
    return any(says_no_more(statement.text, each.content) for each in related)


def _covers(memory: Memory, statement: Lasting) -> bool:
    terms = set(terms_of(statement.text))
    return len(terms.intersection(terms_of(memory.content))) >= REPEATED_SHARE * len(terms)
