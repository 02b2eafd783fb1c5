"""The console's page and files, and signing in and out."""

from pathlib import Path

import anyio.to_thread
from starlette.requests import Request
from starlette.responses import FileResponse, JSONResponse, RedirectResponse, Response
from starlette.routing import BaseRoute, Route

from byheart.console.access import SESSION_SECONDS, Access, Session
from byheart.console.signin import SIGN_IN_PATH
from byheart.core.app import App
from byheart.doors.http.guard import PUBLIC_FOLDER, cookie_name, is_signed_in, session_of
from byheart.doors.http.peer import is_another_users
from byheart.doors.http.rest import read_arguments
from byheart.errors import NotFound

STATIC = Path(__file__).with_name("static")
# Named here because Windows takes its media types from a registry that is often wrong.
MEDIA_TYPES = {".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}
POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"
)
HEADERS = {
    "Content-Security-Policy": POLICY,
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "no-cache",
}
SIGN_IN_BYTES = 16_384


def console_routes(app: App) -> list[BaseRoute]:
    def arrive(request: Request) -> Response:
        """With a code, sign in. Without, say how this browser stands."""
        access = app.service(Access)
        if "code" not in request.query_params:
            return JSONResponse({"signed_in": is_signed_in(request), "has_password": access.has_password})
        if is_another_users(request.scope["client"][1], request.scope["server"][1]):
            return JSONResponse({"error": "Open this link as the user who ran `byheart web`."}, 403)
        if session := access.redeem(request.query_params["code"]):
            return _with_cookie(RedirectResponse(f"/#key={session.key}", 303), request, session)
        return RedirectResponse("/#expired", 303)

    async def sign_in(request: Request) -> Response:
        password = str((await read_arguments(request, SIGN_IN_BYTES)).get("password", ""))
        session = await anyio.to_thread.run_sync(app.service(Access).check_password, password)
        return _with_cookie(JSONResponse({"key": session.key}), request, session)

    def sign_out(request: Request) -> Response:
        everywhere = "everywhere" in request.query_params
        if everywhere or session_of(request):
            app.service(Access).sign_out(None if everywhere else session_of(request))
        response = JSONResponse({})
        response.delete_cookie(cookie_name(request))
        return response

    return [
        Route("/", lambda request: _file(STATIC, "index.html")),
        Route(
            PUBLIC_FOLDER + "{name}", lambda request: _file(STATIC / "assets", request.path_params["name"])
        ),
        Route(SIGN_IN_PATH, arrive),
        Route(SIGN_IN_PATH, sign_in, methods=["POST"]),
        Route("/sign-out", sign_out, methods=["POST"]),
    ]


def _file(folder: Path, name: str) -> Response:
    for path in folder.iterdir():
        if path.name == name:
            return FileResponse(path, headers=HEADERS, media_type=MEDIA_TYPES.get(path.suffix, "text/plain"))
    raise NotFound("The console has no such file. Reload the page.")


def _with_cookie(response: Response, request: Request, session: Session) -> Response:
    response.set_cookie(
        cookie_name(request), session.cookie, SESSION_SECONDS, httponly=True, samesite="strict"
    )
    response.headers["Cache-Control"] = "no-store"
    return response
