/** Beside the graph: the nodes that a search found, or all about one. */

import { ArrowLeft, ArrowRight, Pencil, Route, Spline, Trash2 } from "lucide-preact";
import { t } from "../../lib/i18n";
import { adjust } from "../../lib/route";
import { Button, Chip } from "../../ui/controls";
import { NoteLink } from "../memories/NotePanel";
import { addEdge, editEdge, editNode, removeEdge, removeNode } from "./editing";
import { type Edge, isHandMade, type Node, type Subgraph, typeOf } from "./shapes";

export function NodeList({ nodes, onChoose }: { nodes: Node[]; onChoose: (node: Node) => void }) {
  return (
    <div class="inspector">
      <h2>{t(nodes.length ? "Best matches" : "Nothing has that name")}</h2>
      {nodes.map((node) => (
        <button
          key={node.id}
          type="button"
          class="link-row"
          title={node.file_path}
          onClick={() => onChoose(node)}
        >
          <span class="line">{node.name}</span>
          <span class="muted">{typeOf(node)}</span>
        </button>
      ))}
    </div>
  );
}

export function Inspector({
  node,
  graph,
  onTrace,
}: {
  node: Node;
  graph: Subgraph;
  onTrace: (node: Node) => void;
}) {
  const edges = graph.edges.filter((edge) => edge.source === node.id || edge.target === node.id);
  const notes = graph.memories?.filter((note) => note.nodes?.includes(node.id)) ?? [];
  return (
    <section class="inspector" aria-label={node.name}>
      <h2>
        {node.name} <Chip>{typeOf(node)}</Chip>{" "}
        {node.stale && <Chip tone="warn">{t("No longer in the code")}</Chip>}
      </h2>
      {node.file_path && <p class="muted">{[node.file_path, node.line_number].filter(Boolean).join(":")}</p>}
      {node.description && <p>{node.description}</p>}
      <div class="actions">
        <Button icon={Route} label={t("Trace")} onClick={() => onTrace(node)} />
        <Button
          look="icon"
          icon={Spline}
          label={t("Add an edge from here")}
          onClick={() => addEdge(graph.nodes, node)}
        />
        <Button look="icon" icon={Pencil} label={t("Edit")} onClick={() => editNode(node)} />
        {isHandMade(node) && (
          <Button look="icon" icon={Trash2} label={t("Remove this node")} onClick={() => removeNode(node)} />
        )}
      </div>
      {edges.length > 0 && <h3>{t("Edges")}</h3>}
      {edges.map((edge) => (
        <EdgeRow
          key={JSON.stringify(edge)}
          edge={edge}
          isOutgoing={edge.source === node.id}
          nodes={graph.nodes}
        />
      ))}
      {notes.length > 0 && <h3>{t("Memories")}</h3>}
      {notes.map((note) => (
        <NoteLink key={note.id} id={note.id} title={note.content} />
      ))}
    </section>
  );
}

function EdgeRow({ edge, isOutgoing, nodes }: { edge: Edge; isOutgoing: boolean; nodes: Node[] }) {
  const other = isOutgoing ? edge.target : edge.source;
  const Arrow = isOutgoing ? ArrowRight : ArrowLeft;
  return (
    <div class="edge">
      <button type="button" class="link-row" title={edge.label} onClick={() => adjust({ node: other })}>
        <Arrow role="img" aria-label={t(isOutgoing ? "To" : "From")} class="muted" />
        <span class="line">{nodes.find((node) => node.id === other)?.name}</span>
        <span class="muted">{edge.relation}</span>
      </button>
      {edge.id && (
        <Button look="icon" icon={Pencil} label={t("Describe this edge")} onClick={() => editEdge(edge)} />
      )}
      {edge.id && (
        <Button look="icon" icon={Trash2} label={t("Remove this edge")} onClick={() => removeEdge(edge)} />
      )}
    </div>
  );
}
