"""The `graph` operation."""

import json
from typing import Annotated, Literal, TypeVar

from pydantic import BeforeValidator, Field, WithJsonSchema

from byheart.core.arguments import Arg
from byheart.core.call import Call
from byheart.core.operation import operation
from byheart.errors import InvalidInput
from byheart.graph import editing, listing, of_note, presenting, related, tracing  # noqa: F401
from byheart.graph.editing import MAX_BATCH, LineNumber, Name, NewEdge, NewNode, Word
from byheart.graph.joined import Joined
from byheart.graph.shapes import GraphReply
from byheart.memories.fields import Abstract, Label

T = TypeVar("T")
Action = Literal[
    "trace", "query", "build", "stats", "add_node", "add_edge", "batch", "remove", "export", "refresh"
]
UNLISTED = Arg(listed=False)
# Spelled out, the fields of a batch would take half of the tool's schema. A real list is taken too.
AS_TEXT = WithJsonSchema({"type": "string"})
PARSED = BeforeValidator(lambda value: json.loads(value) if isinstance(value, str) else value)
MAX_DEPTH = 10
DEFAULT_LIMIT = 50
DEFAULT_EXPORT_LIMIT = 500
TOKENS_PER_NODE = 100


@operation("write", atomic=False, tool="extra", commands=["graph"], positional=["action", "start"])
def graph(
    call: Call,
    action: Action,
    start: Name | None = None,
    direction: Literal["up", "down", "both"] | None = None,
    max_depth: Annotated[int, Field(ge=1, le=MAX_DEPTH), Arg(aliases=["depth"])] = 3,
    relation: Label | None = None,
    limit: Annotated[int | None, Field(ge=1, le=100_000), Arg(aliases=["max_nodes"])] = None,
    name: Name | None = None,
    entity_type: Annotated[Word | None, Arg(aliases=["type"])] = None,
    source: Name | None = None,
    target: Name | None = None,
    nodes: Annotated[
        list[NewNode] | None, Field(max_length=MAX_BATCH), PARSED, AS_TEXT, Arg("JSON list")
    ] = None,
    edges: Annotated[
        list[NewEdge] | None, Field(max_length=MAX_BATCH), PARSED, AS_TEXT, Arg("JSON list")
    ] = None,
    file_path: Abstract | None = None,
    line_number: Annotated[LineNumber | None, UNLISTED] = None,
    description: Abstract | None = None,
    memory_id: Annotated[Label | None, UNLISTED] = None,
    label: Annotated[Abstract | None, UNLISTED] = None,
    node_id: Name | None = None,
    edge_id: Annotated[Label | None, UNLISTED] = None,
    max_tokens: Annotated[int | None, Field(ge=1), UNLISTED] = None,
    format: Literal["json", "mermaid"] | None = None,
    cross_project: Annotated[bool, Arg("Follow other projects' notes and nodes too", listed=False)] = False,
) -> GraphReply:
    """Before changing code, trace it: callers (up), callees (down), past pitfalls. Always fresh."""
    if action in ("add_node", "add_edge", "batch"):
        call.project_to_write()
    joined = Joined(call, everywhere=cross_project)
    relations = [
        each.strip().lower().replace(" ", "_") for each in (relation or "").split(",") if each.strip()
    ]
    size = limit or (DEFAULT_EXPORT_LIMIT if action == "export" else DEFAULT_LIMIT)
    name = name or start
    match action:
        case "build" | "refresh" | "stats":
            return listing.stats(joined)
        case "add_node":
            node = NewNode(
                name=_needed(name, "name", action),
                entity_type=entity_type,
                file_path=file_path,
                line_number=line_number,
                description=description,
                memory_id=memory_id,
            )
            return editing.add(joined, [node], [])
        case "add_edge":
            edge = NewEdge(
                source=_needed(source, "source", action),
                target=_needed(target, "target", action),
                relation=_needed(relation, "relation", action),
                label=label,
            )
            return editing.add(joined, [], [edge])
        case "batch":
            _needed(nodes or edges, "nodes or edges", action)
            return editing.add(joined, nodes or [], edges or [])
        case "remove" if edge_id:
            return editing.remove_edge(joined, edge_id)
        case "remove" if source or target:
            return editing.remove_between(
                joined, _needed(source, "source", action), _needed(target, "target", action), relations
            )
        case "remove":
            return editing.remove_node(joined, _needed(node_id or name, "node_id or edge_id", action))
        case "query":
            found = listing.search(joined, name or "", file_path or "", entity_type or "", size + 1)
            reply = listing.cut_to(GraphReply(nodes=list(map(joined.described, found)), edges=[]), size)
        case "export" if name is None:
            reply = listing.everything(joined, size)
        case _:
            found = tracing.candidates(joined, _needed(name, "start", action), "start")
            found = [node for node in found if (file_path or "") in node.get("file_path", "")] or found
            if len(found) > 1:
                notice = f"{name!r} is ambiguous. These are the candidates: give one's id as `start`."
                return listing.cut_to(GraphReply(nodes=found, edges=[], ambiguous=True, notice=notice), size)
            reply = tracing.trace(joined, found[0], direction or "both", max_depth, relations, size)
    if format == "mermaid":
        return presenting.as_mermaid(reply)
    if action == "trace" or max_tokens:
        return presenting.within_budget(reply, max_tokens or max(size, DEFAULT_LIMIT) * TOKENS_PER_NODE)
    return presenting.explained(reply)


def _needed(value: T | None, argument: str, action: str) -> T:
    if not value:
        raise InvalidInput(f"{argument}: the action {action} needs it.")
    return value
