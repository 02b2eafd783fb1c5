"""Who may use HTTP: a program on this machine that has the token, a signed-in console, and no other page."""

import secrets
from collections.abc import Callable
from contextlib import AbstractContextManager
from functools import cached_property

from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.types import ASGIApp, Receive, Scope, Send

from byheart.console.access import Access, Session
from byheart.console.signin import SIGN_IN_PATH
from byheart.core.app import App, guarded
from byheart.doors.http.token import read_token

Visit = Callable[[], AbstractContextManager[None]]
PUBLIC_PATHS = ("/", "/docs", "/openapi.json", SIGN_IN_PATH)
PUBLIC_FOLDER = "/assets/"
KEY_HEADER = "byheart-key"


class Guard:
    def __init__(self, inner: ASGIApp, app: App, visit: Visit) -> None:
        self._inner, self._app, self._visit = inner, app, visit
        guarded(lambda: self._token)  # on a full disk, say, the other doors must still open

    @cached_property
    def _token(self) -> bytes:
        return read_token(self._app.settings.home).encode()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await self._inner(scope, receive, send)
        elif refusal := self._refusal(Request(scope)):
            await refusal(scope, receive, send)
        else:
            with self._visit():
                await self._inner(scope, receive, send)

    def _refusal(self, request: Request) -> Response | None:
        host, port, path = request.headers.get("host", "").lower(), _port(request), request.scope["path"]
        is_ours = host in (f"127.0.0.1:{port}", f"localhost:{port}")
        if not is_ours or request.headers.get("origin") not in (None, f"http://{host}"):
            return JSONResponse({"error": "The Host or Origin header names another site."}, 403)
        session = session_of(request)
        request.scope["signed_in"] = session is not None and self._app.service(Access).admits(session)
        is_public = path in PUBLIC_PATHS or path.startswith(PUBLIC_FOLDER)
        if is_public or is_signed_in(request) or self._has_token(request):
            return None
        cure = "Send `Authorization: Bearer TOKEN`; `byheart token` prints the token."
        return JSONResponse({"error": cure}, 401, {"WWW-Authenticate": "Bearer"})

    def _has_token(self, request: Request) -> bool:
        scheme, _, token = request.headers.get("authorization", "").partition(" ")
        return scheme.lower() == "bearer" and secrets.compare_digest(token.encode(), self._token)


def is_signed_in(request: Request) -> bool:
    return bool(request.scope["signed_in"])


def cookie_name(request: Request) -> str:
    """One for each port, so that two data folders can be open in one browser."""
    return f"byheart_{_port(request)}"


def session_of(request: Request) -> Session | None:
    key = request.headers.get(KEY_HEADER)
    return Session(request.cookies.get(cookie_name(request), ""), key) if key else None


def _port(request: Request) -> int:
    return int(request.scope["server"][1])
