"""The edges of the code graph, worked out from the facts when they are asked for.

No edge is stored, so none can be stale: the callers of a function are found by resolving only the places
that spell one of its names.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache, cached_property
from typing import NamedTuple

from byheart.graph.code import facts as step
from byheart.graph.code.calls import MAX_GUESSES, Calls, certain_if_alone
from byheart.graph.code.facts import TYPE_KINDS, Binding, FileFacts, Reference, Scope
from byheart.graph.code.index import Index
from byheart.graph.code.members import OUTSIDE
from byheart.graph.code.methods import Methods
from byheart.graph.code.modules import Modules, Package, outside_name
from byheart.graph.code.resolve import Resolver

_OWN_CLASS = (step.OWN_CLASS, step.SUPER, step.SELF, "cls")
_BASES = ("inherits", "implements")


class Named(NamedTuple):
    """A `table` or a third-party `package`: known by name, wherever it is mentioned."""

    kind: str
    name: str

    @property
    def id(self) -> str:
        return f"{self.kind}:{self.name}"


Vertex = Scope | Named


class Link(NamedTuple):
    source: Vertex
    target: Vertex
    relation: str
    line: int = 0
    certain: bool = True


class Edges:
    """Remembers what it has worked out, so it is replaced whenever a file changes."""

    def __init__(self, index: Index, modules: Modules) -> None:
        self._index, self._modules = index, modules
        self._resolver = Resolver(index, modules)
        self._methods = Methods(index, self._resolver)
        self._calls = Calls(self._resolver, self._methods, cache(self._nearby))
        self._imports: dict[str, list[Link]] = {}
        self._references_by_scope = cache(_references_by_scope)

    def of_file(self, facts: FileFacts) -> Iterator[Link]:
        """Every edge that the file gives rise to."""
        yield from self._imports_of(facts)
        for scope in facts.scopes[1:]:
            yield from self._structure(scope)
        for name, references in facts.references.items():
            is_ours = self._could_be_ours(name)
            for reference in references:
                if is_ours or _named(reference):
                    yield from self._links(reference)

    def _could_be_ours(self, name: str) -> bool:
        """Most calls name something, such as `len` or `append`, that the project has no definition of."""
        index = self._index
        return bool(index.definitions.get(name) or index.alias_names.get(name)) or name in _OWN_CLASS

    def named_in(self, facts: FileFacts) -> Iterator[Named]:
        """The tables and packages that a file names."""
        yield from (link.target for link in self._imports_of(facts) if isinstance(link.target, Named))
        yield from (Named("table", scope.table) for scope in facts.scopes if scope.table)
        yield from filter(None, map(_named, facts.all_references()))

    def out_of(self, vertex: Vertex) -> Iterator[Link]:
        if isinstance(vertex, Named):
            return
        parts = self._resolver.parts(vertex) if vertex.parent else [vertex]
        for facts in dict.fromkeys(self._index.files[part.path] for part in parts):
            links = [*self._imports_of(facts)] if vertex.parent is None else []
            for scope in facts.scopes[1:]:
                holder = scope.parent or scope
                if vertex.name in (scope.name, holder.name, holder.node.name):
                    links += self._structure(scope)
            for reference in self._references_by_scope(facts).get(vertex.name, ()):
                if self._could_be_ours(reference.chain[-1]) or _named(reference):
                    links += self._links(reference)
            yield from (link for link in links if _same(link.source, vertex))

    def into(self, vertex: Vertex) -> Iterator[Link]:
        yield from (link for link in self._candidates_into(vertex) if _same(link.target, vertex))

    def _candidates_into(self, vertex: Vertex) -> Iterator[Link]:
        if vertex.kind == "package" or (vertex.kind == "module" and vertex.id in self._index.files):
            spelled = step.IMPORT + (vertex.name if vertex.kind == "package" else "")
            importers = (paths for first, paths in self._importers.items() if first.startswith(spelled))
            for path in sorted(set().union(*importers)):
                yield from self._imports_of(self._index.files[path])
        for name in self._names_for(vertex):
            for facts in self._index.mentioning(name):
                for reference in facts.references.get(name, ()):
                    # No call leads to a table or a package, and calls are the costly part.
                    if isinstance(vertex, Scope) or reference.relation != "calls":
                        yield from self._links(reference)
        for scope in self._index.defined(vertex.name):
            yield from self._structure(scope)
        if isinstance(vertex, Scope) and vertex.kind == "interface" and vertex.path.endswith(".go"):
            for _, facts in sorted(self._index.files.items()):
                for owner in (scope for scope in facts.scopes if scope.kind == "class"):
                    yield from self._structure(owner)

    @cached_property
    def _importers(self) -> dict[str, set[str]]:
        """The files, by the first step of each of their imports."""
        importers = defaultdict(set)
        for path, facts in self._index.files.items():
            for reference in facts.imports:
                importers[reference.chain[0]].add(path)
        return importers

    def _names_for(self, vertex: Vertex) -> list[str]:
        """The last steps that a reference to the vertex can have."""
        if isinstance(vertex, Named):
            owners = [model for model in self._index.defined(vertex.name) if model.table == vertex.name]
        elif vertex.parent is None:
            return [vertex.path.rpartition("/")[2]]
        elif self._methods.is_constructor(vertex):
            owners = self._with_heirs(self._methods.owner(vertex))
        else:
            return self._with_aliases(vertex)
        return list(
            dict.fromkeys([vertex.name, *(name for each in owners for name in self._with_aliases(each))])
        )

    def _with_heirs(self, owner: Scope) -> list[Scope]:
        """A class, and the subclasses that have no constructor of their own."""
        heirs, constructor = [owner], self._methods.constructor(owner)
        for heir in heirs:
            for name in self._with_aliases(heir):
                references = (
                    each for file in self._index.mentioning(name) for each in file.references.get(name, ())
                )
                subclasses = (each.scope for each in references if each.relation == "inherits")
                heirs += [
                    s for s in subclasses if s not in heirs and self._methods.constructor(s) is constructor
                ]
        return heirs

    def _with_aliases(self, vertex: Scope) -> list[str]:
        names = [vertex.name]
        for name in names:
            for alias, binding in self._aliases(name):
                if alias not in names:
                    meanings = self._calls.callable_among(self._resolver.value_of(binding))
                    names += [alias] if any(_same(meaning, vertex) for meaning in meanings) else []
        return [*names, *_OWN_CLASS] if vertex.kind in TYPE_KINDS else names

    def _aliases(self, name: str) -> Iterator[tuple[str, Binding]]:
        for facts in self._index.mentioning(name):
            yield from facts.aliases.get(name, ())
        if name == step.DEFAULT:  # which `require` brings in under any name
            for facts in (file for file in self._index.files.values() if file.language == "javascript"):
                for original, aliases in facts.aliases.items():
                    yield from aliases if original[0] == step.IMPORT else ()

    def _structure(self, scope: Scope) -> Iterator[Link]:
        if scope.parent and scope.is_node:
            yield Link(self._methods.owner(scope).node, scope, "contains")
        if scope.table:
            yield Link(scope, Named("table", scope.table), "depends_on")
        if overridden := self._methods.overridden(scope):
            yield Link(scope, overridden, "overrides")
        for interface in self._methods.satisfied(scope):
            yield Link(scope, interface, "implements")

    def _nearby(self, path: str) -> set[str]:
        return {path, *(link.target.id for link in self._imports_of(self._index.files[path]))}

    def _imports_of(self, facts: FileFacts) -> list[Link]:
        module = facts.module
        if module.path not in self._imports:
            self._imports[module.path] = [
                Link(module, target, "depends_on" if isinstance(target, Named) else "imports", reference.line)
                for reference in facts.imports
                for target in self._imported(reference, facts)
                if target is not module
            ]
        return self._imports[module.path]

    def _imported(self, reference: Reference, facts: FileFacts) -> Iterator[Vertex]:
        """The innermost file that an import names, or the third-party package."""
        chain, files = reference.chain, self._index.files
        for length in range(len(chain), 0, -1):
            for value in self._resolver.evaluate(chain[:length], reference.scope, reference.at):
                if isinstance(value, Scope) and (value.kind == "module" or facts.language == "java"):
                    yield files[value.path].module
                    return
                if isinstance(value, Package) and value.language == "go":
                    paths = self._modules.packages[value]
                    yield from (files[path].module for path in paths if not path.endswith("_test.go"))
                elif (
                    value is OUTSIDE and length == 1 and (name := outside_name(facts.language, chain[0][1:]))
                ):
                    yield Named("package", name)

    def _links(self, reference: Reference) -> Sequence[Link]:
        relation, scope = reference.relation, reference.scope
        targets = self._calls.callees(reference) if relation == "calls" else self._targets(reference)
        if not targets:
            return ()
        source = (self._resolver.extended(scope) if relation in _BASES else scope).node
        return [
            Link(source, target, relation, reference.line, certain)
            for target, certain in targets
            if relation == "calls" or target is not source
        ]

    def _targets(self, reference: Reference) -> Sequence[tuple[Vertex, bool]]:
        relation, chain, scope, at = reference.relation, reference.chain, reference.scope, reference.at
        if named := _named(reference):
            return [(named, True)]
        if chain[0] == step.CONFIG:
            ending = "/" + f"{chain[1]}/{chain[2]}".lstrip("./")
            files = [file for file in self._index.defined(chain[2]) if file.kind == "config"]
            return certain_if_alone([file for file in files if f"/{file.path}".endswith(ending)] or files)[
                :MAX_GUESSES
            ]
        if relation in _BASES:
            scope, at = scope.parent or scope, scope.start
        found = [value for value in self._resolver.evaluate(chain, scope, at) if isinstance(value, Scope)]
        if relation in ("reads", "writes"):
            return [(Named("table", model.table), True) for model in found if model.table]
        return (
            certain_if_alone([each for each in found if each.kind != "module" and each.is_node])
            if found
            else ()
        )


def _references_by_scope(facts: FileFacts) -> dict[str, list[Reference]]:
    """By the name of the scope that each stands in, and by that of its node."""
    found = defaultdict(list)
    for reference in facts.all_references():
        for name in {reference.scope.name, reference.scope.node.name}:
            found[name].append(reference)
    return found


def _named(reference: Reference) -> Named | None:
    chain = reference.chain
    return Named(chain[0].strip("<>"), chain[1]) if chain[0] in (step.TABLE, step.PACKAGE) else None


def _same(one: Vertex, other: Vertex) -> bool:
    """Overloads, and definitions under `if` and `else`, are one node."""
    return one is other or (one.name == other.name and one.id == other.id)
