"""Answer questions about one working copy's code. Everything going in and out is plain data."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

from byheart.graph.code.edges import Edges, Link, Named, Vertex
from byheart.graph.code.facts import TYPE_KINDS, Scope
from byheart.graph.code.index import Index, Progress
from byheart.graph.code.languages import BY_SUFFIX
from byheart.graph.code.modules import Modules
from byheart.graph.shapes import CodeStats, Edge, Node, Subgraph

_TYPES = {"interface": "class", "object": "class"}
_IN_FILE = re.compile(r"(.+?\.\w+)(?:::?|#)(.+)")
_SEPARATORS = re.compile(r"::|[./#]")


class CodeGraph:
    def __init__(self, root: Path, cache_file: Path | None = None) -> None:
        self._index = Index(root, cache_file)
        self._modules: Modules | None = None
        self._stats: CodeStats | None = None
        self._folded_names: dict[Vertex, str] = {}

    def refresh(self, progress: Progress = lambda done, total: None) -> int:
        """Read what has changed, and return how many files that was. Call it before any other method."""
        change = self._index.refresh(progress)
        if change.files or self._modules is None:
            if change.layout or self._modules is None:
                self._modules = Modules(self._index.files, self._index.root.name)
            self._edges, self._stats = Edges(self._index, self._modules), None
            self._folded_names = {}
        return change.files

    def save_some(self) -> bool:
        return self._index.save_some()

    def links(self) -> Iterator[Link]:
        for path in sorted(self._index.files):
            yield from self._edges.of_file(self._index.files[path])

    def stats(self) -> CodeStats:
        if self._stats is None:
            files = self._index.files
            edges: dict[tuple[Vertex, Vertex, str], bool] = {}
            for source, target, relation, _, certain in self.links():
                edges[source, target, relation] = certain or edges.get((source, target, relation), False)
            vertices = {vertex.id: vertex.kind for vertex in self._vertices()}
            self._stats = CodeStats(
                files=len(files),
                languages=dict(Counter(facts.language for facts in files.values())),
                node_types=dict(Counter(_TYPES.get(kind, kind) for kind in vertices.values())),
                relations=dict(Counter(relation for _, _, relation in edges)),
                uncertain_edges=len(edges) - sum(edges.values()),
                files_with_errors=sorted(path for path, facts in files.items() if facts.has_errors)[:10],
            )
        return self._stats

    def _vertices(self) -> dict[Vertex, str]:
        """Each with its name as `search` compares it."""
        if not self._folded_names:
            scopes = (scope for _, facts in sorted(self._index.files.items()) for scope in facts.scopes)
            self._folded_names = {scope: scope.qualified_name.casefold() for scope in scopes if scope.is_node}
            self._folded_names |= {each: each.name.casefold() for each in self._named()}
        return self._folded_names

    def _named(self) -> list[Named]:
        found: set[Named] = set()
        for facts in self._index.files.values():
            found.update(self._edges.named_in(facts))
        return sorted(found)

    def find(self, name: str) -> list[Node]:
        """The nodes that an id, a name, `Class.method`, a path, `path::name` or `path:line` could mean."""
        return self._nodes(self._find(name))

    def _find(self, name: str) -> list[Vertex]:
        name = name.strip().strip("`").removesuffix("()")
        kind, _, rest = name.partition(":")
        if kind in ("table", "package"):
            return [Named(kind, rest)] if any(self._edges.into(Named(kind, rest))) else []
        if (inside := _IN_FILE.fullmatch(name)) and (files := self._files(inside[1])):
            return [scope for file in files for scope in self._within(file, inside[2])]
        found: list[Vertex] = [*self._files(name)] or [*self._definitions(name)]
        if not found and name.startswith("/"):
            found += [v for v in self._vertices() if v.kind == "api" and v.name.partition(" ")[2] == name]
        if "." not in name:
            found += self._find(f"table:{name.lower()}") if not found or name.islower() else []
        return found or [*self._dotted_modules(name)] or self._find(f"package:{name}")

    def _files(self, path: str) -> list[Scope]:
        path = path.replace("\\", "/").removeprefix(self._index.root.as_posix() + "/").removeprefix("./")
        if path in self._index.files:
            return [self._index.files[path].module]
        named = self._index.defined(path.rpartition("/")[2])
        return [file for file in named if file.parent is None and file.path.endswith(f"/{path}")]

    def _within(self, file: Scope, name: str) -> list[Scope]:
        scopes = [scope for scope in self._index.files[file.path].scopes if scope.is_node]
        if name.isdecimal():
            return [scope for scope in scopes if scope.line <= int(name[:9]) <= scope.last_line][-1:]
        named = [scope for scope in scopes if name.endswith(scope.name)]
        exact = [scope for scope in named if scope.qualified_name == name]
        return exact or [scope for scope in named if scope.qualified_name.endswith(f".{name}")]

    def _definitions(self, name: str) -> list[Scope]:
        if routes := [scope for scope in self._index.defined(name) if scope.kind == "api"]:
            return routes
        words = _SEPARATORS.split(name)
        found = [s for s in self._index.defined(words[-1]) if s.is_node and s.parent and s.name == words[-1]]
        # A Java constructor goes by its class's name.
        found = [s for s in found if not s.parent or s.parent.name != s.name or words[-2:-1] == [s.name]]
        if len(words) == 1:
            return found
        exact = [scope for scope in found if _full_name(scope)[-len(words) :] == words]
        return exact or [scope for scope in found if _in_order(words, _full_name(scope))]

    def _dotted_modules(self, name: str) -> list[Scope]:
        stem = "/".join(_SEPARATORS.split(name))
        endings = (*BY_SUFFIX, "/__init__.py", "/mod.rs")
        return [file for ending in endings for file in self._files(stem + ending)]

    def search(self, name: str, file_path: str, entity_type: str, limit: int) -> list[Node]:
        """Nodes by parts of their name and path, exact names first."""
        name, file_path = name.casefold(), file_path.replace("\\", "/")
        file_path = file_path.removeprefix(self._index.root.as_posix() + "/").removeprefix("./").casefold()
        found = [
            vertex
            for vertex, folded_name in self._vertices().items()
            if name in folded_name
            and entity_type in ("", vertex.kind, _TYPES.get(vertex.kind))
            and file_path in (vertex.path.casefold() if isinstance(vertex, Scope) else "")
        ]
        found.sort(key=lambda vertex: vertex.name.casefold() != name)
        return self._nodes(found[: 2 * limit])[:limit]

    def nodes(self, ids: list[str]) -> list[Node]:
        """Those of the ids that still exist."""
        return self._nodes(vertex for id_ in ids for vertex in self._find(id_) if vertex.id == id_)

    def around(
        self, ids: list[str], direction: str, relations: list[str], limit: int, inside: bool
    ) -> Subgraph:
        """The edges into (`up`) or out of (`down`) the nodes, until more than `limit` others are reached.

        With `inside`, a class or file also stands for its members.
        """
        vertices = [vertex for id_ in ids for vertex in self._find(id_) if vertex.id == id_]
        links: list[Link] = []
        reached: set[Vertex] = set()
        for vertex in dict.fromkeys(vertices):
            for link in self._links_of(vertex, direction, relations, inside):
                links.append(link)
                if link.certain:
                    reached.add(link.source if direction == "up" else link.target)
                if len(reached) > limit:
                    return self._subgraph(links, limit)
        return self._subgraph(links, limit)

    def _links_of(self, vertex: Vertex, direction: str, relations: list[str], inside: bool) -> Iterator[Link]:
        def wanted(link: Link) -> bool:
            if relations:
                return link.relation in relations
            return link.relation != "contains" or (inside and direction == "down")

        yield from filter(
            wanted, self._edges.into(vertex) if direction == "up" else self._edges.out_of(vertex)
        )
        if (
            inside
            and direction == "up"
            and (vertex.kind in TYPE_KINDS or vertex.kind in ("module", "object"))
        ):
            members = [link for link in self._edges.out_of(vertex) if link.relation == "contains"]
            own = {vertex, *(member.target for member in members)}
            for member in members:
                for link in filter(wanted, self._edges.into(member.target)):
                    if link.source not in own:
                        yield from (member, link)

    def everything(self, limit: int) -> Subgraph:
        """The `limit` best-connected nodes, by their certain edges, with the edges among them."""
        links = list(self.links())
        degrees = Counter(end for link in links if link.certain for end in link[:2])
        kept = [
            *(vertex for vertex, _ in degrees.most_common()),
            *(v for v in self._vertices() if v not in degrees),
        ]
        chosen = set(kept[:limit])
        among = [link for link in links if link.source in chosen and link.target in chosen]
        return Subgraph(nodes=self._nodes(kept[:limit]), edges=self._subgraph(among, limit)["edges"])

    def _subgraph(self, links: list[Link], limit: int) -> Subgraph:
        doubtful = islice((link for link in links if not link.certain), 4 * limit)
        links = [*(link for link in links if link.certain), *doubtful]
        edges: dict[tuple[str, str, str], Edge] = {}
        for source, target, relation, line, certain in links:
            edge = Edge(source=source.id, target=target.id, relation=relation)
            if line:
                edge["line_number"] = line
            if not certain:
                edge["uncertain"] = True
            edges.setdefault((edge["source"], edge["target"], relation), edge)
        return Subgraph(
            nodes=self._nodes(end for link in links for end in link[:2]), edges=list(edges.values())
        )

    def _nodes(self, vertices: Iterable[Vertex]) -> list[Node]:
        return list({node["id"]: node for node in map(self._node, dict.fromkeys(vertices))}.values())

    def _node(self, vertex: Vertex) -> Node:
        node = Node(id=vertex.id, name=vertex.name, entity_type=_TYPES.get(vertex.kind, vertex.kind))
        if isinstance(vertex, Scope):
            if vertex.parent:
                # Of several overloads, the longest is the one with the body.
                namesakes = self._index.definitions[vertex.name][vertex.path]
                twins = (s for s in namesakes if s is vertex or (s.is_node and s.id == node["id"]))
                vertex = max(twins, key=lambda scope: scope.last_line - scope.line)
            node["name"], node["file_path"], node["line_number"] = (
                vertex.qualified_name,
                vertex.path,
                vertex.line,
            )
        elif vertex.kind == "table" and (place := next(self._table_definitions(vertex.name), None)):
            node["file_path"], node["line_number"] = place
        return node

    def _table_definitions(self, name: str) -> Iterator[tuple[str, int]]:
        for facts in self._index.mentioning(name):
            created = (r for r in facts.references.get(name, ()) if r.relation == "contains")
            yield from ((facts.module.path, reference.line) for reference in created)
        yield from ((model.path, model.line) for model in self._index.defined(name) if model.table == name)


def _full_name(scope: Scope) -> list[str]:
    folders = scope.path.rpartition(".")[0].removesuffix("/__init__").split("/")
    return [*folders, *scope.qualified_name.split(".")]


def _in_order(words: list[str], full_name: list[str]) -> bool:
    remaining = iter(full_name)
    return all(word in remaining for word in words)
