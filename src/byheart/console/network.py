"""The network of notes, each joined to those that are nearest to it in meaning."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Annotated, NotRequired, TypedDict

import numpy as np
from pydantic import Field

from byheart.core.app import App
from byheart.core.arguments import Arg
from byheart.core.call import Call
from byheart.core.operation import operation
from byheart.memories.fields import Label, ReadScope
from byheart.memories.scope import projects_to_read
from byheart.search.arrays import best
from byheart.search.embedder import Embedder
from byheart.search.filter import Filter
from byheart.search.finding import count, newest_ids
from byheart.search.indexes import index_of
from byheart.search.meaning import above
from byheart.store.memory import MEMORIES
from byheart.text.size import title_of

SURVEYED = 20_000
LEAST_STRENGTH = 0.3
EDGES_A_NOTE = 2
AROUND = 6
BESIDE_A_HUB = 3


class Node(TypedDict):
    id: str
    title: str
    type: str
    tags: list[str]


class Edge(TypedDict):
    source: str
    target: str
    strength: float  # the cosine, on a scale where unrelated texts score 0


class Network(TypedDict):
    nodes: list[Node]
    edges: list[Edge]
    total: int
    notice: NotRequired[str]


@operation("read")
def memory_network(
    call: Call,
    scope: ReadScope = "all",
    around: Annotated[list[Label] | None, Field(max_length=50), Arg("Only these and their nearest")] = None,
    limit: Annotated[int, Field(ge=1, le=2000)] = 400,
) -> Network:
    """Give the most connected notes, with edges to their nearest neighbours in meaning."""
    app, wanted = call.app, Filter(projects=projects_to_read(call, scope))
    if around:
        edges = [edge for each in around for edge in _nearest_to(app, each, wanted)]
        ids = list(dict.fromkeys([*around, *(edge["target"] for edge in edges)]))
    else:
        surveyed = newest_ids(app, wanted, SURVEYED)
        edges = _thinned(_survey(app, surveyed))
        ids = _most_connected(surveyed, edges, limit)
    notes = MEMORIES.get_many(call.store, ids)
    return Network(
        nodes=[
            Node(id=note.id, title=title_of(note.content), type=note.type, tags=note.tags)
            for note in filter(None, map(notes.get, ids))
        ],
        edges=[edge for edge in edges if edge["source"] in notes and edge["target"] in notes],
        total=count(app, wanted),
        notice=app.service(Embedder).caveat(),
    )


def _survey(app: App, ids: Sequence[str]) -> list[Edge]:
    """Strongest first."""
    from byheart.governance.audit.neighbours import close_pairs

    return [_edge(ids[one], ids[other], closeness) for one, other, closeness in close_pairs(app, ids)]


def _thinned(edges: Sequence[Edge]) -> list[Edge]:
    """Keeps the strongest few of each note. With more, clusters merge into one ball."""
    seen: Counter[str] = Counter()
    kept = []
    for edge in edges:
        seen.update(ends := (edge["source"], edge["target"]))
        if min(seen[end] for end in ends) <= EDGES_A_NOTE:
            kept.append(edge)
    return kept


def _nearest_to(app: App, memory_id: str, wanted: Filter) -> list[Edge]:
    if (lineup := app.service(Embedder).lineup()) is None:
        return []
    with index_of(app).current() as index:
        space, table = index.space_of(lineup.main), index.slots
        own = table.of_memory.get(memory_id)
        if not own or not space.filled[own[0]]:
            return []
        others = table.matching(wanted) & table.first[: len(table)]
        others[own] = False
        slots = np.flatnonzero(others)
        strengths = above(space.similarities(space.vectors[own[0]], slots), lineup.floors[lineup.main].vector)
        return [
            _edge(memory_id, table.memory_ids[slots[at]], float(strengths[at]))
            for at in best(strengths, AROUND)
            if strengths[at] >= LEAST_STRENGTH
        ]


def _edge(source: str, target: str, strength: float) -> Edge:
    return Edge(source=source, target=target, strength=round(strength, 2))


def _most_connected(ids: Sequence[str], edges: Sequence[Edge], limit: int) -> list[str]:
    """Each hub brings its nearest few, since hubs alone are seldom joined to each other."""
    neighbours: defaultdict[str, list[str]] = defaultdict(list)
    for edge in edges:
        neighbours[edge["source"]].append(edge["target"])
        neighbours[edge["target"]].append(edge["source"])
    hubs = sorted(ids, key=lambda each: -len(neighbours[each]))[:limit]
    return list(dict.fromkeys(each for hub in hubs for each in (hub, *neighbours[hub][:BESIDE_A_HUB])))[
        :limit
    ]
