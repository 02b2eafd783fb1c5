"""The graph in a terminal."""

from collections.abc import Iterator

from byheart.doors.cli.rendering import Reply, Style, counted, indented, outline, view


@view("graph")
def _graph(reply: Reply, style: Style) -> Iterator[str]:
    if "mermaid" in reply:
        yield reply["mermaid"]
    elif "node_count" in reply:
        yield from _stats(reply, style)
    elif "nodes" not in reply:
        yield from outline(reply, style)
    elif reply["nodes"] and "depth" in reply["nodes"][0]:
        yield from _trace(reply, style)
    else:
        yield from _list(reply, style)


def _stats(reply: Reply, style: Style) -> Iterator[str]:
    files = f", from {counted(reply['files'], 'file')}" if "files" in reply else ""
    yield style.bold(
        f"{counted(reply['node_count'], 'node')} and {counted(reply['edge_count'], 'edge')}{files}."
    )
    for label, key in (("files", "languages"), ("nodes", "node_types"), ("edges", "relations")):
        if key in reply:
            yield f"{style.dim(label + ':')} " + ", ".join(
                f"{name} {count:,}" for name, count in reply[key].items()
            )
    if reply.get("uncertain_edges"):
        yield f"{style.dim('uncertain:')} {counted(reply['uncertain_edges'], 'edge')}"
    if "files_with_errors" in reply:
        yield style.warning(f"Read only in part, for their syntax: {', '.join(reply['files_with_errors'])}")


def _list(reply: Reply, style: Style) -> Iterator[str]:
    names = {node.get("id", node["name"]): node["name"] for node in reply["nodes"]}
    for node in reply["nodes"]:
        yield _node(node, style) + (f"  {node['id']}" if reply.get("ambiguous") else "")
    for edge in reply["edges"]:
        yield f"{names[edge['source']]} {style.dim(edge['relation'])} {names[edge['target']]}"
    if not names:
        yield "Nothing found."


def _trace(reply: Reply, style: Style) -> Iterator[str]:
    nodes = {node["name"]: node for node in reply["nodes"]} | {
        node["id"]: node for node in reply["nodes"] if "id" in node
    }
    start = reply["nodes"][0]

    def branches(node: Reply, arrow: str, shown: set[int]) -> Iterator[str]:
        near, far = ("target", "source") if arrow == "←" else ("source", "target")
        edges = [edge for edge in reply["edges"] if nodes[edge[near]] is node]
        if arrow == "←" and node is start:
            members = (
                nodes[e["target"]]
                for e in reply["edges"]
                if e["relation"] == "contains" and nodes[e["source"]] is start
            )
            for member in members:
                if below := indented(branches(member, arrow, shown)):
                    yield from (f"· {member['name']}", *below)
        for edge in edges:
            other = nodes[edge[far]]
            if arrow == "←" and other is start and edge["relation"] == "contains":
                continue
            doubt = style.warning(" (uncertain)") if edge.get("uncertain") else ""
            yield f"{arrow} {style.dim(edge['relation'])} {_node(other, style)}{doubt}"
            if other["depth"] > node["depth"] and id(other) not in shown:
                shown.add(id(other))
                yield from indented(branches(other, arrow, shown))

    yield _node(start, style)
    for arrow in "←→":
        yield from indented(branches(start, arrow, set()))
    for memory in reply["memories"]:
        about = f"{'perhaps ' if memory.get('uncertain') else ''}on {', '.join(memory['nodes'])}"
        yield f"\n{style.bold(memory['type'])} {style.dim(memory['id'])} {about}"
        yield from indented([memory["content"]])


def _node(node: Reply, style: Style) -> str:
    place = ":".join(str(node[key]) for key in ("file_path", "line_number") if key in node)
    details = (
        node["entity_type"],
        place,
        node.get("description"),
        "no longer in the code" * ("stale" in node),
    )
    return f"{style.bold(node['name'])}  {style.dim('  '.join(filter(None, details)))}"
