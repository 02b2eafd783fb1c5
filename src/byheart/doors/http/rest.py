"""`POST /api/OPERATION`, with the arguments as a JSON object."""

import hashlib
import json
from functools import partial
from typing import Any
from urllib.parse import unquote

import anyio.to_thread
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from byheart.console.statistics import Job, running_jobs
from byheart.core.app import App
from byheart.core.call import Caller
from byheart.core.dispatch import Reply, dispatch
from byheart.core.operation import find_operation
from byheart.doors.http.guard import is_signed_in
from byheart.errors import InvalidInput, NotFound, Unavailable
from byheart.wire.channel import MAX_LINE_BYTES, TOO_DEEP

STATUS: dict[type[Exception], int] = {InvalidInput: 400, NotFound: 404, Unavailable: 503}
# A signed-in browser counts as the user in person, so a token must not be able to make one.
NOT_FOR_TOKENS = ("sign_in_link", "set_password")


def caller_of(request: Request | None) -> Caller:
    if request is None:
        return Caller()
    project = request.query_params.get("project") or unquote(request.headers.get("byheart-project", ""))
    in_person = is_signed_in(request)
    return Caller(
        project=project or None, application="console" if in_person else "rest", interactive=in_person
    )


def rest_routes(app: App) -> list[Route]:
    async def call(request: Request) -> Response:
        name = request.path_params["name"]
        if name in NOT_FOR_TOKENS and not is_signed_in(request):
            return JSONResponse({"error": "A token cannot sign a browser in. Run `byheart web`."}, 403)
        return JSONResponse(await run_operation(app, request, name, await read_arguments(request)))

    return [Route("/api/{name}", call, methods=["POST"])]


async def run_operation(app: App, request: Request, name: str, arguments: dict[str, Any]) -> Reply:
    caller, jobs = caller_of(request), app.service(running_jobs)
    key = request.headers.get("idempotency-key")

    def progress(label: str, done: int, total: int) -> None:
        jobs[name] = Job(label=label, done=done, total=total)

    work = partial(dispatch, app, find_operation(name), arguments, caller, progress=progress)
    try:
        return await anyio.to_thread.run_sync(
            partial(work, key=key and _digest(key, name, caller.project, arguments))
        )
    finally:
        jobs.pop(name, None)


def _digest(*request: object) -> str:
    """A key that is reused for another request must not get the first one's reply."""
    return hashlib.sha256(json.dumps(request, sort_keys=True, default=str).encode()).hexdigest()


def failure(request: Request, error: Exception) -> Response:
    return Response(json.dumps({"error": str(error)}), STATUS.get(type(error), 500), None, "application/json")


async def read_arguments(request: Request, limit: int = MAX_LINE_BYTES) -> dict[str, Any]:
    body = bytearray()
    async for part in request.stream():
        body += part
        if len(body) > limit:
            raise InvalidInput(f"The body is over the limit of {limit:,} bytes. Send it in smaller parts.")
    try:
        arguments = json.loads(body or b"{}")
    except RecursionError:
        raise InvalidInput(TOO_DEEP) from None
    except ValueError as error:
        raise InvalidInput(f"The body is not JSON in UTF-8: {error}.") from None
    if not isinstance(arguments, dict):
        raise InvalidInput("The body must be a JSON object of arguments.")
    return arguments
