"""The OpenAPI description of the REST routes, and a page that shows it without any script."""

from html import escape
from typing import Any

from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, Response
from starlette.routing import Route

from byheart.core.operation import Operation, all_operations
from byheart.version import VERSION

PAGE = """<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<title>byheart API</title>
<style>
:root {{ color-scheme: light dark }}
body {{ font: 15px/1.5 system-ui, sans-serif; max-width: 54rem; margin: 2rem auto; padding: 0 1rem }}
h2 {{ font: 600 1.05rem ui-monospace, monospace; margin: 2.5rem 0 0 }}
table {{ border-collapse: collapse; width: 100%; table-layout: fixed }}
td {{ border-top: 1px solid #8884; padding: .25rem .5rem .25rem 0; vertical-align: top }}
td:first-child {{ width: 24% }}
nav a {{ margin-right: .6rem }}
pre {{ background: #8882; padding: .8rem; overflow-x: auto }}
</style>
<h1>byheart API</h1>
<p>Each operation takes a JSON object and returns one.
The <a href="/openapi.json">OpenAPI description</a> has the same.
<pre>curl {url}api/recall -H @&lt;(echo "Authorization: Bearer $(byheart token)") \\
  -d '{{"query": "timeouts"}}'</pre>
<nav>{links}</nav>
{sections}
"""
HEADERS = {"Content-Security-Policy": "default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'none'"}


def openapi_routes() -> list[Route]:
    return [
        Route("/docs", _page),
        Route("/openapi.json", lambda request: JSONResponse(_description())),
    ]


def _description() -> dict[str, Any]:
    return {
        "openapi": "3.1.0",
        "info": {"title": "byheart", "version": VERSION},
        "components": {"securitySchemes": {"token": {"type": "http", "scheme": "bearer"}}},
        "security": [{"token": []}],
        "paths": {f"/api/{name}": {"post": _route(each)} for name, each in sorted(all_operations().items())},
    }


def _route(operation: Operation) -> dict[str, Any]:
    def as_json(schema: dict[str, Any]) -> dict[str, Any]:
        return {"content": {"application/json": {"schema": schema}}}

    error = {"type": "object", "properties": {"error": {"type": "string"}}, "required": ["error"]}
    return {
        "operationId": operation.name,
        "summary": operation.summary,
        "requestBody": as_json(operation.arguments.schema),
        "responses": {
            "200": {"description": "The reply", **as_json({"type": "object"})},
            "default": {"description": "The cause of the failure, and its cure", **as_json(error)},
        },
    }


def _page(request: Request) -> Response:
    operations = dict(sorted(all_operations().items()))
    links = " ".join(f'<a href="#{name}">{name}</a>' for name in operations)
    sections = "\n".join(map(_section, operations.values()))
    return HTMLResponse(
        PAGE.format(url=escape(str(request.base_url)), links=links, sections=sections), headers=HEADERS
    )


def _section(operation: Operation) -> str:
    schema = operation.arguments.schema
    rows = []
    for name, shape in schema["properties"].items():
        kind = " | ".join(shape.get("enum", ())) or shape.get("type", "any")
        kind += ", required" if name in schema.get("required", ()) else ""
        kind += f" = {shape['default']}" if "default" in shape else ""
        rows.append(
            f"<tr><td><code>{name}</code><td>{escape(kind)}<td>{escape(shape.get('description', ''))}"
        )
    heading = f'<h2 id="{operation.name}">POST /api/{operation.name}</h2>'
    return f"{heading}<p>{escape(operation.summary)}</p><table>{''.join(rows)}</table>"
