"""The hand-off note: where a conversation stood when it was compacted, for the next briefing."""

import threading
from collections import deque
from collections.abc import Sequence
from typing import Any

from byheart.compaction.extracting import extract
from byheart.compaction.messages import Message
from byheart.compaction.strategies import sliding_window
from byheart.core.app import App
from byheart.core.call import Call
from byheart.hooks.conversations import conversation_of
from byheart.hooks.event import Event
from byheart.hooks.transcripts import read_from
from byheart.memories.dates import expiry
from byheart.memories.saving import put
from byheart.memories.scope import project_id_to_write
from byheart.search.embedder import Embedder
from byheart.search.filter import Filter
from byheart.search.finding import newest
from byheart.store.clock import now
from byheart.store.memory import MEMORIES, Memory
from byheart.text.prose import MAX_CHARACTERS, own_sentences
from byheart.text.secrets import mask_secrets
from byheart.text.size import shorten

TYPE = "hand-off"
TTL = "24h"
TURNS = 30
MESSAGES = 120
LATEST_TOKENS = 70
EARLIER_TOKENS = 150
CONVERSATIONS_HEARD = 50


class Heard:
    """The latest messages that the hooks saw, in memory only, for a client with no readable transcript."""

    def __init__(self, app: App) -> None:
        self._held: dict[str, deque[Message]] = {}  # the most recent last
        self._turn = threading.Lock()

    def add(self, conversation: str, role: str, text: str) -> None:
        message = {"role": role, "content": text[:MAX_CHARACTERS]}
        with self._turn:
            messages = self._held[conversation] = self._held.pop(conversation, deque(maxlen=2 * TURNS))
            if not messages or messages[-1] != message:
                messages.append(message)
            if len(self._held) > CONVERSATIONS_HEARD:
                del self._held[next(iter(self._held))]

    def of(self, conversation: str | None) -> list[Message]:
        with self._turn:
            return list(self._held.get(conversation or "", ()))


def follow(call: Call, event: Event) -> None:
    heard = call.app.service(Heard)
    if event.kind == "pre-compact":
        if lines := _lines(_transcript(call, event) or heard.of(event.conversation)):
            _replace_note(call, "\n".join(lines))
    elif event.conversation and event.kind == "prompt" and event.is_human:
        heard.add(event.conversation, "user", event.prompt)
    elif event.conversation and event.kind == "stop" and event.last_assistant_message:
        heard.add(event.conversation, "assistant", event.last_assistant_message)


def latest(call: Call) -> Memory | None:
    """This conversation's own, or else the project's newest."""
    own = _notes(call, conversation=call.caller.conversation) if call.caller.conversation else []
    return next(iter(own or (_notes(call) if call.project else [])), None)


def _transcript(call: Call, event: Event) -> list[Message]:
    """Without what was said while the hooks were off."""
    with conversation_of(call) as conversation:
        if conversation.was_muted:
            return []
        return [dict(each) for each in read_from(event.transcript_path or "", conversation.muted_to)[0]]


def _lines(messages: Sequence[Message]) -> list[str]:
    """The most pressing first, since the briefing cuts from the end."""
    recent = sliding_window(messages, TURNS)
    chosen = [
        each for at, each in enumerate(recent, -len(recent)) if at >= -MESSAGES or each["role"] == "user"
    ]
    spoken = [{**each, "content": text} for each in chosen if (text := _own_words(each["content"]))]
    lines = []
    for role, label in (("user", "The user last said"), ("assistant", "The assistant last said")):
        if last := next((each for each in reversed(spoken) if each["role"] == role), None):
            lines.append(f"{label}: {shorten(' '.join(last['content'].split()), LATEST_TOKENS)}")
            spoken.remove(last)
    return lines + [f"Earlier, {line}" for line in extract(spoken, EARLIER_TOKENS)]


def _own_words(text: str) -> str:
    """No code, log, quotation or injected note, and no secret."""
    return "\n".join(own_sentences(mask_secrets(text[:MAX_CHARACTERS])[0]))


def _replace_note(call: Call, text: str) -> None:
    written = now()
    with call.store.transaction():
        project_id = project_id_to_write(call)
        for old in _notes(call, conversation=call.caller.conversation or ""):
            MEMORIES.erase(call.store, old)
        note = Memory(
            project_id=project_id,
            content=text,
            type=TYPE,
            source="conversation",
            application=call.caller.application,
            agent=call.agent,
            user=call.user,
            conversation=call.caller.conversation or "",
            created_at=written,
            stated_at=written,
            updated_at=written,
            expires_at=expiry(TTL),
        )
        call.app.service(Embedder).embed_soon([put(call, note).id])


def _notes(call: Call, **narrower: Any) -> list[Memory]:
    here = [call.project.id if call.project else None]
    wanted = Filter(projects=here, sources=["conversation"], type=TYPE, user=call.user, **narrower)
    return [hit.memory for hit in newest(call.app, wanted, 1)]
