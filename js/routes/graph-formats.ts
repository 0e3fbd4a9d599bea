/** A program's graph as Graphviz text, and as a page that needs no script and no network. */

import type { ProgramGraph } from "../engine/index.js";

const markup = (text: string): string =>
  text.replace(/[&<>"]/g, (each) => `&#${each.charCodeAt(0)};`);
const quoted = (text: string): string =>
  `"${text.replace(/["\\]/g, "\\$&").replaceAll("\n", "\\n")}"`;

export function dotOf({ program, nodes, edges }: ProgramGraph): string {
  const statementsIn = (parent: string | null): string[] =>
    nodes
      .filter(({ inside }) => inside === parent)
      .flatMap(({ name, opcode, shape, layout, isOpen }) => {
        const own = `${quoted(name)} [label=${quoted(`${name}\n${opcode}\n${shape}${layout}`)}];`;
        return isOpen
          ? [`subgraph ${quoted(`cluster_${name}`)} {`, own, ...statementsIn(name), "}"]
          : [own];
      });
  const arrows = edges.map(({ from, to }) => `${quoted(from)} -> ${quoted(to)};`);
  return [
    `digraph ${quoted(program)} {`,
    "node [shape=box];",
    ...statementsIn(null),
    ...arrows,
    "}\n",
  ].join("\n");
}

export async function pageOf(graph: ProgramGraph): Promise<Response> {
  const { layOutGraph, LINE_HEIGHT, NODE_PADDING } = await import("../engine/graph-layout.js");
  const { width, height, frames, nodes, edges } = layOutGraph(
    graph,
    (ms) => `${ms.toPrecision(3)} ms`,
  );
  const mostMs = Math.max(Number.MIN_VALUE, ...graph.nodes.map(({ deviceMs }) => deviceMs ?? 0));
  const shapes = [
    ...frames.map(
      (box) =>
        `<rect x="${box.x}" y="${box.y}" width="${box.width}" height="${box.height}" fill="#0000000a" stroke="#999" stroke-dasharray="4"/>`,
    ),
    ...edges.map(
      ({ path }) => `<path d="${path}" fill="none" stroke="#667" marker-end="url(#arrow)"/>`,
    ),
    ...nodes.map(({ x, y, node, lines, ...size }) => {
      const fill = `hsl(24 95% ${100 - (35 * (node.deviceMs ?? 0)) / mostMs}%)`;
      const texts = lines.map(
        (line, i) =>
          `<text x="${NODE_PADDING}" y="${(i + 1) * LINE_HEIGHT}">${markup(line)}</text>`,
      );
      const box = `<rect width="${size.width}" height="${size.height}" rx="4" fill="${fill}" stroke="#445" stroke-width="${node.name === graph.centre ? 3 : 1}"/>`;
      return `<g transform="translate(${x} ${y})"><title>${markup(`${node.name}\n${node.scope}\n${node.source}`)}</title>${box}${texts.join("")}</g>`;
    }),
  ];
  const arrow = `<marker id="arrow" refX="7" refY="3" markerWidth="7" markerHeight="6" orient="auto"><path d="M0 0L7 3L0 6z" fill="#667"/></marker>`;
  const page = `<!doctype html><meta charset="utf-8"><title>${markup(graph.centre)}</title>
<svg width="${width}" height="${height}" font-family="monospace" font-size="11">${arrow}\n${shapes.join("\n")}</svg>\n`;
  return new Response(page, {
    headers: {
      "Content-Type": "text/html; charset=utf-8",
      "Content-Security-Policy": "default-src 'none'",
    },
  });
}
