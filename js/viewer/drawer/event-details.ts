import { html, nothing, type TemplateResult } from "lit";
import type { ArgValue, EventDetails, EventSummary } from "../../engine/types.js";
import { rangeOf } from "../state/viewport.js";
import type { Workspace } from "../state/workspace.js";
import { abbreviate, formatExactTime, formatNumber, formatPercent } from "../ui/format.js";
import { describeStep } from "../ui/step-text.js";

const MAX_FLOWS_LISTED = 30;
/** An argument may be a whole serialised program. */
const MAX_ARGUMENT_LENGTH = 20_000;
const MAX_ARGUMENTS_LISTED = 500;
const MAX_PATH_LENGTH = 1000;

function fact(label: string, value: unknown): TemplateResult {
  return html`<dt>${label}</dt>
    <dd>${value}</dd>`;
}

function eventLink(workspace: Workspace, event: EventSummary): TemplateResult {
  const go = (): void => workspace.run(workspace.selectEvent(event.id, "follow"));
  return html`<button
    class="link"
    title=${abbreviate(workspace.names.full(event.name))}
    @click=${go}
  >
    ${abbreviate(workspace.names.short(event.name)) || "Unnamed"}
  </button>`;
}

function flowFacts(workspace: Workspace, direction: "in" | "out"): unknown {
  const flows = workspace.links?.flows.filter((flow) => flow.direction === direction) ?? [];
  if (flows.length === 0) return nothing;
  const unlisted = flows.length - MAX_FLOWS_LISTED;
  return fact(
    direction === "in" ? "Comes from" : "Leads to",
    html`${flows
      .slice(0, MAX_FLOWS_LISTED)
      .map(
        ({ kind, event }) =>
          html`<div class="row">
            ${eventLink(workspace, event)}<span class="badge">${abbreviate(kind, 24)}</span>
          </div>`,
      )}${unlisted > 0 ? html`<span class="muted">and ${formatNumber(unlisted)} more</span>` : nothing}`,
  );
}

/** A host event's own op and shapes are its name and arguments already. */
function renderOwner(workspace: Workspace): unknown {
  if (!workspace.owner) return nothing;
  const { op, opEvent, shapes, module, source, family, backward, replayed, program, instruction } =
    workspace.owner;
  const badge = (isShown: boolean, text: string): unknown =>
    isShown ? html` <span class="badge">${text}</span>` : nothing;
  const opName = opEvent ? eventLink(workspace, opEvent) : op && abbreviate(op, MAX_PATH_LENGTH);
  const path = module && abbreviate(module, MAX_PATH_LENGTH).replaceAll("/", " › ");
  const facts: [string, unknown][] = [
    [
      "Instruction",
      program &&
        instruction &&
        html`<button class="link" @click=${() => workspace.revealInstruction(program, instruction)}>
            ${abbreviate(instruction)}
          </button>
          <span class="muted">in ${abbreviate(program)}</span>`,
    ],
    ["Family", family],
    ["Op", family && opName && html`${opName}${badge(replayed, "from a graph")}`],
    ["Shapes", family && shapes && abbreviate(shapes, MAX_PATH_LENGTH)],
    ["Module", path && html`${path}${badge(backward, "backward")}`],
    ["Source", source && abbreviate(source, MAX_PATH_LENGTH)],
  ];
  const known = facts.filter(([, value]) => value);
  if (known.length === 0) return nothing;
  return html`<dl class="facts owner">${known.map(([label, value]) => fact(label, value))}</dl>`;
}

function argumentText(value: ArgValue): string {
  return abbreviate(typeof value === "string" ? value : JSON.stringify(value), MAX_ARGUMENT_LENGTH);
}

export function renderEventDetails(workspace: Workspace, event: EventDetails): TemplateResult {
  const step = workspace.links?.step;
  const shortName = workspace.names.short(event.name);
  const isShortened = shortName !== event.name;
  const args = Object.entries(event.args);
  const selfTime = html`${formatExactTime(event.selfMs)}
    <span class="muted">${formatPercent(event.selfMs / event.durationMs)}</span>`;
  return html`<div class="details" tabindex="0" role="group" aria-label="Details of the event">
    <dl class="facts">
      ${fact("Name", abbreviate(shortName, isShortened ? undefined : MAX_ARGUMENT_LENGTH))}
      ${event.category === "" ? nothing : fact("Category", event.category)}
      ${fact("Start", formatExactTime(event.startMs))}
      ${fact("Duration", formatExactTime(event.durationMs))}
      ${event.durationMs > 0 ? fact("Self time", selfTime) : nothing} ${flowFacts(workspace, "in")}
      ${flowFacts(workspace, "out")}
      ${event.parent ? fact("Parent", eventLink(workspace, event.parent)) : nothing}
      ${
        step
          ? fact(
              "Step",
              html`<button class="link" @click=${() => workspace.viewport.fit(rangeOf(step))}>
                  ${step.name}
                </button>
                <span class="muted">${describeStep(step)}</span>`,
            )
          : nothing
      }
      ${fact("Track", workspace.tracks.describe(event.track))}
      ${isShortened ? fact("Full name", abbreviate(workspace.names.full(event.name), MAX_ARGUMENT_LENGTH)) : nothing}
    </dl>
    <div class="arguments">
      ${renderOwner(workspace)}
      <h3>${args.length === 0 ? html`<span class="muted">No arguments</span>` : "Arguments"}</h3>
      <dl class="facts mono">
        ${args.slice(0, MAX_ARGUMENTS_LISTED).map(([key, value]) => fact(abbreviate(key), argumentText(value)))}
      </dl>
      ${args.length > MAX_ARGUMENTS_LISTED ? html`<p class="muted">Export the event to see all ${formatNumber(args.length)}.</p>` : nothing}
    </div>
  </div>`;
}
