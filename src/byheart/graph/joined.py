"""The three graphs as one. A thing that several know is one node: the code's, else the hand-made one."""

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property, partial
from typing import Any, NamedTuple

from byheart.core.call import Call
from byheart.graph.names import key_of, tail_of
from byheart.graph.notes import Follower, Mentioned, Notes, in_projects
from byheart.graph.records import EDGES, NODES, EdgeRecord, NodeRecord
from byheart.graph.shapes import Edge, Node, Subgraph
from byheart.graph.workers import Worker, Workers
from byheart.memories.scope import projects_to_read
from byheart.store.records import R, Table

CODE_TYPES = frozenset({"function", "method", "class", "module", "api", "table", "config", "package", "file"})


class Link(NamedTuple):
    """A memory's mention of a node. It is doubtful when the code has others of that name."""

    mention: Mentioned
    certain: bool


class Meanings:
    """The nodes of the code that one name could mean."""

    def __init__(self, nodes: list[Node]) -> None:
        self.ids = {node["id"] for node in nodes}
        self._by_place: defaultdict[str, set[str]] = defaultdict(set)
        for node in nodes:
            parts = node.get("file_path", "").split("/")
            endings = ("/" + "/".join(parts[at:]) for at in range(len(parts)))
            for place in (*node["name"].split(".")[:-1], *endings):
                self._by_place[place].add(node["id"])

    def placed_by(self, names: set[str]) -> set[str]:
        """The ids of those whose file or class is among the names."""
        places = names | {"/" + name.replace("\\", "/").lstrip("./") for name in names}
        return {node_id for place in places for node_id in self._by_place.get(place, ())}


class Joined:
    """Lives for one call, and sees the files and memories as they were at its start."""

    def __init__(self, call: Call, *, everywhere: bool = False) -> None:
        self.call = call
        self._projects = projects_to_read(call, "everywhere" if everywhere else "all")
        self._in_code: dict[str, list[Node]] = {}
        self._records: dict[str, list[NodeRecord]] = {}
        self._links: dict[str, list[Link]] = {}
        self._known_meanings: dict[str, Meanings] = {}
        self._names: defaultdict[str, set[str]] = defaultdict(set)

    @cached_property
    def notes(self) -> Notes:
        self.call.app.service(Follower).catch_up(self.call.progress)
        return Notes(self.call.store, self._projects)

    @cached_property
    def _worker(self) -> Worker | None:
        if self.call.root is None:
            return None
        worker = self.call.app.service(Workers).for_code(self.call.root)
        worker.ask("refresh", progress=partial(self.call.progress, "Reading code"))
        return worker

    def ask_code(self, method: str, *arguments: Any) -> Any:
        """Call a method of the working copy's `CodeGraph`. None if the caller has no working copy."""
        return self._worker.ask(method, *arguments) if self._worker else None

    def in_code(self, name: str) -> list[Node]:
        if name not in self._in_code:
            self._in_code[name] = self.ask_code("find", name) or []
        return self._in_code[name]

    def select(self, table: Table[R], condition: str = "1 = 1", *parameters: Any) -> list[R]:
        scope, projects = in_projects("project_id", self._projects)
        return table.select(
            self.call.store, f"WHERE {scope} AND {condition} ORDER BY id", [*projects, *parameters]
        )

    def records_like(self, name: str) -> list[NodeRecord]:
        tail = tail_of(name)
        if tail not in self._records:
            self._records[tail] = self.select(NODES, "tail = ?", tail)
        return self._records[tail]

    def find(self, name: str) -> list[Node]:
        """Every node that a name or an id could mean."""
        from byheart.graph.entities.mentions import usual_name

        if by_id := self.select(NODES, "id = ?", name):
            return [self.of_record(by_id[0])]
        path, _, bare = name.rpartition("::")
        named = [
            r for r in self.records_like(name) if r.name == name or (r.name == bare and r.file_path == path)
        ]
        if found := distinct([*self.in_code(name), *map(self.of_record, named)]):
            return found
        if alike := [record for record in self.records_like(name) if key_of(record.name) == key_of(name)]:
            return distinct(map(self.of_record, alike))
        name = name.removeprefix("entity:")
        for spelling in (usual_name(name), f"{name} service", f"{name}服务", name.removeprefix("the ")):
            mentions = [each for each in self.notes.mentions(spelling) if each.key == key_of(spelling)]
            if mentions:
                return [self.of_mention(max(mentions, key=lambda each: each.kind != "name"))]
        return []

    def of_record(self, record: NodeRecord) -> Node:
        """The code's own node, if the record describes one; it is followed when its file moves."""
        found: list[Node] = []
        if record.project_id == (self.call.project and self.call.project.id):
            if record.file_path:
                found = self.in_code(f"{record.file_path}::{record.name}")
            if not found and record.entity_type in CODE_TYPES:
                found = self.in_code(record.name)
                if record.file_path and self.in_code(record.file_path):
                    found = [node for node in found if node.get("file_path") == record.file_path]
        return found[0] if len(found) == 1 else record.as_node()

    def of_mention(self, mention: Mentioned) -> Node:
        if (
            mention.kind not in ("person", "team", "technology")
            and len(found := self.in_code(mention.name)) == 1
        ):
            return found[0]
        records = [record for record in self.records_like(mention.name) if key_of(record.name) == mention.key]
        return self.of_record(records[0]) if len(records) == 1 else mention.node

    def records_of(self, node: Node) -> list[NodeRecord]:
        if node["id"].startswith("entity:"):
            return []
        return [
            record for record in self.records_like(node["name"]) if self.of_record(record)["id"] == node["id"]
        ]

    def links(self, node: Node) -> list[Link]:
        if node["id"] not in self._links:
            self._links[node["id"]] = list(self._find_links(node))
        return self._links[node["id"]]

    def _find_links(self, node: Node) -> Iterator[Link]:
        doubtful = []
        is_file = node["entity_type"] in ("module", "config") and node["id"] == node.get("file_path")
        stem = [node["name"].rpartition("/")[2].partition(".")[0]] if is_file else []
        own_key, is_code = key_of(node["name"]), "::" in node["id"]
        for mention in (each for name in (node["name"], *stem) for each in self.notes.mentions(name)):
            meanings = () if node["id"] == f"entity:{mention.key}" else self._meanings(mention.name).ids
            if node["id"] in meanings and len(meanings) > 1:
                doubtful.append(mention)
            elif node["id"] in meanings or (mention.key == own_key and not (meanings and is_code)):
                yield Link(mention, True)
        beside = self._names_in({mention.memory_id for mention in doubtful})
        for mention in doubtful:
            meant = self._meanings(mention.name).placed_by(beside[mention.memory_id] - {mention.name})
            if not meant or node["id"] in meant:
                yield Link(mention, len(meant) == 1)

    def _meanings(self, name: str) -> Meanings:
        if name not in self._known_meanings:
            self._known_meanings[name] = Meanings(self.in_code(name))
        return self._known_meanings[name]

    def _names_in(self, memory_ids: set[str]) -> dict[str, set[str]]:
        for mention in self.notes.mentioned_by(memory_ids - self._names.keys()):
            self._names[mention.memory_id].add(mention.name)
        return self._names

    def around(
        self, nodes: list[Node], direction: str, relations: list[str], limit: int, inside: bool
    ) -> Subgraph:
        """The edges into (`up`) or out of (`down`) the nodes, and the nodes at their other ends."""
        ids = [node["id"] for node in nodes]
        graph: Subgraph = self.ask_code("around", ids, direction, relations, limit, inside) or Subgraph(
            nodes=[], edges=[]
        )
        added = [
            (other, edge)
            for node in nodes
            for other, edge in (*self._by_hand(node, direction), *self._by_notes(node, direction))
            if not relations or edge["relation"] in relations
        ]
        return Subgraph(
            nodes=[*(other for other, _ in added), *graph["nodes"]],
            edges=[*(edge for _, edge in added), *graph["edges"]],
        )

    def _by_hand(self, node: Node, direction: str) -> Iterator[tuple[Node, Edge]]:
        for record in self.records_of(node):
            for edge in self.select(
                EDGES, "target_id = ?" if direction == "up" else "source_id = ?", record.id
            ):
                # Another device may have removed the node while this one added the edge.
                if end := NODES.get(self.call.store, edge.source_id if direction == "up" else edge.target_id):
                    other = self.of_record(end)
                    yield (
                        other,
                        hand_made_edge(edge, *((other, node) if direction == "up" else (node, other))),
                    )

    def _by_notes(self, node: Node, direction: str) -> Iterator[tuple[Node, Edge]]:
        links = dict(self.links(node))
        for source, relation, target in self.notes.statements(list({each.memory_id: 0 for each in links})):
            near, far = (target, source) if direction == "up" else (source, target)
            if near in links:
                other = self.of_mention(far)
                ends = (other["id"], node["id"]) if direction == "up" else (node["id"], other["id"])
                edge = Edge(source=ends[0], target=ends[1], relation=relation, memory_id=near.memory_id)
                if not links[near]:
                    edge["uncertain"] = True
                yield other, edge

    def described(self, node: Node) -> Node:
        """The node with what was added to it by hand."""
        node = node.copy()
        for record in self.records_of(node):
            if record.description:
                node["description"] = record.description
            if record.memory_id:
                node["memory_id"] = record.memory_id
            if record.id == node["id"] and self._has_left_the_code(record):
                node["stale"] = True
        return node

    def _has_left_the_code(self, record: NodeRecord) -> bool:
        root, project = self.call.root, self.call.project
        if not (root and project and record.file_path and record.project_id == project.id):
            return False
        return record.implicit or not os.path.exists(root / record.file_path)


def hand_made_edge(record: EdgeRecord, source: Node, target: Node) -> Edge:
    edge = Edge(source=source["id"], target=target["id"], relation=record.relation, id=record.id)
    if record.label:
        edge["label"] = record.label
    return edge


def distinct(nodes: Iterable[Node]) -> list[Node]:
    first: dict[str, Node] = {}
    for node in nodes:
        first.setdefault(node["id"], node)
    return list(first.values())
