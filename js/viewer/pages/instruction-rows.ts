/** From a row of a table to its instruction on the Programs page. */

import { html, nothing } from "lit";
import type { Workspace } from "../state/workspace.js";
import type { Row, TableSource } from "../ui/table/source.js";

interface Rows extends TableSource {
  name: string;
  eventOf(row: Row): number | null;
}

/** Their rows are steps, hosts and the like, whose events are never ops. */
const WITHOUT_OPS =
  /step|^(hosts|tracks|counters|lateness|hardware|memory_peaks|memory_timeline|peak_blocks|data_)/;

function nameInRow(table: string, row: Row): [program: string, instruction: string] | null {
  if (table === "programs") return row.has_text ? [String(row.name), ""] : null;
  const instruction = table === "instructions" ? row.name : row.instruction;
  return row.program && instruction ? [String(row.program), String(instruction)] : null;
}

export function mayHaveInstructions({ trace }: Workspace, source: Rows): boolean {
  if (trace.info.programs === 0 || WITHOUT_OPS.test(source.name)) return false;
  return source.firstRows.some(
    (row) => source.eventOf(row) !== null || nameInRow(source.name, row) !== null,
  );
}

/** What goes there, or `null` for a row that has none. */
export function instructionOfRow(
  workspace: Workspace,
  source: Rows,
  row: Row,
): (() => void) | null {
  const named = nameInRow(source.name, row);
  if (named) return () => workspace.revealInstruction(...named);
  const event = "instruction" in row ? null : source.eventOf(row);
  return event === null ? null : () => workspace.run(workspace.revealInstructionOf(event));
}

export function instructionButton(go: (() => void) | null): unknown {
  if (!go) return nothing;
  const click = (event: Event): void => {
    // The row itself leads to the timeline.
    event.stopPropagation();
    go();
  };
  return html`<button class="link" title="Show its instruction" @click=${click}>HLO</button>`;
}
