"""A context provider for Microsoft Agent Framework, in which each end user has a memory of their own."""

import asyncio
import logging
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Annotated, Any, Literal

from byheart.api import Byheart
from byheart.compaction.storing import MAX_TOP_K, turns_of
from byheart.errors import ByheartError, InvalidInput, Unavailable
from byheart.extras import install_command
from byheart.memories.dates import expiry
from byheart.memories.fields import MAX_LABEL

try:
    from agent_framework import AgentSession, ContextProvider, FunctionTool, Message, SessionContext, tool
except ModuleNotFoundError as error:
    raise Unavailable(f"This needs Agent Framework. Run: {install_command('agent-framework')}") from error

NOTHING_FOUND = "Nothing is remembered about that."
UNAVAILABLE = "Memory is not available at the moment."
log = logging.getLogger(__name__)


@dataclass(frozen=True, kw_only=True)
class Scope:
    """Whose messages, and from where. In a search, a part that is None matches anything."""

    user: str
    application: str | None = None
    agent: str | None = None
    session: str | None = None

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            is_id = isinstance(value, str) and value.strip() and len(value) <= MAX_LABEL
            if not is_id and (value is not None or name == "user"):
                raise InvalidInput(f"{name}: give an id of 1 to {MAX_LABEL} characters, not {value!r}.")

    @property
    def arguments(self) -> dict[str, str | None]:
        where = {"application": self.application, "agent": self.agent, "conversation": self.session}
        return {"user": self.user, **where}


ScopeOf = Scope | Callable[[AgentSession], Scope]


class ByheartProvider(ContextProvider):
    """Stores each run's messages under `scope`, and recalls from `search_scope`.

    Give functions of the session where one agent serves several users. By default the search covers all
    sessions of the same user, application and agent. `with_notes` adds the developer's own notes.
    """

    def __init__(
        self,
        scope: ScopeOf,
        *,
        search_scope: ScopeOf | None = None,
        recall: Literal["before", "tool"] = "before",
        top_k: int = 5,
        with_notes: bool = False,
        ttl: str | None = None,
        timeout: float = 10.0,
        memory: Byheart | None = None,
        source_id: str = "byheart",
    ) -> None:
        if recall not in ("before", "tool"):
            raise InvalidInput(f"recall: there is no {recall!r}. Use 'before' or 'tool'.")
        # A failed call is only logged, so what would fail every one of them is refused here.
        expiry(ttl)
        if top_k not in range(1, MAX_TOP_K + 1):
            raise InvalidInput(f"top_k: give a whole number from 1 to {MAX_TOP_K}, not {top_k!r}.")
        super().__init__(source_id)
        self._scope, self._search_scope = scope, search_scope
        self._recall, self._ttl, self._timeout = recall, ttl, timeout
        self._search_options = {"top_k": top_k, "with_notes": with_notes}
        self._memory = memory or Byheart(application="agent-framework")

    async def before_run(
        self, *, agent: Any, session: AgentSession, context: SessionContext, state: dict[str, Any]
    ) -> None:
        searched = self._searched(session)
        if self._recall == "tool":
            context.extend_tools(self.source_id, [self._search_tool(searched)])
            return
        query = "\n".join(each.text for each in context.input_messages if each.role == "user")
        if text := await self._search(query, searched):
            context.extend_messages(self, [Message("user", [text])])

    async def after_run(
        self, *, agent: Any, session: AgentSession, context: SessionContext, state: dict[str, Any]
    ) -> None:
        said = [*context.input_messages, *(context.response.messages if context.response else [])]
        spoken = [
            {"role": each.role, "content": each.text} for each in said if each.role in ("user", "assistant")
        ]
        if turns := [turn for message in spoken for turn in turns_of(message)]:
            scope = _resolved(self._scope, session)
            scope = replace(scope, session=scope.session or session.session_id)
            await self._ask("save_turns", turns, **scope.arguments, ttl=self._ttl)

    async def forget(self, scope: Scope, *, purge: bool = False) -> int:
        """Forget what a user said, and return how many messages that was. A failure here is raised."""
        reply = await asyncio.to_thread(self._memory.call, "forget_turns", **scope.arguments, purge=purge)
        return len(reply["forgotten"])

    def _searched(self, session: AgentSession) -> Scope:
        stored = _resolved(self._scope, session)
        if self._search_scope is None:
            return replace(stored, session=None)
        searched = _resolved(self._search_scope, session)
        if searched.user != stored.user:
            raise InvalidInput(
                "search_scope: its user must be that of `scope`. No user may search another's."
            )
        return searched

    def _search_tool(self, scope: Scope) -> FunctionTool:
        async def memory_search(query: Annotated[str, "What to look for, in any language"]) -> str:
            """Search what the user said in earlier conversations."""
            text = await self._search(query, scope)
            return UNAVAILABLE if text is None else text or NOTHING_FOUND

        return tool(memory_search)

    async def _search(self, query: str, scope: Scope) -> str | None:
        reply = await self._ask("recall_turns", query, **scope.arguments, **self._search_options)
        return None if reply is None else reply.get("text", "")

    async def _ask(self, operation: str, *positional: Any, **arguments: Any) -> Any:
        """None if byheart fails: the agent carries on without its memory."""
        work = asyncio.to_thread(self._memory.call, operation, *positional, **arguments)
        try:
            return await asyncio.wait_for(work, self._timeout)
        except (ByheartError, OSError) as error:
            log.warning("byheart: %s failed: %s", operation, str(error) or "no answer in time")
            return None


def _resolved(scope: ScopeOf, session: AgentSession) -> Scope:
    return scope if isinstance(scope, Scope) else scope(session)
