/** Chooses between sums over the profile and the mean step of one kind. */

import { nothing } from "lit";
import type { TableInfo } from "../../../engine/table-types.js";
import type { Workspace } from "../../state/workspace.js";
import { picker } from "../page-parts.js";

function kindsOf({ steps, toolHost }: Workspace, { takesKind }: TableInfo): string[] {
  if (!takesKind) return [];
  const own = toolHost === null ? [...steps.values()].flat() : (steps.get(toolHost) ?? []);
  return [...new Set(own.map(({ kind }) => kind))];
}

export function chosenKind(workspace: Workspace, table: TableInfo): string | undefined {
  return kindsOf(workspace, table).find((kind) => kind === workspace.choices.get("tools.kind"));
}

export function kindPicker(workspace: Workspace, table: TableInfo): unknown {
  const kinds = kindsOf(workspace, table);
  if (kinds.length === 0) return nothing;
  return picker(
    "Time of",
    ["The whole profile", ...kinds.map((kind) => `Per step: ${kind}`)],
    kinds.indexOf(chosenKind(workspace, table) ?? "") + 1,
    (i) => workspace.choices.set("tools.kind", kinds[i - 1] ?? ""),
  );
}
