/** The rows of a tree of owners, arranged for the tree on screen and for its flame graph. */

import type { Table } from "../../../engine/table-types.js";
import type { FlameNode } from "../../../engine/types.js";
import { groupBy } from "../../state/group-by.js";
import type { Row } from "../../ui/table/source.js";

export interface OwnerNode {
  /** Unique among the nodes on screen. */
  key: string;
  row: Row;
  name: string;
  children: OwnerNode[];
  /** Of a folded row: the modules that it stands for. */
  instances: OwnerNode[];
}

/** Gives the nodes in the rows' order, each with its children. */
function nodesOf({ rows, columns }: Table, prefix: string): OwnerNode[] {
  const nameColumn = columns[0]?.id ?? "";
  const nodes = rows.map((row): OwnerNode => {
    const name = String(row[nameColumn]);
    return { key: `${prefix}${row.id}`, row, name, children: [], instances: [] };
  });
  const byParent = groupBy(nodes, ({ row }) => row.parent);
  for (const node of nodes) node.children = byParent.get(node.row.id) ?? [];
  return nodes;
}

/** `modules` has the instances of the folded rows of `tree`, if it has any. */
export function ownerNodes(tree: Table, modules?: Table): OwnerNode[] {
  const nodes = nodesOf(tree, "");
  const byFold = groupBy(modules ? nodesOf(modules, "i") : [], ({ row }) => row.folded);
  for (const node of nodes) {
    if (Number(node.row.instances) > 1) node.instances = byFold.get(node.row.id) ?? [];
  }
  return nodes;
}

/** One for each node, in their order. */
export function flameNodes(nodes: readonly OwnerNode[], side: "device" | "host"): FlameNode[] {
  const places = new Map(nodes.map(({ row }, place) => [row.id, place]));
  return nodes.map(({ row, name, instances }) => ({
    name: instances.length > 0 ? `${name} ×${instances.length}` : name,
    parent: places.get(row.parent) ?? -1,
    count: Math.round(Number(row.calls)),
    totalMs: Number(row[`${side}_ms`]),
    selfMs: Number(row[`self_${side}_ms`]),
  }));
}
