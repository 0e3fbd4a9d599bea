import type { Command } from "commander";
import type { EventDetails, EventSummary, Trace } from "../../engine/index.js";
import { parseCount } from "../flags.js";
import { addLoadFlags, type LoadFlags, PATHS_HELP, withTrace } from "../load.js";
import { print, printJson } from "../report.js";
import { formatCount, formatDuration, safeText } from "../text.js";

const MOST_LISTED = 20;
const LONGEST_TEXT = 300;

interface Flags extends LoadFlags {
  json?: boolean;
}

/** Outermost first. */
async function ancestorsOf(trace: Trace, event: EventDetails): Promise<EventSummary[]> {
  const ancestors: EventSummary[] = [];
  for (let { parent } = event; parent; { parent } = await trace.event(parent.id))
    ancestors.push(parent);
  return ancestors.reverse();
}

async function gather(trace: Trace, id: number) {
  const { info } = trace;
  const ownCount = info.tracks.reduce((sum, track) => sum + track.events, 0);
  // Derived events exist once their tracks have been asked for.
  const tracks = id < ownCount ? info.tracks : await trace.tracks();
  const event = await trace.event(id);
  const track = tracks.find((each) => each.id === event.track)!;
  return {
    ...event,
    host: info.hosts[track.host]!.name,
    process: info.processes[track.process]!.name,
    trackName: track.name,
    ancestors: await ancestorsOf(trace, event),
    ...(await trace.links(id)),
    origin: await trace.owner(id),
  };
}

function clipped(text: string): string {
  return text.length > LONGEST_TEXT ? `${text.slice(0, LONGEST_TEXT)}… (see --json)` : text;
}

function summarise({ id, name, durationMs }: EventSummary): string {
  return `${id}  ${formatDuration(durationMs)}  ${name}`;
}

function section(title: string, lines: string[]): string[] {
  if (lines.length === 0) return [];
  return [[title, ...lines.map((line) => `  ${safeText(clipped(line))}`)].join("\n")];
}

function aligned(facts: [label: string, value: string | null | undefined][]): string[] {
  const known = facts.filter(([, value]) => value);
  const width = Math.min(32, Math.max(0, ...known.map(([label]) => label.length)));
  return known.map(([label, value]) => `${label.padEnd(width)}  ${value}`);
}

function firstOf(lines: string[]): string[] {
  const rest = lines.length - MOST_LISTED;
  if (rest <= 0) return lines;
  return [...lines.slice(0, MOST_LISTED), `… and ${formatCount(rest)} more (see --json)`];
}

function describe(event: Awaited<ReturnType<typeof gather>>): string {
  const { step, previous, next } = event;
  const facts = aligned([
    ["Category", event.category],
    ["Track", `${event.host} › ${event.process} › ${event.trackName}`],
    ["Start", `${event.startMs} ms`],
    ["Duration", `${formatDuration(event.durationMs)}, self ${formatDuration(event.selfMs)}`],
    ["Step", step && `${step.name} (${step.kind}, ${formatDuration(step.durationMs)})`],
    ["Previous", previous && summarise(previous)],
    ["Next", next && summarise(next)],
  ]);
  const { origin } = event;
  const owners = aligned([
    ["Family", origin.family],
    ["Op", origin.op],
    ["Shapes", origin.shapes],
    ["Module", origin.module && origin.module + (origin.backward ? " (backward)" : "")],
    ["Source", origin.source],
    ["Instruction", origin.instruction && `${origin.instruction} in ${origin.program}`],
  ]);
  const links = event.flows.map(
    ({ kind, direction, event }) =>
      `${kind} ${direction === "in" ? "from" : "to"} ${summarise(event)}`,
  );
  const args = Object.entries(event.args).map(([key, value]): [string, string] => [
    key,
    typeof value === "string" && value !== "" ? value : JSON.stringify(value),
  ]);
  return [
    ...section(`Event ${event.id}: ${safeText(clipped(event.name))}`, facts),
    ...section("Origin", owners),
    ...section("Inside, from the nearest", firstOf(event.ancestors.toReversed().map(summarise))),
    ...section("Links", firstOf(links)),
    ...section("Arguments", aligned(args)),
  ].join("\n\n");
}

export function register(program: Command): void {
  const command = program
    .command("event")
    .description("show all that is known of one event: arguments, ancestors, step, links, origin")
    .argument("<id>", "as explain, search and the tables give it", parseCount)
    .argument("<path...>", PATHS_HELP)
    .option("--json", "print JSON");
  addLoadFlags(command).action((id: number, paths: string[], flags: Flags) =>
    withTrace(paths, flags, async (trace) => {
      const event = await gather(trace, id);
      if (flags.json) printJson(event);
      else print(describe(event));
    }),
  );
}
