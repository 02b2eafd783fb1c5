"""Adding and removing nodes and edges by hand. Doing either twice changes nothing more."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

from pydantic import AfterValidator, AliasChoices, BaseModel, ConfigDict, Field

from byheart.core.masking import masked
from byheart.errors import InvalidInput, NotFound
from byheart.graph.joined import Joined, hand_made_edge
from byheart.graph.names import tail_of
from byheart.graph.records import EDGES, NODES, EdgeRecord, NodeRecord
from byheart.graph.shapes import GraphReply, Node
from byheart.graph.tracing import candidates
from byheart.memories.fields import Abstract, Label
from byheart.memories.saving import find_all
from byheart.store.records import R, Table

MAX_BATCH = 1_000


def _not_blank(text: str) -> str:
    if not text.strip():
        raise ValueError("it is empty. Give a name")
    return " ".join(text.split())


Name = Annotated[str, Field(max_length=1_000), AfterValidator(_not_blank)]
# Masked first: respelled, a secret would no longer be recognised.
Word = Annotated[Label, AfterValidator(lambda word: masked(word, []).lower().replace(" ", "_"))]
LineNumber = Annotated[int, Field(ge=0, le=10**9)]


class NewNode(BaseModel):
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)
    name: Name
    entity_type: Annotated[Word | None, Field(validation_alias=AliasChoices("entity_type", "type"))] = None
    file_path: Abstract | None = None
    line_number: LineNumber | None = None
    description: Abstract | None = None
    memory_id: Label | None = None


class NewEdge(BaseModel):
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)
    source: Name
    target: Name
    relation: Annotated[Word, AfterValidator(_not_blank)]
    label: Abstract | None = None


def add(joined: Joined, nodes: list[NewNode], edges: list[NewEdge]) -> GraphReply:
    """All of it or, if any of it is wrong, none. The code is consulted before the store is locked."""
    store = joined.call.store
    find_all(store, [node.memory_id for node in nodes if node.memory_id], "memory_id")
    draft = _Draft(joined)
    added = [draft.node(node) for node in nodes]
    linked = [draft.edge(edge) for edge in edges]
    with store.transaction():
        _save_changed(joined, NODES, draft.nodes.values())
        _save_changed(joined, EDGES, draft.edges.values())
    shown = {id_: record.as_node() for id_, record in draft.nodes.items()}
    reply = GraphReply(
        nodes=list(shown.values()),
        edges=[
            hand_made_edge(edge, shown[edge.source_id], shown[edge.target_id])
            for edge in draft.edges.values()
        ],
    )
    if len(added) == 1:
        reply["node_id"] = added[0].id
    if len(linked) == 1:
        reply["edge_id"] = linked[0].id
    return reply


def _save_changed(joined: Joined, table: Table[R], records: Iterable[R]) -> None:
    for record in records:
        if table.get(joined.call.store, record.id) != record:
            table.save(joined.call.store, record)


class _Draft:
    def __init__(self, joined: Joined) -> None:
        self._joined = joined
        self._project_id = joined.call.project.id if joined.call.project else None
        self.nodes: dict[str, NodeRecord] = {}
        self.edges: dict[tuple[str, str, str], EdgeRecord] = {}

    def _named(self, name: str) -> list[NodeRecord]:
        known = {record.id: record for record in self._joined.records_like(name)} | self.nodes
        return [each for each in known.values() if each.name == name and each.project_id == self._project_id]

    def node(self, new: NewNode) -> NodeRecord:
        given: dict[str, Any] = new.model_dump(exclude_none=True) | {"implicit": False}
        given["file_path"] = path = self._relative(new.file_path)
        namesakes = self._named(new.name)
        same = [each for each in namesakes if each.file_path == path] or [
            each for each in namesakes if len(namesakes) == 1 and not (path and each.file_path)
        ]
        if same:
            record = same[0]
        else:
            in_code = [] if new.entity_type else self._joined.in_code(new.name)
            kind = in_code[0]["entity_type"] if in_code else "concept"
            record = NodeRecord(
                project_id=self._project_id, name=new.name, tail=tail_of(new.name), entity_type=kind
            )
        self.nodes[record.id] = replace(
            record, **{key: value for key, value in given.items() if value not in (None, "")}
        )
        return self.nodes[record.id]

    def _relative(self, path: str | None) -> str | None:
        root = self._joined.call.root
        if path and root and Path(path).is_relative_to(root):
            path = Path(path).relative_to(root).as_posix()
        return path.replace("\\", "/").removeprefix("./") if path else None

    def edge(self, new: NewEdge) -> EdgeRecord:
        key = self._end(new.source, "source").id, self._end(new.target, "target").id, new.relation
        saved = self._joined.select(EDGES, "source_id = ? AND target_id = ? AND relation = ?", *key)
        fresh = EdgeRecord(project_id=self._project_id, source_id=key[0], target_id=key[1], relation=key[2])
        record = self.edges.get(key) or next(iter(saved), fresh)
        self.edges[key] = replace(record, label=new.label or record.label)
        return self.edges[key]

    def _end(self, name: str, argument: str) -> NodeRecord:
        # A name that the caller has added means that node, however many others the code has.
        by_hand = [each for each in self._named(name) if not each.implicit]
        if len(by_hand) > 1:
            raise _ambiguity(argument, name, [each.as_node() for each in by_hand])
        record = by_hand[0] if by_hand else self._record_for(one_node(self._joined, name, argument))
        return self.nodes.setdefault(record.id, record)

    def _record_for(self, node: Node) -> NodeRecord:
        drafted = [each for each in self._named(node["name"]) if each.file_path == node.get("file_path")]
        return next(
            iter(self._joined.records_of(node) or drafted),
            NodeRecord(
                project_id=self._project_id,
                name=node["name"],
                tail=tail_of(node["name"]),
                entity_type=node["entity_type"],
                file_path=node.get("file_path"),
                implicit=True,
            ),
        )


def one_node(joined: Joined, name: str, argument: str) -> Node:
    found = candidates(joined, name, argument)
    if len(found) > 1:
        raise _ambiguity(argument, name, found)
    return found[0]


def _ambiguity(argument: str, name: str, found: list[Node]) -> InvalidInput:
    choices = ", ".join(
        node["id"] if "::" in node["id"] else f"{node['id']} ({node.get('file_path') or node['entity_type']})"
        for node in found[:10]
    )
    return InvalidInput(
        f"{argument}: {name!r} is ambiguous. Give the id of one of the candidates: {choices}."
    )


def remove_node(joined: Joined, name: str) -> GraphReply:
    records = joined.select(NODES, "id = ?", name) or joined.records_of(one_node(joined, name, "node_id"))
    if not records:
        raise InvalidInput(
            f"node_id: {name!r} was not added by hand. "
            "It goes when its code is deleted or its memories are forgotten."
        )
    edges = [edge for record in records for edge in _edges_at(joined, record.id)]
    return _erase(joined, records, edges)


def remove_edge(joined: Joined, edge_id: str) -> GraphReply:
    if not (edges := joined.select(EDGES, "id = ?", edge_id)):
        raise NotFound(f"edge_id: no hand-made edge has the id {edge_id!r}. `trace` shows their ids.")
    return _erase(joined, [], edges)


def remove_between(joined: Joined, source: str, target: str, relations: list[str]) -> GraphReply:
    targets = {record.id for record in joined.records_of(one_node(joined, target, "target"))}
    edges = [
        edge
        for record in joined.records_of(one_node(joined, source, "source"))
        for edge in joined.select(EDGES, "source_id = ?", record.id)
        if edge.target_id in targets and edge.relation in (relations or [edge.relation])
    ]
    if not edges:
        raise NotFound(f"target: no hand-made edge of that kind leads from {source!r} to {target!r}.")
    return _erase(joined, [], edges)


def _edges_at(joined: Joined, node_id: str) -> list[EdgeRecord]:
    return EDGES.select(joined.call.store, "WHERE source_id = ? OR target_id = ?", [node_id, node_id])


def _erase(joined: Joined, nodes: list[NodeRecord], edges: list[EdgeRecord]) -> GraphReply:
    store = joined.call.store
    edges = list(dict.fromkeys(edges))
    with store.transaction():
        for edge in edges:
            EDGES.erase(store, edge)
        ends = NODES.get_many(store, {end for edge in edges for end in (edge.source_id, edge.target_id)})
        unheld = [end for end in ends.values() if end.implicit and not _edges_at(joined, end.id)]
        for node in dict.fromkeys([*nodes, *unheld]):
            NODES.erase(store, node)
    return GraphReply(removed_nodes=len(nodes), removed_edges=len(edges))
