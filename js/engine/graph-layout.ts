/** Places a program's graph. Import it on demand: it brings the layout library with it. */

import * as dagre from "@dagrejs/dagre";
import type { Graph as GraphType } from "@dagrejs/graphlib";
import type { GraphNode, ProgramGraph } from "./program-types.js";

// Its own declarations do not resolve under Node's rules for modules.
const { Graph, layout } = dagre as { Graph: typeof GraphType; layout: (graph: GraphType) => void };

const CHARACTER_WIDTH = 6.7;
export const LINE_HEIGHT = 15;
export const NODE_PADDING = 8;
const LONGEST_LINE = 40;

export interface Box {
  x: number;
  y: number;
  width: number;
  height: number;
}

export interface GraphLayout {
  width: number;
  height: number;
  nodes: (Box & { node: GraphNode; lines: string[] })[];
  /** The frames around what opened nodes show, outermost first. */
  frames: (Box & { name: string })[];
  /** Each is the data of an SVG path. */
  edges: { from: string; to: string; path: string }[];
}

function fitted(text: string, keep: "start" | "end" = "start"): string {
  if (text.length <= LONGEST_LINE) return text;
  return keep === "start"
    ? `${text.slice(0, LONGEST_LINE - 1)}…`
    : `…${text.slice(1 - LONGEST_LINE)}`;
}

function linesOf(node: GraphNode, describeTime: (ms: number) => string): string[] {
  const time = node.deviceMs === null ? "" : ` · ${describeTime(node.deviceMs)}`;
  const more = node.hiddenNeighbours > 0 ? ` · +${node.hiddenNeighbours}` : "";
  return [
    fitted(node.name),
    fitted(node.opcode + time + more),
    fitted(node.shape + node.layout),
    fitted(node.sharding),
    fitted(node.scope, "end"),
    fitted(node.source.slice(node.source.lastIndexOf("/") + 1), "end"),
  ].filter(Boolean);
}

/** A curve through the middles of a line's pieces. */
function pathThrough(points: readonly { x: number; y: number }[]): string {
  const at = (x: number, y: number): string => `${x.toFixed(1)} ${y.toFixed(1)}`;
  return points
    .map(({ x, y }, i) => {
      const next = points[i + 1];
      if (i === 0 || !next) return `${i === 0 ? "M" : "L"}${at(x, y)}`;
      return `Q${at(x, y)} ${at((x + next.x) / 2, (y + next.y) / 2)}`;
    })
    .join("");
}

export function layOutGraph(
  { nodes, edges }: ProgramGraph,
  describeTime: (ms: number) => string,
): GraphLayout {
  // Ids are made here, since a name from a profile may be any text.
  const ids = new Map(nodes.map(({ name }, i) => [name, `n${i}`]));
  const frameOf = (name: string): string => `frame-${ids.get(name)}`;
  const graph = new Graph({ compound: true }).setGraph({
    nodesep: 18,
    ranksep: 26,
    marginx: 16,
    marginy: 16,
  });
  const labels = nodes.map((node) => linesOf(node, describeTime));
  for (const [i, node] of nodes.entries()) {
    const lines = labels[i]!;
    const characters = Math.max(
      ...lines.map((line) => line.length),
      (lines[0]?.length ?? 0) + (node.canOpen ? 4 : 1),
    );
    graph.setNode(`n${i}`, {
      width: characters * CHARACTER_WIDTH + 2 * NODE_PADDING,
      height: lines.length * LINE_HEIGHT + NODE_PADDING,
    });
    if (node.isOpen) graph.setNode(frameOf(node.name), {}).setParent(`n${i}`, frameOf(node.name));
    if (node.inside !== null)
      graph.setParent(node.isOpen ? frameOf(node.name) : `n${i}`, frameOf(node.inside));
  }
  for (const { from, to } of edges) graph.setEdge(ids.get(from)!, ids.get(to)!, {});
  layout(graph);

  const boxOf = (id: string): Box => {
    const { x, y, width, height } = graph.node(id) as Box;
    return { x: x - width / 2, y: y - height / 2, width, height };
  };
  const { width, height } = graph.graph() as Box;
  return {
    width,
    height,
    nodes: nodes.map((node, i) => ({ ...boxOf(`n${i}`), node, lines: labels[i]! })),
    frames: nodes
      .filter(({ isOpen }) => isOpen)
      .map(({ name }) => ({ ...boxOf(frameOf(name)), name })),
    edges: edges.map(({ from, to }) => {
      const { points } = graph.edge(ids.get(from)!, ids.get(to)!) as { points: Box[] };
      return { from, to, path: pathThrough(points) };
    }),
  };
}
