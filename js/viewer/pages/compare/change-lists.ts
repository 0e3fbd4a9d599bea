/** The lists of a diff, as tables. */

import type { Change, Diff } from "../../../engine/analysis-types.js";
import type { Unit } from "../../../engine/table-types.js";
import { listSource } from "../../ui/table/list-source.js";
import type { Column, Row, TableSource } from "../../ui/table/source.js";

export interface ChangeList {
  id:
    | "kinds"
    | "devices"
    | "parts"
    | "families"
    | "shapes"
    | "modules"
    | "ops"
    | "kernels"
    | "memory"
    | "memoryRoles"
    | "memoryOwners";
  title: string;
  unit: Unit;
  /** What its figures are, where the title does not say. */
  about?: string;
  /** The table that has an event for each of its names. */
  table?: string;
}

const OWNED_TIME = "Time on the device or, without one, in ops";
const AT_PEAK = "What is alive at the highest peak";

export const CHANGE_LISTS: readonly ChangeList[] = [
  { id: "kinds", title: "Kinds of step", unit: "ms", about: "The time from step to step" },
  { id: "devices", title: "Devices", unit: "ms", about: "The time that each computes" },
  { id: "parts", title: "Parts of a step", unit: "ms" },
  { id: "families", title: "Families", unit: "ms", about: OWNED_TIME },
  { id: "shapes", title: "Calls by shape", unit: "ms", about: OWNED_TIME },
  {
    id: "modules",
    title: "Modules",
    unit: "ms",
    about: `${OWNED_TIME}, less that of the modules inside`,
  },
  { id: "ops", title: "Ops", unit: "ms", table: "ops" },
  { id: "kernels", title: "Kernels", unit: "ms", table: "kernel_totals" },
  { id: "memory", title: "Memory", unit: "bytes" },
  { id: "memoryRoles", title: "Memory by role", unit: "bytes", about: AT_PEAK },
  { id: "memoryOwners", title: "Memory by owner", unit: "bytes", about: AT_PEAK },
];

const STATUS_TITLES: Record<Change["status"], string> = {
  changed: "Changed",
  noise: "Within noise",
  appeared: "Only in B",
  gone: "Only in A",
};

function rowOf({ name, a, b, delta, percent, spread, status }: Change): Row {
  return { name, a, b, delta, percent, spread, verdict: STATUS_TITLES[status] };
}

export function changeSource({ id, title, unit }: ChangeList, changes: Diff): TableSource {
  const columns: Column[] = [
    { id: "name", label: "Name", unit: "text" },
    { id: "a", label: "A", unit },
    { id: "b", label: "B", unit },
    { id: "delta", label: "Change", unit, signed: true, bar: true },
    { id: "percent", label: "Change (%)", unit: "percent", signed: true },
    { id: "spread", label: "Spread between steps", unit },
    { id: "verdict", label: "Verdict", unit: "text" },
  ];
  return listSource(title, columns, changes[id].map(rowOf));
}
