import { html, nothing, type TemplateResult } from "lit";
import type { Instruction } from "../../../engine/program-types.js";
import type { Workspace } from "../../state/workspace.js";
import { abbreviate, formatCount, formatDuration, formatNumber } from "../../ui/format.js";

const MOST_LINKS = 24;
const LONGEST_TEXT = 2000;

/** Centres the graph on it too. */
export function selectInstruction({ choices }: Workspace, name: string): void {
  choices.set("programs.centre", "");
  choices.set("programs.instruction", name);
}

function links(workspace: Workspace, names: readonly string[]): unknown {
  if (names.length === 0) return "";
  const rest = names.length - MOST_LINKS;
  return html`<span class="row wrap">
    ${names.slice(0, MOST_LINKS).map((name) => html`<button class="link" @click=${() => selectInstruction(workspace, name)}>${abbreviate(name, 60)}</button>`)}
    ${rest > 0 ? html`<span class="muted">and ${formatNumber(rest)} more</span>` : nothing}
  </span>`;
}

export function renderInstruction(workspace: Workspace, instruction: Instruction): TemplateResult {
  const { name, opcode, shape, layout, deviceMs, calls, event, caller, stack } = instruction;
  const facts: [string, unknown][] = [
    [
      "Time",
      deviceMs === null ? "" : `${formatDuration(deviceMs)} in ${formatCount(calls ?? 0, "run")}`,
    ],
    ["Shape", abbreviate(shape, LONGEST_TEXT)],
    ["Layout", layout],
    ["Sharding", abbreviate(instruction.sharding, LONGEST_TEXT)],
    ["Scope", abbreviate(instruction.scope, LONGEST_TEXT)],
    ["Operands", links(workspace, instruction.operands)],
    ["Users", links(workspace, instruction.users)],
    ["Calls", links(workspace, instruction.called)],
    ["Called by", links(workspace, caller === null ? [] : [caller])],
    [
      "Stack",
      stack.length === 0
        ? ""
        : stack.map((frame) => html`<div class="mono">${abbreviate(frame)}</div>`),
    ],
    ["Text", html`<span class="mono">${abbreviate(instruction.text, LONGEST_TEXT)}</span>`],
  ];
  return html`<div class="instruction" tabindex="0" role="group" aria-label="The instruction">
    <div class="row">
      <h3 class="clip">${abbreviate(name)}</h3>
      <span class="badge">${abbreviate(opcode, 40)}</span><span class="grow"></span>
      ${event === null ? nothing : html`<button @click=${() => workspace.revealEvent(event)}>Show on the timeline</button>`}
    </div>
    <dl class="facts">
      ${facts
        .filter(([, value]) => value !== "")
        .map(
          ([label, value]) =>
            html`<dt>${label}</dt>
              <dd>${value}</dd>`,
        )}
    </dl>
  </div>`;
}
