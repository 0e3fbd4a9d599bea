/** The prediction that a table's row stands for. */

import { html, nothing } from "lit";
import type { Scale } from "../../engine/path-types.js";
import { askWhatIf, type WhatIfRequest } from "../state/what-if.js";
import type { Workspace } from "../state/workspace.js";
import type { Row } from "../ui/table/source.js";

const STEP_TABLES = ["steps", "device_steps"];
const UNOWNED = ["(no module)", "(no line)", "IDLE"];

/** By table: the column that names a row, and what kind of name that is. */
const SUBJECTS: Record<string, readonly [column: string, by: Scale["by"]]> = {
  ops: ["name", "op"],
  ops_by_shape: ["name", "op"],
  critical_ops: ["op", "op"],
  critical_path: ["name", "name"],
  critical_modules: ["module", "module"],
  kernels: ["name", "name"],
  kernel_totals: ["name", "name"],
  kernel_families: ["family", "family"],
  modules: ["module", "module"],
  module_tree: ["module", "module"],
  source_lines: ["source", "source"],
  source_tree: ["source", "source"],
  op_tree: ["name", "any"],
  xla_ops: ["name", "any"],
  roofline: ["name", "any"],
  collectives: ["name", "any"],
  collective_calls: ["name", "any"],
  input_ops: ["name", "any"],
};

export function hasWhatIf(table: string): boolean {
  return table in SUBJECTS || STEP_TABLES.includes(table);
}

export function whatIfOfRow(table: string, row: Row): WhatIfRequest | null {
  if (STEP_TABLES.includes(table)) return { step: String(row.name) };
  const [column = "", by] = SUBJECTS[table] ?? [];
  const { [column]: match, step } = row;
  if (typeof match !== "string" || match === "" || UNOWNED.includes(match)) return null;
  return {
    scale: [{ match, factor: 0.5, by }],
    ...(typeof step === "string" && step !== "" && { step }),
  };
}

export function whatIfButton(workspace: Workspace, request: WhatIfRequest | null): unknown {
  if (!request) return nothing;
  const ask = (event: Event): void => {
    // The row itself leads to the timeline.
    event.stopPropagation();
    askWhatIf(workspace, { host: workspace.toolHost ?? undefined, ...request });
  };
  return html`<button class="link" @click=${ask}>What if…</button>`;
}
