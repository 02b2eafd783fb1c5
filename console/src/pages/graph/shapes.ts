/** The replies of `graph`. */

import { named, type Phrase } from "../../lib/i18n";

export interface Node {
  id: string;
  name: string;
  entity_type: string;
  file_path?: string;
  line_number?: number;
  description?: string;
  stale?: boolean;
}

export interface Edge {
  source: string;
  target: string;
  relation: string;
  /** Only a hand-made edge has one. */
  id?: string;
  label?: string;
  uncertain?: boolean;
}

export interface Subgraph {
  nodes: Node[];
  edges: Edge[];
  memories?: { id: string; content: string; nodes?: string[] }[];
  truncated?: boolean;
}

/** A node of the code or the notes has an id that spells its place or name. */
export const isHandMade = (node: Node) => /^[0-9a-f]{16}$/.test(node.id);

const NODE_TYPES: Record<string, Phrase> = {
  function: "Function",
  class: "Class",
  module: "Module",
  api: "Route",
  table: "Table",
  config: "Config",
  package: "Package",
  file: "File",
  technology: "Technology",
  service: "Service",
  identifier: "Identifier",
  name: "Name",
  person: "Person",
  team: "Team",
  concept: "Concept",
};

export const typeOf = (node: Node) => named(NODE_TYPES, node.entity_type);
