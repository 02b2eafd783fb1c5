"""Imported nodes and edges. One that the project's graph has already is left as it is."""

from typing import Any, NamedTuple

from byheart.exchange.batches import derived_id
from byheart.exchange.intake import Outcome
from byheart.graph.editing import NewEdge, NewNode
from byheart.graph.names import tail_of
from byheart.graph.records import EDGES, NODES, EdgeRecord, NodeRecord
from byheart.store.database import Store
from byheart.store.scrub import is_purged


class Graph(NamedTuple):
    store: Store
    project_id: str | None

    def add_node(self, node: NewNode) -> Outcome:
        return "known" if self._find(node) else "new" if self._add(node) else "left_out"

    def add_edge(self, source: NewNode, target: NewNode, edge: NewEdge) -> Outcome:
        source_id, target_id = (self._find(end) or self._add(end) for end in (source, target))
        key = source_id, target_id, edge.relation
        if not (source_id and target_id) or is_purged(self.store, derived_id(*key)):
            return "left_out"
        if EDGES.select(self.store, "WHERE source_id = ? AND target_id = ? AND relation = ?", key):
            return "known"
        record = EdgeRecord(
            id=derived_id(*key),
            project_id=self.project_id,
            source_id=source_id,
            target_id=target_id,
            relation=edge.relation,
            label=edge.label or None,
        )
        EDGES.save(self.store, record)
        return "new"

    def _find(self, node: NewNode) -> str | None:
        wanted = self.project_id, node.name, node.file_path or None
        namesakes = NODES.select(self.store, "WHERE tail = ? AND name = ?", [tail_of(node.name), node.name])
        return next(
            (each.id for each in namesakes if (each.project_id, each.name, each.file_path) == wanted), None
        )

    def _add(self, node: NewNode) -> str | None:
        node_id = derived_id(self.project_id or self.store.member, node.name, node.file_path or None)
        if is_purged(self.store, node_id):
            return None
        given: dict[str, Any] = {"entity_type": "concept"} | {name: value for name, value in node if value}
        NODES.save(
            self.store, NodeRecord(id=node_id, project_id=self.project_id, tail=tail_of(node.name), **given)
        )
        return node_id
