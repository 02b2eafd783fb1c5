"""Learning who an MCP client is and which project it has open, in the way that each client allows."""

import os
import re
from dataclasses import replace
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit
from urllib.request import url2pathname

import anyio
from mcp import MCPError
from mcp.server.context import CallNext, HandlerResult, ServerRequestContext
from mcp.shared.message import ServerMessageMetadata
from mcp_types import InputRequiredResult, ListRootsRequest, ListRootsResult
from mcp_types.version import MODERN_PROTOCOL_VERSIONS
from pydantic import ValidationError

from byheart.core.call import Caller
from byheart.projects.checkout import inspect

Context = ServerRequestContext[Any, Any]
ROOTS_SECONDS = 3
MOST_SILENCES = 3
# These may launch a server in their own program's folder, which is no project.
STRAYING_CLIENTS = ("claude-ai", "kiro", "cline", "openclaw", "hermes")


class _RootsWanted(Exception):
    """From 2026-07-28 a server sends no requests: it replies with a question, and the client calls again."""


async def ask_for_roots(ctx: Context, call_next: CallNext) -> HandlerResult:
    """Middleware of the server."""
    try:
        return await call_next(ctx)
    except _RootsWanted:
        return InputRequiredResult(input_requests={"roots": ListRootsRequest()}, request_state="roots")


class Whereabouts:
    """One connection's. In order: a stated project, the call's metadata, roots, the working directory."""

    def __init__(self, caller: Caller) -> None:
        self._caller = caller
        self._roots: list[str] | None = None
        self._silences = 0

    def forget_roots(self) -> None:
        self._roots = None

    async def caller(self, context: Context) -> Caller:
        meta: dict[str, Any] = dict(context.meta or {})
        client = context.session.client_params
        name = client.client_info.name[:100] if client else "mcp"
        folder = _folder(meta.get("agent-working-dir"))
        if not folder and not self._caller.project:
            folder = await self._root(context)
        return replace(
            self._caller,
            folder=folder or self._working_directory(name),
            application=name,
            conversation=_text(meta.get("agent-session-id")),
        )

    def _working_directory(self, client: str) -> str | None:
        folder = self._caller.folder
        strays = any(name in client.lower() for name in STRAYING_CLIENTS)
        return None if strays and not _is_in_git(folder) else folder

    async def _root(self, context: Context) -> str | None:
        capabilities = context.session.client_capabilities
        if not (capabilities and capabilities.roots):
            return None
        if context.protocol_version in MODERN_PROTOCOL_VERSIONS:
            # No notice of a change is sent, so each call would have to ask: only outside a repository.
            self._roots = [] if _is_in_git(self._caller.folder) else _roots_sent_with(context)
        elif self._roots is None and context.session.can_send_request and self._silences < MOST_SILENCES:
            self._roots = await _list_roots(context)
            self._silences += self._roots is None
        roots, here = self._roots or [], Path(self._caller.folder or "")
        return next((root for root in roots if here.is_relative_to(root)), roots[0] if roots else None)


def _is_in_git(folder: str | None) -> bool:
    checkout = inspect(Path(folder)) if folder else None
    return bool(checkout and checkout.in_git)


def _roots_sent_with(context: Context) -> list[str]:
    params = context.params or {}
    if not params.get("requestState") and not params.get("inputResponses"):
        raise _RootsWanted
    try:
        return _folders(ListRootsResult.model_validate((params.get("inputResponses") or {}).get("roots")))
    except ValidationError:
        return []


async def _list_roots(context: Context) -> list[str] | None:
    """None if the client did not answer in time."""
    # Over HTTP an unrelated request goes to a stream that a client opens late, or never.
    related = ServerMessageMetadata(related_request_id=context.request_id)
    try:
        with anyio.fail_after(ROOTS_SECONDS):
            result = await context.session.send_request(ListRootsRequest(), ListRootsResult, metadata=related)
    except TimeoutError:
        return None
    except (MCPError, ValidationError):
        return []
    return _folders(result)


def _folders(result: ListRootsResult) -> list[str]:
    return [folder for root in result.roots if (folder := _folder(_path_of(str(root.uri))))]


def _path_of(uri: str) -> str:
    parts = urlsplit(uri)
    host = "" if parts.netloc in ("", "localhost") else f"//{parts.netloc}"
    # VS Code escapes the colon of a drive, which `url2pathname` then does not know for one.
    return url2pathname(host + re.sub("%3[Aa]", ":", parts.path))


def _folder(value: object) -> str | None:
    return value if isinstance(value, str) and os.path.isabs(value) and os.path.isdir(value) else None


def _text(value: object) -> str | None:
    return value if isinstance(value, str) else None
