/** The figures and sentences around the chart. */

import { html, nothing, type TemplateResult } from "lit";
import type { BlockPlace, Memory } from "../../../engine/memory-types.js";
import type { Workspace } from "../../state/workspace.js";
import {
  abbreviate,
  formatBytes,
  formatCount,
  formatDuration,
  formatNumber,
} from "../../ui/format.js";
import { icon } from "../../ui/icons.js";
import type { Theme } from "../../ui/theme.js";
import { figures } from "../page-parts.js";

const MOST_FAILURES_SHOWN = 3;

export function roleColour({ parts, slices }: Theme, role: string): string {
  const colours: Record<string, string | undefined> = {
    constant: slices[10],
    parameter: parts.compute,
    "optimizer state": parts.launch,
    input: slices[5],
    output: slices[8],
    gradient: parts.compilation,
    activation: parts.communication,
    temporary: parts.input,
  };
  return colours[role] ?? parts.idle;
}

export function revealBlock(
  workspace: Workspace,
  { program }: Memory,
  block: BlockPlace | undefined,
): void {
  if (program !== null && block?.instruction)
    workspace.revealInstruction(program, block.instruction);
  else if (typeof block?.event === "number") workspace.revealEvent(block.event);
}

export function renderHeadlines(memory: Memory): unknown {
  const { moment, usedBytes, reservedBytes, paddingBytes, freePieces, instruction } = memory;
  const isPeak = moment === memory.peakMoment;
  const size = (bytes: number) => [formatBytes(bytes), formatCount(bytes, "byte")] as const;
  const entries: [string, string, string?][] = [
    [isPeak ? "In use at the peak" : "In use", ...size(usedBytes)],
  ];
  if (!isPeak) entries.push(["Peak", ...size(memory.peakBytes)]);
  if (reservedBytes !== null) entries.push(["Reserved", ...size(reservedBytes)]);
  if (paddingBytes > 0 || memory.program !== null)
    entries.push(["Padding", formatBytes(paddingBytes)]);
  if (freePieces && freePieces.count > 0) {
    entries.push(
      [`Free, in ${formatCount(freePieces.count, "piece")}`, formatBytes(freePieces.totalBytes)],
      ["Largest piece", formatBytes(freePieces.largestBytes)],
    );
  } else if (reservedBytes !== null) {
    entries.push([
      memory.program === null ? "Free" : "Reserved, not in use",
      formatBytes(Math.max(0, reservedBytes - usedBytes)),
    ]);
  }
  if (memory.program === null) entries.push(["At", formatDuration(memory.place)]);
  else if (instruction)
    entries.push([`At moment ${formatNumber(moment)}`, abbreviate(instruction, 32)]);
  return figures(entries);
}

export function renderRoles(theme: Theme, { roles, reservedBytes }: Memory): TemplateResult {
  const entry = (colour: string, text: string): TemplateResult =>
    html`<li class="row"><span class="swatch" .style=${`background:${colour}`}></span>${text}</li>`;
  return html`<ul class="legend">
    ${roles.filter(({ occurs }) => occurs).map(({ role, bytes }) => entry(roleColour(theme, role), `${role} ${formatBytes(bytes)}`))}
    ${reservedBytes === null ? nothing : entry(theme.colours.hover, "reserved")}
    <li class="muted grow">Click to pick a moment. Drag, Ctrl+wheel or W, A, S and D move.</li>
  </ul>`;
}

export function renderFailures({ choices }: Workspace, { failures }: Memory): unknown {
  return failures.slice(0, MOST_FAILURES_SHOWN).map(
    ({ moment, place, requestedBytes, why }) =>
      html`<div class="row failure">
        <span class="danger">${icon("alert")}</span>
        <p class="grow prose">
          <b
            >Out of memory at ${formatDuration(place)}: ${formatBytes(requestedBytes)} did not
            fit.</b
          >
          ${why}
        </p>
        <button @click=${() => choices.set("memory.moment", String(moment))}>Go there</button>
      </div>`,
  );
}
