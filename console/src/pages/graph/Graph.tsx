/** The graph of code, of the things that notes name, and of what was added by hand. */

import { Plus, Spline, Workflow, X } from "lucide-preact";
import { useMemo } from "preact/hooks";
import { coloursOf, GREY } from "../../lib/format";
import { t } from "../../lib/i18n";
import { projects, useReply } from "../../lib/live";
import { language, project } from "../../lib/preferences";
import { adjust, route } from "../../lib/route";
import { Scene } from "../../scene/Scene";
import { Button, SearchBox, Select, Tabs } from "../../ui/controls";
import { Await, Empty, Page } from "../../ui/Page";
import { ProjectButtons } from "../Projects";
import { addEdge, editNode } from "./editing";
import { Inspector, NodeList } from "./Inspector";
import { isHandMade, type Node, type Subgraph, typeOf } from "./shapes";

const SHOWN_NODES = 110;
const SHOWN_LONERS = 24;

export function Graph() {
  const { start, direction = "both", depth = "2", query, kind } = route.value.parameters;
  const tracing = start ? { start, direction, max_depth: depth } : {};
  const loaded = useReply<Subgraph>("graph", { action: "export", limit: SHOWN_NODES, ...tracing });
  const found = useReply<Subgraph>(
    "graph",
    query?.trim() ? { action: "query", name: query, limit: 30 } : null,
  ).reply;
  const kinds = [
    ["", t("Everything")],
    ["code", t("Code")],
    ["entities", t("Entities")],
  ] as const;
  return (
    <Page
      title={t("Graph")}
      tabs={<Tabs label={t("View")} value={kind} choices={kinds} onChange={(kind) => adjust({ kind })} />}
      actions={
        <>
          <Button icon={Plus} label={t("Add a node")} onClick={() => editNode()} />
          <Button icon={Spline} label={t("Add an edge")} onClick={() => addEdge(loaded.reply?.nodes ?? [])} />
        </>
      }
    >
      <div class="toolbar">
        <SearchBox
          label={t("Find a function, a file or a thing to trace")}
          value={query}
          onInput={(query) => adjust({ query })}
          onLeave={() => found?.nodes[0] && trace(found.nodes[0])}
        />
        {start && <TraceControls direction={direction} depth={depth} />}
      </div>
      <Await loaded={loaded}>{(graph) => <View graph={graph} found={found?.nodes} kind={kind} />}</Await>
    </Page>
  );
}

const trace = ({ id }: Node) => adjust({ start: id, node: id, query: "" });

function TraceControls({ direction, depth }: { direction: string; depth: string }) {
  const directions = [
    ["both", t("Both ways")],
    ["up", t("What leads here")],
    ["down", t("Where it leads")],
  ] as const;
  const depths = [1, 2, 3, 4, 5].map((n) => [String(n), t("{n} step|{n} steps", { n })] as const);
  return (
    <>
      <Select
        label={t("Direction")}
        value={direction}
        choices={directions}
        onChange={(direction) => adjust({ direction })}
      />
      <Select label={t("Depth")} value={depth} choices={depths} onChange={(depth) => adjust({ depth })} />
      <Button
        look="quiet"
        icon={X}
        label={t("End the trace")}
        onClick={() => adjust({ start: "", node: "" })}
      />
    </>
  );
}

function View({ graph, found, kind }: { graph: Subgraph; found?: Node[]; kind?: string }) {
  const { node: focus, note } = route.value.parameters;
  const { nodes, drawing, legend } = useMemo(() => draw(graph, kind), [graph, kind, language.value]);
  const lit = useMemo(() => found && new Set(found.map((node) => node.id)), [found]);
  const chosen = graph.nodes.find((node) => node.id === focus);
  if (!nodes.length && !found) {
    const needsProject = !project.value && projects.value.length > 0;
    const hint = t(
      needsProject
        ? "Choose a project to see its code."
        : "Functions, files and the things that your notes name appear here.",
    );
    return (
      <Empty
        icon={Workflow}
        title={t("Nothing to draw yet")}
        hint={hint}
        actions={needsProject && <ProjectButtons />}
      />
    );
  }
  const size = t(
    graph.truncated || nodes.length < graph.nodes.length
      ? "{n} of the best connected nodes"
      : "{n} node|{n} nodes",
    {
      n: nodes.length,
    },
  );
  return (
    <>
      <div class="stage">
        <Scene
          isFlat
          label={size}
          drawing={drawing}
          legend={legend}
          focus={focus}
          lit={lit}
          onChoose={(node) => adjust({ node })}
        />
        {found ? (
          <NodeList nodes={found} onChoose={trace} />
        ) : (
          chosen && !note && <Inspector node={chosen} graph={graph} onTrace={trace} />
        )}
      </div>
      <div class="list-foot muted">
        <span class="grow">{size}</span>
        {!project.value && <span>{t("Choose a project to see its code.")}</span>}
      </div>
    </>
  );
}

function draw(graph: Subgraph, kind?: string) {
  const ofKind = graph.nodes.filter((node) => !kind || (kind === "code") === Boolean(node.file_path));
  const joined = new Set(graph.edges.flatMap((edge) => [edge.source, edge.target]));
  const leftOut = ofKind.filter((node) => !joined.has(node.id) && !isHandMade(node)).slice(SHOWN_LONERS);
  const nodes = ofKind.filter((node) => !leftOut.includes(node));
  const legend = coloursOf(nodes.map(typeOf));
  const drawing = {
    nodes: nodes.map((node) => ({
      id: node.id,
      label: node.name,
      colour: legend.get(typeOf(node)) ?? GREY,
    })),
    edges: graph.edges.map((edge) => ({
      ...edge,
      strength: 0.55,
      label: edge.relation,
      isDashed: edge.uncertain,
    })),
  };
  return { nodes, drawing, legend };
}
