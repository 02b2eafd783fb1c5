"""`trace`: walk the graph from one node, and gather what memories say along the way."""

import re
from collections import defaultdict
from collections.abc import Iterator
from difflib import get_close_matches

from byheart.errors import NotFound
from byheart.graph.joined import Joined
from byheart.graph.listing import search
from byheart.graph.notes import LESSONS
from byheart.graph.shapes import Edge, GraphReply, LinkedMemory, Node
from byheart.store.memory import MEMORIES
from byheart.text.size import shorten

MAX_MEMORIES = 10
NAMES_OFFERED = 5
NAMES_COMPARED = 200
MEMORY_TOKENS = 120
EDGES_PER_NODE = 3
SHORTEST_PLAIN_NAME = 4
# Going up from a class or a file starts from its members too.
MEMBER = "member"


def candidates(joined: Joined, name: str, argument: str) -> list[Node]:
    if found := joined.find(name):
        return found
    similar = ", ".join(_names_like(joined, name))
    cure = (
        f"Did you mean {similar}?" if similar else "Look it up by a part of its name with the action `query`."
    )
    if joined.call.root is None:
        cure += " No code was read, since no project is known: give `project`, its folder."
    raise NotFound(f"{argument}: the graph has nothing named {name!r}. {cure}")


def _names_like(joined: Joined, name: str) -> list[str]:
    """Those that contain it or, failing that, that it may be a slip for."""
    if containing := search(joined, name, "", "", NAMES_OFFERED):
        return [node["name"] for node in containing]
    parts = (name[: max(2, len(name) // 3)], name[-max(2, len(name) // 3) :])
    near = {node["name"] for part in parts for node in search(joined, part, "", "", NAMES_COMPARED)}
    return get_close_matches(name, near, NAMES_OFFERED, cutoff=0.7)


def trace(
    joined: Joined, start: Node, direction: str, max_depth: int, relations: list[str], limit: int
) -> GraphReply:
    walk = _Walk(joined, start, relations, limit)
    directions = ["up", "down"] if direction == "both" else [direction]
    walk.run(directions, max_depth)
    nodes = [joined.described(node) for node in walk.nodes.values()]
    reply = GraphReply(nodes=nodes, edges=list(walk.edges.values()), memories=_memories(joined, nodes))
    if walk.is_cut:
        reply["truncated"] = True
    if relations and not walk.edges and (others := _relations_at(joined, start, directions)):
        reply["notice"] = f"No edge here is {' or '.join(relations)}. There are: {', '.join(others)}."
    return reply


def _relations_at(joined: Joined, start: Node, directions: list[str]) -> list[str]:
    """So that a misspelt relation does not read as "nothing depends on this"."""
    around = (joined.around([start], way, [], 1, True) for way in directions)
    return sorted({edge["relation"] for graph in around for edge in graph["edges"]})


class _Walk:
    """Breadth first. Callers and callees are walked apart: a caller's other callees are of no concern."""

    def __init__(self, joined: Joined, start: Node, relations: list[str], limit: int) -> None:
        self._joined, self._relations, self._limit = joined, relations, limit
        self._start: Node = {**start, "depth": 0}
        self.nodes = {start["id"]: self._start}
        self.edges: dict[tuple[str, str, str, str], Edge] = {}
        self.is_cut = False

    def run(self, directions: list[str], max_depth: int) -> None:
        frontiers = {direction: [self._start] for direction in directions}
        visited = {direction: {self._start["id"]} for direction in directions}
        doubtful: list[tuple[str, Edge, Node]] = []
        first = True
        while (any(frontiers.values()) or doubtful) and not self.is_cut:
            steps = [step for way in directions for step in self._steps(way, frontiers[way], first)]
            # An uncertain edge waits a round, so that it does not crowd out the certain ones just beyond.
            waiting, doubtful = doubtful, [step for step in steps if step[1].get("uncertain")]
            frontiers, first = {direction: [] for direction in directions}, False
            for way, edge, other in _fairly([s for s in steps if not s[1].get("uncertain")]) + _fairly(
                waiting
            ):
                node = self._take(way, edge, other)
                if node and way != MEMBER and node["id"] not in visited[way]:
                    visited[way].add(node["id"])
                    if node["depth"] < max_depth:
                        frontiers[way].append(node)

    def _steps(self, way: str, frontier: list[Node], first: bool) -> Iterator[tuple[str, Edge, Node]]:
        if not frontier:
            return
        graph = self._joined.around(frontier, way, self._relations, self._limit, first)
        nodes = {node["id"]: node for node in graph["nodes"]}
        for edge in graph["edges"]:
            is_member = (
                way == "up"
                and first
                and (edge["source"], edge["relation"]) == (self._start["id"], "contains")
            )
            if is_member:
                yield MEMBER, edge, nodes[edge["target"]]
            else:
                yield way, edge, nodes[edge["source"] if way == "up" else edge["target"]]

    def _take(self, way: str, edge: Edge, other: Node) -> Node | None:
        """Add the edge and its far end, if there is room."""
        near = self.nodes.get(edge["target"] if way == "up" else edge["source"])
        if near is None:
            return None
        if len(self.nodes) >= self._limit and other["id"] not in self.nodes:
            self.is_cut = True
            return None
        if len(self.edges) >= EDGES_PER_NODE * self._limit and other["id"] in self.nodes:
            return None
        reached: Node = {**other, "depth": near["depth"] + (way != MEMBER)}
        if edge.get("uncertain") or near.get("uncertain"):
            reached["uncertain"] = True
        node = self.nodes.setdefault(other["id"], reached)
        if not reached.get("uncertain"):
            node.pop("uncertain", None)
        self.edges.setdefault((edge["source"], edge["target"], edge["relation"], edge.get("id", "")), edge)
        return node


def _fairly(steps: list[tuple[str, Edge, Node]]) -> list[tuple[str, Edge, Node]]:
    """Take turns between the directions, so that a cut leaves some of each."""
    turns: dict[str, int] = defaultdict(int)

    def turn(step: tuple[str, Edge, Node]) -> int:
        turns[way := "up" if step[0] == MEMBER else step[0]] += 1
        return turns[way]

    return sorted(steps, key=turn)


def _memories(joined: Joined, nodes: list[Node]) -> list[LinkedMemory]:
    """Lessons before other notes, and of each, those nearest to the start first."""
    about: dict[str, dict[str, bool]] = defaultdict(dict)
    for node in nodes:
        for memory_id, certain in _linked(joined, node):
            about[memory_id].setdefault(node["id"], certain and not node.get("uncertain"))
    types = joined.notes.types_of(about)
    ranked = sorted(
        filter(types.__contains__, about),
        key=lambda id_: (not any(about[id_].values()), types[id_] not in LESSONS),
    )[:MAX_MEMORIES]
    linked = []
    for memory in filter(None, map(MEMORIES.get_many(joined.call.store, ranked).get, ranked)):
        shown = LinkedMemory(
            id=memory.id,
            type=memory.type,
            content=shorten(memory.content, MEMORY_TOKENS),
            nodes=list(about[memory.id]),
        )
        if not any(about[memory.id].values()):
            shown["uncertain"] = True
        linked.append(shown)
    return linked


def _linked(joined: Joined, node: Node) -> Iterator[tuple[str, bool]]:
    if "memory_id" in node:
        yield node["memory_id"], True
    for mention, certain in joined.links(node):
        yield mention.memory_id, certain
    if node["depth"] or "::" not in node["id"]:
        return
    # What went wrong in the start's file, or under a name that reads as a plain word, may concern it too.
    word = node["name"].rpartition(".")[2]
    if word.isalpha() and len(word) >= SHORTEST_PLAIN_NAME:
        rivals = {each.memory_id for each in joined.notes.mentions(word)}
        for memory_id, content in joined.notes.lessons_containing(word):
            if memory_id not in rivals and re.search(
                rf"(?i)(?<![\w./]){word}(?!\w|[./]\w)", content, re.ASCII
            ):
                yield memory_id, False
    for file in joined.in_code(node["file_path"]):
        yield from ((mention.memory_id, False) for mention, certain in joined.links(file) if certain)
